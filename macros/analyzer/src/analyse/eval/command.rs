//! `redis.call` and `redis.pcall`: which command, with which words, and what comes back.

use crate::analyse::value::AboutKey;
use crate::analyse::{
    Analyser, Caller, CommandCall, Depends, Kinds, Lookup, Numeric, Origin, Reach, Sources, Value,
    Values,
};
use crate::contract::TableName;
use crate::parse::ast::ExprId;
use crate::server::commands::{self, Flags};
use crate::server::replies::{ReplyContents, ReplyShape};

/// Their replies describe the server.
const INTROSPECTION: [&str; 3] = ["INFO", "COMMAND", "LOLWUT"];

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
    pub(crate) fn reply(subject: AboutKey, shape: &'static ReplyShape) -> Self {
        let numeric = match shape.contents {
            ReplyContents::Cursor => Numeric::CURSOR,
            ReplyContents::Float => Numeric::FRACTION,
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
        let mut call = CommandCall {
            expr: id,
            caller,
            reach,
            lookup,
            words: args.fixed,
            rest: args.rest,
            unpacked: args.unpacked,
            options: Vec::new(),
            operands: Vec::new(),
            keys: Vec::new(),
            in_loop,
            is_conditional: self.is_conditional_in_loop(),
            is_unsure,
            may_be_skipped,
        };
        call.options = call.find_options();
        call.operands = call.find_operands();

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
            reply.estimate = self.estimate_reply(&mut call);
            self.facts.commands.push(call);
        }
        reply
    }
}
