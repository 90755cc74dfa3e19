use crate::base::LineIndex;
use crate::ide::{self, Host, Settings};

pub(crate) fn run() -> std::process::ExitCode {
    let mut settings = Settings::default();
    let mut args = std::env::args().skip(2);
    let mut host = Host::new();
    while let Some(arg) = args.next() {
        match &*arg {
            "--llvm" => settings.llvm = args.next().and_then(|version| version.parse().ok()),
            "--format" => drop(args.next()),
            path => {
                let text =
                    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
                let lines = LineIndex::new(&text);
                let file = host.open(None, text, settings.clone());
                for each in ide::diagnostics(&host.snapshot(file)) {
                    let related: Vec<_> = each
                        .related
                        .iter()
                        .map(|each| serde_json::json!({"line": lines.line(each.0.start) + 1}))
                        .collect();
                    println!(
                        "{}",
                        serde_json::json!({"file": path, "line": lines.line(each.span.start) + 1, "severity": each.severity.name(), "code": each.code.name, "message": each.message, "function": each.function, "related": related})
                    );
                }
                host.close(file);
            }
        }
    }
    std::process::ExitCode::SUCCESS
}
