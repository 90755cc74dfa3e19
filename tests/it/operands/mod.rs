//! The names of operands and the meanings of their numbers.

mod against_llc;
mod editing;

use serde_json::Value;

use crate::support::{check, mir_lsp};

const AARCH64: &str = "-mtriple=aarch64";
const ARM: &str = "-mtriple=armv7-none-eabi";
const GFX9: &str = "-mtriple=amdgcn -mcpu=gfx900";
const GFX11: &str = "-mtriple=amdgcn -mcpu=gfx1100";
const RISCV: &str = "-mtriple=riscv64 -mattr=+d,+v";
const THUMB: &str = "-mtriple=thumbv8.1m.main-none-eabi -mattr=+mve";
const X86: &str = "-mtriple=x86_64";

fn file(flags: &str, lines: &[impl AsRef<str>]) -> String {
    let body: String = lines.iter().map(|line| format!("    {}\n", line.as_ref())).collect();
    format!(
        "# RUN: llc {flags} -run-pass=none -o - %s\n---\nname: f\nbody: |\n  bb.0:\n{body}...\n"
    )
}

/// A name and a meaning.
type Operand = (Option<String>, Option<String>);

fn meanings_in(options: &[&str], flags: &str, lines: &[impl AsRef<str>]) -> Vec<Vec<Operand>> {
    operands_in(options, &file(flags, lines))
}

fn operands_in(options: &[&str], text: &str) -> Vec<Vec<Operand>> {
    let arguments = [&["inspect", "--instructions", "--format=json", "-"], options].concat();
    let row = |line: &str| {
        let row: Value = serde_json::from_str(line).unwrap();
        let text = |value: &Value| value.as_str().map(String::from);
        row["operands"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| (text(&it["name"]), text(&it["meaning"])))
            .collect()
    };
    mir_lsp(&arguments, text).stdout.lines().map(row).collect()
}

/// Each explicit operand as `name` or `name=meaning`, with `_` for no name.
fn summary(operands: &[Operand]) -> String {
    let word = |(name, meaning): &Operand| {
        let meaning = meaning.as_ref().map_or(String::new(), |meaning| format!("={meaning}"));
        format!("{}{meaning}", name.as_deref().unwrap_or("_"))
    };
    operands.iter().map(word).collect::<Vec<_>>().join("; ").trim_end_matches("; _").into()
}

#[track_caller]
fn assert_described(cases: &[(&str, &str, &str)]) {
    for &(flags, line, expected) in cases {
        assert_eq!(summary(&meanings_in(&[], flags, &[line])[0]), expected, "{flags}: {line}");
    }
}

