//! A blocking client that drives the real binary over standard input and output.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use wait_timeout::ChildExt;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    process: Child,
    input: Option<ChildStdin>,
    inbox: Receiver<Value>,
    /// Messages that arrived while we waited for another. The server's requests stay unanswered here.
    pub unclaimed: VecDeque<Value>,
    last_id: i64,
    data_folder: TempDir,
    /// What the server offered.
    pub capabilities: Value,
}

impl Client {
    /// A client with Markdown hovers and disabled actions, to which diagnostics are pushed.
    pub fn start() -> Client {
        Client::with_options(Value::Null)
    }

    pub fn with_options(options: Value) -> Client {
        let text_document = json!({
            "hover": {"contentFormat": ["markdown"]},
            "codeAction": {"disabledSupport": true},
            "completion": {"completionItem": {"snippetSupport": true}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        });
        Client::with(json!({"textDocument": text_document}), options)
    }

    pub fn with(capabilities: Value, options: Value) -> Client {
        let mut client = Client::uninitialized();
        let params = json!({"capabilities": capabilities, "initializationOptions": options});
        client.capabilities = client.request("initialize", params)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uninitialized() -> Client {
        let data_folder = TempDir::new().unwrap();
        let mut process = super::command()
            .env("XDG_DATA_HOME", data_folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, inbox) = mpsc::channel();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            while read_message(&mut output).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        let (input, unclaimed) = (process.stdin.take(), VecDeque::new());
        Client {
            process,
            input,
            inbox,
            unclaimed,
            last_id: 0,
            data_folder,
            capabilities: Value::Null,
        }
    }

    /// The server's own `XDG_DATA_HOME`, which starts empty.
    pub fn data_folder(&self) -> &Path {
        self.data_folder.path()
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(
            &[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat(),
        );
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_body(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// Sends a request without waiting, and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// The whole response, with its `result` or `error`.
    pub fn response(&mut self, id: impl Into<Value>) -> Value {
        let id = id.into();
        self.wait_for(|message| message.get("method").is_none() && message["id"] == id)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response.get("error").is_none(), "{method} failed: {response}");
        response["result"].take()
    }

    /// The error with which the request must fail.
    pub fn refusal(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response.get("error").is_some(), "{method} succeeded: {response}");
        response["error"].take()
    }

    /// Requests `textDocument/METHOD` at a position.
    pub fn at(&mut self, method: &str, uri: &str, position: Value) -> Value {
        let params = json!({"textDocument": {"uri": uri}, "position": position});
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn command(&mut self, command: &str, arguments: Value) -> Value {
        self.request(
            "workspace/executeCommand",
            json!({"command": command, "arguments": arguments}),
        )
    }

    /// Answers a request from the server.
    pub fn reply(&mut self, request: &Value, result: Value) {
        self.send(json!({"id": request["id"], "result": result}));
    }

    /// Opens version 1 of a document.
    pub fn open(&mut self, uri: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": "llvm-mir", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn edit(&mut self, uri: &str, version: i64, range: Value, text: &str) {
        let changes = json!([{"range": range, "text": text}]);
        let document = json!({"uri": uri, "version": version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
    }

    /// The next diagnostics that are published for this version.
    pub fn diagnostics(&mut self, uri: &str, version: i64) -> Vec<Value> {
        let message = self.wait_for(|message| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["uri"] == uri
                && message["params"]["version"] == version
        });
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// The server's next request or notification of this method.
    pub fn next(&mut self, method: &str) -> Value {
        self.wait_for(|message| message["method"] == method)
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unclaimed.iter().position(&is_wanted) {
            return self.unclaimed.remove(index).unwrap();
        }
        loop {
            match self.inbox.recv_timeout(PATIENCE) {
                Ok(message) if is_wanted(&message) => return message,
                Ok(message) => self.unclaimed.push_back(message),
                Err(error) => panic!("{error}; the last message was {:?}", self.unclaimed.back()),
            }
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        self.process.wait_timeout(PATIENCE).unwrap().expect("the server is still running").code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    output.read_line(&mut header).ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ")?.trim().parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn document(uri: &str) -> Value {
    json!({"textDocument": {"uri": uri}})
}

/// The UTF-16 range of the first `needle` in a text whose lines end in LF or CRLF.
pub fn range_of(text: &str, needle: &str) -> Value {
    let start = text.find(needle).unwrap_or_else(|| panic!("no `{needle}` in the text"));
    json!({"start": position(text, start), "end": position(text, start + needle.len())})
}

pub fn position(text: &str, offset: usize) -> Value {
    let lines = text[..offset].split('\n');
    let column = lines.clone().next_back().unwrap().encode_utf16().count();
    json!({"line": lines.count() - 1, "character": column})
}
