//! Each generic opcode's rules, beyond the type indices in its description. Numbers are operand
//! indices, with the results first.

use super::{Generic, Step, memory, scalars, vectors};
use crate::checks::codes;
use crate::model::{GenericOpcode as Op, OperandKind};
use crate::syntax::{Change, Llt};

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
    Since(Change, &'static [Rule]),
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

fn rules_of(opcode: Op) -> &'static [Rule] {
    match opcode {
        Op::G_CONSTANT | Op::G_FCONSTANT => &[Is(0, NotVector), Custom(scalars::constant)],
        Op::G_PHI => &[Custom(scalars::phi)],
        Op::G_LOAD
        | Op::G_STORE
        | Op::G_SEXTLOAD
        | Op::G_ZEXTLOAD
        | Op::G_FPEXTLOAD
        | Op::G_FPTRUNCSTORE => &[Is(1, Pointer), Custom(memory::access)],
        Op::G_MEMCPY | Op::G_MEMMOVE => &[Custom(memory::copy), Between(3, 0, 1)],
        Op::G_MEMCPY_INLINE => &[Custom(memory::copy)],
        Op::G_MEMSET => &[Custom(memory::fill), Between(3, 0, 1)],
        Op::G_BZERO => &[Custom(memory::fill), Between(2, 0, 1)],
        Op::G_MEMSET_INLINE => &[Custom(memory::fill)],
        Op::G_PREFETCH => &[Is(0, Pointer), Between(1, 0, 1), Between(2, 0, 3), Between(3, 0, 1)],
        Op::G_DYN_STACKALLOC => &[Is(0, Pointer), Is(1, Scalar), Between(2, i64::MIN, i64::MAX)],

        Op::G_SEXT | Op::G_ZEXT | Op::G_ANYEXT | Op::G_FPEXT => {
            &[Is(0, NoPointers), Is(1, NoPointers), SameShape(1, 0), Narrower(1, 0)]
        }
        Op::G_TRUNC
        | Op::G_FPTRUNC
        | Op::G_TRUNC_SSAT_S
        | Op::G_TRUNC_SSAT_U
        | Op::G_TRUNC_USAT_U => {
            &[Is(0, NoPointers), Is(1, NoPointers), SameShape(1, 0), Wider(1, 0)]
        }
        Op::G_BITCAST => &[Custom(scalars::bitcast)],
        Op::G_INTTOPTR => &[Is(0, Pointers), Is(1, NoPointers), SameShape(1, 0)],
        Op::G_PTRTOINT => &[Is(0, NoPointers), Is(1, Pointers), SameShape(1, 0)],
        Op::G_ADDRSPACE_CAST => &[
            Is(0, Pointers),
            Is(1, Pointers),
            SameShape(1, 0),
            Custom(scalars::address_space_cast),
        ],
        Op::G_LROUND | Op::G_LLROUND => &[Is(0, NotPointer), Is(1, NotPointer), SameShape(1, 0)],
        Op::G_PTR_ADD => &[Is(1, Pointers), Is(2, NoPointers), Custom(scalars::pointer_offset)],
        Op::G_PTRMASK => &[Is(0, Pointers), Is(2, NoPointers), SameShape(2, 0)],

        Op::G_SEXT_INREG => &[Custom(scalars::width_within)],
        Op::G_ASSERT_SEXT | Op::G_ASSERT_ZEXT => {
            &[Custom(scalars::width_within), Custom(scalars::keeps_bank)]
        }
        Op::G_ASSERT_ALIGN => &[Custom(scalars::alignment_is_no_register), Between(2, 1, i64::MAX)],
        Op::G_BSWAP => &[Custom(scalars::byte_swap)],
        Op::G_SBFX | Op::G_UBFX => &[Is(0, NotVector)],
        Op::G_SHL | Op::G_LSHR | Op::G_ASHR | Op::G_ROTL | Op::G_ROTR => &[Custom(scalars::shift)],
        Op::G_SMIN | Op::G_SMAX | Op::G_UMIN | Op::G_UMAX => {
            &[Since(Change::NoPointerMinMax, &[Is(0, NoPointers)])]
        }
        Op::G_SELECT => &[Custom(scalars::select)],
        Op::G_ICMP | Op::G_FCMP => &[SameShape(2, 0), Custom(scalars::predicate)],
        Op::G_SCMP | Op::G_UCMP => &[
            Is(0, NoPointers),
            Is(1, NoPointers),
            SameShape(1, 0),
            Custom(scalars::three_way_result),
        ],
        Op::G_IS_FPCLASS => {
            &[Is(0, NoPointers), Is(1, NoPointers), SameShape(1, 0), Between(2, 0, 1023)]
        }
        Op::G_EXTRACT => &[Custom(scalars::extract)],
        Op::G_INSERT => &[Custom(scalars::insert)],

        Op::G_MERGE_VALUES => &[
            Is(0, NotVector),
            Is(1, NotVector),
            Custom(vectors::sources_alike),
            Custom(vectors::merge),
        ],
        Op::G_UNMERGE_VALUES => &[Custom(vectors::unmerge)],
        Op::G_BUILD_VECTOR => &[
            Is(0, Vector),
            Is(1, NotVector),
            Custom(vectors::build),
            Custom(vectors::sources_alike),
        ],
        Op::G_BUILD_VECTOR_TRUNC => {
            &[Is(0, Vector), Is(1, NotVector), Wider(1, 0), Custom(vectors::sources_alike)]
        }
        Op::G_CONCAT_VECTORS => {
            &[Is(0, Vector), Is(1, Vector), Custom(vectors::sources_alike), Custom(vectors::concat)]
        }
        Op::G_SHUFFLE_VECTOR => &[
            Since(Change::NoOneLaneShuffles, &[Is(0, Vector), Is(1, Vector)]),
            Custom(vectors::shuffle),
        ],
        Op::G_SPLAT_VECTOR => &[Is(0, ScalableVector), Is(1, NotVector), Custom(vectors::splat)],
        Op::G_SCALAR_TO_VECTOR => &[Is(0, Vector), Is(1, NotVector), Custom(vectors::splat)],
        Op::G_EXTRACT_VECTOR_ELT => &[Is(0, NotVector), Is(1, Vector), Custom(vectors::lane_index)],
        Op::G_INSERT_VECTOR_ELT => &[Is(0, Vector), Is(2, NotVector), Custom(vectors::lane_index)],
        Op::G_EXTRACT_SUBVECTOR => {
            &[Is(0, Vector), Is(1, Vector), Custom(|instr| vectors::subvector(instr, 0, 1, 2))]
        }
        Op::G_INSERT_SUBVECTOR => {
            &[Is(0, Vector), Is(2, Vector), Custom(|instr| vectors::subvector(instr, 2, 0, 3))]
        }
        Op::G_VSCALE => &[Custom(vectors::vscale)],
        Op::G_STEP_VECTOR => &[Is(0, ScalableVector), Is(0, NoPointers), Custom(vectors::step)],
        Op::G_VECREDUCE_SEQ_FADD | Op::G_VECREDUCE_SEQ_FMUL => {
            &[Is(0, Scalar), Is(1, Scalar), Is(2, Vector)]
        }
        _ if opcode.is_reduction() => &[Is(0, Scalar)],

        Op::G_JUMP_TABLE => &[Is(0, Pointer), JUMP_TABLE],
        Op::G_BRJT => &[Is(0, Pointer), JUMP_TABLE, Is(2, NotPointer)],
        Op::G_CONSTANT_POOL => &[
            Is(0, Pointer),
            Names(1, "a constant", |kind| matches!(kind, OperandKind::Constant(_))),
        ],
        Op::G_PTRAUTH_GLOBAL_VALUE => &[Is(1, Pointer)],
        Op::G_UBSANTRAP => &[Between(0, -128, 127)],
        Op::G_INTRINSIC
        | Op::G_INTRINSIC_W_SIDE_EFFECTS
        | Op::G_INTRINSIC_CONVERGENT
        | Op::G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS => &[Custom(scalars::intrinsic)],
        _ => &[],
    }
}

pub(super) fn check(instr: Generic<'_>) -> Step {
    rules_of(instr.0.generic).iter().try_for_each(|rule| rule.check(instr))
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
            Since(change, _) if !instr.0.function.env.chosen_release_has(change) => Ok(()),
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
