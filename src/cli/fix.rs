//! `mir-lsp fix`: applies a code action to a file.

use std::io::{self, Write};
use std::num::{NonZeroUsize, ParseIntError};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use similar::TextDiff;

use super::flags::TargetFlags;
use super::input::Input;
use super::output;
use crate::base::{LineIndex, Span, apply_edits, line_at};
use crate::ide::Host;
use crate::ide::actions::Provider;
use crate::syntax::lines;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The action
    #[arg(long, value_name = "ACTION", value_parser = action_parser())]
    apply: &'static Provider,
    /// The file, or - for standard input
    file: PathBuf,
    /// Do what the editor offers with the cursor here, instead of working on the whole file
    #[arg(long, value_name = "LINE[:COLUMN]", value_parser = Place::parse)]
    at: Option<Place>,
    /// Print a unified diff instead of the new text
    #[arg(long, conflicts_with = "write")]
    diff: bool,
    /// Replace the file instead of printing the new text
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    target: TargetFlags,
}

/// Both count from 1, and the column counts characters.
#[derive(Clone, Copy)]
struct Place {
    line: NonZeroUsize,
    column: Option<NonZeroUsize>,
}

impl Place {
    fn parse(written: &str) -> Result<Place, ParseIntError> {
        let (line, column) =
            written.split_once(':').map_or((written, None), |it| (it.0, Some(it.1)));
        Ok(Place { line: line.parse()?, column: column.map(str::parse).transpose()? })
    }

    /// Without a column, the line's text is selected.
    fn span_in(self, text: &str) -> Option<Span> {
        let line = lines(text, Span::new(0, text.len())).nth(self.line.get() - 1)?;
        let Some(column) = self.column else { return Some(line.content_span()) };
        let whole = line_at(text, line.start as u32);
        let offset = text[whole].char_indices().nth(column.get() - 1);
        Some(Span::empty_at(offset.map_or(whole.end, |(at, _)| whole.start + at as u32)))
    }
}

fn action_parser() -> impl TypedValueParser<Value = &'static Provider> {
    PossibleValuesParser::new(Provider::all().into_iter().map(|action| action.name))
        .try_map(|name| Provider::named(&name).ok_or("no such action"))
}

pub(super) fn run(args: Args) -> ExitCode {
    fix(args).unwrap_or_else(output::fail)
}

fn fix(args: Args) -> Result<ExitCode, String> {
    if args.write && args.file == Path::new("-") {
        return Err("`--write` needs a file, not standard input".into());
    }
    let settings = args.target.settings()?;
    let input = Input::read(&args.file)?;
    let mut host = Host::new();
    let file = host.open(input.path.as_deref(), input.text.clone(), settings);
    // `described` is the text that the places in `declined` refer to.
    let (text, declined, described) = match args.at {
        None => {
            let declined = args.apply.run(&mut host, file);
            let text = host.snapshot(file).text().to_owned();
            (text.clone(), declined, text)
        }
        Some(place) => {
            let no_line = || format!("{} has no line {}", input.name, place.line);
            let range = place.span_in(&input.text).ok_or_else(no_line)?;
            let outcome = args.apply.at(&host.snapshot(file), range);
            (apply_edits(&input.text, &outcome.edits), outcome.declined, input.text.clone())
        }
    };
    let text = &*text;

    let index = LineIndex::new(&described);
    for (span, reason) in declined {
        let (line, column) = index.line_and_column(&described, span.start);
        let (name, line, column) = (&input.name, line + 1, column + 1);
        output::warn(format_args!("{name}:{line}:{column}: left alone: {reason}"));
    }

    if args.diff {
        return Ok(output::print(input.encoding.encode(&diff(&input, text))));
    }
    let bytes = input.encoding.encode(text);
    if !args.write {
        return Ok(output::print(bytes));
    }
    if text != input.text {
        replace_file(&args.file, &bytes)
            .map_err(|error| format!("cannot write {}: {error}", input.name))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn diff(input: &Input, text: &str) -> String {
    // Past the time limit the diff is still right, only longer.
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(&*input.text, text);
    diff.unified_diff().header(&input.name, &input.name).to_string()
}

/// A reader sees either the old file or the new one, whenever we are stopped.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // Renaming would get round the file's permissions.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only a privileged user can give a file away; anyone else's copy is their own.
        _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
