//! Compares our types with those that llc gives the kernels in `fixtures/spirv/kernels`.
//!
//! llc forgets its types when it stops, so they are read from the dumps of one whole compilation,
//! in which registers keep their numbers.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use super::inspect;
use crate::support::{assert_none, check, files_under, llc, llc_load, mir_lsp, read, run};

const STAGES: [&str; 4] =
    ["irtranslator", "legalizer", "spirv-postlegalizer", "instruction-select"];

#[test]
#[ignore = "needs clang-22 and llc-22"]
fn types_are_those_of_llc_at_every_stage() {
    let mut problems = Vec::new();
    let mut scores = [Score::default(); STAGES.len()];
    let modules = modules();
    for (name, ir) in &modules {
        let compile = |flag: String| {
            let triple =
                (!ir.contains("target triple")).then_some("-mtriple=spirv64-unknown-unknown");
            let finished = llc(&Vec::from_iter(["-O0", &flag].into_iter().chain(triple)), ir);
            assert!(finished.succeeded(), "{name} with {flag}: {}", finished.stderr);
            finished
        };
        let dumps = compile("-print-after=spirv-postlegalizer,instruction-select".into()).stderr;
        let expected = llc_types(&dumps);
        for (stage, score) in STAGES.iter().zip(&mut scores) {
            let mir = compile(format!("-stop-after={stage}")).stdout;
            let mut found = score.add(&mir, &expected);
            let warnings = check(&[], &mir).into_iter().filter(|it| it.code.starts_with("spirv-"));
            found.extend(warnings.map(|warning| warning.to_string()));
            if *stage == "legalizer" {
                found.extend(check_assign_types(&mir, &dumps));
            }
            problems.extend(found.iter().map(|problem| format!("{name} after {stage}: {problem}")));
        }
    }
    println!("{} modules", modules.len());
    for (stage, score) in STAGES.iter().zip(scores) {
        println!("{stage}: {score:?}");
        if score.equal * 100 < score.compared * 98 || score.compared == 0 {
            problems.push(format!("too few are equal after {stage}: {score:?}"));
        }
    }
    assert_none(&problems);
}

#[derive(Clone, Copy, Debug, Default)]
struct Score {
    compared: usize,
    equal: usize,
    guessed: usize,
}

impl Score {
    /// Counts the registers of generic instructions, or in selected code those of all but type
    /// declarations. Returns those that are wrong and not marked as guesses.
    fn add(&mut self, mir: &str, expected: &HashMap<String, String>) -> Vec<String> {
        let is_selected = mir.contains("\nselected:        true");
        let definitions = definitions(mir.split_once("\nbody:").unwrap().1);
        let mut wrong = Vec::new();
        for (register, (found, basis)) in inspect(mir) {
            let is_counted = definitions.get(&*register).is_some_and(|words| {
                is_selected || words[0].starts_with("G_") || words[0] == "COPY"
            });
            let Some(expected) = expected.get(&register).filter(|_| is_counted) else { continue };
            let is_equal = without_traits(&found) == *expected;
            self.compared += 1;
            self.equal += usize::from(is_equal);
            self.guessed += usize::from(basis == "guessed");
            if !is_equal && basis != "guessed" {
                wrong.push(format!("{register} is {found} ({basis}), but llc has {expected}"));
            }
        }
        wrong
    }
}

/// The action types the instructions that the post-legalizer does, or says that it could only
/// guess. llc still loads the text.
fn check_assign_types(mir: &str, dumps: &str) -> Option<String> {
    let finished = mir_lsp(&["fix", "--apply=assign-types", "-"], mir);
    let (fixed, guesses) = (finished.stdout, finished.stderr.matches("is only a guess").count());
    let count = |text: &str| text.matches(" ASSIGN_TYPE ").count();
    if count(&fixed) + guesses != count(dumps) {
        return Some(format!("assign-types gives {} types, llc {}", count(&fixed), count(dumps)));
    }
    let loaded = llc_load(&fixed);
    (!loaded.succeeded() && llc_load(mir).succeeded()).then_some(loaded.stderr)
}

/// Each kernel's IR: the OpenCL C ones both unoptimised and optimised.
fn modules() -> Vec<(String, String)> {
    let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
    let written = files_under("fixtures/spirv/kernels", "ll");
    let mut modules: Vec<_> = written.iter().map(|path| (name(path), read(path))).collect();
    for path in files_under("fixtures/spirv/kernels", "cl") {
        for level in ["-O0", "-O2"] {
            let flags = ["--target=spirv64", "-cl-std=CL2.0", level, "-S", "-emit-llvm", "-o-"];
            let finished = run(Command::new("clang-22").args(flags).arg(&path), "");
            assert!(finished.succeeded(), "{}", finished.stderr);
            modules.push((format!("{} {level}", name(&path)), without_twin(&finished.stdout)));
        }
    }
    modules
}

