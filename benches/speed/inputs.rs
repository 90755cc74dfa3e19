//! Generated MIR: files like LLVM's tests, and shapes that tempt an algorithm to go quadratic.

const AARCH64: &str = "-mtriple=aarch64";
const AMDGPU: &str = "-mtriple=amdgcn -mcpu=gfx1010";

pub struct Input {
    /// llc's flags for it.
    pub target: &'static str,
    pub text: String,
    pub is_valid: bool,
}

fn file(target: &'static str, functions: String) -> Input {
    let text = format!("# RUN: llc {target} -run-pass=none -o - %s\n{functions}");
    Input { target, text, is_valid: true }
}

/// Indents `body`, whose lines need no indentation of their own.
fn function(name: &str, body: &str) -> String {
    let indent = |line: &str| if line.starts_with("bb.") { "  " } else { "    " };
    let body: String = body.lines().flat_map(|line| [indent(line), line, "\n"]).collect();
    format!("---\nname: {name}\ntracksRegLiveness: true\nbody: |\n{body}...\n")
}

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// A `-print-after-all` log of this many megabytes, in which one pass in five changes something.
pub fn log(megabytes: usize) -> Input {
    let mut text = format!("llc {AARCH64} -print-after-all\n");
    for dump in 0.. {
        let (function, pass) = (dump / 100, dump % 100);
        let steps = repeat(30, |step| {
            format!("  %{}:gpr32sp = ADDWri %{step}:gpr32sp, {}, 0\n", step + 1, pass / 5)
        });
        text += &format!(
            "# *** IR Dump After Pass {pass} (pass-{pass}) ***:\n\
             # Machine code for function f{function}: IsSSA, TracksLiveness\n\n\
             bb.0:\n  liveins: $w0\n  %0:gpr32sp = COPY $w0\n{steps}  RET_ReallyLR\n\n\
             # End machine code for function f{function}.\n\n"
        );
        if text.len() >= megabytes * 1_000_000 {
            break;
        }
    }
    Input { target: AARCH64, text, is_valid: true }
}

/// Small functions of 2 KB, two thirds of which are CHECK lines.
pub fn commented_test(functions: usize) -> Input {
    let steps = repeat(4, |step| {
        let (last, next) = (3 * step + 1, 3 * step + 4);
        format!(
            "%{0}:_(s32) = G_CONSTANT i32 {step}\n\
             %{1}:_(s32) = G_LOAD %0(p5) :: (load (s32), addrspace 5)\n\
             %{next}:_(s32) = G_FSHL %{last}, %{1}, %{0}(s32)\n",
            last + 1,
            last + 2,
        )
    });
    let code =
        format!("%0:_(p5) = COPY $vgpr0\n%1:_(s32) = COPY $vgpr1\n{steps}$vgpr0 = COPY %13(s32)\n");
    let checks =
        |prefix| code.lines().map(|line| format!("; {prefix}: {line}\n")).collect::<String>();
    let body = format!("bb.0:\nliveins: $vgpr0, $vgpr1\n{}{}{code}", checks("OLD"), checks("NEW"));
    file(AMDGPU, repeat(functions, |number| function(&format!("test{number}"), &body)))
}

/// One function of if-then diamonds.
pub fn long_function(instructions: usize) -> Input {
    let count = instructions / 8;
    let diamonds = repeat(count, |n| {
        let (head, then, join, next) = (2 * n, 2 * n + 1, 2 * n + 2, n + 1);
        format!(
            "%limit{n}:_(s32) = G_CONSTANT i32 {n}\n\
             %small{n}:_(s1) = G_ICMP intpred(slt), %x{n}(s32), %limit{n}\n\
             G_BRCOND %small{n}(s1), %bb.{join}\nG_BR %bb.{then}\n\
             bb.{then}:\n%less{n}:_(s32) = G_SUB %x{n}, %limit{n}\n\
             %masked{n}:_(s32) = G_AND %less{n}, %x0\nG_BR %bb.{join}\n\
             bb.{join}:\n%x{next}:_(s32) = G_PHI %x{n}(s32), %bb.{head}, %masked{n}(s32), %bb.{then}\n"
        )
    });
    let entry = "bb.0:\nliveins: $w0\n%x0:_(s32) = COPY $w0";
    let exit = format!("$w0 = COPY %x{count}(s32)\nRET_ReallyLR implicit $w0");
    file(AARCH64, function("long", &format!("{entry}\n{diamonds}{exit}")))
}

