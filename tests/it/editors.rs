//! The plugins in `editors/`, in the real editors.
//!
//! The Neovim and VS Code suites are written in their editors' own languages, beside the plugins.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

use crate::support::{mir_lsp, read};

#[test]
fn every_action_has_a_command_in_each_editor() {
    let refusal = mir_lsp(&["fix", "--apply", "?", "-"], "").stderr;
    let (_, names) = refusal.split_once("possible values: ").expect(&refusal);
    let (vscode, neovim) =
        (read(&editors("vscode/src/actions.ts")), read(&editors("neovim/lua/mir-lsp/actions.lua")));
    // Updating checks runs llc, and has commands of its own.
    for name in names.split(']').next().unwrap().split(", ").filter(|&it| it != "update-checks") {
        assert!(vscode.contains(&format!("\"{name}\"")), "VS Code lacks {name}");
        assert!(neovim.contains(&format!("'{name}'")), "Neovim lacks {name}");
    }
}

#[test]
#[ignore = "needs nvim and llc-22"]
fn neovim() {
    neovim_suites("nvim", &["editing", "server", "tools"]);
}

#[test]
#[ignore = "needs nvim-oldest and llc-22"]
fn the_oldest_neovim() {
    neovim_suites("nvim-oldest", &["editing", "server", "tools"]);
}

#[test]
#[ignore = "needs nvim and git"]
fn neovim_installed_as_the_manual_says() {
    neovim_suites("nvim", &["install"]);
}

#[test]
#[ignore = "needs nvim, llvm-19-dev and a C++ compiler"]
fn neovim_imports_a_checkouts_build() {
    neovim_suites("nvim", &["import"]);
}

#[test]
#[ignore = "needs node and npm"]
fn vscode_grammar_and_units() {
    node_suite("grammar.test.mjs");
    node_suite("units.test.mjs");
}

#[test]
#[ignore = "needs node, npm, code-server, code-server-oldest, chromium, llc-22 and llvm-19-dev"]
fn vscode_with_the_packaged_extension() {
    node_suite("vscode.test.mjs");
}

#[test]
#[ignore = "needs hx and tmux"]
fn helix_shows_a_diagnostic_and_a_hover() {
    let home = Home::new();
    let terminal = helix(&home, &editors("samples/undefined-phi-input.mir"));
    terminal.wait_for("● 1");
    terminal.send(&[":open amdgpu.mir", "Enter"]);
    terminal.wait_for("count_up");
    terminal.send(&["/%done", "Enter", "Space", "k"]);
    terminal.wait_for("vcc");
}

#[test]
#[ignore = "needs hx, tmux, llvm-19-dev and a C++ compiler"]
fn helix_is_told_how_to_import_and_can_do_so() {
    let home = Home::new();
    let terminal = helix(&home, &editors("checkout/old.mir"));
    terminal.wait_for("run the LSP command mir-lsp.import");
    terminal.send(&[":lsp-workspace-command mir-lsp.import", "Enter"]);
    terminal.wait_for("imported LLVM 19");
    terminal.send(&["/b32", "Enter"]);
    terminal.wait_for("unknown-class");
}

fn helix<'h>(home: &'h Home, file: &Path) -> Terminal<'h> {
    let config = home.0.path().join("helix");
    fs::create_dir(&config).unwrap();
    fs::copy(editors("helix/languages.toml"), config.join("languages.toml")).unwrap();
    run(home.command("hx").arg("--version"));

    let terminal = Terminal(home);
    let start = ["new-session", "-d", "-x", "160", "-y", "50", "hx"];
    run(terminal.tmux().args(start).arg(file).current_dir(file.parent().unwrap()));
    terminal
}

fn neovim_suites(program: &str, suites: &[&str]) {
    for suite in suites {
        let (home, script) = (Home::new(), editors(&format!("neovim/test/{suite}.lua")));
        run(home.command(program).args(["--clean", "-l"]).arg(script));
    }
}

fn node_suite(file: &str) {
    install_node_modules();
    let home = Home::new();
    run(home.command("node").arg("--test-reporter=spec").arg(editors("vscode/test").join(file)));
}

fn install_node_modules() {
    // Tests may run in separate processes, so the lock is on a file.
    let lock = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("npm.lock")).unwrap();
    lock.lock().unwrap();
    // npm writes this file last.
    if !editors("vscode/node_modules/.package-lock.json").exists() {
        run(Command::new("npm").args(["ci", "--prefer-offline"]).current_dir(editors("vscode")));
    }
}

fn editors(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("editors").join(path)
}

/// Returns the output of a command that must exist and succeed.
fn run(command: &mut Command) -> String {
    let program = command.get_program().display().to_string();
    let output = command
        .stdin(Stdio::null())
        .output()
        .unwrap_or_else(|error| panic!("cannot run `{program}`; is it on PATH? {error}"));
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "`{program}` failed:\n{stdout}\n{stderr}");
    stdout.into_owned()
}

/// Stands in for the user's configuration and data folders.
struct Home(TempDir);

impl Home {
    fn new() -> Home {
        Home(TempDir::new().unwrap())
    }

    /// A command that finds the server under test first on PATH.
    fn command(&self, program: &str) -> Command {
        let server = Path::new(env!("CARGO_BIN_EXE_mir-lsp")).parent().unwrap().to_owned();
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([server].into_iter().chain(env::split_paths(&inherited)));
        let mut command = Command::new(program);
        command.env("PATH", path.unwrap());
        for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] {
            command.env(name, self.0.path());
        }
        command
    }
}

/// A tmux server of the test's own.
struct Terminal<'a>(&'a Home);

impl Terminal<'_> {
    fn tmux(&self) -> Command {
        let mut command = self.0.command("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.0.path().join("tmux"));
        command
    }

    fn send(&self, keys: &[&str]) {
        run(self.tmux().arg("send-keys").args(keys));
    }

    fn wait_for(&self, text: &str) {
        // An import compiles C++, perhaps beside other tests that do.
        let deadline = Instant::now() + Duration::from_secs(300);
        loop {
            let screen = run(self.tmux().args(["capture-pane", "-p"]));
            if screen.contains(text) {
                return;
            }
            assert!(Instant::now() < deadline, "the screen never showed `{text}`:\n{screen}");
            thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        // This fails only if the editor, and so the server, has ended already.
        let _ = self.tmux().arg("kill-server").output();
    }
}
