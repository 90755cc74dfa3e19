//! One LLVM's tables: its targets, and what they share.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, OnceLock};

use super::format::{self, Column};
use super::schema::{Release, TargetTables};
use super::target::OpenedTarget;
use super::{Section, Target, bundled, triple};

/// A bundled release or an import. Two are equal only if they are the same tables.
#[derive(Clone, Copy)]
pub(crate) struct Llvm(&'static Opened);

struct Opened {
    release: Release,
    major: u32,
    targets: Box<[OnceLock<Box<OpenedTarget>>]>,
}

impl Llvm {
    /// The releases inside the binary, newest first.
    pub fn bundled() -> &'static [Llvm] {
        static BUNDLED: LazyLock<Vec<Llvm>> = LazyLock::new(|| {
            bundled::files()
                .map(|file| Llvm::open(file).expect("bundled tables are well formed"))
                .collect()
        });
        &BUNDLED
    }

    /// Opens a file read from disk into aligned memory, or says what is wrong with it.
    pub fn from_file(file: &'static [u8]) -> Result<Llvm, String> {
        format::verify(file)?;
        let is_whole = |llvm: &Llvm| {
            let targets = llvm.0.release.targets;
            targets.len() > 0
                && (0..targets.len()).all(|index| targets.column::<TargetTables>(index).is_some())
        };
        Llvm::open(file).filter(is_whole).ok_or_else(|| "its contents are malformed".into())
    }

    fn open(file: &'static [u8]) -> Option<Llvm> {
        let release = Release::read(format::body(file))?;
        let major = format::text(release.version).split('.').next()?.parse().ok()?;
        let targets = (0..release.targets.len()).map(|_| OnceLock::new()).collect();
        Some(Llvm(Box::leak(Box::new(Opened { release, major, targets }))))
    }

    /// The major version.
    pub fn version(self) -> u32 {
        self.0.major
    }

    /// Such as `22.1.8` or `23.0.0git`.
    pub fn full_version(self) -> &'static str {
        format::text(self.0.release.version)
    }

    /// Whether the probe could read intrinsics or passes.
    pub fn knows(self, section: Section) -> bool {
        self.0.release.sections.find(section.name()).is_some()
    }

    fn target(self, index: usize) -> Target {
        let open = || {
            let tables = self.0.release.targets.column(index);
            Box::new(OpenedTarget::new(tables.expect("opened tables are well formed")))
        };
        Target(self.0.targets[index].get_or_init(open))
    }

    /// A target with only the target-independent opcodes, for files whose target is unknown.
    pub fn generic(self) -> Target {
        self.target(0)
    }

    /// Every backend, sorted by name.
    pub fn targets(self) -> impl ExactSizeIterator<Item = Target> + Clone {
        (1..self.0.targets.len()).map(move |index| self.target(index))
    }

    pub fn target_for_triple(self, triple: &str) -> Option<Target> {
        let find = |triple: &str| triple::find_spelling(&self.0.release.spellings, triple);
        let spelling = find(triple).or_else(|| find(&self.respell_newer_triple(triple)?.0))?;
        Some(self.target(self.0.release.spelling_targets[spelling].into()))
    }

    /// The triple that was probably meant by one that names no target.
    pub fn nearest_triple(self, triple: &str) -> Option<String> {
        /// Backends in LLVM's source that its packages leave out.
        const EXPERIMENTAL: [&str; 5] = ["arc", "csky", "dxil", "m68k", "xtensa"];
        const SHORTEST: usize = 3;
        let (written, rest) = triple.split_at(triple.find('-').unwrap_or(triple.len()));
        if written.len() < SHORTEST || EXPERIMENTAL.iter().any(|name| written.starts_with(name)) {
            return None;
        }
        let spellings = || self.0.release.spellings.iter();
        // As in `x86-64`, which only `-march` takes.
        let (second, after) = rest
            .get(1..)
            .map_or(("", ""), |rest| rest.split_at(rest.find('-').unwrap_or(rest.len())));
        let joined = [format!("{written}_{second}"), format!("{written}{second}")];
        if let Some(name) = spellings().find(|name| joined.iter().any(|joined| joined == name)) {
            return Some(format!("{name}{after}"));
        }
        let completed = || {
            spellings()
                .filter(|name| name.starts_with(written))
                .min_by_key(|name| (name.len(), !name.ends_with("64")))
        };
        let name = crate::base::nearest(written, spellings())
            .map(|similar| similar.name)
            .or_else(completed)?;
        Some(format!("{name}{rest}"))
    }

    /// The architecture that `-march` puts into the triple: `x86_64` for `x86-64`.
    pub fn triple_for_march(self, march: &str) -> Option<&'static str> {
        Some(self.0.release.march_triples.text(self.0.release.marches.find(march)?))
    }

    /// The data layout of a module that does not state one.
    #[cfg(test)]
    pub fn data_layout(self, triple: &str) -> Option<&'static str> {
        super::Subtarget::new(self.target_for_triple(triple)?, triple, "", "").data_layout()
    }

    /// Finds `llvm.memcpy` for `llvm.memcpy.p0.p0.i64` too: an overloaded name may have any suffix.
    pub fn intrinsic(self, name: &str) -> Option<Intrinsic> {
        let names = &self.0.release.intrinsics;
        if let Some(index) = names.find(name) {
            return Some(self.intrinsic_at(index));
        }
        // No intrinsic has this many components, and the limit keeps a long name cheap.
        let dots: Vec<usize> = name.match_indices('.').map(|(dot, _)| dot).take(24).collect();
        let index = dots.into_iter().rev().find_map(|dot| names.find(&name[..dot]))?;
        Some(self.intrinsic_at(index)).filter(|intrinsic| intrinsic.is_overloaded())
    }

    pub fn intrinsics(self) -> impl ExactSizeIterator<Item = Intrinsic> + Clone {
        (0..self.0.release.intrinsics.len()).map(move |index| self.intrinsic_at(index))
    }

    fn intrinsic_at(self, index: usize) -> Intrinsic {
        let release = &self.0.release;
        Intrinsic { name: release.intrinsics.name(index), flags: release.intrinsic_flags[index] }
    }

    /// Whether `-run-pass` and `-stop-after` know this name, for any target.
    pub fn has_pass(self, name: &str) -> bool {
        self.0.release.passes.find(name).is_some()
    }

    pub fn passes(self) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.0.release.passes.iter()
    }

    /// Whether `-passes` knows this name, given without `<parameters>`. Backends' own passes are
    /// not listed; most have the same name in [`Llvm::passes`].
    pub fn has_new_pass(self, name: &str) -> bool {
        self.0.release.new_passes.find(name).is_some()
    }

    pub fn new_passes(self) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.0.release.new_passes.iter()
    }
}

impl PartialEq for Llvm {
    fn eq(&self, other: &Llvm) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Llvm {}

impl Hash for Llvm {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Debug for Llvm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLVM {}", self.full_version())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Intrinsic {
    name: &'static str,
    flags: u8,
}

impl Intrinsic {
    /// With `llvm.`, and without the suffixes of an overload.
    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn is_overloaded(self) -> bool {
        self.flags & 1 != 0
    }

    pub fn accesses_memory(self) -> bool {
        self.flags & 2 != 0
    }

    pub fn is_convergent(self) -> bool {
        self.flags & 4 != 0
    }
}
