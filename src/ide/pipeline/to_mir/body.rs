//! A dump's blocks in MIR's spelling, without their references to the IR.

use std::fmt::Write;

use super::Writer;
use crate::base::{Span, line_at};
use crate::model::{BlockId, Instr, OperandId, OperandKind, Reg, RegOperand};
use crate::syntax::body::{BodyLine, InstrSyntax, RegisterSyntax, Statement};
use crate::syntax::lexer::{Kind, tokens};
use crate::tables::InstrFlags;

impl<'s> Writer<'s> {
    pub(super) fn body(&mut self) -> String {
        let blocks: Vec<_> =
            self.view.function.blocks.indices().map(|block| self.block(block)).collect();
        blocks.join("\n")
    }

    fn block(&mut self, block: BlockId) -> String {
        let (text, function, spans) =
            (self.view.text, self.view.function, &self.view.map.blocks[block]);
        let mut attributes = Vec::new();
        if let Some(Statement::Label(label)) =
            BodyLine::parse(text, line_at(text, spans.label.start)).statements.first()
        {
            attributes.extend(label.attributes.iter().map(|&span| &text[span]));
        }
        attributes.retain(|attribute| !attribute.contains("%ir-block."));
        let attributes = if attributes.is_empty() {
            String::new()
        } else {
            format!(" ({})", attributes.join(", "))
        };
        let mut body = format!("  bb.{}{attributes}:\n", function.blocks[block].number);
        if spans.successor_lists.is_empty() && !function.inferred_successors(block).0.is_empty() {
            body += "    successors:\n";
        }
        for &list in spans.successor_lists.iter().chain(&spans.live_in_lists) {
            _ = writeln!(body, "    {}", &text[list]);
        }
        for first in function.bundles_in(block) {
            let mut lines = first.bundle().filter_map(|instr| self.instr(instr));
            let Some(head) = lines.next() else { continue };
            _ = match lines.map(|line| format!("      {line}\n")).collect::<String>().as_str() {
                "" => writeln!(body, "    {head}"),
                inside => writeln!(body, "    {head} {{\n{inside}    }}"),
            };
        }
        body
    }

