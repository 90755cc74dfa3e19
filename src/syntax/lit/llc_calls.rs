//! The `RUN:` lines of a lit test, read for what they say about llc. They are never run.

use memchr::memmem;

use super::sed::placeholders;
use super::shell::{Word, split_words};
use crate::base::Span;
use crate::syntax::Line;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RunLines {
    /// Each call of llc, in order.
    pub calls: Vec<LlcCall>,
    pub splits_file: bool,
    /// The fixed text in each pattern that `sed` replaces.
    pub placeholders: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LlcCall {
    /// From `llc` to its last argument.
    pub span: Span,
    pub input: Input,
    /// It stands after `not`.
    pub expects_failure: bool,
    pub options: Vec<LlcOption>,
    /// llc may get more than `options` shows, as through a lit substitution such as `%{flags}`.
    pub has_unknown_options: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// `%s`
    ThisFile,
    /// `%s` after `sed`, `cat` or the like.
    Filtered,
    /// A file under `%t`.
    Temporary(String),
    /// Another llc's output, or some other file.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LlcOption {
    /// Without dashes.
    pub name: String,
    /// Empty for a plain switch.
    pub value: String,
    /// Its value, or else its name.
    pub span: Span,
}

impl LlcCall {
    /// llc takes the last of an option that is given twice.
    pub fn option(&self, name: &str) -> Option<&LlcOption> {
        self.options.iter().rfind(|option| option.name == name)
    }
}

impl RunLines {
    /// Whether llc sees the file only after `sed` has changed it.
    pub fn rewrites_file(&self) -> bool {
        !self.placeholders.is_empty() && self.calls.iter().all(|call| call.input != Input::ThisFile)
    }

    /// The calls that say how llc reads the whole file, or the part of it named `part`.
    pub fn calls_for(&self, part: Option<&str>) -> Vec<&LlcCall> {
        let reading = |wanted: &dyn Fn(&Input) -> bool| -> Vec<_> {
            self.calls.iter().filter(|call| wanted(&call.input)).collect()
        };
        if let Some(part) = part {
            return reading(
                &|input| matches!(input, Input::Temporary(path) if path.strip_suffix(part).is_some_and(|dir| dir.ends_with('/'))),
            );
        }
        let direct = reading(&|input| *input == Input::ThisFile);
        if !direct.is_empty() {
            return direct;
        }
        let is_rewritten = self.rewrites_file();
        reading(&|input| {
            *input == Input::Filtered || (is_rewritten && matches!(input, Input::Temporary(_)))
        })
    }
}

/// Each part of a split file looks through the calls, and each function through the arguments, so
/// no more than this is read. No real test comes near either limit.
const MOST_COMMAND_BYTES: usize = 256 << 10;
const MOST_ARGUMENTS: usize = 200;

/// Options whose value may be the next word.
const TAKE_A_VALUE: &[&str] = &[
    "o",
    "x",
    "p",
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "target-abi",
    "run-pass",
    "passes",
    "start-before",
    "start-after",
    "stop-before",
    "stop-after",
    "filetype",
    "debug-only",
    "frame-pointer",
    "relocation-model",
    "code-model",
    "float-abi",
    "regalloc",
    "exception-model",
];

pub(crate) fn parse(text: &str) -> RunLines {
    let mut run_lines = RunLines::default();
    let mut words = Vec::new();
    let (mut passed, mut command_bytes) = (0, 0);
    for at in memmem::find_iter(text.as_bytes(), "RUN:") {
        if at < passed
            || text[..at].ends_with(|before: char| {
                before.is_alphanumeric() || before == '_' || before == '-'
            })
        {
            continue;
        }
        let line = Line::at(text, at + "RUN:".len());
        passed = line.next;
        let command = line.content.trim_end();
        command_bytes += command.len();
        if command_bytes > MOST_COMMAND_BYTES {
            return run_lines.with_unread_command(line.content_span());
        }
        split_words(command.strip_suffix('\\').unwrap_or(command), text, &mut words);
        if !command.ends_with('\\') {
            run_lines.add_pipeline(&std::mem::take(&mut words));
        }
    }
    run_lines.add_pipeline(&words);
    run_lines
}

impl RunLines {
    /// What is not read may be any call of llc on this file.
    fn with_unread_command(mut self, span: Span) -> RunLines {
        self.calls.push(LlcCall {
            span,
            input: Input::ThisFile,
            expects_failure: false,
            options: Vec::new(),
            has_unknown_options: true,
        });
        self
    }

    fn add_pipeline(&mut self, words: &[Word]) {
        let mut piped = Input::Other;
        for command in words.split(|word| matches!(&*word.text, "|" | ";" | "&&")) {
            let program = |name: &str| {
                command.iter().position(|word| word.text.rsplit('/').next() == Some(name))
            };
            let reads_this_file = command.iter().any(|word| word.text == "%s");
            if let Some(at) = program("llc").or_else(|| program("%llc_dwarf")) {
                self.calls.push(llc_call(command, at, std::mem::replace(&mut piped, Input::Other)));
            } else if program("split-file").is_some() {
                self.splits_file |= reads_this_file;
            } else if program("sed").is_some() {
                if reads_this_file || piped == Input::Filtered {
                    self.placeholders
                        .extend(command.iter().flat_map(|word| placeholders(&word.text)));
                    piped = Input::Filtered;
                }
            } else if program("cat").or_else(|| program("grep")).is_some() && reads_this_file {
                piped = Input::Filtered;
            }
        }
    }
}

fn llc_call(command: &[Word], llc: usize, piped: Input) -> LlcCall {
    let arguments = &command[llc + 1..];
    let mut call = LlcCall {
        span: command[llc].span.to(command[command.len() - 1].span),
        input: piped,
        expects_failure: command[..llc].iter().any(|word| word.text == "not"),
        options: Vec::new(),
        has_unknown_options: arguments.len() > MOST_ARGUMENTS
            || arguments.iter().any(|word| has_unknown_substitution(&word.text)),
    };
    let mut words = arguments.iter().take(MOST_ARGUMENTS);
    while let Some(word) = words.next() {
        let name = word.text.trim_start_matches('-');
        if name.len() < word.text.len() && !name.is_empty() {
            let (name, value, span) = match name.split_once('=') {
                Some((name, value)) => (name, value, word.value_span),
                None if TAKE_A_VALUE.contains(&name) => {
                    words.next().map_or((name, "", word.span), |next| (name, &next.text, next.span))
                }
                None => (name, "", word.span),
            };
            call.options.push(LlcOption { name: name.into(), value: value.into(), span });
            continue;
        }
        match word.text.trim_start_matches('<') {
            ">" | "2>" | "&>" | ">>" => _ = words.next(),
            "%s" => call.input = Input::ThisFile,
            path if path.starts_with("%t") => call.input = Input::Temporary(path.into()),
            _ => {}
        }
    }
    call
}

/// The known ones are lit's own paths, `%%`, and the `%}` that ends an `%if`.
fn has_unknown_substitution(word: &str) -> bool {
    word.split("%%").flat_map(|piece| piece.split('%').skip(1)).any(|name| {
        match name.strip_prefix(['s', 'S', 'p', 't', 'T', '}']) {
            Some(rest) => rest.starts_with(char::is_alphabetic),
            None => true,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(call: &LlcCall) -> String {
        call.options.iter().map(|option| format!("{}={} ", option.name, option.value)).collect()
    }

    #[test]
    fn quotes_do_not_shift_the_place_of_a_value() {
        for (option, value) in [("-mtr\"\"i€=", ""), ("'-é=a,b'", "a,b"), ("-p=\"a\"", "a")] {
            let text = format!("# RUN: llc {option}");
            let span = parse(&text).calls[0].options[0].span;
            assert_eq!(&text[span.start as usize..span.end as usize], value);
        }
    }

    #[test]
    fn joins_continuations_and_reads_every_spelling_of_an_option() {
        let run = parse(
            "# RUN: not --crash llc --mtriple ve \\\n# RUN:  -passes='a,b' -O0 < %s 2>&1|FileCheck -x %s\n",
        );
        let [call] = &run.calls_for(None)[..] else { panic!("{run:?}") };
        assert_eq!(options(call), "mtriple=ve passes=a,b O0= ");
        assert!(call.expects_failure);
    }

    #[test]
    fn any_substitution_but_a_path_may_hide_options() {
        let hides =
            |words: &str| parse(&format!("# RUN: llc {words}")).calls[0].has_unknown_options;
        for words in ["%{flags}", "-mcpu=%{cpu}", "-mtriple %triple", "-mtriple=%itanium_triple"] {
            assert!(hides(words), "{words}");
        }
        assert!(hides(&"-a ".repeat(MOST_ARGUMENTS + 1)));
        assert!(hides(&"-a ".repeat(MOST_COMMAND_BYTES)));
        assert!(!hides("%s -o %t.o -x=%S/a 2>%t2 -y=5%% %} | FileCheck %{prefix}"));
    }

    #[test]
    fn a_second_llc_in_a_pipe_does_not_read_this_file() {
        let run = parse("# RUN: llc -march=a %s -o - | llc -march=b -x mir");
        assert_eq!((run.calls.len(), run.calls_for(None).len()), (2, 1));
    }

    #[test]
    fn follows_sed_and_split_file() {
        let run = parse("# RUN: sed -e 's/SIZE/4/g' %s | llc -march=a");
        assert_eq!(
            (&run.placeholders[..], run.calls_for(None).len()),
            (&["SIZE".to_owned()][..], 1)
        );
        let run = parse(
            "# RUN: split-file %s %t\n# RUN: llc -march=a %t/one.mir\n# RUN: llc -march=b %t/e.mir",
        );
        assert_eq!(
            run.calls_for(Some("e.mir")).into_iter().map(options).collect::<String>(),
            "march=b "
        );
    }
}
