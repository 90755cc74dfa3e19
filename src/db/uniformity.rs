//! The queries for uniformity.

use super::{Db, Unit, backend, cfg, dominators, function, loops, uses};
use crate::analysis::Fact;
use crate::analysis::uniformity::{Inputs, Uniformity};
use crate::model::VReg;

pub(crate) fn fact<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> Option<Fact> {
    let sources = backend(db, unit).analysis.divergence.as_ref()?;
    uniformity(db, unit).as_ref()?.fact(function(db, unit), vreg, sources)
}

pub(crate) fn is_divergent<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> bool {
    uniformity(db, unit).as_ref().is_some_and(|uniformity| uniformity.is_divergent(vreg))
}

#[salsa::tracked]
pub(super) fn uniformity<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Option<Uniformity> {
    let inputs = Inputs {
        sources: backend(db, unit).analysis.divergence.as_ref()?,
        cfg: cfg(db, unit),
        dominators: dominators(db, unit),
        loops: loops(db, unit),
        uses: uses(db, unit),
    };
    Some(Uniformity::new(function(db, unit), inputs))
}