#[test]
fn numbers_are_spelled_as_in_assembly() {
    assert_described(&[
        (AARCH64, "$w8 = ANDWri $w1, 551", "_; _; logical_imm=#0xff00ff00"),
        (AARCH64, "$w8 = EORWrs $w8, $w2, 133", "_; _; _; shift=asr #5"),
        (AARCH64, "$x0 = LDRXui $sp, 3", "_; _; offset=#24"),
        (AARCH64, "$x0 = MRS 56962, implicit-def $nzcv", "_; sysreg=TPIDR_EL0"),
        (
            ARM,
            "$r0 = ADDrsi $r0, $r1, 26, 14, $noreg, $noreg",
            "_; _; _; shift=lsl #3; pred=al; pred_reg; cc_out",
        ),
        (
            ARM,
            "$r0 = MOVsr $r1, $r2, 1, 14, $noreg, $noreg",
            "_; _; _; shift=asr r2; pred=al; pred_reg; cc_out",
        ),
        (ARM, "DMB 11", "barrier=ish"),
        (ARM, "tBL 14, $noreg, &g, csr_aapcs, implicit-def $lr, implicit $sp", "pred=al; pred_reg"),
        (
            GFX9,
            "$vgpr1 = V_MUL_F32_e32 1082130432, $vgpr0, implicit $mode, implicit $exec",
            "vdst; src0=4.0; src1",
        ),
        (
            GFX9,
            "$vgpr1 = V_MUL_F32_e32 1120403456, $vgpr0, implicit $mode, implicit $exec",
            "vdst; src0=0x42c80000 (100.0); src1",
        ),
        (
            GFX9,
            "%0:vgpr_32 = V_FLOOR_F32_e64 3, undef %1:vgpr_32, 1, 1, implicit $mode, implicit $exec",
            "vdst; src0_modifiers=-|%1|; src0; clamp=clamp; omod=mul:2",
        ),
        (
            GFX11,
            "$vgpr2 = BUFFER_LOAD_DWORD_OFFEN $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 16, 5, 0, implicit $exec",
            "vdata; vaddr; srsrc; soffset; offset; cpol=glc dlc; swz",
        ),
        (
            "-mtriple=amdgcn -mcpu=gfx1200",
            "S_WAIT_STORECNT_DSCNT 258",
            "simm16=storecnt(1) dscnt(2)",
        ),
        (
            RISCV,
            "$x10 = PseudoVSETVLI $x11, 209, implicit-def $vl, implicit-def $vtype",
            "_; avl; vtypei=e32, m2, ta, ma",
        ),
        (
            RISCV,
            "$v8 = PseudoVAADD_VV_M1 undef $v8, $v9, $v10, 1, -1, 5, 1",
            "_; _; _; _; rm=rne; vl=VLMAX; sew=e32; policy=ta, mu",
        ),
        (
            RISCV,
            "$v8 = PseudoVFADD_VV_M1_E32 undef $v8, $v9, $v10, 1, 4, 5, 3",
            "_; _; _; _; rm=rtz; vl; sew=e32; policy=ta, ma",
        ),
        (RISCV, "FENCE 2, 3", "pred=r; succ=rw"),
        (
            X86,
            "$eax = MOV32rm $rdi, 4, $rsi, 8, $noreg",
            "_; base; scale; index; disp; segment=[$rdi + 4*$rsi + 8]",
        ),
        (X86, "$xmm0 = SHUFPSrri $xmm0, $xmm1, 68", "_; _; _; shuffle=xmm0[0,1],xmm1[0,1]"),
        (
            X86,
            "$xmm0 = ROUNDPSri $xmm1, 9, implicit $mxcsr",
            "_; _; rounding=down, no precision exception",
        ),
    ]);
}

#[test]
fn a_modifier_means_what_its_instruction_makes_of_it() {
    assert_described(&[
        (
            GFX9,
            "$vgpr0 = V_ADD_I16_e64 1, $vgpr1, 4, $vgpr2, 0, 0, implicit $exec",
            "vdst; src0_modifiers; src0; src1_modifiers=op_sel:[0,1,0]; src1; clamp; op_sel",
        ),
        (
            GFX11,
            "$vgpr0 = V_DOT4_I32_IU8 9, $vgpr1, 8, $vgpr2, 8, $vgpr3, 0, 0, 0, implicit $exec",
            "vdst; src0_modifiers=neg_lo:[1,0,0]; src0; src1_modifiers; src1; src2_modifiers; src2; clamp; neg_lo; neg_hi",
        ),
    ]);
}

#[test]
fn a_number_is_named_by_its_role_and_a_plain_one_is_not() {
    assert_described(&[
        (AARCH64, "$x0 = UBFMXri $x1, 3, 63", "_; _; immr; imms"),
        (AARCH64, "$x0 = ADDXri $x1, 3, 12", "_; _; imm; shift=lsl #12"),
        (AARCH64, "CCMPWi $w1, 5, 4, 1, implicit-def $nzcv, implicit $nzcv", "_; _; nzcv; cond=ne"),
        (AARCH64, "TBZW $w1, 3, %bb.0", "_; bit_off"),
        (AARCH64, "ADJCALLSTACKUP 16, 0, implicit-def $sp, implicit $sp", "amt1; amt2"),
        (AARCH64, "$z0_z1 = LD1B_2Z_IMM_PSEUDO $pn8, $x0, 1", "_; _; _; offset=#2, mul vl"),
        (RISCV, "$x10 = ADDI $x11, 4", "_; _; imm12"),
        (RISCV, "$x10 = LW $x11, 4", "_; _; offset"),
        (RISCV, "$x10 = SLLI $x11, 4", "_; _; shamt"),
        (X86, "RET 0, $eax", "adj"),
        (X86, "$eax = MOV32ri 4", "_; imm"),
        (X86, "CMP32ri $eax, 4, implicit-def $eflags", "_"),
    ]);
}

