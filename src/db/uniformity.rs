use super::{Db, Unit, cfg, function};
use crate::analysis::Fact;
use crate::analysis::loops::Loops;
use crate::model::{Fault, VReg};

pub(crate) fn fact<'db>(_db: &'db dyn Db, _unit: Unit<'db>, _vreg: VReg) -> Option<Fact> {
    None
}

pub(crate) fn is_divergent<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> bool {
    fact(db, unit, vreg).is_some_and(|fact| fact.value == "divergent")
}

#[salsa::tracked]
pub(crate) fn loops<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Loops {
    Loops::new(cfg(db, unit), function(db, unit).blocks.len())
}

pub(super) fn faults<'db>(_db: &'db dyn Db, _unit: Unit<'db>) -> Vec<Fault> {
    Vec::new()
}
