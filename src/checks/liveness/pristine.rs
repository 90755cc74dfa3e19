//! Callee-saved registers that the prologue does not save. They hold the caller's values, so they
//! are live everywhere (`getPristineRegs`).

use rustc_hash::FxHashSet;

use crate::analysis::reserved::RegisterRules;
use crate::model::Function;
use crate::tables::{PhysReg, Target};

/// Errs towards more, since the tables do not say which calling convention saves what.
pub(super) enum Pristine {
    Any,
    Only(FxHashSet<PhysReg>),
    /// Those that are not saved, and that one of the masks preserves if there are masks.
    Unsaved {
        saved: FxHashSet<PhysReg>,
        masks: Option<&'static [&'static str]>,
    },
}

impl Pristine {
    pub fn new(function: &Function, rules: &RegisterRules) -> Pristine {
        let (frame, target) = (&function.frame, function.env.target);
        match (frame.saves_are_final, function.header_is_resolved) {
            (false, false) => return Pristine::Any,
            (false, true) => return Pristine::Only(FxHashSet::default()),
            (true, _) => {}
        }
        let saved: FxHashSet<_> = frame.objects.iter().filter_map(|it| it.saved_register).collect();
        match &frame.callee_saved {
            Some(all) => {
                let unsaved = all.iter().copied().filter(|register| !saved.contains(register));
                Pristine::Only(with_parts(target, unsaved))
            }
            None => Pristine::Unsaved {
                saved: with_parts(target, saved.into_iter()),
                masks: usual_masks(function, rules),
            },
        }
    }

    pub fn has(&self, target: Target, register: PhysReg) -> bool {
        let preserves =
            |name: &&str| target.mask(name).is_none_or(|mask| target.preserves(mask, register));
        match self {
            Pristine::Any => true,
            Pristine::Only(registers) => registers.contains(&register),
            Pristine::Unsaved { saved, masks } => {
                !saved.contains(&register) && masks.is_none_or(|masks| masks.iter().any(preserves))
            }
        }
    }
}

fn with_parts(target: Target, registers: impl Iterator<Item = PhysReg>) -> FxHashSet<PhysReg> {
    let family = |whole| target.sub_registers(whole).map(|(_, part)| part).chain([whole]);
    registers.flat_map(family).collect()
}

/// Masks that cover the callee-saved registers of a function with an ordinary calling convention.
fn usual_masks(function: &Function, rules: &RegisterRules) -> Option<&'static [&'static str]> {
    let (env, ir) = (&function.env, function.ir.as_ref()?);
    let is_convention = |word: &String| {
        let is_ordinary = word == "fastcc" || rules.ordinary_conventions.contains(&&**word);
        (word.contains("cc") && !is_ordinary) || word.contains("_pcs")
    };
    let is_special = ir.keywords.iter().any(is_convention)
        || ir
            .attributes
            .iter()
            .any(|(name, _)| name.contains("interrupt") || name.contains("saved"))
        || env.choice.features.contains("call-saved");
    if is_special || !env.knows_subtarget() {
        return None;
    }
    (rules.callee_saved_masks)(function)
}
