//! Tests of the stored format, the catalog and checkouts, on a toy target of our own.

mod missing_sections;

use std::fs;
use std::path::Path;

use super::*;
use crate::tables::{InstrFlags, IntrinsicUniformity, Llvm, Reserved, Section, Subtarget, format};

/// Written by the first release. Never regenerate it: it stands for the imports on users' disks.
const FORMAT_1: &[u8] = include_bytes!("data/format-1.tables");
const TOY_TARGET: &str = include_str!("data/toy-target.txt");

fn toy_tables(version: &str, target: &str) -> Vec<u8> {
    let release = include_str!("data/toy-release.txt");
    let backends = encode::backends(release).unwrap();
    let names = [("TOY_ADD_SATURATING".into(), ["dst", "src", "clamp"].map(String::from).into())];
    let tables = encode::target(&backends[0], target, &names.into_iter().collect()).unwrap();
    let generic = encode::generic_target(release, target, &Default::default()).unwrap();
    encode::release(version, release, generic, vec![(&backends[0], tables)]).unwrap()
}

fn save_toy(store: &Path, major: u32, folder: &Path, checkout: Option<&Path>) -> Import {
    let version = format!("{major}.0.0");
    let tables = toy_tables(&version, TOY_TARGET);
    store::save(store, origin(version, major, folder, checkout), &tables).unwrap()
}

fn origin(version: String, major: u32, folder: &Path, checkout: Option<&Path>) -> store::Origin {
    let (folder, checkout, libraries) =
        (folder.into(), checkout.map(Into::into), folder.join("lib"));
    store::Origin { version, major, folder, checkout, branch: None, libraries, built: 0, size: 0 }
}

fn newest() -> u32 {
    Llvm::bundled()[0].version()
}

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// Reads something from every column.
fn assert_is_toy(llvm: Llvm) {
    assert_eq!(llvm.triple_for_march("toy-machine"), Some("toy"));
    assert_eq!(llvm.data_layout("toy2-none"), Some("e-p:32:32"));
    assert!(llvm.intrinsic("llvm.toy.load.i32").unwrap().accesses_memory());
    assert!(
        llvm.has_pass("toy-isel") && llvm.has_new_pass("toy-fold") && llvm.knows(Section::Passes)
    );
    assert_eq!(llvm.generic().opcodes().len(), 2);

    let target = llvm.target_for_triple("toy").unwrap();
    let toy = Subtarget::new(target, "toy", "", "");
    let [r0, r1, d0, sp] = ["r0", "r1", "d0", "sp"].map(|name| toy.register(name).unwrap());
    let [gpr, pair] = ["gpr", "pair"].map(|name| toy.class(name).unwrap());
    let (hi, add) = (toy.sub_index("hi").unwrap(), toy.opcode("TOY_ADD_SATURATING").unwrap());
    let desc = toy.instr(add);
    assert_eq!(
        (toy.name(), desc.mnemonic(), desc.operand_name(2)),
        ("Toy", Some("adds"), Some("clamp"))
    );
    assert_eq!((desc.size(), desc.ts_flags(), desc.implicit_defs()), (4, 7, &[sp][..]));
    assert!(desc.operands()[0].is_early_clobber() && desc.operands()[1].tied_to() == Some(0));
    assert!(toy.instr(toy.return_opcode().unwrap()).is(InstrFlags::RETURN));
    assert_eq!(
        (toy.sub_register(d0, hi), toy.aliases(r1), toy.encoding(sp)),
        (Some(r1), vec![d0], 7)
    );
    assert_eq!((toy.sub_index_offset(hi), toy.sub_index_lane_mask(hi)), (Some(32), 2));
    assert_eq!((toy.register_bits(d0), toy.class_original_name(pair)), (Some(64), "Pair"));
    assert_eq!((toy.class_ts_flags(pair), toy.class_lane_mask(pair)), (5, 3));
    assert_eq!(toy.matching_super_class(pair, gpr, hi), Some(pair));
    assert_eq!(toy.sub_register_class(pair, hi), toy.largest_legal_super_class(gpr));
    assert!(toy.class_value_types(gpr).eq(["i32", "f32"]) && toy.members(gpr).eq([r0, r1]));
    assert_eq!(toy.bank_of_class(gpr).and_then(|bank| toy.bank_bits(bank)), Some(64));
    assert!(toy.preserved_registers(toy.mask("csr_toy").unwrap()).eq([r1]));
    assert_eq!(
        (toy.direct_flags().get("toy-lo"), toy.bitmask_flags().get("toy-got")),
        (Some(1), Some(16))
    );
    assert!(
        toy.memory_flags()
            .names()
            .chain(toy.target_indices().names())
            .eq(["toy-streaming", "toy-table"])
    );
    assert!(toy.function_info_keys().eq(["isLeaf"]) && toy.implied_features("big").eq(["wide"]));
    let lane = llvm.intrinsic("llvm.toy.lane").unwrap();
    assert_eq!(toy.intrinsic_uniformity(lane), IntrinsicUniformity::Divergent);
    assert!(toy.has_dwarf_number(r0) && !toy.has_dwarf_number(d0) && toy.is_constant(sp));
    assert_eq!(
        [r0, r1, sp].map(|reg| toy.is_reserved(reg)),
        [Reserved::Never, Reserved::Maybe, Reserved::Always]
    );

    // No sample had this platform together with the feature.
    let mixed = Subtarget::new(target, "toy2-pc-linux", "", "+big");
    assert_eq!((toy.operand_class(add, 0), mixed.operand_class(add, 0)), (Some(gpr), Some(pair)));
    assert_eq!(mixed.is_reserved(r0), Reserved::Always);
    assert!(Subtarget::new(target, "toy", "giant", "").has_feature("wide"));
}

