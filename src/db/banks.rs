//! The queries for register banks.

use super::{Db, Unit, backend, cfg, function, uniformity, uses};
use crate::analysis::banks::{self, Predictions};
use crate::analysis::{Basis, Fact};
use crate::model::{Constraint, VReg};

pub(crate) fn fact<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> Option<Fact> {
    let function = function(db, unit);
    let (target, register) = (function.env.target, &function.vregs[vreg]);
    if register.constraint == Constraint::Generic {
        return predictions(db, unit).as_ref()?.fact(function, vreg);
    }
    let bank = banks::of_virtual(function, vreg)?;
    let value = target.bank_name(bank).into();
    let Some(class) = register.class() else {
        return Some(Fact { value, basis: Basis::Written, reason: String::new() });
    };
    let mut reason = format!("from its class `{}`", target.class_name(class));
    if let Some(ty) = register.ty.filter(|_| target.bank_of_class(class) != Some(bank)) {
        reason += &format!(" and its type `{ty}`");
    }
    Some(Fact { value, basis: Basis::Deduced, reason })
}

#[salsa::tracked]
fn predictions<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Option<Predictions> {
    let (function, uses) = (function(db, unit), uses(db, unit));
    let rules = backend(db, unit).analysis.banks.as_ref()?;
    if let Some(pass) = rules.by_uniformity.as_ref().filter(|it| (it.is_asked_for)(&function.env)) {
        let uniformity = uniformity::uniformity(db, unit).as_ref()?;
        return Some(Predictions::by_uniformity(function, uses, uniformity, pass));
    }
    Some(Predictions::new(function, cfg(db, unit), uses, rules))
}
