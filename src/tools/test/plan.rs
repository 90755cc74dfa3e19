//! Turns a RUN line into the processes to start, or says why it must be left to lit.

use std::path::{Path, PathBuf};

use crate::base::Span;
use crate::syntax::lit::shell::{Command, Redirection, Runs, Stream, Word};
use crate::syntax::lit::{FileCheckCall, Paths, Shell};
use crate::syntax::quoted;
use crate::tools::Tool;
use crate::tools::guard::{self, SEPARATORS, SOURCE, SOURCE_FOLDER, TEMPORARY, split_option};

const NULL_DEVICE: &str = "/dev/null";
/// Stands in for the null device as an argument, since a tool may add a suffix to the path.
pub(super) const NULL_FILE: &str = "null";

#[derive(Clone)]
pub(in crate::tools) struct Plan {
    /// Its index among the file's.
    pub run_line: usize,
    pub pipelines: Vec<(Runs, Vec<Stage>)>,
}

/// One process of a pipeline. Its paths hold the placeholders of [`guard`].
#[derive(Clone)]
pub(in crate::tools) struct Stage {
    pub tool: Tool,
    /// The tool's name on the RUN line.
    pub span: Span,
    pub expects: Expects,
    pub arguments: Vec<String>,
    /// A file to read in place of the pipe.
    pub stdin: Option<String>,
    pub stdout: Sink,
    pub stderr: Sink,
    /// The files under `%S` that it reads, by their names there and their real paths.
    pub inputs: Vec<(String, PathBuf)>,
    /// FileCheck's.
    pub prefixes: Vec<String>,
}

/// What `not` makes of a command. It is never run, since it would start any program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::tools) enum Expects {
    Success,
    Failure,
    Crash,
}

#[derive(Clone, PartialEq, Eq)]
pub(in crate::tools) enum Sink {
    Pipe,
    Terminal,
    Null,
    File { path: String, appends: bool },
}

impl Plan {
    /// `source_folder` is `%S`.
    pub fn new(
        run_line: usize,
        shell: &Shell,
        source_folder: Option<&Path>,
    ) -> Result<Plan, String> {
        if let Some(error) = &shell.error {
            return Err(error.message.clone());
        }
        let mut pipelines = Vec::new();
        for pipeline in &shell.pipelines {
            let stages = pipeline.commands.iter().map(|command| Stage::new(command, source_folder));
            let stages = stages.collect::<Result<Vec<_>, _>>()?;
            // The names of the parts are checked in a file, just before it is split.
            let splits_stream = |stage: &Stage| {
                stage.tool == Tool::SplitFile && (stages.len() > 1 || stage.has_argument("-"))
            };
            if stages.iter().any(splits_stream) {
                return Err("split-file is in a pipeline or reads standard input".into());
            }
            pipelines.push((pipeline.runs, stages));
        }
        Ok(Plan { run_line, pipelines })
    }

    pub fn stages(&self) -> impl Iterator<Item = &Stage> + Clone {
        self.pipelines.iter().flat_map(|(_, stages)| stages)
    }

    /// Whether it may write a file, or read one that another RUN line wrote.
    pub fn uses_files(&self) -> bool {
        self.stages().any(Stage::uses_files)
    }

    /// The two commands of a RUN line that is `llc … | FileCheck …` and no more.
    pub fn llc_and_file_check(&self) -> Option<(&Stage, &Stage)> {
        let [(_, stages)] = &self.pipelines[..] else { return None };
        let [llc, file_check] = &stages[..] else { return None };
        let is_plain = stages.iter().all(|stage| stage.expects == Expects::Success);
        (is_plain && llc.tool == Tool::Llc && file_check.tool == Tool::FileCheck)
            .then_some((llc, file_check))
    }
}

impl Stage {
    /// A call of llc that no RUN line has.
    pub fn llc(arguments: Vec<String>) -> Stage {
        Stage {
            tool: Tool::Llc,
            span: Span::default(),
            expects: Expects::Success,
            arguments,
            stdin: None,
            stdout: Sink::Pipe,
            stderr: Sink::Terminal,
            inputs: Vec::new(),
            prefixes: Vec::new(),
        }
    }

