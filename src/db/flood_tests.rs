//! The limits on inputs that repeat one thing very often. That the work on such inputs is linear is
//! tested in `tests/it/large_functions.rs`.

use std::sync::Arc;

use super::limits::MAX_PARTS;
use super::*;
use crate::base::Severity;
use crate::model::read::MOST_FAULTS;

const RUN: &str = "# RUN: llc -mtriple=x86_64 -emit-call-site-info %s\n";
const BODY: &str = "body: |\n  bb.0:\n    ";
const MANY: usize = 50_000;

fn with_sections<T>(text: String, ask: impl FnOnce(&Database, &[Section<'_>]) -> T) -> T {
    let db = Database::default();
    let settings = Settings { llvm: Some(22), ..Settings::default() };
    let file = File::new(&db, Arc::new(text), settings, None, Catalog::default());
    ask(&db, sections(&db, file))
}

/// The severities of what reading finds in a file's only function.
fn faults(keys: &str) -> Vec<Severity> {
    let text = format!("{RUN}--- |\n  define void @f() {{}}\n---\nname: f\n{keys}\n");
    with_sections(text, |db, sections| {
        let unit = units(db, chosen_setup(db, sections[0]))[0];
        reading(db, unit).faults.iter().map(|fault| fault.severity).collect()
    })
}

fn many(text: &str) -> String {
    text.repeat(MANY)
}

#[test]
fn faults_are_capped_wherever_they_come_from() {
    for keys in [
        format!("{BODY}NOOP {}", many("$x, ")),
        format!("{BODY}NOOP {}", (0..MANY).map(|id| format!("%{id},")).collect::<String>()),
        format!("registers: [{}]\nhalf", many("{},")),
        many("half\n"),
        many("k: 1\n") + &many("selected: no\n"),
        format!(
            "stack: [{{ id: 0, size: 4, name: {} }}]\n{BODY}NOOP {}",
            many("kk"),
            many("%stack.0.a,")
        ),
    ] {
        let count = faults(&keys).len();
        assert!(0 < count && count <= MOST_FAULTS, "{count} in {}", &keys[..30]);
    }
}

#[test]
fn the_limits_hold_for_a_split_file_as_a_whole() {
    let limit = |part: &str, count| {
        let text = format!("# RUN: split-file %s %t\n{}", format!("#--- a\n{part}").repeat(count));
        with_sections(text, |db, sections| sections[0].exceeded_limit(db).clone())
    };
    assert_eq!(limit("name: f\n", MAX_PARTS), None);
    assert_eq!(limit("name: f\n", MAX_PARTS + 1).unwrap(), "1000 parts");
    assert_eq!(limit(&"---\nname: f\n".repeat(MAX_FUNCTIONS / 2), 3).unwrap(), "50000 functions");
}

#[test]
fn a_file_that_is_too_dense_is_refused() {
    let limit = |text: String| {
        let text = format!("name: {text}");
        with_sections(text, |db, sections| sections[0].exceeded_limit(db).clone())
    };
    assert_eq!(limit("\r".repeat(500_001)).unwrap(), "500000 lines in one function");
    assert_eq!(limit("\r".repeat(2_000_001)).unwrap(), "2000000 lines");
    assert_eq!(limit(",".repeat(1_500_001)).unwrap(), "1500000 commas in one function");
    assert_eq!(limit(many("f")).unwrap(), "16384 bytes in a function's name");
}

#[test]
fn a_bare_dollar_sign_is_one_warning_for_a_function() {
    assert_eq!(faults(&format!("{BODY}NOOP {} 1", many("$, "))), [Severity::Warning]);
}
