//! Imports what looks like a developer's build: static libraries, one target, and a source tree.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;
use crate::tables::import::Checkout;
use crate::tables::{Llvm, format};

/// Makes a build folder out of the installed LLVM, and returns it.
fn make_build(root: &Path) -> PathBuf {
    let ask = |question| {
        programs::output(Command::new("llvm-config-22").arg(question)).unwrap().trim().to_owned()
    };
    let (source, build) = (root.join("llvm"), root.join("build"));
    write(&root.join("cmake/Modules/LLVMVersion.cmake"), "set(LLVM_VERSION_MAJOR 22)");
    write(&source.join("lib/Target/BPF/Toy.td"), include_str!("Toy.td"));
    let rules = "set(LLVM_TARGET_DEFINITIONS Toy.td)\ntablegen(LLVM Toy.inc -gen-instr-info)\n";
    write(&source.join("lib/Target/BPF/CMakeLists.txt"), rules);
    symlink(ask("--includedir"), source.join("include")).unwrap();

    write(&build.join("include/llvm/Config/Targets.def"), "LLVM_TARGET(BPF)\n#undef LLVM_TARGET\n");
    let no_native_target = "#include_next <llvm/Config/llvm-config.h>\n#undef LLVM_NATIVE_TARGET\n";
    write(&build.join("include/llvm/Config/llvm-config.h"), no_native_target);
    let llvm_config = build.join("bin/llvm-config");
    // Debian's package does not pull in zstd's development files, only its library.
    let script = format!(
        "#!/bin/sh\ncase $1 in\n--targets-built) echo BPF; exit;;\n--cxxflags) echo -I{}/include;;\nesac\n\
         llvm-config-22 --link-static \"$@\" | sed s/-lzstd/-l:libzstd.so.1/\n",
        build.display()
    );
    write(&llvm_config, script);
    fs::set_permissions(&llvm_config, fs::Permissions::from_mode(0o755)).unwrap();
    symlink(Path::new(&ask("--bindir")).join("llvm-tblgen"), build.join("bin/llvm-tblgen"))
        .unwrap();
    build
}

#[test]
#[ignore = "needs llvm-22-dev and a C++ compiler"]
fn a_static_build_with_its_source_gives_operand_names() {
    let root = tempfile::tempdir().unwrap();
    let toolchain = Toolchain::find(&make_build(root.path())).unwrap();
    assert_eq!(toolchain.checkout, Checkout::enclosing(root.path()));
    let (tables, notes) = make_tables(&toolchain, &drop).unwrap();
    assert_eq!(notes, [""; 0]);

    let llvm = Llvm::from_file(format::leak(&tables)).unwrap();
    assert!(llvm.targets().map(|target| target.name()).eq(["BPF"]));
    let bpf = llvm.target_for_triple("bpfel").unwrap();
    let names = |opcode| {
        let desc = bpf.instr(bpf.opcode(opcode).unwrap());
        (0..desc.operand_count()).filter_map(|index| desc.operand_name(index)).collect::<Vec<_>>()
    };
    assert_eq!(names("ADD_rr"), ["sum", "left", "right_side"]);
    assert_eq!(names("LDD"), ["value", "from.base", "from.1"]);
    assert_eq!(names("SUB_rr"), [""; 0]);
}
