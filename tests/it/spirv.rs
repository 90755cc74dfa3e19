//! SPIR-V types as `inspect` shows them, and the `assign-types` action.

mod oracle;

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::support::{check, llc_load, mir_lsp};

const RUN: &str = "# RUN: llc -mtriple=spirv64 -run-pass=none -o - %s\n";

/// Each register's SPIR-V type and its basis, or empty strings.
fn inspect(mir: &str) -> BTreeMap<String, (String, String)> {
    let finished = mir_lsp(&["inspect", "--format=json", "-"], mir);
    assert!(matches!(finished.status, Some(0 | 1)), "{finished:?}");
    let rows = finished.stdout.lines().map(|line| {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        (text(&row["register"]), (text(&row["spirv_type"]), text(&row["basis"]["spirv_type"])))
    });
    rows.collect()
}

fn function(body: &str) -> String {
    let lines = body.trim().lines().map(|line| format!("    {}\n", line.trim()));
    format!(
        "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{}...\n",
        String::from_iter(lines)
    )
}

/// A line that ends in `; BASIS TYPE` says so of its first result.
#[track_caller]
fn check_types(module: &str, body: &str) {
    let found = inspect(&format!("{RUN}{module}{}", function(body)));
    let expectations: Vec<_> = body.lines().filter_map(|line| line.split_once("; ")).collect();
    assert!(!expectations.is_empty());
    for (line, expected) in expectations {
        let (ty, basis) = &found[line.trim().split(':').next().unwrap()];
        assert_eq!(format!("{basis} {ty}"), expected, "{line}");
    }
}

#[test]
fn types_flow_from_operands_and_opcodes() {
    check_types(
        "",
        "%record:type = OpTypeStruct %int, %rows ; written struct<i32, array<3, vec<4, f32>>>
        %int:type = OpTypeInt 32, 0
        %float:type = OpTypeFloat 32
        %row:type = OpTypeVector %float, 4
        %three:iid(s32) = G_CONSTANT i32 3 ; deduced i32
        %rows:type = OpTypeArray %row, %three
        %pointer:type = OpTypePointer 5, %record
        %p:pid(p1) = OpFunctionParameter %pointer
        %one:_(s32) = G_CONSTANT i32 1
        %at:_(p1) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.spv.gep), 0, %p, %three, %one, %one ; deduced ptr<CrossWorkgroup, vec<4, f32>>
        %any:_(p4) = G_ADDRSPACE_CAST %at ; deduced ptr<Generic, vec<4, f32>>
        %v:_(<4 x s32>) = G_LOAD %any :: (load (<4 x s32>), addrspace 4) ; deduced vec<4, f32>
        %low:_(<2 x s32>), %high:_(<2 x s32>) = G_UNMERGE_VALUES %v ; deduced vec<2, f32>
        %less:_(<2 x s1>) = G_FCMP floatpred(olt), %low, %high ; deduced vec<2, bool>
        %least:_(<2 x s32>) = G_SELECT %less, %low, %high ; deduced vec<2, f32>
        %whole:_(<2 x s32>) = G_FPTOSI %least ; deduced vec<2, i32>",
    );
}

#[test]
fn types_flow_from_uses_and_guesses_come_last() {
    check_types(
        "",
        "%p:_(p0) = G_IMPLICIT_DEF ; deduced ptr<Function, f64>
        %x:_(s64) = G_LOAD %p :: (load (s64)) ; deduced f64
        %y:_(s64) = G_FNEG %x
        %lost:_(<2 x s16>) = G_IMPLICIT_DEF ; guessed vec<2, i16>
        %copy:_(<2 x s16>) = COPY %lost ; guessed vec<2, i16>
        %bytes:_(p3) = G_IMPLICIT_DEF ; guessed ptr<Workgroup, i8>
        %either:_(s32) = G_IMPLICIT_DEF ; guessed f32
        %real:_(s32) = G_FNEG %either
        %count:_(s32) = G_CTPOP %either",
    );
}

#[test]
fn the_ir_module_gives_the_types_of_pointers_and_aggregates() {
    let module = "--- |
  %Pair = type { i32, [2 x half] }
  @table = addrspace(2) constant [3 x %Pair] zeroinitializer
  define void @f() {
    %slot = call ptr @llvm.spv.alloca.p0(i8 4)
    call void @llvm.spv.assign.ptr.type.p0(ptr %slot, metadata %Pair poison, i32 0)
    ret void
  }
  !0 = !{<2 x double> poison}
...
";
    check_types(
        module,
        "%table:_(p2) = G_GLOBAL_VALUE @table ; deduced ptr<UniformConstant, array<3, struct<i32, array<2, f16>>>>
        %slot:_(p0) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.spv.alloca), 4 ; deduced ptr<Function, struct<i32, array<2, f16>>>
        %v:_(<2 x s64>) = G_IMPLICIT_DEF ; deduced vec<2, f64>
        G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.spv.assign.type), %v, !0",
    );
}

