//! Highlights as the protocol's semantic tokens, using only its standard types.

use lsp_types::*;

use super::positions::Encoding;
use super::worker::View;
use crate::base::Span;
use crate::ide::semantic_tokens::{Colour, Highlight, highlights};

const TYPES: [(Colour, SemanticTokenType); 15] = [
    (Colour::VirtualRegister, SemanticTokenType::VARIABLE),
    (Colour::PhysicalRegister, SemanticTokenType::ENUM_MEMBER),
    (Colour::RegisterClass, SemanticTokenType::CLASS),
    (Colour::Type, SemanticTokenType::TYPE),
    (Colour::Opcode, SemanticTokenType::KEYWORD),
    (Colour::Keyword, SemanticTokenType::MODIFIER),
    (Colour::Block, SemanticTokenType::NAMESPACE),
    (Colour::Object, SemanticTokenType::STRUCT),
    (Colour::Global, SemanticTokenType::FUNCTION),
    (Colour::Metadata, SemanticTokenType::DECORATOR),
    (Colour::Key, SemanticTokenType::PROPERTY),
    (Colour::Number, SemanticTokenType::NUMBER),
    (Colour::String, SemanticTokenType::STRING),
    (Colour::Comment, SemanticTokenType::COMMENT),
    (Colour::Directive, SemanticTokenType::MACRO),
];

pub(super) fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(|(_, name)| name).into(),
        token_modifiers: vec![
            SemanticTokenModifier::DEFINITION,
            SemanticTokenModifier::new("divergent"),
        ],
    }
}

/// Nothing for a large log, so that the editor asks for the part that it shows.
pub(super) fn all_tokens(view: &View) -> Option<SemanticTokens> {
    const LARGE_LOG_BYTES: usize = 1 << 20;
    let is_large_log =
        view.snapshot.text().len() > LARGE_LOG_BYTES && view.snapshot.log().is_some();
    (!is_large_log).then(|| tokens(view, None))
}

/// Those of `range`, or else of the whole document.
pub(super) fn tokens(view: &View, range: Option<Range>) -> SemanticTokens {
    let (text, document) = (view.snapshot.text(), &view.document.text);
    let span = range.map_or(Span::new(0, text.len()), |range| document.span(range));
    let width = |part: &str| match document.encoding {
        Encoding::Utf16 if !part.is_ascii() => part.encode_utf16().count() as u32,
        _ => part.len() as u32,
    };
    let colours = TYPES.map(|(colour, _)| colour);
    let (mut previous, mut previous_line) = (None::<u32>, 0);
    let encode = |highlight: Highlight| {
        let start = highlight.span.start;
        let since =
            previous.replace(start).map(|previous| &text[Span { start: previous, end: start }]);
        // Only a line's first token needs the rope.
        let (delta_line, delta_start) = match since.filter(|since| !since.contains(['\n', '\r'])) {
            Some(since) => (0, width(since)),
            None => {
                let Position { line, character } = document.position(start);
                (line - std::mem::replace(&mut previous_line, line), character)
            }
        };
        SemanticToken {
            delta_line,
            delta_start,
            length: width(&text[highlight.span]),
            token_type: colours.iter().position(|&colour| colour == highlight.colour).unwrap_or(0)
                as u32,
            token_modifiers_bitset: u32::from(highlight.is_definition)
                | u32::from(highlight.is_divergent) << 1,
        }
    };
    SemanticTokens {
        result_id: None,
        data: highlights(&view.snapshot, span).into_iter().map(encode).collect(),
    }
}
