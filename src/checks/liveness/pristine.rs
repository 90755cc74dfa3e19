//! Callee-saved registers that the prologue does not save. They hold the caller's values, so they
//! are live everywhere (`getPristineRegs`).

use rustc_hash::FxHashSet;

use crate::model::Function;
use crate::tables::{PhysReg, Target};

/// Errs towards more, since the tables do not say which calling convention saves what.
pub(super) enum Pristine {
    Any,
    Only(FxHashSet<PhysReg>),
    /// Those that are not saved, and that one of the masks preserves if there are masks.
    Unsaved {
        saved: FxHashSet<PhysReg>,
        masks: Option<&'static [&'static str]>,
    },
}

impl Pristine {
    pub fn new(function: &Function) -> Pristine {
        let (frame, target) = (&function.frame, function.env.target);
        match (frame.saves_are_final, function.header_is_resolved) {
            (false, false) => return Pristine::Any,
            (false, true) => return Pristine::Only(FxHashSet::default()),
            (true, _) => {}
        }
        let saved: FxHashSet<_> = frame.objects.iter().filter_map(|it| it.saved_register).collect();
        match &frame.callee_saved {
            Some(all) => {
                let unsaved = all.iter().copied().filter(|register| !saved.contains(register));
                Pristine::Only(with_parts(target, unsaved))
            }
            None => Pristine::Unsaved {
                saved: with_parts(target, saved.into_iter()),
                masks: usual_masks(function),
            },
        }
    }

    pub fn has(&self, target: Target, register: PhysReg) -> bool {
        let preserves =
            |name: &&str| target.mask(name).is_none_or(|mask| target.preserves(mask, register));
        match self {
            Pristine::Any => true,
            Pristine::Only(registers) => registers.contains(&register),
            Pristine::Unsaved { saved, masks } => {
                !saved.contains(&register) && masks.is_none_or(|masks| masks.iter().any(preserves))
            }
        }
    }
}

fn with_parts(target: Target, registers: impl Iterator<Item = PhysReg>) -> FxHashSet<PhysReg> {
    let family = |whole| target.sub_registers(whole).map(|(_, part)| part).chain([whole]);
    registers.flat_map(family).collect()
}

/// Masks that cover the callee-saved registers of a function with an ordinary calling convention.
fn usual_masks(function: &Function) -> Option<&'static [&'static str]> {
    let (env, ir) = (&function.env, function.ir.as_ref()?);
    let is_convention = |word: &String| {
        (word.contains("cc") && !matches!(&**word, "fastcc" | "arm_aapcscc" | "arm_aapcs_vfpcc"))
            || word.contains("_pcs")
            || word.starts_with("amdgpu_")
    };
    let is_special = ir.keywords.iter().any(is_convention)
        || ir
            .attributes
            .iter()
            .any(|(name, _)| name.contains("interrupt") || name.contains("saved"))
        || env.choice.features.contains("call-saved");
    if is_special || !env.knows_subtarget() {
        return None;
    }
    let has = |feature| env.subtarget.has_feature(feature);
    let is_windows = ["win", "mingw", "uefi"]
        .iter()
        .any(|name| env.choice.triple.replace("darwin", "").contains(name));
    Some(match env.target.name() {
        "AArch64" if has("sve") || has("sme") => &["csr_aarch64_aapcs", "csr_aarch64_sve_aapcs"],
        "AArch64" => &["csr_aarch64_aapcs"],
        "AMDGPU" => &["csr_amdgpu_gfx90ainsts"],
        "ARM" => &["csr_aapcs"],
        "Hexagon" if !function.frame.may_need_pointer => &["hexagoncsr"],
        "Mips" => &["csr_o32", "csr_o32_fp64", "csr_o32_fpxx", "csr_n32", "csr_n64"],
        "PowerPC" => &["csr_ppc64_r2_altivec", "csr_svr432_altivec", "csr_aix32_altivec"],
        "RISCV" => &["csr_ilp32d_lp64d_v"],
        "X86" if function.frame.may_need_pointer => {
            &["csr_32", "csr_win64", "csr_64ehret", "csr_32ehret"]
        }
        "X86" if env.layout.as_ref()?.pointer_bits(0) == 32 => &["csr_32", "csr_64"],
        "X86" if is_windows => &["csr_win64"],
        "X86" => &["csr_64"],
        _ => return None,
    })
}
