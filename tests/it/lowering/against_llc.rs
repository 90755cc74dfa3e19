//! Our text against what `llc -run-pass=postrapseudos` prints.

use std::ops::RangeBounds;

use super::{bodies, file, lower};
use crate::support::{Llc, assert_none, target_flags};

/// Every copy must be lowered, and to the very same text as by each bundled release's llc.
#[track_caller]
fn compare(targets: &[&str], cases: &[impl AsRef<str>]) {
    compare_in(.., targets, cases);
}

#[track_caller]
fn compare_in(releases: impl RangeBounds<u32>, targets: &[&str], cases: &[impl AsRef<str>]) {
    let llcs = Llc::all().into_iter().filter(|llc| releases.contains(&llc.0));
    let mut problems = Vec::new();
    for (llc, target) in llcs.flat_map(|llc| targets.iter().map(move |it| (llc, it))) {
        // llc's own moves do not always pass its verifier, which skips such functions.
        let text = file(target, cases).replace("body:", "failedISel: true\nbody:");
        if !llc.knows_cpu_of(&text) {
            continue;
        }
        let flags = [target_flags(&text), vec!["-x=mir".into(), "-run-pass=postrapseudos".into()]];
        let (theirs, ours) = (llc.run(&flags.concat(), &text), lower(&llc.0.to_string(), &text));
        assert!(theirs.succeeded(), "{llc} {target}: {}", theirs.stderr);
        let (theirs, ours) = (bodies(&theirs.stdout), bodies(&ours.stdout));
        assert_eq!((theirs.len(), ours.len()), (cases.len(), cases.len()), "{llc} {target}");
        for (theirs, ours) in theirs.iter().zip(&ours).filter(|(theirs, ours)| theirs != ours) {
            problems.push(format!("{llc} {target}\n  llc:  {theirs}\n  ours: {ours}"));
        }
    }
    assert_none(&problems);
}

/// Copies for each `dest=source`, in every form. `vgpr2:3` is the tuple of three from `vgpr2` on.
fn copies(pairs: &str) -> Vec<String> {
    let register = |name: &str| {
        let Some((first, length)) = name.split_once(':') else { return format!("${name}") };
        let (stem, number) = first.split_at(first.find(|c: char| c.is_ascii_digit()).unwrap());
        let numbers = (number.parse::<u32>().unwrap()..).take(length.parse().unwrap());
        format!(
            "${}",
            numbers.map(|number| format!("{stem}{number}")).collect::<Vec<_>>().join("_")
        )
    };
    let forms = |pair: &str| {
        let (dest, source) = pair.split_once('=').unwrap();
        let (dest, source) = (register(dest), register(source));
        [
            format!("{dest} = COPY {source}"),
            format!("{dest} = COPY killed {source}"),
            format!("{dest} = COPY {source}, implicit killed {source}, implicit killed {dest}"),
            format!("dead {dest} = COPY {source}; {dest} = COPY undef {source}"),
            format!("{dest} = COPY {dest}; {dest} = COPY {dest}, implicit {source}"),
        ]
    };
    pairs.split_whitespace().flat_map(forms).collect()
}

