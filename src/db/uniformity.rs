//! The queries for uniformity.

use super::{Db, Unit, backend, cfg, dominators, function, loops, uses};
use crate::analysis::Fact;
use crate::analysis::uniformity::{Inputs, Uniformity};
use crate::model::VReg;
use crate::tables::Section;

pub(crate) fn fact<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> Option<Fact> {
    let sources = backend(db, unit).analysis.divergence.as_ref()?;
    uniformity(db, unit).as_ref()?.fact(function(db, unit), vreg, sources)
}

pub(crate) fn is_divergent<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> bool {
    uniformity(db, unit).as_ref().is_some_and(|uniformity| uniformity.is_divergent(vreg))
}

#[salsa::tracked]
pub(super) fn uniformity<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Option<Uniformity> {
    let env = &function(db, unit).env;
    // Without any of these, a source of divergence would pass for uniform.
    let knows_sources = env.llvm.knows(Section::Intrinsics)
        && [Section::Uniformity, Section::Banks].into_iter().all(|it| env.target.knows(it));
    if !knows_sources {
        return None;
    }
    let inputs = Inputs {
        sources: backend(db, unit).analysis.divergence.as_ref()?,
        cfg: cfg(db, unit),
        dominators: dominators(db, unit),
        loops: loops(db, unit),
        uses: uses(db, unit),
    };
    Some(Uniformity::new(function(db, unit), inputs))
}
