//! Which elements a shuffle picks, written as in the comments of llc's assembly:
//! `xmm0[0,1],xmm1[2],zero`.

use crate::analysis::operands::{Notation, Slot};
use crate::targets::x86::addresses;

pub(super) const SHUFFLE: Notation = Notation::computed("Shuffle", 255, spell).named("shuffle");

/// Where one element of the result comes from. An instruction with one source has only the last.
#[derive(Clone, Copy, PartialEq)]
enum Pick {
    First(usize),
    Last(usize),
    Zero,
}
use Pick::{First, Last, Zero};

/// An element of the result, in a shuffle by some control byte.
#[derive(Clone, Copy)]
struct Element {
    control: usize,
    index: usize,
    /// How many the vector has, and how many each 128 bits of it.
    count: usize,
    per_lane: usize,
    is_last_in_memory: bool,
}

impl Element {
    /// The `nth` field of the control byte. The fields start again once the byte is used up.
    fn field(self, nth: usize, bits: usize) -> usize {
        self.control >> (nth * bits % 8) & ((1 << bits) - 1)
    }

    /// The start of the group of `size` elements that it is in.
    fn group(self, size: usize) -> usize {
        self.index - self.index % size
    }
}

type Rule = fn(Element) -> Option<Pick>;

/// The bits of an element, and the rule, for a mnemonic without its `v`.
fn shuffle(mnemonic: &str) -> Option<(usize, Rule)> {
    Some(match mnemonic {
        "pshufd" | "permilps" => (32, among_four),
        "pshufw" => (16, among_four),
        "permq" | "permpd" => (64, among_four),
        "permilpd" => (64, |at| Some(Last(at.group(2) + at.field(at.index, 1)))),
        "pshuflw" => {
            (16, |at| if at.index % 8 < 4 { among_four(at) } else { Some(Last(at.index)) })
        }
        "pshufhw" => {
            (16, |at| if at.index % 8 < 4 { Some(Last(at.index)) } else { among_four(at) })
        }
        "shufps" => (32, |at| Some(from(at.index % 4 >= 2, at.group(4) + at.field(at.index, 2)))),
        "shufpd" => (64, |at| Some(from(at.index % 2 == 1, at.group(2) + at.field(at.index, 1)))),
        "pblendw" => (16, blend),
        "blendps" | "pblendd" => (32, blend),
        "blendpd" => (64, blend),
        "shuff32x4" | "shufi32x4" => (32, whole_lanes),
        "shuff64x2" | "shufi64x2" => (64, whole_lanes),
        "perm2f128" | "perm2i128" => (64, halves),
        "palignr" => (8, |at| slide(at, 16, Some(at.control).filter(|&bytes| bytes <= 16)?)),
        "alignd" => (32, |at| slide(at, at.count, at.control % at.count)),
        "alignq" => (64, |at| slide(at, at.count, at.control % at.count)),
        "pslldq" => (8, |at| {
            Some(if at.index % 16 < at.control { Zero } else { Last(at.index - at.control) })
        }),
        "psrldq" => (8, |at| {
            Some(if at.index % 16 + at.control < 16 { Last(at.index + at.control) } else { Zero })
        }),
        "insertps" => (32, insert),
        _ => return None,
    })
}

pub(super) fn is_shuffle(mnemonic: &str) -> bool {
    shuffle(mnemonic).is_some()
}

fn from(is_last: bool, index: usize) -> Pick {
    if is_last { Last(index) } else { First(index) }
}

fn among_four(at: Element) -> Option<Pick> {
    Some(Last(at.group(4) + at.field(at.index, 2)))
}

fn blend(at: Element) -> Option<Pick> {
    Some(from(at.field(at.index, 1) == 1, at.index))
}

fn whole_lanes(at: Element) -> Option<Pick> {
    let (lane, lanes) = (at.index / at.per_lane, at.count / at.per_lane);
    let chosen = at.field(lane, lanes / 2);
    Some(from(lane >= lanes / 2, chosen * at.per_lane + at.index % at.per_lane))
}

fn halves(at: Element) -> Option<Pick> {
    let control = at.field(at.index / 2, 4);
    Some(if control & 8 != 0 {
        Zero
    } else {
        from(control & 2 != 0, 2 * (control & 1) + at.index % 2)
    })
}

/// A window on the last source followed by the first, in each group of `size`.
fn slide(at: Element, size: usize, distance: usize) -> Option<Pick> {
    let place = at.index % size + distance;
    Some(from(place < size, at.group(size) + place % size))
}

fn insert(at: Element) -> Option<Pick> {
    Some(match at.index {
        index if at.field(index, 1) == 1 => Zero,
        index if index == at.field(2, 2) => {
            Last(if at.is_last_in_memory { 0 } else { at.field(3, 2) })
        }
        index => First(index),
    })
}

fn spell(slot: Slot<'_>, control: i64) -> Option<String> {
    let (bits, rule) = shuffle(slot.desc.mnemonic()?.trim_start_matches('v'))?;
    let subtarget = &slot.env.subtarget;
    let width = subtarget.class_bits(subtarget.operand_class(slot.opcode, 0)?)? as usize;
    // MMX slides over narrower lanes, and a broadcast loads one element where this would show a vector.
    if slot.opcode_name.starts_with("MMX_PALIGNR")
        || slot.opcode_name.contains("mb")
        || !(-128..256).contains(&control)
    {
        return None;
    }
    let memory = addresses::base_of(slot.opcode_name, slot.desc);
    let place = memory.unwrap_or(slot.index - 1);
    let last = if memory.is_some() { "mem".into() } else { slot.at(place).register()? };
    let first = slot.at(place - 1).register();

    let (control, count) = (usize::from(control as u8), width / bits);
    let mut picks = Vec::new();
    for index in 0..count {
        let at = Element {
            control,
            index,
            count,
            per_lane: 128 / bits,
            is_last_in_memory: memory.is_some(),
        };
        picks.push(match rule(at)? {
            First(index) => Some((first.as_deref()?, index)),
            Last(index) => Some((&*last, index)),
            Zero => None,
        });
    }
    let runs =
        picks.chunk_by(|one, next| one.zip(*next).is_some_and(|(one, next)| one.0 == next.0));
    let describe = |run: &[Option<(&str, usize)>]| {
        let indices: Vec<_> = run.iter().flatten().map(|pick| pick.1.to_string()).collect();
        run[0].map_or("zero".into(), |(source, _)| format!("{source}[{}]", indices.join(",")))
    };
    Some(runs.map(describe).collect::<Vec<_>>().join(","))
}
