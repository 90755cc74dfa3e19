//! Every difference between LLVM's releases that mir-lsp knows of, with the first release to have it.
//!
//! Code and comments name a change and never a release's number, so a new release needs only its
//! rows here and its file in `tables/bundled/`. A release newer than this table behaves like its
//! last. The release after the newest bundled one is LLVM's main branch, whose rows come from
//! reading its source.

macro_rules! changes {
    ($($(#[$doc:meta])* $name:ident = $release:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Change {
            $($(#[$doc])* $name,)*
        }

        impl Change {
            pub(super) const fn first_release(self) -> u32 {
                match self {
                    $(Change::$name => $release,)*
                }
            }
        }
    };
}

changes! {
    // The file and its IR module.

    /// The last `...` or `---` of a file needs no line end after it.
    MarkerCanEndFile = 23,
    /// A machine function with an empty name belongs to the next unnamed IR function.
    UnnamedFunctions = 23,
    /// A `DISubprogram` needs a `type`.
    SubprogramsNeedTypes = 23,

    // Syntax of the function's YAML.

    /// `noPhis`, `isSSA`, `noVRegs` and `hasFakeUses` can be written.
    PropertyKeys = 20,
    /// `calledGlobals` exists.
    CalledGlobalsKey = 20,
    /// A virtual register has `flags`.
    RegisterFlagsKey = 20,
    /// `hasEHCatchret` became `hasEHContTarget`.
    EhContTargetKey = 21,
    /// `savePoint` and `restorePoint` are lists, not single blocks.
    SavePointLists = 22,
    /// A call site has `calleeTypeIds`.
    CalleeTypeIdsKey = 22,
    /// The stack ID `scalable-predicate-vector` exists.
    PredicateStackId = 22,
    /// The stack ID `avr-align` exists.
    AvrStackId = 24,
    /// `prefetch-targets` exists.
    PrefetchTargetsKey = 23,
    /// A virtual register has `split-from` and `assigned-phys`.
    VirtRegMapKeys = 23,
    /// `frameInfo` has `framePointerPolicy`.
    FramePointerPolicyKey = 23,

    // Syntax of the body.

    /// The instruction flags `nusw` and `samesign` exist.
    NuswAndSamesignFlags = 20,
    /// The CFI directive `negate_ra_sign_state_with_pc` exists.
    CfiSignStateWithPc = 20,
    /// The instruction flag `inbounds` exists.
    InboundsFlag = 22,
    /// `lanemask(...)` is an operand.
    LaneMaskOperands = 22,
    /// A shuffle mask has at least two lanes, and `G_SHUFFLE_VECTOR` takes only vectors.
    NoOneLaneShuffles = 22,
    /// An instruction can end in `deactivation-symbol`.
    DeactivationSymbols = 22,
    /// A block can be an `ehscope-entry`.
    EhScopeEntryBlocks = 22,
    /// A `BUNDLE` can have memory operands before its `{`.
    BundleMemoryOperands = 22,
    /// A memory operand can have `!noalias.addrspace`.
    NoAliasAddressSpace = 22,
    /// A memory operand can have `!mem.cache_hint`.
    MemoryCacheHints = 24,
    /// The instruction flag `lr-split` exists.
    LrSplitFlag = 23,
    /// The instruction flag `nonnull` exists.
    NonnullFlag = 24,
    /// An instruction can end in `mmra`.
    MmraMetadata = 23,
    /// A `DILocation` has `irlayers`.
    IrLayersInLocations = 24,
    /// `machineMetadataNodes` can hold nodes such as `!DILocation(...)`.
    SpecializedMachineMetadata = 24,
    /// The CFI directives for register pairs and vector lanes exist.
    CfiVectorRegisters = 23,
    /// The CFI directive `llvm_set_ra_state` exists.
    CfiSetRaState = 24,
    /// A type can say whether it is an integer or a float, as `i32` and `f32` do.
    ExtendedTypes = 23,
    /// Targets that read `i32` and `f32` as `s32` may have come to tell them apart.
    MoreTargetsKeepTypeKinds = 24,
    /// Inline asm's flags can be written as words.
    SymbolicInlineAsm = 23,
    /// The IR name after a block's or an object's number can be quoted.
    QuotedIrNames = 24,
    /// A block has `cleanup-funclet-entry`, `ehcont-target` and `max-bytes-for-alignment`.
    FuncletAndPaddingAttributes = 24,
    /// `bb_id` can be followed by a dot or a comma, and a clone id.
    DottedBlockIds = 23,
    /// A float of 16 bits cannot be written with more.
    ShortFloatBitsVerified = 22,
    /// A float can be written as `f0x` and its bits, or as a decimal that is rounded.
    FloatBitsAndRounding = 23,
    /// An id, a weight or a hash cannot be negative.
    NoNegativeUnsigned = 23,
    /// A use of a physical register cannot have a type.
    PhysicalRegistersUntyped = 23,
    /// An AMDGPU wait count can be written as words.
    SymbolicWaitCounts = 23,

    // The verifier.

    /// A load's `!range` must be as wide as what it loads.
    RangeMatchesLoad = 20,
    /// A subvector is scalable only if its vector is, and the reverse.
    SubvectorScalingMatches = 20,
    /// The stack protector must lie above the other objects.
    StackProtectorPlacement = 20,
    /// A `COPY`'s physical register takes the size of a type that its class holds.
    CopySizeFromType = 22,
    /// `G_SMIN` and its kin refuse pointers.
    NoPointerMinMax = 22,
    /// The verifier accepts inline asm that is marked `unwind`.
    InlineAsmUnwindBit = 22,
    /// Any block of a function without PHIs can have allocatable live-ins.
    LiveInsWithoutPhis = 24,
    /// A scalable vector can have a fixed subvector.
    FixedSubvectorOfScalable = 23,
    /// A sub-register operand is checked against its register's own class, not against the
    /// largest legal superclass.
    SubRegisterFitsOwnClass = 23,

    // AArch64.

    /// `machineFunctionInfo` has `stackSizeSVE`.
    Aarch64SveStackSize = 21,
    /// The verifier checks the offsets of loads and stores.
    Aarch64OffsetsVerified = 21,
    /// `stackSizeSVE` became `stackSizeZPR` and `stackSizePPR`.
    Aarch64SplitSveStack = 22,
    /// `machineFunctionInfo` has `hasStackFrame` and `hasStreamingModeChanges`.
    Aarch64FrameKeys = 22,
    /// The verifier checks `PMOV`'s index and `MOVI`'s shift.
    Aarch64ImmediatesVerified = 22,
    /// The integer side of a conversion can stay in the `fpr` bank.
    Aarch64ConversionsInFpr = 22,
    /// The verifier checks the offsets of SVE loads and stores of several vectors.
    Aarch64MultiVectorOffsetsVerified = 23,
    /// A copy of the zero register is expanded to the zeroing idiom of its width.
    Aarch64ZeroingCopies = 22,
    /// The copy of a byte takes notice of `zcm-fpr32`, as those of wider floats do.
    Aarch64ByteCopiesTuned = 23,

    // AMDGPU.

    /// `machineFunctionInfo` has `maxMemoryClusterDWords`, `spillPhysVGPRs` and `hasInitWholeWave`.
    AmdgpuWholeWaveKeys = 20,
    /// `machineFunctionInfo` has the keys for dynamic VGPRs.
    AmdgpuDynamicVgprKeys = 21,
    /// The verifier refuses a copy from a VGPR to an SGPR outside SSA form.
    AmdgpuCopiesVerified = 21,
    /// The moves of a tuple no longer define the whole destination.
    AmdgpuCopiesDefineOnlyParts = 23,
    /// The verifier checks SDWA selectors.
    AmdgpuSdwaSelectorsVerified = 21,
    /// The source modifier `sext` no longer shares its bit with `neg`.
    AmdgpuSextHasOwnBit = 21,
    /// `machineFunctionInfo` has the keys for wave dispatch, preloading and whole-wave functions.
    AmdgpuDispatchKeys = 22,
    /// The alignment of register tuples is a feature of its own.
    AmdgpuAlignmentFeature = 22,
    /// The verifier checks the alignment of every source operand.
    AmdgpuSourcesAligned = 22,
    /// The verifier checks inline constants of packed and `bfloat` operands.
    AmdgpuPackedInlineVerified = 22,
    /// The verifier has gfx1250's rules for scaled offsets, scratch bases and 64-bit DPP.
    AmdgpuGfx1250Verified = 22,
    /// A cache policy can have gfx1250's `nv` and `scale_offset`.
    AmdgpuGfx1250CachePolicy = 22,
    /// The verifier checks `op_sel` on the scalar sources of packed 32-bit floats.
    AmdgpuScalarOpSelVerified = 22,
    /// A register's index has ten bits.
    AmdgpuWideRegisterIndex = 22,
    /// A copy to an AGPR that reuses a VGPR clears that VGPR's `killed` flags.
    AmdgpuAgprCopyClearsKills = 22,
    /// Bank selection no longer assumes that a load with no IR value is uniform.
    AmdgpuValuelessLoadsDivergent = 22,
    /// `G_SEXTLOAD` and `G_ZEXTLOAD` are sources of divergence, as `G_LOAD` is.
    AmdgpuExtendingLoadsDivergent = 22,
    /// `machineFunctionInfo` no longer has `noSignedZerosFPMath`.
    AmdgpuNoSignedZerosKeyGone = 23,
    /// `machineFunctionInfo` has `minNumAGPRs`.
    AmdgpuMinAgprsKey = 23,
    /// A scalar buffer load cannot scale its offset.
    AmdgpuBufferLoadsUnscaled = 24,
    /// The verifier no longer has the rule of `AmdgpuScalarOpSelVerified`.
    AmdgpuScalarOpSelUnverified = 24,
    /// The verifier checks that a 64-bit literal fits in a VOP3 instruction, and that source
    /// modifiers are numbers.
    AmdgpuLiteralsVerified = 23,
    /// Each kind of DPP control, and a scalar second source, is a feature of its own.
    AmdgpuDppFeatures = 23,
    /// Spills and `V_MOV_B64_PSEUDO` can have misaligned registers.
    AmdgpuSplitPseudosUnaligned = 23,

    // Other targets.

    /// Hexagon's `machineFunctionInfo` has `stackAlignBaseReg`.
    HexagonAlignBaseKey = 22,
    /// NVPTX cannot copy between register classes.
    NvptxCopiesKeepClass = 22,
    /// RISC-V's verifier knows the operand types of vector pseudos and `.insn`.
    RiscvVectorOperandsVerified = 21,
    /// RISC-V's verifier refuses anything but a number for an immediate, and knows more of their
    /// types.
    RiscvImmediatesAreNumbers = 22,
    /// RISC-V's verifier refuses the reserved values of a vector type.
    RiscvVectorTypesVerified = 23,
    /// RISC-V copies a register pair with one `FSGNJ_D_IN32X`.
    RiscvPairMove = 22,
    /// With the P extension, RISC-V copies a register pair with one `PADD_DW`.
    RiscvPackedPairMove = 23,
    /// RISC-V prints `/* vl */` after a vector length.
    RiscvLengthComment = 23,
    /// PowerPC can copy dense math registers and their halves.
    PowerpcDenseMathCopies = 22,
    /// X86 copies a mask with `KMOVQ` only if the processor has it, even with APX.
    X86NarrowMaskCopies = 23,
    /// WebAssembly's `machineFunctionInfo` no longer has `wasmEHFuncInfo`.
    WasmEhInfoKeyGone = 23,

    // `update_mir_test_checks.py`.

    /// A new test's NOTE line says `--version 6`.
    UpdateScriptVersion6 = 22,
    /// It names the results of instructions with flags such as `nneg` and `samesign`.
    UpdateScriptKnowsAllFlags = 22,

    // Imports.

    /// The oldest release that the probe compiles against.
    ProbeBuilds = 19,
}
