//! Follows a test file through the commands of its RUN lines, as it is copied, filtered and split.

use rustc_hash::FxHashMap;

use super::llc::{self, MOST_ARGUMENTS};
use super::shell::{Command, Redirection, Runs, Shell, Stream, Word};
use super::{FileCheckCall, Input, LlcCall, RunLine, RunLines, sed};
use crate::base::Span;

/// A RUN line is read under each combination of its first few `%if` features.
const MOST_FEATURES: usize = 4;

/// `cat` could otherwise double a list of parts on each line.
const MOST_JOINED_PARTS: usize = 16;

/// What the commands so far have done.
#[derive(Default)]
pub(super) struct Flow {
    pub found: RunLines,
    /// Where `cd` has led.
    folder: String,
    /// Where `split-file` has put the parts.
    parts_folder: Option<String>,
    written: FxHashMap<String, Input>,
}

/// The RUN line that a command stands on.
#[derive(Clone, Copy)]
struct Context {
    index: usize,
    span: Span,
    /// `||` follows its pipeline.
    may_fail: bool,
}

impl Flow {
    pub fn add_run_line(&mut self, index: usize, line: &RunLine) {
        let mut features = Vec::<String>::new();
        let mut combination = 0usize;
        while combination < 1 << features.len().min(MOST_FEATURES) {
            let mut has_feature = |feature: &str| {
                let bit =
                    features.iter().position(|known| known == feature).unwrap_or(features.len());
                if bit == features.len() && bit < MOST_FEATURES {
                    features.push(feature.into());
                }
                // All are on at first, so that the first call is that of the `%if` branch.
                Some(combination >> bit & 1 == 0)
            };
            match line.resolve(|condition| condition.evaluate(&mut has_feature)) {
                Ok(shell) => self.add_shell(shell, index, line.span),
                Err(error) => {
                    self.found.may_hide_file_check = true;
                    return self.found.errors.push(error);
                }
            }
            combination += 1;
        }
    }

    fn add_shell(&mut self, shell: Shell, index: usize, span: Span) {
        self.found.errors.extend(shell.error);
        for (position, pipeline) in shell.pipelines.iter().enumerate() {
            let next = shell.pipelines.get(position + 1);
            let may_fail = next.is_some_and(|next| next.runs == Runs::AfterFailure);
            pipeline.commands.iter().fold(Input::Other, |piped, command| {
                self.add_command(command, piped, Context { index, span, may_fail })
            });
        }
    }

    /// Gives what the command writes to the next one in its pipeline.
    fn add_command(&mut self, command: &Command, mut stdin: Input, context: Context) -> Input {
        for redirection in &command.redirections {
            if let Redirection::Read(path) = redirection {
                stdin = self.contents(path);
            }
        }
        let mut stdout = self.output_of(command, stdin, context);
        for redirection in &command.redirections {
            if let Redirection::Write { stream: Stream::Output, path, appends } = redirection {
                let output = std::mem::replace(&mut stdout, Input::Other);
                let earlier = self.written.get(&self.path(path)).filter(|_| *appends).cloned();
                self.written.insert(self.path(path), joined(earlier.into_iter().chain([output])));
            }
        }
        stdout
    }

    fn output_of(&mut self, command: &Command, stdin: Input, context: Context) -> Input {
        let words = &command.words;
        // Looking past the first word finds llc behind `not`, `env` and other wrappers.
        let is_tool = |word: &Word| matches!(program(word), "llc" | "llvm-reduce" | "FileCheck");
        let at = words.iter().position(is_tool).unwrap_or(0);
        let arguments = &words[at + 1..];
        let operands: Vec<_> =
            arguments.iter().filter(|word| !word.text().starts_with('-')).collect();
        match (program(&words[at]), &operands[..]) {
            ("llc" | "llvm-reduce", _) => self.add_llc(command, at, stdin, context),
            ("FileCheck", _) => self.found.file_checks.push(FileCheckCall::new(arguments)),
            ("split-file", [source, folder]) if self.contents(source) == Input::ThisFile => {
                (self.found.splits_file, self.parts_folder) = (true, Some(self.path(folder)));
            }
            ("cd", [folder]) => self.folder = self.path(folder),
            ("cp" | "mv" | "ln", [source, copy]) => {
                self.written.insert(self.path(copy), self.contents(source));
            }
            ("cat", []) => return stdin,
            ("cat", _) => {
                let files = arguments
                    .iter()
                    .filter(|word| word.text() == "-" || !word.text().starts_with('-'));
                let read = |word: &Word| {
                    if word.text() == "-" { stdin.clone() } else { self.contents(word) }
                };
                return joined(files.map(read));
            }
            (filter @ ("sed" | "grep"), _) => {
                return self.filtered(filter, arguments, &operands, stdin);
            }
            (name, _) => {
                let is_script = matches!(name, "sh" | "bash" | "python" | "python3");
                self.found.may_hide_file_check |= is_script
                    || words
                        .iter()
                        .any(|word| word.is_unknown() || word.text().contains("FileCheck"));
            }
        }
        Input::Other
    }

