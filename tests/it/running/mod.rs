//! `mir-lsp test`, `update-checks` and their editor commands. Scripts stand in for LLVM's tools,
//! except in `with_llvm`.

#![cfg(unix)]

mod contract;
mod editor;
mod verdicts;
mod with_llvm;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Finished, command, run};

/// It prints its input without the comments, and `-run-pass=swap` turns `G_ADD` into `G_SUB`.
const LLC: &str = r#"
input=/dev/stdin; edit=
for word; do case $word in
  --version) printf 'LLVM version 7.0.1\n Optimized build with assertions.\n Default target: toy-pc-linux\n Registered Targets:\n  amdgcn - GPUs\n'; exit;;
  -fail) echo 'error: no good' >&2; exit 1;;
  -crash) kill -KILL $$;;
  -hang) echo "$PWD" > "${0%/*}/hung"; while echo >> "${0%/*}/pulse"; do sleep 0.02; done;;
  -flood) exec dd if=/dev/zero of=flood bs=1 count=1 seek=300000000;;
  -run-pass=swap) edit=s/G_ADD/G_SUB/;;
  *.mir) input=$word;;
esac; done
sed -e '/^ *[#;]/d' -e '/RUN:/d' -e "$edit" < "$input"
"#;

/// It fails at the first `CHECK:` whose text is nowhere in its input.
const FILE_CHECK: &str = r#"
input=$(cat)
grep -n 'CHECK: [A-Z]' "$1" | while IFS=: read -r line _ pattern; do
  case $input in *"${pattern# }"*) ;; *)
    printf '%s:%s:1: error: CHECK: expected string not found in input\nquoted: error: x\n^\n' "$1" "$line"
    printf '<stdin>:2:1: note: possible intended match here\nquoted\n^\n'; exit 1;;
  esac
done >&2
"#;

const FUNCTION: &str = "---\nname: f\nbody: |\n  bb.0:\n    ; CHECK: G_ADD\n    G_ADD\n...\n";

/// A folder with `bin`, `tests` and `tmp`.
struct Place(TempDir);

impl Place {
    fn new() -> Place {
        let place = Place(TempDir::new().unwrap());
        ["tests", "tmp"].iter().for_each(|name| fs::create_dir(place.path(name)).unwrap());
        place.script("bin/llc", LLC);
        place.script("bin/FileCheck", FILE_CHECK);
        place
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// A program that also notes its run in a file `ran` beside itself.
    fn script(&self, name: &str, body: &str) {
        crate::support::write_script(&self.path(name), body);
    }

    fn has_run(&self) -> bool {
        self.path("bin/ran").exists()
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = command();
        command.args(words).arg("--bin").arg(self.path("bin"));
        command.env("TMPDIR", self.path("tmp")).current_dir(self.path("tests"));
        command
    }

    /// Saves `text` as `a.mir`, and runs a command on that.
    fn on(&self, text: &str, words: &[&str]) -> Finished {
        self.write("tests/a.mir", text);
        let finished = run(self.command(words).arg("a.mir"), "");
        self.assert_no_scratch();
        finished
    }

    fn result(&self, text: &str) -> Value {
        let finished = self.on(text, &["test", "--format=json"]);
        serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"))
    }

    fn assert_no_scratch(&self) {
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 0, "a scratch folder is left");
    }

    /// Waits for `llc -hang` to start, calls `stop`, and waits for it and its folder to go.
    fn assert_stops(&self, stop: impl FnOnce()) {
        let pulse = || fs::metadata(self.path("bin/pulse")).map_or(0, |file| file.len());
        let pause = || std::thread::sleep(std::time::Duration::from_millis(100));
        let wait_until =
            |holds: &dyn Fn() -> bool| assert!((0..600).any(|_| holds() || (pause(), false).1));
        wait_until(&|| pulse() > 0);
        let scratch = PathBuf::from(fs::read_to_string(self.path("bin/hung")).unwrap().trim());
        stop();
        wait_until(&|| !scratch.exists());
        pause();
        let last = pulse();
        pause();
        assert_eq!(pulse(), last, "llc is still running");
        fs::remove_file(self.path("bin/pulse")).unwrap();
    }
}

fn with_run_line(command: &str) -> String {
    format!("# RUN: {command}\n{FUNCTION}")
}
