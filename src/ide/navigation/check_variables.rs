//! Definition, references and rename for FileCheck's variables.
//!
//! A test defines one name again in each function and under each prefix. So a use belongs to the
//! last definition before it, under each call of FileCheck that obeys its line.

use super::Role;
use crate::base::{Sorting, Span, TextEdit, line_at};
use crate::db;
use crate::ide::Snapshot;
use crate::syntax::lit::Directive;
use crate::syntax::lit::check::{Check, variable_length};
use crate::syntax::lit::prefixes::{Calls, Prefixes};
use crate::syntax::{lines, quoted};

/// The variable under the cursor.
pub(super) struct Variable<'s> {
    text: &'s str,
    prefixes: &'s Prefixes,
    pub name: Span,
}

#[derive(Clone, Copy)]
struct Mention {
    span: Span,
    is_definition: bool,
    calls: Calls,
}

/// A use and a definition that reaches it, by their places among the mentions.
type Binding = (usize, usize);

impl<'s> Variable<'s> {
    pub fn at(snapshot: &'s Snapshot, offset: u32) -> Option<Variable<'s>> {
        let (text, prefixes) = (snapshot.text(), db::prefixes(&snapshot.db, snapshot.file));
        let (check, _) = check_on(&text[line_at(text, offset)], prefixes)?;
        let mut name = None;
        check.visit_variables(|variable| {
            name = name.or(Some(Span::of(variable.name, text)).filter(|span| span.touches(offset)));
        });
        Some(Variable { text, prefixes, name: name? })
    }

    pub fn definitions(&self) -> Vec<Span> {
        let mentions = self.mentions(&[&self.text[self.name]]);
        let is_this = |index: usize| mentions[index].span == self.name;
        let bindings = bindings(&mentions, |_| 0);
        let reaching = bindings
            .into_iter()
            .filter(|&(user, _)| is_this(user))
            .map(|(_, definition)| definition);
        let itself =
            (0..mentions.len()).filter(|&index| is_this(index) && mentions[index].is_definition);
        reaching.chain(itself).map(|index| mentions[index].span).collect()
    }

    pub fn references(&self) -> Vec<(Span, Role)> {
        let role = |mention: &Mention| if mention.is_definition { Role::Write } else { Role::Read };
        self.connected().iter().map(|mention| (mention.span, role(mention))).collect()
    }

    pub fn rename(&self, new_name: &str) -> Result<Vec<TextEdit>, String> {
        let (old, new) = (&self.text[self.name], new_name.trim_matches(['[', ']', ' ']));
        if new.is_empty()
            || variable_length(new) != new.len()
            || new.starts_with('$') != old.starts_with('$')
        {
            let rule = "a FileCheck variable has letters, digits and `_`, with no digit first, and a global one keeps its `$`";
            return Err(format!("{} will not do: {rule}", quoted(new_name)));
        }
        if new == old {
            return Ok(Vec::new());
        }
        if let Some(name) =
            [old, new].into_iter().find(|&name| self.prefixes.variables.contains_key(name))
        {
            return Err(format!("a RUN line defines {} with `-D`", quoted(name)));
        }
        let mut renamed: Vec<_> = self.connected().iter().map(|mention| mention.span).collect();
        renamed.order();
        let both = self.mentions(&[old, new]);
        let had_new_name = |mention: &Mention| &self.text[mention.span] == new;
        let has_new_name = |mention: &Mention| {
            had_new_name(mention) || renamed.binary_search(&mention.span).is_ok()
        };
        if bindings(&both, |mention| had_new_name(mention).into())
            != bindings(&both, |mention| has_new_name(mention).into())
            || (self.prefixes.is_incomplete && both.iter().any(had_new_name))
        {
            return Err(format!("{} is already in use in these CHECK lines", quoted(new)));
        }
        Ok(renamed.into_iter().map(|span| TextEdit::replace(span, new)).collect())
    }

    /// The mentions that definitions and uses link to this one. Without knowing which lines run
    /// together, that is all those of its name.
    fn connected(&self) -> Vec<Mention> {
        let mentions = self.mentions(&[&self.text[self.name]]);
        if self.prefixes.is_incomplete {
            return mentions;
        }
        let mut neighbours = vec![Vec::new(); mentions.len()];
        for (user, definition) in bindings(&mentions, |_| 0) {
            neighbours[user].push(definition);
            neighbours[definition].push(user);
        }
        let mut is_reached = vec![false; mentions.len()];
        let mut pending =
            Vec::from_iter(mentions.iter().position(|mention| mention.span == self.name));
        while let Some(index) = pending.pop() {
            is_reached[index] = true;
            pending.append(&mut neighbours[index]);
        }
        mentions
            .into_iter()
            .zip(is_reached)
            .filter_map(|(mention, is_reached)| is_reached.then_some(mention))
            .collect()
    }

    /// In the order in which FileCheck reads them.
    fn mentions(&self, names: &[&str]) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let all = lines(self.text, Span::new(0, self.text.len())).map(|line| line.content);
        let likely = all.filter(|line| names.iter().any(|name| line.contains(name)));
        for (check, calls) in likely.filter_map(|line| check_on(line, self.prefixes)) {
            check.visit_variables(|variable| {
                if names.contains(&variable.name) {
                    let span = Span::of(variable.name, self.text);
                    mentions.push(Mention { span, is_definition: variable.is_definition, calls });
                }
            });
        }
        mentions
    }
}

/// A line that no RUN line uses yet counts too, so that the features work while a test is written.
fn check_on<'t>(line: &'t str, prefixes: &Prefixes) -> Option<(Check<'t>, Calls)> {
    if let Some((check, calls)) = prefixes.find(line) {
        return (!calls.is_empty()).then_some((check, calls));
    }
    let name = Directive::parse(line).filter(|directive| directive.is_check())?.name;
    Some((Check::find(line, |prefix| name.starts_with(prefix))?, Calls::UNWRITTEN))
}

/// `name_of` gives 0 or 1, to tell the mentions of two variables apart.
fn bindings(mentions: &[Mention], name_of: impl Fn(&Mention) -> usize) -> Vec<Binding> {
    let mut last_definitions = [[None; Calls::MOST]; 2];
    let mut bindings = Vec::new();
    for (index, mention) in mentions.iter().enumerate() {
        let last = &mut last_definitions[name_of(mention)];
        if mention.is_definition {
            mention.calls.indices().for_each(|call| last[call] = Some(index));
        } else {
            bindings.extend(mention.calls.indices().filter_map(|call| Some((index, last[call]?))));
        }
    }
    bindings.order();
    bindings.dedup();
    bindings
}
