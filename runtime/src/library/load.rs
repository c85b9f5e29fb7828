//! Puts a library on a server.

use super::refusal::cannot_load;
use crate::Result;
use crate::client::{Failure, Link, Reply};
use crate::command::Command;
use crate::primaries::primaries_for;
use crate::script::LibraryText;

/// A request to load a library. [`Library::load`](super::Library::load) makes one.
#[derive(Clone, Copy, Debug)]
#[must_use = "an operation does nothing until it is invoked"]
pub struct Load(pub(super) super::Library);

impl Load {
    async fn run(self, link: &mut impl Link) -> Result<()> {
        let library = self.0.0;
        let command =
            Command::plain(redis::cmd("FUNCTION").arg(&["LOAD", "REPLACE", library.source]));
        let mut loaded = on_each_primary(&command, link).await;
        // Picking a node takes an `EVAL` with a key, which the ACL may deny. Most cluster clients send a bare
        // `FUNCTION LOAD` to every primary by themselves.
        let is_denied = loaded.as_ref().is_err_and(|why| why.code() == Some("NOPERM"));
        if is_denied && matches!(link.is_cluster().await, Ok(true)) {
            loaded = link.send(&command).await.map(drop);
        }
        loaded.map_err(|failure| cannot_load(library, failure))
    }
}

operation! {
    /// Sends `FUNCTION LOAD REPLACE`.
    ///
    /// # Errors
    /// When a server refuses the library, or the connection fails. Other primaries may have it then.
    "library.load": impl[] Load => ()
}

/// Who put the library there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoadedBy {
    ByUs,
    Before,
}

/// Loads a library unless it is there: on the primary of `key`, or without one on every primary.
pub(super) async fn if_absent(
    library: &LibraryText,
    key: Option<&[u8]>,
    link: &mut impl Link,
) -> Result<LoadedBy, Failure> {
    let command = Command::plain(redis::cmd("FUNCTION").arg("LOAD").arg(library.source));
    let mut outcomes = Vec::new();
    for key in primaries_for(key, link).await? {
        outcomes.push(outcome(link.send(&command.routed_by(key.as_deref())).await));
    }
    let worse = |all, one| Ok(if one? == LoadedBy::ByUs { all } else { LoadedBy::Before });
    outcomes.into_iter().try_fold(LoadedBy::ByUs, worse)
}

fn outcome(reply: Reply) -> Result<LoadedBy, Failure> {
    // "ERR Function f already exists" is another matter: some other library has that name.
    let exists = |text: &str| text.starts_with("ERR Library '") && text.ends_with("already exists");
    match reply {
        Ok(_) => Ok(LoadedBy::ByUs),
        Err(failure) if failure.text().is_some_and(exists) => Ok(LoadedBy::Before),
        Err(failure) => Err(failure),
    }
}

/// One primary's failure does not keep the command from the others.
async fn on_each_primary(command: &Command, link: &mut impl Link) -> Result<(), Failure> {
    let mut result = Ok(());
    for key in primaries_for(None, link).await? {
        result = result.and(link.send(&command.routed_by(key.as_deref())).await.map(drop));
    }
    result
}
