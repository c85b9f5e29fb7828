//! The command table. `commands.txt` describes its own format.

use std::collections::HashMap;
use std::sync::LazyLock;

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
pub(crate) struct Command {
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

static TABLE: LazyLock<HashMap<&[u8], Command>> = LazyLock::new(|| {
    rows(include_str!("commands.txt"))
        .filter_map(parse)
        .map(|command| (command.name.as_bytes(), command))
        .collect()
});

pub(crate) fn find(name: &[u8]) -> Option<&'static Command> {
    TABLE.get(name.to_ascii_uppercase().as_slice())
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.values().map(|command| command.name)
}

impl Command {
    pub(crate) fn option(&self, word: &[u8]) -> Option<&CommandOption> {
        self.options.iter().find(|option| word.eq_ignore_ascii_case(option.token.as_bytes()))
    }

    /// The name as a script spells it.
    pub(crate) fn spelling(&self) -> String {
        self.name.replace('|', " ")
    }
}

fn parse(row: &'static str) -> Option<Command> {
    let mut words = row.split(' ');
    let (name, arity, since) =
        (words.next()?, words.next()?.parse().ok()?, Since::parse(words.next()?)?);
    let mut command = Command {
        name,
        arity,
        since,
        flags: Flags::empty(),
        fixed: 0,
        keys: Vec::new(),
        options: Vec::new(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_parses() {
        assert_eq!(TABLE.len(), rows(include_str!("commands.txt")).count());
        assert_eq!(find(b"get").map(|get| get.arity), Some(2));
    }
}
