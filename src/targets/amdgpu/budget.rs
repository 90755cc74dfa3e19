//! How a function's attributes and features limit its registers. Those beyond the limit are reserved.

use crate::model::{Environment, Function};
use crate::tables::Reserved;

/// Fewer registers than the highest occupancy leaves to a wave on any CPU.
const LEAST_PER_WAVE: u32 = 23;

/// The top of the scalar file also depends on what a kernel needs for flat scratch.
const UNDISPUTED_SGPRS: u32 = 80;

/// What `$vcc`, flat scratch and the XNACK mask may take from a function's own limit.
const SPECIAL_SGPRS: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// How many SGPRs, VGPRs and AGPRs it certainly has, if the tables may not know its limit.
    floors: Option<[u32; 3]>,
}

impl Budget {
    pub fn of(function: &Function) -> Budget {
        let Some(ir) = &function.ir else { return Budget { floors: Some([0; 3]) } };
        let mut floors = floors_for_features(&function.env);
        for (name, value) in ir.attributes.iter() {
            let count = || value.parse::<u32>().unwrap_or(0);
            let limits = match &**name {
                "amdgpu-waves-per-eu" | "amdgpu-dynamic-vgpr-block-size" => [u32::MAX; 3],
                "amdgpu-num-sgpr" => [count().saturating_sub(SPECIAL_SGPRS), u32::MAX, u32::MAX],
                // gfx908 keeps its last VGPR for copies between AGPRs.
                "amdgpu-num-vgpr" => [u32::MAX, count().saturating_sub(1), count()],
                "amdgpu-no-agpr" => [u32::MAX, u32::MAX, 0],
                "amdgpu-agpr-alloc" => [u32::MAX, if value == "0" { u32::MAX } else { 0 }, 0],
                _ => continue,
            };
            let earlier = floors.unwrap_or([u32::MAX; 3]);
            floors = Some(std::array::from_fn(|file| {
                earlier[file].min(limits[file]).min(LEAST_PER_WAVE)
            }));
        }
        Budget { floors }
    }

    /// Whether the function may differ from the tables, which say `usual` about this register.
    pub fn may_change(self, register: &str, usual: Reserved) -> bool {
        if self.floors.is_none() && usual != Reserved::Maybe {
            return false;
        }
        let Some((file, last)) = last_part(register) else { return false };
        match self.floors {
            Some(floors) => usual == Reserved::Always || last >= floors[file],
            None => file == 0 && last >= UNDISPUTED_SGPRS,
        }
    }
}

/// These features move the limits, and the tables have not seen each of them on every CPU.
fn floors_for_features(env: &Environment) -> Option<[u32; 3]> {
    let is_given = |feature| env.choice.features.contains(feature);
    let lacks_its_wave_size =
        is_given("+wavefrontsize32") && !env.subtarget.has_feature("gfx10-insts");
    if is_given("cumode") || is_given("dynamic-vgpr") || lacks_its_wave_size {
        Some([LEAST_PER_WAVE; 3])
    } else if is_given("xnack") || env.subtarget.has_feature("sgpr-init-bug") {
        Some([UNDISPUTED_SGPRS, u32::MAX, u32::MAX])
    } else {
        None
    }
}

/// The file and number of a tuple's highest register.
fn last_part(register: &str) -> Option<(usize, u32)> {
    let part = register.rsplit('_').find(|part| part.contains("gpr"))?;
    let file = ["sgpr", "vgpr", "agpr"].iter().position(|prefix| part.starts_with(prefix))?;
    Some((file, part[4..].parse().ok()?))
}
