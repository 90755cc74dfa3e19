//! `mir-lsp fix`: applies a code action to a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use similar::TextDiff;

use super::flags::TargetFlags;
use super::input::Input;
use super::output;
use crate::base::LineIndex;
use crate::ide::Host;
use crate::ide::actions::Provider;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The action
    #[arg(long, value_name = "ACTION", value_parser = action_parser())]
    apply: &'static Provider,
    /// The file, or - for standard input
    file: PathBuf,
    /// Print a unified diff instead of the new text
    #[arg(long, conflicts_with = "write")]
    diff: bool,
    /// Replace the file instead of printing the new text
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    target: TargetFlags,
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
    let declined = args.apply.run(&mut host, file);
    let snapshot = host.snapshot(file);
    let text = snapshot.text();

    let index = LineIndex::new(text);
    for (span, reason) in declined {
        let (line, column) = index.line_and_column(text, span.start);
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