    fn new(command: &Command, source_folder: Option<&Path>) -> Result<Stage, String> {
        let (expects, words) = match &command.words[..] {
            [not, crash, rest @ ..] if not.text() == "not" && crash.text() == "--crash" => {
                (Expects::Crash, rest)
            }
            [not, rest @ ..] if not.text() == "not" => (Expects::Failure, rest),
            words => (Expects::Success, words),
        };
        let (program, words) = words.split_first().ok_or("`not` has no command")?;
        let tool = Tool::named(&substitute(program)?)
            .ok_or_else(|| refusal(program, "is not among the programs that mir-lsp runs"))?;
        let mut stage = Stage { tool, span: program.span, expects, ..Stage::llc(Vec::new()) };
        if tool == Tool::FileCheck {
            stage.prefixes = FileCheckCall::new(words).prefixes;
        }
        for word in words {
            stage.add_argument(word, source_folder).map_err(|fault| refusal(word, &fault))?;
        }
        for redirection in &command.redirections {
            stage.redirect(redirection, source_folder)?;
        }
        Ok(stage)
    }

    fn add_argument(&mut self, word: &Word, source_folder: Option<&Path>) -> Result<(), String> {
        let mut argument = substitute_in(word)?;
        if let Some(option) = argument.strip_suffix(NULL_DEVICE)
            && (option.is_empty() || option.ends_with('='))
        {
            argument = format!("{option}{NULL_FILE}");
        }
        guard::check_argument(self.tool, &argument)?;
        let previous = self.arguments.last().and_then(|previous| split_option(previous));
        let option = split_option(&argument).or(previous.filter(|(_, value)| value.is_empty()));
        let is_output = option.is_some_and(|(name, _)| is_output_option(name));
        let is_definition = self.tool == Tool::FileCheck && argument.starts_with("-D");
        for path in argument.split(SEPARATORS).filter(|_| !is_definition) {
            if is_output && path.starts_with(SOURCE_FOLDER) {
                return Err(WRITES_OUTSIDE.into());
            }
            self.inputs.extend(input(path, source_folder)?);
        }
        self.arguments.push(argument);
        Ok(())
    }

    fn redirect(&mut self, redirection: &Redirection, folder: Option<&Path>) -> Result<(), String> {
        let checked = |word: &Word| {
            let path = substitute(word)?;
            if path == NULL_DEVICE {
                return Ok(None);
            }
            guard::check_path(&path).map(|()| Some(path)).map_err(|fault| refusal(word, fault))
        };
        let (stream, sink) = match redirection {
            Redirection::Read(word) => {
                let path = checked(word)?.unwrap_or(NULL_FILE.into());
                self.inputs.extend(input(&path, folder).map_err(|fault| refusal(word, fault))?);
                self.stdin = Some(path);
                return Ok(());
            }
            Redirection::Write { stream, path: word, appends } => match checked(word)? {
                Some(path) if path.starts_with(SOURCE_FOLDER) => {
                    return Err(refusal(word, WRITES_OUTSIDE));
                }
                Some(path) => (stream, Sink::File { path, appends: *appends }),
                None => (stream, Sink::Null),
            },
            Redirection::Duplicate { stream, of } => (stream, self.sink(*of).clone()),
        };
        *self.sink(*stream) = sink;
        Ok(())
    }

    fn sink(&mut self, stream: Stream) -> &mut Sink {
        match stream {
            Stream::Output => &mut self.stdout,
            Stream::Error => &mut self.stderr,
        }
    }

    fn has_argument(&self, wanted: &str) -> bool {
        self.arguments.iter().any(|argument| argument == wanted)
    }

