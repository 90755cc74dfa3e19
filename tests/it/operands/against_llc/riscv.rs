use super::{agree, all, instructions, meanings_at};
use crate::operands::{file, meanings_in};
use crate::support::Llc;

const VECTORS: &str = "-mtriple=riscv64 -mattr=+v";

#[test]
#[ignore = "needs llc of each bundled release"]
fn printed_operands() {
    let families = [
        ("$x10 = VSETVLI $x11, #, implicit-def $vl, implicit-def $vtype", all(0..256), 112),
        ("$x10 = FCVT_W_D $f10_d, #", all(0..7), 5),
        ("FENCE #, 2", all(0..16), 15),
        ("FENCE 0, #", all(0..16), 15),
        ("$x10 = CSRRC #, $x11", all(0..4096), 300),
        ("$f10_d = FLI_D #", all(0..32), 32),
    ];
    agree("-mtriple=riscv64 -mattr=+d,+v,+zfa", &families);
    agree("-mtriple=riscv32", &families[4..5]);
}

/// A vector pseudo's numbers are printed by the instructions that llc puts in front of it.
fn compiled(llc: Llc, line: &str) -> Vec<String> {
    // The passes up to this one need a mask to be a virtual register.
    let pass = if line.contains("_MASK") { "riscv-vmv0-elimination" } else { "finalize-isel" };
    let start = format!("-start-after={pass}");
    let arguments: Vec<_> = VECTORS.split(' ').chain(["-x=mir", &start]).collect();
    instructions(llc, &arguments, &file(VECTORS, &[line, "PseudoRET implicit $v8"]))
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn vector_length_width_and_policy() {
    let line = |(length, (width, policy))| {
        format!(
            "$v8 = PseudoVADD_VV_M1_MASK $v8, undef $v9, undef $v10, undef $v0, {length}, {width}, {policy}"
        )
    };
    let lines: Vec<_> = [-1, 0, 31, -1].into_iter().zip((3..7).zip(0..4)).map(line).collect();
    for llc in Llc::all() {
        for (line, row) in lines.iter().zip(meanings_in(&[&llc.pin()], VECTORS, &lines)) {
            let [length, width, policy] = [5, 6, 7].map(|index| row[index].1.as_deref());
            let set = &compiled(llc, line)[0];
            let vtype = format!("{}, m1, {}", width.unwrap(), policy.unwrap());
            assert!(set.ends_with(&vtype), "{llc}: {line} is after `{set}`, not `{vtype}`");
            // A request in `zero`, with a result elsewhere, asks for the greatest length.
            let is_greatest = set.starts_with("vsetvli a0, zero,");
            assert_eq!(length, is_greatest.then_some("VLMAX"), "{llc}: {line} is after `{set}`");
        }
    }
}

/// The register that llc writes the number to decides which of two lists of modes it is from.
#[test]
#[ignore = "needs llc of each bundled release"]
fn vector_rounding_modes() {
    // Assembly names a value of `frm` in a scalar conversion, and never names one of `vxrm`.
    let fixed_point = ["rnu", "rne", "rdn", "rod"];
    let scalar: Vec<_> = (0..5).map(|mode| format!("$x10 = FCVT_W_D $f10_d, {mode}")).collect();
    let opcodes =
        [("PseudoVFADD_VV_M1_E32", 5), ("PseudoVSMUL_VV_M1", 4), ("PseudoVSSRL_VV_M1", 4)];
    let line = |opcode: &str, mode| {
        let saturation = if opcode.contains("VSMUL") { ", implicit-def $vxsat" } else { "" };
        format!("$v8 = {opcode} undef $v8, undef $v9, undef $v10, {mode}, 4, 5, 3{saturation}")
    };
    let lines =
        opcodes.iter().flat_map(|&(opcode, count)| (0..count).map(move |it| line(opcode, it)));
    let lines: Vec<_> = lines.collect();
    for llc in Llc::all() {
        let conversions = super::assembly(llc, VECTORS, &scalar);
        let mode = |write: &String| match write.rsplit_once(", ")? {
            ("fsrmi a0", mode) => conversions[mode.parse::<usize>().ok()?].rsplit(' ').next(),
            ("csrwi vxrm", mode) => Some(fixed_point[mode.parse::<usize>().ok()?]),
            _ => None,
        };
        for (line, meaning) in lines.iter().zip(meanings_at(llc, VECTORS, &lines, 4)) {
            assert_eq!(compiled(llc, line).iter().find_map(mode), Some(&*meaning), "{llc}: {line}");
        }
    }
}