#[test]
fn encoded_tables_read_back() {
    assert_is_toy(Llvm::from_file(format::leak(&toy_tables("7.0.0", TOY_TARGET))).unwrap());
}

#[test]
fn the_first_format_stays_readable() {
    let store = tempfile::tempdir().unwrap();
    write(&store.path().join("toy.tables"), FORMAT_1);
    assert_is_toy(Catalog::load_from(store.path()).by_version(7).unwrap());
}

#[test]
fn opcodes_and_registers_need_no_other_section() {
    let core = TOY_TARGET.split("sub_index").next().unwrap();
    let llvm = Llvm::from_file(format::leak(&toy_tables("7.0.0", core))).unwrap();
    let toy = Subtarget::new(llvm.target_for_triple("toy").unwrap(), "toy", "giant", "+big");
    let (add, r0) = (toy.opcode("TOY_ADD_SATURATING").unwrap(), toy.register("r0").unwrap());
    assert!(toy.classes().all(|class| toy.has_subclass_eq(class, toy.class("gpr").unwrap())));
    assert!(Section::OF_TARGET.iter().all(|&section| !toy.knows(section)));
    assert_eq!((toy.operand_class(add, 0), toy.register_bits(r0)), (None, None));
    assert_eq!((toy.is_reserved(r0), toy.has_dwarf_number(r0)), (Reserved::Maybe, true));
}

#[test]
fn damaged_imports_are_reported_and_skipped() {
    let store = tempfile::tempdir().unwrap();
    let whole = fs::read(save_toy(store.path(), newest(), Path::new("/toy"), None).path()).unwrap();
    let tables = whole.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let flip = |position: usize| {
        let mut bytes = whole.clone();
        bytes[position] ^= 2;
        bytes
    };
    for (bytes, cause) in [
        (Vec::new(), "first line"),
        (whole[..whole.len() / 2].to_vec(), "wrong length"),
        (flip(tables), "not a tables file"),
        (flip(tables + 8), "has format 3"),
        (flip(whole.len() - 99), "checksum"),
    ] {
        let store = tempfile::tempdir().unwrap();
        write(&store.path().join("a.tables"), bytes);
        let catalog = Catalog::load_from(store.path());
        assert_eq!(catalog.by_version(newest()), Some(Llvm::bundled()[0]));
        let problems = catalog.problems();
        assert!(problems.len() == 1 && problems[0].contains(cause), "{problems:?}");
        assert_eq!(catalog.remove("damaged").unwrap().len(), 1);
    }
}

