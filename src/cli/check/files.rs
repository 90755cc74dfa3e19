//! Turns the paths on the command line into a list of files.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

/// The files in the order of their reports, with a message in place of what cannot be listed.
pub(in crate::cli) fn expand(paths: Vec<PathBuf>) -> Vec<Result<PathBuf, String>> {
    let mut files = Vec::with_capacity(paths.len());
    for path in paths {
        if path == Path::new("-") || !path.is_dir() {
            files.push(Ok(path));
            continue;
        }
        let before = files.len();
        files.extend(walk(&path));
        if files.len() == before {
            files.push(Err(format!("there are no .mir files in {}", path.display())));
        }
    }
    files
}

fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf, String>> {
    let mut builder = WalkBuilder::new(folder);
    // A folder that the user names is wanted, whatever the folders above it ignore.
    builder.parents(false).git_global(false).sort_by_file_name(Ord::cmp);
    builder.build().filter_map(|entry| match entry {
        Ok(entry) => is_mir_file(entry.path()).then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(format!("cannot search {error}"))),
    })
}

/// Reading a FIFO or a device might never end. A broken link is kept, so that it is reported.
fn is_mir_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mir"))
        && path.metadata().map_or(true, |metadata| metadata.is_file())
}
