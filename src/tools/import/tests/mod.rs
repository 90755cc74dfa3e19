#[cfg(unix)]
mod cmake;
#[cfg(unix)]
mod static_build;

use std::fs;

use super::*;

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

#[test]
fn a_checkout_whose_build_lacks_llvm_config_says_how_to_build_it() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path().canonicalize().unwrap();
    write(&root.join("cmake/Modules/LLVMVersion.cmake"), "set(LLVM_VERSION_MAJOR 99)");
    write(&root.join("build/CMakeCache.txt"), format!("LLVM_SOURCE_DIR:STATIC={}", root.display()));
    assert!(Toolchain::find(&root).err().unwrap().contains("--target llvm-config"));
}

#[test]
fn sections_that_do_not_compile_are_left_out() {
    let built = std::cell::RefCell::new(Vec::new());
    let build = |sections: &[Section], _: &str| {
        built.replace(sections.to_vec());
        if sections.contains(&Section::Banks) { Err("no such member".into()) } else { Ok(()) }
    };
    assert_eq!(
        compile::choose_sections(build, drop),
        Ok(vec![(Section::Banks, "no such member".into())])
    );
    assert_eq!(built.borrow().len(), Section::OF_TARGET.len() + Section::OF_RELEASE.len() - 1);
    assert!(
        compile::choose_sections(|_, _| Err("too old".into()), drop)
            .unwrap_err()
            .contains("too old")
    );
}

#[test]
fn flags_keep_paths_with_spaces_whole() {
    assert_eq!(
        toolchain::words("-I/my llvm/include -DX /a/b.so"),
        ["-I/my llvm/include", "-DX", "/a/b.so"]
    );
    assert_eq!(toolchain::words("-I\"/my llvm\" -DX"), ["-I/my llvm", "-DX"]);
}
