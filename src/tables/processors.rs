//! Works out a subtarget's features from its triple, CPU and feature string.

use super::format::{Set, lookup};
use super::schema::{ABSENT, Processors};
use super::triple;

/// Room for 768 features, twice what the largest backend has. Any beyond that read as off.
const FEATURE_WORDS: usize = 24;

/// The platform of a triple that names none.
const NO_PLATFORM: u16 = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Features([u32; FEATURE_WORDS]);

impl Features {
    fn has(&self, feature: u16) -> bool {
        self.0.get(usize::from(feature / 32)).is_some_and(|word| word >> (feature % 32) & 1 == 1)
    }

    fn set(&mut self, feature: u16, on: bool) {
        if let Some(word) = self.0.get_mut(usize::from(feature / 32)) {
            *word = *word & !(1 << (feature % 32)) | u32::from(on) << (feature % 32);
        }
    }

    /// Adds what `new` has and `old` lacks.
    fn with_gain(&self, old: &Features, new: &Features) -> Features {
        Features(std::array::from_fn(|index| self.0[index] | new.0[index] & !old.0[index]))
    }
}

/// All that a subtarget's facts depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Configuration {
    features: Features,
    architecture: u16,
    platform: u16,
    spelling: u16,
}

/// A question about a configuration: its kind in the top two bits, then an id.
#[derive(Clone, Copy)]
pub(crate) struct Test(pub u16);

impl Test {
    const ARCHITECTURE: u16 = 0;
    const PLATFORM: u16 = 1 << 14;
    const FEATURE: u16 = 2 << 14;
    const SPELLING: u16 = 3 << 14;
}

impl Configuration {
    pub fn has_feature(&self, feature: usize) -> bool {
        self.features.has(feature as u16)
    }

    pub fn passes(&self, test: Test) -> bool {
        let id = test.0 & !Test::SPELLING;
        match test.0 & Test::SPELLING {
            Test::ARCHITECTURE => self.architecture == id,
            Test::PLATFORM => self.platform == id,
            Test::FEATURE => self.features.has(id),
            _ => self.spelling == id,
        }
    }

    /// The result of the decision tree that starts at `root`.
    pub fn decide(&self, nodes: &[[u16; 3]], root: u16) -> Option<u16> {
        let mut node = root;
        loop {
            let [test, yes, no] = *nodes.get(usize::from(node))?;
            if test == ABSENT {
                return Some(yes);
            }
            node = if self.passes(Test(test)) { yes } else { no };
        }
    }
}

impl Processors {
    /// Every test, the most general first.
    pub fn tests(&self) -> impl Iterator<Item = Test> + use<> {
        [
            (Test::ARCHITECTURE, self.spellings.len()),
            (Test::PLATFORM, self.platforms.len()),
            (Test::FEATURE, self.features.len()),
            (Test::SPELLING, self.spellings.len()),
        ]
        .into_iter()
        .flat_map(|(kind, count)| (0..count as u16).map(move |id| Test(kind | id)))
    }

    /// Like llc, ignores a CPU or a feature that it does not know.
    pub fn configure(&self, triple: &str, cpu: &str, features: &str) -> Configuration {
        self.configure_platform(triple, triple::platform_of(triple), cpu, features)
    }

    /// Takes only the architecture from `triple`.
    pub fn configure_platform(
        &self,
        triple: &str,
        platform: &str,
        cpu: &str,
        features: &str,
    ) -> Configuration {
        let spelling = triple::find_spelling(&self.spellings, triple).unwrap_or(0) as u16;
        let architecture = self.architectures.get(usize::from(spelling)).copied().unwrap_or(0);
        let platform = self.platforms.find(platform).map_or(NO_PLATFORM, |id| id as u16);
        let mut configuration =
            Configuration { features: Features::default(), architecture, platform, spelling };
        configuration.features = self.defaults(&configuration, cpu);
        self.apply(&mut configuration.features, features);
        configuration
    }

    /// The row of `cpu_features` for an architecture on a platform.
    pub fn cpu_row(architecture: u16, platform: u16) -> u16 {
        architecture << 8 | platform
    }

    fn defaults(&self, configuration: &Configuration, cpu: &str) -> Features {
        let &Configuration { architecture, platform, spelling, .. } = configuration;
        let of_triple = |spelling, platform| {
            lookup(self.triple_features, spelling, platform).map(|row| self.feature_set(row))
        };
        let bare = of_triple(architecture, NO_PLATFORM).unwrap_or_default();
        let spelled = of_triple(spelling, NO_PLATFORM).unwrap_or(bare);
        let of_cpu = self.cpus.find(cpu).and_then(|cpu| {
            let on = |platform| {
                lookup(self.cpu_features, Self::cpu_row(architecture, platform), cpu as u16)
            };
            on(platform).or_else(|| on(NO_PLATFORM))
        });
        match of_cpu.map(|row| self.feature_set(row)) {
            // On ARM, the generic CPU leaves the architecture's version to the triple.
            Some(features) if cpu == "generic" => features.with_gain(&bare, &spelled),
            Some(features) => features,
            None => of_triple(spelling, platform).unwrap_or_else(|| {
                spelled.with_gain(&bare, &of_triple(architecture, platform).unwrap_or(bare))
            }),
        }
    }

    fn feature_set(&self, row: u16) -> Features {
        let mut features = Features::default();
        Set(self.feature_sets.row(row.into()))
            .iter()
            .for_each(|feature| features.set(feature, true));
        features
    }

    fn apply(&self, features: &mut Features, list: &str) {
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let name = item.strip_prefix(['+', '-']).unwrap_or(item);
            let Some(feature) = self.features.find(name) else { continue };
            if item.starts_with('-') {
                self.disable(features, feature as u16);
                continue;
            }
            features.set(feature as u16, true);
            self.implied.row(feature).iter().for_each(|&implied| features.set(implied, true));
            // On AMDGPU, asking for one wave size drops the CPU's own.
            if name.starts_with("wavefrontsize") {
                let others = ["wavefrontsize16", "wavefrontsize32", "wavefrontsize64"];
                for other in others.into_iter().filter(|other| !list.contains(other)) {
                    self.features.find(other).inspect(|&other| features.set(other as u16, false));
                }
            }
        }
    }

    /// Turns off `feature` and whatever implies it.
    fn disable(&self, features: &mut Features, feature: u16) {
        features.set(feature, false);
        for other in 0..self.features.len() {
            if features.has(other as u16) && self.implied.row(other).contains(&feature) {
                features.set(other as u16, false);
            }
        }
    }
}
