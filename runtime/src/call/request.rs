//! A call without its reply type, and how it is sent.

use std::borrow::Borrow;

use redis::{Cmd, ConnectionLike, RedisResult, Value};

use super::packed::Packed;
use crate::error::server_error;
use crate::reply::{FromReply, nested_error};
use crate::script::Script;
use crate::slot::Clash;
use crate::{Error, Result};

/// An encoded command, or the reason why it will not be sent.
#[derive(Clone)]
pub struct Request {
    pub(crate) target: Target,
    pub(crate) packed: Result<Packed>,
}

/// What a command does.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Run(&'static Script),
    Load(&'static Script),
    /// Any other command.
    Plain,
}

impl Request {
    pub(crate) fn plain(cmd: &Cmd) -> Self {
        // An empty command gets no reply, so whoever sent it would wait for ever.
        let packed = match cmd.args_iter().len() {
            0 => Err(Error::argument("the command is empty")),
            _ => Ok(Packed::from_cmd(cmd)),
        };
        Self { target: Target::Plain, packed }
    }

    pub(crate) fn packed(&self) -> Result<&Packed> {
        self.packed.as_ref().map_err(Error::clone)
    }
}

impl Target {
    pub(crate) fn script(self) -> Option<&'static Script> {
        match self {
            Self::Run(script) | Self::Load(script) => Some(script),
            Self::Plain => None,
        }
    }

    #[inline]
    pub(crate) fn send(self, packed: &Packed, con: &mut dyn ConnectionLike) -> RedisResult<Value> {
        // A cluster connection would parse the bytes again to route them.
        let reply = if con.supports_pipelining() {
            con.req_packed_command(packed.as_bytes())
        } else {
            con.req_command(&packed.to_cmd())
        };
        match self.missed(&reply) {
            Some(script) => con.req_command(&with_body(script, &packed.to_cmd())),
            None => reply,
        }
    }

    #[cfg(feature = "aio")]
    pub(crate) async fn send_async<C>(self, cmd: &Cmd, con: &mut C) -> RedisResult<Value>
    where
        C: redis::aio::ConnectionLike + ?Sized,
    {
        let reply = con.req_packed_command(cmd).await;
        match self.missed(&reply) {
            Some(script) => con.req_packed_command(&with_body(script, cmd)).await,
            None => reply,
        }
    }

    /// The script, if `reply` says that the server does not have it.
    #[inline]
    pub(crate) fn missed(self, reply: &RedisResult<Value>) -> Option<&'static Script> {
        let code = match reply {
            Ok(Value::ServerError(error)) => error.code(),
            Err(error) => error.code()?,
            Ok(_) => return None,
        };
        match self {
            Self::Run(script) if code == "NOSCRIPT" => Some(script),
            _ => None,
        }
    }

    /// Turns a reply into the caller's result. Only a failure needs the command that was `sent`.
    #[inline]
    pub(crate) fn conclude<R: FromReply, C: Borrow<Cmd>>(
        self,
        reply: RedisResult<Value>,
        sent: impl FnOnce() -> C,
    ) -> Result<R> {
        let value = match reply {
            Ok(value) => value,
            Err(error) => return Err(self.failed(error, sent().borrow())),
        };
        if let Some(error) = nested_error(&value) {
            return Err(self.failed(error.clone().into(), sent().borrow()));
        }
        // `SCRIPT LOAD` answers with the hash, which the caller has already.
        let value = if matches!(self, Self::Load(_)) { Value::Okay } else { value };
        R::from_owned_reply(value).map_err(|(why, value)| {
            let sent = sent();
            let (keys, args) = split(sent.borrow());
            self.name(Error::reply(why.explain(&value, &[keys, args].concat())))
        })
    }

    #[cold]
    fn failed(self, error: redis::RedisError, sent: &Cmd) -> Error {
        if let (Self::Run(_), Some("CROSSSLOT")) = (self, error.code())
            && let Some(detailed) = self.cross_slot(split(sent).0)
        {
            return detailed.with_source(error);
        }
        server_error(error, self.script())
    }

    /// The error for a script's keys, if they are in more than one slot.
    #[inline]
    pub(crate) fn cross_slot<'a>(self, keys: impl IntoIterator<Item = &'a [u8]>) -> Option<Error> {
        let script = self.script()?;
        Some(Clash::find(keys)?.into_error(|at| script.key_name(at)).in_script(script))
    }

    fn name(self, error: Error) -> Error {
        match self.script() {
            Some(script) => error.in_script(script),
            None => error,
        }
    }
}

pub(crate) fn words(cmd: &Cmd) -> impl Iterator<Item = &[u8]> {
    cmd.args_iter().filter_map(|arg| match arg {
        redis::Arg::Simple(bytes) => Some(bytes),
        _ => None,
    })
}

/// The keys and the arguments of an `EVALSHA`. All that follows another command's name is arguments.
pub(super) fn split(cmd: &Cmd) -> (Vec<&[u8]>, Vec<&[u8]>) {
    let words: Vec<_> = words(cmd).collect();
    if let [b"EVALSHA" | b"EVALSHA_RO", _, count, rest @ ..] = &words[..]
        && let Ok(count) = String::from_utf8_lossy(count).parse()
        && let Some((keys, args)) = rest.split_at_checked(count)
    {
        return (keys.to_vec(), args.to_vec());
    }
    (Vec::new(), words.into_iter().skip(1).collect())
}

/// The `EVAL` that does what `evalsha` does. It has the same keys, so it goes to the same node.
pub(crate) fn with_body(script: &Script, evalsha: &Cmd) -> Cmd {
    with_body_as(if script.read_only { "EVAL_RO" } else { "EVAL" }, script, evalsha)
}

pub(crate) fn with_body_as(name: &str, script: &Script, evalsha: &Cmd) -> Cmd {
    let size: usize = words(evalsha).map(<[u8]>::len).sum();
    let mut cmd = Cmd::with_capacity(evalsha.args_iter().len(), size + script.source.len());
    cmd.arg(name).arg(script.source);
    for word in words(evalsha).skip(2) {
        cmd.arg(word);
    }
    cmd
}
