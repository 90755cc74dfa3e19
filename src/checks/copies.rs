use crate::model::{Fault, Function};

pub(super) fn check(_function: &Function, _faults: &mut Vec<Fault>) {}
