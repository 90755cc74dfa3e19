//! Suggestions for misspelt names.

/// The candidate closest to `word`, if one is close enough to be a slip of the fingers.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST_NAME: usize = 100;
    if word.len() > LONGEST_NAME {
        return None;
    }
    let letters = letter_set(word);
    let lower = word.to_ascii_lowercase();
    let mut allowed = (word.len() / 3).clamp(1, 3);
    let mut best = None;
    for candidate in candidates {
        // One edit changes the length by one and the set of letters by two, at most. These cheap
        // bounds spare nearly all of a large target's opcodes the real comparison.
        if candidate.len().abs_diff(word.len()) > allowed
            || (letter_set(candidate) ^ letters).count_ones() as usize > 2 * allowed
            || candidate == word
        {
            continue;
        }
        match strsim::osa_distance(&lower, &candidate.to_ascii_lowercase()) {
            0 => return Some(candidate),
            distance if distance <= allowed => (best, allowed) = (Some(candidate), distance - 1),
            _ => {}
        }
    }
    best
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
        assert_eq!(nearest("G_ADDD", names), Some("G_ADD"));
        assert_eq!(nearest("copy", names), Some("COPY"));
        assert_eq!(nearest("CPOY", names), Some("COPY"));
        assert_eq!(nearest("RETURN", names), None);
    }
}
