//! Each decoder against the assembly that llc prints, over its whole range or a seeded sample.

use super::meanings_in;
use crate::support::{Llc, assert_none};

/// An instruction with `#` for the number under test, the numbers, and how many must get a meaning.
type Family = (&'static str, Vec<i64>, usize);

fn all(numbers: impl IntoIterator<Item = i64>) -> Vec<i64> {
    numbers.into_iter().collect()
}

/// 300 numbers of this many bits, the same each time.
fn sample(bits: u32) -> Vec<i64> {
    let states = std::iter::successors(Some(17u64), |state| {
        Some(state.wrapping_mul(6364136223846793005).wrapping_add(1))
    });
    states.skip(1).take(300).map(|state| (state >> (64 - bits)) as i64).collect()
}

/// A number that gets no meaning is kept from llc, which may crash or hang on it.
fn agree(flags: &str, families: &[Family]) {
    let mut problems = Vec::new();
    for llc in Llc::all() {
        let line = |(family, number): (&Family, i64)| family.0.replace('#', &number.to_string());
        let cases = families.iter().flat_map(|it| it.1.iter().map(move |&number| (it, number)));
        let cases: Vec<_> = cases.collect();
        let lines: Vec<_> = cases.iter().copied().map(line).collect();
        let rows = meanings_in(&[&llc.pin()], flags, &lines).into_iter().zip(cases);
        let decoded: Vec<_> = rows
            .filter_map(|(row, case)| Some((case, row.into_iter().nth(place(case.0.0))?.1?)))
            .collect();
        for (template, _, least) in families {
            let count = decoded.iter().filter(|(case, _)| case.0.0 == *template).count();
            if count < *least {
                problems.push(format!("{llc} {flags}: only {count} meanings for {template}"));
            }
        }
        let lines: Vec<_> = decoded.iter().map(|&(case, _)| line(case)).collect();
        let printed = assembly(llc, flags, &lines);
        assert_eq!(
            printed.len(),
            lines.len(),
            "{llc} {flags} printed {:#?}",
            &printed[..printed.len().min(9)]
        );
        let wrong = lines
            .iter()
            .zip(&decoded)
            .zip(&printed)
            .filter(|((_, (_, meaning)), text)| !says(text, meaning));
        problems.extend(wrong.take(20).map(|((line, (_, meaning)), text)| {
            format!("{llc} {flags}: {line} is `{text}`, not `{meaning}`")
        }));
    }
    assert_none(&problems);
}

/// The index of the operand that is `#`.
fn place(template: &str) -> usize {
    let before = template.split('#').next().unwrap();
    before.matches(',').count() + usize::from(before.contains(" = "))
}

/// One line for each instruction, with its comment.
fn assembly(llc: Llc, flags: &str, lines: &[String]) -> Vec<String> {
    let mut arguments: Vec<_> = flags.split(' ').collect();
    // No pass after this one changes such instructions.
    let start = match flags {
        _ if flags.contains("eabi") => "-start-after=arm-low-overhead-loops",
        _ if flags.contains("x86") => "-start-after=x86-lvi-ret",
        _ => "-start-after=stack-frame-layout",
    };
    arguments.extend(["-x=mir", start, "-o=-"]);
    let finished = llc.run(&arguments, &super::file(flags, lines));
    assert!(finished.succeeded(), "{llc} {flags}: {}", finished.stderr);
    let is_instruction =
        |line: &&str| line.starts_with('\t') && line[1..].starts_with(char::is_alphabetic);
    finished
        .stdout
        .lines()
        .filter(is_instruction)
        .map(|line| line.trim().replace('\t', " "))
        .collect()
}

/// Whether the meaning stands in the line, and not as a part of a longer number or of an operand's
/// longer name. A condition is a part of its mnemonic. The value that follows a literal is ours.
fn says(line: &str, meaning: &str) -> bool {
    let meaning = meaning.split(" (").next().unwrap();
    let mnemonic_end = line.find(' ').unwrap_or(line.len());
    // An alignment follows its register directly.
    let is_suffix = meaning.starts_with(':');
    let goes_on = |character: char| character.is_alphanumeric() || "_.-".contains(character);
    line.match_indices(meaning).any(|(at, _)| {
        at < mnemonic_end
            || is_suffix
            || !(line[..at].ends_with(goes_on) || line[at + meaning.len()..].starts_with(goes_on))
    })
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn aarch64() {
    let families = [
        ("$w0 = ANDWri $w1, #", all(0..4096), 3648),
        ("$x0 = EORXri $x1, #", sample(13), 250),
        ("$w0 = ORRWrs $w1, $w2, #", all(1..320), 127),
        ("$x0 = SUBXrs $x1, $x2, #", all(1..320), 191),
        ("$x0 = ADDXri $x1, 5, #", all(1..64), 1),
        ("$x0 = MOVKXi $x0, 5, #", all(1..64), 3),
        ("$q0 = MOVIv4s_msl 5, #", all(1..320), 2),
        ("$x0 = ADDXrx $x1, $w2, #", all(0..64), 40),
        ("$x0 = ADDXrx64 $sp, $x2, #", all(25..29), 4),
        ("$x0 = LDRXroW $x1, $w2, 1, #", all(0..2), 2),
        ("$w0 = LDRHHroX $x1, $x2, 0, #", all(0..2), 1),
        ("$d0 = FMOVDi #", all(0..257), 256),
        ("$d0 = MOVID #", all(1..256), 255),
        ("$w0 = CSELWr $w1, $w2, #, implicit $nzcv", all(0..17), 16),
        ("CCMPWi $w1, 0, 0, #, implicit-def $nzcv, implicit $nzcv", all(0..16), 16),
        ("DMB #", all(0..16), 12),
        ("ISB #", all(0..15), 0),
        ("PRFMui #, $x0, 0", all(0..32), 18),
        ("$p0 = PTRUE_B #, implicit $vg", all(0..31), 16),
        ("$x0 = MRS #, implicit-def $nzcv", all((0xC000..0x10000).step_by(32)), 512),
        ("MSR #, $x0", all((0xDA00..0xDF30).step_by(4)), 332),
        ("$x0 = LDRXui $x1, #", sample(12), 300),
        ("STRHHui $w0, $x1, #", sample(12), 300),
        ("$q0, $q1 = LDPQi $x1, #", all((-65..65).filter(|&it| it != 0)), 127),
        ("$z0 = LD1D_IMM $p0, $x1, #", all(1..8), 7),
    ];
    agree("-mtriple=aarch64 -mattr=+sve", &families);
    // The names of system registers depend on features, and the R profile reuses some numbers.
    let registers = [(
        "$x0 = MRS #, implicit-def $nzcv",
        all((0xDA00..0xDF30).step_by(4).chain(0xE100..0xE110)),
        300,
    )];
    agree("-mtriple=aarch64 -mcpu=neoverse-v2", &registers);
    agree("-mtriple=aarch64 -mcpu=cortex-r82", &registers);
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn arm_and_thumb() {
    let arm = [
        ("$r0 = ADDri $r1, 1, #, $cpsr, $noreg", all((0..14).chain([15])), 14),
        ("$r0 = ADDrsi $r1, $r2, #, 14, $noreg, $noreg", all(3..256), 120),
        ("$r0 = ADDrsr $r1, $r2, $r3, #, 14, $noreg, $noreg", all(0..8), 4),
        (
            "$r0 = LDRrs $r1, $r2, #, 14, $noreg",
            all([0, 4096, 16386, 20483, 8197, 24577, 32776]),
            7,
        ),
        ("$r0, $r1 = LDR_POST_IMM $r1, $noreg, #, 14, $noreg", sample(13), 300),
        ("$r0 = LDRH $r1, $noreg, #, 14, $noreg", all(1..512), 511),
        ("$r0 = LDRH $r1, $r2, #, 14, $noreg", all([0, 256]), 2),
        ("$d0 = VLDRD $r1, #, 14, $noreg", all(1..513), 511),
        ("$r0 = LDRi12 $r1, #, 14, $noreg", all([-4095, -4, 8, 4095]), 4),
        ("$r0 = SXTAB $r1, $r2, #, 14, $noreg", all(0..5), 3),
        ("$r0 = SSAT 7, $r2, #, 14, $noreg", all(1..64), 63),
        ("$r0 = PKHTB $r1, $r2, #, 14, $noreg", all(1..32), 31),
        ("$r0 = BFC $r0, #, 14, $noreg", all([-256, -3841, 65535, 4294901760, 5]), 4),
        ("$d0 = FCONSTD #, 14, $noreg", all(0..256), 256),
        ("DMB #", all(0..16), 8),
        ("$q0 = VLD1q64 $r1, #, 14, $noreg", all([0, 8, 16]), 2),
    ];
    agree("-mtriple=armv7-none-eabi -mattr=+vfp3", &arm);
    agree("-mtriple=armv8-none-eabi", &[("DSB #", all(0..16), 12)]);
    let thumb = [
        ("t2IT 0, #, implicit-def $itstate", all(0..17), 15),
        ("t2IT #, 8, implicit-def $itstate", all(0..16), 15),
        ("$r0 = t2ADDrs $r1, $r2, #, 14, $noreg, $noreg", all(3..256), 120),
        ("$r0 = t2LDRs $r1, $r2, #, 14, $noreg", all(1..5), 3),
        ("$r0 = tLDRi $r1, #, 14, $noreg", all(1..32), 31),
        ("$sp = tSUBspi $sp, #, 14, $noreg", all(1..128), 127),
        ("t2DMB #, 14, $noreg", all(0..16), 8),
    ];
    agree("-mtriple=thumbv7-none-eabi", &thumb);
    let mve = [
        ("MVE_VPST #, implicit $vpr", all(0..17), 15),
        ("$q0 = MVE_VORR $q1, $q2, #, $vpr, $noreg, undef $q0", all(0..3), 2),
        ("$vpr = MVE_VCMPu8 $q0, $q1, #, 0, $noreg, $noreg", all([2, 8]), 2),
    ];
    agree("-mtriple=thumbv8.1m.main-none-eabi -mattr=+mve", &mve);
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn riscv() {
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

/// Vector pseudos have no assembly of their own, but llc explains their numbers when it prints MIR.
#[test]
#[ignore = "needs llc of each bundled release"]
fn riscv_vector_pseudos() {
    let flags = "-mtriple=riscv64 -mattr=+v";
    let line = |(width, policy)| {
        format!("$v8 = PseudoVADD_VV_M1 undef $v8, $v9, $v10, 4, {width}, {policy}")
    };
    let lines: Vec<_> = (3..7).zip(0..4).map(line).collect();
    for llc in Llc::all() {
        let arguments = ["-mtriple=riscv64", "-mattr=+v", "-x=mir", "-run-pass=none", "-o=-"];
        let printed = llc.run(&arguments, &super::file(flags, &lines)).stdout;
        for (index, row) in meanings_in(&[&llc.pin()], flags, &lines).iter().enumerate() {
            let [width, policy] = [5, 6].map(|operand| row[operand].1.as_ref().unwrap());
            let explained = format!("{} /* {width} */, {index} /* {policy} */", index + 3);
            assert!(printed.contains(&explained), "{llc} did not print {explained}:\n{printed}");
        }
    }
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn x86() {
    let bytes = |template| (template, all(0..256), 256);
    let families = [
        ("$al = SETCCr #, implicit $eflags", all(0..17), 16),
        ("$eax = CMOV32rr $eax, $ecx, #, implicit $eflags", all(0..16), 16),
        ("$xmm0 = CMPPSrri $xmm0, $xmm1, #, implicit $mxcsr", all(0..32), 8),
        ("$xmm0 = VCMPPDrri $xmm1, $xmm2, #, implicit $mxcsr", all(0..33), 32),
        ("$k1 = VPCMPUDZrri $zmm1, $zmm2, #", all([0, 1, 2, 4, 5, 6]), 6),
        ("$xmm0 = VPCOMBri $xmm1, $xmm2, #", all(0..8), 8),
        ("$zmm0 = VADDPSZrrb $zmm1, $zmm2, #, implicit $mxcsr", all(0..4), 4),
        bytes("$xmm0 = PSHUFDri $xmm1, #"),
        bytes("$ymm0 = VPSHUFDYmi $rdi, 1, $noreg, 0, $noreg, #"),
        bytes("$ymm0 = VPSHUFLWYri $ymm1, #"),
        bytes("$xmm0 = PSHUFHWri $xmm1, #"),
        bytes("$xmm0 = SHUFPSrri $xmm0, $xmm1, #"),
        bytes("$zmm0 = VSHUFPDZrrik $zmm0, $k1, $zmm1, $zmm2, #"),
        bytes("$ymm0 = VSHUFPSYrri $ymm1, $ymm1, #"),
        bytes("$zmm0 = VPERMILPDZri $zmm1, #"),
        bytes("$zmm0 = VPERMQZri $zmm1, #"),
        bytes("$ymm0 = VBLENDPSYrri $ymm1, $ymm2, #"),
        bytes("$xmm0 = BLENDPDrmi $xmm0, $rdi, 1, $noreg, 0, $noreg, #"),
        bytes("$ymm0 = VPBLENDWYrri $ymm1, $ymm2, #"),
        bytes("$zmm0 = VSHUFF32X4Zrri $zmm1, $zmm2, #"),
        bytes("$ymm0 = VSHUFI64X2Z256rrikz $k1, $ymm1, $ymm2, #"),
        bytes("$ymm0 = VPERM2F128rri $ymm1, $ymm2, #"),
        bytes("$zmm0 = VALIGNDZrri $zmm1, $zmm2, #"),
        bytes("$xmm0 = INSERTPSrri $xmm0, $xmm1, #"),
        bytes("$xmm0 = VINSERTPSrmi $xmm1, $rdi, 1, $noreg, 0, $noreg, #"),
        ("$ymm0 = VPALIGNRYrri $ymm1, $ymm2, #", all(0..40), 17),
        ("$ymm0 = VPSLLDQYri $ymm1, #", all(0..20), 20),
        ("$xmm0 = PSRLDQri $xmm0, #", all(0..20), 20),
    ];
    agree("-mtriple=x86_64 -mattr=+avx512f,+avx512vl,+avx512bw,+xop", &families);
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn amdgpu_by_generation() {
    for cpu in ["tahiti", "gfx900", "gfx90a", "gfx942", "gfx1010", "gfx1100", "gfx1200"] {
        let mut families = vec![
            ("S_WAITCNT #", sample(16), 300),
            (
                "$sgpr0 = S_GETREG_B32 #, implicit $mode",
                all((0xF800..0xF840).chain(sample(16))),
                364,
            ),
            ("S_SENDMSG #, implicit $exec, implicit $m0", all(0..320), 3),
            (
                "$vgpr0 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 0, #, 0, implicit $exec",
                all(0..32),
                12,
            ),
            (
                "BUFFER_STORE_DWORD_OFFSET $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 0, #, 0, implicit $exec",
                all(0..32),
                12,
            ),
            (
                "$vgpr0 = BUFFER_ATOMIC_ADD_OFFSET_RTN $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 0, #, implicit $exec",
                all(0..32),
                12,
            ),
        ];
        if cpu != "tahiti" {
            families.push((
                "$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, #, 15, 15, 0, implicit $exec",
                all(0..0x180),
                303,
            ));
        }
        if cpu == "gfx1200" {
            // Its buffer instructions have opcodes of their own.
            families.drain(3..6);
            families.extend([
                ("$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, #, implicit $exec", all(0..32), 27),
                ("GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, #, implicit $exec", all(0..32), 31),
                (
                    "$vgpr0 = GLOBAL_ATOMIC_ADD_RTN $vgpr0_vgpr1, $vgpr2, 0, #, implicit $exec",
                    all(0..32),
                    23,
                ),
            ]);
        }
        agree(&format!("-mtriple=amdgcn -mcpu={cpu}"), &families);
    }
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn amdgpu_sources_and_lanes() {
    let signed = |bits: [i64; 4], sign: i64| bits.into_iter().flat_map(move |it| [it, it | sign]);
    let halves = signed([0x3800, 0x3C00, 0x4000, 0x4400], 1 << 15).chain([0x3118]);
    let singles = || {
        signed([0x3F00_0000, 0x3F80_0000, 0x4000_0000, 0x4080_0000], 1 << 31)
            .chain([0x3E22_F983, -1082130432])
    };
    let doubles = signed([0x3FE0 << 48, 0x3FF0 << 48, 0x4000 << 48, 0x4010 << 48], i64::MIN);
    let gfx9 = [
        (
            "$vgpr0 = V_ADD_F16_e32 #, $vgpr1, implicit $mode, implicit $exec",
            all(halves.chain(sample(16))),
            300,
        ),
        (
            "$vgpr0 = V_MUL_F32_e32 #, $vgpr1, implicit $mode, implicit $exec",
            all(singles().chain(sample(32))),
            310,
        ),
        ("$sgpr0 = S_MOV_B32 #", all(singles().chain(sample(32))), 310),
        (
            "$vgpr0_vgpr1 = V_CEIL_F64_e32 #, implicit $mode, implicit $exec",
            all(doubles.chain([0x3FC4_5F30_6DC9_C882, 0x4059 << 48])),
            10,
        ),
        (
            "$vgpr0 = V_ADD_F32_e64 #, $vgpr1, 0, $vgpr2, 0, 0, implicit $mode, implicit $exec",
            all(0..4),
            3,
        ),
        (
            "$vgpr0 = V_ADD_F32_e64 0, $vgpr1, #, 1065353216, 0, 0, implicit $mode, implicit $exec",
            all(0..4),
            3,
        ),
        (
            "$vgpr0_vgpr1 = V_ADD_F64_e64 #, $sgpr2_sgpr3, 0, $vgpr2_vgpr3, 0, 0, implicit $mode, implicit $exec",
            all(0..4),
            3,
        ),
        (
            "$vgpr0 = V_ADD_F32_e64 0, $vgpr1, 0, $vgpr2, #, 0, implicit $mode, implicit $exec",
            all(0..2),
            1,
        ),
        (
            "$vgpr0 = V_ADD_F32_e64 0, $vgpr1, 0, $vgpr2, 0, #, implicit $mode, implicit $exec",
            all(0..5),
            3,
        ),
        (
            "$vgpr0 = V_PK_ADD_F16 8, $vgpr1, #, $vgpr2, 0, 0, 0, 0, 0, implicit $mode, implicit $exec",
            all(0..16),
            15,
        ),
        ("$vgpr0 = V_MOV_B32_sdwa #, $vgpr1, 0, 6, 0, 6, implicit $exec", all(0..32), 1),
        ("$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, #, 0, 6, implicit $exec", all(0..8), 7),
        ("$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, 6, #, 6, implicit $exec", all(0..2), 2),
        ("$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, 6, 0, #, implicit $exec", all(0..8), 7),
        ("$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 1, #, 15, 0, implicit $exec", all(0..16), 16),
        ("$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 1, 15, #, 0, implicit $exec", all(0..16), 16),
        ("$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 1, 15, 15, #, implicit $exec", all(0..2), 1),
        ("EXP #, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, 15, implicit $exec", all(0..64), 46),
    ];
    agree("-mtriple=amdgcn -mcpu=gfx900", &gfx9);
    // llc spells the counters of `S_WAITCNT_DEPCTR` only if the two unused bits are clear.
    let gfx11 = [
        ("S_DELAY_ALU #", all(0..2048), 863),
        ("S_WAITCNT_DEPCTR #", all(sample(16).into_iter().map(|it| it & !0x60)), 300),
        ("$vgpr0 = V_MOV_B32_dpp8_gfx11 $vgpr0, $vgpr1, #, 0, implicit $exec", sample(24), 300),
    ];
    agree("-mtriple=amdgcn -mcpu=gfx1100", &gfx11);
}
