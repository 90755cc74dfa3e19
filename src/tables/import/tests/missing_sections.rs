//! What an import lacks is unknown: it gives no error, and no verdict.

use std::path::Path;
use std::sync::Arc;

use super::{TOY_TARGET, encode, newest, store};
use crate::db::{self, Database, File, Settings};
use crate::tables::Section;
use crate::tables::import::Catalog;

const FUNCTION: &str = "\
name: f
machineFunctionInfo: { isLeaf: true }
body: |
  bb.0:
    %0:int(s32) = COPY $r0
    %1:pair = COPY $d0
    %2:gpr = COPY %1.hi
";

/// The faults of [`FUNCTION`] and whether its first register has a uniformity, under tables of the
/// toy target that lack one section. They are named after a GPU, so that they get its analyses.
fn read_without(section: Option<Section>) -> (Vec<String>, bool) {
    let (core, rest) = TOY_TARGET.split_at(TOY_TARGET.find("sub_index").unwrap());
    let (mut target, mut pending) = (core.to_owned(), String::new());
    for line in rest.split_inclusive('\n') {
        pending += line;
        if let Some(name) = line.trim_end().strip_prefix("known ") {
            let lines = std::mem::take(&mut pending);
            target.extend(section.is_none_or(|it| it.name() != name).then_some(lines));
        }
    }
    let release = include_str!("data/toy-release.txt").replace("Toy", "AMDGPU");
    let (backend, major) = (&encode::backends(&release).unwrap()[0], newest());
    let own = encode::target(backend, &target, &Default::default()).unwrap();
    let (generic, version) = (
        encode::generic_target(&release, &target, &Default::default()).unwrap(),
        format!("{major}.0.0"),
    );
    let tables = encode::release(&version, &release, generic, vec![(backend, own)]).unwrap();

    let (folder, store) = (Path::new("/toy"), tempfile::tempdir().unwrap());
    let origin = super::origin(version, major, folder, None);
    store::save(store.path(), origin, &tables).unwrap();
    let (db, catalog) = (Database::default(), Catalog::load_from(store.path()));
    let settings =
        Settings { llvm: Some(major), triple: Some("toy".into()), ..Settings::default() };
    let file = File::new(&db, Arc::new(FUNCTION.into()), settings, None, catalog);
    let unit = db::units(&db, db::chosen_setup(&db, db::sections(&db, file)[0]))[0];
    let function = db::function(&db, unit);
    assert!(function.env.target.register("d0").is_some(), "the import is not in use");
    let faults = db::located_faults(&db, unit).iter().map(|it| it.fault.message.clone()).collect();
    let first = function.vregs.indices().next().unwrap();
    (faults, db::uniformity::fact(&db, unit, first).is_some())
}

#[test]
fn a_missing_section_gives_no_fault() {
    for section in Section::OF_TARGET.iter().copied().map(Some).chain([None]) {
        assert_eq!(read_without(section).0, [""; 0], "{:?}", section.map(Section::name));
    }
}

#[test]
fn nothing_is_called_uniform_while_the_sources_of_divergence_are_unknown() {
    assert!(read_without(None).1);
    assert!(!read_without(Some(Section::Uniformity)).1);
    assert!(!read_without(Some(Section::Banks)).1);
}
