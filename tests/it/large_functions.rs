//! Inputs that repeat one thing. Each must get the right answer when it is large, and the work on it
//! must grow in step with its size. Work is counted in machine instructions, which unlike time do
//! not depend on the machine's load.

use std::process::Command;

use rayon::prelude::*;

use crate::support::{assert_none, command, mir_lsp, read, run};

struct Case {
    /// mir-lsp's arguments, without the file.
    arguments: &'static str,
    /// The input with this many repeats.
    input: fn(usize) -> String,
    /// How many repeats make a large input.
    large: usize,
    answer: Answer,
}

enum Answer {
    /// `check` gives exactly these codes.
    Codes(&'static [&'static str]),
    /// The output holds this text.
    Text(&'static str),
}

macro_rules! cases {
    ($($input:ident, $large:literal: $arguments:literal => $answer:expr;)*) => {
        &[$((
            stringify!($input),
            Case { arguments: $arguments, input: $input, large: $large, answer: $answer },
        )),*]
    };
}

const CASES: &[(&str, Case)] = cases! {
    open_convergence_regions, 4000: "check --triple=amdgcn" => Answer::Codes(&["convergence-token"]);
    reads_of_an_unsaved_register, 5000: "check --triple=aarch64"
        => Answer::Codes(&["undefined-physical-register"]);
    live_ins_of_a_wide_join, 2000: "check --triple=aarch64" => Answer::Text("live-in-not-provided");
    lanes_read_far_from_their_definitions, 2000: "check --triple=aarch64"
        => Answer::Text("undefined-lane");
    attribute_groups, 20_000: "check --triple=x86_64" => Answer::Codes(&[]);
    unfinished_calls, 20_000: "check --triple=x86_64" => Answer::Codes(&[]);
    values_of_a_long_key, 20_000: "check --triple=x86_64" => Answer::Codes(&["unknown-key"]);
    call_sites, 20_000: "check" => Answer::Codes(&[]);
    definitions_of_one_register, 5000: "inspect --triple=aarch64" => Answer::Text("gpr");
    results_of_one_instruction, 5000: "inspect --triple=amdgcn" => Answer::Text("sgpr");
    struct_continuations, 5000: "inspect --triple=spirv64" => Answer::Text("struct<i32");
    uses_of_a_long_global, 10_000: "inspect --triple=spirv64" => Answer::Text("array<40000, i32>");
};

impl Case {
    fn arguments(&self) -> Vec<&str> {
        let json = matches!(self.answer, Answer::Codes(_)).then_some("--format=json");
        self.arguments.split(' ').chain(json).chain(["--llvm=22", "-"]).collect()
    }

    /// How many instructions mir-lsp executes for the input with this many repeats.
    fn work(&self, repeats: usize) -> f64 {
        let (mir_lsp, counts) = (command(), tempfile::NamedTempFile::new().unwrap());
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--tool=cachegrind", "--cache-sim=no"]);
        valgrind.arg(format!("--cachegrind-out-file={}", counts.path().display()));
        valgrind.envs(mir_lsp.get_envs().filter_map(|(name, value)| Some((name, value?))));
        valgrind.arg(mir_lsp.get_program()).args(self.arguments());
        let finished = run(&mut valgrind, (self.input)(repeats));
        assert!(matches!(finished.status, Some(0 | 1)), "{}", finished.stderr);
        read(counts.path()).rsplit_once("summary:").unwrap().1.trim().parse().unwrap()
    }
}

