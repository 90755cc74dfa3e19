use super::Site;
use super::markdown::{Card, code};
use crate::analysis::probabilities;
use crate::base::{Span, counted};
use crate::db;
use crate::model::{BlockId, Reg};

pub(super) fn block(site: Site<'_>, block: BlockId) -> Card {
    let view = site.view;
    let function = view.function;
    let (cfg, label) = (db::cfg(view.db, view.unit), view.map.blocks[block].label);
    let names = |blocks: &[BlockId]| {
        blocks.iter().map(|&each| function.block_name(each)).collect::<Vec<_>>()
    };
    let mut card = Card::showing(&view.text[label]);
    card.names("predecessors", names(&cfg.predecessors[block]));
    let is_written = function.blocks[block].successors_are_written;
    card.names(
        if is_written { "successors" } else { "inferred successors" },
        names(&cfg.successors[block]),
    );
    card.names(
        "dominator",
        db::dominators(view.db, view.unit).immediate(block).map(|above| function.block_name(above)),
    );
    let loops = db::loops(view.db, view.unit);
    if let Some(cycle) = loops.innermost(block) {
        let kind = if loops.is_reducible(cycle) { "loop" } else { "irreducible cycle" };
        let (header, blocks) = (
            code(&function.block_name(loops.header(cycle))),
            counted(loops.blocks(cycle).len(), "block"),
        );
        card.item(kind, format_args!("headed by {header}, {blocks}, depth {}", loops.depth(cycle)));
    }
    card.names(
        "listed live-ins",
        function.blocks[block]
            .live_ins
            .iter()
            .map(|&register| function.reg_name(Reg::Physical(register))),
    );
    super::liveness::of_block(site, block, &mut card);
    let kind = match block.index() {
        0 => "Entry block",
        _ if cfg.is_complete && !cfg.is_reachable(block) => "Unreachable block",
        _ => "Block",
    };
    let instrs = counted(function.blocks[block].instrs.len(), "instruction");
    card.line(format_args!("{kind} on line {} · {instrs}", site.line_number(label.start)));
    card
}

/// The weight in `successors: %bb.1(0x40000000)`.
pub(super) fn probability(site: Site<'_>, token: Span) -> Option<(Span, Card)> {
    let view = site.view;
    let block = view.map.block_at(token.start)?;
    let index =
        view.map.blocks[block].successors.iter().position(|span| span.touches(token.start))?;
    let percentage = probabilities(&view.function.blocks[block]).nth(index)??;
    let target = view.function.block_name(view.function.blocks[block].successors[index].block);
    let mut card = Card::default();
    card.line(format_args!("Probability of going to {}: {percentage}", code(&target)));
    Some((view.map.blocks[block].successors[index], card))
}
