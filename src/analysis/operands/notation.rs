//! One way in which a number stands for something else, such as a shift or a condition.

use super::Slot;
use super::matching::Wanted;
use crate::syntax::quoted;

type Spell = fn(Slot<'_>, i64) -> Option<String>;
type Test = fn(Slot<'_>, i64) -> bool;
type Parse = fn(Slot<'_>, &str) -> Option<i64>;

const NONE: &str = "none";

/// A target declares each as a constant: a constructor, and then the methods that apply.
pub(crate) struct Notation {
    /// For an operand that the tables do not name.
    pub name: Option<&'static str>,
    /// A heading for its meaning, such as "Shift".
    pub what: &'static str,
    spelling: Spelling,
    parse: Option<Parse>,
    offered: Offered,
    /// With a sentence on what it allows.
    rule: Option<(Test, &'static str)>,
    is_usual: Test,
    /// The number for which nothing is printed.
    none: Option<fn(Slot<'_>) -> i64>,
}

enum Spelling {
    /// By number. An empty word is a value that prints nothing, or a reserved one.
    Words(&'static [&'static str]),
    /// One of the printer's, by name.
    Vocabulary(&'static str),
    /// With the largest number that encodes anything.
    Computed(Spell, i64),
}

/// What completion offers.
enum Offered {
    Nothing,
    All,
    Only(fn(Slot<'_>) -> Vec<i64>),
}

impl Notation {
    const fn new(what: &'static str, spelling: Spelling, offered: Offered) -> Notation {
        Notation {
            name: None,
            what,
            spelling,
            parse: None,
            offered,
            rule: None,
            is_usual: |_, _| false,
            none: None,
        }
    }

    pub const fn words(what: &'static str, words: &'static [&'static str]) -> Notation {
        Notation::new(what, Spelling::Words(words), Offered::All)
    }

    pub const fn vocabulary(what: &'static str, vocabulary: &'static str) -> Notation {
        Notation::new(what, Spelling::Vocabulary(vocabulary), Offered::All)
    }

    /// A wanted value is encoded by trying each number up to `last`, unless it is [`Self::parsed`].
    pub const fn computed(what: &'static str, last: i64, spell: Spell) -> Notation {
        Notation::new(what, Spelling::Computed(spell, last), Offered::Nothing)
    }

    pub const fn named(self, name: &'static str) -> Notation {
        Notation { name: Some(name), ..self }
    }

    /// `parse` is tried first, for values that are too many to search or have other spellings.
    pub const fn parsed(self, parse: Parse) -> Notation {
        Notation { parse: Some(parse), ..self }
    }

    pub const fn offering_all(self) -> Notation {
        Notation { offered: Offered::All, ..self }
    }

    pub const fn offering(self, numbers: fn(Slot<'_>) -> Vec<i64>) -> Notation {
        Notation { offered: Offered::Only(numbers), ..self }
    }

    /// Any other number gets a warning. It runs at each keystroke, so it must be cheap.
    pub const fn valid_if(self, is_valid: Test, rule: &'static str) -> Notation {
        Notation { rule: Some((is_valid, rule)), ..self }
    }

    /// Says what can be encoded, without making other numbers invalid.
    pub const fn explained(self, rule: &'static str) -> Notation {
        self.valid_if(|_, _| true, rule)
    }

    /// Such a number gets no inlay hint.
    pub const fn usual_if(self, is_usual: Test) -> Notation {
        Notation { is_usual, ..self }
    }

    /// The operand can be left out of assembly. Its number is then offered and encoded as `none`.
    pub const fn optional(self, none: fn(Slot<'_>) -> i64) -> Notation {
        Notation { none: Some(none), ..self }
    }

    /// Its heading in lower case, unless that starts with an abbreviation.
    pub fn what_in_sentence(&self) -> String {
        let is_abbreviated = self.what.chars().take(2).all(char::is_uppercase);
        if is_abbreviated { self.what.into() } else { self.what.to_lowercase() }
    }

    pub fn is_usual(&self, slot: Slot<'_>, number: i64) -> bool {
        (self.is_usual)(slot, number)
    }

    /// The rule that `number` breaks, if it is not a valid encoding.
    pub fn broken_rule(&self, slot: Slot<'_>, number: i64) -> Option<&'static str> {
        self.rule.filter(|(is_valid, _)| !is_valid(slot, number)).map(|(_, rule)| rule)
    }

    /// As llc prints it. Nothing if it prints nothing, or the number is invalid or not understood.
    pub fn spell(&self, slot: Slot<'_>, number: i64) -> Option<String> {
        let text = match self.spelling {
            _ if self.broken_rule(slot, number).is_some() => return None,
            Spelling::Words(words) => (*words.get(usize::try_from(number).ok()?)?).into(),
            Spelling::Vocabulary(name) => slot.word(name, number)?.into(),
            Spelling::Computed(spell, _) => spell(slot, number)?,
        };
        Some(text).filter(|text: &String| !text.is_empty())
    }

    /// The numbers for completion to offer, each with its meaning.
    pub fn choices(&self, slot: Slot<'_>) -> Vec<(i64, String)> {
        let numbers = match self.offered {
            Offered::Nothing => Vec::new(),
            Offered::All => self.numbers(slot),
            Offered::Only(numbers) => numbers(slot),
        };
        let mut choices = self.spell_each(slot, numbers);
        choices.extend(self.none.map(|none| (none(slot), NONE.into())));
        choices
    }

    /// The smallest number that means `text`, or a sentence on why there is none.
    pub fn encode(&self, slot: Slot<'_>, text: &str) -> Result<i64, String> {
        if let Some(none) = self.none.filter(|_| text.trim().eq_ignore_ascii_case(NONE)) {
            return Ok(none(slot));
        }
        let parsed = self.parse.and_then(|parse| parse(slot, text));
        let search = || {
            let all = self.spell_each(slot, self.numbers(slot));
            Wanted::new(text).find(&all, slot.name())
        };
        let number =
            parsed.or_else(search).filter(|&number| self.broken_rule(slot, number).is_none());
        number.ok_or_else(|| {
            let reason = self.rule.map_or_else(|| self.examples(slot), |(_, rule)| rule.into());
            format!(
                "{} has no encoding in this operand of `{}`: {reason}",
                quoted(text),
                slot.opcode_name
            )
        })
    }

    fn examples(&self, slot: Slot<'_>) -> String {
        const MOST: usize = 16;
        let mut all = self.choices(slot);
        if all.is_empty() {
            all = self.spell_each(slot, (0..4).collect());
        }
        let shown: Vec<_> = all.iter().take(MOST).map(|(_, text)| format!("`{text}`")).collect();
        let is_whole = matches!(self.offered, Offered::All) && all.len() <= MOST;
        match shown.join(", ") {
            list if list.is_empty() => "no value is known for it on this subtarget".into(),
            list if is_whole => format!("it takes one of {list}"),
            list => format!("it takes values such as {list}"),
        }
    }

    fn numbers(&self, slot: Slot<'_>) -> Vec<i64> {
        match self.spelling {
            Spelling::Words(words) => (0..words.len() as i64).collect(),
            Spelling::Vocabulary(name) => slot.numbers_in(name).collect(),
            Spelling::Computed(_, last) => (0..=last).collect(),
        }
    }

    fn spell_each(&self, slot: Slot<'_>, numbers: Vec<i64>) -> Vec<(i64, String)> {
        numbers.into_iter().filter_map(|number| Some((number, self.spell(slot, number)?))).collect()
    }
}
