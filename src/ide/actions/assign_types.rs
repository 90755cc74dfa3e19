//! Gives each foldable SPIR-V instruction the `ASSIGN_TYPE` that selection needs, as LLVM's
//! post-legalizer does.
//!
//! ```diff
//!  # RUN: llc -mtriple=spirv64 %s
//!  ---
//!  name: f
//!  body: |
//!    bb.0:
//!      %float:type(s64) = OpTypeFloat 32
//!      %0:fid(s32) = OpFunctionParameter %float
//! -    %1:_(s32) = G_FADD %0, %0
//! +    %2:fid(s32) = G_FADD %0, %0
//! +    %1:fid(s32) = ASSIGN_TYPE %2(s32), %float
//! ```

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Action, ActionKind, Outcome, Provider, lines, register_syntax};
use crate::base::{Span, TextEdit};
use crate::db;
use crate::ide::fresh_registers::unused_numbers;
use crate::ide::{FunctionView, Snapshot};
use crate::model::{BlockId, Instr, VReg};
use crate::syntax::body::InstrSyntax;
use crate::targets::spirv::applies_to;
use crate::targets::spirv::types::{SpirvTypes, Type, TypeId, opcodes};

inventory::submit!(Provider { name: "assign-types", rank: 40, offer, apply });

fn offer(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    let mut actions = Vec::new();
    for view in snapshot.functions_in(range) {
        let all = lacking(view);
        let is_selected =
            |instr: &Instr<'_>| view.map.instrs[instr.id].whole.shifted(view.offset).meets(range);
        let selected: Vec<_> = all.iter().copied().filter(is_selected).collect();
        let title = match selected.len() {
            0 => None,
            1 => Some("Insert the missing ASSIGN_TYPE".into()),
            count => Some(format!("Insert {count} missing ASSIGN_TYPEs")),
        };
        actions.extend(title.map(|title: String| {
            match guessed_type(view, &selected) {
                None => Action::ready(title, assign(view, &selected, SpirvTypes::certain)),
                Some(ty) => Action::ready(
                    format!("{title}, for `{ty}`"),
                    assign(view, &selected, SpirvTypes::likely),
                )
                .into_guess("may change the meaning"),
            }
        }));
        if is_asking && all.len() > selected.len() {
            let title = format!("Insert every missing ASSIGN_TYPE in {}", view.function.name);
            let action = Action::in_function(title, view, |view| {
                assign(view, &lacking(view), SpirvTypes::certain)
            });
            actions.push(action.of_kind(ActionKind::Source));
        }
    }
    actions
}

fn apply(snapshot: &Snapshot) -> Outcome {
    let mut outcome = Outcome::default();
    for view in snapshot.functions() {
        if !applies_to(view.function) {
            let why = format!("`{}` is not a SPIR-V function", view.function.name);
            outcome.declined.push((view.map.name.shifted(view.offset), why));
        }
        let Outcome { edits, declined } = assign(view, &lacking(view), SpirvTypes::certain);
        outcome.edits.extend(edits);
        outcome.declined.extend(declined);
    }
    outcome
}

/// The foldable instructions whose results no `ASSIGN_TYPE` takes.
fn lacking(view: FunctionView<'_>) -> Vec<Instr<'_>> {
    if !applies_to(view.function) {
        return Vec::new();
    }
    let instrs = view.function.all_instrs();
    let assigns = instrs.clone().filter(|instr| instr.name == "ASSIGN_TYPE");
    let assigned: FxHashSet<_> = assigns.filter_map(|instr| instr.vreg(1)).collect();
    instrs
        .filter(|instr| opcodes::is_foldable(instr.generic) && instr.def_count() == 1)
        .filter(|instr| instr.vreg(0).is_some_and(|result| !assigned.contains(&result)))
        .collect()
}

/// The type of a lone instruction's result, if it is only a guess. Guesses are offered one by one.
fn guessed_type(view: FunctionView<'_>, instrs: &[Instr<'_>]) -> Option<String> {
    let [instr] = instrs else { return None };
    let (known, result) = (db::spirv_types::spirv_types(view.db, view.unit)?, instr.vreg(0)?);
    let ty = known.likely(result).filter(|_| known.certain(result).is_none())?;
    Some(known.types.spell(ty, view.function).to_string())
}

