//! Runs llc, and reads where it finds fault with a file.

use std::ffi::OsStr;
use std::fmt;
use std::process::Command;

use super::{Diagnostic, Finished, run};

/// The llc of the tests that need only one.
pub const LLC: &str = "llc-22";

/// Runs [`LLC`] on `stdin`, with its result on standard output. MIR needs `-x=mir` among the flags.
#[track_caller]
pub fn llc(flags: &[impl AsRef<OsStr>], stdin: impl AsRef<[u8]>) -> Finished {
    run_llc(LLC, flags, stdin.as_ref())
}

/// Has [`LLC`] load and verify `mir` for the target of its first RUN line, and print it again.
#[track_caller]
pub fn llc_load(mir: &str) -> Finished {
    llc(&load_flags(mir), mir)
}

/// The llc of a release. It must be on the `PATH`, under a name such as `llc-22`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Llc(pub u32);

impl Llc {
    /// One for each bundled release.
    pub fn all() -> Vec<Llc> {
        let release = |path: &std::path::PathBuf| {
            let name = path.file_name()?.to_str()?;
            name.strip_prefix("llvm-")?.strip_suffix(".tables.zst")?.parse().ok().map(Llc)
        };
        let files = super::files_under("src/tables/bundled", "zst");
        files.iter().map(|path| release(path).unwrap()).collect()
    }

    /// The flag that has mir-lsp read files as this release.
    pub fn pin(self) -> String {
        format!("--llvm={}", self.0)
    }

    #[track_caller]
    pub fn run(self, flags: &[impl AsRef<OsStr>], stdin: &str) -> Finished {
        run_llc(&self.to_string(), flags, stdin.as_bytes())
    }

    /// For a CPU that it lacks, llc goes on with no features, while mir-lsp claims nothing.
    pub fn knows_cpu_of(self, mir: &str) -> bool {
        let flags = target_flags(mir);
        !flags.iter().any(|flag| flag.contains("mcpu"))
            || !self.run(&flags, "").stderr.contains("not a recognized processor")
    }

    /// What keeps `mir` from loading: the parser's first error, or the verifier's reports on the
    /// first function that has any.
    #[track_caller]
    pub fn faults(self, mir: &str) -> Vec<LlcFault> {
        let finished = self.run(&load_flags(mir), mir);
        if finished.succeeded() {
            return Vec::new();
        }
        let reports = finished.stderr.split("*** Bad machine code: ").skip(1);
        let reports: Vec<_> = reports.map(LlcFault::from_report).collect();
        if reports.is_empty() { vec![LlcFault::from_error(&finished.stderr)] } else { reports }
    }
}

impl fmt::Display for Llc {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "llc-{}", self.0)
    }
}

const CRASH: &str = "it crashes";

/// One complaint of llc, with as much of its place as llc gives.
#[derive(Default)]
pub struct LlcFault {
    message: String,
    line: Option<usize>,
    function: Option<String>,
    opcode: Option<String>,
}

impl LlcFault {
    fn from_error(stderr: &str) -> LlcFault {
        let message = stderr.lines().find(|line| line.contains("error: ")).unwrap_or(CRASH);
        let place = ["<stdin>:", "YAML:"].iter().find_map(|name| message.split_once(name));
        let line = place.and_then(|(_, place)| place.split(':').next()?.parse().ok());
        LlcFault { message: message.to_owned(), line, ..LlcFault::default() }
    }

    fn from_report(report: &str) -> LlcFault {
        let field = |name| report.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
        let opcode = field("- instruction:").and_then(|instr| {
            let rest = instr.split_once(" = ").map_or(instr, |(_, rest)| rest);
            // Flags such as `frame-setup` have no capital letter.
            rest.split(' ').find(|word| word.contains(char::is_uppercase))
        });
        LlcFault {
            message: report.split(" ***").next().unwrap_or(report).to_owned(),
            line: None,
            function: field("- function:").map(str::to_owned),
            opcode: opcode.map(str::to_owned),
        }
    }