    fn instr(&mut self, instr: Instr<'s>) -> Option<String> {
        let (text, whole) = (self.view.text, self.view.map.instrs[instr.id].whole);
        let syntax = InstrSyntax::parse(text, whole);
        let is_debug = |span: Span| text[span].starts_with("debug-");
        if instr.is_debug() || syntax.trailers.iter().any(|trailer| is_debug(trailer.keyword)) {
            self.note("Debug information is left out.");
        }
        if instr.is_debug() {
            return None;
        }
        let Some(opcode) = syntax.opcode.filter(|_| instr.is_resolved()) else {
            self.note("Some lines could not be read, and are copied as they stand.");
            let globals = tokens(text, whole).filter(|token| token.kind == Kind::Global);
            globals.for_each(|token| self.declare(instr, token.span));
            return Some(text[whole].to_owned());
        };
        let mut operands: Vec<_> =
            instr.operand_ids.iter().filter_map(|id| self.operand(instr, id)).collect();
        let defs: Vec<_> = operands.drain(..syntax.defs.len().min(operands.len())).collect();
        let trailers = syntax
            .trailers
            .iter()
            .filter(|it| !is_debug(it.keyword) && !text[it.whole].contains(['!', '@']));
        operands.extend(trailers.map(|trailer| text[trailer.whole].to_owned()));
        let memory: Vec<_> =
            syntax.memory_operands.iter().map(|&span| self.memory_operand(span)).collect();
        let words = [
            defs.join(", "),
            syntax.equals.map_or("", |_| "=").into(),
            text[syntax.flags.first().unwrap_or(&opcode).to(opcode)].into(),
            operands.join(", "),
            syntax.double_colon.map_or("", |_| "::").into(),
            memory.join(", "),
        ];
        Some(words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
    }

    fn operand(&mut self, instr: Instr<'s>, id: OperandId) -> Option<String> {
        let (function, spans) = (self.view.function, self.view.map.operands[id]);
        let written = &self.view.text[spans.whole];
        Some(match function.operands[id].kind {
            OperandKind::Register(register) => self.register(register, spans.whole)?,
            OperandKind::Mask(mask) => function.env.target.mask_name(mask).into(),
            OperandKind::CustomMask(list) => {
                let registers = function.register_lists[list as usize].iter();
                let names: Vec<_> =
                    registers.map(|&it| function.reg_name(Reg::Physical(it))).collect();
                format!("CustomRegMask({})", names.join(","))
            }
            OperandKind::Immediate(flag) if written.ends_with(']') => flag.to_string(),
            OperandKind::Stack(object) => function.frame.objects[object].spelling(),
            OperandKind::Global(_) => {
                self.declare(instr, spans.token);
                written.into()
            }
            OperandKind::Metadata(_) => {
                self.note("Metadata operands are left out.");
                return None;
            }
            OperandKind::BlockAddress => {
                self.note("A blockaddress needs its IR block, which is not here.");
                written.into()
            }
            OperandKind::Cfi => {
                let written = written.trim_end_matches(',');
                let labelled = written
                    .split_once("<mcsymbol ")
                    .and_then(|(name, rest)| Some((name, rest.split_once('>')?.1)));
                labelled.map_or(written.into(), |(name, arguments)| [name, arguments].concat())
            }
            _ => written.into(),
        })
    }

    fn declare(&mut self, instr: Instr<'s>, global: Span) {
        let name = &self.view.text[global];
        if !name.starts_with("@llvm.") {
            *self.globals.entry(name).or_default() |= instr.is(InstrFlags::CALL);
        }
    }

    /// A dump repeats the class on each use, and leaves the type off some definitions.
    fn register(&self, register: RegOperand, whole: Span) -> Option<String> {
        let (text, syntax) = (self.view.text, RegisterSyntax::parse(self.view.text, whole)?);
        let mut spelling = text[whole.to(syntax.name_and_sub_register())].to_owned();
        let vreg = register.vreg().map(|vreg| &self.view.function.vregs[vreg]);
        let declared = vreg.filter(|vreg| register.is_def() || vreg.def_count == 0);
        if let Some(class) = declared.and(syntax.class) {
            spelling.extend([":", &text[class]]);
        }
        _ = match (syntax.tied_def, declared.and_then(|vreg| vreg.ty)) {
            (Some(def), _) => write!(spelling, "(tied-def {def})"),
            (None, Some(ty)) => write!(spelling, "({ty})"),
            (None, None) => Ok(()),
        };
        Some(spelling)
    }

    fn memory_operand(&mut self, span: Span) -> String {
        let text = self.view.text;
        let all: Vec<_> = tokens(text, span).collect();
        let inside = all.get(1..all.len().saturating_sub(1)).unwrap_or_default();
        let mut parts = Vec::new();
        let mut has_lost_pointee = false;
        for part in inside.split(|token| token.kind == Kind::Punctuation(b',')) {
            let names_ir = |kind| matches!(kind, Kind::IrValue | Kind::IrConstant | Kind::Global);
            let is_preposition = |span: Span| matches!(&text[span], "from" | "into" | "on");
            let mut kept = part;
            if part.iter().any(|token| names_ir(token.kind)) {
                self.note("Memory operands have lost their IR values and alias information.");
                has_lost_pointee = true;
                kept = &part[..part.iter().position(|it| is_preposition(it.span)).unwrap_or(0)];
            }
            let (Some(first), Some(last)) = (kept.first(), kept.last()) else { continue };
            if first.kind == Kind::MetadataKeyword
                || (has_lost_pointee && &text[first.span] == "basealign")
            {
                continue;
            }
            let whole = first.span.to(last.span);
            parts.push(match kept.iter().find(|token| token.kind == Kind::StackObject) {
                Some(object) => {
                    let number = object.number_and_name(text).0;
                    [&text[whole.to(number)], &text[Span { start: object.span.end, ..whole }]]
                        .concat()
                }
                None => text[whole].to_owned(),
            });
        }
        format!("({})", parts.join(", "))
    }
}