type TypeOf = fn(&SpirvTypes, VReg) -> Option<TypeId>;

fn assign(view: FunctionView<'_>, instrs: &[Instr<'_>], type_of: TypeOf) -> Outcome {
    let known = db::spirv_types::spirv_types(view.db, view.unit).filter(|_| !instrs.is_empty());
    let Some(known) = known else { return Outcome::default() };
    let mut assigner = Assigner::new(view, known);
    let mut declined = Vec::new();
    for &instr in instrs {
        if let Err(why) = assigner.assign(instr, type_of) {
            declined.push((view.map.instrs[instr.id].opcode.shifted(view.offset), why));
        }
    }
    let edits = assigner.finish().into_iter().map(|edit| edit.shifted(view.offset));
    Outcome { edits: edits.collect(), declined }
}

struct Assigner<'s> {
    view: FunctionView<'s>,
    known: &'s SpirvTypes,
    /// The registers that declare types in the entry block, where every block can use them.
    type_registers: FxHashMap<TypeId, String>,
    new_declarations: Vec<String>,
    /// The results that had no class, with the one that they get.
    new_classes: FxHashMap<&'s str, &'static str>,
    fresh: Range<u32>,
    edits: Vec<TextEdit>,
}

impl<'s> Assigner<'s> {
    fn new(view: FunctionView<'s>, known: &'s SpirvTypes) -> Assigner<'s> {
        let function = view.function;
        let declared = function.instrs_in(BlockId::ENTRY).rev().filter_map(|instr| {
            let vreg = instr.vreg(0).filter(|_| opcodes::declares_type(instr))?;
            Some((known.types.declared_by(vreg)?, function.vreg_name(vreg).to_owned()))
        });
        Assigner {
            view,
            known,
            type_registers: declared.collect(),
            new_declarations: Vec::new(),
            new_classes: FxHashMap::default(),
            fresh: unused_numbers(function, function.vregs.indices()),
            edits: Vec::new(),
        }
    }

    fn assign(&mut self, instr: Instr<'s>, type_of: TypeOf) -> Result<(), String> {
        let FunctionView { function, text, map, .. } = self.view;
        let (Some(result), Some(def)) = (instr.vreg(0), instr.operand_ids.get(0)) else {
            return Ok(());
        };
        let (name, register) = (function.vreg_name(result), &function.vregs[result]);
        if !instr.is_resolved() || register.is_tainted || register.has_conflict {
            return Err(format!("a line that mentions `{name}` has an error"));
        }
        if register.def_count > 1 {
            return Err(format!("`{name}` is defined more than once"));
        }
        if instr.is_bundled() {
            return Err("the instruction is in a bundle".into());
        }
        let (Some(ty), Some(llt)) = (type_of(self.known, result), register.ty) else {
            let state =
                if self.known.likely(result).is_some() { "only a guess" } else { "unknown" };
            return Err(format!("the SPIR-V type of `{name}` is {state}"));
        };
        let (type_register, fresh) = self.registers_for(ty)?;
        let class = match register.class() {
            Some(class) => function.env.target.class_name(class),
            None => self.give_class(result, ty),
        };
        let (spans, def) = (map.instrs[instr.id], map.operands[def].whole);
        let syntax = InstrSyntax::parse(text, spans.whole);
        let flags: String = syntax.flags.iter().flat_map(|&flag| [&text[flag], " "]).collect();
        let line =
            format!("{name}:{class}({llt}) = {flags}ASSIGN_TYPE {fresh}({llt}), {type_register}");
        self.edits.push(TextEdit::replace(def, format!("{fresh}:{class}({llt})")));
        self.edits.push(lines::insert_after(text, spans.whole, &line));
        Ok(())
    }

    /// The register that declares `ty`, and a fresh one. On failure nothing new is declared.
    fn registers_for(&mut self, ty: TypeId) -> Result<(String, String), String> {
        const DEEPEST: usize = 8;
        let mut missing = Vec::new();
        if !self.find_missing(ty, DEEPEST, &mut missing) {
            let spelling = self.known.types.spell(ty, self.view.function);
            return Err(format!("`{spelling}` must first be declared in the entry block"));
        }
        if !missing.is_empty() && self.view.function.blocks[BlockId::ENTRY].instrs.is_empty() {
            return Err("the entry block has no instruction to declare a type beside".into());
        }
        if self.fresh.len() <= missing.len() {
            return Err("the function's register numbers are too high to add one".into());
        }
        for ty in missing {
            let (name, declaration) = (self.fresh_name(), self.declaration(ty));
            self.new_declarations.push(format!("{name}:type(s64) = {declaration}"));
            self.type_registers.insert(ty, name);
        }
        Ok((self.type_registers[&ty].clone(), self.fresh_name()))
    }

    /// Lists the undeclared types in `ty`, parts first. False if one cannot be declared here.
    fn find_missing(&self, ty: TypeId, depth: usize, missing: &mut Vec<TypeId>) -> bool {
        if self.type_registers.contains_key(&ty) || missing.contains(&ty) {
            return true;
        }
        let whole = &self.known.types[ty];
        let is_simple =
            whole.bits().is_some() || matches!(whole, Type::Vector(..) | Type::Pointer(..));
        let is_possible = is_simple
            && depth > 0
            && whole.parts().iter().all(|&part| self.find_missing(part, depth - 1, missing));
        missing.push(ty);
        is_possible
    }

    fn declaration(&self, ty: TypeId) -> String {
        match &self.known.types[ty] {
            Type::Int(bits) => format!("OpTypeInt {bits}, 0"),
            Type::Float(bits) => format!("OpTypeFloat {bits}"),
            Type::BrainFloat => "OpTypeFloat 16, 0".into(),
            Type::Vector(lanes, part) => {
                format!("OpTypeVector {}, {lanes}", self.type_registers[part])
            }
            Type::Pointer(class, part) => {
                format!("OpTypePointer {class}, {}", self.type_registers[part])
            }
            _ => "OpTypeBool".into(),
        }
    }

    fn fresh_name(&mut self) -> String {
        format!("%{}", self.fresh.next().expect("the caller has counted them"))
    }

    /// A target instruction takes only registers with classes.
    fn give_class(&mut self, vreg: VReg, ty: TypeId) -> &'static str {
        let FunctionView { db, unit, function, text, .. } = self.view;
        let types = &self.known.types;
        let class = match (&types[types.component(ty)], types.lanes(ty)) {
            (Type::Pointer(..), 0) => "pid",
            (Type::Pointer(..), _) => "vpid",
            (component, 0) if component.is_float() => "fid",
            (component, _) if component.is_float() => "vfid",
            (_, 0) => "iid",
            _ => "vid",
        };
        for &operand in &db::uses(db, unit).uses[vreg] {
            let written = register_syntax(self.view, operand).and_then(|it| it.class);
            let blank = written.filter(|&class| &text[class] == "_");
            self.edits.extend(blank.map(|blank| TextEdit::replace(blank, class)));
        }
        self.new_classes.insert(&function.vreg_name(vreg)[1..], class);
        class
    }

    fn finish(mut self) -> Vec<TextEdit> {
        let FunctionView { function, text, map, .. } = self.view;
        for entry in map.yaml.root().items(text, "registers") {
            let id = entry.get(text, "id").and_then(|id| id.integer(text));
            let class = id.and_then(|id| self.new_classes.get(&*id.to_string()));
            if let (Some(node), Some(&class)) = (entry.get(text, "class"), class) {
                self.edits.push(TextEdit::replace(node.content(), class));
            }
        }
        let mut entry = function.instrs_in(BlockId::ENTRY);
        let last_type = entry.clone().rfind(|&instr| opcodes::declares_type(instr));
        let first = entry.next().map(|instr| map.instrs[instr.id].whole);
        for line in &self.new_declarations {
            self.edits.extend(match last_type {
                Some(instr) => Some(lines::insert_after(text, map.instrs[instr.id].whole, line)),
                None => first.map(|first| lines::insert_before(text, first, line)),
            });
        }
        self.edits
    }
}
