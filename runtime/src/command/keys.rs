//! The keys of a plain command, which decide its cluster slot.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::is_keyword;

/// Where one run of keys stands among a command's words. The name is word 0.
#[derive(Clone, Copy)]
enum Run {
    /// `last` counts from the end when it is negative.
    Range { first: usize, last: isize, step: usize },
    /// The word at `at` is the number of keys, which follow it.
    Counted { at: usize, step: usize },
    /// The first half of what follows `STREAMS`.
    Streams,
}

/// Upper-case `NAME` or `NAME|SUBCOMMAND` to its runs.
static RUNS: LazyLock<HashMap<&str, Vec<Run>>> = LazyLock::new(|| {
    let mut table = HashMap::<_, Vec<_>>::new();
    for (run, names) in include_str!("keys.txt").lines().filter_map(|line| line.split_once(": ")) {
        for name in names.split(' ') {
            table.entry(name).or_default().extend(Run::parse(run));
        }
    }
    table
});

impl Run {
    fn parse(text: &str) -> Option<Self> {
        Some(match text.split(' ').collect::<Vec<_>>()[..] {
            ["range", first, last, step] => Self::Range {
                first: first.parse().ok()?,
                last: last.parse().ok()?,
                step: step.parse().ok()?,
            },
            ["counted", at, step] => {
                Self::Counted { at: at.parse().ok()?, step: step.parse().ok()? }
            }
            ["streams"] => Self::Streams,
            _ => return None,
        })
    }

    fn keys<'a>(self, words: &[&'a [u8]]) -> Option<Vec<&'a [u8]>> {
        let (first, end, step) = match self {
            Self::Range { first, last, step } => {
                let last = usize::try_from(last).ok().or(words.len().checked_add_signed(last))?;
                (first, last + 1, step)
            }
            Self::Counted { at, step } => {
                let count: usize = str::from_utf8(words.get(at)?).ok()?.parse().ok()?;
                (at + 1, count.saturating_mul(step).saturating_add(at + 1), step)
            }
            Self::Streams => {
                let mut at = 1;
                while !is_keyword(words.get(at)?, "STREAMS") {
                    // The group and the consumer may be called `streams` too.
                    at += if is_keyword(words[at], "GROUP") { 3 } else { 1 };
                }
                (at + 1, (at + 1).midpoint(words.len()), 1)
            }
        };
        Some(words.get(first..end.min(words.len()))?.iter().step_by(step).copied().collect())
    }
}

/// A command that the table lacks has no known keys; the server still checks them.
pub(super) fn among<'a>(words: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let lookup = |count| {
        let name = words.get(..count)?.join(&b'|').to_ascii_uppercase();
        RUNS.get(str::from_utf8(&name).ok()?)
    };
    let runs = lookup(1).or_else(|| lookup(2));
    runs.into_iter().flatten().filter_map(|run| run.keys(words)).flatten().collect()
}
