//! What the actions that add and remove blocks share. Spans index the function's text.

use super::{Outcome, Refusal, entries, has_reading_errors, lines};
use crate::base::{Span, TextEdit, line_at};
use crate::db;
use crate::ide::{FunctionView, Snapshot};
use crate::model::{BlockId, Instr};
use crate::syntax::body::{BodyLine, Statement};
use crate::syntax::lexer::tokens;
use crate::syntax::mentions::{Symbol, mentions_in};
use crate::syntax::schema::Shape;
use crate::syntax::yaml::Node;

/// Makes an edit if the function's blocks can be changed, and moves the result into the file.
pub(super) fn edit(
    view: FunctionView<'_>,
    work: impl FnOnce() -> Result<Vec<TextEdit>, Refusal>,
) -> Outcome {
    match check_function(view).and_then(|()| work()) {
        Ok(edits) => Ok(edits.into_iter().map(|edit| edit.shifted(view.offset)).collect()),
        Err((span, reason)) => Err((span.shifted(view.offset), reason)),
    }
    .into()
}

/// What `fix` does for an action that works only at a cursor.
pub(super) fn needs_place(_: &Snapshot) -> Outcome {
    Err((Span::default(), "this action needs a place; give one with `--at LINE`".into())).into()
}

fn check_function(view: FunctionView<'_>) -> Result<(), Refusal> {
    let (function, text) = (view.function, view.text);
    let is_read =
        db::cfg(view.db, view.unit).is_complete && function.all_instrs().all(Instr::is_resolved);
    if !is_read || has_reading_errors(view) {
        return Err((view.map.name, "the function has errors, or its target is unknown".into()));
    }
    // Such a key holds something that we cannot read, such as the positions of blocks.
    let info = view.map.yaml.root().get(text, "machineFunctionInfo");
    let fields = function.env.conventions.function_info.iter();
    let mut opaque = fields.filter(|field| matches!(field.shape, Shape::Anything));
    match opaque
        .find_map(|field| info?.get(text, field.key).filter(|it| it.children().next().is_some()))
    {
        Some(node) => Err((node.key(), format!("`{}` may count the blocks", &text[node.key()]))),
        None => Ok(()),
    }
}

/// The keyword of each attribute in the block's label.
pub(super) fn attributes(view: FunctionView<'_>, block: BlockId) -> Vec<&str> {
    let (text, label) = (view.text, view.map.blocks[block].label);
    let line = BodyLine::parse(text, Span { start: label.start, ..line_at(text, label.start) });
    let Some(Statement::Label(label)) = line.statements.first() else { return Vec::new() };
    let keywords = label.attributes.iter().filter_map(|&attribute| tokens(text, attribute).next());
    keywords.map(|keyword| &text[keyword.span]).collect()
}

/// A block that an action adds.
pub(super) struct NewBlock {
    number: u32,
    pub call_frame_size: u32,
    /// Its lists and instructions.
    pub lines: Vec<String>,
}

impl NewBlock {
    /// `neighbour` is the block that it takes over from.
    pub fn beside(view: FunctionView<'_>, neighbour: BlockId) -> Result<NewBlock, Refusal> {
        let label = view.map.blocks[neighbour].label;
        if attributes(view, neighbour).iter().any(|&it| it == "bbsections" || it == "bb_id") {
            return Err((label, "a new block would need a section and an id of its own".into()));
        }
        let highest = view.function.blocks.iter().map(|block| block.number).max().unwrap_or(0);
        let number = highest.checked_add(1).ok_or((label, "no block number is left".into()))?;
        Ok(NewBlock { number, call_frame_size: 0, lines: Vec::new() })
    }

    pub fn name(&self) -> String {
        format!("%bb.{}", self.number)
    }

