//! Reads a function again after an edit. Only the blocks that changed or had a fault are parsed, and
//! the others are copied from the last reading. The result is that of reading it all.
//!
//! Where the edit could change what a copied block means, as by renaming a block or retyping a
//! register that a later one uses, the copy is abandoned and the whole function is read.

mod copy;
#[cfg(test)]
mod tests;
mod trail;

use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;

pub(super) use self::trail::Trail;
use super::register_names::FirstWritten;
use super::{Reader, Reading, Scope, body_of};
use crate::base::{Span, changed_part};
use crate::model::{BlockId, Function, SourceMap, VReg};
use crate::syntax::ir::Globals;
use crate::syntax::lexer::is_register_byte;
use crate::syntax::yaml::{self, Decoded, Yaml};
use crate::syntax::{body_lines, start_of_indentation};

/// A reading, with all that it was made from.
pub(crate) struct Earlier {
    text: String,
    globals: Arc<Globals>,
    function: Arc<Function>,
    map: Arc<SourceMap>,
    first_written: IndexVec<VReg, FirstWritten>,
    trail: Trail,
}

/// Like [`super::read`]. It also gives what the next call needs, unless this text is too unusual.
pub(crate) fn reread(
    text: &str,
    scope: Scope<'_>,
    earlier: Option<&Earlier>,
) -> (Reading, Option<Earlier>) {
    let yaml = yaml::parse(text);
    let ends_in_body = yaml.root().children().last().is_some_and(|it| &text[it.key()] == "body");
    if !ends_in_body || !scope.env.knows_target() || Decoded::new(text, &yaml).is_some() {
        return (super::read(text, scope), None);
    }
    let reused = earlier.and_then(|earlier| reuse(text, &yaml, scope.clone(), earlier));
    let mut reader = reused.unwrap_or_else(|| {
        let mut reader = Reader::leaving_trail(text, scope);
        reader.document(&yaml);
        reader
    });
    reader.map.yaml = yaml;
    let (trail, globals) = (reader.trail.take(), Arc::clone(reader.scope.file.globals()));
    let first_written = std::mem::take(&mut reader.registers.first_written);
    let has_distinct_labels = reader.has_distinct_labels();
    let reading = reader.into_reading();
    let next = trail.filter(|_| has_distinct_labels).map(|trail| Earlier {
        text: text.into(),
        globals,
        function: Arc::clone(&reading.function),
        map: Arc::clone(&reading.map),
        first_written,
        trail,
    });
    (reading, next)
}

/// Nothing if the whole function must be read.
fn reuse<'t>(
    text: &'t str,
    yaml: &Yaml,
    scope: Scope<'t>,
    earlier: &Earlier,
) -> Option<Reader<'t>> {
    let has_same_scope = (&scope.env, &scope.ir, scope.file.globals())
        == (&earlier.function.env, &earlier.function.ir, &earlier.globals);
    let (body, indent) = body_of(yaml.root(), text).filter(|_| has_same_scope)?;
    let (blocks, lines) = earlier.part_to_parse(text, body)?;

    let mut reader = Reader::leaving_trail(text, scope);
    let references = reader.header(yaml);
    if !reader.faults.is_empty() {
        return None;
    }
    reader.map.body = body;
    reader.reserve_like(earlier);
    let names =
        register_names(&text[..body.start as usize]).chain(register_names(&text[lines])).collect();
    reader.copy_first_blocks(earlier, blocks.start, &names)?;
    let unmoved = reader.function.vregs.next_idx();
    body_lines(text, lines, indent).for_each(|line| reader.line(line));
    if reader.is_in_bundle() || !reader.has_labels_of(&earlier.function, blocks.clone()) {
        return None;
    }
    reader.close_block();
    reader.copy_last_blocks(earlier, blocks.end, unmoved, &names)?;
    reader.link_blocks(blocks);
    reader.function.rests_on_options |= earlier.function.rests_on_options;
    reader.references(yaml.root(), &references);
    reader.finish(yaml.root());
    Some(reader)
}

/// Each `%name` in `text`, and perhaps more.
fn register_names(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('%').map(|(start, _)| {
        let length = text[start + 1..].bytes().take_while(|&byte| is_register_byte(byte)).count();
        &text[start..=start + length]
    })
}

impl Earlier {
    /// The blocks that cannot be copied, and where they are in `text`, which has its body at `body`.
    fn part_to_parse(&self, text: &str, body: Span) -> Option<(Range<BlockId>, Span)> {
        let (changed, blocks) = (changed_part(&self.text, text), &self.map.blocks);
        let line_end_before = |label: Span| {
            (start_of_indentation(&self.text, label.start as usize)? as u32).checked_sub(1)
        };
        // The edit may add to the block before a label that it touches.
        let intact = blocks.raw.partition_point(|block| block.label.end <= changed.start);
        let mut end = blocks.raw.partition_point(|block| block.label.start <= changed.end);
        if blocks.get(end).is_some_and(|it| line_end_before(it.label) < Some(changed.end)) {
            end += 1;
        }
        let edited = BlockId::new(intact.checked_sub(1)?)..BlockId::new(end);
        let range = self.trail.with_faulty_blocks(edited);

        let moved = |offset: u32| (offset as usize + text.len()).checked_sub(self.text.len());
        let start = blocks[range.start].label;
        line_end_before(start)?;
        let end = match blocks.get(range.end) {
            Some(_) if moved(self.map.body.end) != Some(body.end as usize) => return None,
            Some(next) => line_end_before(next.label).and(moved(next.label.start))?,
            None => body.end as usize,
        };
        let lines = text.get(start.start as usize..end)?;
        let leaves_comment_open = lines.rsplit_once("/*").is_some_and(|it| !it.1.contains("*/"));
        (!leaves_comment_open).then(|| (range, Span::of(lines, text)))
    }
}

impl<'t> Reader<'t> {
    fn leaving_trail(text: &'t str, scope: Scope<'t>) -> Reader<'t> {
        Reader { trail: Some(Trail::default()), ..Reader::new(text, scope) }
    }

    fn has_distinct_labels(&self) -> bool {
        self.blocks.len() == self.function.blocks.len()
    }

    /// Whether the blocks just parsed have the numbers and names that `blocks` had.
    fn has_labels_of(&self, earlier: &Function, blocks: Range<BlockId>) -> bool {
        let function = &self.function;
        let (new, old) = (&function.blocks[blocks.start..].raw, &earlier.blocks[blocks].raw);
        let new = new.iter().map(|block| (block.number, &function[block.name]));
        self.has_distinct_labels() && new.eq(old.iter().map(|it| (it.number, &earlier[it.name])))
    }
}
