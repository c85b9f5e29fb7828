//! `redis.call` and `redis.pcall`: which command, with which words, and what comes back.

use crate::analyse::value::Subject;
use crate::analyse::{Analyser, Depends, Kinds, Numeric, Origin, Reach, Sources, Value, Values};
use crate::contract::TableName;
use crate::parse::ast::{ExprId, StmtId};
use crate::server::commands::{self, Command, CommandOption, Flags, Keys};
use crate::server::replies::{self, Contents, ReplyShape};

/// Their replies describe the server.
const INTROSPECTION: [&str; 3] = ["INFO", "COMMAND", "LOLWUT"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Caller {
    Call,
    Pcall,
}

/// One command, as one visit of its call saw it.
pub(crate) struct CommandCall<'a> {
    pub(crate) expr: ExprId,
    /// At most guarded for `redis.pcall`.
    pub(crate) reach: Reach,
    pub(crate) lookup: Lookup,
    /// The name and the arguments.
    pub(crate) words: Vec<(Value<'a>, ExprId)>,
    /// Any number of these follow.
    pub(crate) rest: Option<(Value<'a>, ExprId)>,
    /// The loop directly around it.
    pub(crate) in_loop: Option<StmtId>,
    /// Its options, or the number of its words, come from a call that may never get here.
    pub(crate) is_unsure: bool,
    /// It is in a helper, whose calls from this entry point may never get here.
    pub(crate) may_be_skipped: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    Known(&'static Command),
    /// The name is constant, and no server has it.
    NoSuchCommand,
    NoSuchSubcommand(&'static Command),
    /// It is computed, or it belongs to a module.
    Unknown,
}

impl<'a> CommandCall<'a> {
    pub(crate) fn command(&self) -> Option<&'static Command> {
        match self.lookup {
            Lookup::Known(command) => Some(command),
            _ => None,
        }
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
    fn streams_keyword(&self, command: &Command) -> Option<usize> {
        let mut position = command.fixed;
        loop {
            let word = self.words.get(position)?.0.as_text();
            match word.and_then(|word| command.option(word)) {
                Some(option) if option.token == "STREAMS" => return Some(position),
                option => position += 1 + option.map_or(0, |option| option.operands),
            }
        }
    }

    /// The options that are certainly given, each with its position.
    pub(crate) fn options(&self) -> Vec<(usize, &'static CommandOption)> {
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

    fn reply_shape(&self) -> Option<&'static ReplyShape> {
        let command = self.command()?;
        // With its `GET` option, `SET` returns what `GET` does.
        if command.name == "SET" && (self.words.len() > 3 || self.rest.is_some()) {
            let options = self.options();
            let spelled: usize = options.iter().map(|(_, option)| 1 + option.operands).sum();
            if self.rest.is_some()
                || 3 + spelled != self.words.len()
                || options.iter().any(|(_, option)| option.token == "GET")
            {
                return None;
            }
        }
        replies::find(command.name, self.rest.is_none().then(|| self.words.len() - 1))
    }

    /// Whether what happens depends on the server.
    fn is_probe(&self) -> bool {
        self.command().is_none_or(|command| {
            !command.since.is_everywhere()
                || command.flags.contains(Flags::NOSCRIPT)
                || (command.options.iter().any(|option| !option.since.is_everywhere())
                    && self.options().iter().any(|(_, option)| !option.since.is_everywhere()))
        })
    }
}

fn look_up(args: &Values<'_>) -> Lookup {
    let Some(name) = args.get(0).as_text().filter(|name| !name.contains(&b'.')) else {
        return Lookup::Unknown;
    };
    match commands::find(name) {
        None => Lookup::NoSuchCommand,
        Some(command) if !command.flags.contains(Flags::CONTAINER) => Lookup::Known(command),
        Some(command) if args.fixed.len() == 1 && args.rest.is_none() => Lookup::Known(command),
        Some(command) => args.get(1).as_text().map_or(Lookup::Unknown, |subcommand| {
            commands::find(&[name, b"|", subcommand].concat())
                .map_or(Lookup::NoSuchSubcommand(command), Lookup::Known)
        }),
    }
}

impl Value<'_> {
    pub(crate) fn reply(subject: Subject, shape: &'static ReplyShape) -> Self {
        let numeric = match shape.contents {
            Contents::Cursor => Numeric::CURSOR,
            Contents::Float => Numeric::FRACTION,
            _ => Numeric::empty(),
        };
        Self {
            origin: Origin::Reply(subject, shape),
            sources: Sources::REPLY,
            numeric,
            may_be_absent: shape.may_be_absent(),
            ..Self::of(shape.kinds)
        }
    }
}

impl<'a> Analyser<'a> {
    pub(crate) fn command(&mut self, id: ExprId, caller: Caller, args: Values<'a>) -> Value<'a> {
        let lookup = if self.is_dead() { Lookup::Unknown } else { look_up(&args) };
        if !matches!(lookup, Lookup::Known(_)) {
            args.iter().for_each(|arg| self.expose(arg, id));
        }
        let is_guarded = caller == Caller::Pcall || args.get(0).depends.contains(Depends::UNSURE);
        let reach = if is_guarded { self.here().min(Reach::Guarded) } else { self.here() };
        let spreads = self.chunk.arguments(id).last().is_some_and(|&last| self.facts.spreads(last));
        let is_unsure = (spreads && self.frame.is_contingent)
            || args
                .iter()
                .any(|word| word.depends.contains(Depends::UNSURE) && word.as_text().is_some());
        let subject = match args.get(1).origin {
            Origin::Entry(TableName::Keys, index) => Some(index),
            _ => None,
        };
        let may_be_skipped = self.frame.may_be_skipped();
        let in_loop = self.frame.loops.last().map(|active| active.statement);
        let call = CommandCall {
            expr: id,
            reach,
            lookup,
            words: args.fixed,
            rest: args.rest,
            in_loop,
            is_unsure,
            may_be_skipped,
        };

        // RESP3 leaves only integers as they are.
        let shape =
            call.reply_shape().filter(|shape| !self.facts.resp3 || shape.kinds == Kinds::NUMBER);
        let any = Value::of(!(Kinds::FUNCTION | Kinds::USERDATA)).coming_from(Sources::REPLY);
        let mut reply = shape.map_or(any, |shape| Value::reply(subject, shape));
        if let Some(command) = call.command() {
            // A key or field whose name the server gave is probably there.
            if call
                .words
                .iter()
                .chain(&call.rest)
                .any(|(word, _)| word.sources.contains(Sources::REPLY))
            {
                self.presence.trust(subject);
            }
            reply = self.presence.after_command(command, subject, reply);
            // `MSET a 1 b 2` and `RENAME a b` say as much about their later keys.
            for (word, _) in call.words.iter().skip(2) {
                if let Origin::Entry(TableName::Keys, index) = word.origin {
                    self.presence.after_command(command, Some(index), reply);
                }
            }
        }
        if caller == Caller::Pcall {
            reply = Value::of(reply.kinds | Kinds::TABLE).coming_from(Sources::REPLY);
        }

        let is_probe = reach == Reach::Guarded && call.is_probe();
        self.probes += usize::from(is_probe);
        let introspects = call
            .command()
            .is_some_and(|command| INTROSPECTION.iter().any(|name| command.name.starts_with(name)));
        if introspects || (is_probe && caller == Caller::Pcall) {
            reply.depends |= Depends::SERVER;
        }
        if reach != Reach::Dead {
            self.facts.commands.push(call);
        }
        reply
    }
}
