//! Colours for the IR module.

use super::{Colour, IR_TYPES, Painter, is_sized_type};
use crate::base::Span;
use crate::ide::ModuleView;
use crate::syntax::ir::lexer::{Kind, tokens};

pub(super) fn paint(painter: &mut Painter<'_>, view: ModuleView<'_>) {
    let visible = painter.visible(Span::new(0, view.text.len()));
    let text = &view.text[visible];
    let mut all = tokens(text).peekable();
    let (mut previous, mut awaits_name) = ("", false);
    while let Some(token) = all.next() {
        let word = &text[token.span];
        let is_assigned = all.peek().is_some_and(|next| next.kind == Kind::Punctuation(b'='));
        awaits_name |= matches!(word, "define" | "declare");
        let before = std::mem::replace(&mut previous, word);
        let (colour, is_definition) = match token.kind {
            Kind::Word
                if word
                    .trim_start_matches('-')
                    .starts_with(|first: char| first.is_ascii_digit()) =>
            {
                (Colour::Number, false)
            }
            Kind::Word if is_sized_type(word, &["i"]) || IR_TYPES.contains(&word) => {
                (Colour::Type, false)
            }
            Kind::Word if word == "define" || token.starts_line || before == "=" => {
                (Colour::Opcode, false)
            }
            Kind::Word => (Colour::Keyword, false),
            Kind::Label if matches!(before, "(" | ",") => (Colour::Key, false),
            Kind::Label => (Colour::Block, true),
            Kind::Local if before == "label" => (Colour::Block, false),
            Kind::Local => (Colour::VirtualRegister, is_assigned),
            Kind::Global => (Colour::Global, std::mem::take(&mut awaits_name) || is_assigned),
            Kind::Metadata | Kind::AttributeGroup => (Colour::Metadata, is_assigned),
            Kind::String => (Colour::String, false),
            Kind::Punctuation(_) => continue,
        };
        painter.paint_with(token.span.shifted(visible.start), colour, is_definition, false);
    }
}