    /// The value of the last option with this name, after its `=` or in the next word.
    pub fn option(&self, wanted: &str) -> Option<&str> {
        let is_wanted = |word: &String| split_option(word).is_some_and(|(name, _)| name == wanted);
        let index = self.arguments.iter().rposition(is_wanted)?;
        let attached = self.arguments[index].split_once('=').map(|(_, value)| value);
        attached.or(self.arguments.get(index + 1).map(String::as_str))
    }

    /// Takes out the options with these names. Each must be one that has a value.
    pub fn remove_options(&mut self, names: &[&str]) {
        let mut is_value = false;
        self.arguments.retain(|argument| {
            let was_value = std::mem::take(&mut is_value);
            let is_named = split_option(argument).is_some_and(|(name, _)| names.contains(&name));
            is_value = is_named && !argument.contains('=');
            !is_named && !was_value
        });
    }

    /// The same call of llc, reading `%s` on standard input and printing its result.
    pub fn as_filter(&self) -> Stage {
        let mut stage = Stage { stdin: Some(SOURCE.into()), stdout: Sink::Pipe, ..self.clone() };
        (stage.expects, stage.stderr) = (Expects::Success, Sink::Terminal);
        stage.remove_options(&["o", "x"]);
        let is_part = |word: &str| word.starts_with(TEMPORARY) && word.ends_with(".mir");
        stage.arguments.retain(|word| word != SOURCE && !is_part(word));
        stage.arguments.extend(["-x=mir".into(), "-o=-".into()]);
        stage
    }

    fn uses_files(&self) -> bool {
        let is_fixed = |path: &str| {
            [SOURCE, NULL_FILE, "-"].contains(&path) || path.starts_with(SOURCE_FOLDER)
        };
        let paths = [self.stdin.as_deref(), self.option("o"), self.option("input-file")];
        let reads_pipe =
            self.has_argument("-") || matches!(self.tool, Tool::FileCheck | Tool::Count);
        let reads_source = self.has_argument(SOURCE) || self.stdin.is_some();
        !(reads_pipe || reads_source)
            || self.tool == Tool::SplitFile
            || !paths.into_iter().flatten().all(is_fixed)
            || self.arguments.iter().any(|argument| argument.contains(TEMPORARY))
            || [&self.stdout, &self.stderr].iter().any(|sink| matches!(sink, Sink::File { .. }))
    }
}

const WRITES_OUTSIDE: &str = "would be written outside the scratch folder";

fn is_output_option(name: &str) -> bool {
    matches!(name, "o" | "out-file") || name.contains("output")
}

fn refusal(word: &Word, fault: &str) -> String {
    format!("{} {fault}", quoted(word.text()))
}

fn substitute(word: &Word) -> Result<String, String> {
    substitute_in(word).map_err(|fault| refusal(word, fault))
}

/// The error is the rest of a sentence that starts with the word.
fn substitute_in(word: &Word) -> Result<String, &'static str> {
    if word.needs_shell {
        return Err("needs a shell to expand it");
    }
    if word.text().contains(|character: char| character.is_control() && character != '\t') {
        return Err("has a control character");
    }
    let paths = Paths { source: SOURCE, source_folder: SOURCE_FOLDER, temporary: TEMPORARY };
    word.substitute(&paths).map_err(|_| "has a substitution from lit's configuration")
}

/// If `path` is under `%S`, its name there and the file to copy. The tool sees only the copy.
fn input(path: &str, folder: Option<&Path>) -> Result<Option<(String, PathBuf)>, &'static str> {
    let Some(name) = path.strip_prefix(SOURCE_FOLDER) else { return Ok(None) };
    guard::check_path(path)?;
    let name = name.trim_start_matches(['/', '\\']);
    let real = || {
        let folder = folder?.join(".").canonicalize().ok()?;
        // A link may lead anywhere.
        let file = folder.join(name).canonicalize().ok()?;
        (file.starts_with(&folder) && file.is_file()).then_some(file)
    };
    let file = real().ok_or("is not a file under the test's own folder")?;
    Ok(Some((name.to_owned(), file)))
}
