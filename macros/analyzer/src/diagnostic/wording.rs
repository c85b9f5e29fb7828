//! Words that many messages need.

const LONGEST_SUGGESTED: usize = 64;

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // A distance costs the product of the two lengths.
    if word.len() > LONGEST_SUGGESTED {
        return None;
    }
    let (lower, limit) = (word.to_lowercase(), word.len().div_ceil(3).min(3));
    let near =
        candidates.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= limit);
    let scored =
        near.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate));
    scored
        .min()
        .filter(|&(distance, _)| distance <= limit && distance < word.len())
        .map(|(_, candidate)| candidate)
}

/// `1 key`, `2 keys`, `no keys`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}
