//! llc's options on a RUN line, with their triples, CPUs, features and passes.

use super::shortlist::Shortlist;
use super::{Item, ItemKind};
use crate::base::{Sorting, Span};
use crate::ide::Snapshot;

const OPTIONS: &[&str] = &[
    "mtriple=",
    "mcpu=",
    "mattr=",
    "run-pass=",
    "passes=",
    "start-before=",
    "start-after=",
    "stop-before=",
    "stop-after=",
    "verify-machineinstrs",
    "simplify-mir",
    "global-isel",
    "global-isel-abort=",
    "filetype=",
];

/// `command` runs from after `RUN:` to the cursor.
pub(super) fn complete(snapshot: &Snapshot, command: Span) -> Option<Shortlist<'_>> {
    let (text, env) = (snapshot.text(), snapshot.environment_at(command.end)?);
    let stage = text[command].rsplit('|').next()?;
    if stage.contains("FileCheck") {
        return None;
    }
    let mut words = stage.rsplit([' ', '\t']);
    let (word, previous) = (words.next()?, words.next().unwrap_or_default());
    let (option, value) = match word.split_once('=') {
        Some(pair) => pair,
        None if word.starts_with('-') => {
            let mut shortlist = Shortlist::new(text, Span::of(word.trim_start_matches('-'), text));
            shortlist.offer_all("", OPTIONS.iter().copied(), Item::new(ItemKind::Key));
            return Some(shortlist);
        }
        None => (previous, word),
    };
    let typed = value.rsplit([',', '(', '\'', '"']).next()?.trim_start_matches(['+', '-']);

    // The line under the cursor may name another target than the one that the file is read for.
    let mut triples =
        stage.split([' ', '=']).skip_while(|word| !word.ends_with("-mtriple")).skip(1);
    let target =
        triples.next().and_then(|triple| env.llvm.target_for_triple(triple)).unwrap_or(env.target);
    let mut values: Vec<&str> = match option.strip_prefix('-')?.trim_start_matches('-') {
        "mtriple" | "march" => {
            env.llvm.targets().flat_map(|target| target.architectures()).collect()
        }
        "mcpu" => target.cpus().collect(),
        "mattr" => target.features().collect(),
        "passes" => env.llvm.new_passes().chain(env.llvm.passes()).collect(),
        "run-pass" => env.llvm.passes().chain(["none"]).collect(),
        "start-before" | "start-after" | "stop-before" | "stop-after" => {
            env.llvm.passes().collect()
        }
        _ => return None,
    };
    values.order();
    let mut shortlist = Shortlist::new(text, Span::of(typed, text));
    shortlist.offer_all("", values, Item::new(ItemKind::Value));
    Some(shortlist)
}
