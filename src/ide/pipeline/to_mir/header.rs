//! The YAML for what a dump says before its first block.

use std::fmt::Write;

use super::Writer;
use crate::model::Reg;
use crate::syntax::lexer::is_name_byte;
use crate::syntax::log::{DumpHeader, Entry};
use crate::syntax::schema::Numbered;
use crate::tables::InstrFlags;

impl<'s> Writer<'s> {
    pub(super) fn header(&mut self) -> String {
        let (function, header) = (self.view.function, DumpHeader::parse(self.view.text));
        let is_plain = function.name.bytes().all(is_name_byte) && !function.name.starts_with('-');
        let name = if is_plain { function.name.clone() } else { quoted(&function.name) };
        let mut yaml = format!("name: {name}\n");
        let properties = [
            ("Legalized", "legalized"),
            ("RegBankSelected", "regBankSelected"),
            ("Selected", "selected"),
            ("FailedISel", "failedISel"),
            ("TracksLiveness", "tracksRegLiveness"),
            ("FailsVerification", "failsVerification"),
            ("TracksDebugUserValues", "tracksDebugUserValues"),
        ];
        for (_, key) in properties.into_iter().filter(|(property, _)| header.has(property)) {
            _ = writeln!(yaml, "{key}: true");
        }
        if !header.has("IsSSA") {
            yaml += "isSSA: false\n";
        } else if !header.has("NoPHIs") {
            yaml += "noPhis: false\n";
        }
        let live_ins = function.live_ins.iter().map(|&(register, copy)| {
            // A register that the body no longer mentions has no class.
            let copy = copy.filter(|&copy| function.vregs[copy].def_count > 0);
            let copy = copy.map(|copy| format!(", virtual-reg: '{}'", function.vreg_name(copy)));
            format!(
                "reg: '{}'{}",
                function.reg_name(Reg::Physical(register)),
                copy.unwrap_or_default()
            )
        });
        list(&mut yaml, "liveins", "", live_ins.collect());
        let adjusts_stack = |instr: crate::model::Instr<'_>| {
            instr.is(InstrFlags::CALL) && !instr.is(InstrFlags::RETURN)
        };
        if function.all_instrs().any(adjusts_stack) {
            yaml += "frameInfo:\n  adjustsStack: true\n  hasCalls: true\n";
        }
        for kind in [
            Numbered::FixedStackObject,
            Numbered::StackObject,
            Numbered::Constant,
            Numbered::JumpTable,
        ] {
            let entries = header
                .entries
                .iter()
                .filter(|entry| entry.kind == kind && !entry.value.ends_with("dead"));
            let items: Vec<_> = entries.map(|entry| self.entry(entry)).collect();
            match kind {
                Numbered::JumpTable if !items.is_empty() => {
                    yaml += "jumpTable:\n  kind: block-address\n";
                    list(&mut yaml, "entries", "  ", items);
                }
                _ => list(&mut yaml, kind.key(), "", items),
            }
        }
        yaml
    }

    fn entry(&mut self, entry: &Entry<'s>) -> String {
        let (id, alignment) = (entry.id, entry.number("align").unwrap_or(1));
        let size = entry
            .number("size")
            .map_or("type: variable-sized".into(), |size| format!("size: {size}"));
        if entry.kind != Numbered::Constant && entry.number("id").is_some() {
            self.note("Some frame objects were on another stack: give them their stack-id.");
        }
        match entry.kind {
            Numbered::FixedStackObject => {
                self.note("The offsets of fixed objects are from the stack pointer, which some targets shift.");
                format!(
                    "id: {id}, offset: {}, {size}, alignment: {alignment}",
                    entry.offset().unwrap_or(0)
                )
            }
            Numbered::Constant => {
                format!(
                    "id: {id}, value: {}, alignment: {alignment}",
                    quoted(&self.constant(entry.constant(), alignment))
                )
            }
            Numbered::JumpTable => {
                self.note("The kind of jump table is a guess.");
                let blocks: Vec<_> = entry.value.split_whitespace().map(quoted).collect();
                format!("id: {id}, blocks: [ {} ]", blocks.join(", "))
            }
            _ => {
                self.note("A log does not say which frame objects are spill slots.");
                format!("id: {id}, {size}, alignment: {alignment}")
            }
        }
    }

    /// With a type, which a dump leaves out.
    fn constant(&mut self, value: &'s str, alignment: u64) -> String {
        if let Some((element, _)) = value.strip_prefix('<').and_then(|lanes| lanes.split_once(' '))
        {
            return format!("<{} x {element}> {value}", value.split(", ").count());
        }
        if value.starts_with('@') {
            self.globals.entry(value).or_default();
            return format!("ptr {value}");
        }
        self.note("The types of constants are guessed from their alignment.");
        let is_float = value.parse::<f64>().is_ok() || value.starts_with("0x");
        match (value.get(..3), alignment) {
            _ if value.parse::<i128>().is_ok() => {
                format!("i{} {value}", alignment.saturating_mul(8))
            }
            (Some("0xH"), _) => format!("half {value}"),
            (Some("0xR"), _) => format!("bfloat {value}"),
            (Some("0xK"), _) => format!("x86_fp80 {value}"),
            (Some("0xL"), _) => format!("fp128 {value}"),
            (Some("0xM"), _) => format!("ppc_fp128 {value}"),
            (_, 4) if is_float => format!("float {value}"),
            _ if is_float => format!("double {value}"),
            _ => {
                self.note("Some constants could not be converted, and are 0.");
                format!("i{} 0", alignment.saturating_mul(8))
            }
        }
    }
}

fn list(yaml: &mut String, key: &str, indent: &str, items: Vec<String>) {
    if !items.is_empty() {
        _ = writeln!(yaml, "{indent}{key}:");
    }
    items.iter().for_each(|item| _ = writeln!(yaml, "{indent}  - {{ {item} }}"));
}

fn quoted(value: &str) -> String {
    format!("'{}'", value.replace('\'', "''"))
}
