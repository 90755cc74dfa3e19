//! Suggestions for misspelt names.

/// Nothing longer is suggested, since each of many faults would hold a copy.
pub(crate) const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Suggestion<'a> {
    pub name: &'a str,
    pub slip: Slip,
}

/// How a word differs from the name that is suggested for it, from the smallest difference up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slip {
    Case,
    /// Two neighbouring letters have changed places.
    Swap,
    /// One letter is added, missing or wrong.
    Letter,
    /// It differs by more or in a number, it is too short to recognise, or another name is as near.
    Doubtful,
}

impl Slip {
    fn between(word: &str, name: &str, distance: usize) -> Slip {
        match distance {
            0 => Slip::Case,
            1 if word.len() > 4 && digits(name).eq(digits(word)) => {
                let pairs = word.bytes().zip(name.bytes());
                let changed = pairs.filter(|(a, b)| !a.eq_ignore_ascii_case(b)).count();
                if word.len() == name.len() && changed == 2 { Slip::Swap } else { Slip::Letter }
            }
            _ => Slip::Doubtful,
        }
    }
}

impl std::fmt::Display for Suggestion<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}

/// The candidate closest to `word`, if one is close enough to be a slip of the fingers.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<Suggestion<'a>> {
    if word.len() > LONGEST_NAME {
        return None;
    }
    let outline = Outline::of(word);
    let lower = word.to_ascii_lowercase();
    let mut allowed = most_edits(word);
    let mut best: Option<Suggestion<'a>> = None;
    for name in candidates {
        if !Outline::of(name).may_be_within(allowed, outline) || name == word {
            continue;
        }
        let distance = strsim::osa_distance(&lower, &name.to_ascii_lowercase());
        match &mut best {
            _ if distance > allowed => {}
            Some(rival) if distance == allowed => {
                // Ties go to the first by spelling, whatever order the candidates come in.
                let slip = if name == rival.name { rival.slip } else { Slip::Doubtful };
                *rival = Suggestion { name: name.min(rival.name), slip };
            }
            _ => {
                best = Some(Suggestion { name, slip: Slip::between(word, name, distance) });
                allowed = distance;
            }
        }
    }
    best
}

fn digits(word: &str) -> impl Iterator<Item = u8> {
    word.bytes().filter(u8::is_ascii_digit)
}

fn most_edits(word: &str) -> usize {
    (word.len() / 3).clamp(1, 3)
}

/// A word's length and its set of letters, which rule out most names without a real comparison.
#[derive(Clone, Copy, PartialEq)]
struct Outline {
    len: usize,
    letters: u64,
}

impl Outline {
    fn of(word: &str) -> Outline {
        let letters = word.bytes().fold(0, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64));
        Outline { len: word.len(), letters }
    }

    /// One edit changes the length by one and the set of letters by two, at most.
    fn may_be_within(self, edits: usize, other: Outline) -> bool {
        self.len.abs_diff(other.len) <= edits
            && (self.letters ^ other.letters).count_ones() as usize <= 2 * edits
    }
}

/// For a list of names that is too long to read again at each keystroke.
#[derive(PartialEq)]
pub(crate) struct SpellingIndex(Vec<Outline>);

impl SpellingIndex {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> SpellingIndex {
        SpellingIndex(names.map(Outline::of).collect())
    }

    /// The positions of all the names that [`nearest`] could choose for `word`, and of few others.
    pub fn candidates(&self, word: &str) -> impl Iterator<Item = usize> + use<'_> {
        let (outline, edits) = (Outline::of(word), most_edits(word));
        (0..self.0.len()).filter(move |&index| self.0[index].may_be_within(edits, outline))
    }
}

/// The end of a message that offers `suggestion`, or nothing.
pub(crate) fn did_you_mean(suggestion: Option<impl std::fmt::Display>) -> String {
    suggestion.map_or(String::new(), |name| format!("; did you mean `{name}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picks_the_closest_and_gives_up_on_strangers() {
        let names = ["G_AND", "G_ADD", "COPY"];
        let nearest = |word| nearest(word, names).map(|each| (each.name, each.slip));
        assert_eq!(nearest("copy"), Some(("COPY", Slip::Case)));
        assert_eq!(nearest("G_NAD"), Some(("G_AND", Slip::Swap)));
        assert_eq!(nearest("G_NAND"), Some(("G_AND", Slip::Letter)));
        assert_eq!(nearest("G_AXD"), Some(("G_ADD", Slip::Doubtful)));
        assert_eq!(nearest("RETURN"), None);
    }
}
