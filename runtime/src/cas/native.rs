//! Tries the server's own commands, and remembers the ones that it lacks.

use std::sync::atomic::{AtomicU8, Ordering};

use redis::{Cmd, Value};

use super::Outcome;
use crate::call::{Link, words};
use crate::{Call, Error, Result};

/// A command, option or mode that only some servers have.
#[derive(Clone, Copy)]
pub(super) enum Native {
    SetIfEq,
    SetIfNe,
    SetIfDigest,
    DelEx,
    DelIfEq,
    MSetEx,
    Cluster,
}

/// A bit per [`Native`]. None is ever cleared: the fallback is right on every server.
#[derive(Debug, Default)]
pub(super) struct Lacking(AtomicU8);

impl Lacking {
    /// Sends a native command. `None` means that the server lacks it and did nothing.
    pub(super) async fn attempt(
        &self,
        native: Native,
        build: impl FnOnce(&mut Cmd) -> &mut Cmd,
        link: &mut impl Link,
    ) -> Result<Option<Outcome>> {
        if self.contains(native) {
            return Ok(None);
        }
        let mut cmd = Cmd::new();
        if is_unknown_by_name(build(&mut cmd), link).await {
            self.insert(native);
            return Ok(None);
        }
        match send(&cmd, link).await {
            Err(error) if is_unknown(&error) => {
                self.insert(native);
                Ok(None)
            }
            // `DELEX` alone has its own words for this.
            Err(error) if error.message().starts_with("Key should be of string type") => Err(error
                .with_code("WRONGTYPE")
                .with_message("Operation against a key holding the wrong kind of value")),
            result => result.map(Some),
        }
    }

    /// Every cluster client may run `CLUSTER SLOTS`, so a refusal means a single server.
    pub(super) async fn is_cluster(&self, link: &mut impl Link) -> Result<bool> {
        if !self.contains(Native::Cluster) {
            match link.run::<Value>(&Call::plain(redis::cmd("CLUSTER").arg("SLOTS"))).await {
                Err(error) if matches!(error.code(), Some("ERR" | "NOPERM")) => {
                    self.insert(Native::Cluster);
                }
                other => return other.map(|_| true),
            }
        }
        Ok(false)
    }

    fn contains(&self, native: Native) -> bool {
        self.0.load(Ordering::Relaxed) & (1 << native as u8) != 0
    }

    fn insert(&self, native: Native) {
        self.0.fetch_or(1 << native as u8, Ordering::Relaxed);
    }
}

/// An "unknown command" error quotes the start of the arguments, and the `redis` crate drops a
/// connection on which an error is not UTF-8. So unless they are ASCII, the server is asked first.
async fn is_unknown_by_name(cmd: &Cmd, link: &mut impl Link) -> bool {
    let name = words(cmd).next().unwrap_or_default();
    if name == b"SET" || words(cmd).all(<[u8]>::is_ascii) {
        return false;
    }
    let known =
        link.run::<(Value,)>(&Call::plain(redis::cmd("COMMAND").arg("INFO").arg(name))).await;
    known.map_or_else(|error| error.code() == Some("NOPERM"), |(info,)| info == Value::Nil)
}

/// Sends a conditional write, which answers nil or 0 when the condition fails.
pub(super) async fn send(cmd: &Cmd, link: &mut impl Link) -> Result<Outcome> {
    let reply: Value = link.run(&Call::plain(cmd)).await?;
    Ok(Outcome::of(!matches!(reply, Value::Nil | Value::Int(0))))
}

fn is_unknown(error: &Error) -> bool {
    error.code() == Some("ERR")
        && (error.message() == "syntax error" || error.message().starts_with("unknown command"))
}
