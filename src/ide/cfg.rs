//! A function's control-flow graph, as data and as Graphviz DOT.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::FunctionView;
use crate::base::Span;
use crate::model::{Block, BlockId, Function, Instr};
use crate::tables::InstrFlags;

pub(crate) struct Graph {
    pub function: String,
    pub nodes: Vec<Node>,
}

pub(crate) struct Node {
    /// Unique, and safe in DOT without quotes.
    pub id: String,
    pub label: String,
    pub span: Span,
    pub instructions: Vec<String>,
    pub edges: Vec<Edge>,
    /// The nodes that it branches to, although `successors:` leaves them out.
    pub unlisted: Vec<usize>,
    /// The nodes in `successors:` that nothing in it leads to.
    pub unreached: Vec<usize>,
}

pub(crate) struct Edge {
    /// An index into the graph's nodes.
    pub to: usize,
    /// From 0 to 1, where the block's weights are written.
    pub probability: Option<f64>,
}

pub(crate) fn graph(view: FunctionView<'_>) -> Graph {
    let mut numbers = FxHashSet::default();
    let nodes = view.function.blocks.iter_enumerated().map(|(id, block)| {
        let (number, spans) = (block.number, &view.map.blocks[id]);
        let instructions = view.function.instrs_in(id).map(|instr| {
            let indent = if instr.is_inside_bundle() { "  " } else { "" };
            format!("{indent}{}", &view.text[view.map.instrs[instr.id].whole])
        });
        let (unlisted, unreached) = disagreements(view.function, id);
        Node {
            id: if numbers.insert(number) {
                format!("bb{number}")
            } else {
                format!("bb{number}_{}", id.index())
            },
            label: view.text[spans.label].to_owned(),
            span: spans.whole.shifted(view.offset),
            instructions: instructions.collect(),
            edges: edges(block),
            unlisted,
            unreached,
        }
    });
    Graph { function: view.function.name.clone(), nodes: nodes.collect() }
}

/// A successor that is listed twice gets one edge, with both weights.
fn edges(block: &Block) -> Vec<Edge> {
    let total: Option<f64> = block.successors.iter().map(|each| each.weight.map(f64::from)).sum();
    let total = total.filter(|&total| total > 0.0);
    let mut edges = Vec::new();
    let mut places = FxHashMap::default();
    for successor in &block.successors {
        let place = *places.entry(successor.block).or_insert_with(|| {
            edges.push(Edge { to: successor.block.index(), probability: total.map(|_| 0.0) });
            edges.len() - 1
        });
        if let (Some(probability), Some(weight), Some(total)) =
            (&mut edges[place].probability, successor.weight, total)
        {
            *probability += f64::from(weight) / total;
        }
    }
    edges
}

/// A node's `unlisted` and `unreached`. Both are empty unless the block ends in direct branches or
/// falls through.
fn disagreements(function: &Function, id: BlockId) -> (Vec<usize>, Vec<usize>) {
    let block = &function.blocks[id];
    let is_direct = |instr: Instr<'_>| {
        instr.operands().iter().any(|operand| operand.block().is_some())
            && !instr.is(InstrFlags::INDIRECT_BRANCH)
    };
    let terminators = || function.instrs_in(id).filter(|instr| instr.is(InstrFlags::TERMINATOR));
    let (inferred, is_certain) = function.inferred_successors(id);
    let is_known = block.edges_are_known && is_certain && terminators().all(is_direct);
    if !(block.successors_are_written && is_known) {
        return Default::default();
    }
    let listed: FxHashSet<_> = block.successors.iter().map(|each| each.block).collect();
    let reached: FxHashSet<_> = inferred.iter().copied().collect();
    // A block with no terminator may end in a call that does not return.
    let branches = terminators().next().is_some();
    let unlisted = inferred.iter().filter(|to| branches && !listed.contains(to));
    let unreached = block.successors.iter().map(|each| each.block).filter(|to| {
        let other = &function.blocks[*to];
        !reached.contains(to) && !other.is_entered_without_branch()
    });
    (unlisted.map(|to| to.index()).collect(), unreached.map(BlockId::index).collect())
}

impl Graph {
    pub fn to_dot(&self) -> String {
        let mut dot = format!(
            "digraph \"{}\" {{\n  node [shape=box, fontname=monospace];\n",
            escape(&self.function)
        );
        for node in &self.nodes {
            let lines: String =
                node.instructions.iter().map(|line| format!("  {}\\l", escape(line))).collect();
            _ = writeln!(dot, "  {} [label=\"{}:\\l{lines}\"];", node.id, escape(&node.label));
        }
        for node in &self.nodes {
            for edge in &node.edges {
                let probability = edge.probability.filter(|_| node.edges.len() > 1);
                let label = probability.map(|each| format!(" [label=\"{:.1}%\"]", 100.0 * each));
                _ = writeln!(
                    dot,
                    "  {} -> {}{};",
                    node.id,
                    self.nodes[edge.to].id,
                    label.unwrap_or_default()
                );
            }
        }
        dot + "}\n"
    }
}

/// Graphviz reads HTML entities even in a quoted label.
fn escape(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    text.replace(char::is_control, " ")
}
