//! What is live at an instruction or a block, and how many registers that takes.

use super::Site;
use super::markdown::{Card, code};
use crate::analysis::liveness::{LiveSet, Pressure, RegisterFiles};
use crate::db;
use crate::ide::FunctionView;
use crate::model::{BlockId, Instr};

pub(super) fn after_instr(site: Site<'_>, instr: Instr<'_>, card: &mut Card) {
    let FunctionView { db, unit, function, .. } = site.view;
    let Ok(liveness) = db::liveness(db, unit) else { return };
    let live = liveness.after(db::cfg(db, unit), instr);
    let label = if instr.is_bundled() { "live after the bundle" } else { "live after" };
    registers(site, label, &live, card);
    let mut files = RegisterFiles::new(function, &db::backend(db, unit).analysis.registers);
    counts("pressure", &files.pressure(&live), card);
}

pub(super) fn of_block(site: Site<'_>, block: BlockId, card: &mut Card) {
    /// Counting at every instruction of a huge block would hold up the hover.
    const MOST_STEPS: usize = 2_000_000;
    let FunctionView { db, unit, function, .. } = site.view;
    let Ok(liveness) = db::liveness(db, unit) else { return };
    let mut live = liveness.at_end(function, db::cfg(db, unit), block);
    registers(site, "live in", liveness.at_start(block), card);
    registers(site, "live out", &live, card);

    let mut files = RegisterFiles::new(function, &db::backend(db, unit).analysis.registers);
    let (mut highest, mut steps) = (files.pressure(&live), 0);
    for bundle in function.bundles_in(block).rev() {
        liveness.step_back(&mut live, bundle);
        steps += live.len();
        if steps > MOST_STEPS {
            return;
        }
        for (file, count) in files.pressure(&live) {
            highest.entry(file).and_modify(|most| *most = count.max(*most)).or_insert(count);
        }
    }
    counts("highest pressure", &highest, card);
}

fn registers(site: Site<'_>, label: &str, live: &LiveSet, card: &mut Card) {
    const MOST_SHOWN: usize = 32;
    match live.names(site.view.function) {
        names if names.is_empty() => card.item(label, "nothing"),
        names => card.names_up_to(MOST_SHOWN, label, names),
    }
}

fn counts(label: &str, pressure: &Pressure, card: &mut Card) {
    let counts = pressure.iter().map(|(file, count)| format!("{count} × {}", code(file)));
    if !pressure.is_empty() {
        card.item(label, counts.collect::<Vec<_>>().join(", "));
    }
}
