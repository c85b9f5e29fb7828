//! The names that a script's comments give its entries: `-- KEYS[1] the wait list` gives `wait_list`.

use std::collections::HashMap;

use crate::contract::TableName;

/// A longer phrase is a sentence, and would make a poor name.
const MOST_WORDS: usize = 4;
/// Skipped before a name: `KEYS[1] is the lock`.
const BEFORE_NAME: &str = "is are holds contains a an the optional";
/// They end a name: `the list to rename`, `timeout in seconds`.
const AFTER_NAME: &str = "a an and are as at by can for from if in is may must of on or should \
                          that the to used when where which whose will with";

/// What a comment speaks of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    /// `KEYS[2]`
    Entry(TableName, usize),
    /// `KEYS[2..n]`, `KEYS[2+]`
    ListFrom(TableName, usize),
}

/// The first name that `lines` give each subject, in snake case.
pub(super) fn read<'a>(lines: impl Iterator<Item = &'a str>) -> HashMap<Subject, String> {
    let mut names = HashMap::new();
    // A line may have several: `Input: KEYS[1] lock, ARGV[1] token`.
    for (subject, name) in lines.flat_map(|line| line.split([',', ';'])).filter_map(named) {
        names.entry(subject).or_insert(name);
    }
    names
}

fn named(clause: &str) -> Option<(Subject, String)> {
    let (before, rest) = clause.split_once('[')?;
    // In a sentence, such as `Deletes KEYS[1] atomically`, what follows is no name.
    let word = before.rsplit(':').next()?.trim();
    let table = TableName::BOTH.into_iter().find(|table| word.eq_ignore_ascii_case(table.lua()))?;
    let (inside, description) = rest.split_once(']')?;
    let after_index = inside.trim().trim_start_matches(|c: char| c.is_ascii_digit());
    let index = inside.trim().strip_suffix(after_index)?.parse().ok()?;
    let is_list = !matches!(after_index, "" | "?") || description.starts_with("..");
    let subject = if is_list { Subject::ListFrom } else { Subject::Entry };
    Some((subject(table, index), name_in(description)?))
}

fn name_in(description: &str) -> Option<String> {
    let is_in = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let text = description.trim_start_matches(|c: char| !c.is_alphanumeric());
    let phrase = text.split(|c: char| !c.is_alphanumeric() && !" \t_-".contains(c)).next()?;
    // A dash between words ends the phrase, and one inside a word does not.
    let words = phrase.split_whitespace().take_while(|word| !word.starts_with('-'));
    let mut words = words
        .map(|word| snake_case(word).replace('-', "_"))
        .skip_while(|it| is_in(BEFORE_NAME, it));
    let first = words.next()?;
    let rest: Vec<_> = words.take_while(|word| !is_in(AFTER_NAME, word)).collect();
    // `from` alone is a name, and `if it exists` is none.
    let is_name = rest.len() < MOST_WORDS && (rest.is_empty() || !is_in(AFTER_NAME, &first));
    let name = rest.iter().fold(first, |name, word| name + "_" + word);
    let is_plain = name.is_ascii() && name.starts_with(char::is_alphabetic);
    (is_name && is_plain).then_some(name)
}

pub(super) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if c.is_ascii_uppercase() && after_lower {
            snake.push('_');
        }
        after_lower = c.is_ascii_lowercase() || c.is_ascii_digit();
        snake.push(c.to_ascii_lowercase());
    }
    snake
}
