//! Copies blocks from an earlier reading, moving their ids and spans to where they now belong.

use std::ops::{Add, Range, Sub};

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::Earlier;
use super::trail::Mark;
use crate::base::{IdRange, Span};
use crate::model::read::Reader;
use crate::model::read::register_names::FirstWritten;
use crate::model::{
    Block, BlockId, BlockSpans, Constraint, InstrData, InstrSpans, MemoryOperand, OperandKind,
    OperandSpans, Pointee, Reg, RegOperand, Text, VReg, VirtualRegister,
};

/// Some blocks of the earlier reading, and where they go.
struct Part<'e> {
    earlier: &'e Earlier,
    blocks: Range<BlockId>,
    /// Their place in the earlier text.
    span: Span,
    start: Mark,
    end: Mark,
    /// What `start` becomes.
    destination: Mark,
    /// How far their text has moved. It wraps, to move back.
    distance: u32,
}

/// Each earlier register's id now, unless it is gone or has another class or type.
type Renumbering = IndexVec<VReg, Option<VReg>>;

/// The named registers that the parsed text mentions. No other is looked up, so no other is indexed.
type Names<'t> = FxHashSet<&'t str>;

impl Reader<'_> {
    pub(super) fn reserve_like(&mut self, earlier: &Earlier) {
        const ROOM_TO_GROW: usize = 64;
        let function = &earlier.function;
        let [instrs, operands, vregs, blocks] = [
            function.instrs.len(),
            function.operands.len(),
            function.vregs.len(),
            function.blocks.len(),
        ]
        .map(|count| count + ROOM_TO_GROW);
        self.reserve(instrs, operands, vregs);
        self.function.blocks.reserve(blocks);
        self.map.blocks.reserve(blocks);
        self.blocks.reserve(blocks);
        self.trail.iter_mut().for_each(|trail| trail.marks.reserve(blocks));
        self.function.texts.reserve(function.texts.len() + ROOM_TO_GROW);
    }

    /// Copies the blocks before `end`, whose text has not moved.
    pub(super) fn copy_first_blocks(
        &mut self,
        earlier: &Earlier,
        end: BlockId,
        names: &Names<'_>,
    ) -> Option<()> {
        let declared = self.function.vregs.next_idx();
        self.copy(&Part::new(earlier, BlockId::ENTRY..end, self.mark(), 0), declared, names)
    }

    /// Copies the blocks from `start` on. The registers before `unmoved` have kept their ids.
    pub(super) fn copy_last_blocks(
        &mut self,
        earlier: &Earlier,
        start: BlockId,
        unmoved: VReg,
        names: &Names<'_>,
    ) -> Option<()> {
        let distance = (self.text.len() as u32).wrapping_sub(earlier.text.len() as u32);
        let blocks = start..earlier.function.blocks.next_idx();
        self.copy(&Part::new(earlier, blocks, self.mark(), distance), unmoved, names)
    }

    fn copy(&mut self, part: &Part<'_>, unmoved: VReg, names: &Names<'_>) -> Option<()> {
        if part.blocks.is_empty() {
            return Some(());
        }
        let (Part { start, end, .. }, earlier) = (part, &part.earlier.function);
        let renumbering = self.copy_registers(part, unmoved, names)?;
        self.copy_instrs(part, &renumbering)?;
        self.copy_blocks(part);
        let range = |start: u32, end: u32| Span { start, end }.range();
        let function = &mut self.function;
        function.texts += &earlier.texts[range(start.texts, end.texts)];
        let masks = &earlier.shuffle_masks[range(start.shuffle_masks, end.shuffle_masks)];
        function.shuffle_masks.extend_from_slice(masks);
        let lists = &earlier.register_lists[range(start.register_lists, end.register_lists)];
        function.register_lists.extend_from_slice(lists);
        self.merged_types += end.merged_types - start.merged_types;
        Some(())
    }

    /// Adds the registers that the blocks mention first, and the classes and types that they write.
    fn copy_registers(
        &mut self,
        part: &Part<'_>,
        unmoved: VReg,
        names: &Names<'_>,
    ) -> Option<Renumbering> {
        let Earlier { function: earlier, map, first_written, .. } = part.earlier;
        let mut renumbering = Renumbering::with_capacity(part.end.vregs.index());
        for (old, register) in earlier.vregs[..part.end.vregs].iter_enumerated() {
            let vreg = if old < unmoved {
                Some(old)
            } else if old < part.start.vregs {
                self.registers.find(&earlier[register.name])
            } else {
                let mention = part.span(map.vregs[old]);
                Some(self.copy_register(mention, part.text(register.name), names)?)
            };
            let FirstWritten { class, ty } = first_written[old];
            let is_earlier = |span: Span| !span.is_empty() && span.start < part.span.start;
            let constraint =
                if is_earlier(class) { register.constraint } else { Constraint::Unknown };
            let on_entry = (constraint, register.ty.filter(|_| is_earlier(ty)));
            let vregs = &mut self.function.vregs;
            let vreg = vreg.filter(|&it| (vregs[it].constraint, vregs[it].ty) == on_entry);
            renumbering.push(vreg);
            let Some(vreg) = vreg else { continue };
            let written = &mut self.registers.first_written[vreg];
            if part.span.touches(class.start) {
                (vregs[vreg].constraint, written.class) = (register.constraint, part.span(class));
            }
            if part.span.touches(ty.start) {
                (vregs[vreg].ty, written.ty) = (register.ty, part.span(ty));
            }
        }
        Some(renumbering)
    }

    /// Nothing if the parsed blocks have come to mention it first.
    fn copy_register(&mut self, mention: Span, name: Text, names: &Names<'_>) -> Option<VReg> {
        let next = self.function.vregs.next_idx();
        let spelling = &self.text[mention];
        if spelling.as_bytes()[1].is_ascii_digit() || names.contains(spelling) {
            self.registers.get_or_insert(spelling, next).filter(|&vreg| vreg == next)?;
        }
        Some(self.push_vreg(mention, VirtualRegister::named(name)))
    }

    fn copy_instrs(&mut self, part: &Part<'_>, renumbering: &Renumbering) -> Option<()> {
        let (Part { start, end, destination, .. }, earlier) = (part, part.earlier);
        let (function, map) = (&mut self.function, &mut self.map);

        let operands = start.operands..end.operands;
        function.operands.extend_from_slice(&earlier.function.operands[operands.clone()]);
        // Most edits add and remove nothing, so no id moves.
        let is_renumbered = renumbering.iter_enumerated().any(|(old, &new)| new != Some(old));
        let has_moved = start != destination || is_renumbered;
        for operand in
            function.operands[destination.operands..].iter_mut().take_while(|_| has_moved)
        {
            operand.instr = moved(operand.instr, start.instrs, destination.instrs);
            part.move_operand(&mut operand.kind, renumbering)?;
        }
        map.operands.extend(
            earlier.map.operands[operands]
                .iter()
                .map(|it| OperandSpans { whole: part.span(it.whole), token: part.span(it.token) }),
        );

        let memory = start.memory_operands..end.memory_operands;
        let accesses = earlier.function.memory_operands[memory.clone()].iter();
        function
            .memory_operands
            .extend(accesses.map(|it| MemoryOperand { pointee: part.pointee(it.pointee), ..*it }));
        map.memory_operands
            .extend(earlier.map.memory_operands[memory].iter().map(|&it| part.span(it)));

        let instrs = start.instrs..end.instrs;
        function.instrs.extend_from_slice(&earlier.function.instrs[instrs.clone()]);
        for InstrData { operand_ids, memory_ids, .. } in
            function.instrs[destination.instrs..].iter_mut().take_while(|_| has_moved)
        {
            *operand_ids = all_moved(*operand_ids, start.operands, destination.operands);
            *memory_ids =
                all_moved(*memory_ids, start.memory_operands, destination.memory_operands);
        }
        map.instrs.extend(
            earlier.map.instrs[instrs]
                .iter()
                .map(|it| InstrSpans { whole: part.span(it.whole), opcode: part.span(it.opcode) }),
        );
        Some(())
    }

    fn copy_blocks(&mut self, part: &Part<'_>) {
        let Earlier { function: earlier, map, trail, .. } = part.earlier;
        let spans = |spans: &[Span]| spans.iter().map(|&span| part.span(span)).collect();
        for id in (IdRange { start: part.blocks.start, end: part.blocks.end }).iter() {
            let (block, written) = (&earlier.blocks[id], &map.blocks[id]);
            self.blocks.insert(block.number, id);
            self.function.blocks.push(Block {
                name: part.text(block.name),
                instrs: all_moved(block.instrs, part.start.instrs, part.destination.instrs),
                ..block.clone()
            });
            self.map.blocks.push(BlockSpans {
                label: part.span(written.label),
                whole: part.span(written.whole),
                successors: spans(&written.successors),
                live_ins: spans(&written.live_ins),
                successor_lists: spans(&written.successor_lists),
                live_in_lists: spans(&written.live_in_lists),
            });
        }
        let marks = trail.marks[part.blocks.start.index()..part.blocks.end.index()].iter();
        if let Some(trail) = &mut self.trail {
            trail.marks.extend(marks.map(|mark| part.mark(mark)));
        }
    }
}

