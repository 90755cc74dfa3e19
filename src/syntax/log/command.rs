//! The target that a command line in a log names, whether it is llc's or clang's.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct LoggedTarget {
    pub triple: Option<String>,
    /// llc's `-march`. clang's means something else.
    pub march: Option<String>,
    pub cpu: Option<String>,
    pub features: Vec<String>,
    /// From a dump of the IR module.
    pub module_triple: Option<String>,
}

impl LoggedTarget {
    /// Nothing unless the line runs llc or clang with some option.
    pub(super) fn of_command(line: &str) -> Option<LoggedTarget> {
        if !line.contains("llc") && !line.contains("clang") {
            return None;
        }
        let unquoted = line.split_ascii_whitespace().map(|word| word.trim_matches(['"', '\'']));
        let mut words =
            unquoted.skip_while(|word| !is_program(word, "llc") && !is_program(word, "clang"));
        let is_llc = is_program(words.next()?, "llc");
        let mut words = words.take_while(|word| *word != "|");
        let mut target = None;
        while let Some(word) = words.next() {
            let Some(option) = word.strip_prefix("--").or(word.strip_prefix('-')) else { continue };
            let target: &mut LoggedTarget = target.get_or_insert_default();
            let (name, joined) =
                option.split_once('=').map_or((option, None), |it| (it.0, Some(it.1)));
            let mut value =
                || Some(joined.or_else(|| words.next())?.trim_matches(['"', '\'']).to_owned());
            match name {
                "mtriple" | "triple" | "target" => target.triple = value(),
                "march" if is_llc => target.march = value(),
                "mcpu" | "target-cpu" => target.cpu = value(),
                "mattr" | "target-feature" => target.features.extend(value()),
                _ => {}
            }
        }
        target
    }

    pub(super) fn take_command(&mut self, command: LoggedTarget) {
        *self = LoggedTarget { module_triple: self.module_triple.take(), ..command };
    }
}

/// Also with a folder, a version or `.exe`, as in `bin/llc-22`.
fn is_program(word: &str, name: &str) -> bool {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe");
    file.strip_prefix(name).is_some_and(|rest| {
        rest.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.'))
    })
}
