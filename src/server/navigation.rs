//! Definitions, references, rename, symbols, folding and the graph, in the protocol's terms.

use lsp_types::*;
use serde_json::{Value, json};

use super::answer_size::{MAX_ITEMS, Room};
use super::worker::View;
use crate::ide::encoded::Encoded;
use crate::ide::navigation::{self, Role};
use crate::ide::symbols::{self, Symbol};
use crate::ide::{cfg, folding};
use crate::tables::tablegen::{self, Definition};

pub(super) const CFG_COMMAND: &str = "mir-lsp.cfg";

pub(super) fn definition(view: &View, offset: u32) -> Option<GotoDefinitionResponse> {
    let places = navigation::definition(&view.snapshot, offset);
    let mut locations: Vec<_> =
        places.into_iter().take(MAX_ITEMS).map(|span| view.location(span)).collect();
    locations.extend(tablegen_location(view, offset));
    (!locations.is_empty()).then(|| locations.into())
}

fn tablegen_location(view: &View, offset: u32) -> Option<Location> {
    let (source, record) = navigation::record_at(&view.snapshot, offset)?;
    let Definition { path, line, columns } = tablegen::find(&source, record)?;
    let range = Range::new(Position::new(line, columns.start), Position::new(line, columns.end));
    Some(Location::new(Url::from_file_path(path).ok()?, range))
}

pub(super) fn references(
    view: &View,
    offset: u32,
    context: ReferenceContext,
) -> Option<Vec<Location>> {
    let mut all = navigation::references(&view.snapshot, offset);
    if !context.include_declaration {
        all.retain(|&(_, role)| role == Role::Read);
    }
    Some(all.into_iter().take(MAX_ITEMS).map(|(span, _)| view.location(span)).collect())
}

pub(super) fn highlights(view: &View, offset: u32) -> Option<Vec<DocumentHighlight>> {
    let highlight = |(span, role)| DocumentHighlight {
        range: view.range(span),
        kind: Some(if role == Role::Read {
            DocumentHighlightKind::READ
        } else {
            DocumentHighlightKind::WRITE
        }),
    };
    let all = navigation::references(&view.snapshot, offset);
    Some(all.into_iter().take(MAX_ITEMS).map(highlight).collect())
}

pub(super) fn prepare_rename(view: &View, offset: u32) -> Result<PrepareRenameResponse, String> {
    view.snapshot.refusal().map_or(Ok(()), Err)?;
    if let Some(encoded) = Encoded::at(&view.snapshot, offset) {
        let (range, placeholder) = (view.range(encoded.span()), encoded.meaning());
        return Ok(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder });
    }
    let name = navigation::prepare_rename(&view.snapshot, offset)?;
    // Editors want the range to hold the cursor, which may be on the prefix.
    let span = crate::base::Span { start: name.start.min(offset), end: name.end.max(offset) };
    let placeholder = view.snapshot.text()[name].to_owned();
    Ok(PrepareRenameResponse::RangeWithPlaceholder { range: view.range(span), placeholder })
}

pub(super) fn rename(view: &View, offset: u32, new_name: &str) -> Result<WorkspaceEdit, String> {
    view.snapshot.refusal().map_or(Ok(()), Err)?;
    let edits = match Encoded::at(&view.snapshot, offset) {
        Some(encoded) => vec![encoded.rewrite(new_name)?],
        None => navigation::rename(&view.snapshot, offset, new_name)?,
    };
    match navigation::rename_warning(&view.snapshot, offset, new_name) {
        None => view.workspace_edit(edits, &mut Room::new()),
        Some(warning) if view.support.confirms_edits => with_confirmation(view, edits, warning),
        Some(warning) => Err(format!("{warning}; change that line first")),
    }
}

/// Has the editor show `warning` and ask before it applies the edits.
fn with_confirmation(
    view: &View,
    edits: Vec<crate::base::TextEdit>,
    warning: String,
) -> Result<WorkspaceEdit, String> {
    const ID: &str = "warning";
    Room::new().reserve(edits.len(), "edits")?;
    let edits = edits.into_iter().map(|edit| {
        let text_edit = TextEdit::new(view.range(edit.span), edit.text);
        OneOf::Right(AnnotatedTextEdit { text_edit, annotation_id: ID.into() })
    });
    let (uri, version) = (view.document.uri.clone(), view.document.version);
    let edit = TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier::new(uri, version),
        edits: edits.collect(),
    };
    let annotation =
        ChangeAnnotation { label: warning, needs_confirmation: Some(true), description: None };
    Ok(WorkspaceEdit {
        changes: None,
        document_changes: Some(DocumentChanges::Edits(vec![edit])),
        change_annotations: Some([(ID.into(), annotation)].into()),
    })
}

