//! What a function is read against: an LLVM, a target, and what llc is asked to do with it.

use std::sync::Arc;

use super::{Conventions, DataLayout};
use crate::syntax::ir::IrFunction;
use crate::syntax::{Change, Dialect, Release, Versions};
use crate::tables::{Llvm, Section, Subtarget, Target};

/// The target and llc's options, as the user or the file gives them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TargetChoice {
    /// Empty if nothing names one.
    pub triple: String,
    pub cpu: String,
    pub features: String,
    /// Nothing names the triple, so it was guessed from the file's opcodes and registers.
    pub is_triple_guessed: bool,
    /// The options of the chosen RUN line, without dashes, or nothing if there is no such line.
    pub llc_options: Option<Arc<[(String, String)]>>,
    /// llc may be given more than the other fields say.
    pub has_unknown_options: bool,
}

impl TargetChoice {
    /// Every function may have a copy of these, so one of absurd length counts as unknown.
    fn forget_overlong_names(&mut self) {
        const LONGEST: usize = 8 << 10;
        for name in [&mut self.triple, &mut self.cpu, &mut self.features] {
            if name.len() > LONGEST {
                (*name, self.has_unknown_options) = (String::new(), true);
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Environment {
    pub llvm: Llvm,
    pub dialect: Dialect,
    pub choice: TargetChoice,
    /// [`Llvm::generic`] if the target is unknown.
    pub target: Target,
    pub subtarget: Subtarget,
    pub conventions: &'static Conventions,
    /// llc always uses the target's, whatever the module says.
    pub layout: Option<DataLayout>,
    /// The opcodes below this number are those that every target has.
    pub generic_opcodes: usize,
    /// A newer LLVM may have a CPU that these tables lack.
    knows_cpu: bool,
}

impl Environment {
    pub fn new(
        llvm: Llvm,
        dialect: Dialect,
        mut choice: TargetChoice,
        conventions_of: impl FnOnce(Target) -> &'static Conventions,
    ) -> Environment {
        choice.forget_overlong_names();
        let target = llvm.target_for_triple(&choice.triple).unwrap_or(llvm.generic());
        let subtarget = Subtarget::new(target, &choice.triple, &choice.cpu, &choice.features);
        let knows_cpu = target.knows(Section::Subtargets)
            && (matches!(&*choice.cpu, "" | "generic") || target.has_cpu(&choice.cpu));
        let conventions = conventions_of(target);
        let mut env = Environment {
            llvm,
            dialect,
            choice,
            target,
            subtarget,
            conventions,
            layout: None,
            generic_opcodes: llvm.generic().opcodes().len(),
            knows_cpu,
        };
        let has_other_pointers = (conventions.may_resize_pointers)(&env);
        if env.knows_target() && !env.choice.is_triple_guessed && !has_other_pointers {
            env.layout = env.subtarget.data_layout().map(DataLayout::parse);
        }
        env
    }

    /// With the CPU and features that a function's attributes give it. As in llc, the function's
    /// CPU wins over the command line's, while the command line's features come last.
    pub fn for_function(self: &Arc<Self>, function: Option<&IrFunction>) -> Arc<Environment> {
        let [cpu, features] =
            ["target-cpu", "target-features"].map(|name| function?.attribute(name));
        if cpu.is_none() && features.is_none() {
            return Arc::clone(self);
        }
        let features = [features.unwrap_or_default(), &self.choice.features].join(",");
        let choice = TargetChoice {
            cpu: cpu.unwrap_or(&self.choice.cpu).into(),
            features: features.trim_matches(',').into(),
            ..self.choice.clone()
        };
        Arc::new(Environment::new(self.llvm, self.dialect, choice, |_| self.conventions))
    }

    /// The LLVM version whose rules apply. It is newer than the tables in a checkout that has not
    /// been imported.
    pub fn version(&self) -> u32 {
        self.dialect.version
    }

    pub fn chosen_release(&self) -> Release {
        Release(self.version())
    }

    /// The release that the tables are from. Ask it about a change that came with new opcodes,
    /// operand types or features.
    pub fn tables_release(&self) -> Release {
        Release(self.llvm.version())
    }

    /// Ask this about what llc does: a rule that it enforces, or a choice that a pass makes.
    pub fn chosen_release_has(&self, change: Change) -> bool {
        self.chosen_release().has(change)
    }

    /// Ask this before reporting what the change allows: with nothing pinned, it is enough that
    /// some release accepts it.
    pub fn some_release_has(&self, change: Change) -> bool {
        self.dialect.some_release_accepts(Versions::since(change))
    }

    /// Whether the two differ at most in the CPU, features and options, which reading seldom asks about.
    pub fn reads_like(&self, other: &Environment) -> bool {
        (self.llvm, self.dialect, &self.layout) == (other.llvm, other.dialect, &other.layout)
            && self.knows_target()
            && self.choice.triple == other.choice.triple
    }

    pub fn knows_target(&self) -> bool {
        !self.target.is_generic()
    }

    /// Whether the CPU, features and word size are those that llc would use.
    pub fn knows_subtarget(&self) -> bool {
        let TargetChoice { is_triple_guessed, has_unknown_options, .. } = self.choice;
        self.knows_target() && self.knows_cpu && !is_triple_guessed && !has_unknown_options
    }

    /// The names and values of the RUN line's options; a plain switch has an empty value.
    pub fn llc_options(&self) -> &[(String, String)] {
        self.choice.llc_options.as_deref().unwrap_or_default()
    }

    /// The last value that the RUN line gives the option.
    pub fn llc_option(&self, name: &str) -> Option<&str> {
        self.llc_options().iter().rfind(|option| option.0 == name).map(|option| &*option.1)
    }

    /// Ask this before reporting what the option would make right.
    pub fn may_have_option(&self, name: &str) -> bool {
        self.choice.has_unknown_options || self.llc_option(name).is_some()
    }
}

/// The other fields follow from these.
impl PartialEq for Environment {
    fn eq(&self, other: &Environment) -> bool {
        (self.llvm, self.dialect, &self.choice) == (other.llvm, other.dialect, &other.choice)
    }
}

impl Eq for Environment {}
