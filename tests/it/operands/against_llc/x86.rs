use super::{agree, all, instructions, meanings_at};
use crate::support::Llc;

#[test]
#[ignore = "needs llc of each bundled release"]
fn conditions_predicates_and_shuffles() {
    let bytes = |template| (template, all(0..256), 256);
    let families = [
        ("$al = SETCCr #, implicit $eflags", all(0..17), 16),
        ("$eax = CMOV32rr $eax, $ecx, #, implicit $eflags", all(0..16), 16),
        ("CCMP32rr $eax, $ecx, 0, #, implicit-def $eflags, implicit $eflags", all(0..17), 16),
        ("CTEST64rr $rax, $rcx, 0, #, implicit-def $eflags, implicit $eflags", all(0..17), 16),
        ("$xmm0 = CMPPSrri $xmm0, $xmm1, #, implicit $mxcsr", all(0..32), 8),
        ("$xmm0 = VCMPPDrri $xmm1, $xmm2, #, implicit $mxcsr", all(0..33), 32),
        ("$k1 = VPCMPUDZrri $zmm1, $zmm2, #", all([0, 1, 2, 4, 5, 6]), 6),
        ("$xmm0 = VPCOMBri $xmm1, $xmm2, #", all(0..8), 8),
        ("$zmm0 = VADDPSZrrb $zmm1, $zmm2, #, implicit $mxcsr", all(0..4), 4),
        bytes("$xmm0 = PSHUFDri $xmm1, #"),
        bytes("$ymm0 = VPSHUFDYmi $rdi, 1, $noreg, 0, $noreg, #"),
        bytes("$ymm0 = VPSHUFLWYri $ymm1, #"),
        bytes("$mm0 = MMX_PSHUFWri $mm1, #"),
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
    agree("-mtriple=x86_64 -mattr=+avx512f,+avx512vl,+avx512bw,+xop,+ccmp", &families);
}

/// llc prints this mode as a number, so the test is which number it selects for each way of rounding.
#[test]
#[ignore = "needs llc of each bundled release"]
fn rounding_modes() {
    let flags = "-mtriple=x86_64 -mattr=+sse4.1";
    let modes = [
        ("roundeven", "to nearest, no precision exception"),
        ("floor", "down, no precision exception"),
        ("ceil", "up, no precision exception"),
        ("trunc", "toward zero, no precision exception"),
        ("nearbyint", "current mode, no precision exception"),
        ("rint", "current mode"),
    ];
    let function = |(name, _)| {
        format!(
            "define float @to_{name}(float %x) {{\n%y = call float @llvm.{name}.f32(float %x)\nret float %y\n}}\n"
        )
    };
    for llc in Llc::all() {
        let arguments: Vec<_> = flags.split(' ').collect();
        let printed = instructions(llc, &arguments, &modes.map(function).concat());
        let numbers =
            printed.iter().filter_map(|it| it.strip_prefix("roundss $")?.split(',').next());
        let line = |number| format!("$xmm0 = ROUNDSSri $xmm0, {number}, implicit $mxcsr");
        let lines: Vec<_> = numbers.map(line).collect();
        assert_eq!(meanings_at(llc, flags, &lines, 2), modes.map(|mode| mode.1), "{llc}");
    }
}