/// clang emits each kernel twice, and `-stop-after` crashes on modules with several functions.
/// This keeps the one that has the kernel's body.
fn without_twin(ir: &str) -> String {
    let is_wrapper = ir.contains("call spir_func void @__clang_ocl_kern_imp_");
    let twin = if is_wrapper { " spir_kernel " } else { "@__clang_ocl_kern_imp_" };
    let mut is_twin = false;
    let lines = ir.split_inclusive('\n').filter(|line| {
        is_twin |= line.starts_with("define") && line.contains(twin);
        let is_kept = !is_twin;
        is_twin &= !line.starts_with('}');
        is_kept
    });
    lines.collect()
}

/// A register's `ASSIGN_TYPE` type, or else the result type of the instruction selected for it.
fn llc_types(dumps: &str) -> HashMap<String, String> {
    let mut types = HashMap::new();
    for dump in dumps.split("# *** IR Dump") {
        let definitions = definitions(dump);
        for (register, words) in &definitions {
            let (typed, ty) = match words[..] {
                ["ASSIGN_TYPE", value, ty, ..] => (vec![*register, value], ty),
                [opcode, ty, ..] if opcode.starts_with("Op") && !opcode.starts_with("OpType") => {
                    (vec![*register], ty)
                }
                _ => continue,
            };
            for register in typed {
                types.entry(register.to_owned()).or_insert_with(|| spell(&definitions, ty));
            }
        }
    }
    types
}

/// The opcode and operands that define each register, without flags, classes or types.
fn definitions(body: &str) -> HashMap<&str, Vec<&str>> {
    fn bare(operand: &str) -> &str {
        let operand = operand.split([':', '(']).next().unwrap();
        operand.split_whitespace().last().unwrap_or_default()
    }
    let mut definitions = HashMap::new();
    for (results, rest) in body.lines().filter_map(|line| line.split_once(" = ")) {
        let Some(start) = rest.find(|letter: char| letter.is_ascii_uppercase()) else { continue };
        let (opcode, operands) = rest[start..].split_once(' ').unwrap_or((&rest[start..], ""));
        let operands = operands.split(", ").map(bare).filter(|operand| !operand.is_empty());
        let words: Vec<_> = [opcode].into_iter().chain(operands).collect();
        definitions.extend(results.split(", ").map(|result| (bare(result), words.clone())));
    }
    definitions
}

fn spell(definitions: &HashMap<&str, Vec<&str>>, register: &str) -> String {
    let part = |register| spell(definitions, register);
    match definitions[register][..] {
        ["OpTypeInt", bits, _] => format!("i{bits}"),
        ["OpTypeFloat", bits] => format!("f{bits}"),
        ["OpTypeVector", component, lanes] => format!("vec<{lanes}, {}>", part(component)),
        ["OpTypePointer", class, pointee] => {
            let class = spirv::StorageClass::from_u32(class.parse().unwrap()).unwrap();
            format!("ptr<{class:?}, {}>", part(pointee))
        }
        ["OpTypeArray", element, length] => format!("array<{}, {}>", part(length), part(element)),
        ["OpTypeRuntimeArray", element] => format!("runtime_array<{}>", part(element)),
        ["OpTypeStruct", ref members @ ..] => {
            format!("struct<{}>", members.iter().map(|it| part(it)).collect::<Vec<_>>().join(", "))
        }
        ["OpTypeImage", sampled, ..] => format!("image<{}>", part(sampled)),
        ["OpTypeSampledImage", image] => format!("sampled_image<{}>", part(image)),
        ["ASSIGN_TYPE", value, ..] => part(value),
        ["G_CONSTANT", value] | ["OpConstantI", _, value, ..] => value.into(),
        ref words => words[0].trim_start_matches("OpType").to_lowercase(),
    }
}

/// Leaves only the sampled type of an image.
fn without_traits(spelling: &str) -> String {
    let Some((before, rest)) = spelling.rsplit_once("image<") else { return spelling.into() };
    let traits = &rest[..rest.find('>').unwrap()];
    format!("{before}image<{}", &rest[traits.rfind(", ").map_or(0, |comma| comma + 2)..])
}
