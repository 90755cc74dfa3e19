//! SPIR-V types, worked out only for SPIR-V functions and only when something asks.

use super::{Db, Section, Unit, current_module, function};
use crate::analysis::Fact;
use crate::model::{Fault, Function, VReg};
pub(super) use crate::targets::spirv::applies_to as are_checked_in;
use crate::targets::spirv::types::{IrSummary, SpirvTypes};
use crate::targets::spirv::{applies_to, verifier};

pub(crate) fn fact<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> Option<Fact> {
    spirv_types(db, unit)?.fact(function(db, unit), vreg)
}

pub(super) fn faults<'db>(db: &'db dyn Db, unit: Unit<'db>, function: &Function) -> Vec<Fault> {
    if applies_to(function) { verifier::check(function, inferred(db, unit)) } else { Vec::new() }
}

/// Nothing on any other target.
pub(crate) fn spirv_types<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Option<&'db SpirvTypes> {
    applies_to(function(db, unit)).then(|| inferred(db, unit))
}

#[salsa::tracked]
fn inferred<'db>(db: &'db dyn Db, unit: Unit<'db>) -> SpirvTypes {
    SpirvTypes::new(function(db, unit), ir_summary(db, unit.setup(db).section(db)))
}

#[salsa::tracked]
fn ir_summary<'db>(db: &'db dyn Db, section: Section<'db>) -> IrSummary {
    current_module(db, section)
        .map(|(text, module)| IrSummary::new(text, module))
        .unwrap_or_default()
}
