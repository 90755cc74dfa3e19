//! Which tables a setup is read against, and how far to trust them when they are not those of the
//! user's own llc.

use super::{Db, Setup, VersionSource};
use crate::base::{Code, Severity, Slip};
use crate::checks;
use crate::model::read::codes;
use crate::model::{Environment, Fault, Remedy};
use crate::tables::Llvm;
use crate::tables::import::{Import, Staleness};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableChoice {
    pub llvm: Llvm,
    pub doubt: Option<Doubt>,
}

/// Why the user's llc may differ from the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    OtherRelease,
    /// The checkout is LLVM's main branch, some time before the release that the tables are from.
    Unreleased,
    /// The checkout has not been imported, and may be a fork with names of its own.
    PossibleFork,
    Stale(Staleness),
}

/// The nearest tables that have the target, since an import often has few targets.
#[salsa::tracked(returns(copy))]
pub(crate) fn table_choice<'db>(db: &'db dyn Db, setup: Setup<'db>) -> TableChoice {
    let (version, file) = (setup.version(db), setup.section(db).file(db));
    let (checkout, request) = (file.checkout(db).as_ref(), setup.configuration(db).request(db));
    let is_named = setup.source(db) == VersionSource::Setting;
    let mut candidates = file.catalog(db).nearest_first(version, checkout, is_named).peekable();
    let nearest = *candidates.peek().expect("some release is bundled");
    let has_target =
        |llvm: Llvm| llvm.target_for_triple(&request.choice_for(llvm).triple).is_some();
    let (llvm, import) = candidates.find(|&(llvm, _)| has_target(llvm)).unwrap_or(nearest);
    let doubt = match checkout.filter(|_| !is_named) {
        _ if llvm.version() != version => Some(Doubt::OtherRelease),
        None => None,
        Some(checkout) => match import.filter(|import: &&Import| import.is_of(checkout)) {
            Some(import) => import.staleness(checkout).map(Doubt::Stale),
            None if checkout.is_unreleased() => Some(Doubt::Unreleased),
            None => Some(Doubt::PossibleFork),
        },
    };
    TableChoice { llvm, doubt }
}

impl Doubt {
    /// Makes a hint of a fault that the right tables might not show. `token` is the text that it is on.
    pub(super) fn soften(self, fault: &mut Fault, token: &str, env: &Environment) {
        let is_unknown_name = is_unknown_name(fault.code);
        let is_slip = match fault.remedy {
            Some(Remedy::Misspelt(_, slip)) => slip != Slip::Doubtful,
            ref remedy => matches!(remedy, Some(Remedy::Respell(_))),
        };
        let may_be_right = match self {
            // Most builds change no table, and most checkouts are no fork, so slips stay errors.
            Doubt::PossibleFork | Doubt::Stale(Staleness::Rebuilt) => {
                is_unknown_name && !is_slip && !is_opcode_of_another_release(token, env)
            }
            // Whether the checkout has a change yet depends on its day.
            Doubt::Unreleased if fault.code == codes::WRONG_LLVM_VERSION => true,
            _ => {
                is_unknown_name
                    || [
                        codes::UNKNOWN_KEY,
                        codes::MISSING_IMPLICIT_OPERAND,
                        codes::INLINE_ASM_CLASS,
                    ]
                    .contains(&fault.code)
                    || checks::rests_on_tables(fault.code)
            }
        };
        if !may_be_right {
            return;
        }
        let tables = env.llvm.version();
        fault.severity = Severity::Hint;
        fault.message += &match self {
            Doubt::OtherRelease => {
                format!(
                    " (by LLVM {tables}'s tables; import your LLVM {} to be sure)",
                    env.version()
                )
            }
            Doubt::Unreleased | Doubt::PossibleFork => {
                format!(" (by LLVM {tables}'s tables; import this checkout's build to be sure)")
            }
            Doubt::Stale(staleness) => format!(" ({staleness}; import again to be sure)"),
        };
        // A name that may be right must not be rewritten in bulk.
        fault.remedy = match fault.remedy.take() {
            Some(Remedy::Respell(name) | Remedy::Guess(name) | Remedy::Misspelt(name, _)) => {
                Some(Remedy::Guess(name))
            }
            _ => None,
        };
    }
}

/// Whether the code is that of a name which a fork could add.
pub(crate) fn is_unknown_name(code: &'static Code) -> bool {
    let names = [
        codes::UNKNOWN_OPCODE,
        codes::UNKNOWN_REGISTER,
        codes::UNKNOWN_CLASS,
        codes::UNKNOWN_SUB_REGISTER,
        codes::UNKNOWN_NAME,
    ];
    names.contains(&code)
}

fn is_opcode_of_another_release(name: &str, env: &Environment) -> bool {
    let others = Llvm::bundled().iter().filter(|llvm| llvm.version() != env.version());
    let mut targets = others.filter_map(|llvm| llvm.target_for_triple(&env.choice.triple));
    targets.any(|target| target.opcode(name).is_some())
}