fn virtual_copies(classes: &str) -> Vec<String> {
    let chain = |class| {
        format!(
            "%0:{class} = IMPLICIT_DEF; %1:{class} = COPY %0; %2:{class} = COPY killed %1; \
             dead %3:{class} = COPY %2; %4:{class} = COPY undef %2; KILL %2, implicit %4"
        )
    };
    classes.split_whitespace().map(chain).collect()
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn every_class_of_virtual_register() {
    compare(&["nvptx", "nvptx64"], &virtual_copies("b1 b16 b32 b64 b128"));
    compare(&["wasm32"], &virtual_copies("i32 i64 f32 f64 v128 funcref externref exnref"));
    compare(&["spirv64"], &virtual_copies("type id iid fid pid vfid vpid any"));
    compare_in(..23, &["spirv64"], &virtual_copies("vid"));
    compare_in(23.., &["spirv64"], &virtual_copies("viid"));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn ve() {
    let pairs = "sx0=sx1 sx63=sx11 sw0=sw1 sf0=sf1 sx0=sw1 sx0=sf1 sw0=sx1 sw0=sf1 sf0=sx1 sf0=sw1 \
                 q0=q1 q31=q2 v0=v1 v63=v8 vix=v0 v0=vix vm1=vm2 vm15=vm0 vmp1=vmp2 vmp7=vmp1";
    compare(&["ve"], &copies(pairs));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn x86() {
    let pairs = "al=bl ah=bl r8b=sil ax=bx eax=r8d rax=rsp mm0=mm1 mm0=rax rax=mm1 xmm0=xmm1 \
                 xmm17=xmm1 ymm0=ymm1 ymm1=ymm20 zmm0=zmm31 xmm0=eax eax=xmm0 xmm0=rax rax=xmm0 \
                 k1=k2 k1=eax eax=k1 k1=rax rax=k1";
    let cpus = ["i686", "x86_64", "x86_64 -mattr=+avx", "x86_64 -mcpu=knl", "x86_64 -mcpu=skx"];
    compare(&[&cpus[..], &["x86_64 -mattr=+avx512f,+egpr"]].concat(), &copies(pairs));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn aarch64() {
    let pairs = "w0=w1 w0=wzr w0=wsp wsp=w0 x0=x1 x0=xzr sp=fp b0=b1 h0=h1 s0=s1 d0=d1 q0=q1 z0=z1 \
                 d0=x1 x0=d1 s0=w1 w0=s1 d0=xzr s0=wzr nzcv=x0 x0=nzcv p0=p1 pn8=pn9 pn8=p1 p1=pn8 \
                 x0:2=x2:2 w2:2=w0:2 d0:2=d1:2 d1:3=d0:3 q2:4=q0:4 q0:2=q31_q0 z1:2=z0:2 z0:3=z4:3 \
                 z0_z8=z2:2 z16:4=z0_z4_z8_z12";
    let targets = [
        "aarch64 -mattr=+sve",
        "aarch64 -mattr=-neon",
        "aarch64 -mcpu=apple-m1",
        "aarch64 -mattr=+zcm-fpr64,+zcm-gpr64,+zcz-gpr64,+zcz-gp",
        "aarch64 -mattr=+zcm-fpr128,+zcm-fpr32,+zcz-gpr32",
    ];
    compare(&targets, &copies(pairs));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn riscv() {
    let pairs = "x10=x11 x10=x0 x10_h=x11_h x10_w=x11_w x10:2=x12:2 x10:2=x0_pair x10=vl x10=vlenb \
                 f0_h=f1_h f0_f=f1_f f0_d=f1_d f0_f=x10 x10=f0_f v1=v2 v2m2=v4m2 v8m4=v4m4 v8m8=v16m8 \
                 v1:2=v2:2 v2:3=v1:3 v8:8=v16:8 v4:7=v2:7 v4m2_v6m2=v2m2_v4m2 v4m4_v8m4=v8m4_v12m4";
    let mut cases = copies(pairs);
    cases.push("renamable $x10 = COPY killed renamable $x11".into());
    cases.push("renamable $x10_x11 = COPY killed renamable $x12_x13".into());
    compare(
        &["riscv32 -mattr=+v,+zfhmin", "riscv32 -mattr=+zdinx", "riscv32 -mattr=+experimental-p"],
        &cases,
    );

    cases.extend(copies("f0_d=x10 x10=f0_d"));
    let state = "implicit $vl, implicit $vtype";
    for vtype in ["208 /* e32, m1, ta, ma */", "16 /* e32, m1, tu, mu */"] {
        for value in ["PseudoVMV_V_I_M1 undef $v8, 7", "PseudoVADD_VV_M1 undef $v8, $v1, $v2"] {
            cases.push(format!(
                "$x0 = PseudoVSETIVLI 4, {vtype}, implicit-def $vl, implicit-def $vtype; \
                 $v8 = {value}, 4, 5 /* e32 */, 0 /* tu, mu */, {state}; \
                 $v9 = COPY $v8; $v10 = COPY killed $v9"
            ));
        }
    }
    compare_in(..23, &["riscv64 -mattr=+v,+zfh"], &cases);
    let commented = cases.iter().map(|case| case.replace(" 4, 5 /*", " 4 /* vl */, 5 /*"));
    compare_in(23.., &["riscv64 -mattr=+v,+zfh"], &commented.collect::<Vec<_>>());
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn amdgpu() {
    let pairs = "vgpr0=vgpr1 vgpr0=sgpr1 sgpr0=sgpr1 m0=sgpr0 sgpr0=scc scc=sgpr0 sgpr0:2=scc \
                 scc=sgpr0:2 sgpr0:2=exec sgpr0:3=sgpr4:3 sgpr4:8=sgpr0:8 sgpr0:16=sgpr8:16 \
                 vgpr0:2=vgpr2:2 vgpr1:2=vgpr0:2 vgpr0:2=sgpr2:2 vgpr0:3=vgpr1:3 vgpr2:4=vgpr0:4 \
                 vgpr0:8=sgpr8:8 vgpr0_lo16=vgpr1_hi16 vgpr200_hi16=vgpr1_lo16 vgpr0_lo16=sgpr1_lo16 \
                 sgpr0_lo16=sgpr1_lo16";
    let on = |cpu| format!("amdgcn -mcpu={cpu}");
    for cpu in ["gfx803", "gfx900", "gfx1010", "gfx1100 -mattr=+real-true16", "gfx1250"] {
        compare(&[&on(cpu)], &copies(pairs));
    }
    let accumulators = "agpr0=vgpr0 vgpr0=agpr0 agpr1=agpr0 agpr2=sgpr0 agpr0:4=agpr4:4 \
                        agpr1:3=agpr0:3 agpr0:2=sgpr0:2 agpr0:2=vgpr0:2 vgpr0:2=agpr0:2";
    let mut cases = copies(&format!("{pairs} {accumulators}"));
    cases.push("$agpr0 = COPY killed $vgpr5; $agpr1 = COPY $agpr0".into());
    cases.push(
        "$agpr0 = V_ACCVGPR_WRITE_B32_e64 killed $vgpr5, implicit $exec; $agpr1 = COPY $agpr0"
            .into(),
    );
    cases.push("$agpr1_agpr2 = COPY $agpr4_agpr5; S_NOP 0, implicit $vgpr0_vgpr1".into());
    for cpu in ["gfx908", "gfx90a", "gfx942"] {
        compare(&[&on(cpu)], &cases);
    }
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn arm_and_thumb() {
    let pairs = "r0=r1 lr=sp s0=s1 r0=s1 s0=r1 d0=d1 q0=q1 r0:2=r2:2 r12_sp=r0:2 q0:2=q1:2 \
                 q1:2=q0:2 q1:4=q0:4 d1:2=q0 q0=d1:2 d1:3=d0:3 d1:4=d3:4 d2_d4=d0_d2 d0_d2_d4=d2_d4_d6 \
                 r0=cpsr cpsr=r0 r0=vpr vpr=r0 r0=fpscr_nzcv fpscr_nzcv=r0";
    let mut cases = copies(pairs);
    cases.extend(
        [
            "$s0 = COPY $s2, implicit-def $d0",
            "$s0 = COPY killed $s2, implicit-def $q0",
            "$s0 = COPY killed $s2, implicit killed $d1, implicit-def $d0",
            "$s0 = COPY $s3, implicit-def $d0",
            "$s0 = COPY $s2, implicit $s1, implicit-def $d0",
        ]
        .map(String::from),
    );
    let targets = [
        "armv7",
        "armv7 -mcpu=cortex-a15",
        "thumbv7",
        "thumbv7em -mcpu=cortex-m4",
        "thumbv8.1m.main -mattr=+mve",
    ];
    compare(&targets, &cases);

    let mut cases = copies("r0=r1 r8=r0 r0=r8 r7=sp");
    cases.push("$r0 = COPY killed $r1; KILL implicit $cpsr".into());
    compare(&["thumbv4t", "thumbv5", "thumbv6m"], &cases);
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn powerpc() {
    let pairs = "r3=r4 x3=x4 f0=f1 cr0=cr7 cr0lt=cr7un v0=v1 vsl0=v1 v2=vsl3 f0=vsl1 vsl0=f1 f0=v1 \
                 vf0=f1 vf0=vf1 r3=cr2gt r3=cr7un r3=cr0 x3=cr6 x3=cr7 f0=x3 vf1=x3 x3=f0 r3=carry \
                 x3=carry carry=r3 carry=x3 g8p1=g8p2 s3=s4 r3=s4 s3=r4";
    compare(&["powerpc -mattr=+spe", "powerpc64le", "powerpc64le -mcpu=pwr9"], &copies(pairs));
    let wide = "vsrp0=vsrp1 vsrp16=vsrp15 vsrp2=vsrp31 acc0=acc1 acc0=uacc1 uacc7=acc0 uacc0=uacc1";
    compare(&["powerpc64le -mcpu=pwr10"], &copies(wide));
    compare_in(22.., &["powerpc64le -mcpu=future"], &copies("dmr1=dmr2"));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn systemz() {
    let pairs = "r1l=r2l r1h=r2h r1h=r2l r1l=r2h r1d=r2d r0q=r2q f0h=f1h f0s=f1s f0d=f1d f0q=f1q \
                 f16s=f1s f16d=f1d v0=v17 a0=a1 r1d=f0d f0d=r1d v0=f1q f0q=v0 f1q=v17 f0q=r2q r2q=v0 \
                 v0=r2q cc=r1l cc=r1h";
    compare(&["s390x", "s390x -mcpu=z13", "s390x -mcpu=z15 -mattr=+soft-float"], &copies(pairs));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn loongarch() {
    let pairs =
        "r4=r5 r4=r0 f0=f1 f0_64=f1_64 r4=f0 r4=f0_64 fcc0=fcc1 fcc0=r4 r4=fcc0 vr0=vr1 xr0=xr1";
    compare(&["loongarch32", "loongarch64 -mattr=+lasx"], &copies(pairs));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn mips() {
    let pairs = "v0=a0 v0=zero v0_64=a0_64 f0=f1 d0=d1 d0_64=d1_64 w0=w1 v0=f0 f0=v0 v0_64=d0_64 \
                 d0_64=v0_64 v0=fcr31 fcr31=v0 v0=hi0 v0=lo0 hi0=v0 lo0=v0 v0=hi1 v0=lo1 hi1=v0 lo1=v0 \
                 v0_64=hi0_64 v0_64=lo0_64 hi0_64=v0_64 lo0_64=v0_64 v0=dspccond dspccond=v0 \
                 v0=msacsr msacsr=v0";
    compare(&["mips", "mips -mattr=+micromips", "mips64"], &copies(pairs));
    compare(&["mips -mattr=+mips16"], &copies("v0=a0 v0=t9 t9=v0 v0=hi0 v0=lo0"));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn hexagon() {
    let pairs = "r0=r1 d0=d1 p0=p1 r0=p0 p0=r0 m0=r0 r0=lc0 usr=r0 v0=v1 w0=w1 w1=wr0 q0=q1";
    let mut cases = copies(pairs);
    cases.push("$v2 = IMPLICIT_DEF; $w0 = COPY killed $w1; $w2 = COPY $w0; $w3 = COPY $w1".into());
    compare(&["hexagon -mattr=+hvxv68,+hvx-length128b"], &cases);
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn sparc() {
    let pairs = "o0=i1 o0=g0 o0:2=i2:2 f0=f1 d0=d1 q0=q1 y=o0 o0=y";
    compare(&["sparc", "sparcv9", "sparcv9 -mattr=+hard-quad-float"], &copies(pairs));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn bpf() {
    compare(&["bpf", "bpf -mattr=+alu32"], &copies("r0=r1 r1=r10 w0=w1"));
}
