use super::{Db, Unit, function};
use crate::analysis::{Basis, Fact, banks};
use crate::model::{Fault, VReg};

pub(crate) fn fact<'db>(db: &'db dyn Db, unit: Unit<'db>, vreg: VReg) -> Option<Fact> {
    let function = function(db, unit);
    let target = function.env.target;
    let value = target.bank_name(banks::of_virtual(function, vreg)?).into();
    Some(match function.vregs[vreg].class() {
        Some(class) => {
            let reason = format!("from its class `{}`", target.class_name(class));
            Fact { value, basis: Basis::Deduced, reason }
        }
        None => Fact { value, basis: Basis::Written, reason: String::new() },
    })
}

pub(super) fn faults<'db>(_db: &'db dyn Db, _unit: Unit<'db>) -> Vec<Fault> {
    Vec::new()
}
