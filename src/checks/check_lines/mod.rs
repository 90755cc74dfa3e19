//! CHECK lines that check nothing: those that FileCheck passes over without a word, and those that
//! use a variable which nothing defines.

mod ignored;

use rustc_hash::{FxHashMap, FxHashSet};

use self::ignored::Ignored;
use crate::base::{Sorting, Span, declare_codes, did_you_mean, nearest};
use crate::model::{Fault, Remedy};
use crate::syntax::lit::prefixes::{Calls, Prefixes};
use crate::syntax::quoted;

declare_codes! {
    MALFORMED_CHECK: Warning = "malformed-check";
    CHECK_NEVER_RUN: Warning = "check-never-run";
    UNDEFINED_CHECK_VARIABLE: Warning = "undefined-check-variable";
}

/// Of each kind, in one passage.
const MOST_FINDINGS: usize = 1000;
const MOST_SUGGESTIONS: usize = 16;

/// What one passage of a file shows by itself. Its spans are within that passage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Findings {
    pub faults: Vec<Fault>,
    /// Each prefix that no RUN line uses, with a fault on its first line.
    pub never_run: Vec<(String, Fault)>,
    pub open_uses: Vec<OpenUse>,
}

/// The first use of a variable that only an earlier passage could define.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OpenUse {
    pub name: String,
    span: Span,
    /// The calls of FileCheck that obey its line, and those of them that lack the variable.
    calls: Calls,
    lacking: Calls,
    similar: Option<String>,
}

impl OpenUse {
    pub fn fault_unless_defined_for(&self, defined: Calls) -> Option<Fault> {
        let (name, lacking) = (quoted(&self.name), self.lacking & !defined);
        if lacking.is_empty() {
            return None;
        }
        let message = if lacking == self.calls {
            format!(
                "no earlier CHECK line that runs with this one defines {name}{}",
                did_you_mean(self.similar.as_ref())
            )
        } else {
            format!("{name} is defined under only some of the RUN lines that use this CHECK line")
        };
        let remedy = self.similar.clone().filter(|_| lacking == self.calls).map(Remedy::Guess);
        Some(Fault::new(UNDEFINED_CHECK_VARIABLE, self.span, message).fix(remedy))
    }
}

pub(crate) fn check(text: &str, prefixes: &Prefixes) -> Findings {
    let mut findings = Findings::default();
    let (mut defined, mut never_run) = (FxHashMap::<&str, Calls>::default(), FxHashSet::default());
    let mut follows_check = false;
    for (line, found) in prefixes.find_all(text) {
        match found {
            Some((_, calls)) if calls.is_empty() || prefixes.is_incomplete => {}
            Some((check, calls)) => check.visit_variables(|variable| {
                let known = defined.entry(variable.name).or_default();
                let lacking = calls & !*known;
                // One report will do for all the uses.
                *known |= calls;
                if variable.is_definition
                    || lacking.is_empty()
                    || findings.open_uses.len() >= MOST_FINDINGS
                {
                    return;
                }
                let lacking =
                    lacking & !prefixes.variables.get(variable.name).copied().unwrap_or_default();
                let rivals = defined.iter().filter(|&(_, &other)| !(other & calls).is_empty());
                let rivals = rivals.take(MOST_FINDINGS).map(|(&name, _)| name);
                let suggests = findings.open_uses.len() < MOST_SUGGESTIONS;
                let similar = suggests.then(|| nearest(variable.name, rivals)).flatten();
                findings.open_uses.push(OpenUse {
                    name: variable.name.into(),
                    span: Span::of(variable.name, text),
                    calls,
                    lacking,
                    similar: similar.map(|similar| similar.name.into()),
                });
            }),
            None if findings.faults.len() + never_run.len() >= MOST_FINDINGS => {}
            None => match ignored::classify(line, prefixes, follows_check) {
                Some(Ignored::Malformed { written, problem, meant }) => {
                    let message = format!("FileCheck passes over this line: {problem}");
                    let fault = Fault::new(MALFORMED_CHECK, Span::of(written, text), message);
                    // The check has never run, so it may fail once it does.
                    findings.faults.push(fault.fix(meant.map(Remedy::Guess)));
                }
                Some(Ignored::NeverRun { prefix })
                    if !prefixes.is_incomplete && never_run.insert(prefix) =>
                {
                    let fault = never_run_fault(prefix, Span::of(prefix, text), prefixes);
                    findings.never_run.push((prefix.into(), fault));
                }
                _ => {}
            },
        }
        follows_check = found.is_some_and(|(_, calls)| !calls.is_empty());
    }
    findings
}

fn never_run_fault(prefix: &str, span: Span, prefixes: &Prefixes) -> Fault {
    const MOST_LISTED: usize = 8;
    let mut used: Vec<_> = prefixes.names().collect();
    used.order();
    let listed: Vec<_> = used.iter().take(MOST_LISTED).map(|name| quoted(name)).collect();
    let message = match used.len() {
        0 => "no RUN line runs FileCheck, so this file's CHECK lines check nothing".into(),
        count => format!(
            "no RUN line gives FileCheck the prefix {}, so its lines check nothing; they give {}{}",
            quoted(prefix),
            listed.join(", "),
            if count > MOST_LISTED { " and more" } else { "" }
        ),
    };
    Fault::new(CHECK_NEVER_RUN, span, message)
}

/// The variables that `text` defines, and for which calls.
pub(crate) fn definitions(text: &str, prefixes: &Prefixes) -> FxHashMap<String, Calls> {
    let mut defined = FxHashMap::<String, Calls>::default();
    for (check, calls) in prefixes.find_all(text).filter_map(|(_, found)| found) {
        check.visit_variables(|variable| {
            if variable.is_definition {
                *defined.entry(variable.name.into()).or_default() |= calls;
            }
        });
    }
    defined
}
