//! Which target a section is for: by setting, RUN line, `target triple`, or a guess, in that order.

use std::hash::Hash;

use super::guess::guessed_triple;
use super::logs::logged_target;
use super::{Db, Section, ir_module};
use crate::base::Sorting;
use crate::model::TargetChoice;
use crate::syntax::lit::LlcCall;
use crate::syntax::log::LoggedTarget;
use crate::tables::Llvm;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TargetSource {
    Setting,
    RunLine,
    Log,
    Module,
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

impl TargetRequest {
    pub(super) fn new<'db>(
        db: &'db dyn Db,
        section: Section<'db>,
        call: Option<&LlcCall>,
    ) -> TargetRequest {
        if let Some(logged) = logged_target(db, section) {
            return request_of_log(db, section, logged);
        }
        let settings = section.file(db).settings(db);
        // A lit substitution, such as `%itanium_abi_triple`, stands for something that we cannot know.
        let values = |name: &'static str| {
            let options = call.into_iter().flat_map(|call| &call.options);
            options
                .filter(move |option| option.name == name && !option.value.contains('%'))
                .map(|option| &*option.value)
        };
        let march = values("march").next_back().filter(|_| settings.triple.is_none());
        let module_triple = || {
            ir_module(db, section).as_ref()?.triple.as_deref().filter(|triple| !triple.is_empty())
        };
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
                call.options
                    .iter()
                    .map(|option| (option.name.clone(), option.value.clone()))
                    .collect()
            }),
        };
        TargetRequest { source, choice, march: march.map(str::to_owned) }
    }

    /// Equal for two requests under which every check gives the same result.
    pub(super) fn without_output_options(&self) -> impl Hash + Eq {
        let TargetChoice { triple, cpu, features, llc_options, has_unknown_options, .. } =
            &self.choice;
        let options = llc_options.as_deref().unwrap_or_default().iter();
        let mut options: Vec<_> = options
            .filter(|(name, _)| may_change_checks(name))
            .map(|(name, value)| (if name == "passes" { "run-pass" } else { name }, value))
            .collect();
        options.order_by_key(|&(name, _)| name);
        ([triple, cpu, features], &self.march, has_unknown_options, options)
    }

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

/// Whether the option can matter, apart from naming the target.
fn may_change_checks(option: &str) -> bool {
    let is_target = matches!(option, "mtriple" | "march" | "mcpu" | "mattr");
    let is_output = matches!(
        option,
        "o" | "x" | "filetype" | "debug" | "debug-only" | "stats" | "simplify-mir" | "asm-verbose"
    ) || ["verify-", "print-", "pass-remarks"]
        .iter()
        .any(|start| option.starts_with(start));
    !is_target && !is_output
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
