//! The stack (`verifyStackFrame`, `verifyStackProtector`):
//!
//! - Each call frame that is set up is destroyed, with the same size, before the next or a return.
//! - Every path into a block leaves the same frame open, and its `call-frame-size` says so.
//! - Outside SSA form, a function with call frames declares `adjustsStack`.
//! - Once the frame is laid out, the stack protector lies above every other local object.

use index_vec::{IndexVec, index_vec};

use super::{Context, codes};
use crate::model::{BlockId, Fault, Instr, InstrId, Place, Reg, StackKind};
use crate::syntax::Change;
use crate::tables::InstrFlags;

#[derive(Clone, Copy, Default)]
struct OpenFrame {
    size: i64,
    setup: Option<InstrId>,
}

pub(super) fn check(ctx: &mut Context<'_>) {
    check_protector(ctx);
    let function = ctx.function;
    let subtarget = &function.env.subtarget;
    let (setup, destroy) =
        (subtarget.call_frame_setup_opcode(), subtarget.call_frame_destroy_opcode());
    let is_frame_instr = |instr: &Instr<'_>| {
        instr.opcode == setup || instr.opcode == destroy || instr.opcode.is_none()
    };
    let mut frame_instrs = function.all_instrs().filter(is_frame_instr).peekable();
    let has_frames = frame_instrs.peek().is_some()
        || function.blocks.iter().any(|block| block.call_frame_size != 0);
    if setup.is_none()
        || !has_frames
        || !ctx.cfg.is_complete
        || !frame_instrs.all(|instr| instr.is_resolved() && instr.imm(0).is_some())
    {
        return;
    }
    let faults_before = ctx.faults.len();
    let mut entries: IndexVec<BlockId, OpenFrame> =
        index_vec![OpenFrame::default(); function.blocks.len()];
    let mut exits = entries.clone();
    for &(block, parent) in &ctx.cfg.preorder {
        entries[block] = exits[parent];
        exits[block] = entries[block];
        for instr in function.bundles_in(block).filter(is_frame_instr) {
            step(ctx, instr, instr.opcode == setup, &mut exits[block]);
        }
    }
    if ctx.faults.len() == faults_before {
        let fault = ctx
            .cfg
            .preorder
            .iter()
            .find_map(|&(block, _)| block_fault(ctx, block, entries[block], &exits));
        ctx.faults.extend(fault);
    }
}

fn step(ctx: &mut Context<'_>, instr: Instr<'_>, is_setup: bool, open: &mut OpenFrame) {
    let function = ctx.function;
    let place = Place::Opcode(instr.id);
    if !function.properties.is_ssa && !function.frame.adjusts_stack && function.header_is_resolved {
        let message = format!(
            "outside SSA form, `{}` needs `adjustsStack: true` under `frameInfo`",
            instr.name
        );
        ctx.report_once("adjustsStack", Reg::None, Fault::new(codes::CALL_FRAME, place, message));
    }
    let extra = if is_setup { instr.imm(1).unwrap_or(0) } else { 0 };
    let size = i64::from(instr.imm(0).unwrap_or(0).wrapping_add(extra) as i32);
    let fault = match (is_setup, open.setup) {
        (true, Some(earlier)) => Some(
            Fault::new(codes::CALL_FRAME, place, "a call frame is open already")
                .see(Place::Opcode(earlier), "it is set up here"),
        ),
        (false, None) => Some(Fault::new(codes::CALL_FRAME, place, "no call frame is open here")),
        (false, Some(setup)) if open.size.abs() != size => {
            let message =
                format!("this destroys {size} bytes of a call frame that has {}", open.size.abs());
            Some(
                Fault::new(codes::CALL_FRAME, instr.place(0), message)
                    .see(Place::Opcode(setup), "it is set up here"),
            )
        }
        _ => None,
    };
    // After a fault llc's running total stays wrong, and it reports the frames that follow.
    if let Some(fault) = fault {
        ctx.report_once("frame", Reg::None, fault);
    }
    *open = OpenFrame {
        size: open.size + if is_setup { size } else { -size },
        setup: is_setup.then_some(instr.id),
    };
}

fn block_fault(
    ctx: &Context<'_>,
    block: BlockId,
    entry: OpenFrame,
    exits: &IndexVec<BlockId, OpenFrame>,
) -> Option<Fault> {
    let function = ctx.function;
    let differs = |other: OpenFrame| {
        (other.size, other.setup.is_some()) != (entry.size, entry.setup.is_some())
    };
    let mut reachable =
        ctx.cfg.predecessors[block].iter().filter(|&&from| ctx.cfg.is_reachable(from));
    let last =
        function.bundles_in(block).next_back().filter(|last| last.bundle_is(InstrFlags::RETURN));
    let (place, message, setup) = if let Some(&from) = reachable.find(|&&from| differs(exits[from]))
    {
        let message = format!(
            "`{}` enters this block with a different call frame open than another path does",
            function.block_name(from)
        );
        (Place::Block(block), message, exits[from].setup.or(entry.setup))
    } else if i64::from(function.blocks[block].call_frame_size) != entry.size {
        let message = format!(
            "a call frame of {} bytes is open here, so the label needs `(call-frame-size {0})`",
            entry.size
        );
        (Place::Block(block), message, entry.setup)
    } else {
        (
            Place::Opcode(last?.id),
            "the function returns while a call frame is open".into(),
            Some(exits[block].setup?),
        )
    };
    let mut fault = Fault::new(codes::CALL_FRAME, place, message);
    setup
        .into_iter()
        .for_each(|setup| fault.add_related(Place::Opcode(setup), "it is set up here"));
    Some(fault)
}

fn check_protector(ctx: &mut Context<'_>) {
    let (frame, env) = (&ctx.function.frame, &ctx.function.env);
    let Some(id) = frame.stack_protector.filter(|_| {
        frame.stack_size != 0
            && env.chosen_release_has(Change::StackProtectorPlacement)
            && env.knows_target()
    }) else {
        return;
    };
    let protector = &frame.objects[id];
    let grows_up = env.conventions.stack_grows_up;
    let end =
        |object: &crate::model::StackObject| i128::from(object.offset) + i128::from(object.size);
    let mut locals = frame.objects.iter_enumerated().filter(|&(other, object)| {
        other != id
            && !object.is_fixed
            && object.stack.is_none()
            && object.kind == StackKind::Default
            && object.size != 0
    });
    let fault = locals.find_map(|(_, object)| {
        let problem = if i128::from(protector.offset) < end(object)
            && i128::from(object.offset) < end(protector)
        {
            "overlaps"
        } else if if grows_up {
            protector.offset >= object.offset
        } else {
            protector.offset <= object.offset
        } {
            "must be nearer the return address than"
        } else {
            return None;
        };
        let message = format!(
            "the stack protector `%stack.{}` {problem} `%stack.{}`",
            protector.id, object.id
        );
        Some(Fault::new(codes::STACK_PROTECTOR, Place::Key("stack"), message))
    });
    ctx.faults.extend(fault);
}
