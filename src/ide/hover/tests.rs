use super::*;
use crate::ide::tests::{function, snapshot};
use crate::tables::Llvm;

/// The hover at the `^` in the text has each of `parts`.
#[track_caller]
fn check(text: &str, parts: &[&str]) {
    let offset = text.find('^').unwrap() as u32;
    let markdown = hover(&snapshot(&text.replace('^', "")), offset).expect("a hover").markdown;
    for part in parts {
        assert!(markdown.contains(part), "no {part:?} in:\n{markdown}");
    }
}

#[test]
fn a_virtual_register_shows_its_facts_and_its_definition() {
    let body = "%0:vgpr_32(s32) = COPY $vgpr0\n%c:sreg_64(s1) = G_ICMP intpred(eq), %0, %0\nS_ENDPGM 0, implicit %^c";
    let parts = [
        "%c:sreg_64(s1) = G_ICMP",
        "**class** `sreg_64`, 64 bits",
        "**bank** `vcc`",
        "`divergent`",
        "line 7",
        "1 use",
    ];
    check(&function("amdgcn", "", body), &parts);
}

#[test]
fn a_constant_is_seen_through_casts() {
    let body = "%0:_(s8) = G_CONSTANT i8 -1\n%1:_(s32) = G_ZEXT %0\n%^2:_(s32) = COPY %1";
    check(&function("aarch64", "", body), &["**constant** `255`: comes from `%0`", "(a guess)"]);
}

#[test]
fn a_target_without_banks_says_so() {
    check(&function("nvptx64", "", "%^0:b32 = IMPLICIT_DEF"), &["NVPTX has no register banks"]);
}

#[test]
fn physical_registers_and_classes() {
    check(
        &function("x86_64", "", "$e^ax = IMPLICIT_DEF"),
        &["32 bits", "`gr32`", "**contains** `$al`, `$ah`, `$ax`", "**part of** `$rax`"],
    );
    check(&function("x86_64", "", "liveins: $r^sp"), &["**reserved** never allocated"]);
    check(&function("x86_64", "", "%0:gr^32 = IMPLICIT_DEF"), &["Register class", "`$eax`"]);
}

#[test]
fn opcodes_show_their_operands() {
    let parts = ["gr32 = ADD32ri gr32(tied-def 0), imm", "**implicit defs** `$eflags`"];
    check(&function("x86_64", "", "$eax = ADD^32ri $eax"), &parts);
    check(
        &function("x86_64", "", "%0:_(s32) = G_^SHL"),
        &["dst: type0 = G_SHL src1: type0, src2: type1", "Shifts left"],
    );
}

#[test]
fn every_opcode_that_all_targets_share_has_a_sentence() {
    for target in Llvm::bundled().iter().map(|llvm| llvm.generic()) {
        let names = target.opcodes().map(|opcode| target.opcode_name(opcode));
        assert_eq!(
            names.filter(|name| opcodes::sentence(name).is_none()).collect::<Vec<_>>(),
            [""; 0]
        );
    }
}

#[test]
fn a_block_shows_its_place_in_the_graph() {
    let body = "bb.1:\nsuccessors: %bb.1(3), %bb.2(1)\nBEQ $x0, $x0, %bb.^1\nbb.2:";
    check(
        &function("riscv64", "", body),
        &[
            "**predecessors** `%bb.0`, `%bb.1`",
            "**dominator** `%bb.0`",
            "**loop** headed by `%bb.1`",
        ],
    );
    check(&function("riscv64", "", &body.replace('^', "").replace("(3)", "(^3)")), &["75%"]);
}

#[test]
fn stack_objects_and_memory_operands() {
    let header = "stack:\n  - { id: 0, size: 8, alignment: 4, type: spill-slot }\n";
    check(
        &function("riscv64", header, "$x1 = LD %st^ack.0, 0"),
        &["Spill slot of 8 bytes", "**alignment** 4 bytes"],
    );
    check(&function("riscv64", &header.replace("id: 0", "id: ^0"), ""), &["Spill slot"]);
    let load = "$x1 = LD $x2, 0 :: (volatile lo^ad (s64) from %stack.0 + 4)";
    check(&function("riscv64", header, load), &["Reads 8 bytes", "`%stack.0 + 4`", "`volatile`"]);
}

#[test]
fn numbers_are_decoded() {
    check(
        &function("x86_64", "", "$eax = MOV32rm $rdi, ^4, $rsi, -8, $fs"),
        &["`$fs:[$rdi + 4*$rsi - 8]`"],
    );
    check(&function("x86_64", "", "JCC_1 %bb.0, ^5, implicit $eflags"), &["`ne`"]);
    check(&function("ve", "", "$sx0 = LDrri $sx1, $sx2, ^24"), &["`24($sx2, $sx1)`"]);
    check(&function("ve", "", "$sx0 = LDrii $sx1, 0, ^8"), &["`8(, $sx1)`"]);
    check(&function("spirv64", "", "OpName %0:id, ^112"), &["\"p\""]);
    check(&function("aarch64", "", "Bcc ^11, %bb.0, implicit $nzcv"), &["`lt`"]);
    check(&function("aarch64", "", "INLINEASM &\"\", ^9"), &["`sideeffect mayload attdialect`"]);
}

#[test]
fn text_from_the_file_stays_code() {
    let body = "INLINEASM &\"``` [x](y)\", 0, 10, def %^0:gr32";
    check(&function("x86_64", "", body), &["````mir\nINLINEASM", "gr32\n````"]);
    assert_eq!(code("`a\nb"), "`` `a b ``");
}
