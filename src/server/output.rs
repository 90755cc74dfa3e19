//! Writes messages to the client, from any thread.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

/// Standard output without its line buffer, which would split each message into two writes.
pub(super) struct Output(Mutex<File>);

impl Output {
    pub fn stdout() -> io::Result<Output> {
        #[cfg(unix)]
        let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
        #[cfg(windows)]
        let handle =
            std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
        Ok(Output(Mutex::new(handle.into())))
    }

    /// Blocks while the client is not reading, so the caller must hold no lock and no snapshot.
    pub fn send(&self, message: &impl Serialize) {
        let body = serde_json::to_string(message).expect("protocol messages are plain data");
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        // A failure means that the client has gone, and the end of its input will stop us.
        let _ = self.0.lock().unwrap_or_else(PoisonError::into_inner).write_all(frame.as_bytes());
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        #[derive(Serialize)]
        struct Notification<'a, Params> {
            jsonrpc: &'a str,
            method: &'a str,
            params: Params,
        }
        self.send(&Notification { jsonrpc: "2.0", method, params });
    }
}