impl<'e> Part<'e> {
    fn new(earlier: &'e Earlier, blocks: Range<BlockId>, destination: Mark, distance: u32) -> Self {
        let Earlier { map, trail, .. } = earlier;
        let offset =
            |block: BlockId| map.blocks.get(block).map_or(map.body.end, |it| it.label.start);
        let span = Span { start: offset(blocks.start), end: offset(blocks.end) };
        let (start, end) = (trail.marks[blocks.start.index()], trail.marks[blocks.end.index()]);
        Part { earlier, blocks, span, start, end, destination, distance }
    }

    fn span(&self, Span { start, end }: Span) -> Span {
        Span { start: start.wrapping_add(self.distance), end: end.wrapping_add(self.distance) }
    }

    fn text(&self, text: Text) -> Text {
        text.moved(self.start.texts, self.destination.texts)
    }

    fn mark(&self, mark: &Mark) -> Mark {
        let (from, to) = (&self.start, &self.destination);
        Mark {
            instrs: moved(mark.instrs, from.instrs, to.instrs),
            operands: moved(mark.operands, from.operands, to.operands),
            memory_operands: moved(mark.memory_operands, from.memory_operands, to.memory_operands),
            vregs: moved(mark.vregs, from.vregs, to.vregs),
            texts: moved(mark.texts, from.texts, to.texts),
            shuffle_masks: moved(mark.shuffle_masks, from.shuffle_masks, to.shuffle_masks),
            register_lists: moved(mark.register_lists, from.register_lists, to.register_lists),
            merged_types: moved(mark.merged_types, from.merged_types, to.merged_types),
        }
    }

