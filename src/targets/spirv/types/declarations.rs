//! Reads the `OpType*` instructions, which may come in any order and refer to themselves.

use rustc_hash::FxHashSet;
use spirv::StorageClass;

use super::opcodes::declares_type;
use super::{Type, TypeId, Types};
use crate::model::{Function, GenericOpcode as Op, Instr, InstrId, OperandKind, VReg};

pub(super) fn read(function: &Function) -> Types {
    let mut types = Types::default();
    let mut entered = FxHashSet::default();
    // Pointers go last, so that a recursive struct is cut where it names itself.
    let (pointers, others): (Vec<_>, Vec<_>) = function
        .vregs
        .indices()
        .filter_map(|vreg| Some((vreg, declaration(function, vreg)?)))
        .partition(|(_, instr)| instr.name == "OpTypePointer");
    let roots = others.into_iter().chain(pointers).rev();
    let mut stack: Vec<_> = roots.map(|(vreg, instr)| (vreg, instr, false)).collect();
    while let Some((vreg, instr, has_parts)) = stack.pop() {
        if has_parts {
            let ty = build(instr, &mut types).unwrap_or(Type::Unknown);
            let id = types.intern(ty);
            types.declared.insert(vreg, id);
        } else if entered.insert(vreg) {
            stack.push((vreg, instr, true));
            let parts = parts(instr).flatten();
            stack
                .extend(parts.filter_map(|part| Some((part, declaration(function, part)?, false))));
        }
    }
    // Any later `OpFunction` declares a function that this one calls.
    let header = function.all_instrs().find(|instr| instr.name == "OpFunction");
    types.returned = header.and_then(|header| types.declared_by(header.vreg(1)?));
    types
}

/// The integer in `vreg`, if it is a constant.
pub(super) fn constant(function: &Function, mut vreg: VReg) -> Option<i64> {
    const MOST_COPIES: usize = 8;
    for _ in 0..MOST_COPIES {
        let def = sole_def(function, vreg)?;
        vreg = match (def.name, def.kind(1)?) {
            (_, OperandKind::Integer { value, .. }) if def.generic == Op::G_CONSTANT => {
                return Some(value);
            }
            ("OpConstantNull", _) => return Some(0),
            ("OpConstantI", _) => return Some(def.imm(2)? | def.imm(3).unwrap_or(0) << 32),
            ("COPY" | "ASSIGN_TYPE", _) => def.vreg(1)?,
            _ if def.intrinsic() == Some("llvm.spv.track.constant") => def.vreg(2)?,
            _ => return None,
        };
    }
    None
}

/// Unlike `Function::only_def`, it overlooks unreadable lines that mention the register: the IR
/// translator prints one for nearly every value.
fn sole_def(function: &Function, vreg: VReg) -> Option<Instr<'_>> {
    let register = &function.vregs[vreg];
    Some(function.owner(register.first_def.filter(|_| register.def_count == 1)?))
}

fn declaration(function: &Function, vreg: VReg) -> Option<Instr<'_>> {
    sole_def(function, vreg).filter(|&instr| declares_type(instr) && instr.vreg(0) == Some(vreg))
}

/// Its operands after the result, and those of the lines that continue a long struct.
fn parts(instr: Instr<'_>) -> impl Iterator<Item = Option<VReg>> {
    let following = (instr.id.index() + 1..instr.function.instrs.len())
        .map(move |id| instr.function.instr(InstrId::new(id)))
        .take_while(move |next| {
            instr.name == "OpTypeStruct" && next.name == "OpTypeStructContinuedINTEL"
        });
    let operands = instr.operands().iter().skip(1).chain(following.flat_map(Instr::operands));
    operands.map(|operand| operand.reg()?.vreg())
}

fn build(instr: Instr<'_>, types: &mut Types) -> Option<Type> {
    if !instr.is_resolved() {
        return None;
    }
    let number = |index| u32::try_from(instr.imm(index)?).ok();
    let part = |types: &mut Types, vreg: Option<VReg>| -> TypeId {
        match vreg.filter(|&vreg| declaration(instr.function, vreg).is_some()) {
            Some(vreg) => {
                types.declared_by(vreg).unwrap_or_else(|| types.intern(Type::Recursion(vreg)))
            }
            None => types.intern(Type::Unknown),
        }
    };
    Some(match instr.name.strip_prefix("OpType")? {
        "Void" => Type::Void,
        "Bool" => Type::Bool,
        "Int" => Type::Int(number(1)?),
        "Float" if (number(1), number(2)) == (Some(16), Some(0)) => Type::BrainFloat,
        "Float" => Type::Float(number(1)?),
        "Vector" => Type::Vector(number(2)?, part(types, instr.vreg(1))),
        "Matrix" => Type::Matrix(number(2)?, part(types, instr.vreg(1))),
        "Pointer" => {
            let shared = [StorageClass::DeviceOnlyALTERA, StorageClass::HostOnlyALTERA];
            types.has_shared_memory_classes |=
                shared.map(|class| class as u32).contains(&number(1)?);
            Type::Pointer(number(1)?, part(types, instr.vreg(2)))
        }
        "Array" => {
            let length = instr.vreg(2).and_then(|length| constant(instr.function, length));
            Type::Array(
                length.and_then(|length| length.try_into().ok()),
                part(types, instr.vreg(1)),
            )
        }
        "RuntimeArray" => Type::RuntimeArray(part(types, instr.vreg(1))),
        "Struct" => Type::Struct(parts(instr).map(|vreg| part(types, vreg)).collect()),
        "Function" => Type::Function(parts(instr).map(|vreg| part(types, vreg)).collect()),
        "Image" => Type::Image(part(types, instr.vreg(1)), (2..9).map_while(number).collect()),
        "SampledImage" => Type::SampledImage(part(types, instr.vreg(1))),
        name => opaque(name),
    })
}

/// `DeviceEvent` is spelled `device_event`.
pub(super) fn opaque(name: &str) -> Type {
    let mut spelling = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if follows_lower_case && letter.is_ascii_uppercase() {
            spelling.push('_');
        }
        follows_lower_case = letter.is_ascii_lowercase();
        spelling.push(letter.to_ascii_lowercase());
    }
    Type::Opaque(spelling)
}
