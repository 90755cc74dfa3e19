//! Each generic opcode's rules, beyond the type indices in its description. Numbers are operand
//! indices, with the results first.

use super::{Generic, Step, memory, scalars, vectors};
use crate::checks::codes;
use crate::model::OperandKind;
use crate::syntax::Llt;

use self::Rule::*;
use self::Sort::*;

#[derive(Clone, Copy)]
enum Rule {
    Is(usize, Sort),
    /// Both are scalars, or both are vectors with the same lanes.
    SameShape(usize, usize),
    /// The first's elements are narrower than the second's.
    Narrower(usize, usize),
    Wider(usize, usize),
    /// An immediate from the one number to the other.
    Between(usize, i64, i64),
    /// An operand that is not a register.
    Names(usize, &'static str, fn(OperandKind) -> bool),
    Since(u32, &'static [Rule]),
    Custom(fn(Generic<'_>) -> Step),
}

#[derive(Clone, Copy)]
enum Sort {
    Pointer,
    Pointers,
    NotPointer,
    NoPointers,
    Scalar,
    Vector,
    NotVector,
    ScalableVector,
}

const JUMP_TABLE: Rule = Names(1, "a jump table", |kind| matches!(kind, OperandKind::JumpTable(_)));

fn rules_of(opcode: &str) -> &'static [Rule] {
    match opcode {
        "G_CONSTANT" | "G_FCONSTANT" => &[Is(0, NotVector), Custom(scalars::constant)],
        "G_PHI" => &[Custom(scalars::phi)],
        "G_LOAD" | "G_STORE" | "G_SEXTLOAD" | "G_ZEXTLOAD" | "G_FPEXTLOAD" | "G_FPTRUNCSTORE" => {
            &[Is(1, Pointer), Custom(memory::access)]
        }
        "G_MEMCPY" | "G_MEMMOVE" => &[Custom(memory::copy), Between(3, 0, 1)],
        "G_MEMCPY_INLINE" => &[Custom(memory::copy)],
        "G_MEMSET" => &[Custom(memory::fill), Between(3, 0, 1)],
        "G_BZERO" => &[Custom(memory::fill), Between(2, 0, 1)],
        "G_MEMSET_INLINE" => &[Custom(memory::fill)],
        "G_PREFETCH" => &[Is(0, Pointer), Between(1, 0, 1), Between(2, 0, 3), Between(3, 0, 1)],
        "G_DYN_STACKALLOC" => &[Is(0, Pointer), Is(1, Scalar), Between(2, i64::MIN, i64::MAX)],

        "G_SEXT" | "G_ZEXT" | "G_ANYEXT" | "G_FPEXT" => {
            &[Is(0, NoPointers), Is(1, NoPointers), SameShape(1, 0), Narrower(1, 0)]
        }
        "G_TRUNC" | "G_FPTRUNC" | "G_TRUNC_SSAT_S" | "G_TRUNC_SSAT_U" | "G_TRUNC_USAT_U" => {
            &[Is(0, NoPointers), Is(1, NoPointers), SameShape(1, 0), Wider(1, 0)]
        }
        "G_BITCAST" => &[Custom(scalars::bitcast)],
        "G_INTTOPTR" => &[Is(0, Pointers), Is(1, NoPointers), SameShape(1, 0)],
        "G_PTRTOINT" => &[Is(0, NoPointers), Is(1, Pointers), SameShape(1, 0)],
        "G_ADDRSPACE_CAST" => &[
            Is(0, Pointers),
            Is(1, Pointers),
            SameShape(1, 0),
            Custom(scalars::address_space_cast),
        ],
        "G_LROUND" | "G_LLROUND" => &[Is(0, NotPointer), Is(1, NotPointer), SameShape(1, 0)],
        "G_PTR_ADD" => &[Is(1, Pointers), Is(2, NoPointers), Custom(scalars::pointer_offset)],
        "G_PTRMASK" => &[Is(0, Pointers), Is(2, NoPointers), SameShape(2, 0)],

        "G_SEXT_INREG" => &[Custom(scalars::width_within)],
        "G_ASSERT_SEXT" | "G_ASSERT_ZEXT" => {
            &[Custom(scalars::width_within), Custom(scalars::keeps_bank)]
        }
        "G_ASSERT_ALIGN" => &[Custom(scalars::alignment_is_no_register), Between(2, 1, i64::MAX)],
        "G_BSWAP" => &[Custom(scalars::byte_swap)],
        "G_SBFX" | "G_UBFX" => &[Is(0, NotVector)],
        "G_SHL" | "G_LSHR" | "G_ASHR" | "G_ROTL" | "G_ROTR" => &[Custom(scalars::shift)],
        "G_SMIN" | "G_SMAX" | "G_UMIN" | "G_UMAX" => &[Since(22, &[Is(0, NoPointers)])],
        "G_SELECT" => &[Custom(scalars::select)],
        "G_ICMP" | "G_FCMP" => &[SameShape(2, 0), Custom(scalars::predicate)],
        "G_SCMP" | "G_UCMP" => &[
            Is(0, NoPointers),
            Is(1, NoPointers),
            SameShape(1, 0),
            Custom(scalars::three_way_result),
        ],
        "G_IS_FPCLASS" => {
            &[Is(0, NoPointers), Is(1, NoPointers), SameShape(1, 0), Between(2, 0, 1023)]
        }
        "G_EXTRACT" => &[Custom(scalars::extract)],
        "G_INSERT" => &[Custom(scalars::insert)],

        "G_MERGE_VALUES" => &[
            Is(0, NotVector),
            Is(1, NotVector),
            Custom(vectors::sources_alike),
            Custom(vectors::merge),
        ],
        "G_UNMERGE_VALUES" => &[Custom(vectors::unmerge)],
        "G_BUILD_VECTOR" => &[
            Is(0, Vector),
            Is(1, NotVector),
            Custom(vectors::build),
            Custom(vectors::sources_alike),
        ],
        "G_BUILD_VECTOR_TRUNC" => {
            &[Is(0, Vector), Is(1, NotVector), Wider(1, 0), Custom(vectors::sources_alike)]
        }
        "G_CONCAT_VECTORS" => {
            &[Is(0, Vector), Is(1, Vector), Custom(vectors::sources_alike), Custom(vectors::concat)]
        }
        "G_SHUFFLE_VECTOR" => {
            &[Since(22, &[Is(0, Vector), Is(1, Vector)]), Custom(vectors::shuffle)]
        }
        "G_SPLAT_VECTOR" => &[Is(0, ScalableVector), Is(1, NotVector), Custom(vectors::splat)],
        "G_SCALAR_TO_VECTOR" => &[Is(0, Vector), Is(1, NotVector), Custom(vectors::splat)],
        "G_EXTRACT_VECTOR_ELT" => &[Is(0, NotVector), Is(1, Vector), Custom(vectors::lane_index)],
        "G_INSERT_VECTOR_ELT" => &[Is(0, Vector), Is(2, NotVector), Custom(vectors::lane_index)],
        "G_EXTRACT_SUBVECTOR" => {
            &[Is(0, Vector), Is(1, Vector), Custom(|instr| vectors::subvector(instr, 0, 1, 2))]
        }
        "G_INSERT_SUBVECTOR" => {
            &[Is(0, Vector), Is(2, Vector), Custom(|instr| vectors::subvector(instr, 2, 0, 3))]
        }
        "G_VSCALE" => &[Custom(vectors::vscale)],
        "G_STEP_VECTOR" => &[Is(0, ScalableVector), Is(0, NoPointers), Custom(vectors::step)],
        "G_VECREDUCE_SEQ_FADD" | "G_VECREDUCE_SEQ_FMUL" => {
            &[Is(0, Scalar), Is(1, Scalar), Is(2, Vector)]
        }
        _ if opcode.starts_with("G_VECREDUCE_") => &[Is(0, Scalar)],

        "G_JUMP_TABLE" => &[Is(0, Pointer), JUMP_TABLE],
        "G_BRJT" => &[Is(0, Pointer), JUMP_TABLE, Is(2, NotPointer)],
        "G_CONSTANT_POOL" => &[
            Is(0, Pointer),
            Names(1, "a constant", |kind| matches!(kind, OperandKind::Constant(_))),
        ],
        "G_PTRAUTH_GLOBAL_VALUE" => &[Is(1, Pointer)],
        "G_UBSANTRAP" => &[Between(0, -128, 127)],
        "G_INTRINSIC"
        | "G_INTRINSIC_W_SIDE_EFFECTS"
        | "G_INTRINSIC_CONVERGENT"
        | "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS" => &[Custom(scalars::intrinsic)],
        _ => &[],
    }
}

pub(super) fn check(instr: Generic<'_>) -> Step {
    rules_of(instr.0.name).iter().try_for_each(|rule| rule.check(instr))
}

impl Rule {
    fn check(self, instr: Generic<'_>) -> Step {
        match self {
            Is(index, sort) => {
                let (holds, wanted) = sort.judge(instr.ty(index)?);
                instr.expect(holds, index, wanted)
            }
            SameShape(index, model) => instr.same_shape(index, model),
            Narrower(index, other) | Wider(index, other) => {
                let (bits, limit) =
                    (instr.sized(index)?.scalar_bits, instr.sized(other)?.scalar_bits);
                let (holds, word) = if matches!(self, Wider(..)) {
                    (bits > limit, "more")
                } else {
                    (bits < limit, "fewer")
                };
                let each = if instr.ty(index)?.is_vector() { " a lane" } else { "" };
                instr.expect(holds, index, format_args!("{word} than {limit} bits{each}"))
            }
            Between(index, least, most) => match instr.imm(index)? {
                value if (least..=most).contains(&value) => Ok(()),
                _ if most == i64::MAX => {
                    instr.fail(codes::TYPE_RULE, index, format_args!("needs at least {least} here"))
                }
                _ => instr.fail(
                    codes::TYPE_RULE,
                    index,
                    format_args!("needs a number from {least} to {most} here"),
                ),
            },
            Names(index, _, is_right) if instr.0.kind(index).is_some_and(is_right) => Ok(()),
            Names(index, wanted, _) => {
                instr.fail(codes::OPERAND_KIND, index, format_args!("needs {wanted} here"))
            }
            Since(version, _) if instr.0.function.env.version() < version => Ok(()),
            Since(_, rules) => rules.iter().try_for_each(|rule| rule.check(instr)),
            Custom(check) => check(instr),
        }
    }
}

impl Sort {
    fn judge(self, ty: Llt) -> (bool, &'static str) {
        match self {
            Pointer => (ty.is_pointer(), "a pointer"),
            Pointers => (ty.holds_pointers(), "a pointer or a vector of pointers"),
            NotPointer => (!ty.is_pointer(), "something other than a pointer"),
            NoPointers => (!ty.holds_pointers(), "a type without pointers"),
            Scalar => (ty.is_scalar(), "a scalar"),
            Vector => (ty.is_vector(), "a vector"),
            NotVector => (!ty.is_vector(), "a scalar or a pointer"),
            ScalableVector => (ty.scalable, "a scalable vector"),
        }
    }
}
