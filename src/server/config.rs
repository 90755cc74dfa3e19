//! The settings. A bad value is reported, and costs only its own setting.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value, json};

use crate::base::settings;
use crate::ide::{InlayOptions, OperandNames, Settings};
use crate::tools::{ToolSettings, Toolbox};

pub(super) const SECTION: &str = "mir-lsp";

#[derive(Clone, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Config {
    #[serde(deserialize_with = "version")]
    pub llvm: Option<u32>,
    #[serde(deserialize_with = "text")]
    triple: Option<String>,
    #[serde(deserialize_with = "text")]
    cpu: Option<String>,
    #[serde(deserialize_with = "text")]
    features: Option<String>,
    #[serde(rename = "diagnostics.disabled", deserialize_with = "list")]
    disabled: Vec<String>,
    #[serde(rename = "inlayHints.banks", deserialize_with = "switch")]
    banks: bool,
    #[serde(rename = "inlayHints.spirvTypes", deserialize_with = "switch")]
    spirv_types: bool,
    #[serde(rename = "inlayHints.divergence", deserialize_with = "switch")]
    divergence: bool,
    #[serde(rename = "inlayHints.decodedNumbers", deserialize_with = "switch")]
    decoded_numbers: bool,
    #[serde(rename = "inlayHints.operandNames", deserialize_with = "which_names")]
    operand_names: OperandNames,
    #[serde(rename = "llc.path", deserialize_with = "program")]
    pub llc: Option<PathBuf>,
    #[serde(rename = "llc.timeoutSeconds", deserialize_with = "seconds")]
    pub llc_timeout: Duration,
    #[serde(rename = "tools.bin", deserialize_with = "folders")]
    tool_folders: Vec<PathBuf>,
    #[serde(rename = "tools.trustWorkspace", deserialize_with = "switch")]
    trusts_workspace: bool,
    #[serde(rename = "tools.timeoutSeconds", deserialize_with = "seconds")]
    tool_timeout: Duration,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            llvm: None,
            triple: None,
            cpu: None,
            features: None,
            disabled: Vec::new(),
            banks: true,
            spirv_types: true,
            divergence: true,
            decoded_numbers: true,
            operand_names: OperandNames::Unobvious,
            llc: None,
            llc_timeout: Duration::from_secs(10),
            tool_folders: Vec::new(),
            trusts_workspace: false,
            tool_timeout: Duration::from_secs(60),
        }
    }
}

impl Config {
    pub fn analysis(&self) -> Settings {
        let Config { llvm, triple, cpu, features, disabled, .. } = self.clone();
        Settings { llvm, triple, cpu, features, disabled, ..Settings::default() }
    }

    pub fn toolbox(&self, file: Option<&Path>) -> Toolbox {
        let settings = ToolSettings {
            folders: self.tool_folders.clone(),
            folders_option: "the setting `mir-lsp.tools.bin`",
            llc: self.llc.clone(),
            time_limit: self.tool_timeout,
        };
        Toolbox::new(settings, file, |_| self.trusts_workspace)
    }

    pub fn inlay_hints(&self) -> InlayOptions {
        let &Config { banks, spirv_types, divergence, decoded_numbers, operand_names, .. } = self;
        InlayOptions { banks, spirv_types, divergence, decoded_numbers, operand_names }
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
        let options = &self.initialization_options;
        let mut values = by_dotted_name(options.get(SECTION).unwrap_or(options));
        values.extend(by_dotted_name(&self.section));
        values.retain(|_, value| !value.is_null() && *value != "");

        let mut problems = Vec::new();
        values.retain(|name, value| {
            let complain = |expected| {
                problems.push(format!("the setting `{name}` must be {expected}, not {value}"));
            };
            Config::deserialize(json!({ name: value })).map_err(complain).is_ok()
        });
        let mut config = Config::deserialize(Value::Object(values)).unwrap_or_default();
        config.disabled.retain(|code| {
            let complain =
                |why| problems.push(format!("in the setting `diagnostics.disabled`, {why}"));
            settings::check_disabled(code).map_err(complain).is_ok()
        });
        (config, problems)
    }
}

