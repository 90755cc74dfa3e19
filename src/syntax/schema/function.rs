//! The keys that every target has. Their counterpart in LLVM is `MIRYamlMapping.h`.

use super::Shape::{Choice, Id, Map, Sequence};
use super::{
    Field, I32, I64, MetadataKind, Numbered, REGISTER, Reference, Shape, U32, U64, flag, optional,
    required,
};
use crate::syntax::Change;

pub(crate) const FUNCTION: &[Field] = &[
    required("name", Shape::Text),
    optional("alignment", ALIGNMENT),
    flag("exposesReturnsTwice"),
    flag("legalized"),
    flag("regBankSelected"),
    flag("selected"),
    flag("failedISel"),
    flag("tracksRegLiveness"),
    flag("hasWinCFI"),
    flag("noPhis").since(Change::PropertyKeys),
    flag("isSSA").since(Change::PropertyKeys),
    flag("noVRegs").since(Change::PropertyKeys),
    flag("hasFakeUses").since(Change::PropertyKeys),
    flag("callsEHReturn"),
    flag("callsUnwindInit"),
    flag("hasEHCatchret").before(Change::EhContTargetKey),
    flag("hasEHContTarget").since(Change::EhContTargetKey),
    flag("hasEHScopes"),
    flag("hasEHFunclets"),
    flag("isOutlined"),
    flag("debugInstrRef"),
    flag("failsVerification"),
    flag("tracksDebugUserValues"),
    optional("registers", Sequence(&Map(VIRTUAL_REGISTER))),
    optional("liveins", Sequence(&Map(LIVE_IN))),
    optional("calleeSavedRegisters", Sequence(&REGISTER)),
    optional("frameInfo", Map(FRAME_INFO)),
    optional("fixedStack", Sequence(&Map(FIXED_STACK_OBJECT))),
    optional("stack", Sequence(&Map(STACK_OBJECT))),
    optional("entry_values", Sequence(&Map(ENTRY_VALUE))),
    optional("callSites", Sequence(&Map(CALL_SITE))),
    optional("debugValueSubstitutions", Sequence(&Map(SUBSTITUTION))),
    optional("constants", Sequence(&Map(CONSTANT))),
    optional("machineFunctionInfo", Shape::TargetInfo),
    optional("jumpTable", Map(JUMP_TABLE)),
    optional("machineMetadataNodes", Sequence(&Shape::Reference(Reference::MetadataDefinition))),
    optional("calledGlobals", Sequence(&Map(CALLED_GLOBAL))).since(Change::CalledGlobalsKey),
    optional("prefetch-targets", Sequence(&Shape::Reference(Reference::PrefetchTarget)))
        .since(Change::PrefetchTargetsKey),
    optional("body", Shape::Body),
];

const ALIGNMENT: Shape = Shape::Alignment { may_be_zero: true };
const BLOCK: Shape = Shape::Reference(Reference::Block);
const STACK_REFERENCE: Shape = Shape::Reference(Reference::StackObject);
const VARIABLE: Shape = Shape::Reference(Reference::Metadata(MetadataKind::LocalVariable));
const EXPRESSION: Shape = Shape::Reference(Reference::Metadata(MetadataKind::Expression));
const LOCATION: Shape = Shape::Reference(Reference::Metadata(MetadataKind::Location));

/// LLVM's `TargetStackID`. A target supports only some of them.
pub(crate) const STACK_IDS: &[&str] = &[
    "default",
    "sgpr-spill",
    "scalable-vector",
    "scalable-predicate-vector",
    "wasm-local",
    "avr-align",
    "noalloc",
];
const STACK_ID: Shape = Choice(STACK_IDS);

const VIRTUAL_REGISTER: &[Field] = &[
    required("id", Id(Numbered::VirtualRegister)),
    required("class", Shape::Reference(Reference::ClassOrBank)),
    optional("preferred-register", Shape::Reference(Reference::AnyRegister)),
    optional("flags", Sequence(&Choice(&["WWM_REG"]))).since(Change::RegisterFlagsKey),
    optional("split-from", Shape::Reference(Reference::NumberedVirtualRegister))
        .since(Change::VirtRegMapKeys),
    optional("assigned-phys", REGISTER).since(Change::VirtRegMapKeys),
];

const LIVE_IN: &[Field] = &[
    required("reg", REGISTER),
    optional("virtual-reg", Shape::Reference(Reference::NumberedVirtualRegister)),
];