#[test]
fn a_meaning_follows_the_cpu_and_is_left_out_where_that_is_unknown() {
    assert_described(&[
        (GFX9, "S_WAITCNT 3952", "simm16=vmcnt(0)"),
        (GFX11, "S_WAITCNT 3952", "simm16=vmcnt(3) expcnt(0) lgkmcnt(55)"),
        ("-mtriple=amdgcn -mcpu=gfx9999", "S_WAITCNT 3952", "simm16"),
        (ARM, "DMB 9", "barrier"),
        ("-mtriple=armv8-none-eabi", "DMB 9", "barrier=ishld"),
    ]);
    let no_run_line = "name: f\nbody: |\n  bb.0:\n    S_WAITCNT 3952\n";
    assert_eq!(summary(&operands_in(&["--triple=amdgcn"], no_run_line)[0]), "simm16");
}

#[test]
fn operands_that_may_be_out_of_place_are_not_described() {
    assert_described(&[
        (AARCH64, "$w8 = EORWrs $w8, 133, 133, 133, 133", "_"),
        (GFX9, "S_WAITCNT 0, nonsense", "_"),
    ]);
}

#[test]
fn generic_opcodes_have_names_on_every_target() {
    let statepoint = "STATEPOINT 7, 0, 1, 0, $rdi, 2, 0, 2, 0, 2, 1, 1, 8, $rsp, 0, 2, 1, $rbx, 2, 0, 2, 1, 0, 0, csr_64";
    let kind = "location_kind=constant";
    let parts = format!(
        "id; nbytes; nargs; callee; arg; {kind}; cc; {kind}; flags; {kind}; num_deopt_args; \
         location_kind=indirect; size; deopt_arg; offset; {kind}; num_gc_ptrs; gc_ptr; {kind}; num_allocas; \
         {kind}; num_gc_map_entries; base_index; derived_index"
    );
    assert_described(&[
        ("-mtriple=sparc", "%0:_(s1) = G_ICMP intpred(eq), %1:_(s32), %1", "dst; tst; src1; src2"),
        (
            "-mtriple=nosuch",
            "%0:_(s64) = G_INSERT %1:_(s64), %2:_(s32), 32",
            "dst; src; op; offset",
        ),
        (
            GFX9,
            "%0:vreg_64 = REG_SEQUENCE $vgpr0, %subreg.sub0, $vgpr1, %subreg.sub1",
            "dst; src; subidx; src; subidx",
        ),
        (
            X86,
            "STACKMAP 1, 8, $rdi, 2, 5",
            "id; nbytes; live_value; location_kind=constant; live_value",
        ),
        (X86, "DBG_VALUE $rdi, $noreg", "location; indirect"),
        (X86, statepoint, &parts),
    ]);
}

#[test]
fn an_invalid_encoding_is_a_warning_on_the_number() {
    let gfx9 = "$vgpr0 = V_FLOOR_F32_e64 0, $vgpr1, 0, 4, implicit $mode, implicit $exec";
    for (flags, line, start) in [
        (AARCH64, "$w0 = ANDWri $w1, 4103", "4103 encodes no logical immediate of `ANDWri`"),
        (AARCH64, "$x0 = ADDXrs $x1, $x2, 193", "193 encodes no shift of `ADDXrs`"),
        (AARCH64, "$x0 = ADDXri $x1, 1, 4", "4 encodes no shift of `ADDXri`"),
        (AARCH64, "$q0 = MOVIv4s_msl 5, 0", "0 encodes no shift of `MOVIv4s_msl`"),
        (THUMB, "t2IT 0, 0, implicit-def $itstate", "0 encodes no IT block of `t2IT`"),
        (THUMB, "MVE_VPST 0, implicit $vpr", "0 encodes no VPT block of `MVE_VPST`"),
        (ARM, "$r0 = ADDrsi $r0, $r1, 7, 14, $noreg, $noreg", "7 encodes no shift of `ADDrsi`"),
        (GFX9, "$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 8", "8 encodes no cache policy"),
        (GFX9, gfx9, "4 encodes no output modifier of `V_FLOOR_F32_e64`"),
        (
            RISCV,
            "$x10 = VSETVLI $x11, 4, implicit-def $vl, implicit-def $vtype",
            "4 encodes no vector type",
        ),
        (X86, "$al = SETCCr 16, implicit $eflags", "16 encodes no condition of `SETCCr`"),
    ] {
        let found = check(&[], file(flags, &[line]));
        assert!(
            matches!(&found[..], [only] if only.code == "invalid-encoding" && only.message.starts_with(start)),
            "{line}: {found:?}"
        );
    }
}

