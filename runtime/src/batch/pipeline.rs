//! A batch as one write and one read.

use redis::{Cmd, RedisResult, Value};

use super::{Mode, Replies, Sendable};
use crate::Result;
#[cfg(feature = "aio")]
use crate::call::Async;
use crate::call::{Blocking, Packed, Target, with_body};
use crate::error::server_error;
use crate::script::Script;

/// Servers keep the 500 scripts last sent by `EVAL`. Counting on far fewer leaves room for other clients'.
const TRUSTED_SCRIPTS: usize = 100;

/// A member as it goes out.
pub(super) enum Command<'a> {
    AsIs(&'a Packed),
    WithBody(Box<Cmd>),
}

impl<'a> Command<'a> {
    fn with_body(script: &Script, packed: &Packed) -> Self {
        Self::WithBody(Box::new(with_body(script, &packed.to_cmd())))
    }

    /// Each script's body goes with its first use.
    pub(super) fn for_each_of(members: &[Sendable<'a>]) -> Vec<Self> {
        let mut cached: Vec<&Script> = Vec::new();
        let command = |&(target, packed): &Sendable<'a>| match target {
            Target::Run(script) if !cached.iter().any(|&sent| std::ptr::eq(sent, script)) => {
                if cached.len() == TRUSTED_SCRIPTS {
                    cached.clear();
                }
                cached.push(script);
                Self::with_body(script, packed)
            }
            Target::Plain if flushes_scripts(packed) => {
                cached.clear();
                Self::AsIs(packed)
            }
            _ => Self::AsIs(packed),
        };
        members.iter().map(command).collect()
    }
}

fn flushes_scripts(packed: &Packed) -> bool {
    packed
        .words()
        .zip(["SCRIPT", "FLUSH"])
        .all(|(word, name)| word.eq_ignore_ascii_case(name.as_bytes()))
}

/// A connection that can carry a pipeline.
pub(super) trait Pipe {
    /// Returns a reply per command or, for a transaction, only the reply to `EXEC`.
    async fn exchange(&mut self, commands: &[Command<'_>], mode: Mode) -> RedisResult<Vec<Value>>;
}

/// How many replies to skip, and how many to keep.
fn wanted(commands: usize, mode: Mode) -> (usize, usize) {
    match mode {
        Mode::Plain => (0, commands),
        Mode::Atomic => (commands + 1, 1),
    }
}

impl Pipe for Blocking<'_> {
    async fn exchange(&mut self, commands: &[Command<'_>], mode: Mode) -> RedisResult<Vec<Value>> {
        let mut bytes = Vec::new();
        if mode == Mode::Atomic {
            redis::cmd("MULTI").write_packed_command(&mut bytes);
        }
        for command in commands {
            match command {
                Command::AsIs(packed) => bytes.extend_from_slice(packed.as_bytes()),
                Command::WithBody(cmd) => cmd.write_packed_command(&mut bytes),
            }
        }
        if mode == Mode::Atomic {
            redis::cmd("EXEC").write_packed_command(&mut bytes);
        }
        // `Pipeline::query` would copy every call again, and refuses cluster connections.
        let (skip, keep) = wanted(commands.len(), mode);
        self.0.req_packed_commands(&bytes, skip, keep)
    }
}

#[cfg(feature = "aio")]
impl<C: redis::aio::ConnectionLike> Pipe for Async<'_, C> {
    async fn exchange(&mut self, commands: &[Command<'_>], mode: Mode) -> RedisResult<Vec<Value>> {
        let mut pipeline = redis::pipe();
        if mode == Mode::Atomic {
            pipeline.atomic();
        }
        for command in commands {
            pipeline.add_command(match command {
                Command::AsIs(packed) => packed.to_cmd(),
                Command::WithBody(cmd) => Cmd::clone(cmd),
            });
        }
        let (skip, keep) = wanted(commands.len(), mode);
        self.0.req_packed_commands(&pipeline, skip, keep).await
    }
}

/// Runs a plain batch on one server.
pub(super) async fn run(members: &[Sendable<'_>], mut pipe: impl Pipe) -> Result<Replies> {
    if members.is_empty() {
        return Ok(Vec::new());
    }
    let commands = Command::for_each_of(members);
    let replies = pipe.exchange(&commands, Mode::Plain).await;
    let mut replies: Replies =
        replies.map_err(|error| server_error(error, None))?.into_iter().map(Ok).collect();

    // Another client's `SCRIPT FLUSH` can land inside the pipeline. The calls that it stopped are
    // sent again only if nothing after them ran, so that the order holds.
    let mut again = Vec::new();
    for ((&(target, packed), command), reply) in members.iter().zip(&commands).zip(&replies).rev() {
        match (command, target.missed(reply)) {
            (Command::AsIs(_), Some(script)) => again.push(Command::with_body(script, packed)),
            _ => break,
        }
    }
    if !again.is_empty() {
        again.reverse();
        replies.truncate(replies.len() - again.len());
        match pipe.exchange(&again, Mode::Plain).await {
            Ok(late) => replies.extend(late.into_iter().map(Ok)),
            Err(error) => replies.extend(again.iter().map(|_| Err(error.clone()))),
        }
    }
    Ok(replies)
}
