//! The things that a function can name: registers, classes, blocks, objects and IR values.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::shortlist::{LongList, Shortlist};
use super::{Item, ItemKind};
use crate::base::{Sorting, line_at};
use crate::ide::fresh_registers::unused_numbers;
use crate::ide::{FunctionView, Snapshot};
use crate::model::{Constraint, VirtualRegister};
use crate::syntax::Llt;
use crate::syntax::ir::{GlobalKind, Local};
use crate::syntax::lexer::is_name_byte;
use crate::syntax::schema::Numbered;
use crate::tables::{PhysReg, RegClass};

/// What an operand's register must have, as far as that is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Wanted {
    pub class: Option<RegClass>,
    pub ty: Option<Llt>,
}

pub(super) struct Names<'s> {
    pub snapshot: &'s Snapshot,
    pub view: FunctionView<'s>,
    /// In the function's text.
    pub cursor: u32,
    pub shortlist: Shortlist<'s>,
}

impl Names<'_> {
    pub fn keywords<'k>(&mut self, keywords: impl IntoIterator<Item = &'k str>) {
        self.shortlist.offer_all("", keywords, Item::new(ItemKind::Keyword));
    }

    /// Those that fit come first, and among them those last defined above the cursor.
    pub fn registers(&mut self, wanted: Wanted) {
        let target = self.view.function.env.target;
        if wanted.class.is_some() || wanted.ty.is_some() {
            self.virtual_registers(|register| match wanted.class.zip(register.class()) {
                Some((wanted, class)) => target.common_subclass(wanted, class).is_some(),
                None => wanted.ty.zip(register.ty).is_some_and(|(wanted, ty)| wanted.matches(ty)),
            });
        }
        if self.shortlist.typed.starts_with('$') || self.view.function.vregs.is_empty() {
            self.physical_registers(wanted.class);
        } else {
            self.virtual_registers(|_| true);
            self.physical_in_use(wanted.class);
            if !self.shortlist.typed.is_empty() {
                self.physical_registers(wanted.class);
            }
        }
    }

    pub fn virtual_registers(&mut self, fits: impl Fn(&VirtualRegister) -> bool) {
        let FunctionView { function, map, .. } = self.view;
        let (target, cursor) = (function.env.target, self.cursor);
        if self.shortlist.typed_name("%").is_none() {
            return;
        }
        let line = line_at(self.view.text, cursor).start;
        let start =
            |register: &VirtualRegister| Some(map.operands[register.first_def?].token.start);
        let above = function
            .vregs
            .iter_enumerated()
            .rev()
            .filter(|(_, each)| start(each).is_some_and(|start| start < line));
        for (vreg, register) in above.chain(function.vregs.iter_enumerated()) {
            if self.shortlist.is_full() {
                break;
            }
            // Neither what is being typed nor this line's own result is worth offering.
            let first_mention = start(register).unwrap_or(map.vregs[vreg].start);
            if (line..=cursor).contains(&first_mention) && register.def_count <= 1 {
                continue;
            }
            self.shortlist.offer_if("%", function.vreg_name(vreg).trim_start_matches('%'), || {
                let constraint = match register.constraint {
                    _ if !fits(register) => return None,
                    Constraint::Class(class) => target.class_name(class),
                    Constraint::Bank(bank) => target.bank_name(bank),
                    Constraint::Generic => "_",
                    Constraint::Unknown => "",
                };
                let ty = register.ty.map(|ty| format!("({ty})")).unwrap_or_default();
                Some(Item::new(ItemKind::VirtualRegister).detail(format!("{constraint}{ty}")))
            });
        }
    }

    pub fn fresh_register(&mut self) {
        let FunctionView { function, map, .. } = self.view;
        let others = function.vregs.indices().filter(|&vreg| !map.vregs[vreg].touches(self.cursor));
        let Some(fresh) = unused_numbers(function, others).next() else { return };
        let fresh = fresh.to_string();
        self.shortlist
            .offer("%", &fresh, || Item::new(ItemKind::VirtualRegister).detail("a new register"));
    }

    pub fn physical_registers(&mut self, class: Option<RegClass>) {
        let target = self.view.function.env.target;
        if self.shortlist.typed_name("$").is_none() {
            return;
        }
        self.physical_in_use(class);
        if let Some(class) = class {
            target.members(class).for_each(|register| self.physical(register));
            self.physical_in_use(None);
        }
        self.shortlist.offer("$", "noreg", || Item::new(ItemKind::PhysicalRegister));
        let view = self.view;
        self.shortlist.offer_list("$", LongList::Registers(target), |name| {
            physical_item(view, target.register(name).unwrap_or(PhysReg::NONE))
        });
    }

    fn physical_in_use(&mut self, class: Option<RegClass>) {
        let function = self.view.function;
        if self.shortlist.typed_name("$").is_none() || self.shortlist.is_full() {
            return;
        }
        let live_ins = function.blocks.iter().flat_map(|block| block.live_ins.iter().copied());
        let operands = function.operands.iter().filter_map(|operand| operand.reg()?.physical());
        let mut seen = FxHashSet::default();
        for register in live_ins.chain(operands).filter(|&register| seen.insert(register)) {
            if class.is_none_or(|class| function.env.target.contains(class, register)) {
                self.physical(register);
            }
        }
    }

    pub fn physical(&mut self, register: PhysReg) {
        let view = self.view;
        self.shortlist.offer("$", view.function.env.target.register_name(register), || {
            physical_item(view, register)
        });
    }

    /// `first` is the class that the instruction asks for.
    pub fn classes_and_banks(&mut self, first: Option<RegClass>) {
        let function = self.view.function;
        let (target, subtarget) = (function.env.target, function.env.subtarget);
        let offer_class = |shortlist: &mut Shortlist<'_>, class| {
            let detail = || {
                subtarget
                    .class_bits(class)
                    .map_or("class".into(), |bits| format!("class, {bits} bits"))
            };
            shortlist.offer("", target.class_name(class), || {
                Item::new(ItemKind::RegisterClass).detail(detail())
            });
        };
        let mut seen = FxHashSet::default();
        let in_use = function
            .vregs
            .iter()
            .filter_map(VirtualRegister::class)
            .filter(|&class| seen.insert(class));
        first.into_iter().chain(in_use).for_each(|class| offer_class(&mut self.shortlist, class));
        self.shortlist
            .offer("", "_", || Item::new(ItemKind::RegisterClass).detail("no class or bank"));
        let banks = target.banks().map(|bank| target.bank_name(bank));
        self.shortlist.offer_all("", banks, Item::new(ItemKind::RegisterClass).detail("bank"));
        let mut classes: Vec<_> = target.classes().collect();
        classes.order_by_key(|&class| target.class_name(class).len());
        classes.into_iter().for_each(|class| offer_class(&mut self.shortlist, class));
    }

    /// Those that the registers of `class` have come first, and simple ones before compounds.
    pub fn sub_indices(&mut self, sigil: &str, class: Option<RegClass>) {
        let subtarget = self.view.function.env.subtarget;
        let mut indices: Vec<_> = subtarget.sub_indices().collect();
        indices.order_by_key(|&index| {
            let fits = class
                .is_some_and(|class| subtarget.sub_class_with_sub_index(class, index).is_some());
            let parts = subtarget.sub_index_name(index).split('_').count();
            (Reverse(fits), parts, Reverse(subtarget.sub_index_bits(index)))
        });
        for index in indices {
            self.shortlist.offer(sigil, subtarget.sub_index_name(index), || {
                let bits = subtarget.sub_index_offset(index).zip(subtarget.sub_index_bits(index));
                let detail = bits.map(|(offset, bits)| format!("{bits} bits from bit {offset}"));
                Item::new(ItemKind::RegisterClass).detail(detail.unwrap_or_default())
            });
        }
    }

    pub fn types(&mut self) {
        const COMMON: &[&str] =
            &["s32", "s64", "s1", "s8", "s16", "s128", "p0", "<2 x s32>", "<4 x s32>", "<2 x s64>"];
        let mut seen = FxHashSet::default();
        let in_use = self
            .view
            .function
            .vregs
            .iter()
            .filter_map(|register| register.ty)
            .filter(|&ty| seen.insert(ty));
        let in_use: Vec<_> = in_use.map(|ty| ty.to_string()).collect();
        let names = in_use.iter().map(String::as_str).chain(COMMON.iter().copied());
        self.shortlist.offer_all("", names, Item::new(ItemKind::Type));
    }

    pub fn blocks(&mut self) {
        let function = self.view.function;
        if self.shortlist.typed_name("%bb.").is_none() {
            return;
        }
        for block in function.blocks.iter() {
            if self.shortlist.is_full() {
                break;
            }
            let describe = || Item::new(ItemKind::Block).detail(&function[block.name]);
            self.shortlist.offer("%bb.", &block.number.to_string(), describe);
        }
    }

    pub fn stack_objects(&mut self) {
        let function = self.view.function;
        for object in function.frame.objects.iter() {
            let kind =
                if object.is_fixed { Numbered::FixedStackObject } else { Numbered::StackObject };
            self.shortlist.offer(kind.prefix(), &object.id.to_string(), || {
                let detail = format!("{} {} bytes", &function[object.name], object.size);
                Item::new(ItemKind::Object).detail(detail.trim_start())
            });
        }
    }

    pub fn constants_and_jump_tables(&mut self) {
        let FunctionView { text, function, map, .. } = self.view;
        for constant in map.yaml.root().items(text, Numbered::Constant.key()) {
            let field = |key| constant.get(text, key).and_then(|node| node.scalar(text));
            if let Some(id) = field("id") {
                let describe =
                    || Item::new(ItemKind::Object).detail(field("value").unwrap_or_default());
                self.shortlist.offer(Numbered::Constant.prefix(), &id, describe);
            }
        }
        for (id, _) in &function.jump_tables {
            self.shortlist.offer(Numbered::JumpTable.prefix(), &id.to_string(), || {
                Item::new(ItemKind::Object)
            });
        }
    }

    pub fn ir_locals(&mut self, sigil: &str, is_wanted: impl Fn(Local) -> bool) {
        let Some(ir) =
            self.view.function.ir.as_ref().filter(|_| self.shortlist.typed_name(sigil).is_some())
        else {
            return;
        };
        let wanted =
            ir.named.iter().filter(|&(_, &local)| is_wanted(local)).map(|(name, _)| &**name);
        self.shortlist.offer_all(sigil, sorted_plain_names(wanted), Item::new(ItemKind::Object));
    }

    pub fn globals(&mut self, sigil: &str, is_wanted: impl Fn(GlobalKind) -> bool) {
        let names = match self.snapshot.module_for(self.view.offset) {
            Some(view) => {
                let globals =
                    view.module.globals.values.iter().filter(|&(_, &kind)| is_wanted(kind));
                sorted_plain_names(globals.map(|(name, _)| &**name))
            }
            None => sorted_plain_names(self.snapshot.functions().map(|view| &*view.function.name)),
        };
        self.shortlist.offer_all(sigil, names, Item::new(ItemKind::Global));
    }

    pub fn metadata(&mut self) {
        let module = self.snapshot.module_for(self.view.offset);
        let mut numbers: Vec<_> =
            module.iter().flat_map(|view| view.module.globals.metadata.keys()).collect();
        numbers.order();
        for number in numbers {
            self.shortlist.offer("!", &number.to_string(), || Item::new(ItemKind::Value));
        }
    }

    /// Those that the function uses come first.
    pub fn intrinsics(&mut self) {
        let env = &self.view.function.env;
        let item = Item::new(ItemKind::Global);
        let used = self.view.function.all_instrs().filter_map(|instr| instr.intrinsic());
        let typed = self.shortlist.typed.trim_start_matches('@');
        let used = used.filter(|&name| name != typed && env.llvm.intrinsic(name).is_some());
        self.shortlist.offer_all("@", used, item.clone());
        self.shortlist.offer_list("@", LongList::Intrinsics(env.llvm), |_| item.clone());
    }
}

fn physical_item(view: FunctionView<'_>, register: PhysReg) -> Item {
    let bits = view.function.env.subtarget.register_bits(register);
    Item::new(ItemKind::PhysicalRegister)
        .detail(bits.map(|bits| format!("{bits} bits")).unwrap_or_default())
}

/// Those that need no quotes.
fn sorted_plain_names<'n>(names: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let mut names: Vec<_> =
        names.filter(|name| !name.is_empty() && name.bytes().all(is_name_byte)).collect();
    names.order();
    names
}
