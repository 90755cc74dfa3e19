//! Memory operands, and what the frame declares.

use super::Site;
use super::markdown::{Card, code};
use crate::base::counted;
use crate::model::{
    Function, MemoryFlags, MemoryOperand, Ordering, Pointee, Reg, StackKind, StackObject,
};
use crate::syntax::log::DumpHeader;
use crate::syntax::schema::Numbered;

pub(super) fn memory_operand(function: &Function, memory: &MemoryOperand) -> Card {
    let mut card = Card::default();
    let verb =
        match (memory.flags.contains(MemoryFlags::LOAD), memory.flags.contains(MemoryFlags::STORE))
        {
            (true, true) => "Reads and writes",
            (true, false) => "Reads",
            (false, _) => "Writes",
        };
    match memory.ty {
        Some(ty) if ty.has_known_size() => {
            let scale = if ty.scalable { " times vscale" } else { "" };
            card.line(format_args!(
                "{verb} {}{scale} of memory, as {}",
                counted(ty.bytes() as usize, "byte"),
                code(&ty.to_string())
            ));
        }
        _ => card.line(format_args!("{verb} memory of unknown size")),
    }
    let base = match memory.pointee {
        Pointee::Unspecified => None,
        Pointee::Stack(object) => Some(function.frame.objects[object].spelling()),
        Pointee::IrValue(name) => Some(format!("%ir.{}", &function[name])),
        Pointee::Global(name) => Some(format!("@{}", &function[name])),
        Pointee::IrConstant(text) => Some(function[text].into()),
        Pointee::Pseudo(name) => Some(name.into()),
    };
    card.names(
        "at",
        base.map(|base| match memory.offset {
            0 => base,
            ..0 => format!("{base} - {}", memory.offset.unsigned_abs()),
            1.. => format!("{base} + {}", memory.offset),
        }),
    );
    if let Some(space) = memory.address_space.filter(|&space| space != 0) {
        let name = function
            .env
            .conventions
            .address_space_name(space)
            .map_or(String::new(), |name| format!(" ({name})"));
        card.item("address space", format_args!("{space}{name}"));
    }
    if let Some(bytes) = memory.alignment {
        card.item("alignment", counted(bytes as usize, "byte"));
    }
    card.names(
        "atomic",
        Ordering::KEYWORDS.iter().filter(|each| Some(each.1) == memory.ordering).map(|each| each.0),
    );
    card.names(
        "flags",
        MemoryFlags::KEYWORDS
            .iter()
            .filter(|each| memory.flags.contains(each.1))
            .map(|each| each.0),
    );
    card
}

/// A stack object, constant or jump table.
pub(super) fn frame_entry(site: Site<'_>, kind: Numbered, id: u32) -> Option<Card> {
    let (function, text) = (site.view.function, site.view.text);
    let mut card = Card::showing(&format!("{}{id}", kind.prefix()));
    match kind {
        Numbered::JumpTable => {
            let (_, blocks) = function.jump_tables.iter().find(|table| table.0 == id)?;
            card.line(format_args!("Jump table of {}", counted(blocks.len(), "block")));
            card.names("leads to", blocks.iter().map(|&block| function.block_name(block)));
        }
        Numbered::Constant if function.is_dump => {
            let mut entries = DumpHeader::parse(text).entries.into_iter();
            let entry = entries.find(|entry| (entry.kind, entry.id) == (kind, id))?;
            card.line(format_args!("Constant-pool entry {}", code(entry.constant())));
        }
        Numbered::Constant => {
            let has_id = |entry: &crate::syntax::yaml::Node<'_>| {
                entry.get(text, "id").and_then(|id| id.integer(text)) == Some(id.into())
            };
            let value = site
                .view
                .map
                .yaml
                .root()
                .items(text, kind.key())
                .find(has_id)?
                .get(text, "value")?
                .scalar(text)?;
            card.line(format_args!("Constant-pool entry {}", code(&value)));
        }
        _ => {
            let is_fixed = kind == Numbered::FixedStackObject;
            stack_object(
                function,
                function
                    .frame
                    .objects
                    .iter()
                    .find(|each| (each.id, each.is_fixed) == (id, is_fixed))?,
                &mut card,
            );
        }
    }
    Some(card)
}

fn stack_object(function: &Function, object: &StackObject, card: &mut Card) {
    let size = counted(object.size as usize, "byte");
    let fixed = if object.is_fixed { ", at a fixed offset" } else { "" };
    match object.kind {
        StackKind::Default => card.line(format_args!("Stack object of {size}{fixed}")),
        StackKind::SpillSlot => card.line(format_args!("Spill slot of {size}{fixed}")),
        StackKind::VariableSized => card.line("Stack object whose size is known only at run time"),
    }
    card.item("offset", object.offset);
    card.item("alignment", counted(object.alignment.max(1) as usize, "byte"));
    card.names("alloca", Some(&function[object.name]).filter(|name| !name.is_empty()));
    card.names("stack", object.stack.map(|stack| &function[stack]));
    card.names(
        "saves",
        object.saved_register.map(|register| function.reg_name(Reg::Physical(register))),
    );
}
