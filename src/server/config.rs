//! The settings. A bad value is reported, and costs only its own setting.

use std::path::{Component, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::base::settings;
use crate::ide::{InlayOptions, Settings};

pub(super) const SECTION: &str = "mir-lsp";
const DEFAULT_LLC_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, PartialEq)]
pub(super) struct Config {
    pub analysis: Settings,
    pub inlay_hints: InlayOptions,
    pub llc: Option<PathBuf>,
    pub llc_timeout: Duration,
}

impl Default for Config {
    fn default() -> Config {
        ConfigSources::default().read().0
    }
}

/// The settings as the client sent them.
#[derive(Default)]
pub(super) struct ConfigSources {
    pub initialization_options: Value,
    /// The client's `mir-lsp` section. Each key in it overrides the initialization options.
    pub section: Value,
    /// Counts changes, so that a slow answer cannot replace a newer one.
    pub generation: u64,
}

impl ConfigSources {
    /// The settings, and a sentence for each that is wrong.
    pub fn read(&self) -> (Config, Vec<String>) {
        let mut reader = Reader { sources: self, problems: Vec::new() };
        let analysis = Settings {
            llvm: reader.read("llvm", "a major version such as 22", |value| match value {
                Value::String(text) => settings::major_version(text),
                _ => value.as_u64()?.try_into().ok(),
            }),
            triple: reader.text("triple"),
            cpu: reader.text("cpu"),
            features: reader.text("features"),
            run_line: None,
            disabled: reader.codes("diagnostics.disabled"),
        };
        let inlay_hints = InlayOptions {
            banks: reader.switch("inlayHints.banks"),
            spirv_types: reader.switch("inlayHints.spirvTypes"),
            divergence: reader.switch("inlayHints.divergence"),
            decoded_numbers: reader.switch("inlayHints.decodedNumbers"),
            operand_names: reader.switch("inlayHints.operandNames"),
        };
        let llc = reader.read("llc.path", "an absolute path or a bare program name", program);
        let llc_timeout = reader
            .read("llc.timeoutSeconds", "a number of seconds above 0", |value| {
                settings::timeout(value.as_f64()?)
            })
            .unwrap_or(DEFAULT_LLC_TIMEOUT);
        (Config { analysis, inlay_hints, llc, llc_timeout }, reader.problems)
    }

    fn get(&self, name: &str) -> Option<&Value> {
        let options = &self.initialization_options;
        let pointer = format!("/{}", name.replace('.', "/"));
        [&self.section, options.get(SECTION).unwrap_or(options)]
            .into_iter()
            .find_map(|source| source.pointer(&pointer).or(source.get(name)))
            .filter(|value| !value.is_null() && *value != "")
    }
}

/// A relative path would let the folder that the editor opened choose the program.
fn program(value: &Value) -> Option<PathBuf> {
    let path = PathBuf::from(value.as_str()?);
    let is_bare = matches!(path.components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
    (path.is_absolute() || is_bare).then_some(path)
}

struct Reader<'a> {
    sources: &'a ConfigSources,
    problems: Vec<String>,
}

impl Reader<'_> {
    fn read<T>(
        &mut self,
        name: &str,
        expected: &str,
        parse: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        let value = self.sources.get(name)?;
        let parsed = parse(value);
        if parsed.is_none() {
            self.problems.push(format!("the setting `{name}` must be {expected}, not {value}"));
        }
        parsed
    }

    fn text(&mut self, name: &str) -> Option<String> {
        self.read(name, "a string", |value| value.as_str().map(str::to_owned))
    }

    fn switch(&mut self, name: &str) -> bool {
        self.read(name, "true or false", Value::as_bool).unwrap_or(true)
    }

    fn codes(&mut self, name: &str) -> Vec<String> {
        let codes = self.read(name, "a list of diagnostic codes", |value| match value {
            // Lua cannot tell an empty list from an empty map.
            Value::Object(map) if map.is_empty() => Some(Vec::new()),
            _ => serde_json::from_value::<Vec<String>>(value.clone()).ok(),
        });
        let mut codes = codes.unwrap_or_default();
        codes.retain(|code| {
            let complain = |why| self.problems.push(format!("in the setting `{name}`, {why}"));
            settings::check_disabled(code).map_err(complain).is_ok()
        });
        codes
    }
}
