//! Colours for text in the body's syntax.

use rustc_hash::FxHashMap;

use super::{Colour, IR_TYPES, Painter, is_sized_type};
use crate::base::Span;
use crate::db;
use crate::ide::FunctionView;
use crate::model::RegOperand;
use crate::syntax::body::InstrSyntax;
use crate::syntax::body_lines;
use crate::syntax::lexer::{Kind, tokens};
use crate::syntax::log::DumpHeader;

/// What stands between a log's dumps may be anything, and gets no colour.
pub(super) fn paint_dump(painter: &mut Painter<'_>, view: FunctionView<'_>) {
    painter.painted_to = painter.painted_to.max(view.offset);
    painter.paint_with(view.map.name, Colour::Global, true, false);
    for entry in DumpHeader::parse(view.text).entries {
        painter.paint_with(Span::of(entry.label, view.text), Colour::Object, true, false);
    }
    paint(painter, view, view.map.body);
    painter.paint_gap(painter.visible(Span::new(0, view.text.len())).end + view.offset);
}

pub(super) fn paint(painter: &mut Painter<'_>, view: FunctionView<'_>, body: Span) {
    let visible = painter.visible(body);
    let is_divergent = |vreg| db::uniformity::is_divergent(view.db, view.unit, vreg);
    // A `/* comment */` may have begun above what is visible.
    let lines = body_lines(view.text, body, usize::MAX).skip_while(|line| line.end < visible.start);
    for span in lines.take_while(|line| line.start < visible.end) {
        let opcode = InstrSyntax::parse(view.text, span).opcode;
        let registers = FxHashMap::<u32, RegOperand>::from_iter(
            (view.map.instr_at(opcode.unwrap_or(span).start).into_iter())
                .flat_map(|instr| view.function.instr(instr).registers())
                .map(|(id, register)| (view.map.operands[id].token.start, register)),
        );
        for (token, colour) in classify(view, span) {
            let colour = if Some(token) == opcode && colour != Colour::Key {
                Colour::Opcode
            } else {
                colour
            };
            let register = registers.get(&token.start);
            let is_label = colour == Colour::Block && view.text[token].starts_with("bb.");
            let is_definition = is_label || register.is_some_and(|register| register.is_def());
            let vreg = register.and_then(|register| register.vreg());
            painter.paint_with(token, colour, is_definition, vreg.is_some_and(is_divergent));
        }
    }
}

/// The tokens of `span` that have a colour. An opcode gets a keyword's, for the caller to replace.
pub(super) fn classify(view: FunctionView<'_>, span: Span) -> impl Iterator<Item = (Span, Colour)> {
    let mut previous = [Kind::End; 2];
    tokens(view.text, span).filter_map(move |token| {
        let before = previous;
        previous = [before[1], token.kind];
        let word = &view.text[token.span];
        let colour = match token.kind {
            Kind::Word => match before {
                [Kind::VirtualRegister | Kind::Word, Kind::Punctuation(b':' | b'.')] => {
                    Colour::RegisterClass
                }
                _ if is_sized_type(word, &["s", "p", "i", "f", "bf"])
                    || IR_TYPES.contains(&word) =>
                {
                    Colour::Type
                }
                _ if word == "_" || view.function.env.target.mask(word).is_some() => {
                    Colour::PhysicalRegister
                }
                [Kind::End, Kind::End] if matches!(word, "successors" | "liveins") => Colour::Key,
                _ => Colour::Keyword,
            },
            Kind::VirtualRegister | Kind::IrValue => Colour::VirtualRegister,
            Kind::PhysicalRegister => Colour::PhysicalRegister,
            Kind::SubIndex => Colour::RegisterClass,
            Kind::BlockLabel | Kind::Block | Kind::IrBlock => Colour::Block,
            Kind::StackObject | Kind::FixedStackObject | Kind::Constant | Kind::JumpTable => {
                Colour::Object
            }
            Kind::Global | Kind::ExternalSymbol | Kind::McSymbol => Colour::Global,
            Kind::Metadata | Kind::MetadataKeyword => Colour::Metadata,
            Kind::Integer | Kind::Hex | Kind::Float => Colour::Number,
            Kind::Unclosed if word.starts_with("/*") => Colour::Comment,
            Kind::String | Kind::IrConstant | Kind::Unclosed => Colour::String,
            Kind::End | Kind::ColonColon | Kind::Punctuation(_) | Kind::Unknown => return None,
        };
        Some((token.span, colour))
    })
}