const FRAME_INFO: &[Field] = &[
    flag("isFrameAddressTaken"),
    flag("isReturnAddressTaken"),
    flag("hasStackMap"),
    flag("hasPatchPoint"),
    optional("stackSize", U64),
    optional("offsetAdjustment", I32),
    optional("maxAlignment", U32),
    flag("adjustsStack"),
    flag("hasCalls"),
    optional(
        "framePointerPolicy",
        Choice(&["none", "non-leaf", "all", "reserved", "non-leaf-no-reserve"]),
    )
    .since(Change::FramePointerPolicyKey),
    optional("stackProtector", STACK_REFERENCE),
    optional("functionContext", STACK_REFERENCE),
    optional("maxCallFrameSize", U32),
    optional("cvBytesOfCalleeSavedRegisters", U32),
    flag("hasOpaqueSPAdjustment"),
    flag("hasVAStart"),
    flag("hasMustTailInVarArgFunc"),
    flag("hasTailCall"),
    flag("isCalleeSavedInfoValid"),
    optional("localFrameSize", U32),
    optional("savePoint", BLOCK).before(Change::SavePointLists),
    optional("savePoint", SAVE_POINTS).since(Change::SavePointLists),
    optional("restorePoint", BLOCK).before(Change::SavePointLists),
    optional("restorePoint", SAVE_POINTS).since(Change::SavePointLists),
];

const SAVE_POINTS: Shape =
    Sequence(&Map(&[required("point", BLOCK), optional("registers", Sequence(&REGISTER))]));

const FIXED_STACK_OBJECT: &[Field] = &[
    required("id", Id(Numbered::FixedStackObject)),
    optional("type", Choice(&["default", "spill-slot"])),
    optional("offset", I64),
    optional("size", U64),
    optional("alignment", ALIGNMENT),
    optional("stack-id", STACK_ID),
    flag("isImmutable"),
    flag("isAliased"),
    optional("callee-saved-register", REGISTER),
    flag("callee-saved-restored"),
    optional("debug-info-variable", VARIABLE),
    optional("debug-info-expression", EXPRESSION),
    optional("debug-info-location", LOCATION),
];

const STACK_OBJECT: &[Field] = &[
    required("id", Id(Numbered::StackObject)),
    optional("name", Shape::Reference(Reference::Alloca)),
    optional("type", Choice(&["default", "spill-slot", "variable-sized"])),
    optional("offset", I64),
    optional("size", U64),
    optional("alignment", ALIGNMENT),
    optional("stack-id", STACK_ID),
    optional("callee-saved-register", REGISTER),
    flag("callee-saved-restored"),
    optional("local-offset", I64),
    optional("debug-info-variable", VARIABLE),
    optional("debug-info-expression", EXPRESSION),
    optional("debug-info-location", LOCATION),
];

const ENTRY_VALUE: &[Field] = &[
    required("entry-value-register", REGISTER),
    required("debug-info-variable", VARIABLE),
    required("debug-info-expression", EXPRESSION),
    required("debug-info-location", LOCATION),
];

const CALL_SITE: &[Field] = &[
    required("bb", U32),
    required("offset", U32),
    optional(
        "fwdArgRegs",
        Sequence(&Map(&[required("arg", Shape::Unsigned { bits: 16 }), required("reg", REGISTER)])),
    ),
    optional("calleeTypeIds", Sequence(&U64)).since(Change::CalleeTypeIdsKey),
];

const SUBSTITUTION: &[Field] = &[
    required("srcinst", U32),
    required("srcop", U32),
    required("dstinst", U32),
    required("dstop", U32),
    required("subreg", U32),
];

const CONSTANT: &[Field] = &[
    required("id", Id(Numbered::Constant)),
    optional("value", Shape::Reference(Reference::IrConstant)),
    optional("alignment", ALIGNMENT),
    flag("isTargetSpecific"),
];

const JUMP_TABLE: &[Field] = &[
    required(
        "kind",
        Choice(&[
            "block-address",
            "gp-rel64-block-address",
            "gp-rel32-block-address",
            "label-difference32",
            "label-difference64",
            "inline",
            "custom32",
        ]),
    ),
    optional(
        "entries",
        Sequence(&Map(&[
            required("id", Id(Numbered::JumpTable)),
            optional("blocks", Sequence(&BLOCK)),
        ])),
    ),
];

const CALLED_GLOBAL: &[Field] = &[
    required("bb", U32),
    required("offset", U32),
    required("callee", Shape::Reference(Reference::Global)),
    required("flags", U32),
];
