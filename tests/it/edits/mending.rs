//! One fix mends the successors and PHIs after a block or branch was changed by hand.

use super::{assembly, case, fix, function, offers};

const DIAMOND: &str = "bb.0:; successors: %bb.1(0x60000000), %bb.2(0x20000000); liveins: $x10; \
    %0:gpr = COPY $x10; BEQ %0, $x0, %bb.2; PseudoBR %bb.1; \
    bb.1:; successors: %bb.2; %1:gpr = ADDI %0, 1; PseudoBR %bb.2; \
    bb.2:; successors: %bb.3; %2:gpr = PHI %0, %bb.0, %1, %bb.1; \
    bb.3:; %3:gpr = PHI %2, %bb.2; $x10 = COPY %3; PseudoRET implicit $x10";

struct Change {
    by_hand: String,
    mended: String,
    is_safe: bool,
}

fn changes() -> Vec<Change> {
    let replaced = |text: &str, pairs: &[(&str, &str)]| {
        pairs.iter().fold(text.to_owned(), |text, (old, new)| {
            assert!(text.contains(old), "no {old:?} in {text}");
            text.replacen(old, new, 1)
        })
    };
    let change = |is_safe, by_hand: &[(&str, &str)], mending: &[(&str, &str)]| {
        let by_hand = replaced(DIAMOND, by_hand);
        let mended = function("riscv64", &replaced(&by_hand, mending));
        Change { by_hand: function("riscv64", &by_hand), mended, is_safe }
    };
    vec![
        // A block is split, once or twice.
        change(
            true,
            &[("BEQ", "bb.4:; BEQ")],
            &[
                ("%bb.1(0x60000000), %bb.2(0x20000000)", "%bb.4"),
                ("bb.4:", "bb.4:; successors: %bb.1(0x60000000), %bb.2(0x20000000)"),
                ("PHI %0, %bb.0", "PHI %0, %bb.4"),
            ],
        ),
        change(
            true,
            &[("%1:gpr = ADDI %0, 1;", "bb.4:; %1:gpr = ADDI %0, 1; bb.5:;")],
            &[
                ("successors: %bb.2", "successors: %bb.4"),
                ("bb.5:", "bb.5:; successors: %bb.2"),
                ("%1, %bb.1", "%1, %bb.5"),
            ],
        ),
        // A block is put on an edge.
        change(
            true,
            &[
                ("$x0, %bb.2", "$x0, %bb.4"),
                ("implicit $x10", "implicit $x10; bb.4:; PseudoBR %bb.2"),
            ],
            &[("%bb.2(0x2", "%bb.4(0x2"), ("PHI %0, %bb.0", "PHI %0, %bb.4")],
        ),
        // A branch skips a block, and brings the value that came through it.
        change(
            false,
            &[("PseudoBR %bb.2", "PseudoBR %bb.3")],
            &[
                ("successors: %bb.2", "successors: %bb.3"),
                (", %1, %bb.1", ""),
                ("PHI %2, %bb.2", "PHI %2, %bb.2, %1, %bb.1"),
            ],
        ),
        // A branch is removed.
        change(
            false,
            &[("BEQ %0, $x0, %bb.2; ", "")],
            &[(", %bb.2(0x20000000)", ""), ("PHI %0, %bb.0, ", "PHI ")],
        ),
    ]
}

#[test]
fn the_successors_and_phis_follow_the_branches() {
    for Change { by_hand, mended, is_safe } in changes() {
        let offered = offers(&by_hand, &by_hand, "quickfix");
        let offer = offered.iter().find(|it| it.title.starts_with("Update the successors"));
        let offer = offer.unwrap_or_else(|| panic!("{offered:#?} for\n{by_hand}"));
        assert_eq!(offer.result, mended);
        assert_eq!(
            (offer.is_preferred, offer.is_marked_as_guess()),
            (is_safe, !is_safe),
            "{by_hand}"
        );
        assert_eq!(fix("quick-fixes", &by_hand).stdout, if is_safe { mended } else { by_hand });
    }
}

#[test]
#[ignore = "needs llc-22"]
fn llc_compiles_what_was_mended() {
    const START: &str = "-start-after=finalize-isel";
    // The numbers of labels show where blocks were added.
    let instructions = |mir: &str| assembly(mir, START).replace(|it: char| it.is_ascii_digit(), "");
    let original = instructions(&function("riscv64", DIAMOND));
    for Change { mended, is_safe, .. } in changes() {
        let compiled = instructions(&mended);
        assert!(!is_safe || compiled == original, "{compiled}\n{original}");
    }
    let split = case("split-block.mir");
    let whole = split.replace("  bb.4:\n", "");
    assert_eq!(instructions(&fix("quick-fixes", &split).stdout), instructions(&whole));
}

#[test]
fn a_split_loop_is_mended_in_one_step() {
    let split = case("split-block.mir");
    let list = "successors: %bb.2(0x04000000), %bb.3(0x7c000000)";
    let expected = (split.replace(list, "successors: %bb.4").replace(", %bb.3\n", ", %bb.4\n"))
        .replace("  bb.4:\n", &format!("  bb.4:\n    {list}\n"));
    let offer = &offers(&split, list, "quickfix")[0];
    assert!(offer.is_preferred);
    assert_eq!(offer.result, expected);
}

#[test]
fn a_split_before_an_indirect_branch_gets_its_successors_and_live_ins() {
    let text = |head: &str, tail: &str| {
        let exits = "bb.1:; PseudoRET; bb.2:; PseudoRET";
        let body = format!(
            "bb.0:; successors: {head}; $x10 = LUI 1; bb.3:; {tail}PseudoBRIND $x10, 0; {exits}"
        );
        function("riscv64", &body)
    };
    let (split, list) = (text("%bb.1, %bb.2", ""), "successors: %bb.1, %bb.2");
    let offer = &offers(&split, list, "quickfix")[0];
    assert!(offer.is_preferred);
    assert_eq!(offer.result, text("%bb.3", &format!("{list}; liveins: $x10; ")));
}