#[test]
fn large_inputs_get_the_right_answer() {
    let problem = |(name, case): &(&str, Case)| {
        let finished = mir_lsp(&case.arguments(), (case.input)(case.large));
        let is_right = match case.answer {
            Answer::Codes(codes) => {
                finished.status == Some(i32::from(!codes.is_empty()))
                    && finished.diagnostics().iter().map(|found| &found.code).eq(codes)
            }
            Answer::Text(text) => finished.succeeded() && finished.stdout.contains(text),
        };
        (!is_right).then(|| format!("{name}: {:.600}{}", finished.stdout, finished.stderr))
    };
    assert_none(&CASES.par_iter().filter_map(problem).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs valgrind"]
fn work_grows_in_step_with_the_input() {
    const FEW: usize = 8;
    const MORE: usize = 128;
    const MOST: usize = 512;
    /// Linear work gives 1 and quadratic work nearly 4. Sorting adds a little.
    const ALLOWED_GROWTH: f64 = 1.25;

    let problem = |(name, case): &(&str, Case)| {
        let start_up = case.work(FEW);
        let per_repeat = |repeats| (case.work(repeats) - start_up) / (repeats - FEW) as f64;
        let growth = per_repeat(MOST) / per_repeat(MORE);
        (growth > ALLOWED_GROWTH).then(|| {
            format!("{name}: each repeat costs {growth:.2} times as much at {MOST} as at {MORE}")
        })
    };
    assert_none(&CASES.par_iter().filter_map(problem).collect::<Vec<_>>());
}

/// This work is quadratic, so a budget of steps bounds it instead. The `?` shows that it ran out.
#[test]
fn uniformity_gives_up_on_a_deep_nest_of_loops() {
    let finished = mir_lsp(&["inspect", "--triple=amdgcn", "-"], nested_loops_with_one_exit(5000));
    assert!(finished.stdout.contains("divergent?"), "{:.600}{}", finished.stdout, finished.stderr);
}

fn open_convergence_regions(count: usize) -> String {
    let branch = format!("S_CBRANCH_SCC1 %bb.{count}, implicit undef $scc");
    let body = each(0..count, |n| format!("%{n}:sreg_64 = CONVERGENCECTRL_ANCHOR"))
        + &each(1..count, |n| format!("bb.{n}:\n{branch}"))
        + &format!("bb.{count}:\nS_BARRIER implicit %4\nS_BARRIER implicit %5");
    function("", &body)
}

fn reads_of_an_unsaved_register(count: usize) -> String {
    let header = "tracksRegLiveness: true\nstack:\n".to_owned()
        + &each(0..count, |n| format!("  - {{ id: {n}, size: 8 }}"))
        + &format!("  - {{ id: {count}, size: 8, callee-saved-register: $x20 }}\n");
    function(&header, &("$x0 = COPY $x19\n".repeat(count) + "$x0 = COPY $x20"))
}

fn live_ins_of_a_wide_join(count: usize) -> String {
    let body = each(1..count, |n| format!("bb.{n}:\nCBZX undef $x1, %bb.{count}"))
        + &format!("bb.{count}:\nliveins: $x0, $x2\nRET_ReallyLR implicit $x0");
    function("tracksRegLiveness: true\n", &body)
}

fn lanes_read_far_from_their_definitions(count: usize) -> String {
    let body = "undef %0.qsub0:qq = IMPLICIT_DEF\n$q0 = COPY %0.qsub1\n".to_owned()
        + &each(1..count, |n| format!("bb.{n}:\nundef %{n}.qsub0:qq = IMPLICIT_DEF"))
        + &each(1..count, |n| format!("$q0 = COPY %{n}.qsub0"));
    function("tracksRegLiveness: true\n", &body)
}

fn attribute_groups(count: usize) -> String {
    let (uses, attributes) = ("#0 ".repeat(count), "cold ".repeat(count));
    module(&format!("define void @f() {uses} {{}} attributes #0 = {{ {attributes} }}"))
        + &function("", "")
}

fn unfinished_calls(count: usize) -> String {
    module(&format!("define void @f() {{ {} }}", "call ".repeat(count))) + &function("", "")
}

fn values_of_a_long_key(count: usize) -> String {
    let (key, values) = ("kk".repeat(count), "a,".repeat(count));
    function(&format!("machineFunctionInfo: {{ {key}: [{values}] }}\n"), "")
}

fn call_sites(count: usize) -> String {
    let header = format!("callSites: [{}]\n", "{ bb: 0, offset: 0 },".repeat(count));
    let body =
        "CALL64pcrel32 &g, implicit $rsp, implicit $ssp\n".to_owned() + &"NOOP\n".repeat(count);
    "# RUN: llc -mtriple=x86_64 -emit-call-site-info %s\n".to_owned() + &function(&header, &body)
}

fn definitions_of_one_register(count: usize) -> String {
    let pair = "%x:_(s32) = G_LOAD %p :: (load (s32))\nG_STORE %x, %p :: (store (s32))\n";
    function("legalized: true\n", &("%p:_(p0) = COPY $x0\n".to_owned() + &pair.repeat(count)))
}

fn results_of_one_instruction(count: usize) -> String {
    let results: Vec<_> = (0..count).map(|n| format!("%{n}:_(s32)")).collect();
    let results = results.join(", ");
    let body = format!("%v:_(<{count} x s32>) = G_IMPLICIT_DEF\n{results} = G_UNMERGE_VALUES %v");
    function("legalized: true\n", &body)
}

fn struct_continuations(count: usize) -> String {
    let body = "%0:type = OpTypeInt 32, 0\n%1:type = OpTypeStruct %0\n".to_owned()
        + &each(2..count, |n| format!("%{n}:type = OpTypeStructContinuedINTEL %0"));
    function("", &body)
}

fn uses_of_a_long_global(count: usize) -> String {
    let length = 4 * count;
    let values = vec!["i32 1"; length].join(", ");
    let global = format!("@g = addrspace(1) global [{length} x i32] [{values}]");
    module(&format!("{global}\n  define void @f() {{ ret void }}"))
        + &function("", &each(0..count, |n| format!("%{n}:_(p1) = G_GLOBAL_VALUE @g")))
}

fn nested_loops_with_one_exit(depth: usize) -> String {
    let end = 2 * depth + 1;
    let body = "%c:_(s1) = COPY $vgpr0\n%u:_(s1) = G_CONSTANT i1 0\n".to_owned()
        + &each(1..=depth, |n| format!("bb.{n}:"))
        + &format!("G_BRCOND %c, %bb.{end}\n")
        + &each(depth + 1..end, |n| format!("bb.{n}:\nG_BRCOND %u, %bb.{}", end - n))
        + &format!("bb.{end}:\nS_ENDPGM 0");
    function("", &body)
}

/// The lines that `line` gives for each number in `numbers`.
fn each(numbers: impl Iterator<Item = usize>, line: impl Fn(usize) -> String) -> String {
    numbers.map(|number| line(number) + "\n").collect()
}

fn module(ir: &str) -> String {
    format!("--- |\n  {ir}\n...\n")
}

fn function(header: &str, body: &str) -> String {
    let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
    format!("---\nname: f\n{header}body: |\n  bb.0:\n{body}...\n")
}
