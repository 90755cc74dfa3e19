//! Convergence control tokens (`MachineConvergenceVerifier`):
//!
//! - A token has one explicit definition, and only convergent operations use it, one each.
//! - Entry and loop tokens are defined before their block's other convergent operations.
//! - If any convergent operation uses a token, all do.
//! - A definition dominates its uses, regions nest, and a cycle is entered by one loop token.

mod regions;

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use self::regions::{RegionId, Regions, WHOLE_FUNCTION};
use super::{Context, codes};
use crate::analysis::loops::{CycleId, Loops};
use crate::model::{BlockId, Fault, Instr, InstrAttributes, InstrId, Place, inline_asm};
use crate::tables::InstrFlags;

const ENTRY: &str = "CONVERGENCECTRL_ENTRY";
const ANCHOR: &str = "CONVERGENCECTRL_ANCHOR";
const LOOP: &str = "CONVERGENCECTRL_LOOP";

pub(super) fn check(ctx: &mut Context<'_>) {
    let function = ctx.function;
    if !function.all_instrs().any(defines_token) || !function.all_instrs().all(Instr::is_resolved) {
        return;
    }
    let mut tokens = FxHashMap::default();
    let mut first_convergent = None;
    for block in function.blocks.indices() {
        let (mut follows_convergent, mut bundle_problem) = (false, None);
        for instr in function.instrs_in(block) {
            let problem = match used_token(instr) {
                Err(problem) => Some(problem),
                Ok(token) => {
                    tokens.extend(token.map(|token| (instr.id, token)));
                    let is_controlled = token.is_some() || defines_token(instr);
                    let is_mixed = is_convergent(instr)
                        && *first_convergent.get_or_insert(is_controlled) != is_controlled;
                    definition_problem(instr, token, follows_convergent)
                        .or(is_mixed.then_some("either every convergent operation of a function uses a token, or none does"))
                }
            };
            follows_convergent |= is_convergent(instr);
            if !instr.is_inside_bundle() {
                bundle_problem = problem;
            } else if problem == bundle_problem {
                continue;
            }
            ctx.faults.extend(problem.map(|problem| fault(instr, problem)));
        }
    }
    if ctx.cfg.is_complete {
        check_regions(ctx, &tokens);
    }
}

fn fault(instr: Instr<'_>, problem: &str) -> Fault {
    Fault::new(codes::CONVERGENCE_TOKEN, Place::Opcode(instr.id), problem)
}

fn defines_token(instr: Instr<'_>) -> bool {
    instr.is(InstrFlags::CONVERGENT) && matches!(instr.name, ENTRY | ANCHOR | LOOP)
}

fn is_convergent(instr: Instr<'_>) -> bool {
    let is_convergent_asm = instr.is_inline_asm()
        && instr.imm(1).is_some_and(|effects| effects & inline_asm::CONVERGENT != 0);
    // A bundle's first instruction answers for all of it.
    let has_flag = match instr.is_inside_bundle() {
        true => instr.is(InstrFlags::CONVERGENT),
        false => instr.bundle_is(InstrFlags::CONVERGENT),
    };
    is_convergent_asm || (has_flag && !instr.attributes.contains(InstrAttributes::NO_CONVERGENT))
}

/// The instruction that defines the token that `instr` uses.
fn used_token(instr: Instr<'_>) -> Result<Option<InstrId>, &'static str> {
    let uses = instr.registers().filter(|(_, register)| !register.is_def());
    let mut tokens = uses
        .filter_map(|(_, register)| instr.function.only_def(register.vreg()?))
        .filter(|&def| defines_token(def));
    match (tokens.next(), tokens.next()) {
        (Some(_), _) if !is_convergent(instr) => {
            Err("only a convergent operation can use a convergence token")
        }
        (_, Some(_)) => Err("an operation can use only one convergence token"),
        (token, _) => Ok(token.map(|def| def.id)),
    }
}

fn definition_problem(
    instr: Instr<'_>,
    token: Option<InstrId>,
    follows_convergent: bool,
) -> Option<&'static str> {
    Some(match instr.name {
        _ if !defines_token(instr) => return None,
        ENTRY if instr.block.index() != 0 => {
            "an entry token can be defined only in the entry block"
        }
        ENTRY | LOOP if follows_convergent => {
            "this must come before its block's other convergent operations"
        }
        ENTRY | ANCHOR if token.is_some() => {
            "an entry or anchor token cannot depend on another token"
        }
        LOOP if token.is_none() => "a loop token needs the token of the region around it",
        _ if instr.registers().any(|(_, register)| register.is_def() && register.is_implicit()) => {
            "a token cannot be defined implicitly"
        }
        _ if instr.vreg(0).is_some_and(|token| instr.function.vregs[token].def_count > 1) => {
            "a token can have only one definition"
        }
        _ => return None,
    })
}

fn check_regions(ctx: &mut Context<'_>, tokens: &FxHashMap<InstrId, InstrId>) {
    let (function, cfg) = (ctx.function, ctx.cfg);
    let (dominators, loops) = (ctx.graph.dominators(), ctx.graph.loops());
    let mut hearts = FxHashSet::default();
    let (mut regions, mut region_of) = (Regions::new(), FxHashMap::default());
    // The innermost open region on entry to each block, once a predecessor has been seen.
    let mut open_at: IndexVec<BlockId, Option<RegionId>> = index_vec![None; function.blocks.len()];
    for &block in &cfg.reverse_postorder {
        let mut open = open_at[block].unwrap_or(WHOLE_FUNCTION);
        for instr in function.instrs_in(block) {
            if let Some(&token) = tokens.get(&instr.id) {
                let home = function.instrs[token].block;
                let problem = match region_of.get(&token) {
                    _ if !dominators.dominates(home, block) => {
                        Some("this token is not defined on every path to here")
                    }
                    Some(&region) if regions.contains(region, open) => {
                        open = region;
                        cycle_problem(loops, instr, home, &mut hearts)
                    }
                    _ => Some("this token's region ended when an outer token was used"),
                };
                ctx.faults.extend(problem.map(|problem| {
                    fault(instr, problem).see(Place::Opcode(token), "the token is defined here")
                }));
            }
            if defines_token(instr) {
                open = regions.open(open, block);
                region_of.insert(instr.id, open);
            }
        }
        for &next in &cfg.successors[block] {
            let stays_open = |region| match open_at[next] {
                Some(earlier) => regions.contains(region, earlier),
                None => dominators.dominates(regions.home(region), next),
            };
            open_at[next] = Some(regions.innermost(open, stays_open));
        }
    }
}

/// `user` takes a token that is defined in `home`. `hearts` has the cycles whose loop token is known.
fn cycle_problem(
    loops: &Loops,
    user: Instr<'_>,
    home: BlockId,
    hearts: &mut FxHashSet<CycleId>,
) -> Option<&'static str> {
    let entered = loops.around(user.block).take_while(|&cycle| !loops.contains(cycle, home));
    // A block heads only its innermost cycle, so a second is as bad as any number.
    let entered = entered.take(2).last()?;
    if user.name != LOOP {
        Some(
            "in a cycle that does not define it, a token can be used only by `CONVERGENCECTRL_LOOP`",
        )
    } else if !loops.is_reducible(entered) || loops.header(entered) != user.block {
        Some("a loop token must be defined in a block that dominates its whole cycle")
    } else {
        (!hearts.insert(entered)).then_some("a cycle can have only one loop token")
    }
}
