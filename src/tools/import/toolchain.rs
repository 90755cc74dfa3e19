//! Finds out how to build against an LLVM: its `llvm-config`, a C++ compiler, and its source.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::cmake::CmakeBuild;
use super::programs;
use crate::base::settings;
use crate::tables::import::store::{self, Origin};
use crate::tables::import::{Checkout, Result, cannot, checkout};

pub(super) struct Toolchain {
    /// The build folder or install prefix, as an absolute path without links.
    pub folder: PathBuf,
    pub llvm_config: PathBuf,
    pub version: String,
    pub major: u32,
    pub libraries: PathBuf,
    pub checkout: Option<Checkout>,
    /// The `llvm` folder of the source tree, if it is at hand.
    pub source: Option<PathBuf>,
    /// The program and its first arguments.
    pub compiler: Vec<String>,
    pub cmake: CmakeBuild,
}

impl Toolchain {
    pub fn find(given: &Path) -> Result<Toolchain> {
        let given = std::path::absolute(given).map_err(|error| cannot("read", given, &error))?;
        let (place, llvm_config) = find_llvm_config(&given)?;
        let folder = place.canonicalize().map_err(|error| cannot("read", &place, &error))?;
        let version = ask(&llvm_config, &["--version"])?;
        let major = settings::major_version(&version)
            .ok_or_else(|| format!("{} gives `{version}` as its version", llvm_config.display()))?;
        let configured_source = checkout::configured_source(&folder);
        let checkout = Checkout::enclosing(configured_source.as_deref().unwrap_or(&place));
        let source = configured_source.or_else(|| Some(checkout.as_ref()?.root().join("llvm")));
        let cmake = CmakeBuild::of(&folder);
        Ok(Toolchain {
            libraries: ask(&llvm_config, &["--libdir"])?.into(),
            source: source.filter(|source| source.join("lib/Target").is_dir()),
            compiler: find_compiler(&cmake)?,
            cmake,
            folder,
            llvm_config,
            version,
            major,
            checkout,
        })
    }

    /// What to store beside tables that are made from this LLVM as it is now.
    pub fn origin(&self) -> Origin {
        Origin {
            version: self.version.clone(),
            major: self.major,
            folder: self.folder.clone(),
            checkout: self.checkout.as_ref().map(|checkout| checkout.root().into()),
            branch: self.checkout.as_ref().and_then(Checkout::branch).map(Into::into),
            libraries: self.libraries.clone(),
            built: store::last_built(&self.libraries),
            size: 0,
        }
    }

    pub fn headers(&self) -> Result<PathBuf> {
        ask(&self.llvm_config, &["--includedir"]).map(PathBuf::from)
    }

    /// For a program that calls a few functions of one component. Dropping the others spares it
    /// the system libraries that they need, whose development packages may be missing.
    pub fn static_link_flags(&self, component: &str) -> Result<Vec<String>> {
        let question = ["--link-static", "--ldflags", "--libs", component];
        let mut flags = words(&ask(&self.llvm_config, &question)?);
        let drop_unused =
            if cfg!(target_os = "macos") { "-Wl,-dead_strip" } else { "-Wl,--gc-sections" };
        flags.extend(["-pthread", drop_unused].map(String::from));
        flags.push(format!("-Wl,-rpath,{}", self.libraries.display()));
        flags.extend(words(&std::env::var("LDFLAGS").unwrap_or_default()));
        Ok(flags)
    }

    pub fn compile_flags(&self) -> Result<Vec<String>> {
        let mut flags = words(&ask(&self.llvm_config, &["--cxxflags"])?);
        let headers = self.headers()?;
        if !headers.join("llvm/MC/MCInstrInfo.h").is_file() {
            let (headers, major) = (headers.display(), self.major);
            return Err(format!(
                "{headers} lacks LLVM's headers: install them (on Debian, llvm-{major}-dev)"
            ));
        }
        flags.extend(self.cmake.compile_flags());
        flags.extend(words(&std::env::var("CXXFLAGS").unwrap_or_default()));
        Ok(flags)
    }

