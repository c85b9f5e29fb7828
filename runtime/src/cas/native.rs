//! Tries the server's own commands, and remembers the ones that cannot be used.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU16, Ordering};

use redis::{Cmd, Value};

use super::Outcome;
use crate::client::{Link, Topology};
use crate::command::Command;
use crate::{Call, Error, FromReply, Result, call};

/// Something that a `Cas` has found out.
#[derive(Clone, Copy)]
pub(super) enum Lesson {
    NoSetIfEq,
    NoSetIfNe,
    NoSetIfDigest,
    NoDelEx,
    NoDelIfEq,
    NoGetEx,
    NoMSetEx,
    SingleServer,
    ClusterRedirectsMSetEx,
}

/// A bit per [`Lesson`]. They need no expiry, since the scripts are right on every server.
#[derive(Debug, Default)]
pub(super) struct Lessons(AtomicU16);

impl Lessons {
    /// Sends a native command, unless it has been found `unusable`. `None` means that it did nothing.
    pub(super) async fn attempt<R: FromReply>(
        &self,
        unusable: Lesson,
        build: impl FnOnce(&mut Cmd) -> &mut Cmd,
        link: &mut impl Link,
    ) -> Result<Option<R>> {
        if self.contains(unusable) {
            return Ok(None);
        }
        let command = Command::plain(build(&mut Cmd::new()));
        if is_unknown_by_name(&command, link).await {
            self.insert(unusable);
            return Ok(None);
        }
        match call::run(&command, link).await {
            Err(error) if is_unknown(&error) || error.code() == Some("NOPERM") => {
                // An ACL may deny the command, which is remembered, or only this key, which is not.
                if is_unknown(&error) || error.message().contains(" to run the ") {
                    self.insert(unusable);
                }
                Ok(None)
            }
            // `DELEX` words `WRONGTYPE` differently from all other commands.
            Err(error) if error.message().starts_with("Key should be of string type") => Err(error
                .with_code("WRONGTYPE")
                .with_message("Operation against a key holding the wrong kind of value")),
            result => result.map(Some),
        }
    }

    /// Runs the script that stands in for a native command. It fails as that command would.
    pub(super) async fn fall_back<R: FromReply>(
        &self,
        script: &Call<R>,
        link: &mut impl Link,
    ) -> Result<R> {
        script.send(link).await.map_err(|error| {
            let denials = ["ACL failure in script", "The user executing the script can't"];
            let is_denied = denials.iter().any(|denial| error.message().starts_with(denial));
            let error = if is_denied { error.with_code("NOPERM") } else { error };
            // Neither way is allowed. Forget that, so that whichever right is granted next will be used.
            if error.code() == Some("NOPERM") {
                self.0.store(0, Ordering::Relaxed);
            }
            error.into_plain()
        })
    }

    /// Rules `MSETEX` out where it could lose keys. A node of Valkey 9.1.0 runs it whatever the keys'
    /// slots, and stores them where nobody finds them.
    pub(super) async fn vet_msetex(&self, link: &mut impl Link) -> Result<()> {
        let is_cluster = *link.topology() == Topology::Cluster;
        if self.contains(Lesson::NoMSetEx)
            || self.contains(Lesson::ClusterRedirectsMSetEx)
            || (self.contains(Lesson::SingleServer) && !is_cluster)
        {
            return Ok(());
        }
        // This comes first, because `HELLO` switches a connection to Kvrocks back to RESP2.
        let slots = Command::plain(redis::cmd("CLUSTER").arg("SLOTS"));
        if !is_cluster && link.send(&slots).await.is_err_and(|why| why.code() == Some("ERR")) {
            self.insert(Lesson::SingleServer);
            return Ok(());
        }
        // No ACL can deny `HELLO`, and on Redis and Valkey it changes nothing without arguments.
        let hello: HashMap<String, Value> =
            match call::run(&Command::plain(&redis::cmd("HELLO")), link).await {
                Err(error) if error.code().is_some() => HashMap::new(),
                hello => hello?,
            };
        let field = |name| hello.get(name).and_then(|value| String::from_reply(value).ok());
        // Valkey can be told to call itself Redis, but then gives version 7.
        let major = field("version").and_then(|text| text.split('.').next()?.parse::<u32>().ok());
        self.insert(match (field("mode").as_deref(), field("server").as_deref(), major) {
            (Some("standalone"), ..) if !is_cluster => Lesson::SingleServer,
            (_, Some("redis"), Some(8..)) => Lesson::ClusterRedirectsMSetEx,
            _ => Lesson::NoMSetEx,
        });
        Ok(())
    }

    fn contains(&self, lesson: Lesson) -> bool {
        self.0.load(Ordering::Relaxed) & (1 << lesson as u16) != 0
    }

    fn insert(&self, lesson: Lesson) {
        self.0.fetch_or(1 << lesson as u16, Ordering::Relaxed);
    }
}

/// An "unknown command" error quotes the start of the arguments, and the `redis` crate drops a
/// connection on which an error is not UTF-8. So unless they are ASCII, the server is asked first.
async fn is_unknown_by_name(command: &Command, link: &mut impl Link) -> bool {
    let name = command.words().next().unwrap_or_default();
    if matches!(name, b"SET" | b"GETEX") || command.words().all(<[u8]>::is_ascii) {
        return false;
    }
    let info = Command::plain(redis::cmd("COMMAND").arg("INFO").arg(name));
    let known = call::run::<(Value,)>(&info, link).await;
    known.map_or_else(|error| error.code() == Some("NOPERM"), |(info,)| info == Value::Nil)
}

fn is_unknown(error: &Error) -> bool {
    error.code() == Some("ERR")
        && (error.message() == "syntax error" || error.message().starts_with("unknown command"))
}

/// The reply of a conditional write, which is nil or 0 when the condition fails.
pub(super) struct Written(pub(super) Outcome);

impl FromReply for Written {
    fn from_reply(reply: &Value) -> Result<Self, crate::ReplyError> {
        Ok(Self(Outcome::of(!matches!(reply, Value::Nil | Value::Int(0)))))
    }
}
