//! Times the binary on generated inputs: `cargo bench`. With `LLC=llc-22` in the environment, each
//! result is also given as a ratio to that llc loading the same files.

mod editor;
mod inputs;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

use crate::editor::Editor;
use crate::inputs::Input;

const BATCH_FILES: usize = 200;

/// `cargo test --benches` only shows that the benchmarks work, which small inputs do too.
const SHRINK: usize = if cfg!(debug_assertions) { 50 } else { 1 };

/// A name, a generator, and the larger of the two sizes at which it runs.
type Shape = (&'static str, fn(usize) -> Input, usize);

const SHAPES: [Shape; 6] = [
    ("long function", inputs::long_function, 200_000),
    ("many blocks", inputs::many_blocks, 100_000),
    ("loop nest", inputs::loop_nest, 10_000),
    ("wide phi", inputs::wide_phi, 10_000),
    ("backward types", inputs::backward_types, 20_000),
    ("many errors", inputs::many_errors, 10_000),
];

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1));
    let mut suite = Suite {
        criterion: criterion.configure_from_args(),
        folder: tempfile::tempdir().expect("a temporary folder"),
        llc: std::env::var_os("LLC").map(PathBuf::from),
        ratios: Vec::new(),
    };
    suite.check("one file", &inputs::commented_test(3), 1, true);
    suite.check("batch", &inputs::commented_test(3), BATCH_FILES, true);
    suite.open("large test", &inputs::commented_test(700 / SHRINK));
    suite.edit("large test", &inputs::commented_test(700 / SHRINK));
    suite.edit("long function", &inputs::long_function(20_000 / SHRINK));
    let few = suite.edit("100 functions", &inputs::commented_test(100));
    let many = suite.edit("10,000 functions", &inputs::commented_test(10_000 / SHRINK));
    suite.record("keystroke/10,000 functions", many, few, "the time in 100 functions");
    suite.log(100 / SHRINK);
    for (name, generate, size) in SHAPES {
        let size = size / SHRINK;
        // llc is quadratic on some of these, so it gets only the smaller size.
        let small = suite.check(&format!("{name}/{}", size / 10), &generate(size / 10), 1, true);
        let large = suite.check(&format!("{name}/{size}"), &generate(size), 1, false);
        suite.record(&format!("check/{name}"), large, small, "the time at a tenth of the size");
    }
    suite.criterion.final_summary();
    println!("\n{}", suite.ratios.join("\n"));
}

struct Suite {
    criterion: Criterion,
    folder: tempfile::TempDir,
    llc: Option<PathBuf>,
    ratios: Vec<String>,
}

impl Suite {
    /// One process that checks `copies` files.
    fn check(
        &mut self,
        name: &str,
        input: &Input,
        copies: usize,
        compare: bool,
    ) -> Option<Duration> {
        let files: Vec<_> = (0..copies).map(|copy| self.save(copy, input)).collect();
        let mut command = Command::new(env!("CARGO_BIN_EXE_mir-lsp"));
        command.args(["check", "--llvm=22"]).args(&files);
        let ours = self.measure("check", name, || time(&mut command, input.is_valid));
        if compare && ours.is_some() {
            let theirs = self.time_llc(&files[0], input).map(|each| each * copies as u32);
            self.record(&format!("check/{name}"), theirs, ours, "as fast as llc");
        }
        ours
    }

    /// Listing a log's passes, and checking it.
    fn log(&mut self, megabytes: usize) {
        let file = self.save(0, &inputs::log(megabytes));
        for subcommand in ["passes", "check"] {
            let mut command = Command::new(env!("CARGO_BIN_EXE_mir-lsp"));
            command.args([subcommand, "--format=json"]).arg(&file);
            self.measure(subcommand, &format!("log of {megabytes} MB"), || {
                time(&mut command, true)
            });
        }
    }

    /// From sending the text to a server that has started, until its diagnostics arrive.
    fn open(&mut self, name: &str, input: &Input) {
        let ours = self.measure("open", name, || Editor::open(&input.text).opening);
        let theirs = ours.and_then(|_| self.time_llc(&self.save(0, input), input));
        self.record(&format!("open/{name}"), theirs, ours, "as fast as llc");
    }

    /// A keystroke in mid-file until its diagnostics arrive, and the requests that follow one.
    fn edit(&mut self, name: &str, input: &Input) -> Option<Duration> {
        let mut editor = None;
        let open = || Editor::open(&input.text);
        let keystroke =
            self.measure("keystroke", name, || editor.get_or_insert_with(open).keystroke());
        let theirs = keystroke.and_then(|_| self.time_llc(&self.save(0, input), input));
        self.record(&format!("keystroke/{name}"), theirs, keystroke, "as fast as llc");
        for method in ["hover", "completion", "inlayHint"] {
            let ours =
                self.measure(method, name, || editor.get_or_insert_with(open).request(method));
            self.record(&format!("{method}/{name}"), ours, keystroke, "the time of a keystroke");
        }
        keystroke
    }

    /// The median, or None if the filter on the command line leaves this benchmark out.
    fn measure(
        &mut self,
        group: &str,
        name: &str,
        mut once: impl FnMut() -> Duration,
    ) -> Option<Duration> {
        let mut times = Vec::new();
        let mut group = self.criterion.benchmark_group(group);
        group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
            bencher.iter_custom(|runs| {
                (0..runs).map(|_| once()).inspect(|&one| times.push(one)).sum()
            });
        });
        median(times)
    }

    fn time_llc(&self, file: &Path, input: &Input) -> Option<Duration> {
        let mut command = Command::new(self.llc.as_ref()?);
        command.args(input.target.split(' ')).args(["-run-pass=none", "-o=-"]).arg(file);
        // llc stops at the first error, so its time says nothing about a file full of them.
        input.is_valid.then(|| median((0..5).map(|_| time(&mut command, true)).collect()))?
    }

    fn record(&mut self, name: &str, over: Option<Duration>, under: Option<Duration>, what: &str) {
        if let (Some(over), Some(under)) = (over, under) {
            let ratio = over.div_duration_f64(under);
            self.ratios
                .push(format!("{name:32} {ratio:7.1} times {what} ({over:.2?} / {under:.2?})"));
        }
    }

    fn save(&self, number: usize, input: &Input) -> PathBuf {
        let path = self.folder.path().join(format!("{number}.mir"));
        std::fs::write(&path, &input.text).expect("the input is saved");
        path
    }
}

/// A wrong verdict stops the benchmark: a quick refusal must not pass for speed.
fn time(command: &mut Command, is_valid: bool) -> Duration {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).status().expect("the program starts");
    let elapsed = start.elapsed();
    assert_eq!(status.code(), Some(i32::from(!is_valid)), "{command:?}");
    elapsed
}

fn median(mut times: Vec<Duration>) -> Option<Duration> {
    times.sort();
    times.get(times.len() / 2).copied()
}
