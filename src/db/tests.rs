//! Shows which queries rerun when the whole text is replaced, and what a panic costs.

use std::sync::{Arc, Mutex};

use salsa::{Database as _, Setter};

use super::*;

const TEXT: &str = "# RUN: llc -mtriple=riscv64 %s
--- |
  define void @a() { ret void }
  define void @b() { ret void }
...
---
name: a
body: |
  bb.0:
    ; about a
    %0:gpr = ADDI $x0, 1
...
---
name: b
body: |
  bb.0:
    %0:gpr = ADDI $x0, 2
...
";

/// The queries that run again once `old` has become `new`. One on a function has its name after it.
fn reruns(old: &str, new: &str) -> Vec<String> {
    reruns_in(TEXT, old, new)
}

fn reruns_in(text: &str, old: &str, new: &str) -> Vec<String> {
    let executed = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&executed);
    let mut db = Database::observed(move |event| {
        if let salsa::EventKind::WillExecute { database_key } = event.kind {
            log.lock().unwrap().push(database_key);
        }
    });
    let file = File::new(&db, Arc::new(text.into()), Settings::default(), None, Catalog::default());
    let check = |db: &Database| -> Vec<_> {
        let section = sections(db, file)[0];
        let setup = chosen_setup(db, section);
        assert!(script_faults(db, file).is_empty() && check_line_faults(db, file).is_empty());
        assert!(
            run_line_faults(db, setup.configuration(db)).is_empty()
                && module_faults(db, section).is_empty()
        );
        assert!(naming_faults(db, section).is_empty());
        let units = units(db, setup);
        assert!(units.iter().all(|&unit| located_faults(db, unit).is_empty()));
        let name = |unit: &Unit<'_>| unit.source(db).name(db).clone().unwrap();
        units.iter().map(|unit| (salsa::plumbing::AsId::as_id(unit), name(unit))).collect()
    };
    check(&db);
    executed.lock().unwrap().clear();
    assert!(text.contains(old));
    file.set_split_text(&mut db).to(text.replace(old, new).into());
    let names = check(&db);
    let executed = executed.lock().unwrap();
    let describe = |key: &salsa::DatabaseKeyIndex| {
        let query = db.ingredient_debug_name(key.ingredient_index());
        match names.iter().find(|(id, _)| *id == key.key_index()) {
            Some((_, name)) => format!("{query}({name})"),
            None => query.into_owned(),
        }
    };
    let mut queries: Vec<_> = executed.iter().map(describe).collect();
    queries.sort();
    queries
}

/// What reruns whenever the whole text is replaced.
const SPLIT: [&str; 6] =
    ["checked_configurations", "findings", "log", "run_lines", "sections", "split_passages"];

/// Those of `queries` that are neither of the split nor on the function named `a`.
fn others(queries: &[String]) -> Vec<&str> {
    let is_other = |query: &&str| !query.ends_with("(a)") && !SPLIT.contains(query);
    queries.iter().map(String::as_str).filter(is_other).collect()
}

#[test]
fn an_edit_reruns_only_its_own_function_and_the_split() {
    let queries = reruns("$x0, 1", "$x0, 100");
    assert!(queries.contains(&"checked(a)".to_owned()), "{queries:?}");
    assert_eq!(queries.iter().filter(|query| !query.ends_with("(a)")).collect::<Vec<_>>(), SPLIT);
}

#[test]
fn an_edit_to_a_comment_reruns_none_of_the_analyses_that_are_kept() {
    let mut queries = reruns("about a", "more about a");
    queries.retain(|query| !SPLIT.contains(&&**query));
    assert_eq!(queries, ["clean_under(a)", "function(a)", "located_faults(a)", "reading(a)"]);
}

#[test]
fn an_edit_before_the_functions_reruns_none_of_them() {
    let mut queries = reruns("--- |", "# A comment.\n--- |");
    queries.retain(|query| !SPLIT.contains(&&**query));
    assert_eq!(queries, ["module_edits"]);
}

#[test]
fn moving_a_run_line_reruns_only_what_reads_it() {
    let mut queries = reruns("# RUN", "# A comment.\n# RUN");
    queries.retain(|query| !SPLIT.contains(&&**query));
    assert_eq!(
        queries,
        ["configurations", "module_edits", "prefixes", "run_line_faults", "script_faults"]
    );
}

#[test]
fn an_edit_to_one_ir_function_reads_only_its_machine_function_again() {
    let queries = reruns("@a()", "@a(ptr %p)");
    assert!(queries.contains(&"reading(a)".to_owned()), "{queries:?}");
    assert_eq!(
        others(&queries),
        ["faults_in_split_module", "globals", "ir_module", "module_edits", "namesake_in_module(b)"]
    );
}

#[test]
fn run_lines_share_a_configuration_and_a_reading_where_they_can() {
    let script = "-o %t
# RUN: llc %s -verify-machineinstrs --mtriple riscv64 -debug-only=isel
# RUN: llc -mtriple=riscv64 -mattr=+m %s
# RUN: llc -mtriple=riscv32 %s";
    let db = Database::default();
    let text = TEXT.replacen("%s", &format!("%s {script}"), 1);
    let file = File::new(&db, Arc::new(text), Settings::default(), None, Catalog::default());
    let all = configurations(&db, sections(&db, file)[0]);
    assert!(all.iter().map(|each| each.calls(&db)).eq([&[0, 1][..], &[2], &[3]]));
    let [plain, with_feature, narrow] =
        [0, 1, 2].map(|index| reading(&db, units(&db, setup_for(&db, all[index]))[0]));
    assert!(Arc::ptr_eq(&plain.map, &with_feature.map) && !Arc::ptr_eq(&plain.map, &narrow.map));
    assert_eq!(with_feature.function.env.choice.features, "+m");
}

#[test]
fn a_panic_in_one_function_is_reported_and_spares_the_next() {
    let once = std::sync::atomic::AtomicBool::new(true);
    let db = Database::observed(move |event| {
        if let salsa::EventKind::WillExecute { database_key } = event.kind
            && format!("{database_key:?}").starts_with("checked")
            && once.swap(false, std::sync::atomic::Ordering::Relaxed)
        {
            panic!("a planted bug");
        }
    });
    let text = TEXT.replace("$x0, 2", "$x0");
    let file = File::new(
        &db,
        Arc::new(text),
        Settings { llvm: Some(22), ..Settings::default() },
        None,
        Catalog::default(),
    );
    let units = units(&db, chosen_setup(&db, sections(&db, file)[0]));
    let [first, second] = [0, 1].map(|index| &located_faults(&db, units[index])[0].fault);
    assert_eq!((first.code.name, second.code.name), ("internal-error", "operand-count"));
    assert!(first.message.contains("a planted bug"), "{}", first.message);
}

#[test]
fn a_new_global_rereads_no_function_that_names_another() {
    let function = |index| format!("---\nname: f{index}\nbody: |\n  bb.0:\n    $x1 = LUI @g\n");
    let define = |index| format!("  define void @f{index}() {{ ret void }}\n");
    let (module, bodies): (String, String) = (0..20).map(|it| (define(it), function(it))).unzip();
    let text = format!(
        "# RUN: llc -mtriple=riscv64 %s\n--- |\n  declare void @g()\n{module}...\n{bodies}"
    );
    let queries = reruns_in(&text, "  declare", "  @new = global i8 0\n  declare");
    assert!(queries.contains(&"globals".to_owned()), "{queries:?}");
    assert!(!queries.iter().any(|query| query.starts_with("reading")), "{queries:?}");
}
