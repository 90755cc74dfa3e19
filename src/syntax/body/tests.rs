use super::*;
use crate::base::Span;

fn parse(text: &str) -> BodyLine {
    BodyLine::parse(text, Span::new(0, text.len()))
}

fn spell(text: &str, spans: impl IntoIterator<Item = Span>) -> Vec<&str> {
    spans.into_iter().map(|span| &text[span]).collect()
}

#[test]
fn every_part_of_an_instruction_has_a_span() {
    let text = "dead undef %0.lo:gpr(<2 x s32>), $x0 = nsw ADD %1(tied-def 0), intpred(eq), \
                debug-location !DILocation(line: 1, scope: !2) :: (load (s32), align 4) ; note";
    let line = parse(text);
    assert_eq!(line.error, None);
    assert_eq!(spell(text, line.comment), ["; note"]);
    let instr = line.instrs().next().unwrap();
    assert_eq!(spell(text, instr.flags.iter().copied().chain(instr.opcode)), ["nsw", "ADD"]);
    assert_eq!(
        spell(text, instr.parts()),
        [
            "dead undef %0.lo:gpr(<2 x s32>)",
            "$x0",
            "%1(tied-def 0)",
            "intpred(eq)",
            "debug-location !DILocation(line: 1, scope: !2)",
            "(load (s32), align 4)"
        ]
    );
    let def = instr.defs[0].register.unwrap();
    assert_eq!(spell(text, def.flag_spans(text)), ["dead", "undef"]);
    let suffixes = [def.sub_register, def.class, def.ty.map(|ty| ty.1)];
    assert_eq!(spell(text, suffixes.into_iter().flatten()), ["lo", "gpr", "<2 x s32>"]);
    assert_eq!(instr.operands[0].register.unwrap().tied_def, Some(0));
}

#[test]
fn a_line_may_hold_several_statements() {
    let text = "bb.1 (align 4, landing-pad): BUNDLE implicit $x0 { NOP";
    let [
        Statement::Label(label),
        Statement::Instr(_),
        Statement::OpenBundle(_),
        Statement::Instr(nop),
    ] = &parse(text).statements[..]
    else {
        panic!("{:?}", parse(text))
    };
    assert_eq!(spell(text, label.attributes.clone()), ["align 4", "landing-pad"]);
    assert_eq!(&text[nop.whole], "NOP");

    let text = "successors: %bb.1(0x40000000), %bb.2";
    let [Statement::Successors(list)] = &parse(text).statements[..] else { panic!() };
    assert_eq!(spell(text, list.items.clone()), ["%bb.1(0x40000000)", "%bb.2"]);
}

#[test]
fn parsing_goes_on_after_a_malformed_part() {
    for (text, parts) in [
        ("%0:gpr ADD %1, %2", &["%0:gpr", "%1", "%2"][..]),
        ("%0:_(s) = ADD killed , %1 %2, 3", &["%0:_(s)", "killed", "%1 %2", "3"]),
        ("ADD %1 :: load, (store", &["%1", "load", "(store"]),
    ] {
        let (line, instr) = (parse(text), InstrSyntax::parse(text, Span::new(0, text.len())));
        assert!(line.error.is_some(), "{text}");
        assert_eq!(spell(text, instr.opcode), ["ADD"], "{text}");
        assert_eq!(spell(text, instr.parts()), parts, "{text}");
    }
}

#[test]
fn every_piece_of_a_line_gives_parts_in_order() {
    let text = "bb.0 (align 4): %0:_(s32), _ = nsw A $b, { } debug-location !1, 2 :: (load) :: {";
    for start in 0..text.len() {
        for end in start..=text.len() {
            let line = BodyLine::parse(text, Span::new(start, end));
            let parts: Vec<_> = line.instrs().flat_map(InstrSyntax::parts).collect();
            let is_ordered = parts.windows(2).all(|pair| pair[0].end <= pair[1].start);
            assert!(is_ordered, "{}", &text[start..end]);
        }
    }
}
