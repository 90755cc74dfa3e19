//! Everything that is known of each virtual register, and of each instruction.

mod instructions;

pub(crate) use self::instructions::{InstructionRow, OperandRow, inspect_instructions};
use super::Snapshot;
use crate::analysis::{Basis, Fact};
use crate::db;

pub(crate) struct RegisterRow {
    pub function: String,
    pub register: String,
    /// Its first definition, or else its first mention.
    pub offset: u32,
    pub class: Option<Fact>,
    pub bank: Option<Fact>,
    pub ty: Option<Fact>,
    pub spirv_type: Option<Fact>,
    pub uniformity: Option<Fact>,
}

/// In the order of each register's first mention.
pub(crate) fn inspect(snapshot: &Snapshot) -> Vec<RegisterRow> {
    let written = |value: String| Fact { value, basis: Basis::Written, reason: String::new() };
    let rows = snapshot.final_functions().flat_map(|view| {
        let function = view.function;
        function.vregs.iter_enumerated().map(move |(vreg, register)| RegisterRow {
            function: function.name.clone(),
            register: function.vreg_name(vreg).into(),
            offset: view.offset
                + register
                    .first_def
                    .map_or(view.map.vregs[vreg], |def| view.map.operands[def].token)
                    .start,
            class: register
                .class()
                .map(|class| written(function.env.target.class_name(class).into())),
            bank: db::banks::fact(view.db, view.unit, vreg),
            ty: register.ty.map(|ty| written(ty.to_string())),
            spirv_type: db::spirv_types::fact(view.db, view.unit, vreg),
            uniformity: db::uniformity::fact(view.db, view.unit, vreg),
        })
    });
    rows.collect()
}
