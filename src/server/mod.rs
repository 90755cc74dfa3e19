//! The language server: the only layer that knows the protocol.
//!
//! | Thread | Does | Never |
//! | --- | --- | --- |
//! | dispatch | reads messages and applies edits, in order | writes, so a client that is not reading cannot stop it |
//! | publisher | analyses changed documents and pushes the results | |
//! | workers | answer requests, each from a snapshot | lock the workspace while they hold a snapshot |
//! | runtime | writes answers and runs requests to the client | analyses |

mod answer_size;
mod backend;
mod capabilities;
mod code_actions;
mod completion;
mod config;
#[cfg(debug_assertions)]
mod debug_requests;
mod dispatch;
mod document;
mod encode;
mod formatting;
mod frames;
mod imports;
mod navigation;
mod output;
mod pipeline;
mod plain_text;
mod positions;
mod publisher;
mod second_opinion;
mod semantic_tokens;
mod session;
mod target;
mod testing;
mod to_lsp;
mod worker;
mod workspace;

use std::io::{self, BufReader};
use std::process::ExitCode;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use futures::StreamExt;
use tower_lsp::LspService;

use backend::Backend;
use dispatch::Dispatcher;
use output::Output;
use session::Session;

const STACK_BYTES: usize = 16 << 20;
const PIPE_BYTES: usize = 64 << 10;
const WORKERS: usize = 4;

/// Serves one client on standard input and output, until it leaves.
pub(crate) fn run() -> ExitCode {
    serve().unwrap_or_else(|error| {
        eprintln!("error: the language server cannot start: {error}");
        ExitCode::FAILURE
    })
}

fn serve() -> io::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(WORKERS)
        .thread_name("worker")
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let output = Arc::new(Output::stdout()?);
    let service = LspService::build(|client| {
        Backend(Arc::new(Session::new(client, output.clone(), runtime.handle().clone())))
    })
    .custom_method(target::REQUEST, Backend::target)
    .custom_method(testing::lenses::TESTS, Backend::tests)
    .custom_method("window/workDoneProgress/cancel", Backend::cancel_progress);
    let service = pipeline::register(service);
    #[cfg(debug_assertions)]
    let service = debug_requests::register(service);
    let (service, socket) = service.finish();
    let (mut to_client, from_client) = socket.split();

    let session = service.inner().0.clone();
    session.spawn(imports::watch(session.clone()));
    spawn("publisher", Box::new(move || publisher::run(&session)))?;
    let write = async move {
        while let Some(message) = to_client.next().await {
            output.send(&message);
        }
    };
    spawn("runtime", Box::new(move || runtime.block_on(write)))?;
    let input = BufReader::with_capacity(PIPE_BYTES, io::stdin());
    // Only this thread is joined: the process ends with it, whatever the others are doing.
    let dispatch =
        spawn("dispatch", Box::new(|| Dispatcher::new(service, from_client).run(input)))?;
    let status = dispatch.join().unwrap_or(ExitCode::FAILURE);
    crate::tools::process::clean_up_before_exit();
    Ok(status)
}

/// The work is boxed, since each type of closure would compile a thread's start anew.
fn spawn<T: Send + 'static>(
    name: &str,
    work: Box<dyn FnOnce() -> T + Send>,
) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work)
}
