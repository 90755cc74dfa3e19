//! Which target and LLVM a file is read against, and why.

use super::Snapshot;
use crate::base::Span;
use crate::db::{self, TargetSource, VersionSource};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TargetInfo {
    /// Such as `amdgcn gfx900 · LLVM 22`.
    pub label: String,
    pub triple: Option<String>,
    pub cpu: Option<String>,
    pub features: Option<String>,
    pub llvm: u32,
    pub target_source: String,
    pub llvm_source: String,
    /// Why the target's own opcodes and registers go unchecked, if they do.
    pub warning: Option<String>,
    /// Each call of llc that reads the file.
    pub run_lines: Vec<Span>,
    /// The one that is followed.
    pub run_line: Option<usize>,
}

/// Nothing for a file that is not MIR.
pub(crate) fn target_info(snapshot: &Snapshot) -> Option<TargetInfo> {
    let db = &snapshot.db;
    let section = snapshot.section_at(0)?;
    let setup = db::chosen_setup(db, section);
    let env = db::environment(db, setup);
    let present = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let architecture =
        env.choice.triple.split('-').next().filter(|name| !name.is_empty()).unwrap_or("no target");
    let target_source = match db::target_request(db, section).source {
        TargetSource::Setting => "The target is set in the settings.",
        TargetSource::RunLine => "The target comes from a RUN line.",
        TargetSource::Module => "The target comes from the IR module's triple.",
        TargetSource::Log => "The target comes from a command line or an IR module in the log.",
        TargetSource::Guess => "The target is a guess from the names that the file uses.",
        TargetSource::Nowhere => "Nothing names a target.",
    };
    let mut llvm_source = String::from(match setup.source(db) {
        VersionSource::Setting => "The version is set in the settings.",
        VersionSource::Checkout => "The version is that of the enclosing llvm-project checkout.",
        VersionSource::Search => {
            "The version is the newest under which the file has the fewest errors."
        }
    });
    if env.llvm.version() != env.version() {
        llvm_source += &format!(
            " It has not been imported, so LLVM {}'s tables stand in.",
            env.llvm.version()
        );
    }
    let warning = (!env.knows_target()).then(|| {
        let cause = match &*env.choice.triple {
            "" => "No target is known".to_owned(),
            triple => format!("There are no tables for the triple “{triple}”"),
        };
        format!("{cause}, so target opcodes, registers and classes are not checked.")
    });
    let target = format!("{architecture} {}", env.choice.cpu);
    Some(TargetInfo {
        label: format!("{} · LLVM {}", target.trim_end(), env.version()),
        triple: present(&env.choice.triple),
        cpu: present(&env.choice.cpu),
        features: present(&env.choice.features),
        llvm: env.version(),
        target_source: target_source.into(),
        llvm_source,
        warning: snapshot.refusal().or(warning),
        run_lines: snapshot
            .run_lines()
            .calls_for(section.part(db).as_deref())
            .iter()
            .map(|call| call.span)
            .collect(),
        run_line: db::chosen_call(db, section).map(|(index, _)| index),
    })
}
