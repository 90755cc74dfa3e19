use super::{agree, all, sample};

#[test]
#[ignore = "needs llc of each bundled release"]
fn numbers_and_system_registers() {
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
        ("$z0 = FADD_ZPmI_S $p0, $z0, #", all(0..2), 2),
        ("$z0 = FMUL_ZPmI_D $p0, $z0, #", all(0..2), 2),
        ("$z0 = FMIN_ZPmI_H $p0, $z0, #", all(0..2), 2),
        ("$z0 = FCMLA_ZPmZZ_S $p0, $z0, $z1, $z2, #", all(-1..5), 4),
        ("$z0 = FCADD_ZPmZ_S $p0, $z0, $z1, #", all(-1..3), 2),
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
