//! Checks the bundled tables against facts that llc confirms.

use super::*;

fn llvm(version: u32) -> Llvm {
    *Llvm::bundled().iter().find(|llvm| llvm.version() == version).unwrap()
}

fn subtarget(version: u32, triple: &str, cpu: &str, features: &str) -> Subtarget {
    Subtarget::new(llvm(version).target_for_triple(triple).unwrap(), triple, cpu, features)
}

fn operand_class(subtarget: Subtarget, opcode: &str, index: usize) -> &'static str {
    subtarget.class_name(subtarget.operand_class(subtarget.opcode(opcode).unwrap(), index).unwrap())
}

#[test]
fn the_bundled_releases_are_consecutive_and_newest_first() {
    let versions: Vec<_> = Llvm::bundled().iter().map(|llvm| llvm.version()).collect();
    assert!(versions.iter().copied().eq((21..=versions[0]).rev()), "{versions:?}");
}

#[test]
fn every_name_is_found_again() {
    for target in Llvm::bundled().iter().flat_map(|llvm| llvm.targets()) {
        assert!(target.opcodes().all(|id| target.opcode(target.opcode_name(id)) == Some(id)));
        assert!(target.registers().all(|id| target.register(target.register_name(id)) == Some(id)));
        assert!(
            target.sub_indices().all(|id| target.sub_index(target.sub_index_name(id)) == Some(id))
        );
        assert_eq!(target.register("noreg"), Some(PhysReg::NONE));
        assert_eq!((target.opcode("NO_SUCH"), target.sub_index("")), (None, None));
        assert!(target.knows(Section::Subtargets) && target.knows(Section::Banks), "{target:?}");
    }
}

#[test]
fn a_sub_architecture_names_a_cpu() {
    let cpu = |version| Some(llvm(23).respell_newer_triple(&format!("amdgpu{version}-amd"))?.1);
    let named = [
        ("6", "gfx600"),
        ("8", "gfx801"),
        ("9", "gfx9-generic"),
        ("9.0a", "gfx90a"),
        ("9.4", "gfx9-4-generic"),
        ("10", "gfx10-1-generic"),
        ("11.7", "gfx11-7-generic"),
        ("12.50", "gfx1250"),
    ];
    for (version, name) in named {
        assert_eq!(cpu(version).as_deref(), Some(name));
    }
    assert_eq!([cpu(""), cpu("9.9"), cpu("x")], [None, None, None]);
    for &llvm in Llvm::bundled() {
        for triple in [
            "amdgcn",
            "amdgpu",
            "amdgpu9.4-amd-amdhsa",
            &llvm.triple_with_march("a-amd-amdhsa", "amdgpu"),
        ] {
            assert_eq!(llvm.target_for_triple(triple).map(Target::name), Some("AMDGPU"));
        }
    }
}

#[test]
fn triples_find_their_backend() {
    for (triple, backend) in [
        ("arm64e-apple-ios", "AArch64"),
        ("armv7a-none-eabi", "ARM"),
        ("armv7l", "ARM"),
        ("thumbv7eb--", "ARM"),
        ("thumbv8.1m.main-none-eabi", "ARM"),
        ("i686--", "X86"),
        ("amd64", "X86"),
        ("ppc32", "PowerPC"),
        ("mipsisa64r6el-linux", "Mips"),
        ("spirv1.5-vulkan", "SPIRV"),
        ("amdgcn-amd-amdhsa", "AMDGPU"),
        ("r600", "R600"),
    ] {
        assert_eq!(llvm(22).target_for_triple(triple).map(Target::name), Some(backend), "{triple}");
    }
    assert_eq!(llvm(22).target_for_triple("armadillo-linux"), None);
    assert_eq!(llvm(22).triple_for_march("x86-64"), Some("x86_64"));
    assert!(llvm(22).data_layout("riscv32").unwrap().contains("p:32:32"));
    assert!(llvm(22).data_layout("x86_64-apple-macosx").unwrap().contains("m:o"));
}

#[test]
fn operand_classes_follow_the_subtarget() {
    for version in [21, 22] {
        let amdgpu = |cpu| subtarget(version, "amdgcn", cpu, "");
        assert_eq!(operand_class(amdgpu("gfx900"), "V_ADD_F64_e64", 0), "vreg_64");
        assert_eq!(operand_class(amdgpu("gfx90a"), "V_ADD_F64_e64", 0), "vreg_64_align2");
        assert_eq!(operand_class(subtarget(version, "i686-linux", "", ""), "MOV32rm", 1), "gr32");
        assert_eq!(
            operand_class(subtarget(version, "x86_64-linux", "znver4", ""), "MOV32rm", 1),
            "gr64"
        );
    }
    let bits = |triple| {
        let riscv = subtarget(22, triple, "", "+v");
        riscv.class_bits(riscv.class("gpr").unwrap())
    };
    assert_eq!((bits("riscv32"), bits("riscv64")), (Some(32), Some(64)));
}

#[test]
fn features_have_their_defaults_and_implications() {
    assert!(subtarget(22, "amdgcn", "gfx1010", "").has_feature("wavefrontsize32"));
    assert!(!subtarget(22, "amdgcn", "gfx1010", "+wavefrontsize64").has_feature("wavefrontsize32"));
    assert!(subtarget(22, "amdgcn", "gfx900", "").has_feature("wavefrontsize64"));
    assert!(subtarget(22, "thumbv7m-none-eabi", "", "").has_feature("thumb2"));
    assert!(subtarget(22, "arm64-apple-macos", "apple-m1", "").has_feature("aes"));
    assert!(!subtarget(22, "powerpc-ibm-aix", "pwr4", "").has_feature("vsx"));
    assert!(subtarget(22, "x86_64", "", "+avx2").has_feature("sse4.1"));
    assert!(!subtarget(22, "x86_64", "haswell", "-sse4.1").has_feature("avx2"));
}

