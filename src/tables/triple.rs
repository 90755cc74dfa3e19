//! Reads target triples as loosely as llc does.

use super::Llvm;
use super::format::Names;

impl Llvm {
    /// The triple once `-march` has replaced its architecture.
    pub fn triple_with_march(self, triple: &str, march: &str) -> String {
        let (architecture, rest) = split_architecture(triple);
        let named = self.triple_for_march(march).unwrap_or(march);
        // `-march=arm` leaves `armv7` as it is.
        if matches!(named, "arm" | "thumb") && architecture.starts_with(named) {
            return triple.into();
        }
        format!("{named}{rest}")
    }

    /// The triple and CPU that a sub-architecture stands for: `amdgpu9.0a` is `amdgcn` with
    /// `gfx90a`, and `amdgpu9.4` is `amdgcn` with `gfx9-4-generic`.
    pub fn respell_newer_triple(self, triple: &str) -> Option<(String, String)> {
        let (architecture, rest) = split_architecture(triple);
        let version = architecture.strip_prefix("amdgpu").filter(|it| !it.is_empty())?;
        let has =
            |name: &String| self.target_for_triple("amdgcn").is_some_and(|it| it.has_cpu(name));
        let cpu = match version.split_once('.') {
            // It may be newer than these tables, which makes it an unknown CPU.
            Some((major, model)) if model.len() == 2 => format!("gfx{major}{model}"),
            Some((major, minor)) => Some(format!("gfx{major}-{minor}-generic")).filter(has)?,
            // A family's CPU is its generic one, or else its first.
            None => ["-generic", "-1-generic", "00", "01"]
                .map(|suffix| format!("gfx{version}{suffix}"))
                .into_iter()
                .find(has)?,
        };
        Some((format!("amdgcn{rest}"), cpu))
    }
}

fn split_architecture(triple: &str) -> (&str, &str) {
    triple.split_at(triple.find('-').unwrap_or(triple.len()))
}

/// Finds the triple's architecture among the spellings that an LLVM accepted.
pub(super) fn find_spelling(spellings: &Names, triple: &str) -> Option<usize> {
    // llc puts the components in order, so the architecture need not come first.
    triple.split('-').take(4).find_map(|name| match name {
        // Older tables have only its older name.
        "amdgpu" => spellings.find(name).or_else(|| spellings.find("amdgcn")),
        _ => spellings.find(name).or_else(|| arm_spelling(spellings, name)),
    })
}

/// ARM has more spellings than can be listed (`armv7l`, `thumbv7eb`): take the nearest.
fn arm_spelling(spellings: &Names, name: &str) -> Option<usize> {
    let family =
        ["armeb", "thumbeb", "arm", "thumb"].into_iter().find(|family| name.starts_with(family))?;
    let version = &name[family.len()..];
    if !version.starts_with('v') || !version.is_ascii() || version.len() > 16 {
        return None;
    }
    let name = match version.strip_suffix("eb") {
        Some(version) => format!("{family}eb{version}"),
        None => name.to_owned(),
    };
    (family.len()..=name.len()).rev().find_map(|end| spellings.find(&name[..end]))
}

/// The probe's name for each platform and the components that select it, most specific first.
const PLATFORMS: &[(&str, &[&str])] = &[
    ("android", &["android"]),
    ("ohos", &["ohos", "liteos"]),
    ("x32", &["gnux32", "muslx32"]),
    ("n32", &["gnuabin32", "muslabin32"]),
    (
        "darwin",
        &["darwin", "macos", "ios", "tvos", "watchos", "xros", "visionos", "driverkit", "bridgeos"],
    ),
    ("windows", &["windows", "win32", "mingw", "cygwin", "uefi"]),
    ("macho", &["macho"]),
    ("linux", &["linux"]),
    ("fuchsia", &["fuchsia"]),
    ("aix", &["aix"]),
    ("zos", &["zos"]),
    ("amdhsa", &["amdhsa"]),
    ("amdpal", &["amdpal"]),
];

pub(crate) fn platform_of(triple: &str) -> &'static str {
    let Some((_, rest)) = triple.split_once('-') else { return "none" };
    let components: Vec<_> = rest.split('-').collect();
    let mentions = |word: &&str| components.iter().any(|component| component.starts_with(word));
    PLATFORMS.iter().find(|(_, words)| words.iter().any(mentions)).map_or("none", |(name, _)| name)
}
