//! One function's SPIR-V types, interned so that equal types have equal ids, and their spelling.

use std::fmt::Write;
use std::ops::Index;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use spirv::StorageClass;

use super::decode;
use crate::model::{Function, VReg};
use crate::syntax::Llt;

index_vec::define_index_type! {
    #[derive(Default)]
    pub(crate) struct TypeId = u32;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Bool,
    /// Signedness is left out: LLVM declares every integer unsigned.
    Int(u32),
    Float(u32),
    BrainFloat,
    Vector(u32, TypeId),
    Matrix(u32, TypeId),
    /// With its storage class.
    Pointer(u32, TypeId),
    Array(Option<u64>, TypeId),
    RuntimeArray(TypeId),
    Struct(Vec<TypeId>),
    /// The result, then the parameters.
    Function(Vec<TypeId>),
    /// The sampled type, then the numbers of `OpTypeImage`.
    Image(TypeId, Vec<u32>),
    SampledImage(TypeId),
    /// One whose parts do not matter here, such as `sampler`.
    Opaque(String),
    /// Within a recursive type, the type that this register declares.
    Recursion(VReg),
    Unknown,
}

impl Type {
    pub fn parts(&self) -> &[TypeId] {
        match self {
            Type::Vector(_, part)
            | Type::Matrix(_, part)
            | Type::Pointer(_, part)
            | Type::Array(_, part)
            | Type::RuntimeArray(part)
            | Type::Image(part, _)
            | Type::SampledImage(part) => std::slice::from_ref(part),
            Type::Struct(parts) | Type::Function(parts) => parts,
            _ => &[],
        }
    }

    /// The width of a boolean or a number.
    pub fn bits(&self) -> Option<u32> {
        match *self {
            Type::Bool => Some(1),
            Type::Int(bits) | Type::Float(bits) => Some(bits),
            Type::BrainFloat => Some(16),
            _ => None,
        }
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Type::Float(_) | Type::BrainFloat)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Types {
    all: IndexVec<TypeId, Type>,
    ids: FxHashMap<Type, TypeId>,
    is_plain: IndexVec<TypeId, bool>,
    /// What each `OpType*` register declares.
    pub(super) declared: FxHashMap<VReg, TypeId>,
    pub(super) returned: Option<TypeId>,
    /// The function tells the storage classes of unified shared memory apart.
    pub(super) has_shared_memory_classes: bool,
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.all[id]
    }
}

