//! The meaning of the raw numbers in SPIR-V instructions: strings, enumerations and masks.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use bitflags::Flags;

use super::constant;
use crate::base::Sorting;
use crate::model::Instr;
use crate::targets::spirv::applies_to;

/// Each run of operands that has a meaning, by their indices, and that meaning.
pub(crate) fn decoded_operands(instr: Instr<'_>) -> Vec<(RangeInclusive<usize>, String)> {
    let mut decoder = Decoder { instr, decoded: Vec::new() };
    if applies_to(instr.function) {
        decoder.decode(instr.name.strip_prefix("Op").unwrap_or_default());
    }
    decoder.decoded.order_by_key(|(operands, _)| *operands.start());
    decoder.decoded
}

pub(super) fn storage_class(number: u32) -> String {
    variant(spirv::StorageClass::from_u32(number)).unwrap_or_else(|| number.to_string())
}

/// What tells an image type from others, as in `2D, arrayed, ReadOnly`.
pub(super) fn image_traits(numbers: &[u32]) -> String {
    let traits = numbers.iter().enumerate().filter_map(|(index, &number)| match (index, number) {
        (0, _) => dimension(number).or(Some(number.to_string())),
        (1, 1) => Some("depth".into()),
        (2, 1) => Some("arrayed".into()),
        (3, 1) => Some("multisampled".into()),
        (4, 1) => Some("sampled".into()),
        (4, 2) => Some("storage".into()),
        (5, 1..) => variant(spirv::ImageFormat::from_u32(number)),
        (6, _) => variant(spirv::AccessQualifier::from_u32(number)),
        _ => None,
    });
    traits.collect::<Vec<_>>().join(", ")
}

fn variant(value: Option<impl Debug>) -> Option<String> {
    value.map(|value| format!("{value:?}"))
}

fn dimension(number: u32) -> Option<String> {
    Some(variant(spirv::Dim::from_u32(number))?.trim_start_matches("Dim").into())
}

/// As the specification writes it: `Volatile|Aligned`.
fn mask<F: Flags<Bits = u32>>(bits: u32) -> Option<String> {
    let camel_case = |(name, _): (&str, F)| -> String {
        let word = |word: &str| match word {
            "EXT" | "KHR" | "INTEL" | "ALTERA" => word.into(),
            _ => {
                word.chars().take(1).chain(word.to_lowercase().chars().skip(1)).collect::<String>()
            }
        };
        name.split('_').map(word).collect()
    };
    let names: Vec<_> = F::from_bits(bits)?.iter_names().map(camel_case).collect();
    Some(if names.is_empty() { "None".into() } else { names.join("|") })
}

struct Decoder<'f> {
    instr: Instr<'f>,
    decoded: Vec<(RangeInclusive<usize>, String)>,
}

