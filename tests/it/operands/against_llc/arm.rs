use super::{agree, all, sample};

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
        ("$r0 = tLDRi $r1, #, 14, $noreg", all((-4..0).chain(1..32)), 31),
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