#[test]
fn reserved_registers_follow_the_subtarget() {
    for (triple, cpu, features, name, expected) in [
        ("aarch64-linux", "", "", "x18", Reserved::Never),
        ("arm64-apple-macosx", "apple-m1", "", "x18", Reserved::Always),
        ("aarch64", "cortex-a57", "+sve,+reserve-x18", "w18", Reserved::Always),
        ("aarch64", "", "", "fp", Reserved::Maybe),
        ("thumbv7-apple-ios", "", "", "r9", Reserved::Never),
        ("x86_64-linux", "", "", "rsp", Reserved::Always),
        ("x86_64-linux", "", "", "rbx", Reserved::Maybe),
        ("x86_64-linux", "", "", "xmm16", Reserved::Always),
        ("x86_64-linux", "skx", "", "xmm16", Reserved::Never),
        ("i686-linux", "", "", "r8d", Reserved::Always),
        ("riscv64", "", "+e", "x16", Reserved::Always),
        ("amdgcn", "gfx900", "", "exec", Reserved::Always),
        ("amdgcn", "gfx900", "", "sgpr0", Reserved::Never),
        ("amdgcn", "gfx900", "", "agpr0", Reserved::Always),
        ("amdgcn", "gfx908", "", "vgpr0", Reserved::Never),
    ] {
        for version in [21, 22] {
            let subtarget = subtarget(version, triple, cpu, features);
            let reserved = subtarget.is_reserved(subtarget.register(name).unwrap());
            assert_eq!(reserved, expected, "{version} {triple} {cpu} {features} {name}");
        }
    }
}

#[test]
fn registers_classes_and_banks_relate() {
    let x86 = subtarget(22, "x86_64", "", "");
    let [rax, eax, al] = ["rax", "eax", "al"].map(|name| x86.register(name).unwrap());
    let [sub_32, sub_8] = ["sub_32bit", "sub_8bit"].map(|name| x86.sub_index(name).unwrap());
    let [gr64, gr32, gr8] = ["gr64", "gr32", "gr8"].map(|name| x86.class(name).unwrap());
    assert_eq!(x86.sub_register(rax, sub_32), Some(eax));
    assert_eq!(x86.compose(sub_32, sub_8), Some(sub_8));
    assert!(x86.super_registers(al).any(|reg| reg == rax) && x86.aliases(rax).contains(&al));
    assert!(x86.contains(gr64, rax) && !x86.contains(gr64, eax));
    assert_eq!((x86.register_bits(eax), x86.sub_index_bits(sub_8)), (Some(32), Some(8)));
    assert_eq!(x86.matching_super_class(gr32, gr8, sub_8), Some(gr32));
    let narrow = subtarget(22, "i386", "", "").matching_super_class(gr32, gr8, sub_8);
    assert_eq!(narrow, x86.class("gr32_abcd"));
    assert_eq!(x86.call_frame_setup_opcode(), x86.opcode("ADJCALLSTACKDOWN64"));
    assert!(!x86.preserves(x86.mask("csr_64").unwrap(), rax));
    assert_eq!(x86.instr(x86.opcode("ADD32rr").unwrap()).operands()[1].tied_to(), Some(0));

    let amdgpu = subtarget(22, "amdgcn", "gfx900", "");
    let sreg_64 = amdgpu.class("sreg_64").unwrap();
    assert_eq!(amdgpu.bank_of_class(sreg_64), amdgpu.bank("sgpr"));
    assert_eq!(amdgpu.bank_of_s1_class(sreg_64), amdgpu.bank("vcc"));
    assert!(amdgpu.function_info_keys().any(|key| key == "stackPtrOffsetReg"));
}

#[test]
fn intrinsics_passes_and_generic_opcodes() {
    let llvm = llvm(22);
    assert_eq!(llvm.intrinsic("llvm.memcpy.p0.p0.i64").map(Intrinsic::name), Some("llvm.memcpy"));
    assert_eq!(llvm.intrinsic("llvm.trap.i32"), None);
    let amdgpu = llvm.target_for_triple("amdgcn").unwrap();
    let uniformity = |name| amdgpu.intrinsic_uniformity(llvm.intrinsic(name).unwrap());
    assert_eq!(uniformity("llvm.amdgcn.workitem.id.x"), IntrinsicUniformity::Divergent);
    assert_eq!(uniformity("llvm.amdgcn.readfirstlane"), IntrinsicUniformity::AlwaysUniform);
    assert!(llvm.has_pass("si-fold-operands") && llvm.has_new_pass("machine-cse"));
    let generic = llvm.generic();
    let add = generic.instr(generic.opcode("G_ADD").unwrap());
    assert!(
        add.is(InstrFlags::PRE_ISEL_OPCODE)
            && add.operands()[2].kind() == OperandKind::GenericType(0)
    );
    assert_eq!(generic.opcode("G_ADD"), amdgpu.opcode("G_ADD"));
    assert_eq!(
        Subtarget::new(generic, "", "", "").operand_class(generic.opcode("COPY").unwrap(), 0),
        None
    );
}
