use std::io::Write;
use std::process::Command;

use crate::analysis::banks::{Predictions, of_class, of_physical};
use crate::analysis::{Cfg, Uses};
use crate::db::Settings;
use crate::ide::Host;
use crate::model::{Environment, Function};
use crate::syntax::Llt;
use crate::tables::Bank;

fn with_function<T>(triple: &str, body: &str, ask: impl FnOnce(&Function) -> T) -> T {
    let mut host = Host::new();
    let settings = Settings { llvm: Some(22), triple: Some(triple.into()), ..Settings::default() };
    let file = host.open(None, document(body), settings);
    ask(host.snapshot(file).functions().next().unwrap().function)
}

fn document(body: &str) -> String {
    let lines: String = body.lines().map(|line| format!("    {}\n", line.trim())).collect();
    format!("---\nname: f\nlegalized: true\nbody: |\n  bb.0:\n{lines}...\n")
}

/// The bank that is predicted for `%x`, and why.
fn prediction(triple: &str, body: &str) -> Option<String> {
    with_function(triple, body, |function| {
        let vreg = function.vregs.indices().find(|&vreg| function.vreg_name(vreg) == "%x")?;
        let rules = super::of(function.env.target).analysis.banks.as_ref()?;
        let predictions =
            Predictions::new(function, &Cfg::new(function), &Uses::new(function), rules);
        predictions.fact(function, vreg).map(|fact| format!("{}: {}", fact.value, fact.reason))
    })
}

#[test]
fn a_prediction_names_what_decided_it() {
    let load =
        "%p:_(p0) = COPY $x0 \n %x:_(s32) = G_LOAD %p :: (load (s32)) \n %y:_(s32) = G_FNEG %x";
    let sum = "%s:_(s32) = COPY $sgpr0 \n %v:_(s32) = COPY $vgpr0 \n %x:_(s32) = G_ADD %s, %v";
    for (triple, body, expected) in [
        ("aarch64", load, "fpr: `G_FNEG` uses it as a floating-point value"),
        ("amdgcn", sum, "vgpr: its operand `%v` is in `vgpr`"),
        ("x86_64", "%x:_(s32) = COPY $edi", "gpr: it takes the bank of `$edi`"),
        (
            "riscv64",
            "%x:_(<vscale x 2 x s32>) = G_IMPLICIT_DEF",
            "vrb: `<vscale x 2 x s32>` is a vector",
        ),
    ] {
        assert_eq!(prediction(triple, body).as_deref(), Some(expected));
    }
}

#[test]
fn nothing_is_predicted_without_rules_or_operands() {
    assert_eq!(prediction("ve", "%x:_(s32) = G_CONSTANT i32 0"), None);
    for triple in ["aarch64", "amdgcn", "riscv64", "x86_64"] {
        assert_eq!(prediction(triple, "%x:_(s32) = G_ASSERT_ZEXT"), None);
    }
}

/// llc prints only a register's class, but a copy of it gets the class's bank.
#[test]
#[ignore = "needs llc-22"]
fn each_class_has_the_bank_that_llc_gives_it() {
    for (triple, least) in [("aarch64", 100), ("amdgcn", 700), ("riscv64", 50), ("x86_64", 80)] {
        let (body, expected) = with_function(triple, "", |function| copies(&function.env));
        let mut file = tempfile::Builder::new().suffix(".mir").tempfile().unwrap();
        file.write_all(document(&body).as_bytes()).unwrap();
        let mut llc = Command::new("llc-22");
        llc.args([&format!("-mtriple={triple}"), "-run-pass=regbankselect", "-o=-"]);
        let output = llc.arg(file.path()).output().expect("llc-22 is on the PATH");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(expected.len() >= least, "{triple} has only {} copies", expected.len());
        let wrong: Vec<_> = expected.iter().filter(|&copy| !printed.contains(copy)).collect();
        assert!(wrong.is_empty(), "on {triple}, llc does not agree with {wrong:?}");
    }
}

/// A body that copies a register of each class that has a bank, and how each copy should print.
fn copies(env: &Environment) -> (String, Vec<String>) {
    let target = env.target;
    let (mut body, mut expected) = (String::new(), Vec::new());
    for class in target.classes().filter(|&class| target.bank_of_class(class).is_some()) {
        let (name, bits) = (target.class_name(class), env.subtarget.class_bits(class).unwrap());
        let mut copy = |source: &str, ty: &str, bank: Option<Bank>| {
            let result = format!("%copy{}_{name}", expected.len());
            body += &format!("{result}:_({ty}) = COPY {source}\n");
            expected.push(format!("{result}:{}(", target.bank_name(bank.unwrap())));
        };
        let (source, ty) = (format!("undef %{name}:{name}"), format!("s{bits}"));
        if target.is_class_allocatable(class) {
            copy(&source, &ty, of_class(env, class, None));
        }
        // Only a physical register can have any other class.
        let member = target.members(class).find(|&reg| target.minimal_class(reg) == Some(class));
        // RegBankSelect has no way to copy AArch64's flags, so it cannot show their bank.
        if let Some(reg) = member.filter(|_| bits > 1 && name != "ccr") {
            copy(&format!("${}", target.register_name(reg)), &ty, of_physical(env, reg));
        }
        if target.name() == "AMDGPU" && target.is_class_allocatable(class) {
            let bank = of_class(env, class, Some(Llt::bits_of(1)));
            copy(&format!("%bit_{name}"), "s1", bank);
            body.insert_str(0, &format!("%bit_{name}:{name}(s1) = IMPLICIT_DEF\n"));
        }
    }
    (body, expected)
}
