//! `recompute-liveness`.

use super::{AMDGPU, mir};
use crate::support::{Finished, check, mir_lsp};

fn recompute(text: &str) -> Finished {
    mir_lsp(&["fix", "--apply=recompute-liveness", "-"], text)
}

/// A line of `diff` that starts with `-` is there only before the action, and one with `+` after.
/// The result must have no error or warning.
#[track_caller]
fn rewrites(triple: &str, header: &str, diff: &str) {
    let without = |mark: char| {
        let lines = diff.lines().map(str::trim).filter(|line| !line.starts_with(mark));
        let lines: Vec<_> = lines.map(|line| line.trim_start_matches(['-', '+'])).collect();
        mir(triple, header, &lines.join("\n"))
    };
    let after = without('-');
    let run = recompute(&without('+'));
    assert_eq!((&*run.stdout, &*run.stderr), (&*after, ""));
    let faults: Vec<_> =
        check(&[], &after).into_iter().filter(|it| it.severity != "hint").collect();
    assert_eq!(faults, []);
}

#[test]
fn a_value_is_listed_in_every_block_that_it_passes_through() {
    let diff = "
        bb.0:
        - liveins: $r8 ; Arguments stay, read or not.
        + liveins: $esi, $r8 ; Arguments stay, read or not.
        - dead renamable $eax = COPY $esi
        + renamable $eax = COPY killed $esi
        bb.1:
        + liveins: $eax
          JMP_1 %bb.2
        bb.2:
        - liveins: $ecx
        - liveins: $edx
        + liveins: $eax
        - RET 0, $eax
        + RET 0, killed $eax
        bb.3:
          liveins: $edi
          TRAP";
    rewrites("x86_64", "", diff);
}

#[test]
fn a_loop_keeps_its_values_alive() {
    let diff = "
        bb.0:
          liveins: $rcx, $rsi
        bb.1:
          liveins: $rsi, $rcx
        - $rsi = INC64r $rsi, implicit-def $eflags
        + $rsi = INC64r killed $rsi, implicit-def dead $eflags
        - CMP64rr killed $rcx, $rsi, implicit-def dead $eflags
        + CMP64rr $rcx, $rsi, implicit-def $eflags
        - JCC_1 %bb.1, 5, implicit $eflags
        + JCC_1 %bb.1, 5, implicit killed $eflags
        bb.2:
        - liveins: $rcx
          RET 0";
    rewrites("x86_64", "", diff);
}

#[test]
fn a_live_in_is_as_wide_as_its_widest_read() {
    let diff = "
        bb.0:
          liveins: $rdi, $rcx
        bb.1:
        - liveins: $edi, $rcx
        + liveins: $cl, $rdi
          RET 0, implicit killed $rdi, implicit killed $cl";
    rewrites("x86_64", "", diff);
}

#[test]
fn parts_that_never_have_a_value_are_not_taken_for_arguments() {
    let diff = "
        bb.0:
          $vgpr0 = V_MOV_B32_e32 0, implicit $exec
          $vgpr2_vgpr3 = IMPLICIT_DEF
        bb.1:
        - liveins: $vgpr2_vgpr3:0x0000000000000003
        + liveins: $vgpr0, $vgpr2_vgpr3:0x0000000000000003
          S_ENDPGM 0, implicit killed $vgpr0_vgpr1, implicit killed $vgpr2";
    rewrites(AMDGPU, "", diff);
}

#[test]
fn a_call_ends_what_it_clobbers_and_a_landing_pad_keeps_its_list() {
    let diff = "
        bb.0:
          successors: %bb.1, %bb.2
          liveins: $edi, $r12
        - CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $edi, implicit-def $rsp, implicit-def $ecx
        + CALL64pcrel32 &g, csr_64, implicit $rsp, implicit killed $edi, implicit-def $rsp, implicit-def dead $ecx
        bb.1:
          RET 0
        bb.2 (landing-pad):
        - liveins: $rax, $rdx
        + liveins: $rax, $rdx, $r12
          RET 0, implicit killed $rax, implicit killed $r12";
    rewrites("x86_64", "", diff);
}

