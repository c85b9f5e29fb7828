//! One call of a command, and what each of its words stands for.

use std::rc::Rc;

use super::domain::{Id, KeyState, Unpacked, Value, Values};
use super::facts::Reach;
use crate::parse::ast::{ExprId, StmtId};
use crate::server::commands::{self, CommandOption, CommandSpec, Flags, Keys};
use crate::server::effects::Effect;
use crate::server::operands::{Operand, OperandPlace, Takes, Traits};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Caller {
    Call,
    Pcall,
}

/// One key of one command.
pub(crate) struct KeyUse {
    pub(crate) position: usize,
    pub(crate) id: Id,
    pub(crate) effect: Effect,
    /// The command sets when it expires.
    pub(crate) sets_expiry: bool,
    pub(crate) before: KeyState,
}

/// One command. A call inside a helper has one of these for each time that the helper is called.
pub(crate) struct CommandCall<'a> {
    pub(crate) expr: ExprId,
    pub(crate) caller: Caller,
    /// It is never `Live` for `redis.pcall`, whose failure does not stop the script.
    pub(crate) reach: Reach,
    pub(crate) lookup: Lookup,
    /// The name and the arguments.
    pub(crate) words: Vec<(Value<'a>, ExprId)>,
    /// What each further word can be, when their number is unknown, as after `unpack(t)` or `...`.
    pub(crate) rest: Option<(Value<'a>, ExprId)>,
    /// Where `rest` comes from, if that is an `unpack`.
    pub(crate) unpacked: Option<Rc<Unpacked<'a>>>,
    /// The options that are certainly given, each with its position.
    pub(crate) options: Vec<(usize, &'static CommandOption)>,
    /// What the words must be, where that is known. Positions past the words are those of `unpacked`.
    pub(crate) operands: Vec<(usize, Operand)>,
    pub(crate) keys: Vec<KeyUse>,
    /// The loop directly around it.
    pub(crate) in_loop: Option<StmtId>,
    /// A branch inside the innermost loop decides whether it runs.
    pub(crate) is_conditional: bool,
    /// It is in a helper, past a branch that this call may not take, and the caller chose its options or its number
    /// of words. Those words may never get here, so a mistake in them is no proof.
    pub(crate) is_unsure: bool,
    /// It is in a helper, past a branch on the helper's arguments that this entry point may never take.
    pub(crate) may_be_skipped: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    Known(&'static CommandSpec),
    /// The name is constant, and no server has it.
    NoSuchCommand,
    NoSuchSubcommand(&'static CommandSpec),
    /// It is computed, or it belongs to a module.
    Unknown,
}

impl Lookup {
    /// The command that the words of a call name.
    pub(super) fn of(words: &Values<'_>) -> Self {
        let Some(name) = words.get(0).as_text().filter(|name| !name.contains(&b'.')) else {
            return Self::Unknown;
        };
        match commands::find(name) {
            None => Self::NoSuchCommand,
            Some(command) if !command.flags.contains(Flags::CONTAINER) => Self::Known(command),
            Some(command) if words.fixed.len() == 1 && words.rest.is_none() => Self::Known(command),
            Some(command) => words.get(1).as_text().map_or(Self::Unknown, |subcommand| {
                commands::find(&[name, b"|", subcommand].concat())
                    .map_or(Self::NoSuchSubcommand(command), Self::Known)
            }),
        }
    }
}

impl<'a> CommandCall<'a> {
    pub(crate) fn command(&self) -> Option<&'static CommandSpec> {
        match self.lookup {
            Lookup::Known(command) => Some(command),
            _ => None,
        }
    }

    /// The command's name, for a message.
    pub(crate) fn name(&self) -> String {
        self.command().map(CommandSpec::spelling).unwrap_or_default()
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        self.command().is_some_and(|command| command.name == name)
    }

    pub(crate) fn text(&self, position: usize) -> Option<&'a [u8]> {
        self.words.get(position)?.0.as_text()
    }

    /// The positions that certainly hold keys, and whether all others certainly do not.
    /// The position after the last word stands for `rest`.
    pub(crate) fn key_positions(&self) -> (Vec<usize>, bool) {
        let Some(command) = self.command() else { return (Vec::new(), false) };
        let (mut positions, mut complete) = (Vec::new(), !command.flags.contains(Flags::MORE_KEYS));
        let (length, is_open) = (self.words.len(), self.rest.is_some());
        for &keys in &command.keys {
            let run = || match keys {
                Keys::Range { first, last: -1, step: 1 } => {
                    Some((first, length + usize::from(is_open), 1))
                }
                Keys::Range { first, last: -1, step } => Some((first, length, step)),
                Keys::Range { first, last, step } => {
                    let last = usize::try_from(last)
                        .ok()
                        .or(length.checked_add_signed(last).filter(|_| !is_open))?;
                    Some((first, length.min(last + 1), step))
                }
                Keys::Counted { at, step } => {
                    let count = self.words.get(at)?.0;
                    let count = count
                        .as_count()
                        .or_else(|| str::from_utf8(count.as_text()?).ok()?.parse().ok())?;
                    Some((
                        at + 1,
                        length.min(count.saturating_mul(step).saturating_add(at + 1)),
                        step,
                    ))
                }
                Keys::Streams => {
                    let first = self.streams_keyword(command).filter(|_| !is_open)? + 1;
                    Some((first, first.midpoint(length), 1))
                }
            };
            match run() {
                Some((first, end, step)) => positions.extend((first..end).step_by(step)),
                None => complete = false,
            }
        }
        (positions, complete)
    }

    /// Where `STREAMS` stands. A stream, a group or a consumer may have that name too.
    fn streams_keyword(&self, command: &CommandSpec) -> Option<usize> {
        let mut position = command.fixed;
        loop {
            let word = self.words.get(position)?.0.as_text();
            match word.and_then(|word| command.option(word)) {
                Some(option) if option.token == "STREAMS" => return Some(position),
                option => position += 1 + option.map_or(0, |option| option.operands),
            }
        }
    }

    pub(super) fn find_options(&self) -> Vec<(usize, &'static CommandOption)> {
        let Some(command) = self.command().filter(|command| !command.options.is_empty()) else {
            return Vec::new();
        };
        let (mut given, mut position) = (Vec::new(), command.fixed);
        while let Some((value, _)) = self.words.get(position) {
            match value.as_text().and_then(|word| command.option(word)) {
                Some(option) => {
                    given.push((position, option));
                    position += option.operands;
                    // Names follow, and a name may be spelled like an option.
                    if matches!(option.token, "FIELDS" | "STREAMS") {
                        break;
                    }
                }
                None if command.flags.contains(Flags::VARIADIC) => break,
                None => {}
            }
            position += 1;
        }
        given
    }

    /// Where the option is given, if it is.
    pub(crate) fn option(&self, token: &str) -> Option<usize> {
        self.options.iter().find(|(_, option)| option.token == token).map(|&(at, _)| at)
    }

    /// Whether the command fails if its `rest` turns out to be empty.
    pub(crate) fn lacks_words(&self) -> bool {
        self.command().is_some_and(|it| self.words.len() < it.arity.unsigned_abs())
            || (self.is("ZADD") && self.words.len() == 2 + self.options.len())
            || (self.is("XADD") && self.text(self.words.len() - 1) == Some(b"*"))
    }

    pub(crate) fn has_option(&self, token: &str) -> bool {
        self.option(token).is_some()
    }

    /// The position after the last option, or after the fixed words if there is none.
    pub(crate) fn after_options(&self) -> usize {
        let fixed = self.command().map_or(0, |command| command.fixed);
        self.options.last().map_or(fixed, |(at, option)| at + 1 + option.operands)
    }

    /// Each word that has an entry in `operands`: its position, what it must be, its value and its expression.
    pub(crate) fn described(&self) -> impl Iterator<Item = (usize, Operand, Value<'a>, ExprId)> {
        self.operands
            .iter()
            .filter_map(|&(at, operand)| self.word(at).map(|it| (at, operand, it.0, it.1)))
    }

    /// The words that are certainly keys, each with its position.
    pub(crate) fn key_words(&self) -> impl Iterator<Item = (usize, &(Value<'a>, ExprId))> {
        let positions = self.key_positions().0.into_iter();
        positions.filter_map(|at| Some((at, self.words.get(at).or(self.rest.as_ref())?)))
    }

    /// Whether `options` is complete: no computed word could be one more.
    pub(crate) fn has_only_known_options(&self) -> bool {
        self.command().is_some_and(|command| {
            let spelled: usize = self.options.iter().map(|(_, option)| 1 + option.operands).sum();
            command.options.is_empty()
                || (self.rest.is_none() && command.fixed + spelled == self.words.len())
        })
    }

    /// Whether the options follow each other, with no unknown word before or between them.
    pub(crate) fn has_adjoining_options(&self) -> bool {
        let mut next = self.command().map_or(0, |command| command.fixed);
        let (keys, _) = self.key_positions();
        self.options.iter().all(|&(at, option)| {
            std::mem::replace(&mut next, at + 1 + option.operands) == at && !keys.contains(&at)
        })
    }

    pub(super) fn find_operands(&self) -> Vec<(usize, Operand)> {
        let Some(command) = self.command() else { return Vec::new() };
        let length = self.words.len() + self.unpacked.as_ref().map_or(0, |it| it.items.len());
        let first_option = self.options.first().map_or(usize::MAX, |&(at, _)| at);
        let mut operands = Vec::new();
        for &(place, operand) in &command.operands {
            match place {
                OperandPlace::Position(at) if at < first_option => {
                    operands.extend(self.under_options(operand).map(|operand| (at, operand)));
                }
                OperandPlace::Position(_) => {}
                OperandPlace::AfterOption(token, offset) => {
                    for &(at, _) in self.options.iter().filter(|(_, option)| option.token == token)
                    {
                        // In `MAXLEN ~ 1000`, a sign comes before the operand.
                        let sign = usize::from(matches!(self.text(at + 1), Some(b"~" | b"=")));
                        operands.push((at + sign + offset, operand));
                    }
                }
                OperandPlace::Repeated(offset) => {
                    let is_group = |(place, _): &&(OperandPlace, _)| {
                        matches!(place, OperandPlace::Repeated(_))
                    };
                    let size = command.operands.iter().filter(is_group).count();
                    let start = self.after_options();
                    // If the words do not make whole groups, the first may be a computed option.
                    if self.words.len().saturating_sub(start).is_multiple_of(size) {
                        operands.extend(
                            (start + offset - 1..length).step_by(size).map(|at| (at, operand)),
                        );
                    }
                }
            }
        }
        operands.retain(|&(at, _)| at < length);
        operands.sort_by_key(|&(at, _)| at);
        operands
    }

    /// The two ranks of `ZRANGE` are scores or members if an option says so.
    fn under_options(&self, operand: Operand) -> Option<Operand> {
        let takes = match operand.takes {
            Takes::Rank if self.has_option("BYSCORE") => Takes::Bound,
            Takes::Rank if self.has_option("BYLEX") => Takes::Lex,
            Takes::Rank if !self.has_only_known_options() => return None,
            _ => return Some(operand),
        };
        Some(Operand { takes, traits: Traits::ALWAYS })
    }

    /// The word at `position`, which may be one of those that `unpack` gives.
    pub(crate) fn word(&self, position: usize) -> Option<(Value<'a>, ExprId)> {
        let Some(offset) = position.checked_sub(self.words.len()) else {
            return Some(self.words[position]);
        };
        let (value, id) = self.rest?;
        Some((value.probably(self.unpacked.as_ref()?.items.get(offset)?), id))
    }

    /// Whether some supported servers run it and others do not.
    pub(crate) fn is_probe(&self) -> bool {
        self.command().is_none_or(|command| {
            !command.since.is_everywhere()
                || command.flags.contains(Flags::NOSCRIPT)
                || (command.options.iter().any(|option| !option.since.is_everywhere())
                    && self.options.iter().any(|(_, option)| !option.since.is_everywhere()))
        })
    }
}