#[test]
fn recursive_types_are_spelled_by_name_and_can_be_followed() {
    check_types(
        "",
        "OpTypeForwardPointer %link, 5
        %link:type = OpTypePointer 5, %node
        %node:type = OpTypeStruct %link, %float ; written struct<ptr<CrossWorkgroup, %node>, f32>
        %float:type = OpTypeFloat 32
        %own:type = OpTypeVector %own, 2 ; written vec<2, %own>
        %p:pid(p1) = OpFunctionParameter %link
        %one:_(s32) = G_CONSTANT i32 1
        %at:_(p1) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.spv.gep), 0, %p, %one, %one ; deduced ptr<CrossWorkgroup, f32>",
    );
}

#[test]
fn a_long_chain_resolves_backwards() {
    let mut body = String::from("%0:_(s32) = G_IMPLICIT_DEF ; deduced f32\n");
    (0..20_000).for_each(|at| writeln!(body, "%{}:_(s32) = COPY %{at}", at + 1).unwrap());
    check_types("", &(body + "%last:_(s32) = G_FNEG %20000"));
}

#[test]
fn huge_types_are_cut_short() {
    let mut body = String::from("%3000:type = OpTypeBool\n%g:_(p1) = G_GLOBAL_VALUE @g\n");
    let mut module = String::from("--- |\n  %t3000 = type { %t0 }\n  @g = external global %t0\n");
    for (at, next) in (0..3000).zip(1..) {
        writeln!(body, "%{at}:type = OpTypeStruct %{next}, %{next}").unwrap();
        writeln!(module, "  %t{at} = type {{ %t{next}, %t{next} }}").unwrap();
    }
    let found = inspect(&format!(
        "{RUN}{module}  define void @f() {{ ret void }}\n...\n{}",
        function(&body)
    ));
    assert!(found["%0"].0.starts_with("struct<struct<") && found["%0"].0.contains("..."));
    assert!(found.values().all(|(spelling, _)| spelling.len() < 2000));
    assert_eq!(found["%g"].1, "guessed");
}

#[test]
fn other_targets_have_no_spirv_types() {
    let mir = RUN.replace("spirv64", "riscv64") + &function("%0:_(s32) = G_CONSTANT i32 1");
    assert_eq!(inspect(&mir)["%0"].0, "");
}

const UNASSIGNED: &str = "---
name: f
registers:
  - { id: 1, class: _ }
body: |
  bb.0:
      %float:type = OpTypeFloat 32
      %0:fid(s32) = OpFunctionParameter %float
      %1:_(s32) = nnan G_FADD %0, %0 ; doubled
      %pair:_(<2 x s32>) = G_BUILD_VECTOR %1:_(s32), %0
      %whole:vid(<2 x s32>) = G_FPTOSI %pair
      %sum:id(<2 x s32>) = G_ADD %whole, %whole
      OpReturn
...
";

const ASSIGNED: &str = "---
name: f
registers:
  - { id: 1, class: fid }
body: |
  bb.0:
      %float:type = OpTypeFloat 32
      %3:type(s64) = OpTypeInt 32, 0
      %4:type(s64) = OpTypeVector %3, 2
      %0:fid(s32) = OpFunctionParameter %float
      %2:fid(s32) = nnan G_FADD %0, %0 ; doubled
      %1:fid(s32) = nnan ASSIGN_TYPE %2(s32), %float
      %pair:_(<2 x s32>) = G_BUILD_VECTOR %1:fid(s32), %0
      %whole:vid(<2 x s32>) = G_FPTOSI %pair
      %5:id(<2 x s32>) = G_ADD %whole, %whole
      %sum:id(<2 x s32>) = ASSIGN_TYPE %5(<2 x s32>), %4
      OpReturn
...
";

fn assign_types(mir: &str) -> crate::support::Finished {
    mir_lsp(&["fix", "--apply=assign-types", "-"], mir)
}

#[test]
fn assign_types_keeps_the_style_of_the_file() {
    for line_end in ["\n", "\r\n"] {
        let [before, after] =
            [UNASSIGNED, ASSIGNED].map(|it| [RUN, it].concat().replace('\n', line_end));
        assert_eq!(assign_types(&before).stdout, after);
        assert_eq!(assign_types(&after).stdout, after);
        assert!(!check(&[], &after).iter().any(|diagnostic| diagnostic.is_error()));
    }
}

#[test]
fn assign_types_declares_the_first_type_of_a_function() {
    let before = RUN.to_owned() + &function("%0:_(s1) = G_CONSTANT i1 true");
    let after = "%1:type(s64) = OpTypeBool
        %2:iid(s1) = G_CONSTANT i1 true
        %0:iid(s1) = ASSIGN_TYPE %2(s1), %1";
    assert_eq!(assign_types(&before).stdout, RUN.to_owned() + &function(after));
}

#[test]
fn assign_types_says_why_it_declines() {
    let twice = "%0:_(s8) = G_CONSTANT i8 1\n%0:_(s8) = G_CONSTANT i8 2";
    for (triple, why) in [("spirv64", "defined more than once"), ("riscv64", "not a SPIR-V")] {
        let mir = RUN.replace("spirv64", triple) + &function(twice);
        let finished = assign_types(&mir);
        assert_eq!(finished.stdout, mir);
        assert!(finished.stderr.contains(why), "{}", finished.stderr);
    }
}

#[test]
#[ignore = "needs llc-22"]
fn llc_loads_what_assign_types_writes() {
    let loaded = llc_load(&[RUN, ASSIGNED].concat());
    assert!(loaded.succeeded(), "{}", loaded.stderr);
}
