//! What CMake recorded of how an LLVM was built. The probe must be built the same way to link with it.

use std::path::{Path, PathBuf};

use crate::tables::import::checkout::{cmake_setting, configured_folder, read_file};

/// An install prefix has no such record, and gives no compiler and no flags.
pub(super) struct CmakeBuild(Option<PathBuf>);

impl CmakeBuild {
    pub fn of(folder: &Path) -> CmakeBuild {
        CmakeBuild(configured_folder(folder).map(Into::into))
    }

    fn setting(&self, name: &str) -> Option<String> {
        cmake_setting(self.0.as_ref()?, name).filter(|value| !value.is_empty())
    }

    /// As CMake's `if` reads it.
    fn is_on(&self, name: &str) -> bool {
        self.setting(name).is_some_and(|value| {
            !matches!(
                &*value.to_uppercase(),
                "0" | "OFF" | "NO" | "FALSE" | "N" | "IGNORE" | "NOTFOUND"
            )
        })
    }

    fn flags(&self, name: &str) -> Vec<String> {
        self.setting(name).and_then(|flags| shlex::split(&flags)).unwrap_or_default()
    }

    /// The program and its first arguments, such as `ccache g++`. The cache may hold only a bare
    /// name, or none if a toolchain file chose it, so CMake's own finding comes first.
    pub fn compiler(&self) -> Option<Vec<String>> {
        let found = self.compiler_record().unwrap_or_default();
        let recorded = |name: &str| {
            let value = found.lines().find_map(|line| {
                line.strip_prefix("set(")?.strip_prefix(name)?.strip_prefix(" \"")
            })?;
            Some(value.trim_end().strip_suffix("\")")?.to_owned())
        };
        let command = |value: &dyn Fn(&str) -> Option<String>| {
            let program = which::which(value("CMAKE_CXX_COMPILER")?).ok()?;
            let arguments = value("CMAKE_CXX_COMPILER_ARG1").and_then(|words| shlex::split(&words));
            Some(
                [vec![program.to_string_lossy().into_owned()], arguments.unwrap_or_default()]
                    .concat(),
            )
        };
        command(&recorded).or_else(|| command(&|name| self.setting(name)))
    }

    /// Each version of CMake that has configured the folder leaves one. The last one counts.
    fn compiler_record(&self) -> Option<String> {
        let folders = std::fs::read_dir(self.0.as_ref()?.join("CMakeFiles")).ok()?.flatten();
        let records = folders.map(|entry| entry.path().join("CMakeCXXCompiler.cmake"));
        let parts = ["MAJOR", "MINOR", "PATCH"]
            .map(|part| self.setting(&format!("CMAKE_CACHE_{part}_VERSION")).unwrap_or_default());
        let is_current =
            |record: &Path| record.parent().is_some_and(|folder| folder.ends_with(parts.join(".")));
        let dated = records.filter_map(|record| {
            Some((is_current(&record), record.metadata().ok()?.modified().ok()?, record))
        });
        read_file(&dated.max()?.2)
    }

    /// Those that `llvm-config --cxxflags` leaves out. They serve for linking too.
    pub fn compile_flags(&self) -> Vec<String> {
        let mut flags = self.flags("CMAKE_CXX_FLAGS");
        flags.extend(self.setting("CMAKE_SYSROOT").map(|root| format!("--sysroot={root}")));
        // It may also be an SDK's name, which Apple's compiler finds for itself.
        if let Some(root) = self.setting("CMAKE_OSX_SYSROOT").filter(|root| root.starts_with('/')) {
            flags.extend(["-isysroot".into(), root]);
        }
        let sanitizers = self.setting("LLVM_USE_SANITIZER").unwrap_or_default().to_lowercase();
        for sanitizer in sanitizers.split(';').map(|name| name.trim_end_matches("withorigins")) {
            if matches!(sanitizer, "address" | "hwaddress" | "memory" | "thread" | "undefined") {
                flags.push(format!("-fsanitize={sanitizer}"));
            }
        }
        flags
    }

    pub fn link_flags(&self) -> Vec<String> {
        let mut flags = self.flags("CMAKE_EXE_LINKER_FLAGS");
        let linker = if self.is_on("LLVM_ENABLE_LLD") {
            Some("lld".into())
        } else {
            self.setting("LLVM_USE_LINKER")
        };
        flags.extend(linker.map(|linker| format!("-fuse-ld={linker}")));
        // The libraries then hold bitcode, which only a link with the same flag can read.
        match self.setting("LLVM_ENABLE_LTO").map(|kind| kind.to_lowercase()).as_deref() {
            Some(kind @ ("thin" | "full")) => flags.push(format!("-flto={kind}")),
            _ if self.is_on("LLVM_ENABLE_LTO") => flags.push("-flto".into()),
            _ => {}
        }
        flags
    }
}
