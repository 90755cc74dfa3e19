//! The rules for the values that both the command line and the server take.

use std::time::Duration;

use super::{Code, Severity};

/// Takes a full version too, so that `llvm-config --version` can be passed on.
pub(crate) fn major_version(text: &str) -> Option<u32> {
    text.trim().split('.').next()?.parse().ok()
}

/// Any positive number will do, but more than a day counts as a day.
pub(crate) fn timeout(seconds: f64) -> Option<Duration> {
    const A_DAY: f64 = 86_400.0;
    (seconds > 0.0).then(|| Duration::from_secs_f64(seconds.min(A_DAY)))
}

/// Says why the code of this name cannot be turned off, if it cannot.
pub(crate) fn check_disabled(name: &str) -> Result<(), String> {
    match Code::named_by_user(name)?.severity {
        Severity::Error => {
            Err(format!("`{name}` is an error; only warnings and hints can be disabled"))
        }
        Severity::Warning | Severity::Hint => Ok(()),
    }
}

/// Whether an option's value has nothing that a shell or llc would treat specially.
pub(crate) fn is_plain_value(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-_.,".contains(&byte))
}