/// Clients write either `{"llc": {"path": …}}` or `{"llc.path": …}`. The first wins.
fn by_dotted_name(source: &Value) -> Map<String, Value> {
    let mut values = source.as_object().cloned().unwrap_or_default();
    for (group, members) in source.as_object().into_iter().flatten() {
        let members = members.as_object().into_iter().flatten();
        values.extend(members.map(|(name, value)| (format!("{group}.{name}"), value.clone())));
    }
    values
}

/// Reads one setting. The error says only what was expected.
fn setting<'de, D: Deserializer<'de>, T>(
    source: D,
    expected: &str,
    convert: impl FnOnce(Value) -> Option<T>,
) -> Result<T, D::Error> {
    convert(Value::deserialize(source)?).ok_or_else(|| de::Error::custom(expected))
}

fn version<'de, D: Deserializer<'de>>(source: D) -> Result<Option<u32>, D::Error> {
    let convert = |value| match value {
        Value::String(text) => settings::major_version(&text),
        _ => value.as_u64()?.try_into().ok(),
    };
    setting(source, "a major version of LLVM", convert).map(Some)
}

fn text<'de, D: Deserializer<'de>>(source: D) -> Result<Option<String>, D::Error> {
    setting(source, "a string", |value| serde_json::from_value(value).ok())
}

fn switch<'de, D: Deserializer<'de>>(source: D) -> Result<bool, D::Error> {
    setting(source, "true or false", |value| value.as_bool())
}

fn which_names<'de, D: Deserializer<'de>>(source: D) -> Result<OperandNames, D::Error> {
    setting(source, "true, false, \"all\" or \"none\"", |value| match value {
        Value::Bool(true) => Some(OperandNames::Unobvious),
        Value::Bool(false) => Some(OperandNames::None),
        _ if value == "none" => Some(OperandNames::None),
        _ => (value == "all").then_some(OperandNames::All),
    })
}

fn seconds<'de, D: Deserializer<'de>>(source: D) -> Result<Duration, D::Error> {
    setting(source, "a number of seconds above 0", |value| settings::timeout(value.as_f64()?))
}

fn list<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<String>, D::Error> {
    setting(source, "a list of diagnostic codes", items)
}

fn folders<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<PathBuf>, D::Error> {
    setting(source, "a list of absolute paths", |value| {
        items::<PathBuf>(value).filter(|paths| paths.iter().all(|path| path.is_absolute()))
    })
}

fn items<T: de::DeserializeOwned>(value: Value) -> Option<Vec<T>> {
    match value {
        // Lua cannot tell an empty list from an empty map.
        Value::Object(map) if map.is_empty() => Some(Vec::new()),
        _ => serde_json::from_value(value).ok(),
    }
}

/// A relative path would let the folder that the editor opened choose the program.
fn program<'de, D: Deserializer<'de>>(source: D) -> Result<Option<PathBuf>, D::Error> {
    let convert = |value: Value| {
        let path = PathBuf::from(value.as_str()?);
        let is_bare = matches!(path.components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
        (path.is_absolute() || is_bare).then_some(path)
    };
    setting(source, "an absolute path or a bare program name", convert).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_and_dotted_names_merge_key_by_key() {
        let initialization_options = json!({"mir-lsp": {
            "llc": {"path": "llc", "timeoutSeconds": 3},
            "inlayHints.banks": false,
            "inlayHints": {"divergence": false},
            "cpu": "a",
        }});
        let section = json!({
            "llc.timeoutSeconds": 1e9,
            "inlayHints": {"divergence": null, "operandNames": 0},
            "diagnostics": {"disabled": {}},
            "cpu": "",
            "trace": {"server": "off"},
        });
        let (config, problems) =
            ConfigSources { initialization_options, section, generation: 0 }.read();
        let (llc, llc_timeout) = (Some("llc".into()), Duration::from_secs(86_400));
        assert!(config == Config { llc, llc_timeout, banks: false, ..Config::default() });
        assert_eq!(
            problems,
            [
                "the setting `inlayHints.operandNames` must be true, false, \"all\" or \"none\", not 0"
            ]
        );
    }
}
