//! Simplifies a file and also removes its IR module, if the functions take only names from it.
//!
//! This is a guess. Passes read the module's signatures, attributes and flags, and the values in
//! memory operands, so llc may compile the result differently.
//!
//! ```diff
//!  # RUN: llc -mtriple=riscv64 -run-pass=none -o - %s
//! ---- |
//! -  define i32 @f(ptr noalias %p) nounwind {
//! -  entry:
//! -    %v = load i32, ptr %p
//! -    ret i32 %v
//! -  }
//! -...
//!  ---
//!  name: f
//!  body: |
//! -  bb.0.entry:
//! -    $x10 = LW $x10, 0 :: (load (s32) from %ir.p)
//! +  bb.0:
//! +    $x10 = LW $x10, 0 :: (load (s32))
//! ```

use super::simplify::{Scope, simplify};
use super::{Action, Outcome, Provider};
use crate::base::Span;
use crate::ide::Snapshot;

inventory::submit!(Provider { name: "strip-ir", rank: 61, offer, apply });

fn offer(snapshot: &Snapshot, _range: Span, is_asking: bool) -> Vec<Action> {
    let applies =
        is_asking && snapshot.module_for(0).is_some() && snapshot.functions().next().is_some();
    let action = || Action::repeated("Simplify this file and remove its IR module", apply);
    Vec::from_iter(applies.then(|| action().into_guess("may change the meaning")))
}

fn apply(snapshot: &Snapshot) -> Outcome {
    simplify(snapshot, Scope::NotNeededToLoad)
}
