//! What the YAML declares for the body to use: registers, stack objects, constants and so on.
//! Values of the wrong shape have their errors already, and are passed over.

use super::{Reader, codes};
use crate::model::{Constraint, Fault, Properties, StackKind, StackObject, Text};
use crate::syntax::Change;
use crate::syntax::lexer::{Kind, tokens};
use crate::syntax::schema;
use crate::syntax::schema::Numbered;
use crate::syntax::yaml::{Node, NodeKind};
use crate::tables::PhysReg;

impl Reader<'_> {
    pub(super) fn declarations(&mut self, root: Node<'_>) {
        let text = self.text;
        let is_set = |map: Node<'_>, key| {
            map.get(text, key).and_then(|node| node.boolean(text)) == Some(true)
        };
        self.function.properties = Properties {
            tracks_liveness: is_set(root, "tracksRegLiveness"),
            legalized: is_set(root, "legalized"),
            banks_selected: is_set(root, "regBankSelected"),
            selected: is_set(root, "selected"),
            failed_isel: is_set(root, "failedISel"),
            tracks_debug_values: is_set(root, "tracksDebugUserValues"),
            ..Properties::default()
        };
        for entry in root.children() {
            match &text[entry.key()] {
                "registers" => entry.children().for_each(|item| self.declare_register(item)),
                "fixedStack" => entry
                    .children()
                    .for_each(|item| self.declare_object(item, Numbered::FixedStackObject)),
                "stack" => entry
                    .children()
                    .for_each(|item| self.declare_object(item, Numbered::StackObject)),
                "constants" => entry.children().for_each(|item| self.declare_constant(item)),
                "jumpTable" => entry.items(text, "entries").for_each(|item| {
                    self.declare_id(item, Numbered::JumpTable);
                }),
                "machineMetadataNodes" => {
                    entry.children().for_each(|item| self.declare_metadata(item))
                }
                "machineFunctionInfo" => self.keep_target_info(entry, Text::default()),
                "calleeSavedRegisters" => {
                    let registers = entry.children().filter_map(|item| self.register_in(item));
                    self.function.frame.callee_saved = Some(registers.collect());
                }
                "frameInfo" => {
                    let frame = &mut self.function.frame;
                    frame.adjusts_stack = is_set(entry, "adjustsStack");
                    frame.saves_are_final |= is_set(entry, "isCalleeSavedInfoValid");
                    frame.stack_size = number(entry, text, "stackSize").unwrap_or(0);
                    frame.max_alignment = number(entry, text, "maxAlignment").unwrap_or(0);
                    frame.may_need_pointer |= may_need_frame_pointer(entry, text);
                }
                "hasEHFunclets" | "callsEHReturn" | "callsUnwindInit" => {
                    self.function.frame.may_need_pointer |= entry.boolean(text) == Some(true);
                }
                _ => {}
            }
        }
    }

    fn declare_id(&mut self, item: Node<'_>, kind: Numbered) -> Option<u32> {
        let id = number(item, self.text, "id")?;
        let span = item.get(self.text, "id")?.span();
        let Some(&first) = self.ids.get(&(kind, id)) else {
            self.ids.insert((kind, id), span);
            return Some(id);
        };
        let message = format!("`{}{id}` is declared twice", kind.prefix());
        self.add(
            Fault::new(codes::DUPLICATE_DEFINITION, span, message)
                .see(first, "first declared here"),
        );
        None
    }

    fn declare_register(&mut self, item: Node<'_>) {
        let Some(id) = self.declare_id(item, Numbered::VirtualRegister) else { return };
        let vreg = self.numbered_vreg(id, self.ids[&(Numbered::VirtualRegister, id)]);
        let Some(class) =
            item.get(self.text, "class").filter(|class| class.scalar(self.text).is_some())
        else {
            return self.function.vregs[vreg].is_tainted = true;
        };
        self.constrain(vreg, class.content());
        let preferred =
            item.get(self.text, "preferred-register").filter(|node| !node.content().is_empty());
        if let Some(preferred) = preferred.filter(|_| self.function.vregs[vreg].is_generic()) {
            self.report(
                codes::INVALID_VALUE,
                preferred.span(),
                "only a register with a class can have a preferred register",
            );
        }
        let may_have_flags = self.env().conventions.has_register_flags
            || self.function.vregs[vreg].constraint == Constraint::Unknown;
        if let Some(flag) = item
            .items(self.text, "flags")
            .find(|flag| &self.text[flag.content()] == "WWM_REG" && !may_have_flags)
        {
            self.report(
                codes::INVALID_VALUE,
                flag.span(),
                format!("{} has no register flags", self.env().target.name()),
            );
        }
    }

    fn declare_object(&mut self, item: Node<'_>, list: Numbered) {
        let text = self.text;
        let value = |key| item.get(text, key).map_or("", |node| &text[node.content()]);
        let is_fixed = list == Numbered::FixedStackObject;
        let kind = match value("type") {
            "spill-slot" => StackKind::SpillSlot,
            "variable-sized" => StackKind::VariableSized,
            _ => StackKind::Default,
        };
        let forbidden: &[&str] = match (is_fixed, kind) {
            (true, StackKind::SpillSlot) => &["isImmutable", "isAliased"],
            (false, StackKind::VariableSized) => &["size"],
            _ => &[],
        };
        for entry in forbidden.iter().filter_map(|key| item.get(text, key)) {
            let message =
                format!("a {} object takes no {}", value("type"), self.quote(entry.key()));
            self.report(codes::UNKNOWN_KEY, entry.key(), message);
        }
        if !is_fixed
            && kind != StackKind::VariableSized
            && value("size").is_empty()
            && self.function.header_is_resolved
        {
            self.missing_key(item, "size");
        }
        if let Some(stack) = item.get(text, "stack-id") {
            self.check_stack_id(stack);
        }
        let Some(id) = self.declare_id(item, list) else { return };
        let name = item.get(text, "name").and_then(|name| name.scalar(text)).unwrap_or_default();
        let object = StackObject {
            id,
            is_fixed,
            name: self.function.keep(&name),
            kind,
            offset: number(item, text, "offset").unwrap_or(0),
            size: number(item, text, "size").unwrap_or(0),
            alignment: number(item, text, "alignment").unwrap_or(1),
            stack: Some(value("stack-id"))
                .filter(|id| !matches!(*id, "" | "default"))
                .map(|id| self.function.keep(id)),
            saved_register: item
                .get(text, "callee-saved-register")
                .and_then(|node| self.register_in(node)),
            is_restored: item.get(text, "callee-saved-restored").and_then(|it| it.boolean(text))
                != Some(false),
        };
        self.function.frame.saves_are_final |= !value("callee-saved-register").is_empty();
        self.stack_objects.insert((list, id), self.function.frame.objects.push(object));
    }

    fn check_stack_id(&mut self, node: Node<'_>) {
        let backend = self.env().target.name();
        let id = &self.text[node.content()];
        match id {
            "scalable-predicate-vector" => self.require(Change::PredicateStackId, node.content()),
            "avr-align" => self.require(Change::AvrStackId, node.content()),
            _ => {}
        }
        // The schema's check reports a name that no target has.
        let is_supported = id == "default"
            || !schema::STACK_IDS.contains(&id)
            || self.env().conventions.stack_ids.contains(&id);
        if !is_supported && self.env().knows_target() {
            self.report(
                codes::INVALID_VALUE,
                node.span(),
                format!("{backend} has no {} stack", self.quote(node.content())),
            );
        }
    }

    fn declare_constant(&mut self, item: Node<'_>) {
        self.declare_id(item, Numbered::Constant);
        let flag = item
            .get(self.text, "isTargetSpecific")
            .filter(|flag| flag.boolean(self.text) == Some(true));
        let value = item.get(self.text, "value");
        if let Some(flag) = flag {
            let fault = Fault::new(
                codes::INVALID_VALUE,
                flag.span(),
                "llc cannot read a target-specific constant back",
            );
            self.add(fault.see(value.unwrap_or(flag).label(), "its value"));
        } else if value.is_none() && self.function.header_is_resolved {
            self.missing_key(item, "value");
        }
    }

    fn declare_metadata(&mut self, item: Node<'_>) {
        let Some(token) =
            tokens(self.text, item.content()).next().filter(|token| token.kind == Kind::Metadata)
        else {
            return;
        };
        if self.text[token.number_and_name(self.text).0]
            .parse()
            .is_ok_and(|id| !self.machine_metadata.insert(id))
        {
            self.report(
                codes::DUPLICATE_DEFINITION,
                token.span,
                format!("{} is defined twice", self.quote(token.span)),
            );
        }
    }

    fn keep_target_info(&mut self, node: Node<'_>, mut key: Text) {
        if !node.key().is_empty() {
            key = self.function.keep(&self.text[node.key()]);
        }
        if matches!(node.kind(), NodeKind::Plain | NodeKind::Quoted) {
            let value = self.function.keep(&self.text[node.content()]);
            self.function.target_info.push((key, value));
        }
        node.children().for_each(|child| self.keep_target_info(child, key));
    }

    /// The physical register that a string names. Errors in it are left to `references`.
    pub(super) fn register_in(&self, node: Node<'_>) -> Option<PhysReg> {
        self.env().target.register(self.text[node.content()].strip_prefix('$')?)
    }
}

fn may_need_frame_pointer(frame_info: Node<'_>, text: &str) -> bool {
    frame_info.children().any(|entry| match &text[entry.key()] {
        "isFrameAddressTaken"
        | "isReturnAddressTaken"
        | "hasStackMap"
        | "hasPatchPoint"
        | "hasOpaqueSPAdjustment" => entry.boolean(text) == Some(true),
        "framePointerPolicy" => &text[entry.content()] != "none",
        "maxAlignment" => entry.integer(text).is_some_and(|bytes| bytes > 16),
        // The largest value means that it has not been computed.
        "maxCallFrameSize" => {
            entry.integer(text).is_some_and(|bytes| (256..u32::MAX.into()).contains(&bytes))
        }
        _ => false,
    })
}

pub(super) fn number<T: TryFrom<i128>>(map: Node<'_>, text: &str, key: &str) -> Option<T> {
    map.get(text, key)?.integer(text)?.try_into().ok()
}
