//! Types in the middle of one document, as an editor would, and times the server's answers.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const URI: &str = "untitled:bench.mir";
const LINES_ON_SCREEN: usize = 60;

pub struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    /// The start of an opcode.
    line: usize,
    column: usize,
    version: usize,
    /// What has been typed there, and makes it an error.
    typo: String,
    /// How long its first diagnostics took.
    pub opening: Duration,
}

impl Editor {
    pub fn open(text: &str) -> Editor {
        let mut server = Command::new(env!("CARGO_BIN_EXE_mir-lsp"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the server starts");
        let replies = BufReader::new(server.stdout.take().expect("it is piped"));
        let (line, column) = (text.lines().enumerate().skip(text.lines().count() / 2))
            .filter(|(_, line)| !line.contains(';'))
            .find_map(|(number, line)| Some((number, line.find(" = ")? + " = ".len())))
            .expect("there is an instruction");
        let mut editor = Editor {
            server,
            replies,
            line,
            column,
            version: 1,
            typo: String::new(),
            opening: Duration::ZERO,
        };
        editor
            .call("initialize", json!({"capabilities": {}, "initializationOptions": {"llvm": 22}}));
        editor.send(json!({"method": "initialized", "params": {}}));
        let document = json!({"uri": URI, "languageId": "llvm-mir", "version": 1, "text": text});
        let start = Instant::now();
        editor
            .send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}));
        editor.await_diagnostics();
        editor.opening = start.elapsed();
        editor
    }

    /// Breaks the opcode or mends it. No two typos are the same, so none is answered from a cache.
    pub fn keystroke(&mut self) -> Duration {
        self.version += 1;
        let end = self.column + self.typo.len();
        self.typo = if self.typo.is_empty() { format!("Q{}", self.version) } else { String::new() };
        let range =
            json!({"start": position(self.line, self.column), "end": position(self.line, end)});
        let params = json!({
            "textDocument": {"uri": URI, "version": self.version},
            "contentChanges": [{"range": range, "text": self.typo}],
        });
        let start = Instant::now();
        self.send(json!({"method": "textDocument/didChange", "params": params}));
        self.await_diagnostics();
        start.elapsed()
    }

    /// Times `textDocument/METHOD` at the opcode, straight after the edit that mends it.
    pub fn request(&mut self, method: &str) -> Duration {
        self.keystroke();
        if !self.typo.is_empty() {
            self.keystroke();
        }
        let params = json!({
            "textDocument": {"uri": URI},
            "position": position(self.line, self.column + 2),
            "range": {"start": position(self.line, 0), "end": position(self.line + LINES_ON_SCREEN, 0)},
        });
        let start = Instant::now();
        self.call(&format!("textDocument/{method}"), params);
        start.elapsed()
    }

    fn call(&mut self, method: &str, params: Value) {
        self.send(json!({"id": 1, "method": method, "params": params}));
        let reply = self.receive(|message| message["id"] == 1 && message["method"].is_null());
        assert!(reply["error"].is_null(), "{reply}");
    }

    fn await_diagnostics(&mut self) {
        let version = self.version;
        let message = self.receive(|message| message["params"]["version"] == version);
        let diagnostics = message["params"]["diagnostics"].as_array().expect("a list");
        let has_error = diagnostics.iter().any(|diagnostic| diagnostic["severity"] == 1);
        assert_eq!(has_error, !self.typo.is_empty(), "{message}");
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let stdin = self.server.stdin.as_mut().expect("it is piped");
        stdin.write_all(frame.as_bytes()).expect("the server listens");
    }

    fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut header = String::new();
            while !header.ends_with("\r\n\r\n") {
                assert_ne!(
                    self.replies.read_line(&mut header).expect("a header"),
                    0,
                    "the server ended"
                );
            }
            let length = header.split_whitespace().nth(1).and_then(|length| length.parse().ok());
            let mut body = vec![0; length.expect("a length")];
            self.replies.read_exact(&mut body).expect("a body");
            let message = serde_json::from_slice(&body).expect("JSON");
            if is_wanted(&message) {
                return message;
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.server.wait();
    }
}

fn position(line: usize, character: usize) -> Value {
    json!({"line": line, "character": character})
}
