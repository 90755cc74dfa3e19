//! Compares what a user has typed with how a value is printed, as loosely as an assembler would.

/// A word, a number or a bracket. Case, spacing, `#` and the base of a number do not matter.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
enum Atom {
    Word(String),
    Integer(i128),
    Float(f64),
    Mark(char),
}

pub(super) struct Wanted(Vec<Atom>);

impl Wanted {
    pub fn new(text: &str) -> Wanted {
        Wanted(atoms(text))
    }

    /// The first number with this meaning. The operand's `name` may be left off the front.
    pub fn find(&self, meanings: &[(i64, String)], name: Option<&str>) -> Option<i64> {
        let name = name.map(|name| Atom::Word(name.to_lowercase()));
        let is_meant = |text: &str| {
            let atoms = atoms(text);
            atoms == self.0
                || (atoms.first() == name.as_ref() && atoms[1..] == self.0)
                || self.is_reordering_of(&atoms)
        };
        let found = meanings.iter().find(|(_, text)| is_meant(text));
        found.filter(|_| !self.0.is_empty()).map(|&(number, _)| number)
    }

    /// Flags such as `glc slc` may come in any order.
    fn is_reordering_of(&self, atoms: &[Atom]) -> bool {
        atoms.len() == self.0.len()
            && atoms.iter().all(|atom| matches!(atom, Atom::Word(_)) && self.0.contains(atom))
    }
}

fn atoms(text: &str) -> Vec<Atom> {
    let is_in_word = |character: char| character.is_alphanumeric() || "_.+-%".contains(character);
    let mut atoms = Vec::new();
    for part in text.split_inclusive(|character| !is_in_word(character)) {
        let word = part.trim_end_matches(|character| !is_in_word(character));
        if !word.is_empty() {
            atoms.push(atom(word));
        }
        atoms.extend(
            part[word.len()..].chars().filter(|&mark| "()[]|".contains(mark)).map(Atom::Mark),
        );
    }
    atoms
}

fn atom(word: &str) -> Atom {
    match (integer_in(word), float_in(word)) {
        // An offset of `-0` has an encoding of its own.
        (Some(0), _) if word.starts_with('-') => Atom::Word(word.into()),
        (Some(integer), _) => Atom::Integer(integer),
        (None, Some(float)) if float.fract() == 0.0 && float.abs() < 1e18 => {
            Atom::Integer(float as i128)
        }
        (None, Some(float)) => Atom::Float(float),
        (None, None) => Atom::Word(word.to_lowercase()),
    }
}

/// The text as one integer, such as `#-0x10`.
pub(crate) fn integer_in(text: &str) -> Option<i128> {
    let text = text.trim().trim_start_matches('#').to_lowercase();
    let (sign, digits) = text.strip_prefix('-').map_or((1, &*text), |digits| (-1, digits));
    let magnitude = match (digits.strip_prefix("0x"), digits.strip_prefix("0b")) {
        (Some(digits), _) => u64::from_str_radix(digits, 16),
        (_, Some(digits)) => u64::from_str_radix(digits, 2),
        _ => digits.parse(),
    };
    Some(sign * i128::from(magnitude.ok()?))
}

/// The text as one finite number in decimal.
pub(crate) fn float_in(text: &str) -> Option<f64> {
    text.trim().trim_start_matches('#').parse().ok().filter(|float: &f64| float.is_finite())
}
