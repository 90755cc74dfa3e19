//! Recognises an llvm-project checkout and its build folders, by reading files only.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Checkout {
    root: PathBuf,
    version: u32,
    is_unreleased: bool,
    branch: Option<String>,
    /// The stored imports of its builds that are older than those builds.
    pub(super) rebuilt: Vec<PathBuf>,
}

impl Checkout {
    /// The checkout that `path` is or lies in: by where its links lead, or else by how it is spelt.
    /// It costs a few system calls for each folder above it.
    pub fn enclosing(path: &Path) -> Option<Checkout> {
        let spelt = std::path::absolute(path).ok()?;
        // The file may not have been saved yet.
        let real = spelt.ancestors().find_map(|existing| existing.canonicalize().ok())?;
        let goes_up = spelt.components().any(|step| step == std::path::Component::ParentDir);
        let others = spelt.ancestors().filter(|folder| !goes_up && !real.starts_with(folder));
        real.ancestors().chain(others).find_map(Checkout::at)
    }

    pub fn at(root: &Path) -> Option<Checkout> {
        let cmake = read_file(&root.join("cmake/Modules/LLVMVersion.cmake"))?;
        let part = |name| cmake_variable(&cmake, name);
        Some(Checkout {
            version: part("LLVM_VERSION_MAJOR")?.parse().ok()?,
            // A release's branch has a minor version of 1.
            is_unreleased: part("LLVM_VERSION_MINOR") == Some("0")
                && part("LLVM_VERSION_SUFFIX") == Some("git"),
            root: root.canonicalize().ok()?,
            branch: git_head(root),
            rebuilt: Vec::new(),
        })
    }

    /// It is LLVM's main branch, where names come and go until the release is cut.
    pub fn is_unreleased(&self) -> bool {
        self.is_unreleased
    }

    /// The branch that is checked out, or the commit if there is none.
    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The major version.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The folder in or beside the checkout in which llc or `llvm-config` was last built. This
    /// searches several folders: call it to offer an import, not for every file.
    pub fn build_folder(&self) -> Option<PathBuf> {
        let children = |folder: &Path| {
            std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
        };
        let is_ours =
            |folder: &Path| configured_source(folder).map(|source| source.starts_with(&self.root));
        let inside = ["", "llvm", "build", "builds", "out", "out/build"].into_iter();
        let inside = inside.flat_map(|parent| children(&self.root.join(parent)));
        let inside = inside
            .filter(|folder| is_ours(folder).unwrap_or_else(|| llvm_config_in(folder).is_some()));
        let beside = self
            .root
            .parent()
            .into_iter()
            .flat_map(children)
            .filter(|folder| is_ours(folder) == Some(true));
        inside.chain(beside).max_by_key(|folder| {
            let built =
                ["llc", "llvm-config"].map(|name| last_built(folder, name).map(|(time, _)| time));
            (built.into_iter().max(), folder.clone())
        })
    }
}

/// Reads only an ordinary file: a pipe in its place would block.
pub(crate) fn read_file(path: &Path) -> Option<String> {
    path.is_file().then(|| std::fs::read_to_string(path).ok())?
}

fn cmake_variable<'t>(cmake: &'t str, name: &str) -> Option<&'t str> {
    cmake.lines().find_map(|line| {
        let setting = line.trim_start().strip_prefix("set")?.trim_start().strip_prefix('(')?;
        let value = setting.trim_start().strip_prefix(name)?;
        Some(value.split(')').next()?.split_whitespace().next()?.trim_matches('"'))
    })
}

fn git_head(root: &Path) -> Option<String> {
    let git = root.join(".git");
    // In a worktree, `.git` is a file that names the folder.
    let linked =
        read_file(&git).and_then(|link| Some(root.join(link.strip_prefix("gitdir:")?.trim())));
    Some(read_file(&linked.unwrap_or(git).join("HEAD"))?.trim().into())
}

pub(crate) fn program_in(folder: &Path, name: &str) -> Option<PathBuf> {
    which::which(folder.join(name)).ok()
}

/// A multi-config generator builds into a subfolder for each of these.
const CONFIGURATIONS: [&str; 4] = ["Release", "RelWithDebInfo", "MinSizeRel", "Debug"];

/// The most recent `name` in the `bin` of a build folder or of its configurations, with its age.
fn last_built(folder: &Path, name: &str) -> Option<(SystemTime, PathBuf)> {
    let bins = [""].into_iter().chain(CONFIGURATIONS).map(|sub| folder.join(sub).join("bin"));
    let programs = bins.filter_map(|bin| program_in(&bin, name));
    programs.filter_map(|program| Some((program.metadata().ok()?.modified().ok()?, program))).max()
}

/// Of several, it is the one beside the most recent llc, whose libraries are surely built.
pub(crate) fn llvm_config_in(folder: &Path) -> Option<PathBuf> {
    let beside_llc =
        last_built(folder, "llc").and_then(|(_, llc)| program_in(llc.parent()?, "llvm-config"));
    beside_llc.or_else(|| Some(last_built(folder, "llvm-config")?.1))
}

/// The folder with the `CMakeCache.txt` of `build`, which may be one of its configurations.
pub(crate) fn configured_folder(build: &Path) -> Option<&Path> {
    let is_configuration = CONFIGURATIONS.iter().any(|name| build.ends_with(name));
    let mut folders = build.ancestors().take(1 + usize::from(is_configuration));
    folders.find(|folder| folder.join("CMakeCache.txt").is_file())
}

/// The `llvm` source folder that `build` was configured from.
pub(crate) fn configured_source(build: &Path) -> Option<PathBuf> {
    let build = configured_folder(build)?;
    let source = cmake_setting(build, "LLVM_SOURCE_DIR")
        .or_else(|| cmake_setting(build, "CMAKE_HOME_DIRECTORY"))?;
    Path::new(&source).canonicalize().ok()
}

pub(crate) fn cmake_setting(build: &Path, name: &str) -> Option<String> {
    let cache = read_file(&build.join("CMakeCache.txt"))?;
    cache.lines().find_map(|line| {
        Some(line.strip_prefix(name)?.strip_prefix(':')?.split_once('=')?.1.to_owned())
    })
}
