//! All that is known of each command, gathered from the text tables. Each describes its own format.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::effects::{self, Effect};
use super::operands::{self, Operand, OperandPlace};
use super::replies::{self, Reply};
use super::{Since, rows};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Flags: u8 {
        /// A read-only script may not call it.
        const WRITE = 1;
        const NOSCRIPT = 1 << 1;
        /// It has subcommands.
        const CONTAINER = 1 << 2;
        /// Free-form arguments repeat, so a word that looks like an option may be data.
        const VARIADIC = 1 << 3;
        /// All that follows the fixed arguments comes in pairs.
        const PAIRS = 1 << 4;
        /// It takes key-like names in places that `keys` does not list.
        const MORE_KEYS = 1 << 5;
    }
}

#[derive(Debug)]
pub(crate) struct CommandSpec {
    /// Upper case; a subcommand is `XGROUP|CREATE`.
    pub(crate) name: &'static str,
    /// The number of words, the name included; a minimum when negative.
    pub(crate) arity: isize,
    pub(crate) since: Since,
    pub(crate) flags: Flags,
    /// The number of words before any option can come.
    pub(crate) fixed: usize,
    pub(crate) keys: Vec<Keys>,
    pub(crate) options: Vec<CommandOption>,
    pub(crate) combinations: Vec<Combination>,
    pub(crate) operands: Vec<(OperandPlace, Operand)>,
    /// On its first key, and on the others.
    pub(crate) effects: [Effect; 2],
    /// The same with each option that makes a difference.
    pub(crate) effects_with: Vec<(&'static str, [Effect; 2])>,
    replies: Vec<Reply>,
}

/// Two options that some server takes one at a time, and not together.
#[derive(Debug)]
pub(crate) struct Combination {
    pub(crate) tokens: [&'static str; 2],
    /// `None` when no server takes them together.
    pub(crate) since: Option<Since>,
}

/// Where a run of keys stands among a command's words. The name is word 0.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keys {
    /// `last` counts from the end when it is negative.
    Range { first: usize, last: isize, step: usize },
    /// The word at `at` is the number of keys, which follow it.
    Counted { at: usize, step: usize },
    /// The first half of what follows `STREAMS`.
    Streams,
}

#[derive(Debug)]
pub(crate) struct CommandOption {
    pub(crate) token: &'static str,
    /// How many words must follow it.
    pub(crate) operands: usize,
    pub(crate) since: Since,
    /// A server may take one that its documentation omits.
    pub(crate) is_documented: bool,
}

type ByName = HashMap<&'static [u8], CommandSpec>;

static TABLE: LazyLock<ByName> = LazyLock::new(|| gather().expect("the tables are well formed"));

fn gather() -> Option<ByName> {
    let mut table = ByName::new();
    for row in rows(include_str!("commands.txt")) {
        let command = parse(row)?;
        table.insert(command.name.as_bytes(), command);
    }
    for row in rows(include_str!("operands.txt")) {
        let (name, words) = row.split_once(' ')?;
        table.get_mut(name.as_bytes())?.operands =
            words.split(' ').map(operands::parse).collect::<Option<_>>()?;
    }
    for row in rows(include_str!("combinations.txt")) {
        let (name, words) = row.split_once(' ')?;
        table.get_mut(name.as_bytes())?.combinations =
            words.split(' ').map(parse_combination).collect::<Option<_>>()?;
    }
    for row in rows(include_str!("effects.txt")) {
        let (text, names) = row.split_once(": ")?;
        let effects = effects::parse(text)?;
        for name in names.split(' ') {
            match name.split_once('+') {
                Some((name, token)) => {
                    table.get_mut(name.as_bytes())?.effects_with.push((token, effects));
                }
                None => table.get_mut(name.as_bytes())?.effects = effects,
            }
        }
    }
    for row in rows(include_str!("replies.txt")) {
        let (text, names) = row.split_once(": ")?;
        for name in names.split(' ') {
            let (name, count) = name.split_once('/').unwrap_or((name, ""));
            table.get_mut(name.as_bytes())?.replies.push(replies::parse(text, count.parse().ok()));
        }
    }
    Some(table)
}

pub(crate) fn find(name: &[u8]) -> Option<&'static CommandSpec> {
    TABLE.get(name.to_ascii_uppercase().as_slice())
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.values().map(|command| command.name)
}

impl CommandSpec {
    pub(crate) fn option(&self, word: &[u8]) -> Option<&CommandOption> {
        self.options.iter().find(|option| word.eq_ignore_ascii_case(option.token.as_bytes()))
    }

    /// What it returns, given the number of arguments if that is known.
    pub(crate) fn reply(&self, arguments: Option<usize>) -> Option<&Reply> {
        let with = |wanted| self.replies.iter().find(|reply| reply.arguments == wanted);
        with(arguments).or_else(|| with(None))
    }

    /// The name as a script spells it.
    pub(crate) fn spelling(&self) -> String {
        self.name.replace('|', " ")
    }
}

fn parse(row: &'static str) -> Option<CommandSpec> {
    let mut words = row.split(' ');
    let (name, arity, since) =
        (words.next()?, words.next()?.parse().ok()?, Since::parse(words.next()?)?);
    let mut command = CommandSpec {
        name,
        arity,
        since,
        flags: Flags::empty(),
        fixed: 0,
        keys: Vec::new(),
        options: Vec::new(),
        combinations: Vec::new(),
        operands: Vec::new(),
        effects: [Effect::default(); 2],
        effects_with: Vec::new(),
        replies: Vec::new(),
    };
    for word in words {
        match word.split(':').collect::<Vec<_>>()[..] {
            ["fixed", count] => command.fixed = count.parse().ok()?,
            ["range", first, last, step] => {
                command.keys.push(Keys::Range {
                    first: first.parse().ok()?,
                    last: last.parse().ok()?,
                    step: step.parse().ok()?,
                });
            }
            ["counted", at, step] => {
                command.keys.push(Keys::Counted { at: at.parse().ok()?, step: step.parse().ok()? });
            }
            ["streams"] => command.keys.push(Keys::Streams),
            [token, operands, since] => {
                command.options.push(CommandOption {
                    token,
                    operands: operands.parse().ok()?,
                    since: Since::parse(since)?,
                    is_documented: true,
                });
            }
            [token, operands] => {
                let operands = operands.parse().ok()?;
                command.options.push(CommandOption {
                    token,
                    operands,
                    since,
                    is_documented: false,
                });
            }
            _ => command.flags |= Flags::from_name(&word.to_ascii_uppercase())?,
        }
    }
    Some(command)
}

fn parse_combination(word: &'static str) -> Option<Combination> {
    let (tokens, since) = word.split_once(':')?;
    let since = if since == "never" { None } else { Some(Since::parse(since)?) };
    Some(Combination { tokens: tokens.split_once('+')?.into(), since })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_parses() {
        assert_eq!(TABLE.len(), rows(include_str!("commands.txt")).count());
        assert_eq!(find(b"get").map(|get| get.arity), Some(2));
    }
}
