//! The codes of the checks that hold on every target.

crate::base::declare_codes! {
    BANK_TOO_SMALL: Error = "bank-too-small";
    CALL_FRAME: Error = "call-frame";
    CONVERGENCE_TOKEN: Error = "convergence-token";
    COPY_MISMATCH: Error = "copy-mismatch";
    DEBUG_INFO: Error = "debug-info";
    INSTRUCTION_ORDER: Error = "instruction-order";
    INVALID_LIVE_IN: Error = "invalid-live-in";
    INVALID_PHI: Error = "invalid-phi";
    INVALID_SUB_REGISTER: Error = "invalid-sub-register";
    KILLED_BUT_LIVE: Warning = "killed-but-live";
    LIVE_IN_NOT_PROVIDED: Warning = "live-in-not-provided";
    MALFORMED_INLINE_ASM: Error = "malformed-inline-asm";
    MEMORY_OPERAND: Error = "memory-operand";
    MISSING_TRACKS_LIVENESS: Error = "missing-tracks-liveness";
    NOT_DOMINATED: Error = "not-dominated";
    OPERAND_COUNT: Error = "operand-count";
    OPERAND_KIND: Error = "operand-kind";
    OVERLAPPING_PARTS: Warning = "overlapping-parts";
    READ_BEFORE_DEFINITION: Warning = "read-before-definition";
    REDEFINED_GENERIC_REGISTER: Warning = "redefined-generic-register";
    STACK_PROTECTOR: Error = "stack-protector";
    SUCCESSORS: Error = "successors";
    TYPE_RULE: Error = "type-rule";
    UNDEFINED_LANE: Warning = "undefined-lane";
    UNDEFINED_PHYSICAL_REGISTER: Error = "undefined-physical-register";
    USE_AFTER_KILL: Error = "use-after-kill";
    WRONG_PREDICATE: Warning = "wrong-predicate";
    WRONG_REGISTER_CLASS: Error = "wrong-register-class";
    WRONG_STAGE: Error = "wrong-stage";
}
