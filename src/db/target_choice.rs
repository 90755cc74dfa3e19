//! Which target a section is for: by setting, RUN line, `target triple`, or a guess, in that order.

use super::guess::guessed_triple;
use super::logs::logged_target;
use super::{Db, Section, ir_module, run_lines};
use crate::model::TargetChoice;
use crate::syntax::lit::LlcCall;
use crate::syntax::log::LoggedTarget;
use crate::tables::Llvm;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TargetSource {
    Setting,
    RunLine,
    Module,
    Log,
    Guess,
    Nowhere,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TargetRequest {
    pub source: TargetSource,
    choice: TargetChoice,
    /// `-march`, which replaces the triple's architecture. Only the tables can translate it.
    march: Option<String>,
}

/// The call of llc that says how the section is read, and its place among those that read it.
pub(crate) fn chosen_call<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Option<(usize, &'db LlcCall)> {
    let file = section.file(db);
    let calls = run_lines(db, file).calls_for(section.part(db).as_deref());
    let index = file.settings(db).run_line.filter(|&index| index < calls.len()).unwrap_or(0);
    Some((index, calls.get(index)?))
}

#[salsa::tracked]
pub(crate) fn target_request<'db>(db: &'db dyn Db, section: Section<'db>) -> TargetRequest {
    if let Some(logged) = logged_target(db, section) {
        return request_of_log(db, section, logged);
    }
    let settings = section.file(db).settings(db);
    let call = chosen_call(db, section).map(|(_, call)| call);
    // A lit substitution, such as `%itanium_abi_triple`, stands for something that we cannot know.
    let values = |name: &'static str| {
        let options = call.into_iter().flat_map(|call| &call.options);
        options
            .filter(move |option| option.name == name && !option.value.contains('%'))
            .map(|option| &*option.value)
    };
    let march = values("march").next_back().filter(|_| settings.triple.is_none());
    let module_triple =
        || ir_module(db, section).as_ref()?.triple.as_deref().filter(|triple| !triple.is_empty());
    let (source, triple) = match (settings.triple.as_deref(), values("mtriple").next_back()) {
        (Some(triple), _) => (TargetSource::Setting, triple),
        (None, Some(triple)) => (TargetSource::RunLine, triple),
        (None, None) if march.is_some() => {
            (TargetSource::RunLine, module_triple().unwrap_or("unknown-unknown-linux"))
        }
        (None, None) => match module_triple() {
            Some(triple) => (TargetSource::Module, triple),
            None => guessed_triple(db, section)
                .map_or((TargetSource::Nowhere, ""), |triple| (TargetSource::Guess, triple)),
        },
    };
    let choice = TargetChoice {
        triple: triple.into(),
        cpu: settings.cpu.as_deref().or(values("mcpu").next_back()).unwrap_or_default().into(),
        features: settings
            .features
            .clone()
            .unwrap_or_else(|| values("mattr").collect::<Vec<_>>().join(",")),
        is_triple_guessed: source == TargetSource::Guess,
        has_unknown_options: call.is_some_and(|call| call.has_unknown_options),
        llc_options: call.map(|call| {
            call.options.iter().map(|option| (option.name.clone(), option.value.clone())).collect()
        }),
    };
    TargetRequest { source, choice, march: march.map(str::to_owned) }
}

fn request_of_log<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
    logged: &LoggedTarget,
) -> TargetRequest {
    let settings = section.file(db).settings(db);
    let march = logged.march.clone().filter(|_| settings.triple.is_none());
    let named = logged.triple.as_deref().or(logged.module_triple.as_deref());
    let (source, triple) = match (settings.triple.as_deref(), named.filter(|it| !it.is_empty())) {
        (Some(triple), _) => (TargetSource::Setting, triple),
        (None, Some(triple)) => (TargetSource::Log, triple),
        (None, None) if march.is_some() => (TargetSource::Log, "unknown-unknown-linux"),
        (None, None) => guessed_triple(db, section)
            .map_or((TargetSource::Nowhere, ""), |triple| (TargetSource::Guess, triple)),
    };
    let choice = TargetChoice {
        triple: triple.into(),
        cpu: settings.cpu.clone().or(logged.cpu.clone()).unwrap_or_default(),
        features: settings.features.clone().unwrap_or_else(|| logged.features.join(",")),
        is_triple_guessed: source == TargetSource::Guess,
        // A dump does not show its function's attributes, which win over the command line.
        has_unknown_options: true,
        ..TargetChoice::default()
    };
    TargetRequest { source, choice, march }
}

impl TargetRequest {
    /// The target as `llvm` would spell it.
    pub(super) fn choice_for(&self, llvm: Llvm) -> TargetChoice {
        let mut choice = self.choice.clone();
        if let Some(march) = &self.march {
            choice.triple = llvm.triple_with_march(&choice.triple, march);
        } else if let Some((triple, cpu)) = llvm.respell_newer_triple(&choice.triple) {
            choice.triple = triple;
            if choice.cpu.is_empty() {
                choice.cpu = cpu;
            }
        }
        choice
    }
}
