//! The features that `REQUIRES:`, `UNSUPPORTED:`, `XFAIL:` and `%if` can ask about.

use std::env::consts::OS;

use crate::tables::Llvm;
use crate::tools::llc::Identity;

/// Nothing for a feature that only lit's configuration knows.
pub(super) fn has_feature(llc: &Identity, feature: &str) -> Option<bool> {
    if let Some(backend) = feature.strip_suffix("-registered-target") {
        let mut backends = llc.architectures.iter().map(|architecture| backend_of(architecture));
        return Some(backends.any(|name| name.eq_ignore_ascii_case(backend)));
    }
    if let Some(pattern) = feature.strip_prefix("target=") {
        return matches(pattern, &llc.default_triple);
    }
    if let Some(system) = feature.strip_prefix("system-") {
        return Some(system == if OS == "macos" { "darwin" } else { OS });
    }
    match feature {
        "asserts" => Some(llc.has_assertions),
        "default_triple" => Some(!llc.default_triple.is_empty()),
        "true" | "object-emission" => Some(true),
        "false" => Some(false),
        _ => None,
    }
}

/// A backend that we do not know is probably named after its architecture.
fn backend_of(architecture: &str) -> &str {
    let backend = |llvm: &Llvm| llvm.target_for_triple(llvm.triple_for_march(architecture)?);
    Llvm::bundled().iter().find_map(backend).map_or(architecture, |target| target.name())
}

/// Of lit's regular expressions this knows only the usual one, `{{.*}}`.
fn matches(pattern: &str, text: &str) -> Option<bool> {
    let literals: Vec<_> = pattern.split("{{.*}}").collect();
    if literals.iter().any(|literal| literal.contains("{{")) {
        return None;
    }
    let [first, middle @ .., last] = &literals[..] else { return Some(pattern == text) };
    let rest = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let skip_past = |rest, literal| Some(str::split_once(rest, literal)?.1);
    Some(rest.and_then(|rest| middle.iter().copied().try_fold(rest, skip_past)).is_some())
}