    /// Puts it after the line that ends at `offset`, laid out like `model`.
    pub fn insert(&self, view: FunctionView<'_>, offset: u32, model: BlockId) -> TextEdit {
        let (text, spans) = (view.text, &view.map.blocks[model]);
        let line_end = lines::line_ending(text, offset);
        let outer = lines::indentation(text, spans.label.start);
        let first = view.function.blocks[model].instrs.get(0).map(|it| view.map.instrs[it].whole);
        let inner = first.map(|instr| lines::indentation(text, instr.start));
        let inner = inner
            .filter(|inner| inner.len() > outer.len())
            .map_or(format!("{outer}  "), String::from);
        let is_blank_before =
            |start: u32| text[line_at(text, end_of_previous_line(text, start))].trim().is_empty();
        let is_spaced =
            view.map.blocks.iter().skip(1).any(|block| is_blank_before(block.label.start))
                && !text[line_at(text, offset)].trim().is_empty();
        let attributes = match self.call_frame_size {
            0 => String::new(),
            size => format!(" (call-frame-size {size})"),
        };
        let gap = if is_spaced { line_end } else { "" };
        let mut block = format!("{gap}{line_end}{outer}bb.{}{attributes}:", self.number);
        block.extend(self.lines.iter().flat_map(|line| [line_end, &inner, line]));
        TextEdit::insert(offset, block)
    }
}

pub(super) fn end_of_previous_line(text: &str, offset: u32) -> u32 {
    let before = &text[..line_at(text, offset).start as usize];
    before.strip_suffix("\r\n").map_or(before.len().saturating_sub(1), str::len) as u32
}

/// Makes the PHIs of `block` take from `new` what they took from `old`.
pub(super) fn redirect_phis(
    view: FunctionView<'_>,
    block: BlockId,
    old: BlockId,
    new: &str,
) -> Vec<TextEdit> {
    let phis = view.function.instrs_in(block).filter(|instr| instr.is_phi());
    phis.flat_map(|phi| redirect_operands(view, phi, old, new)).collect()
}

pub(super) fn redirect_operands(
    view: FunctionView<'_>,
    instr: Instr<'_>,
    old: BlockId,
    new: &str,
) -> Vec<TextEdit> {
    let operands =
        instr.operand_ids.iter().filter(|&id| view.function.operands[id].block() == Some(old));
    operands.map(|id| TextEdit::replace(view.map.operands[id].token, new)).collect()
}

/// Where the YAML at `node` names `block`.
pub(super) fn mentions_of(view: FunctionView<'_>, node: Node<'_>, block: BlockId) -> Vec<Span> {
    if node.children().next().is_some() {
        return node.children().flat_map(|child| mentions_of(view, child, block)).collect();
    }
    let symbol = Symbol::Block(view.function.blocks[block].number);
    mentions_in(view.text, node.content())
        .filter(|it| it.symbol == symbol)
        .map(|it| it.token)
        .collect()
}

/// Each jump table's id, and its list of blocks.
pub(super) fn jump_tables(view: FunctionView<'_>) -> impl Iterator<Item = (u32, Node<'_>)> {
    let text = view.text;
    let tables = view.map.yaml.root().get(text, "jumpTable").into_iter();
    tables.flat_map(move |tables| tables.items(text, "entries")).filter_map(move |table| {
        Some((table.get(text, "id")?.integer(text)?.try_into().ok()?, table.get(text, "blocks")?))
    })
}

/// `callSites` and `calledGlobals` find a call by the position of its block and its offset there.
/// `moved` gives the new pair, or nothing if the call is removed.
pub(super) fn move_calls(
    view: FunctionView<'_>,
    moved: impl Fn(usize, usize) -> Option<(usize, usize)>,
) -> Result<Vec<TextEdit>, Refusal> {
    let (text, mut edits) = (view.text, Vec::new());
    for list in
        ["callSites", "calledGlobals"].iter().filter_map(|key| view.map.yaml.root().get(text, key))
    {
        let mut removed = Vec::new();
        for site in list.children() {
            let field =
                |key| site.get(text, key).and_then(|it| Some((it, it.integer(text)? as usize)));
            let (Some(block), Some(offset)) = (field("bb"), field("offset")) else { continue };
            let Some((new_block, new_offset)) = moved(block.1, offset.1) else {
                removed.push(site.span());
                continue;
            };
            for ((node, old), new) in [(block, new_block), (offset, new_offset)] {
                edits.extend(
                    (old != new).then(|| TextEdit::replace(node.content(), new.to_string())),
                );
            }
        }
        let removals =
            entries::remove(text, list, |site| removed.binary_search(&site.span()).is_ok());
        if removals.is_empty() && !removed.is_empty() {
            return Err((removed[0], "this entry cannot be removed along with its call".into()));
        }
        edits.extend(removals);
    }
    Ok(edits)
}
