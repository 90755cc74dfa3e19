use super::*;

/// A log with one function, whose single block has these lines after each pass.
fn pipeline(passes: &[(&str, &str)]) -> Pipeline {
    let dump = |&(pass, code): &(&str, &str)| {
        format!(
            "# *** IR Dump After Title ({pass}) ***:\n# Machine code for function f: \n\
             bb.0:\n{code}\n# End machine code for function f.\n"
        )
    };
    Pipeline::of_log(passes.iter().map(dump).collect()).unwrap()
}

/// The events of what starts at the first `needle`.
fn history(pipeline: &Pipeline, needle: &str) -> Vec<String> {
    let history = pipeline.history_at(pipeline.text.find(needle).unwrap() as u32).unwrap();
    let describe =
        |event: &history::Event| format!("{}: {}", event.label, &pipeline.text[event.span.range()]);
    history.events.iter().map(describe).collect()
}

#[test]
fn an_instruction_is_followed_through_selection_allocation_and_expansion() {
    let pipeline = pipeline(&[
        ("translate", "  %0:_ = COPY $a\n  %1:_ = G_ADD %0:_, 1\n  X\n  Y\n  RET"),
        ("select", "  %0:r = COPY $a\n  %1:r = ADD %0:r, 1\n  X\n  Y\n  RET"),
        ("idle", "  %0:r = COPY $a\n  %1:r = ADD %0:r, 1\n  X\n  Y\n  RET"),
        ("sink", "16B\t  %0:r = COPY $a\n  X\n  Y\n32B\t  %1:r = ADD %0:r, 1\n  RET"),
        ("rewrite", "  X\n  Y\n32B\t  $b = ADD $a, 1\n  RET"),
        ("expand", "  X\n  Y\n  $b = INC $a\n  RET64"),
        ("clean", "  X\n  Y\n  RET64"),
    ]);
    let expected = [
        "first seen after translate: %1:_ = G_ADD %0:_, 1",
        "changed by select: %1:r = ADD %0:r, 1",
        "moved by sink: %1:r = ADD %0:r, 1",
        "changed by rewrite: $b = ADD $a, 1",
        "changed by expand: $b = INC $a",
        "removed by clean: $b = INC $a",
    ];
    assert_eq!(history(&pipeline, "G_ADD"), expected);
    assert_eq!(history(&pipeline, "INC"), expected);
    assert_eq!(history(&pipeline, "COPY").last().unwrap(), "removed by rewrite: %0:r = COPY $a");
}

#[test]
fn a_register_is_followed_by_its_definitions() {
    let pipeline = pipeline(&[
        ("one", "  RET"),
        ("two", "  %1:r = A\n  RET %1:r"),
        ("three", "  %1:r = A\n  %1:r = B %1:r\n  RET %1:r"),
        ("four", "  RET $a"),
    ]);
    assert_eq!(
        history(&pipeline, "%1:r\n"),
        [
            "introduced by two: %1:r = A",
            "changed by three: %1:r = B %1:r",
            "removed by four: %1:r = B %1:r"
        ]
    );
}

#[test]
fn numbers_can_be_ignored() {
    let pipeline = pipeline(&[
        ("a", "  %1:r = A\n  %2:r = B %1:r"),
        ("b", "16B\t  %2:r = A\n32B\t  %1:r = B %2:r"),
        ("a", "  %7:r = A\n  %8:r = C\n  %1:r = B %7:r"),
    ]);
    let (renumbering, insertion) = (pipeline.step(1).unwrap(), pipeline.step(2).unwrap());
    assert!(renumbering.has_changed(false) && !renumbering.has_changed(true));
    assert!(renumbering.sides(false).after.contains("16B\t  %2:r = A"));
    assert!(insertion.has_changed(true));
    assert!(insertion.sides(true).after.contains("  %2:r = A\n  %8:r = C\n  %1:r = B %2:r\n"));
    assert_eq!((renumbering.instance(), insertion.instance()), (0, 1));
}
