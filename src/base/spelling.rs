//! Suggestions for misspelt names.

/// Nothing longer is suggested, since each of many faults would hold a copy.
pub(crate) const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Suggestion<'a> {
    pub name: &'a str,
    /// It is one slip away, no other name is, the slip is not in a number, and the word is long
    /// enough to be recognised.
    pub is_sure: bool,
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
    let letters = letter_set(word);
    let lower = word.to_ascii_lowercase();
    let mut allowed = (word.len() / 3).clamp(1, 3);
    let mut best: Option<Suggestion<'a>> = None;
    for name in candidates {
        // One edit changes the length by one and the set of letters by two, at most. These cheap
        // bounds spare nearly all of a large target's opcodes the real comparison.
        if name.len().abs_diff(word.len()) > allowed
            || (letter_set(name) ^ letters).count_ones() as usize > 2 * allowed
            || name == word
        {
            continue;
        }
        match (strsim::osa_distance(&lower, &name.to_ascii_lowercase()), &mut best) {
            (0, _) => return Some(Suggestion { name, is_sure: true }),
            (distance, Some(rival)) if distance == allowed => {
                // Ties go to the first by spelling, whatever order the candidates come in.
                *rival = Suggestion {
                    name: name.min(rival.name),
                    is_sure: rival.is_sure && name == rival.name,
                };
            }
            (distance, _) if distance <= allowed => {
                (best, allowed) = (
                    Some(Suggestion {
                        name,
                        is_sure: distance == 1 && word.len() > 2 && digits(name).eq(digits(word)),
                    }),
                    distance,
                )
            }
            _ => {}
        }
    }
    best
}

fn digits(word: &str) -> impl Iterator<Item = u8> {
    word.bytes().filter(u8::is_ascii_digit)
}

fn letter_set(word: &str) -> u64 {
    word.bytes().fold(0, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64))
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
        let nearest = |word| nearest(word, names).map(|each| (each.name, each.is_sure));
        assert_eq!(nearest("G_ADDD"), Some(("G_ADD", true)));
        assert_eq!(nearest("copy"), Some(("COPY", true)));
        assert_eq!(nearest("CPOY"), Some(("COPY", true)));
        assert_eq!(nearest("G_AD"), Some(("G_ADD", false)));
        assert_eq!(nearest("RETURN"), None);
    }
}