    /// Every kind is listed, so that a new one which points into an arena cannot be forgotten.
    #[inline]
    fn move_operand(&self, kind: &mut OperandKind, renumbering: &Renumbering) -> Option<()> {
        use OperandKind::*;
        let (from, to) = (&self.start, &self.destination);
        match kind {
            Register(RegOperand { reg: Reg::Virtual(vreg), .. }) => *vreg = renumbering[*vreg]?,
            Float { literal: text, .. } | Global(text) | ExternalSymbol(text) | Intrinsic(text) => {
                *text = self.text(*text)
            }
            ShuffleMask(index) => *index = moved(*index, from.shuffle_masks, to.shuffle_masks),
            CustomMask(index) | LiveOut(index) => {
                *index = moved(*index, from.register_lists, to.register_lists)
            }
            Register(_) | Immediate(_) | Integer { .. } | Predicate(_) | LaneMask(_) | Mask(_) => {}
            Block(_) | Stack(_) | Constant(_) | JumpTable(_) | Metadata(_) => {}
            McSymbol | BlockAddress | Cfi | TargetIndex | InstrRef | Unknown => {}
        }
        Some(())
    }

    fn pointee(&self, pointee: Pointee) -> Pointee {
        match pointee {
            Pointee::IrValue(name) => Pointee::IrValue(self.text(name)),
            Pointee::Global(name) => Pointee::Global(self.text(name)),
            Pointee::IrConstant(text) => Pointee::IrConstant(self.text(text)),
            Pointee::Unspecified | Pointee::Stack(_) | Pointee::Pseudo(_) => pointee,
        }
    }
}

/// Where `id` is once `from`, which is not after it, has become `to`.
fn moved<I: Add<Output = I> + Sub<Output = I>>(id: I, from: I, to: I) -> I {
    id - from + to
}

fn all_moved<I>(ids: IdRange<I>, from: I, to: I) -> IdRange<I>
where
    I: Copy + Add<Output = I> + Sub<Output = I>,
{
    IdRange { start: moved(ids.start, from, to), end: moved(ids.end, from, to) }
}
