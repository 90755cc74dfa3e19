//! The one pass over a log's lines.

use super::command::LoggedTarget;
use super::{
    BANNER, Banner, DUMP_END, DUMP_START, Dump, Log, MAX_DUMPS, REPORT, Report, Run, When, prefix,
    rest_of_line,
};
use crate::base::Span;
use crate::syntax::{Line, lines};

/// Each run has its own target and version. Later commands share one run, whose target is guessed.
const MAX_RUNS: usize = 1000;
/// More than can be shown.
const MAX_REPORTS: usize = 2000;

pub(super) fn scan(text: &str) -> Log {
    let log = Log { runs: vec![Run::default()], ..Log::default() };
    let mut scanner = Scanner { text, log, banner: None, is_in_dump: false, run_has_ended: false };
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    for (number, line) in lines(text, Span::new(start, text.len())).enumerate() {
        if scanner.log.dumps.len() == MAX_DUMPS && !scanner.is_in_dump {
            scanner.log.unread_from = Some(line.start as u32);
            break;
        }
        scanner.line(line, number as u32);
    }
    scanner.run().span.end = text.len() as u32;
    scanner.log
}

struct Scanner<'t> {
    text: &'t str,
    log: Log,
    /// The banner that waits for its dump.
    banner: Option<PendingBanner<'t>>,
    is_in_dump: bool,
    /// A crash has named the command, so later dumps are another's.
    run_has_ended: bool,
}

#[derive(Clone, Copy)]
struct PendingBanner<'t> {
    when: When,
    /// Such as `Machine code sinking (machine-sink) on f`.
    words: &'t str,
    prefix: &'t str,
    line: u32,
    /// The last line on which its dump can start. After an IR dump's banner, none does.
    expires: u32,
}

impl<'t> Scanner<'t> {
    fn line(&mut self, line: Line<'t>, number: u32) {
        let whole = &self.text[line.start..line.content_span().end as usize];
        let head = &whole.as_bytes()[..whole.len().min(prefix::LONGEST)];
        for at in memchr::memchr2_iter(b'#', b'*', head) {
            let (before, rest) = whole.split_at(at);
            if self.marker(before, rest, line, number) {
                return;
            }
        }
        let crashed = ["PLEASE submit a bug report", "Stack dump:", "LLVM ERROR: "];
        if self.is_in_dump && !crashed.iter().any(|sign| whole.contains(sign)) {
            return self.extend_dump(whole);
        }
        self.is_in_dump = false;
        self.chatter(whole);
    }

    /// Tells whether `rest` starts with one of the things that give a log its structure.
    fn marker(&mut self, before: &'t str, rest: &'t str, line: Line<'t>, number: u32) -> bool {
        if rest.starts_with(DUMP_START) {
            // A diff gives the old first line, and then the new one.
            if !(before.ends_with('-') && self.banner.is_some()) {
                self.open_dump(before, rest, line, number);
            }
            return true;
        }
        if rest.starts_with(DUMP_END) && self.is_in_dump {
            self.extend_dump(rest);
            self.log.dumps.last_mut().into_iter().for_each(|dump| dump.is_complete = true);
        } else if let Some(words) = rest.strip_prefix(BANNER) {
            let prefix = before.strip_suffix("# ").or(before.strip_suffix("; ")).unwrap_or(before);
            self.banner = PendingBanner::new(words, prefix, number, number + 2);
        } else if rest.starts_with("# After ") || rest.starts_with("# Before ") {
            // The verifier may print live intervals between its banner and its dump.
            self.banner = PendingBanner::new(&rest[2..], before, number, u32::MAX);
        } else if rest.starts_with(REPORT) {
            if self.log.reports.len() < MAX_REPORTS {
                self.log.reports.push(Report {
                    start: Span::of(rest, self.text).start,
                    prefix: Span::of(before, self.text),
                    dumps_above: self.log.dumps.len(),
                });
            }
        } else {
            return false;
        }
        self.is_in_dump = false;
        true
    }

