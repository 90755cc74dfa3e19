//! The queries for uniformity.

use super::{Db, Unit, cfg, dominators, function, loops, uses};
use crate::analysis::Fact;
use crate::analysis::uniformity::{Inputs, Uniformity, applies_to};
use crate::model::VReg;

pub(crate) fn fact<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> Option<Fact> {
    uniformity(db, unit).as_ref()?.fact(function(db, unit), vreg)
}

pub(crate) fn is_divergent<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> bool {
    uniformity(db, unit).as_ref().is_some_and(|uniformity| uniformity.is_divergent(vreg))
}

#[salsa::tracked]
pub(super) fn uniformity<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Option<Uniformity> {
    let function = function(db, unit);
    applies_to(function).then(|| {
        let inputs = Inputs {
            cfg: cfg(db, unit),
            dominators: dominators(db, unit),
            loops: loops(db, unit),
            uses: uses(db, unit),
        };
        Uniformity::new(function, inputs)
    })
}