    /// Names only libraries that llc links too, so that building llc is enough.
    pub fn link_flags(&self) -> Result<Vec<String>> {
        let available = ask(&self.llvm_config, &["--components"])?;
        let targets = ask(&self.llvm_config, &["--targets-built"])?.to_lowercase();
        let parts = targets
            .split_whitespace()
            .flat_map(|target| ["codegen", "desc", "info"].map(|part| format!("{target}{part}")));
        let wanted: Vec<String> = parts
            .chain(["codegen", "globalisel", "mirparser", "passes"].map(String::from))
            .collect();
        let mut question = vec!["--ldflags", "--libs", "--system-libs"];
        question.extend(
            available.split_whitespace().filter(|name| wanted.iter().any(|wanted| wanted == name)),
        );
        let answer = ask(&self.llvm_config, &question).map_err(|cause| {
            format!(
                "{cause}\nBuild the libraries first: cmake --build {} --target llc",
                self.folder.display()
            )
        })?;
        let mut flags = words(&answer);
        if cfg!(unix) {
            flags.push(format!("-Wl,-rpath,{}", self.libraries.display()));
        }
        flags.extend(self.cmake.link_flags());
        flags.extend(words(&std::env::var("LDFLAGS").unwrap_or_default()));
        Ok(flags)
    }
}

fn ask(llvm_config: &Path, question: &[&str]) -> Result<String> {
    Ok(programs::output(Command::new(llvm_config).args(question))?.trim().to_owned())
}

/// Splits flags at spaces. Older `llvm-config`s do not quote paths, so a word that is neither a
/// flag nor a path of its own continues the path before it.
pub(super) fn words(flags: &str) -> Vec<String> {
    let quoted = flags.contains(['"', '\'']).then(|| shlex::split(flags)).flatten();
    quoted.unwrap_or_else(|| {
        let mut words: Vec<String> = Vec::new();
        for word in flags.split_whitespace() {
            match words.last_mut() {
                Some(last) if last.contains('/') && !word.starts_with(['-', '/']) => {
                    *last += &format!(" {word}")
                }
                _ => words.push(word.into()),
            }
        }
        words
    })
}

/// The folder that `given` stands for, and its `llvm-config`.
fn find_llvm_config(given: &Path) -> Result<(PathBuf, PathBuf)> {
    let real = given.canonicalize().map_err(|error| cannot("read", given, &error))?;
    if real.is_file() {
        let is_llvm_config =
            real.file_name().is_some_and(|name| name.to_string_lossy().contains("llvm-config"));
        return match real.ancestors().nth(2).filter(|_| is_llvm_config) {
            Some(prefix) => Ok((prefix.into(), real.clone())),
            None => {
                Err(format!("{} is not an LLVM build folder or install prefix", given.display()))
            }
        };
    }
    let checkout = Checkout::enclosing(given).filter(|checkout| checkout.root() == real);
    let folder = match checkout.and_then(|checkout| checkout.build_folder()) {
        Some(build) => build,
        None if given.ends_with("bin") => given.parent().unwrap_or(given).into(),
        None => given.into(),
    };
    if let Some(llvm_config) = checkout::llvm_config_in(&folder) {
        return Ok((folder, llvm_config));
    }
    let shown = folder.display();
    Err(if folder.join("CMakeCache.txt").is_file() {
        format!(
            "{shown} has no bin/llvm-config. Build it: cmake --build {shown} --target llvm-config llc"
        )
    } else {
        format!(
            "{shown} has no bin/llvm-config. Name a folder in which you have built llvm-config and llc, \
             or install LLVM's development package (on Debian, llvm-N-dev fills /usr/lib/llvm-N)"
        )
    })
}

/// `CXX`, else the compiler that built this LLVM, else the system's.
fn find_compiler(cmake: &CmakeBuild) -> Result<Vec<String>> {
    let chosen = std::env::var("CXX").unwrap_or_default();
    let command = if Path::new(&chosen).is_file() {
        vec![chosen]
    } else {
        shlex::split(&chosen).unwrap_or_default()
    };
    if let Some(program) = command.first() {
        return match which::which(program).is_ok() {
            true => Ok(command),
            false => Err(format!(
                "CXX names the C++ compiler `{program}`, which is not there: install it, or change CXX"
            )),
        };
    }
    let installed =
        || ["c++", "clang++", "g++"].into_iter().find_map(|name| which::which(name).ok());
    (cmake.compiler().or_else(|| Some(vec![installed()?.to_string_lossy().into_owned()])))
        .ok_or_else(|| "found no C++ compiler: install clang++ or g++, or name one in CXX".into())
}
