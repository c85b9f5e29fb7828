//! Deletes a library's other versions.

use std::collections::{BTreeSet, HashMap};

use redis::Value;

use super::refusal::cannot_prune;
use crate::client::{Failure, Link};
use crate::command::Command;
use crate::primaries::primaries_for;
use crate::script::LibraryText;
use crate::{Error, FromReply, Result};

/// A request to delete a library's other versions. [`Library::prune`](super::Library::prune) makes one.
#[derive(Clone, Copy, Debug)]
#[must_use = "an operation does nothing until it is invoked"]
pub struct Prune(pub(super) super::Library);

/// An entry of `FUNCTION LIST`.
#[derive(FromReply)]
#[script(crate = crate)]
struct Listed {
    library_name: String,
    functions: Vec<HashMap<String, Value>>,
}

impl Listed {
    /// Every version registers a function whose whole name is the version's suffix.
    fn is_other_version_of(&self, library: &LibraryText) -> bool {
        let Some(suffix) = self.library_name.strip_prefix(library.own_name) else { return false };
        let is_hash =
            |hash: &str| hash.len() == 16 && hash.bytes().all(|it| it.is_ascii_hexdigit());
        let mut names = self.functions.iter().filter_map(|function| function.get("name"));
        self.library_name != library.loaded_name
            && suffix.strip_prefix('_').is_some_and(is_hash)
            && names.any(|name| String::from_reply(name).is_ok_and(|name| name == suffix))
    }
}

impl Prune {
    async fn run(self, link: &mut impl Link) -> Result<Vec<String>> {
        let (library, mut deleted) = (self.0.0, BTreeSet::new());
        let refused = |failure| cannot_prune(library, failure);
        for key in primaries_for(None, link).await.map_err(refused)? {
            deleted.extend(on_node(library, key.as_deref(), link).await.map_err(refused)?);
        }
        Ok(deleted.into_iter().collect())
    }
}

operation! {
    /// Deletes the versions, and returns their names.
    ///
    /// # Errors
    /// When a server refuses, or the connection fails. Some versions may be deleted by then.
    "library.prune": impl[] Prune => Vec<String>
}

async fn on_node(
    library: &LibraryText,
    key: Option<&[u8]>,
    link: &mut impl Link,
) -> Result<Vec<String>, Failure> {
    let function =
        |words: &[&str]| Command::plain(redis::cmd("FUNCTION").arg(words)).routed_by(key);
    let listing =
        link.send(&function(&["LIST", "LIBRARYNAME", &format!("{}_*", library.own_name)])).await?;
    let listing = Vec::<Listed>::from_reply(&listing)
        .map_err(|why| Failure::known(Error::reply(format!("FUNCTION LIST: {why}"))))?;
    let mut deleted = Vec::new();
    for listed in listing.into_iter().filter(|listed| listed.is_other_version_of(library)) {
        match link.send(&function(&["DELETE", &listed.library_name])).await {
            Ok(_) => deleted.push(listed.library_name),
            // Another program was faster.
            Err(failure) if failure.text() == Some("ERR Library not found") => {}
            Err(failure) => return Err(failure),
        }
    }
    Ok(deleted)
}
