//! The options under which llc runs a file's pipeline, or a part of it.

use crate::ide::{self, Host, Settings};
use crate::model::Function;
use crate::syntax::{lit, quoted};

/// Options of a RUN line that say what llc reads, prints or writes. We choose those ourselves.
fn is_about_output(name: &str) -> bool {
    const NAMES: [&str; 9] = [
        "o",
        "x",
        "filetype",
        "stats",
        "time-passes",
        "asm-verbose",
        "simplify-mir",
        "filter-passes",
        "show-mc-encoding",
    ];
    const PREFIXES: [&str; 5] =
        ["print-", "filter-print", "pass-remarks", "debug-only", "debug-pass"];
    name == "debug"
        || NAMES.contains(&name)
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

const STARTS: [&str; 4] = ["run-pass", "passes", "start-before", "start-after"];
const STOPS: [&str; 2] = ["stop-before", "stop-after"];

pub(super) struct Options {
    pub is_mir: bool,
    /// Names and values. A plain switch has an empty value.
    all: Vec<(String, String)>,
}

impl Options {
    /// Those of the first RUN line that hands `source` to llc, then the settings, then `extra`.
    pub fn new(source: &str, settings: &Settings, extra: &[String]) -> Result<Options, String> {
        let has_line = |start: &str| {
            source.trim_start_matches('\u{feff}').lines().any(|line| line.starts_with(start))
        };
        // MIR indents its IR module, and a block of IR may be named `body`.
        let is_mir = !has_line("define ") && (has_line("---") || has_line("body:"));
        let mut options = Options { is_mir, all: Vec::new() };
        let mut start = None;
        if is_mir {
            let mut host = Host::new();
            let file = host.open(None, source.to_owned(), settings.clone());
            let snapshot = host.snapshot(file);
            options.all = ide::llc_inputs(&snapshot)
                .into_iter()
                .next()
                .map_or(Vec::new(), |input| input.options);
            start = snapshot.functions().next().map(|view| next_pass(view.function));
        } else {
            let run_lines = lit::parse(source);
            let written = run_lines.calls_for(None).first().map_or(&[][..], |call| &call.options);
            options.all = written.iter().map(|it| (it.name.clone(), it.value.clone())).collect();
            let chosen = [
                ("mtriple", &settings.triple),
                ("mcpu", &settings.cpu),
                ("mattr", &settings.features),
            ];
            for (name, value) in chosen {
                value.iter().for_each(|value| options.set(name, value));
            }
        }
        options.all.retain(|(name, value)| {
            !is_about_output(name) && (&**name, &**value) != ("run-pass", "none")
        });
        for option in extra {
            let Some(option) = option.strip_prefix("--").or(option.strip_prefix('-')) else {
                return Err(format!(
                    "{} is not an option; write one as `-name=value`",
                    quoted(option)
                ));
            };
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            options.set(name, value);
        }
        if let Some((name, pass, is_global_isel)) = start.filter(|_| !options.has_any(&STARTS)) {
            options.set(name, pass);
            if is_global_isel && !options.has_any(&["global-isel"]) {
                options.set("global-isel", "");
            }
        }
        Ok(options)
    }

    fn set(&mut self, name: &str, value: &str) {
        let is_replaced = |old: &str| match name {
            "mattr" => false,
            "mtriple" => old == name || old == "march",
            _ if STARTS.contains(&name) => STARTS.contains(&old),
            _ if STOPS.contains(&name) => STOPS.contains(&old),
            _ if name.starts_with('O') => old.starts_with('O'),
            _ => old == name,
        };
        self.all.retain(|(old, _)| !is_replaced(old));
        self.all.push((name.into(), value.into()));
    }

    fn has_any(&self, names: &[&str]) -> bool {
        self.all.iter().any(|(name, _)| names.contains(&&**name))
    }

    fn values(&self, wanted: &str) -> impl Iterator<Item = &str> {
        self.all.iter().filter(move |(name, _)| name == wanted).map(|(_, value)| &**value)
    }

    fn spelt_without(&self, is_dropped: impl Fn(&str) -> bool) -> Vec<String> {
        let kept = self.all.iter().filter(|(name, _)| !is_dropped(name));
        kept.map(
            |(name, value)| {
                if value.is_empty() { format!("-{name}") } else { format!("-{name}={value}") }
            },
        )
        .collect()
    }

    fn with_input(&self, mut options: Vec<String>) -> Vec<String> {
        options.extend(self.is_mir.then(|| "-x=mir".to_owned()));
        options.push("-o=-".into());
        options
    }

    pub fn for_whole_pipeline(&self, printing: Vec<String>) -> Vec<String> {
        self.with_input([self.spelt_without(|_| false), printing].concat())
    }

    /// Those that make llc print MIR just before a pass runs for the `instance`th time, from 0.
    pub fn for_stopping_before(
        &self,
        pass: &str,
        instance: usize,
        is_first: bool,
    ) -> Result<Vec<String>, String> {
        let listed: Vec<_> = self.values("run-pass").flat_map(|list| list.split(',')).collect();
        let is_range = |name: &str| STARTS.contains(&name) || STOPS.contains(&name);
        let mut options;
        if !listed.is_empty() {
            let mut places = (0..listed.len()).filter(|&place| listed[place] == pass);
            let place = places
                .nth(instance)
                .ok_or_else(|| format!("llc ran `{pass}` only because another pass needs it"))?;
            options = self.spelt_without(is_range);
            options.push(format!(
                "-run-pass={}",
                if place == 0 { "none".into() } else { listed[..place].join(",") }
            ));
        } else if is_first {
            options = self.spelt_without(is_range);
            options.push("-run-pass=none".into());
        } else {
            options = self.spelt_without(|name| STOPS.contains(&name));
            options.push(format!("-stop-before={pass},{instance}"));
        }
        Ok(self.with_input(options))
    }

    /// Whether llc counts a pass's runs from a later point than the start of its pipeline.
    pub fn starts_midway(&self) -> bool {
        self.has_any(&["start-before", "start-after"])
    }

    /// Those that the RUN line of a test of one pass keeps.
    pub fn for_test(&self, triple: &str) -> Vec<String> {
        const NEEDLESS: [&str; 4] =
            ["verify-machineinstrs", "fast-isel", "fast-isel-abort", "regalloc"];
        let mut options = self.spelt_without(|name| {
            STARTS.contains(&name) || STOPS.contains(&name) || NEEDLESS.contains(&name)
        });
        // Without one, the test would be for whichever machine runs it.
        if !triple.is_empty() && !self.has_any(&["mtriple"]) {
            options.insert(0, format!("-mtriple={triple}"));
        }
        options
    }
}

/// Where the pipeline of MIR starts if nothing says: the option, its pass, and whether that pass is
/// GlobalISel's.
fn next_pass(function: &Function) -> (&'static str, &'static str, bool) {
    let properties = function.properties;
    let is_generic = !properties.selected && function.vregs.iter().any(|vreg| vreg.ty.is_some());
    match () {
        _ if is_generic && !properties.legalized => ("start-before", "legalizer", true),
        _ if is_generic && !properties.banks_selected => ("start-after", "legalizer", true),
        _ if is_generic => ("start-before", "instruction-select", true),
        // Every pipeline has this pass between allocation and the prologue, under the same name.
        _ if properties.no_vregs => ("start-before", "fixup-statepoint-caller-saved", false),
        _ if properties.is_ssa => ("start-after", "finalize-isel", false),
        _ => ("start-before", "register-coalescer", false),
    }
}
