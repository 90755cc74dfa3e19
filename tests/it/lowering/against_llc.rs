//! Our text against what `llc -run-pass=postrapseudos` prints.

use super::{bodies, file, lower};
use crate::support::{assert_none, llc, target_flags};

/// Every copy must be lowered, and to the very same text.
#[track_caller]
fn compare(targets: &[&str], cases: &[impl AsRef<str>]) {
    let mut problems = Vec::new();
    for target in targets {
        // llc's own moves do not always pass its verifier, which skips such functions.
        let text = file(target, cases).replace("body:", "failedISel: true\nbody:");
        let flags = [target_flags(&text), vec!["-x=mir".into(), "-run-pass=postrapseudos".into()]];
        let (theirs, ours) = (llc(&flags.concat(), &text), lower("22", &text));
        assert!(theirs.succeeded(), "{target}: {}", theirs.stderr);
        assert_eq!(ours.stderr, "", "{target}");
        let (theirs, ours) = (bodies(&theirs.stdout), bodies(&ours.stdout));
        assert_eq!((theirs.len(), ours.len()), (cases.len(), cases.len()), "{target}");
        for (theirs, ours) in theirs.iter().zip(&ours).filter(|(theirs, ours)| theirs != ours) {
            problems.push(format!("{target}\n  llc:  {theirs}\n  ours: {ours}"));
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
#[ignore = "needs llc-22"]
fn every_class_of_virtual_register() {
    compare(&["nvptx", "nvptx64"], &virtual_copies("b1 b16 b32 b64 b128"));
    compare(&["wasm32"], &virtual_copies("i32 i64 f32 f64 v128 funcref externref exnref"));
    compare(&["spirv64"], &virtual_copies("type id iid fid pid vid vfid vpid any"));
}

#[test]
#[ignore = "needs llc-22"]
fn ve() {
    let pairs = "sx0=sx1 sx63=sx11 sw0=sw1 sf0=sf1 sx0=sw1 sx0=sf1 sw0=sx1 sw0=sf1 sf0=sx1 sf0=sw1 \
                 q0=q1 q31=q2 v0=v1 v63=v8 vix=v0 v0=vix vm1=vm2 vm15=vm0 vmp1=vmp2 vmp7=vmp1";
    compare(&["ve"], &copies(pairs));
}

#[test]
#[ignore = "needs llc-22"]
fn x86() {
    let pairs = "al=bl ah=bl r8b=sil ax=bx eax=r8d rax=rsp mm0=mm1 mm0=rax rax=mm1 xmm0=xmm1 \
                 xmm17=xmm1 ymm0=ymm1 ymm1=ymm20 zmm0=zmm31 xmm0=eax eax=xmm0 xmm0=rax rax=xmm0 \
                 k1=k2 k1=eax eax=k1 k1=rax rax=k1";
    let cpus = ["i686", "x86_64", "x86_64 -mattr=+avx", "x86_64 -mcpu=knl", "x86_64 -mcpu=skx"];
    compare(&[&cpus[..], &["x86_64 -mattr=+avx512f,+egpr"]].concat(), &copies(pairs));
}

#[test]
#[ignore = "needs llc-22"]
fn aarch64() {
    let pairs = "w0=w1 w0=wzr w0=wsp wsp=w0 x0=x1 x0=xzr sp=fp b0=b1 h0=h1 s0=s1 d0=d1 q0=q1 z0=z1 \
                 d0=x1 x0=d1 s0=w1 w0=s1 d0=xzr s0=wzr nzcv=x0 x0=nzcv p0=p1 pn8=pn9 pn8=p1 p1=pn8 \
                 x0:2=x2:2 w2:2=w0:2 d0:2=d1:2 d1:3=d0:3 q2:4=q0:4 q0:2=q31_q0 z1:2=z0:2 z0:3=z4:3 \
                 z0_z8=z2:2 z16:4=z0_z4_z8_z12";
    let targets = [
        "aarch64 -mattr=+sve",
        "aarch64 -mattr=-neon",
        "aarch64 -mcpu=apple-m1",
        "aarch64 -mattr=+zcm-fpr64,+zcm-gpr64,+zcz-gpr64",
        "aarch64 -mattr=+zcm-fpr128,+zcm-fpr32,+zcz-gpr32",
    ];
    compare(&targets, &copies(pairs));
}

#[test]
#[ignore = "needs llc-22"]
fn riscv() {
    let pairs = "x10=x11 x10=x0 x10_h=x11_h x10_w=x11_w x10:2=x12:2 x10:2=x0_pair x10=vl x10=vlenb \
                 f0_h=f1_h f0_f=f1_f f0_d=f1_d f0_f=x10 x10=f0_f v1=v2 v2m2=v4m2 v8m4=v4m4 v8m8=v16m8 \
                 v1:2=v2:2 v2:3=v1:3 v8:8=v16:8 v4:7=v2:7 v4m2_v6m2=v2m2_v4m2 v4m4_v8m4=v8m4_v12m4";
    let mut cases = copies(pairs);
    cases.push("renamable $x10 = COPY killed renamable $x11".into());
    cases.push("renamable $x10_x11 = COPY killed renamable $x12_x13".into());
    compare(&["riscv32 -mattr=+v,+zfhmin", "riscv32 -mattr=+zdinx"], &cases);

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
    compare(&["riscv64 -mattr=+v,+zfh"], &cases);
}

#[test]
#[ignore = "needs llc-22"]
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
