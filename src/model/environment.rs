//! What a function is read against: an LLVM, a target, and what llc is asked to do with it.

use std::sync::Arc;

use super::DataLayout;
use crate::syntax::Dialect;
use crate::syntax::ir::IrFunction;
use crate::target::tables::{Llvm, Subtarget, Target};

/// A target as the user or the file names it. It is the same under every LLVM.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TargetChoice {
    /// Empty if nothing names one.
    pub triple: String,
    pub cpu: String,
    pub features: String,
    /// The triple was guessed from the file's names, or the CPU is unknown.
    pub is_guessed: bool,
    /// The options of the chosen RUN line, without dashes, or nothing if there is no such line.
    pub llc_options: Option<Vec<(String, String)>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Environment {
    pub llvm: Llvm,
    pub dialect: Dialect,
    pub choice: TargetChoice,
    /// [`Llvm::generic`] if the target is unknown.
    pub target: Target,
    pub subtarget: Subtarget,
    /// llc always uses the target's, whatever the module says.
    pub layout: Option<DataLayout>,
}

impl Environment {
    pub fn new(llvm: Llvm, dialect: Dialect, mut choice: TargetChoice) -> Environment {
        let target = llvm.target_for_triple(&choice.triple).unwrap_or(llvm.generic());
        let subtarget = Subtarget::new(target, &choice.triple, &choice.cpu, &choice.features);
        let is_triple_guessed = choice.is_guessed;
        // A newer LLVM may have a CPU that these tables lack.
        choice.is_guessed |=
            !matches!(&*choice.cpu, "" | "generic") && !target.cpus().any(|cpu| cpu == choice.cpu);
        let mut env = Environment { llvm, dialect, choice, target, subtarget, layout: None };
        // These options change the width of pointers, in ways that the tables do not record.
        let mips_abi = env.llc_option("target-abi").filter(|_| target.name() == "Mips");
        if env.knows_target()
            && !is_triple_guessed
            && mips_abi.or(env.llc_option("nvptx-short-ptr")).is_none()
        {
            env.layout = env.subtarget.data_layout().map(DataLayout::parse);
        }
        env
    }

    /// With the CPU and features that a function's attributes give it. As in llc, the function's
    /// CPU wins over the command line's, while the command line's features come last.
    pub fn for_function(self: &Arc<Self>, function: &IrFunction) -> Arc<Environment> {
        let (cpu, features) =
            (function.attribute("target-cpu"), function.attribute("target-features"));
        if cpu.is_none() && features.is_none() {
            return Arc::clone(self);
        }
        let features = [features.unwrap_or_default(), &self.choice.features].join(",");
        let choice = TargetChoice {
            cpu: cpu.unwrap_or(&self.choice.cpu).into(),
            features: features.trim_matches(',').into(),
            ..self.choice.clone()
        };
        Arc::new(Environment::new(self.llvm, self.dialect, choice))
    }

    /// The LLVM version whose rules apply. It is newer than the tables in a checkout that has not
    /// been imported.
    pub fn version(&self) -> u32 {
        self.dialect.version
    }

    pub fn knows_target(&self) -> bool {
        !self.target.is_generic()
    }

    /// Whether the CPU, features and word size are those that llc would use.
    pub fn knows_subtarget(&self) -> bool {
        self.knows_target() && !self.choice.is_guessed
    }

    /// The last value that the RUN line gives the option; a plain switch has an empty one.
    pub fn llc_option(&self, name: &str) -> Option<&str> {
        self.choice
            .llc_options
            .iter()
            .flatten()
            .rfind(|option| option.0 == name)
            .map(|option| &*option.1)
    }
}

/// The other fields follow from these.
impl PartialEq for Environment {
    fn eq(&self, other: &Environment) -> bool {
        (self.llvm, self.dialect, &self.choice) == (other.llvm, other.dialect, &other.choice)
    }
}

impl Eq for Environment {}
