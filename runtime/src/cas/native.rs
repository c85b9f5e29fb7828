//! Tries the server's own commands, and remembers the ones that it lacks.

use std::sync::atomic::{AtomicU8, Ordering};

use redis::{Cmd, Value};

use super::Outcome;
use crate::call::Link;
use crate::{Call, Error, Result};

/// A command or option that only some servers have.
#[derive(Clone, Copy)]
pub(super) enum Native {
    SetIfEq,
    SetIfNe,
    SetIfDigest,
    DelEx,
    DelIfEq,
    MSetEx,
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
        let bit = 1 << native as u8;
        if self.0.load(Ordering::Relaxed) & bit != 0 {
            return Ok(None);
        }
        match send(build(&mut Cmd::new()), link).await {
            Err(error) if is_unknown(&error) => {
                self.0.fetch_or(bit, Ordering::Relaxed);
                Ok(None)
            }
            // `DELEX` alone has its own words for this.
            Err(error) if error.message().starts_with("Key should be of string type") => Err(error
                .with_code("WRONGTYPE")
                .with_message("Operation against a key holding the wrong kind of value")),
            result => result.map(Some),
        }
    }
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
