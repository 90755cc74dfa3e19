use super::{Db, Unit};
use crate::analysis::Fact;
use crate::model::{Fault, VReg};

pub(crate) fn fact<'db>(_db: &'db dyn Db, _unit: Unit<'db>, _vreg: VReg) -> Option<Fact> {
    None
}

pub(super) fn faults<'db>(_db: &'db dyn Db, _unit: Unit<'db>) -> Vec<Fault> {
    Vec::new()
}
