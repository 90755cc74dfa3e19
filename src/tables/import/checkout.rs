//! Recognises an llvm-project checkout and its build folders, by reading files only.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Checkout {
    root: PathBuf,
    version: u32,
}

impl Checkout {
    /// The checkout that `path` is or lies in. It costs one system call for each folder above it.
    pub fn enclosing(path: &Path) -> Option<Checkout> {
        let mut absolute = std::path::absolute(path).ok()?;
        if absolute.components().any(|component| component == std::path::Component::ParentDir) {
            absolute = absolute.canonicalize().unwrap_or(absolute);
        }
        absolute.ancestors().find_map(|root| {
            let version =
                major_version(&read_file(&root.join("cmake/Modules/LLVMVersion.cmake"))?)?;
            Some(Checkout { root: root.canonicalize().ok()?, version })
        })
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
            let programs = [program_in(&folder.join("bin"), "llc"), llvm_config_in(folder)];
            let built = programs
                .into_iter()
                .flatten()
                .filter_map(|program| program.metadata().ok()?.modified().ok());
            (built.max(), folder.clone())
        })
    }
}

/// Reads only an ordinary file: a pipe in its place would block.
fn read_file(path: &Path) -> Option<String> {
    path.is_file().then(|| std::fs::read_to_string(path).ok())?
}

fn major_version(cmake: &str) -> Option<u32> {
    cmake.lines().find_map(|line| {
        let setting = line.trim_start().strip_prefix("set")?.trim_start().strip_prefix('(')?;
        let value = setting.trim_start().strip_prefix("LLVM_VERSION_MAJOR")?;
        value.split(')').next()?.split_whitespace().next()?.trim_matches('"').parse().ok()
    })
}

pub(crate) fn program_in(folder: &Path, name: &str) -> Option<PathBuf> {
    which::which(folder.join(name)).ok()
}

pub(crate) fn llvm_config_in(folder: &Path) -> Option<PathBuf> {
    let bins = ["bin", "Release/bin", "RelWithDebInfo/bin", "Debug/bin"];
    bins.into_iter().find_map(|bin| program_in(&folder.join(bin), "llvm-config"))
}

/// The `llvm` source folder that `build` was configured from.
pub(crate) fn configured_source(build: &Path) -> Option<PathBuf> {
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
