//! `mir-lsp fmt`: gives function bodies llc's indentation and spacing.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::check::files;
use super::fix::replace_file;
use super::input::Input;
use super::output;
use crate::base::{LineIndex, Span, apply_edits};
use crate::ide::{self, Settings};
use crate::tools::parallel;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file, or - for standard input; with --check or --write, any files and folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Name the files that would change, and exit with status 1 if there are any
    #[arg(long, conflicts_with = "write")]
    check: bool,
    /// Replace the files instead of printing the new text
    #[arg(long)]
    write: bool,
}

pub(super) fn run(args: Args) -> ExitCode {
    match &args.paths[..] {
        paths if args.write && paths.iter().any(|path| path == Path::new("-")) => {
            output::fail("`--write` needs a file, not standard input")
        }
        _ if args.check || args.write => check_or_write(args),
        [path] if !path.is_dir() => Formatted::read(path).map_or_else(output::fail, |file| {
            file.warnings.iter().for_each(output::warn);
            output::print(file.input.encoding.encode(&file.text))
        }),
        _ => output::fail("only one file can be printed; use `--check` or `--write` for more"),
    }
}

/// A file that cannot be read or written does not stop the others.
fn check_or_write(args: Args) -> ExitCode {
    let one = |path: &Result<PathBuf, String>| -> Result<_, String> {
        let path = path.clone()?;
        let Formatted { input, text, warnings } = Formatted::read(&path)?;
        let differs = text != input.text;
        if differs && args.write {
            replace_file(&path, &input.encoding.encode(&text))
                .map_err(|error| format!("cannot write {}: {error}", input.name))?;
        }
        Ok((warnings, (differs && args.check).then_some(input.name)))
    };
    let results = parallel::map(&files::expand(args.paths.clone()), one);
    let (mut unformatted, mut trouble) = (String::new(), None);
    for result in results {
        match result {
            Ok((warnings, name)) => {
                warnings.iter().for_each(output::warn);
                unformatted.extend(name.map(|name| output::printable(&name) + "\n"));
            }
            Err(message) => trouble = Some(output::fail(message)),
        }
    }
    let printed = output::print(&unformatted);
    let is_unformatted = !unformatted.is_empty() && printed == ExitCode::SUCCESS;
    trouble.unwrap_or(if is_unformatted { ExitCode::FAILURE } else { printed })
}

struct Formatted {
    input: Input,
    text: String,
    warnings: Vec<String>,
}

impl Formatted {
    fn read(path: &Path) -> Result<Formatted, String> {
        let input = Input::read(path)?;
        let snapshot = input.snapshot(Settings::default())?;
        let outcome = ide::format(&snapshot, Span::new(0, input.text.len()));
        let lines = LineIndex::new(&input.text);
        let warnings = outcome.declined.iter().map(|(span, reason)| {
            format!("{}:{}: left alone: {reason}", input.name, lines.line(span.start) + 1)
        });
        let (warnings, text) = (warnings.collect(), apply_edits(&input.text, &outcome.edits));
        Ok(Formatted { input, text, warnings })
    }
}
