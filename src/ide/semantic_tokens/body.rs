//! Colours for text in the body's syntax.

use rustc_hash::FxHashMap;

use super::{Class, IR_TYPES, Painter, is_sized_type};
use crate::base::Span;
use crate::db;
use crate::ide::FunctionView;
use crate::ide::completion::instr_line::InstrLine;
use crate::model::RegOperand;
use crate::syntax::lexer::{Kind, tokens};
use crate::syntax::lines;

pub(super) fn paint(painter: &mut Painter<'_>, view: FunctionView<'_>, body: Span) {
    let visible = painter.visible(body);
    let is_divergent = |vreg| db::uniformity::is_divergent(view.db, view.unit, vreg);
    for line in lines(view.text, visible).filter(|line| !line.content.starts_with([';', '#'])) {
        let span = line.content_span();
        let opcode = InstrLine::opcode_in(view.text, span);
        let registers = FxHashMap::<u32, RegOperand>::from_iter(
            (view.map.instr_at(opcode.unwrap_or(span).start).into_iter())
                .flat_map(|instr| view.function.instr(instr).registers())
                .map(|(id, register)| (view.map.operands[id].token.start, register)),
        );
        for (token, class) in classify(view, span) {
            let class = if Some(token) == opcode { Class::Opcode } else { class };
            let register = registers.get(&token.start);
            let is_label = class == Class::Block && view.text[token].starts_with("bb.");
            let is_definition = is_label || register.is_some_and(|register| register.is_def());
            let vreg = register.and_then(|register| register.vreg());
            painter.paint_with(token, class, is_definition, vreg.is_some_and(is_divergent));
        }
    }
}

/// The tokens of `span` that have a colour. An opcode passes for a keyword.
pub(super) fn classify(view: FunctionView<'_>, span: Span) -> impl Iterator<Item = (Span, Class)> {
    let mut previous = [Kind::End; 2];
    tokens(view.text, span).filter_map(move |token| {
        let before = previous;
        previous = [before[1], token.kind];
        let word = &view.text[token.span];
        let class = match token.kind {
            Kind::Word => match before {
                [Kind::VirtualRegister | Kind::Word, Kind::Punctuation(b':' | b'.')] => {
                    Class::RegisterClass
                }
                _ if is_sized_type(word, &["s", "p", "i", "f", "bf"])
                    || IR_TYPES.contains(&word) =>
                {
                    Class::Type
                }
                _ if word == "_" || view.function.env.target.mask(word).is_some() => {
                    Class::PhysicalRegister
                }
                [Kind::End, Kind::End] if matches!(word, "successors" | "liveins") => Class::Key,
                _ => Class::Keyword,
            },
            Kind::VirtualRegister | Kind::IrValue => Class::VirtualRegister,
            Kind::PhysicalRegister => Class::PhysicalRegister,
            Kind::SubIndex => Class::RegisterClass,
            Kind::BlockLabel | Kind::Block | Kind::IrBlock => Class::Block,
            Kind::StackObject | Kind::FixedStackObject | Kind::Constant | Kind::JumpTable => {
                Class::Object
            }
            Kind::Global | Kind::ExternalSymbol | Kind::McSymbol => Class::Global,
            Kind::Metadata | Kind::MetadataKeyword => Class::Metadata,
            Kind::Integer | Kind::Hex | Kind::Float => Class::Number,
            Kind::Unclosed if word.starts_with("/*") => Class::Comment,
            Kind::String | Kind::IrConstant | Kind::Unclosed => Class::String,
            Kind::End | Kind::ColonColon | Kind::Punctuation(_) | Kind::Unknown => return None,
        };
        Some((token.span, class))
    })
}