    /// Whether `found`, a diagnostic of `mir`, is an error at this fault's place or related to it.
    /// A crash can depend on how llc was built, so a warning of one will do.
    pub fn is_reported_by(&self, found: &Diagnostic, mir: &str) -> bool {
        let mut lines = found.related.iter().map(|related| related.line).chain([found.line]);
        let has_opcode = |line: usize, opcode: &str| {
            let text = mir.lines().nth(line - 1).unwrap_or_default();
            text.split_whitespace().any(|word| word == opcode)
        };
        (found.is_error() || (self.message == CRASH && found.message.contains("crash")))
            && (self.function.is_none() || self.function == found.function)
            && match (self.line, &self.opcode) {
                // llc blames the next token for one that is missing, which can be on the next line.
                (Some(blamed), _) => lines.any(|line| blamed == line || blamed == line + 1),
                (None, Some(opcode)) => lines.any(|line| has_opcode(line, opcode)),
                (None, None) => true,
            }
    }
}

impl fmt::Debug for LlcFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\"{}\"", self.message)?;
        self.opcode.iter().try_for_each(|opcode| write!(formatter, " at {opcode}"))?;
        self.function.iter().try_for_each(|function| write!(formatter, " in {function}"))
    }
}

#[track_caller]
fn run_llc(program: &str, flags: &[impl AsRef<OsStr>], stdin: &[u8]) -> Finished {
    let mut command = Command::new(program);
    command.args(flags).arg("-o=-").env("LLVM_DISABLE_SYMBOLIZATION", "1");
    run(command.current_dir(env!("CARGO_TARGET_TMPDIR")), stdin)
}

fn load_flags(mir: &str) -> Vec<String> {
    [target_flags(mir), vec!["-x=mir".into(), "-run-pass=none".into()]].concat()
}

/// The options of the first RUN line that say what the target is and how MIR is read.
pub fn target_flags(mir: &str) -> Vec<String> {
    const WITH_VALUE: &[&str] =
        &["mtriple", "march", "mcpu", "mattr", "target-abi", "frame-pointer", "relocation-model"];
    const SWITCHES: &[&str] = &["emit-call-site-info", "debug-entry-values"];
    let commands: Vec<_> =
        mir.lines().filter_map(|line| Some(line.split_once("RUN:")?.1)).collect();
    let commands = commands.join("\n").replace("\\\n", " ");
    let command = commands.lines().find(|command| command.contains("llc")).unwrap_or_default();
    let mut words = command.split_whitespace().take_while(|&word| word != "|");
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let name = word.trim_start_matches('-').split('=').next().unwrap_or_default();
        if WITH_VALUE.contains(&name) && !word.contains('=') {
            flags.push(format!("{word}={}", words.next().unwrap_or_default()));
        } else if WITH_VALUE.contains(&name) || SWITCHES.contains(&name) {
            flags.push(word.to_owned());
        }
    }
    flags
}

#[test]
fn an_error_somewhere_else_does_not_report_a_fault() {
    let mir = "---\nname: f\nbody: |\n  bb.0:\n    $eax = MOV32rr\n    NOOP\n    RET64\n";
    let [found] = &super::check(&["--triple=x86_64"], mir)[..] else { panic!() };
    let on_line = |line| LlcFault::from_error(&format!("error: <stdin>:{line}:5: wrong"));
    assert!(on_line(5).is_reported_by(found, mir));
    assert!(!on_line(7).is_reported_by(found, mir));

    let report = |function, instr| {
        LlcFault::from_report(&format!("Wrong ***\n- function: {function}\n- instruction: {instr}"))
    };
    assert!(report("f", "$eax = frame-setup MOV32rr").is_reported_by(found, mir));
    assert!(!report("g", "$eax = MOV32rr").is_reported_by(found, mir));
    assert!(!report("f", "RET64").is_reported_by(found, mir));
}
