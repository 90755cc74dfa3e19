//! The codes of the faults that reading finds.

crate::base::declare_codes! {
    BAD_INDENTATION: Error = "bad-indentation";
    CONFLICTING_CLASS: Error = "conflicting-class";
    CONFLICTING_TYPE: Error = "conflicting-type";
    DUPLICATE_DEFINITION: Error = "duplicate-definition";
    FALSE_PROPERTY: Error = "false-property";
    INLINE_ASM_CLASS: Warning = "inline-asm-class";
    INVALID_CALL_SITE: Error = "invalid-call-site";
    INVALID_REGISTER_FLAG: Error = "invalid-register-flag";
    INVALID_TIE: Error = "invalid-tie";
    INVALID_VALUE: Error = "invalid-value";
    INVALID_YAML: Error = "invalid-yaml";
    MISSING_CLASS: Error = "missing-class";
    MISSING_IMPLICIT_OPERAND: Error = "missing-implicit-operand";
    MISSING_KEY: Error = "missing-key";
    MISSING_TYPE: Error = "missing-type";
    SYNTAX_ERROR: Error = "syntax-error";
    UNDEFINED_BLOCK: Error = "undefined-block";
    UNDEFINED_IR_NAME: Error = "undefined-ir-name";
    UNDEFINED_OBJECT: Error = "undefined-object";
    UNDEFINED_VIRTUAL_REGISTER: Error = "undefined-virtual-register";
    UNKNOWN_CLASS: Error = "unknown-class";
    UNKNOWN_KEY: Error = "unknown-key";
    UNKNOWN_NAME: Error = "unknown-name";
    UNKNOWN_OPCODE: Error = "unknown-opcode";
    UNKNOWN_REGISTER: Error = "unknown-register";
    UNKNOWN_SUB_REGISTER: Error = "unknown-sub-register";
    VIRTUAL_REGISTER_AS_PHYSICAL: Error = "virtual-register-as-physical";
    WRONG_LLVM_VERSION: Error = "wrong-llvm-version";
}
