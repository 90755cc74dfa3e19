//! `mir-lsp fix`: applies a code action to a file.

use std::io::{self, Write};
use std::num::{NonZeroUsize, ParseIntError};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use similar::TextDiff;

use super::flags::{TargetFlags, ToolFlags};
use super::input::Input;
use super::output;
use crate::base::{LineIndex, Span, apply_edits, line_at};
use crate::ide::Settings;
use crate::ide::actions::Provider;
use crate::syntax::lines;
use crate::tools::Tool;
use crate::tools::process::Cancellation;
use crate::tools::test::Test;

/// The one action that runs llc.
const UPDATE_CHECKS: &str = "update-checks";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The action
    #[arg(long, value_name = "ACTION", value_parser = action_parser())]
    apply: String,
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
    /// Update the checks of this function only
    #[arg(long, value_name = "NAME", conflicts_with = "at")]
    function: Option<String>,
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    tools: ToolFlags,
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

fn action_parser() -> PossibleValuesParser {
    let names = Provider::all().into_iter().map(|action| action.name);
    PossibleValuesParser::new(names.chain([UPDATE_CHECKS]))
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
    let range = args.at.map(|place| {
        place
            .span_in(&input.text)
            .ok_or_else(|| format!("{} has no line {}", input.name, place.line))
    });
    let range = range.transpose()?;
    let text = &match Provider::named(&args.apply) {
        Some(_) if args.function.is_some() => {
            return Err(format!("`--function` goes only with `{UPDATE_CHECKS}`"));
        }
        Some(action) => apply(action, &input, range, settings)?,
        None => match update_checks(&args, &input, range)? {
            Some(text) => text,
            None => return Ok(ExitCode::FAILURE),
        },
    };

    if args.diff {
        return Ok(output::print(input.encoding.encode(&diff(&input, text))));
    }
    let bytes = input.encoding.encode(text);
    if !args.write {
        return Ok(output::print(bytes));
    }
    if *text != input.text {
        replace_file(&args.file, &bytes)
            .map_err(|error| format!("cannot write {}: {error}", input.name))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn apply(
    action: &Provider,
    input: &Input,
    range: Option<Span>,
    settings: Settings,
) -> Result<String, String> {
    let (mut host, file) = input.open(settings)?;
    // `described` is the text that the places in `declined` refer to.
    let (text, declined, described) = match range {
        None => {
            let declined = action.run(&mut host, file);
            let text = host.snapshot(file).text().to_owned();
            (text.clone(), declined, text)
        }
        Some(range) => {
            let outcome = action.at(&host.snapshot(file), range);
            (apply_edits(&input.text, &outcome.edits), outcome.declined, input.text.clone())
        }
    };

    let index = LineIndex::new(&described);
    for (span, reason) in declined {
        let (line, column) = index.line_and_column(&described, span.start);
        let (name, line, column) = (&input.name, line + 1, column + 1);
        output::warn(format_args!("{name}:{line}:{column}: left alone: {reason}"));
    }
    Ok(text)
}

/// Says why, and gives nothing, if the fault is the test's own.
fn update_checks(
    args: &Args,
    input: &Input,
    range: Option<Span>,
) -> Result<Option<String>, String> {
    let toolbox = args.tools.toolbox(input.path.as_deref());
    toolbox.find(Tool::Llc)?;
    let test = Test::new(&input.text, input.path.as_deref(), &toolbox, Cancellation::default());
    let chosen = range.map(|range| test.function_at(range.start).ok_or("no function is there"));
    let function = chosen.transpose()?.map(|function| &*function.name);
    let updated = test.update_checks(function.or(args.function.as_deref()));
    let refuse = |why| output::fail(format_args!("{} is unchanged: {why}", input.name));
    Ok(updated.map_err(refuse).ok().map(|updated| {
        updated.warnings.iter().for_each(output::warn);
        updated.text
    }))
}

fn diff(input: &Input, text: &str) -> String {
    // Past the time limit the diff is still right, only longer.
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(&*input.text, text);
    diff.unified_diff().header(&input.name, &input.name).to_string()
}

/// A reader sees either the old file or the new one, whenever we are stopped.
pub(super) fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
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