    fn open_dump(&mut self, before: &'t str, rest: &'t str, line: Line<'t>, number: u32) {
        let text = self.text;
        if std::mem::take(&mut self.run_has_ended) {
            self.start_run(before);
        }
        let banner = self.banner.take().filter(|banner| number <= banner.expires);
        let is_diff = banner
            .is_some_and(|banner| matches!(prefix::strip(banner.prefix, before), Some(" " | "+")));
        let mut example = &before[..before.len() - usize::from(is_diff)];
        // Chatter that lacks its line end is no prefix.
        let mut following = lines(text, Span::new(line.next, text.len())).take(3);
        if !following.any(|line| {
            let whole = &text[line.start..line.content_span().end as usize];
            !whole.is_empty() && prefix::strip(example, whole).is_some()
        }) {
            example = &example[..0];
        }
        let named = rest_of_line(text, Span::of(rest, text).start as usize + DUMP_START.len());
        let function = named.rsplit_once(':').map_or(named, |(name, _)| name);
        self.log.dumps.push(Dump {
            span: Span::of(rest, text),
            function: Span::of(function, text),
            banner: banner.map(|banner| banner.settle(function, text)),
            line: banner.map_or(number, |banner| banner.line),
            run: self.log.runs.len() as u32 - 1,
            differs_from_previous: true,
            prefix: Span::of(example, text),
            is_diff,
            ..Dump::default()
        });
        self.is_in_dump = true;
    }

    fn extend_dump(&mut self, line: &str) {
        if let Some(dump) = self.log.dumps.last_mut() {
            dump.span.end = Span::of(line, self.text).end;
        }
    }

    /// A line outside any dump may say what the target is.
    fn chatter(&mut self, line: &'t str) {
        let quoted_after = |key: &str| Some(line.split_once(key)?.1.split_once('"')?.0);
        if let Some(command) = LoggedTarget::of_command(line) {
            // A crash names its command after its output.
            let is_afterwards = line.contains("Program arguments:");
            if !is_afterwards && self.run_has_dumps() {
                self.start_run(line);
            }
            self.run_has_ended = is_afterwards;
            self.describe_run(|target| target.take_command(command));
        } else if let Some(triple) = quoted_after("target triple = \"") {
            let is_another =
                self.run().target.module_triple.as_ref().is_some_and(|it| it != triple);
            if (is_another || self.run_has_ended) && self.run_has_dumps() {
                self.start_run(line);
            }
            self.run_has_ended = false;
            self.describe_run(|target| target.module_triple = Some(triple.into()));
        } else if let Some(cpu) = quoted_after("\"target-cpu\"=\"") {
            self.describe_run(|target| _ = target.cpu.get_or_insert_with(|| cpu.into()));
        }
    }

    fn run(&mut self) -> &mut Run {
        self.log.runs.last_mut().expect("a log starts with a run")
    }

    fn describe_run(&mut self, change: impl FnOnce(&mut LoggedTarget)) {
        if self.log.runs.len() < MAX_RUNS {
            change(&mut self.run().target);
        }
    }

    fn run_has_dumps(&self) -> bool {
        self.log.dumps.last().is_some_and(|dump| dump.run as usize + 1 == self.log.runs.len())
    }

    fn start_run(&mut self, line: &str) {
        if self.log.runs.len() < MAX_RUNS {
            let start = Span::of(line, self.text).start;
            self.run().span.end = start;
            self.log.runs.push(Run { span: Span::empty_at(start), ..Run::default() });
        }
    }
}

impl<'t> PendingBanner<'t> {
    /// `words` starts with `After` or `Before`.
    fn new(words: &'t str, prefix: &'t str, line: u32, expires: u32) -> Option<PendingBanner<'t>> {
        let (when, words) = match prefix::trim_end(words).split_once(' ')? {
            ("After", words) => (When::After, words),
            ("Before", words) => (When::Before, words),
            _ => return None,
        };
        let words = words.trim_end_matches([':', '*', ' ']);
        let has_dump = !words.ends_with(" omitted because no change");
        has_dump.then_some(PendingBanner { when, words, prefix, line, expires })
    }

    fn settle(self, function: &str, text: &str) -> Banner {
        let words = self.words.strip_suffix(function).and_then(|it| it.strip_suffix(" on "));
        let words = words.unwrap_or(self.words);
        let named = words.strip_suffix(')').and_then(|words| words.rsplit_once(" ("));
        // The verifier's banner has only the title, which may end in parentheses of its own.
        let (title, pass) = named.filter(|_| self.expires != u32::MAX).unwrap_or((words, ""));
        let pass = (!pass.is_empty()).then(|| Span::of(pass, text));
        Banner { when: self.when, title: Span::of(title, text), pass }
    }
}
