//! A function's control-flow graph, as data and as Graphviz DOT.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::FunctionView;
use crate::base::Span;
use crate::model::Block;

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
