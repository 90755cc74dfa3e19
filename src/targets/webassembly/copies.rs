//! WebAssembly has a `COPY_*` for each class.

use crate::analysis::copies::Refusal;
use crate::syntax::Release;
use crate::tables::{Opcode, RegClass, Subtarget};

pub(super) fn move_for(
    subtarget: &Subtarget,
    _release: Release,
    dest: RegClass,
    source: RegClass,
) -> Result<Opcode, Refusal> {
    if dest != source {
        return Err(Refusal::Impossible("their classes differ"));
    }
    subtarget
        .opcode(&format!("COPY_{}", subtarget.class_original_name(dest)))
        .ok_or(Refusal::Unknown("no move is known for this class"))
}
