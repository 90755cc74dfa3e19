//! What is taken from the build folders that CMake writes.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::tables::import::checkout;
use crate::tools::import::cmake::CmakeBuild;

fn configured(cache: &str) -> (tempfile::TempDir, CmakeBuild) {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("CMakeCache.txt"), cache.replace('=', ":STRING=").replace('~', "="));
    let build = CmakeBuild::of(folder.path());
    (folder, build)
}

fn program(path: &Path) -> String {
    write(path, "");
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn the_compiler_is_the_one_that_cmake_found() {
    let version =
        "CMAKE_CACHE_MAJOR_VERSION=3\nCMAKE_CACHE_MINOR_VERSION=28\nCMAKE_CACHE_PATCH_VERSION=1";
    let (folder, build) = configured(&format!("CMAKE_CXX_COMPILER=sh\n{version}"));
    assert!(build.compiler().unwrap()[0].ends_with("/sh"), "a bare name is looked for on PATH");

    let ccache = program(&folder.path().join("my tools/ccache"));
    for (version, compiler) in [("3.28.1", "clang++"), ("3.30.0", "g++")] {
        let record = format!(
            "set(CMAKE_CXX_COMPILER \"{ccache}\")\r\nset(CMAKE_CXX_COMPILER_ARG1 \" {compiler}\")\r\n"
        );
        write(&folder.path().join(format!("CMakeFiles/{version}/CMakeCXXCompiler.cmake")), record);
    }
    assert_eq!(build.compiler().unwrap(), [&*ccache, "clang++"]);
    assert_eq!(CmakeBuild::of(&folder.path().join("my tools")).compiler(), None);
}

#[test]
fn the_linker_and_lto_are_those_of_the_build() {
    for (cache, flags) in [
        ("LLVM_ENABLE_LLD=OFF\nLLVM_USE_LINKER=\nLLVM_ENABLE_LTO=OFF", ""),
        ("LLVM_USE_LINKER=mold\nLLVM_ENABLE_LTO=Thin", "-fuse-ld=mold -flto=thin"),
        ("LLVM_ENABLE_LLD=on\nLLVM_ENABLE_LTO=ON", "-fuse-ld=lld -flto"),
        ("CMAKE_EXE_LINKER_FLAGS=-fuse-ld~gold", "-fuse-ld=gold"),
    ] {
        assert_eq!(configured(cache).1.link_flags().join(" "), flags);
    }
}

#[test]
fn the_sysroot_and_sanitizers_are_those_of_the_build() {
    let (_folder, build) =
        configured("CMAKE_OSX_SYSROOT=/My SDKs/MacOSX.sdk\nLLVM_USE_SANITIZER=Address;Undefined");
    assert_eq!(
        build.compile_flags(),
        ["-isysroot", "/My SDKs/MacOSX.sdk", "-fsanitize=address", "-fsanitize=undefined"]
    );
}

#[test]
fn a_multi_config_folder_gives_the_configuration_that_has_llc() {
    let (folder, _) = configured("LLVM_USE_LINKER=lld");
    let [debug, _, _] = ["Debug/bin/llvm-config", "Debug/bin/llc", "Release/bin/llvm-config"]
        .map(|path| program(&folder.path().join(path)));
    assert_eq!(checkout::llvm_config_in(folder.path()), Some(debug.into()));
    assert_eq!(CmakeBuild::of(&folder.path().join("Debug")).link_flags(), ["-fuse-ld=lld"]);
}