pub(super) fn document_symbols(view: &View) -> Option<DocumentSymbolResponse> {
    let (mut functions, mut room) = (symbols::document_symbols(&view.snapshot), Room::new());
    room.cut(&mut functions);
    functions.iter_mut().for_each(|function| room.cut(&mut function.children));
    if view.support.nested_symbols {
        let nested =
            functions.into_iter().map(|each| nested_symbol(view, each, SymbolKind::FUNCTION));
        return Some(DocumentSymbolResponse::Nested(nested.collect()));
    }
    let flat = functions.iter().flat_map(|function| {
        let blocks =
            function.children.iter().map(|block| flat_symbol(view, block, Some(&function.name)));
        [flat_symbol(view, function, None)].into_iter().chain(blocks)
    });
    Some(DocumentSymbolResponse::Flat(flat.collect()))
}

pub(super) fn workspace_symbols(view: &View, query: &str) -> Option<Vec<SymbolInformation>> {
    let functions = symbols::functions_matching(&view.snapshot, query).into_iter();
    Some(
        functions
            .map(|function| flat_symbol(view, &Symbol { span: function.label, ..function }, None))
            .collect(),
    )
}

const BLOCK: SymbolKind = SymbolKind::NAMESPACE;

#[expect(deprecated, reason = "the field `deprecated` must be given")]
fn nested_symbol(view: &View, symbol: Symbol, kind: SymbolKind) -> DocumentSymbol {
    DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail),
        kind,
        tags: None,
        deprecated: None,
        range: view.range(symbol.span),
        selection_range: view.range(symbol.label),
        children: Some(
            symbol.children.into_iter().map(|block| nested_symbol(view, block, BLOCK)).collect(),
        ),
    }
}

#[expect(deprecated, reason = "the field `deprecated` must be given")]
fn flat_symbol(view: &View, symbol: &Symbol, function: Option<&str>) -> SymbolInformation {
    SymbolInformation {
        name: symbol.name.clone(),
        kind: if function.is_some() { BLOCK } else { SymbolKind::FUNCTION },
        tags: None,
        deprecated: None,
        location: view.location(symbol.span),
        container_name: function.map(str::to_owned),
    }
}

pub(super) fn folding_ranges(view: &View) -> Option<Vec<FoldingRange>> {
    let text = &view.document.text;
    let convert = |fold: folding::Fold| FoldingRange {
        start_line: text.line(fold.span.start),
        end_line: text.line(fold.span.end),
        kind: fold.is_comment.then_some(FoldingRangeKind::Comment),
        ..Default::default()
    };
    Some(folding::folds(&view.snapshot).into_iter().take(MAX_ITEMS).map(convert).collect())
}

/// The graph of the function at `position`, or else of the first.
pub(super) fn graph(view: &View, position: Option<Position>) -> Option<Result<Value, String>> {
    let snapshot = &view.snapshot;
    let there =
        position.and_then(|position| snapshot.function_at(view.document.text.offset(position)));
    let graph = cfg::graph(there.or_else(|| snapshot.functions().next())?);
    let size = graph.nodes.iter().map(|node| 1 + node.edges.len()).sum();
    if let Err(refusal) = Room::new().reserve(size, "blocks and edges") {
        return Some(Err(refusal));
    }
    let ids = |nodes: &[usize]| nodes.iter().map(|&node| &*graph.nodes[node].id).collect::<Value>();
    let block = |node: &cfg::Node| {
        let edge = |edge: &cfg::Edge| json!({"id": graph.nodes[edge.to].id, "probability": edge.probability});
        json!({
            "id": node.id,
            "label": node.label,
            "range": view.range(node.span),
            "instructions": node.instructions,
            "successors": node.edges.iter().map(edge).collect::<Value>(),
            "unlisted": ids(&node.unlisted),
            "unreached": ids(&node.unreached),
        })
    };
    let blocks: Value = graph.nodes.iter().map(block).collect();
    Some(Ok(json!({"function": graph.function, "dot": graph.to_dot(), "blocks": blocks})))
}