/// A chain of blocks, each of which reads a value from the first.
pub fn many_blocks(blocks: usize) -> Input {
    let chain = repeat(blocks, |n| format!("bb.{0}:\n%{0}:gpr32 = ADDWrr %0, %{n}\n", n + 1));
    let entry = "bb.0:\nliveins: $w0\n%0:gpr32 = COPY $w0";
    file(AARCH64, function("chain", &format!("{entry}\n{chain}RET_ReallyLR")))
}

/// Loops within loops, each with a divergent exit.
pub fn loop_nest(depth: usize) -> Input {
    let latch = |level: usize| 2 * depth - level;
    let headers = repeat(depth, |level| {
        let (header, latch) = (level + 1, latch(level));
        format!(
            "bb.{header}:\n%i{level}:_(s32) = G_PHI %one(s32), %bb.{level}, %next{level}(s32), %bb.{latch}\n"
        )
    });
    let latches = repeat(depth, |inward| {
        let level = depth - 1 - inward;
        format!(
            "bb.{}:\n%next{level}:_(s32) = G_ADD %i{level}, %one\n\
             %more{level}:_(s1) = G_ICMP intpred(ult), %next{level}(s32), %lane\n\
             G_BRCOND %more{level}(s1), %bb.{}\n",
            latch(level),
            level + 1
        )
    });
    let entry =
        "bb.0:\nliveins: $vgpr0\n%lane:_(s32) = COPY $vgpr0\n%one:_(s32) = G_CONSTANT i32 1";
    let exit = format!("bb.{}:\nS_ENDPGM 0", 2 * depth + 1);
    file(AMDGPU, function("nest", &format!("{entry}\n{headers}{latches}{exit}")))
}

pub fn wide_phi(inputs: usize) -> Input {
    let blocks = repeat(inputs, |n| {
        format!("bb.{n}:\n%{n}:gpr32 = MOVi32imm {n}\nCBZW %{n}, %bb.{inputs}\n")
    });
    let pairs: Vec<_> = (0..inputs).map(|n| format!("%{n}, %bb.{n}")).collect();
    let join = format!("bb.{inputs}:\n%{inputs}:gpr32 = PHI {}\nRET_ReallyLR", pairs.join(", "));
    let blocks = blocks.trim_end().rsplit_once('\n').expect("there is a block").0;
    file(AARCH64, function("wide", &format!("{blocks}\n{join}")))
}

/// SPIR-V values whose type is known only at the end of a long chain of uses.
pub fn backward_types(length: usize) -> Input {
    let chain = repeat(length, |n| format!("%v{}:_(s32) = COPY %v{n}(s32)\n", n + 1));
    let body = format!(
        "bb.0:\n%float:type = OpTypeFloat 32\n%v0:_(s32) = G_IMPLICIT_DEF\n{chain}\
         %last:fid(s32) = G_FADD %v{length}, %v{length}\n%typed:fid(s32) = ASSIGN_TYPE %last, %float\nOpReturn"
    );
    file("-mtriple=spirv64", function("types", &body))
}

/// Each line has a different misspelt opcode, on the target that has the most to suggest.
pub fn many_errors(errors: usize) -> Input {
    let lines =
        repeat(errors, |n| format!("%{n}:vgpr_32 = V_MOV_B32_e{} 0, implicit $exec\n", n + 100));
    Input {
        is_valid: false,
        ..file(AMDGPU, function("wrong", &format!("bb.0:\n{lines}S_ENDPGM 0")))
    }
}
