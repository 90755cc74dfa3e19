//! Processes and scratch folders that go away when dropped, and also when mir-lsp exits or is
//! interrupted while other threads still hold them.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// What must not outlive us.
struct Live {
    /// Each by the id of its leader.
    groups: Vec<u32>,
    folders: Vec<PathBuf>,
}

static LIVE: Mutex<Live> = Mutex::new(Live { groups: Vec::new(), folders: Vec::new() });

fn live() -> MutexGuard<'static, Live> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Like [`live`], to add to it. A command that runs no tool never pays for the signal thread.
fn live_and_watched() -> MutexGuard<'static, Live> {
    // Without the thread, the only loss is the cleaning up after a signal.
    static WATCHER: LazyLock<io::Result<()>> = LazyLock::new(system::clean_up_on_signals);
    LazyLock::force(&WATCHER);
    live()
}

/// Kills every process and removes every scratch folder. From then on, a thread that starts or
/// finishes either waits for ever, so the caller must exit.
pub(crate) fn clean_up_before_exit() {
    let live = live();
    live.groups.iter().copied().for_each(system::kill_group);
    for folder in &live.folders {
        _ = std::fs::remove_dir_all(folder);
    }
    std::mem::forget(live);
}

/// A process, with all that it starts.
pub(super) struct ProcessGroup {
    pub leader: Child,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut live = live_and_watched();
        let leader = command.spawn()?;
        live.groups.push(leader.id());
        Ok(ProcessGroup { leader })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let id = self.leader.id();
        system::kill_group(id);
        _ = self.leader.kill();
        _ = self.leader.wait();
        live().groups.retain(|&other| other != id);
    }
}

/// A new, empty folder that only the user can enter.
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut live = live_and_watched();
        let folder = builder.prefix("mir-lsp-").tempdir()?.keep();
        live.folders.push(folder.clone());
        Ok(Scratch(folder))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.0);
        live().folders.retain(|other| *other != self.0);
    }
}

#[cfg(unix)]
mod system {
    use std::io::{self, IsTerminal};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    pub fn kill_group(leader: u32) {
        if let Some(group) = Pid::from_raw(leader as i32) {
            // It fails if the group has ended already.
            _ = kill_process_group(group, Signal::KILL);
        }
    }

    /// A process in a group of its own does not get the terminal's signals.
    pub fn clean_up_on_signals() -> io::Result<()> {
        // Under `nohup`, which takes the terminal away, a hang-up must stay ignored.
        let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
        let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
        let watch = move || {
            if let Some(signal) = signals.forever().next() {
                super::clean_up_before_exit();
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        };
        std::thread::Builder::new().name("signals".into()).spawn(watch).map(drop)
    }
}

/// Elsewhere only the leader is killed, and the console passes Ctrl-C on by itself.
#[cfg(not(unix))]
mod system {
    pub fn kill_group(_leader: u32) {}

    pub fn clean_up_on_signals() -> std::io::Result<()> {
        Ok(())
    }
}
