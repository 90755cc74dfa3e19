//! Highlights as the protocol's semantic tokens, using only its standard types.

use lsp_types::*;

use super::positions::Encoding;
use super::worker::View;
use crate::base::Span;
use crate::ide::semantic_tokens::{Class, Highlight, highlights};

const TYPES: [(Class, SemanticTokenType); 15] = [
    (Class::VirtualRegister, SemanticTokenType::VARIABLE),
    (Class::PhysicalRegister, SemanticTokenType::ENUM_MEMBER),
    (Class::RegisterClass, SemanticTokenType::CLASS),
    (Class::Type, SemanticTokenType::TYPE),
    (Class::Opcode, SemanticTokenType::KEYWORD),
    (Class::Keyword, SemanticTokenType::MODIFIER),
    (Class::Block, SemanticTokenType::NAMESPACE),
    (Class::Object, SemanticTokenType::STRUCT),
    (Class::Global, SemanticTokenType::FUNCTION),
    (Class::Metadata, SemanticTokenType::DECORATOR),
    (Class::Key, SemanticTokenType::PROPERTY),
    (Class::Number, SemanticTokenType::NUMBER),
    (Class::String, SemanticTokenType::STRING),
    (Class::Comment, SemanticTokenType::COMMENT),
    (Class::Directive, SemanticTokenType::MACRO),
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

/// Those of `range`, or else of the whole document.
pub(super) fn tokens(view: &View, range: Option<Range>) -> SemanticTokens {
    let (text, document) = (view.snapshot.text(), &view.document.text);
    let span = range.map_or(Span::new(0, text.len()), |range| document.span(range));
    let width = |part: &str| match document.encoding {
        Encoding::Utf16 if !part.is_ascii() => part.encode_utf16().count() as u32,
        _ => part.len() as u32,
    };
    let classes = TYPES.map(|(class, _)| class);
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
            token_type: classes.iter().position(|&class| class == highlight.class).unwrap_or(0)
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
