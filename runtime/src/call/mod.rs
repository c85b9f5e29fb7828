//! One call of a script.

mod link;
mod packed;
mod request;
mod shell;

use std::fmt;
use std::marker::PhantomData;

use redis::{ConnectionLike, Pipeline};

#[cfg(feature = "aio")]
pub(crate) use link::Async;
pub(crate) use link::{Blocking, Link, finish_now};
pub use packed::Mark;
pub(crate) use packed::{Packed, Packer};
pub use request::Request;
pub(crate) use request::{Target, with_body, with_body_as, words};

use crate::script::Script;
use crate::{FromReply, Result};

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

    pub(crate) fn plain(cmd: &redis::Cmd) -> Self {
        Self::new(Request::plain(cmd))
    }

    /// Appends the call to a pipeline of the `redis` crate.
    ///
    /// It is added as `EVAL` with the script's body, so an empty script cache cannot fail it. The
    /// pipeline decodes the reply by the `redis` crate's rules, except that a generated `Reply` type
    /// stays strict. On a cluster, prefer [`batch`](crate::batch): the `redis` crate resends a whole
    /// pipeline when one of its commands is redirected.
    ///
    /// # Errors
    /// When an argument could not be encoded. The pipeline is then unchanged.
    pub fn add_to<'p>(&self, pipeline: &'p mut Pipeline) -> Result<&'p mut Pipeline> {
        let cmd = self.request.packed()?.to_cmd();
        Ok(pipeline.add_command(match self.request.target {
            Target::Run(script) => with_body(script, &cmd),
            Target::Load(_) | Target::Plain => cmd,
        }))
    }

    /// The same call as a line for a POSIX shell: `redis-cli --eval vote.lua key , arg`.
    ///
    /// The line holds the argument values, and its path is relative to the package's `Cargo.toml`.
    /// Where `--eval` cannot express the call (includes, binary values, a key that is a comma), the
    /// line uses `redis-cli --quoted-input EVAL` instead.
    ///
    /// # Errors
    /// When an argument could not be encoded.
    pub fn to_redis_cli(&self) -> Result<String> {
        Ok(shell::line(self.request.target, &self.request.packed()?.to_cmd()))
    }
}

impl<R: FromReply> Call<R> {
    /// Runs the script: `EVALSHA` and, if the server does not have the script, `EVAL` once.
    ///
    /// # Errors
    /// See [`ErrorKind`](crate::ErrorKind). Redis keeps the writes that a script made before it failed.
    #[inline]
    pub fn invoke(&self, con: &mut dyn ConnectionLike) -> Result<R> {
        let (target, packed) = (self.request.target, self.request.packed()?);
        target.conclude(target.send(packed, con), || packed.to_cmd())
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
        let (target, cmd) = (self.request.target, self.request.packed().map(Packed::to_cmd));
        async move {
            let cmd = cmd?;
            target.conclude(target.send_async(&cmd, con).await, || &cmd)
        }
    }
}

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
pub fn load(script: &'static Script) -> Call<()> {
    let packed = Packed::from_cmd(redis::cmd("SCRIPT").arg("LOAD").arg(script.source));
    Call::new(Request { target: Target::Load(script), packed: Ok(packed) })
}

impl<R> Clone for Call<R> {
    fn clone(&self) -> Self {
        Self::new(self.request.clone())
    }
}

impl<R> fmt::Debug for Call<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut call = f.debug_struct("Call");
        if let Some(script) = self.request.target.script() {
            call.field("script", &script.name).field("sha1", &script.sha1);
        }
        call.finish_non_exhaustive()
    }
}
