use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::format;
use crate::base::{Span, apply_edits};
use crate::ide::tests::snapshot;
use crate::syntax::lexer::tokens;
use crate::syntax::lines;

const HEADER: &str = "# RUN: llc -mtriple=x86_64 %s\n---\nname:  f\nbody: |\n";

/// Every kind of line and operand, as llc prints it.
const PRINTED: &str = include_str!("../../../fixtures/editing/formatted.mir");

fn formatted(text: &str) -> String {
    apply_edits(text, &format(&snapshot(text), Span::new(0, text.len())).edits)
}

#[track_caller]
fn check(before: &str, after: &str) {
    for line_end in ["\n", "\r\n"] {
        let [before, after] =
            [before, after].map(|it| [HEADER, it].concat().replace('\n', line_end));
        assert_eq!(formatted(&before), after);
        assert_eq!(formatted(&after), after);
    }
}

#[test]
fn lines_get_llcs_indentation_and_spacing() {
    check(
        "   bb.0( align 4 ) :
   successors:%bb.1 (1),%bb.0(2)\t
   liveins :  $rax : 0x1 ,$rdi
\t%0 : gr32=MOV32rm  $rdi,1,$noreg,@g+4,$noreg::( load(s32)from %stack.0+8,align 4 )
   BUNDLE implicit $rax{
   %1:_ (< 2 x s32 >)=COPY %0 . sub_8bit
         }
   bb.1:   RET   0",
        "  bb.0 (align 4):
    successors: %bb.1(1), %bb.0(2)
    liveins: $rax:0x1, $rdi
    %0:gr32 = MOV32rm $rdi, 1, $noreg, @g + 4, $noreg :: (load (s32) from %stack.0 + 8, align 4)
    BUNDLE implicit $rax {
      %1:_(<2 x s32>) = COPY %0.sub_8bit
    }
  bb.1: RET 0",
    );
}

#[test]
fn comments_keep_their_text_and_follow_the_code() {
    check(
        "    ; CHECK:  a ,b \n    bb.0:\n    ; first\n    RET  0   ;  a ,b \n        ; last\n    ; next\n    bb.1:\n    RET /* a ,b */  0 ,$eax\n",
        "  ; CHECK:  a ,b \n  bb.0:\n    ; first\n    RET 0   ;  a ,b \n    ; last\n  ; next\n  bb.1:\n    RET /* a ,b */  0, $eax\n",
    );
}

#[test]
fn unparsed_lines_stay_as_they_are() {
    let broken = "      $eax =  = 1\n     RET  1 2\n     RET  (0\n   RET  /* a\n  b */ 0\n";
    check(&format!("  bb.0:\n{broken}  RET  0\n"), &format!("  bb.0:\n{broken}    RET 0\n"));
}

#[test]
fn the_body_ends_where_it_did() {
    // With less indentation, the body would take in the YAML comment.
    check("    bb.0:\n    RET 0\n  # c\n...\n", "    bb.0:\n      RET 0\n  # c\n...\n");
    // Its first line says how far the others must be indented.
    check("    bb.0 (:\n    RET 0\n", "    bb.0 (:\n      RET 0\n");
    check("    \n    bb.0:\n  \n    RET 0\n# c\n", "\n  bb.0:\n  \n    RET 0\n# c\n");
    let declared = "name: f\nbody: |4\n    bb.0:\n    RET 0\n";
    assert_eq!(formatted(declared), declared.replace("RET", "  RET"));
}

#[test]
fn a_body_that_starts_with_a_stray_line_stays_as_it_is() {
    let body = "? bb.0:\n    RET 0\n";
    check(body, body);
}

#[test]
fn a_range_changes_only_its_lines_and_keeps_the_margin() {
    let text = format!("{HEADER}    bb.0:\n    RET  0\n    RET  1\n    RET  2\n");
    let range = Span::new(text.find("    RET  1").unwrap(), text.find("    RET  2").unwrap());
    let edits = format(&snapshot(&text), range).edits;
    assert_eq!(apply_edits(&text, &edits), text.replace("RET  1", "  RET 1"));
}

#[test]
fn text_whose_layout_matters_is_left_alone_with_the_reason() {
    let failing =
        "# RUN: not llc -mtriple=x86_64 %s 2>&1 | FileCheck %s\nname: f\nbody: |\n  bb.0:\n";
    for (text, reason) in [
        ("name: f\nbody: >\n  bb.0:\n  RET 0\n".into(), "joins the lines"),
        (format!("{failing}  ; CHECK: [[@LINE+1]]:7: wrong\n  RET  0\n"), "expects an error"),
        (format!("{failing}  ; CHECK: NO_SUCH 0,0\n  NO_SUCH 0,0\n"), "expects an error"),
    ] {
        let outcome = format(&snapshot(&text), Span::new(0, text.len()));
        assert!(outcome.refusal().is_some_and(|it| it.contains(reason)), "{outcome:?}");
    }
}

#[test]
fn llcs_layout_is_unchanged() {
    assert_eq!(formatted(PRINTED), PRINTED);
    let older = PRINTED.replace(", pre-instr-symbol", ",  pre-instr-symbol");
    assert_eq!(formatted(&older), older);
}

/// Each line's tokens, and all else on it but blanks.
fn content(text: &str) -> Vec<(Vec<&str>, String)> {
    let content = lines(text, Span::new(0, text.len())).map(|line| {
        let tokens = tokens(text, line.content_span()).map(|token| text[token.span].trim_end());
        (tokens.collect(), text[line.start..line.next].replace([' ', '\t'], ""))
    });
    content.collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(300) })]

    #[test]
    fn added_blanks_are_taken_out_again(places in prop::collection::vec(any::<prop::sample::Index>(), 1..20)) {
        let body = Span::new(PRINTED.find("  bb.0").unwrap(), PRINTED.rfind("...").unwrap());
        let code = lines(PRINTED, body).filter(|line| !line.content.contains("/*"));
        let starts = code.flat_map(|line| tokens(PRINTED, line.content_span())).map(|it| it.span.start);
        // The first line must stay the least indented.
        let starts: Vec<_> = starts.skip(1).collect();
        let blanks: Vec<_> =
            places.iter().map(|at| crate::base::TextEdit::insert(*at.get(&starts), " \t")).collect();
        prop_assert_eq!(formatted(&apply_edits(PRINTED, &blanks)), PRINTED);
    }

    #[test]
    fn any_text_keeps_its_content_and_settles_at_once(
        edits in prop::collection::vec(
            (0..PRINTED.len(), 0..6usize, "[-%$@!#;:,.=(){}<>\"|/* \t\r\né0a]{0,3}|\n {0,7}|[ \t]{1,3}"),
            1..8,
        ),
    ) {
        let mut text = PRINTED.to_owned();
        for (start, removed, inserted) in edits {
            let range = text.floor_char_boundary(start)..text.floor_char_boundary(start + removed);
            text.replace_range(range, &inserted);
        }
        let once = formatted(&text);
        prop_assert_eq!(content(&once), content(&text));
        prop_assert_eq!(formatted(&once), once);
    }
}