#[test]
fn the_catalog_prefers_imports_and_notices_changes() {
    let store = tempfile::tempdir().unwrap();
    let empty = Catalog::load_from(store.path());
    assert!(empty.is_current() && empty == Catalog::default());
    save_toy(store.path(), 19, Path::new("/a"), None);
    save_toy(store.path(), newest(), Path::new("/b"), None);
    save_toy(store.path(), 99, Path::new("/a"), None);
    assert!(!empty.is_current());

    let catalog = Catalog::load_from(store.path());
    let imported = ["99.0.0".to_owned(), format!("{}.0.0", newest())];
    assert!(catalog.newest_first().map(Llvm::full_version).take(2).eq(&imported));
    assert!(catalog.newest_first().skip(2).eq(Llvm::bundled().iter().copied()));
    assert_eq!(catalog.by_version(19), None, "importing a folder again replaces its tables");
    assert_eq!(catalog.by_version(newest()), Catalog::load_from(store.path()).by_version(newest()));
    assert_eq!(catalog.remove(&newest().to_string()).unwrap().len(), 1);
    assert_eq!(Catalog::load_from(store.path()).by_version(newest()), Some(Llvm::bundled()[0]));
}

#[test]
fn a_checkout_finds_its_build_and_its_import() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path().canonicalize().unwrap();
    let (root, build) = (home.join("fork"), home.join("fork-build"));
    let version = "# set(LLVM_VERSION_MAJOR 1)\nif(NOT DEFINED LLVM_VERSION_MAJOR)\n  set(LLVM_VERSION_MAJOR 23)\n";
    write(&root.join("cmake/Modules/LLVMVersion.cmake"), version);
    write(&root.join("llvm/test/a.mir"), "");
    let checkout = Checkout::enclosing(&root.join("llvm/test/a.mir")).unwrap();
    assert_eq!((checkout.root(), checkout.version(), checkout.build_folder()), (&*root, 23, None));
    assert_eq!(Checkout::enclosing(&root.join("..")), None);

    let cache = |source: &Path| format!("LLVM_SOURCE_DIR:STATIC={}\n", source.display());
    write(&build.join("CMakeCache.txt"), cache(&root.join("llvm")));
    write(&home.join("unrelated/CMakeCache.txt"), cache(&home));
    assert_eq!(checkout.build_folder().as_ref(), Some(&build));

    let store = tempfile::tempdir().unwrap();
    let import = save_toy(store.path(), 23, &build, Some(&root));
    save_toy(store.path(), 23, Path::new("/other"), None);
    assert_eq!(
        Catalog::load_from(store.path()).import_for(&checkout).map(Import::folder),
        Some(&*build)
    );
    assert!(!import.is_older_than_build());
    write(&build.join("lib/libLLVMToyDesc.a"), "");
    assert!(import.is_older_than_build());
}

/// These are the folders of the first release, which hold users' imports.
#[test]
fn imports_stay_in_the_same_folder_on_every_system() {
    use etcetera::base_strategy::{Apple, Windows, Xdg};

    let home = etcetera::home_dir().unwrap();
    let folder = |variable, default| {
        let data = std::env::var_os(variable).map_or(home.join(default), Into::into);
        Some(data.join("mir-lsp/imports"))
    };
    let on_each_system = |xdg_data_home: Option<&Path>| {
        let chosen = || xdg_data_home.map(Path::to_owned);
        [
            store::folder_on("linux", Xdg::new().ok(), chosen()),
            store::folder_on("macos", Apple::new().ok(), chosen()),
            store::folder_on("windows", Windows::new().ok(), chosen()),
        ]
    };
    let defaults = [
        folder("XDG_DATA_HOME", ".local/share"),
        Some(home.join("Library/Application Support/mir-lsp/imports")),
        folder("LOCALAPPDATA", "AppData/Local"),
    ];
    assert_eq!(on_each_system(None), defaults);
    assert_eq!(on_each_system(Some(Path::new("relative"))), defaults);
    assert_eq!(on_each_system(Some(&home)), [(); 3].map(|()| Some(home.join("mir-lsp/imports"))));
}

#[test]
fn an_old_import_borrows_operand_names_from_a_bundled_release() {
    use crate::analysis::operands::{OperandRules, Slot};
    use crate::model::{Conventions, Environment, TargetChoice};
    use crate::syntax::Dialect;

    let after_origin = FORMAT_1.splitn(2, |&byte| byte == b'\n').last().unwrap();
    let llvm = Llvm::from_file(format::leak(after_origin)).unwrap();
    let dialect = Dialect { version: llvm.version(), tried: None };
    let env = Environment::new(llvm, dialect, TargetChoice::default(), |_| &Conventions::DEFAULT);
    let source =
        Slot::declared(&env, env.target.opcode("COPY").unwrap(), &OperandRules::DEFAULT).at(1);
    assert_eq!((source.desc.operand_name(1), source.name()), (None, Some("src")));
}
