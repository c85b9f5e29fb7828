//! One call of a script.

mod send;
mod shell;

use std::fmt;
use std::marker::PhantomData;

use redis::{ConnectionLike, Pipeline};

pub(crate) use send::{conclude, cross_slot, failed, is_miss, run, supply};

use crate::client::{
    AsyncOperation, AsyncTransport, Awaiting, Blocking, Link, Operation, Redis, Sealed, Transport,
    finish_now,
};
use crate::command::Command;
use crate::script::Script;
use crate::trace::Subject;
use crate::{Error, FromReply, Result};

/// A command, or the reason why it cannot be sent. Users cannot name it, which seals the traits that
/// mention it.
#[derive(Clone)]
pub struct Request(pub(crate) Result<Command>);

impl Request {
    pub(crate) fn plain(cmd: &redis::Cmd) -> Self {
        // An empty command gets no reply, so whoever sent it would wait for ever.
        Self(match cmd.args_iter().len() {
            0 => Err(Error::argument("the command is empty")),
            _ => Ok(Command::plain(cmd)),
        })
    }

    #[inline]
    pub(crate) fn command(&self) -> Result<&Command> {
        self.0.as_ref().map_err(Error::clone)
    }
}

/// A script with its keys and arguments, ready to run. `R` is its reply.
///
/// A call owns its encoded arguments, so it is `Send` and `'static`, and it can run any number of
/// times. If an argument could not be encoded, every way to run the call returns that error and
/// sends nothing. `Debug` prints no argument values; [`to_redis_cli`](Self::to_redis_cli) does.
#[must_use = "a call does nothing until it is invoked"]
pub struct Call<R> {
    pub(crate) request: Request,
    reply: PhantomData<fn() -> R>,
}

impl<R> Call<R> {
    #[inline]
    pub(crate) fn new(request: Request) -> Self {
        Self { request, reply: PhantomData }
    }

    /// The name of the script's Rust function.
    #[must_use]
    pub fn name(&self) -> &'static str {
        let name = match &self.request.0 {
            Ok(command) => command.script().map(|script| script.name),
            Err(error) => error.script_name(),
        };
        name.unwrap_or_default()
    }

    /// The bytes of the script's `KEYS`. There are none if an argument could not be encoded.
    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.request.0.iter().flat_map(Command::keys)
    }

    /// The bytes of the script's `ARGV`. There are none if an argument could not be encoded.
    pub fn args(&self) -> impl Iterator<Item = &[u8]> {
        self.request.0.iter().filter(|command| !command.is_load()).flat_map(Command::args)
    }

    /// Appends the call to a pipeline of the `redis` crate.
    ///
    /// It is added as `EVAL` with the script's body, so an empty script cache cannot fail it. A
    /// library's function is added as `FCALL`, and its library must be loaded already. The
    /// pipeline decodes the reply by the `redis` crate's rules, except that a generated `Reply` type
    /// stays strict. On a cluster, prefer [`batch`](crate::batch): the `redis` crate resends a whole
    /// pipeline when one of its commands is redirected.
    ///
    /// # Errors
    /// When an argument could not be encoded. The pipeline is then unchanged.
    pub fn add_to<'p>(&self, pipeline: &'p mut Pipeline) -> Result<&'p mut Pipeline> {
        Ok(pipeline.add_command(self.request.command()?.with_body().to_cmd().into_owned()))
    }

    /// The same call as a line for a POSIX shell: `redis-cli --eval vote.lua key , arg`.
    ///
    /// The line holds the argument values, and its path is relative to the package's `Cargo.toml`.
    /// Where `--eval` cannot express the call (inline Lua, includes, names, `once`, binary values, a
    /// key that is a comma), the line uses `redis-cli --quoted-input EVAL` instead.
    ///
    /// # Errors
    /// When an argument could not be encoded.
    pub fn to_redis_cli(&self) -> Result<String> {
        self.request.command().map(shell::line)
    }
}

impl<R: FromReply> Call<R> {
    /// Runs it as a step of an operation.
    pub(crate) async fn send(&self, link: &mut impl Link) -> Result<R> {
        run(self.request.command()?, link).await
    }

    /// Runs the script: `EVALSHA` and, if the server does not have the script, `EVAL` once. A
    /// library's function runs by `FCALL`, and loads its library if the server does not have that.
    ///
    /// # Errors
    /// See [`ErrorKind`](crate::ErrorKind). Redis keeps the writes that a script made before it failed.
    #[inline]
    pub fn invoke(&self, con: &mut dyn ConnectionLike) -> Result<R> {
        Redis(con).run(self)
    }

    /// Runs the script on an async connection, as [`invoke`](Self::invoke) does.
    ///
    /// The future borrows only the connection. Needs the feature `aio`.
    ///
    /// # Errors
    /// See [`ErrorKind`](crate::ErrorKind).
    #[cfg(feature = "aio")]
    pub fn invoke_async<'c, C>(
        &self,
        con: &'c mut C,
    ) -> impl Future<Output = Result<R>> + Send + use<'c, R, C>
    where
        C: redis::aio::ConnectionLike + Send + ?Sized,
    {
        let command = self.request.command().map(Command::copy_as_cmd);
        let call = Self::new(Request(command));
        async move { (&call).run_on_async(Redis(con)).await }
    }
}

impl<R> Sealed for &Call<R> {}

impl<R: FromReply> Operation for &Call<R> {
    type Output = R;

    #[inline]
    fn run_on(self, transport: impl Transport) -> Result<R> {
        let (command, link) = (self.request.command()?, &mut Blocking::new(transport));
        traced!(blocking Subject::Call(command), finish_now(run(command, link)))
    }
}

impl<R: FromReply> AsyncOperation for &Call<R> {
    #[inline]
    async fn run_on_async(self, transport: impl AsyncTransport) -> Result<R> {
        let (command, link) = (self.request.command()?, &mut Awaiting::new(transport));
        traced!(Subject::Call(command), run(command, link).await)
    }
}

operation_like_a_call!(Call<R>);

/// Has no implementations. It turns "no method named `invoke_async`" into advice.
#[cfg(not(feature = "aio"))]
#[diagnostic::on_unimplemented(message = "`invoke_async` needs redis-script's feature `aio`")]
pub trait FeatureAio {}

#[cfg(not(feature = "aio"))]
impl<R> Call<R> {
    #[doc(hidden)]
    pub fn invoke_async(&self, _: impl FeatureAio) -> std::future::Pending<Result<R>> {
        std::future::pending()
    }
}

/// The call behind a script's `load()`.
pub fn load(script: &'static Script, source: &str) -> Call<()> {
    Call::new(Request(Ok(Command::load(script, source))))
}

/// A plain command as a call, for the test kit's `query`.
pub fn plain<R>(cmd: &redis::Cmd) -> Call<R> {
    Call::new(Request::plain(cmd))
}

impl<R> Clone for Call<R> {
    fn clone(&self) -> Self {
        Self::new(self.request.clone())
    }
}

impl<R> fmt::Debug for Call<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut call = f.debug_struct("Call");
        call.field("script", &self.name());
        if let Some(script) = self.request.0.as_ref().ok().and_then(Command::script) {
            call.field(
                if script.function().is_some() { "function" } else { "sha1" },
                &script.handle(),
            );
        }
        call.finish_non_exhaustive()
    }
}