impl Decoder<'_> {
    fn decode(&mut self, name: &str) {
        match name {
            "Extension" | "SourceExtension" | "SourceContinued" | "ModuleProcessed" => {
                self.string(0);
            }
            "Name" | "String" | "ExtInstImport" | "TypeOpaque" | "AsmTargetINTEL" => {
                self.string(1);
            }
            "MemberName" => {
                self.string(2);
            }
            "AsmINTEL" => {
                let constraints = self.string(4);
                self.string(constraints);
            }
            "EntryPoint" => {
                self.named(0, spirv::ExecutionModel::from_u32);
                self.string(2);
            }
            "Source" => self.named(0, spirv::SourceLanguage::from_u32),
            "Capability" => self.named(0, spirv::Capability::from_u32),
            "MemoryModel" => {
                self.named(0, spirv::AddressingModel::from_u32);
                self.named(1, spirv::MemoryModel::from_u32);
            }
            "ExecutionMode" | "ExecutionModeId" => self.named(1, spirv::ExecutionMode::from_u32),
            "Decorate" | "DecorateId" | "DecorateString" => self.decoration(1),
            "MemberDecorate" | "MemberDecorateString" => self.decoration(2),
            "TypePointer" | "TypeForwardPointer" => self.named(1, spirv::StorageClass::from_u32),
            "Variable" => self.named(2, spirv::StorageClass::from_u32),
            "GenericCastToPtrExplicit" => self.named(3, spirv::StorageClass::from_u32),
            "TypeFloat" => self.named(2, spirv::FPEncoding::from_u32),
            "TypePipe" => self.named(1, spirv::AccessQualifier::from_u32),
            "TypeImage" => {
                self.word(2, dimension);
                self.named(7, spirv::ImageFormat::from_u32);
                self.named(8, spirv::AccessQualifier::from_u32);
            }
            "ConstantSampler" => {
                self.named(2, spirv::SamplerAddressingMode::from_u32);
                self.named(4, spirv::SamplerFilterMode::from_u32);
            }
            "ConstantF" => self.decoded.extend(float_constant(self.instr)),
            "SpecConstantOp" => self.named(2, spirv::Op::from_u32),
            "Function" => self.word(2, mask::<spirv::FunctionControl>),
            "LoopMerge" => self.word(2, mask::<spirv::LoopControl>),
            "SelectionMerge" => self.word(1, mask::<spirv::SelectionControl>),
            "Store" | "CopyMemory" => self.word(2, mask::<spirv::MemoryAccess>),
            "Load" | "CopyMemorySized" => self.word(3, mask::<spirv::MemoryAccess>),
            "ExtInst" => self.extended_instruction(),
            "ControlBarrier" | "ControlBarrierArriveINTEL" | "ControlBarrierWaitINTEL" => {
                self.named(0, spirv::Scope::from_u32);
                self.scope_and_semantics(1);
            }
            "MemoryBarrier" => self.scope_and_semantics(0),
            "AtomicStore" | "AtomicFlagClear" => self.scope_and_semantics(1),
            "GroupWaitEvents" => self.named(0, spirv::Scope::from_u32),
            _ if name.starts_with("Atomic") => {
                self.scope_and_semantics(3);
                if name.starts_with("AtomicCompareExchange") {
                    self.word(5, mask::<spirv::MemorySemantics>);
                }
            }
            _ if name.starts_with("Group") => {
                self.named(2, spirv::Scope::from_u32);
                if self.instr.imm(3).is_some() {
                    self.named(3, spirv::GroupOperation::from_u32);
                }
            }
            _ if name.starts_with("Image") => {
                let mut indices = 0..self.instr.explicit_count();
                if let Some(index) = indices.find(|&index| self.instr.imm(index).is_some()) {
                    self.word(index, mask::<spirv::ImageOperands>);
                }
            }
            _ => {}
        }
    }

    fn decoration(&mut self, index: usize) {
        use spirv::Decoration;
        self.named(index, Decoration::from_u32);
        let next = index + 1;
        match self.number(index).and_then(Decoration::from_u32) {
            Some(Decoration::BuiltIn) => self.named(next, spirv::BuiltIn::from_u32),
            Some(Decoration::FuncParamAttr) => {
                self.named(next, spirv::FunctionParameterAttribute::from_u32);
            }
            Some(Decoration::FPRoundingMode) => self.named(next, spirv::FPRoundingMode::from_u32),
            Some(Decoration::FPFastMathMode) => self.word(next, mask::<spirv::FPFastMathMode>),
            Some(Decoration::LinkageAttributes) => {
                let linkage = self.string(next);
                self.named(linkage, spirv::LinkageType::from_u32);
            }
            Some(Decoration::UserSemantic | Decoration::UserTypeGOOGLE) => {
                self.string(next);
            }
            _ => {}
        }
    }

    /// LLVM numbers the instruction sets itself, until it prints them.
    fn extended_instruction(&mut self) {
        let (set, name): (_, fn(u32) -> Option<String>) = match self.instr.imm(2) {
            Some(0) => ("OpenCL.std", |number| variant(spirv::OpenclStd100Op::from_u32(number))),
            Some(1) => ("GLSL.std.450", |number| variant(spirv::GlslStd450Op::from_u32(number))),
            Some(3) => ("NonSemantic.Shader.DebugInfo.100", |number| {
                variant(spirv::NonsemanticShaderDebuginfo100Op::from_u32(number))
            }),
            _ => return,
        };
        self.decoded.push((2..=2, set.into()));
        self.word(3, name);
    }

    fn scope_and_semantics(&mut self, index: usize) {
        self.named(index, spirv::Scope::from_u32);
        self.word(index + 1, mask::<spirv::MemorySemantics>);
    }

    /// Four bytes to a word, lowest first, up to a zero. Returns the index of the next operand.
    fn string(&mut self, first: usize) -> usize {
        let (mut bytes, mut next) = (Vec::new(), first);
        while let Some(word) = self.instr.imm(next) {
            let word = (word as u32).to_le_bytes();
            bytes.extend(word.iter().take_while(|&&byte| byte != 0));
            next += 1;
            if word.contains(&0) {
                break;
            }
        }
        if next > first {
            self.decoded.push((first..=next - 1, format!("{:?}", String::from_utf8_lossy(&bytes))));
        }
        next
    }

    fn named<T: Debug>(&mut self, index: usize, from_u32: fn(u32) -> Option<T>) {
        self.word(index, |number| variant(from_u32(number)));
    }

    fn word(&mut self, index: usize, meaning: impl Fn(u32) -> Option<String>) {
        self.decoded.extend(self.number(index).and_then(meaning).map(|text| (index..=index, text)));
    }

    /// Scopes and memory semantics are passed as constants in registers.
    fn number(&self, index: usize) -> Option<u32> {
        let instr = self.instr;
        instr.imm(index).or_else(|| constant(instr.function, instr.vreg(index)?))?.try_into().ok()
    }
}

fn float_constant(instr: Instr<'_>) -> Option<(RangeInclusive<usize>, String)> {
    let ty = instr.function.only_def(instr.vreg(1)?).filter(|ty| ty.name == "OpTypeFloat")?;
    let low = instr.imm(2)? as u32;
    match ty.imm(1)? {
        32 => Some((2..=2, format!("{:?}", f32::from_bits(low)))),
        64 => {
            let bits = (instr.imm(3)? as u64) << 32 | u64::from(low);
            Some((2..=3, format!("{:?}", f64::from_bits(bits))))
        }
        _ => None,
    }
}
