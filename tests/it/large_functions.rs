//! Functions that take minutes if an analysis is more than linear in their size.

use crate::support::{check, mir_lsp};

/// The lines that `line` gives for each number in `numbers`.
fn each(numbers: impl Iterator<Item = usize>, line: impl Fn(usize) -> String) -> String {
    numbers.map(|number| line(number) + "\n").collect()
}

fn function(header: &str, body: &str) -> String {
    let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
    format!("---\nname: f\n{header}body: |\n  bb.0:\n{body}...\n")
}

#[track_caller]
fn assert_inspects(triple: &str, text: &str, wanted: &str) {
    let finished = mir_lsp(&["inspect", "--triple", triple, "-"], text);
    assert!(finished.succeeded(), "{}", finished.stderr);
    assert!(finished.stdout.contains(wanted), "{:.600}", finished.stdout);
}

#[test]
fn many_convergence_regions_stay_open_across_many_blocks() {
    const COUNT: usize = 4000;
    let branch = format!("S_CBRANCH_SCC1 %bb.{COUNT}, implicit undef $scc");
    let body = each(0..COUNT, |n| format!("%{n}:sreg_64 = CONVERGENCECTRL_ANCHOR"))
        + &each(1..COUNT, |n| format!("bb.{n}:\n{branch}"))
        + &format!("bb.{COUNT}:\nS_BARRIER implicit %1234\nS_BARRIER implicit %1235");
    let found = check(&["--triple=amdgcn", "--llvm=22"], function("", &body));
    let messages: Vec<_> = found.iter().map(|it| &*it.message).collect();
    assert_eq!(messages, ["this token's region ended when an outer token was used"]);
}

#[test]
fn an_unsaved_register_is_read_often_in_a_large_frame() {
    const COUNT: usize = 20_000;
    let header = "tracksRegLiveness: true\nstack:\n".to_owned()
        + &each(0..COUNT, |n| format!("  - {{ id: {n}, size: 8 }}"))
        + &format!("  - {{ id: {COUNT}, size: 8, callee-saved-register: $x20 }}\n");
    let body = "$x0 = COPY $x19\n".repeat(COUNT) + "$x0 = COPY $x20";
    let found = check(&["--triple=aarch64", "--llvm=22"], function(&header, &body));
    let codes: Vec<_> = found.iter().map(|it| &*it.code).collect();
    assert_eq!(codes, ["undefined-physical-register"]);
}

#[test]
fn a_generic_register_has_many_definitions_and_uses() {
    let pair = "%x:_(s32) = G_LOAD %p :: (load (s32))\nG_STORE %x, %p :: (store (s32))\n";
    let body = "%p:_(p0) = COPY $x0\n".to_owned() + &pair.repeat(5000);
    assert_inspects("aarch64", &function("legalized: true\n", &body), "gpr");
}

#[test]
fn an_instruction_has_many_results() {
    let results: Vec<_> = (0..16_000).map(|n| format!("%{n}:_(s32)")).collect();
    let body = format!(
        "%v:_(<16000 x s32>) = G_IMPLICIT_DEF\n{} = G_UNMERGE_VALUES %v",
        results.join(", ")
    );
    assert_inspects("amdgcn", &function("legalized: true\n", &body), "sgpr");
}

#[test]
fn a_struct_is_continued_on_many_lines() {
    let body = "%0:type = OpTypeInt 32, 0\n%1:type = OpTypeStruct %0\n".to_owned()
        + &each(2..16_000, |n| format!("%{n}:type = OpTypeStructContinuedINTEL %0"));
    assert_inspects("spirv64", &function("", &body), "struct<i32");
}

#[test]
fn a_global_with_a_long_initialiser_is_named_often() {
    let values = vec!["i32 1"; 40_000].join(", ");
    let module = format!(
        "--- |\n  @g = addrspace(1) global [40000 x i32] [{values}]\n  \
         define void @f() {{ ret void }}\n...\n"
    );
    let body = each(0..10_000, |n| format!("%{n}:_(p1) = G_GLOBAL_VALUE @g"));
    assert_inspects("spirv64", &(module + &function("", &body)), "array<40000, i32>");
}

#[test]
fn one_divergent_branch_leaves_a_deep_nest_of_loops() {
    const DEPTH: usize = 20_000;
    let end = 2 * DEPTH + 1;
    let body = "%c:_(s1) = COPY $vgpr0\n%u:_(s1) = G_CONSTANT i1 0\n".to_owned()
        + &each(1..=DEPTH, |n| format!("bb.{n}:"))
        + &format!("G_BRCOND %c, %bb.{end}\n")
        + &each(DEPTH + 1..end, |n| format!("bb.{n}:\nG_BRCOND %u, %bb.{}", end - n))
        + &format!("bb.{end}:\nS_ENDPGM 0");
    assert_inspects("amdgcn", &function("", &body), "divergent?");
}