#[test]
fn fix_encodes_values_written_as_in_assembly() {
    for (flags, before, after) in [
        (AARCH64, "$x0 = ANDXri $x1, #-256", "$x0 = ANDXri $x1, 7735"),
        (AARCH64, "$x0 = ADDXri $x1, 1, LSL 12 ; why", "$x0 = ADDXri $x1, 1, 12 ; why"),
        (AARCH64, "$x0 = LDRXui $x1, #24 :: (load (s64))", "$x0 = LDRXui $x1, 3 :: (load (s64))"),
        (AARCH64, "$x0 = ADDXrx $x1, $w2, sxtw #0", "$x0 = ADDXrx $x1, $w2, 48"),
        (AARCH64, "Bcc cs, %bb.0, implicit $nzcv", "Bcc 2, %bb.0, implicit $nzcv"),
        (X86, "$al = SETCCr nz, implicit $eflags", "$al = SETCCr 5, implicit $eflags"),
        (
            GFX9,
            "$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, none",
            "$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0",
        ),
        (AARCH64, "$d0 = FMOVDi 1.5", "$d0 = FMOVDi 120"),
        (
            ARM,
            "$r0 = ADDrsi $r0, $r1, lsl #3, eq, $cpsr, $noreg",
            "$r0 = ADDrsi $r0, $r1, 26, 0, $cpsr, $noreg",
        ),
        (GFX9, "S_WAITCNT lgkmcnt(0) & vmcnt(0)", "S_WAITCNT 112"),
        (GFX11, "S_WAITCNT lgkmcnt(0)", "S_WAITCNT 64519"),
        (
            GFX9,
            "$sgpr0 = S_GETREG_B32 hwreg(HW_REG_MODE, 0, 4), implicit $mode",
            "$sgpr0 = S_GETREG_B32 6145, implicit $mode",
        ),
        (
            GFX9,
            "$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, slc glc, implicit $exec",
            "$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 3, implicit $exec",
        ),
        (
            GFX9,
            "$vgpr0 = V_ADD_F16_e32 1.0, $vgpr1, implicit $mode, implicit $exec",
            "$vgpr0 = V_ADD_F16_e32 15360, $vgpr1, implicit $mode, implicit $exec",
        ),
        (
            RISCV,
            "$x10 = VSETVLI $x11, e32, m2, ta, ma, implicit-def $vl, implicit-def $vtype",
            "$x10 = VSETVLI $x11, 209, implicit-def $vl, implicit-def $vtype",
        ),
    ] {
        let run = mir_lsp(&["fix", "--apply", "encode-immediates", "-"], file(flags, &[before]));
        assert_eq!(run.stdout, file(flags, &[after]), "{}", run.stderr);
    }
}

#[test]
fn fix_says_why_a_value_has_no_encoding() {
    for (line, reason) in [
        ("$w0 = ANDWri $w1, 0x5", "one run of ones"),
        ("$x0 = LDRXui $x1, #12", "counts in the size that is accessed"),
        ("$x0 = LDRXui $x1, #32768", "from 0 to 4095"),
        ("$w0 = ADDWrs $w1, $w2, lsl #32", "only those that fit the instruction"),
    ] {
        let text = file(AARCH64, &[line]);
        let run = mir_lsp(&["fix", "--apply", "encode-immediates", "-"], &text);
        assert!(run.stdout == text && run.stderr.contains(reason), "{run:?}");
    }
}

#[test]
fn gfx1250s_cache_bits_are_decoded_from_the_release_that_prints_them() {
    let load = ["$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, 0, 2083, implicit $exec"];
    let policy = |pin| meanings_in(&[pin], "-mtriple=amdgcn -mcpu=gfx1250", &load)[0][4].1.clone();
    assert_eq!(policy("--llvm=22").as_deref(), Some("scale_offset th:TH_LOAD_LU nv"));
    assert_eq!(policy("--llvm=21"), None);
}
