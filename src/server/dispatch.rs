//! Hands the client's messages to tower-lsp, in place of its own transport.
//!
//! Each handler runs here up to its first `await`, before the next message is read. That keeps
//! edits in order, and puts no limit on requests in flight for `$/cancelRequest` to wait behind.

use std::io::BufRead;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use futures::{FutureExt, SinkExt};
use serde_json::Value;
use tower::Service;
use tower_lsp::jsonrpc::{Error, ErrorCode, Id, Request, Response};
use tower_lsp::{ClientSocket, Loopback, LspService};

use super::backend::Backend;
use super::capabilities;
use super::frames::{BrokenFrame, Frames};
use super::session::Session;
use super::worker::{error, panicked};

/// How long answers that are still being worked on may delay the exit.
const EXIT_GRACE: Duration = Duration::from_secs(1);

type ResponseSink = <ClientSocket as Loopback>::ResponseSink;

pub(super) struct Dispatcher {
    service: LspService<Backend>,
    from_client: ResponseSink,
    session: Arc<Session>,
    /// Each unwritten answer holds a clone of the sender, so the channel closes after the last.
    unanswered: (mpsc::Sender<()>, mpsc::Receiver<()>),
    shut_down: bool,
}

impl Dispatcher {
    pub fn new(service: LspService<Backend>, from_client: ResponseSink) -> Dispatcher {
        let session = service.inner().0.clone();
        Dispatcher { service, from_client, session, unanswered: mpsc::channel(), shut_down: false }
    }

    pub fn run(mut self, input: impl BufRead) -> ExitCode {
        for frame in Frames::new(input) {
            match frame {
                Ok(message) if message["method"] == "exit" => break,
                Ok(message) => self.dispatch(message),
                Err(broken) => self.refuse_frame(broken),
            }
        }
        let (sender, all_answered) = self.unanswered;
        drop(sender);
        let _ = all_answered.recv_timeout(EXIT_GRACE);
        if self.shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }

    fn dispatch(&mut self, mut message: Value) {
        let mut take = |field| message.get_mut(field).map(Value::take);
        let id = take("id").map(|id| serde_json::from_value(id).unwrap_or(Id::Null));
        match (take("method"), id, take("result"), take("error")) {
            (Some(Value::String(method)), id, ..) => self.call(method, id, take("params")),
            (None, Some(id), _, Some(failure)) if !failure.is_null() => {
                let failure = serde_json::from_value(failure).unwrap_or(Error::internal_error());
                self.route(Response::from_error(id, failure));
            }
            (None, Some(id), Some(result), _) => self.route(Response::from_ok(id, result)),
            (_, id, ..) => {
                let failure = error(ErrorCode::InvalidRequest, "the message has no method name");
                self.refuse(id.unwrap_or(Id::Null), failure);
            }
        }
    }

    /// Passes on the client's answer to a request of ours.
    fn route(&mut self, response: Response) {
        self.from_client.send(response).now_or_never();
    }

    fn call(&mut self, method: String, id: Option<Id>, mut params: Option<Value>) {
        match (method.as_str(), &mut params) {
            // tower-lsp refuses the `null` or `{}` that many clients send here.
            ("shutdown", _) => {
                params = None;
                self.shut_down = self.session.support.get().is_some();
            }
            ("initialize", Some(params)) => capabilities::mend(params),
            ("initialized", _) => params = Some(Value::Object(Default::default())),
            _ => {}
        }
        let mut request = Request::build(method);
        if let Some(id) = id.clone() {
            request = request.id(id);
        }
        if let Some(params) = params {
            request = request.params(params);
        }
        let handler = AssertUnwindSafe(self.service.call(request.finish())).catch_unwind();
        let mut answer = handler.map(|outcome| {
            let id = id?;
            Some(match outcome {
                Ok(Ok(Some(response))) => response,
                // tower-lsp leaves an unknown `$/` request unanswered.
                Ok(_) => Response::from_error(id, Error::method_not_found()),
                Err(panic) => Response::from_error(id, panicked(&*panic)),
            })
        });
        match (&mut answer).now_or_never() {
            Some(None) => {}
            Some(response) => self.answer(async { response }),
            None => self.answer(answer),
        }
    }

    fn refuse_frame(&self, broken: BrokenFrame) {
        let failure = match broken {
            BrokenFrame::Malformed(reason) => error(ErrorCode::ParseError, reason),
            BrokenFrame::TooLarge(limit) => {
                let reason = format!("a message is over the limit of {limit}");
                self.session.warn(format!("{reason}, and was ignored"));
                error(ErrorCode::InvalidRequest, reason)
            }
        };
        self.refuse(Id::Null, failure);
    }

    fn refuse(&self, id: Id, failure: Error) {
        self.answer(async { Some(Response::from_error(id, failure)) });
    }

    fn answer(&self, response: impl Future<Output = Option<Response>> + Send + 'static) {
        let (output, unanswered) = (self.session.output.clone(), self.unanswered.0.clone());
        self.session.spawn(async move {
            if let Some(response) = response.await {
                output.send(&response);
            }
            drop(unanswered);
        });
    }
}
