//! A call of FileCheck on a RUN line: which directives it obeys.

use super::shell::Word;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileCheckCall {
    /// In the order given; `CHECK` if none is.
    pub prefixes: Vec<String>,
    /// A directive of one of these hides the rest of its line.
    pub comment_prefixes: Vec<String>,
    /// The variables that `-D` defines.
    pub variables: Vec<String>,
    /// A substitution from lit's configuration may give it more prefixes or variables.
    pub has_unknown_options: bool,
}

impl FileCheckCall {
    /// `arguments` are the words after `FileCheck`.
    pub fn new<'w>(arguments: impl IntoIterator<Item = &'w Word>) -> FileCheckCall {
        let (mut prefixes, mut comment_prefixes) = (Vec::new(), Vec::new());
        let (mut variables, mut has_unknown_options) = (Vec::new(), false);
        let is_unknown = |word: &Word| word.needs_shell || word.is_unknown();
        let mut words = arguments.into_iter();
        while let Some(word) = words.next() {
            let Some(option) = word.text().strip_prefix('-') else {
                has_unknown_options |= is_unknown(word);
                continue;
            };
            if let Some(definition) = option.strip_prefix('D') {
                // A numeric one is `-D#NAME=1` or `-D#%x,NAME=1`.
                let name =
                    definition.split('=').next().and_then(|name| name.rsplit(['#', ',']).next());
                variables.extend(name.map(|name| name.trim().to_owned()));
                continue;
            }
            let option = option.trim_start_matches('-');
            let (name, value) =
                option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
            let list = match name {
                "check-prefix" | "check-prefixes" => &mut prefixes,
                "comment-prefixes" => &mut comment_prefixes,
                _ => continue,
            };
            let value = value.or_else(|| words.next().map(Word::text)).unwrap_or_default();
            has_unknown_options |= value.contains(['%', '$', '`']);
            list.extend(value.split(',').filter(|prefix| !prefix.is_empty()).map(str::to_owned));
        }
        if prefixes.is_empty() {
            prefixes.push("CHECK".into());
        }
        if comment_prefixes.is_empty() {
            comment_prefixes = vec!["COM".into(), "RUN".into()];
        }
        FileCheckCall { prefixes, comment_prefixes, variables, has_unknown_options }
    }
}