#[test]
fn restored_registers_are_live_at_a_return() {
    let header = "stack:
  - { id: 0, type: spill-slot, size: 4, callee-saved-register: '$r4' }
  - { id: 1, type: spill-slot, size: 4, callee-saved-register: '$lr', callee-saved-restored: false }
";
    let diff = "
        bb.0:
          liveins: $r4, $lr
          tPUSH 14, $noreg, killed $r4, killed $lr, implicit-def $sp, implicit $sp
        - tPOP 14, $noreg, def dead $r4, implicit-def $sp, implicit $sp
        + tPOP 14, $noreg, def $r4, implicit-def $sp, implicit $sp
        bb.1:
        + liveins: $r4
          tPOP_RET 14, $noreg, def $pc";
    rewrites("thumbv7m", header, diff);
}

#[test]
fn the_frame_pointer_has_no_liveness() {
    let diff = "
        bb.0:
          $rbp = frame-setup MOV64rr $rsp
        bb.1:
          $eax = MOV32rm $rbp, 1, $noreg, 16, $noreg
          RET 0, killed $eax";
    rewrites("x86_64 -frame-pointer=all", "", diff);
}

#[test]
fn a_register_may_be_dead_around_a_part_that_is_not() {
    let diff = "
        bb.0:
          dead $eax = MOV32r0 implicit-def dead $eflags, implicit-def $al
          RET 0, killed $al";
    rewrites("x86_64", "", diff);
}

#[test]
fn a_virtual_register_lives_until_its_last_lane_is_read_or_defined() {
    let diff = "
        bb.0:
          undef %0.sub0:vreg_64 = IMPLICIT_DEF
        - S_NOP 0, implicit killed %0.sub0
        + S_NOP 0, implicit %0.sub0
          %0.sub1:vreg_64 = IMPLICIT_DEF
        - undef %1.sub0:vreg_64 = COPY %0.sub1, implicit %0.sub1
        + dead undef %1.sub0:vreg_64 = COPY killed %0.sub1, implicit %0.sub1
          S_ENDPGM 0";
    rewrites(AMDGPU, "", diff);
}

#[test]
fn ssa_form_loses_a_wrong_killed_but_gains_none() {
    let diff = "
        bb.0:
          liveins: $w0
          %0:gpr32 = COPY $w0
        - %1:gpr32 = SUBSWrr killed %0, %0, implicit-def $nzcv
        + %1:gpr32 = SUBSWrr %0, %0, implicit-def $nzcv
          %2:gpr32 = CSINCWr %0, %1, 0, implicit $nzcv
          $w0 = COPY killed %2
          RET_ReallyLR implicit $w0";
    rewrites("aarch64", "", diff);
}

#[test]
fn generic_code_and_the_inside_of_bundles_only_lose_flags() {
    let diff = "
        bb.0:
          liveins: $x0, $x1
          %0:_(s64) = COPY $x0
        - %1:_(s64) = G_ADD killed %0, %0
        + %1:_(s64) = G_ADD %0, %0
          %2:_(s64) = G_ADD %1, %0
        - BUNDLE implicit-def $x2, implicit-def $x3, implicit killed $x1 {
        + BUNDLE implicit-def $x2, implicit-def dead $x3, implicit $x1 {
        - $x2 = COPY killed $x1
        + $x2 = COPY $x1
        - $x3 = COPY internal killed $x2
        + $x3 = COPY internal $x2
          }
          RET_ReallyLR implicit killed $x1, implicit killed $x2";
    rewrites("aarch64", "isSSA: false\n", diff);
}

#[test]
fn a_function_that_cannot_be_read_is_left_alone_with_the_reason() {
    let text = mir("x86_64", "", "bb.0:\n$eax = MOV32ri 1\nNO_SUCH $eax");
    let run = recompute(&text);
    assert_eq!(run.stdout, text);
    assert!(run.stderr.contains("part of the function could not be read"), "{}", run.stderr);
}

#[test]
fn no_allocatable_live_in_is_added_beside_phis() {
    let body = "
        bb.0:
          liveins: $x10
          %0:gpr = COPY $x10
        bb.1:
          %1:gpr = PHI %0, %bb.0
          PseudoRET implicit $x10";
    let text = mir("riscv64", "", body);
    let run = recompute(&text);
    assert_eq!(run.stdout, text);
    assert!(run.stderr.contains("`$x10` is live into this block"), "{}", run.stderr);
}

#[test]
fn a_value_that_a_call_clobbers_is_still_blamed_on_the_call() {
    let body = "
        bb.0:
          liveins: $edi
          CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $edi
        bb.1:
          RET 0, implicit $edi";
    let found = check(&[], recompute(&mir("x86_64", "", body)).stdout);
    let [only] = &found[..] else { panic!("{found:?}") };
    assert!(only.message.contains("a call clobbers it"), "{only}");
}