    fn filtered(
        &mut self,
        filter: &str,
        arguments: &[Word],
        operands: &[&Word],
        stdin: Input,
    ) -> Input {
        let file = operands.last().filter(|last| self.contents(last) != Input::Other);
        let input = match file.map_or(stdin, |file| self.contents(file)) {
            Input::Other => return Input::Other,
            Input::ThisFile => Input::Filtered,
            input => input,
        };
        let has_option = |name: &str| arguments.iter().any(|word| word.text() == name);
        let placeholders = &mut self.found.placeholders;
        if filter == "sed" {
            placeholders.extend(operands.iter().flat_map(|word| sed::placeholders(word.text())));
        } else if has_option("-v") {
            placeholders
                .extend(operands.first().and_then(|word| sed::longest_literal(word.text())));
        }
        if let Some(file) = file.filter(|_| filter == "sed" && has_option("-i")) {
            self.written.insert(self.path(file), input);
            return Input::Other;
        }
        input
    }

    fn add_llc(&mut self, command: &Command, at: usize, stdin: Input, context: Context) {
        let (wrappers, llc, arguments) =
            (&command.words[..at], &command.words[at], &command.words[at + 1..]);
        let (mut options, operands) = llc::options(arguments);
        let is_reducer = program(llc) == "llvm-reduce";
        if is_reducer {
            let tested = arguments.windows(2).filter(|pair| pair[0].text().ends_with("-test-arg"));
            self.found.file_checks.push(FileCheckCall::new(tested.map(|pair| &pair[1])));
            self.found.may_hide_file_check |=
                options.iter().any(|option| option.name == "test" && option.value != "FileCheck");
            options
                .retain(|option| matches!(&*option.name, "mtriple" | "march" | "mcpu" | "mattr"));
        }
        let mut inputs = operands.iter().map(|word| self.contents(word));
        let negations = wrappers.iter().filter(|word| matches!(program(word), "not" | "!")).count();
        let written = Span { start: llc.span.start, end: command.end };
        let is_in_place = context.span.touches(written.start) && context.span.touches(written.end);
        let call = LlcCall {
            span: if is_in_place { written } else { context.span },
            program: llc.span,
            run_line: context.index,
            input: inputs.rfind(|input| *input != Input::Other).unwrap_or(stdin),
            expects_failure: negations % 2 == 1 || context.may_fail,
            is_reducer,
            options,
            has_unknown_options: arguments.len() > MOST_ARGUMENTS
                || arguments.iter().any(|word| word.needs_shell || word.is_unknown()),
        };
        for pair in arguments.windows(2).filter(|pair| pair[0].text() == "-o") {
            self.written.insert(self.path(&pair[1]), Input::Other);
        }
        // An `%if` elsewhere on the line leaves the call as it was.
        let mut on_this_line = self
            .found
            .calls
            .iter()
            .rev()
            .take_while(|other| other.run_line == context.index)
            .take(1 << MOST_FEATURES);
        if !on_this_line.any(|other| *other == call) {
            self.found.calls.push(call);
        }
    }

    fn path(&self, word: &Word) -> String {
        const LONGEST_FOLDER: usize = 1024;
        let path = word.normalized().unwrap_or_default();
        let is_absolute = path.starts_with(['%', '/']) || self.folder.len() > LONGEST_FOLDER;
        let folder = if is_absolute { "" } else { &self.folder };
        if folder.is_empty() && path != "." && !path.contains('/') {
            return path.into_owned();
        }
        let steps =
            folder.split('/').chain(path.split('/')).filter(|step| !matches!(*step, "" | "."));
        steps.collect::<Vec<_>>().join("/")
    }

    fn contents(&self, word: &Word) -> Input {
        let path = self.path(word);
        let part = || path.strip_prefix(self.parts_folder.as_deref()?)?.strip_prefix('/');
        match self.written.get(&path) {
            Some(input) => input.clone(),
            None if path == "%s" => Input::ThisFile,
            None => part().map_or(Input::Other, |name| Input::Parts(vec![name.into()])),
        }
    }
}

fn program(word: &Word) -> &str {
    match word.text() {
        "%llc_dwarf" => "llc",
        option if option.starts_with('-') => option,
        path => path.rsplit('/').next().unwrap_or(path),
    }
}

fn joined(inputs: impl Iterator<Item = Input>) -> Input {
    let join = |left, right| match (left, right) {
        (Input::Parts(mut left), Input::Parts(right))
            if left.len() + right.len() <= MOST_JOINED_PARTS =>
        {
            left.extend(right);
            Input::Parts(left)
        }
        (Input::ThisFile | Input::Filtered, _) | (_, Input::ThisFile | Input::Filtered) => {
            Input::Filtered
        }
        _ => Input::Other,
    };
    inputs.reduce(join).unwrap_or(Input::Other)
}
