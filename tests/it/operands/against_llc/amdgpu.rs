use super::{agree, all, instructions, meanings_at, sample};
use crate::operands::file;
use crate::support::Llc;

#[test]
#[ignore = "needs llc of each bundled release"]
fn by_generation() {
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
fn the_cache_policy_of_gfx1250() {
    let load = "$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, 0, #, implicit $exec";
    agree("-mtriple=amdgcn -mcpu=gfx1250", &[(load, all((0..64).chain(2048..2112)), 27)]);
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn sources_and_lanes() {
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
        ("$vgpr0 = V_MOV_B32_sdwa #, $vgpr1, 0, 6, 0, 6, implicit $exec", all(0..32), 16),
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
        (
            "$vgpr0 = V_CNDMASK_B32_dpp $vgpr0, 0, $vgpr1, #, $vgpr2, 1, 15, 15, 0, implicit $exec, implicit $vcc",
            all(0..4),
            3,
        ),
        ("S_DELAY_ALU #", all(0..2048), 863),
        ("S_WAITCNT_DEPCTR #", all(sample(16).into_iter().map(|it| it & !0x60)), 300),
        ("$vgpr0 = V_MOV_B32_dpp8_gfx11 $vgpr0, $vgpr1, #, 0, implicit $exec", sample(24), 300),
        (
            "$vgpr0 = V_MOV_B32_dpp8_gfx11 $vgpr0, $vgpr1, 0, #, implicit $exec",
            all([0, 1, 233, 234]),
            2,
        ),
    ];
    agree("-mtriple=amdgcn -mcpu=gfx1100", &gfx11);
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn bfloat_constants() {
    let inline =
        [0x3F00, 0x3F80, 0x4000, 0x4080].into_iter().flat_map(|it| [it, it | 0x8000, it - 0x8000]);
    let numbers = || all(inline.clone().chain([0x3E22]).chain(sample(16)));
    let families = [
        ("$vgpr0 = V_CVT_F32_BF16_e32 #, implicit $mode, implicit $exec", numbers(), 300),
        (
            "$vgpr0 = V_DOT2_F32_BF16 8, #, 8, $vgpr2, 8, $vgpr3, 0, 0, 0, 0, 0, implicit $mode, implicit $exec",
            numbers(),
            300,
        ),
    ];
    agree("-mtriple=amdgcn -mcpu=gfx950", &families[..1]);
    agree("-mtriple=amdgcn -mcpu=gfx1100", &families[1..]);
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn modifiers_that_select_halves() {
    let families = [
        (
            "$vgpr0 = V_MAX3_F16_e64 #, $vgpr1, 4, $vgpr2, 0, $vgpr3, 0, 0, 0, implicit $mode, implicit $exec",
            all(0..16),
            15,
        ),
        (
            "$vgpr0 = V_MAX3_F16_e64 8, $vgpr1, 0, $vgpr2, #, $vgpr3, 0, 0, 0, implicit $mode, implicit $exec",
            all(0..16),
            14,
        ),
        ("$vgpr0 = V_ADD_I16_e64 #, $vgpr1, 0, $vgpr2, 0, 0, implicit $exec", all(0..32), 24),
        (
            "$vgpr0 = V_MAD_MIX_F32 8, $vgpr1, #, $vgpr2, 0, $vgpr3, 0, 0, 0, implicit $mode, implicit $exec",
            all(0..16),
            15,
        ),
        (
            "$vgpr0 = V_ADD_F32_e64 #, $vgpr1, 0, $vgpr2, 0, 0, implicit $mode, implicit $exec",
            all(0..32),
            24,
        ),
    ];
    agree("-mtriple=amdgcn -mcpu=gfx900", &families);
}

#[test]
#[ignore = "needs llc of each bundled release"]
fn modifiers_of_dot_and_matrix_products() {
    let gfx950 = [
        (
            "$vgpr0 = V_DOT2_F32_F16 9, $vgpr1, #, $vgpr2, 8, $vgpr3, 0, 0, 0, 0, 0, implicit $mode, implicit $exec",
            all(0..16),
            15,
        ),
        (
            "$vgpr0_vgpr1 = V_MFMA_F64_4X4X4F64_vgprcd_e64 $vgpr2_vgpr3, $vgpr4_vgpr5, $vgpr6_vgpr7, 0, 0, #, implicit $mode, implicit $exec",
            all(0..8),
            7,
        ),
        (
            "$vgpr0_vgpr1_vgpr2_vgpr3 = V_MFMA_SCALE_F32_16X16X128_F8F6F4_f4_f4_vgprcd_e64 $vgpr4_vgpr5_vgpr6_vgpr7, $vgpr4_vgpr5_vgpr6_vgpr7, $vgpr0_vgpr1_vgpr2_vgpr3, 4, 4, $vgpr8, $vgpr9, #, 12, implicit $mode, implicit $exec",
            all(0..16),
            12,
        ),
    ];
    agree("-mtriple=amdgcn -mcpu=gfx950", &gfx950);
    let gfx12 = [
        (
            "$vgpr0 = V_DOT4_I32_IU8 #, $vgpr1, 9, $vgpr2, 8, $vgpr3, 0, 0, 0, implicit $exec",
            all(0..16),
            12,
        ),
        (
            "$vgpr0_vgpr1_vgpr2_vgpr3 = V_WMMA_F16_16X16X16_F16_w32_twoaddr 9, $vgpr4_vgpr5_vgpr6_vgpr7, 8, $vgpr4_vgpr5_vgpr6_vgpr7, #, $vgpr0_vgpr1_vgpr2_vgpr3, 0, 0, implicit $exec",
            all(0..16),
            12,
        ),
    ];
    agree("-mtriple=amdgcn -mcpu=gfx1200", &gfx12);
}

/// llc prints a combined wait as a number, which it makes from two waits that have a count each.
#[test]
#[ignore = "needs llc of each bundled release"]
fn combined_waits() {
    let flags = "-mtriple=amdgcn -mcpu=gfx1200";
    let arguments: Vec<_> =
        flags.split(' ').chain(["-x=mir", "-start-before=si-insert-waitcnts"]).collect();
    let counts = || (0..63).map(|count| (count, (5 * count + 1) % 63));
    for (llc, counter) in Llc::all().into_iter().flat_map(|it| [(it, "LOADCNT"), (it, "STORECNT")])
    {
        let name = counter.to_lowercase();
        let waits = counts().flat_map(|(first, second)| {
            [
                "S_NOP 0".into(),
                format!("S_WAIT_{counter} {first}"),
                format!("S_WAIT_DSCNT {second}"),
            ]
        });
        let separate: Vec<_> = waits.chain(["S_ENDPGM 0".into()]).collect();
        let printed = instructions(llc, &arguments, &file(flags, &separate));
        // A function begins with waits of its own.
        let ours = printed.iter().skip_while(|line| !line.starts_with("s_nop"));
        let numbers = ours.filter_map(|line| line.strip_prefix(&format!("s_wait_{name}_dscnt 0x")));
        let line =
            |hex| format!("S_WAIT_{counter}_DSCNT {}", i64::from_str_radix(hex, 16).unwrap());
        let combined: Vec<_> = numbers.map(line).collect();
        let expected: Vec<_> =
            counts().map(|(first, second)| format!("{name}({first}) dscnt({second})")).collect();
        assert_eq!(meanings_at(llc, flags, &combined, 0), expected, "{llc}");
    }
}