impl Types {
    pub(super) fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(id) = self.find(&ty) {
            return id;
        }
        let is_plain = !matches!(
            ty,
            Type::Pointer(..) | Type::Array(None, _) | Type::Recursion(_) | Type::Unknown
        );
        self.is_plain.push(is_plain && ty.parts().iter().all(|&part| self.is_plain[part]));
        let id = self.all.push(ty.clone());
        self.ids.insert(ty, id);
        id
    }

    pub(super) fn find(&self, ty: &Type) -> Option<TypeId> {
        self.ids.get(ty).copied()
    }

    pub fn declared_by(&self, vreg: VReg) -> Option<TypeId> {
        self.declared.get(&vreg).copied()
    }

    /// The result type of the function's own `OpFunction`.
    pub fn returned(&self) -> Option<TypeId> {
        self.returned
    }

    /// Whether every part of it is known and none is a pointer, which llc casts as it needs.
    pub fn is_plain(&self, id: TypeId) -> bool {
        self.is_plain[id]
    }

    /// The type itself, in place of a reference back to it.
    pub fn unrolled(&self, id: TypeId) -> TypeId {
        match self[id] {
            Type::Recursion(vreg) => self.declared_by(vreg).unwrap_or(id),
            _ => id,
        }
    }

    /// The component of a vector; any other type is its own.
    pub fn component(&self, id: TypeId) -> TypeId {
        match self[id] {
            Type::Vector(_, component) => component,
            _ => id,
        }
    }

    /// 0 unless it is a vector.
    pub fn lanes(&self, id: TypeId) -> u32 {
        match self[id] {
            Type::Vector(lanes, _) => lanes,
            _ => 0,
        }
    }

    pub fn pointee(&self, id: TypeId) -> Option<TypeId> {
        match self[id] {
            Type::Pointer(_, pointee) => Some(self.unrolled(pointee)),
            _ => None,
        }
    }

    /// `component`, or a vector of it if `llt` is one.
    pub(super) fn shaped(&mut self, component: TypeId, llt: Llt) -> TypeId {
        match llt.lanes {
            0 => component,
            lanes => self.intern(Type::Vector(lanes.into(), component)),
        }
    }

    /// Odd widths need an extension, which shows in the function declaring such a type.
    pub(super) fn integer(&mut self, bits: u32) -> TypeId {
        let widened = match bits {
            1 => Type::Bool,
            2..=64 => Type::Int(bits.next_power_of_two().max(8)),
            _ => Type::Int(bits),
        };
        self.find(&Type::Int(bits)).filter(|_| bits > 1).unwrap_or_else(|| self.intern(widened))
    }

    pub(super) fn pointer(&mut self, address_space: u32, pointee: TypeId) -> Option<TypeId> {
        let class = match address_space {
            0 => StorageClass::Function,
            5 if self.has_shared_memory_classes => StorageClass::DeviceOnlyALTERA,
            6 if self.has_shared_memory_classes => StorageClass::HostOnlyALTERA,
            1 | 5 | 6 => StorageClass::CrossWorkgroup,
            2 => StorageClass::UniformConstant,
            3 => StorageClass::Workgroup,
            4 => StorageClass::Generic,
            7 => StorageClass::Input,
            8 => StorageClass::Output,
            9 => StorageClass::CodeSectionINTEL,
            10 => StorageClass::Private,
            11 => StorageClass::StorageBuffer,
            12 => StorageClass::Uniform,
            13 => StorageClass::PushConstant,
            _ => return None,
        };
        Some(self.intern(Type::Pointer(class as u32, pointee)))
    }

    /// As in `ptr<Function, vec<4, f32>>`. The rest of a very long one is left out, as `...`.
    pub fn spell(&self, id: TypeId, function: &Function) -> String {
        let mut text = String::new();
        self.spell_into(id, function, &mut text);
        text
    }

    /// Each level adds text, so the limit on length also bounds the recursion.
    fn spell_into(&self, id: TypeId, function: &Function, text: &mut String) {
        const LONGEST: usize = 600;
        let _ = match &self[id] {
            Type::Void => return text.push_str("void"),
            Type::Bool => return text.push_str("bool"),
            Type::Int(bits) => return text.push_str(&format!("i{bits}")),
            Type::Float(bits) => return text.push_str(&format!("f{bits}")),
            Type::BrainFloat => return text.push_str("bf16"),
            Type::Opaque(name) => return text.push_str(name),
            Type::Recursion(vreg) => return text.push_str(function.vreg_name(*vreg)),
            Type::Unknown => return text.push('?'),
            Type::Vector(lanes, _) => write!(text, "vec<{lanes}, "),
            Type::Matrix(columns, _) => write!(text, "matrix<{columns}, "),
            Type::Pointer(class, _) => write!(text, "ptr<{}, ", decode::storage_class(*class)),
            Type::Array(Some(length), _) => write!(text, "array<{length}, "),
            Type::Array(None, _) => write!(text, "array<?, "),
            Type::RuntimeArray(_) => write!(text, "runtime_array<"),
            Type::Struct(_) => write!(text, "struct<"),
            Type::Function(_) => write!(text, "function<"),
            Type::Image(_, numbers) => write!(text, "image<{}, ", decode::image_traits(numbers)),
            Type::SampledImage(_) => write!(text, "sampled_image<"),
        };
        for (index, &part) in self[id].parts().iter().enumerate() {
            if index > 0 {
                text.push_str(", ");
            }
            if text.len() > LONGEST {
                text.push_str("...");
                break;
            }
            self.spell_into(part, function, text);
        }
        text.push('>');
    }
}
