//! Compare-and-set: optimistic locking on one string key.
//!
//! It uses the server's own commands where it has them (Redis 8.4, and some in Valkey) and an atomic
//! Lua fallback elsewhere, with the same results.
//!
//! ```no_run
//! use redis_script::cas::{Cas, Digest, Expect, Outcome};
//!
//! # fn main() -> redis::RedisResult<()> {
//! # let mut con = redis::Client::open("redis://127.0.0.1/")?.get_connection()?;
//! let cas = Cas::new();
//! let found: Option<(String, Digest)> = cas.read("doc:1").invoke(&mut con)?;
//! if let Some((text, digest)) = found {
//!     match cas.set("doc:1", text + "!", Expect::digest(digest)).invoke(&mut con)? {
//!         Outcome::Applied => println!("saved"),
//!         Outcome::Conflict => println!("someone else saved first"),
//!     }
//! }
//! # Ok(())
//! # }
//! ```
//!
//! It is the wrong tool for a hot key, where most attempts conflict, and for a condition over several
//! keys. Write a script for those.

mod condition;
mod digest;
mod expiry;
mod many;
mod native;
#[cfg(feature = "once")]
mod once;
mod read;
mod update;
mod write;

use std::sync::Arc;

pub use condition::Expect;
pub use digest::Digest;
pub use many::SetMany;
pub use read::Read;
pub use update::Update;
pub use write::{Delete, Set};

use crate::args::to_bytes;
use crate::{Arg, FromReply};

/// Builds compare-and-set operations, and remembers which commands the server lacks or denies.
///
/// Keep one for each server or cluster. It can be shared between threads, and clones share what they
/// learn. It learns from replies, not versions, so it stays right after a failover to an older server.
#[derive(Clone, Debug, Default)]
pub struct Cas {
    lessons: Arc<native::Lessons>,
    /// Set by [`Cas::once`]. Each write's copy has one of its own.
    #[cfg(feature = "once")]
    token: Option<once::WriteToken>,
}

/// Whether a conditional write happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "a conflict is not an error: check whether the write was applied"]
pub enum Outcome {
    /// The condition held, and the write was made.
    Applied,
    /// The condition did not hold, so nothing changed.
    ///
    /// A write that a cluster client sends twice conflicts with itself, unless it is from `Cas::once()`.
    Conflict,
}

impl Outcome {
    fn of(applied: bool) -> Self {
        if applied { Self::Applied } else { Self::Conflict }
    }
}

#[expect(clippy::needless_pass_by_value, reason = "an `Arg` may be a reference already")]
impl Cas {
    /// Knows nothing of the server yet, so it tries the native commands first.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// A `Cas` whose writes happen at most once, however often they are sent. Needs the feature `once`.
    ///
    /// A write that a client resends then does not conflict with itself. Each write has a random token,
    /// which its clones share, as an [`OnceCall`](crate::OnceCall) does. It always runs as a script, and
    /// leaves a marker for 30 minutes. A clone that is given other options and then sent too fails with
    /// [`TokenReused`](crate::ErrorKind::TokenReused).
    #[cfg(feature = "once")]
    #[must_use]
    pub fn once() -> Self {
        Self { token: Some(once::WriteToken::new()), ..Self::default() }
    }

    /// A copy for one write: it shares what is known of the server, and has a new token.
    fn for_write(&self) -> Self {
        Self {
            lessons: Arc::clone(&self.lessons),
            #[cfg(feature = "once")]
            token: self.token.map(|_| once::WriteToken::new()),
        }
    }

    /// Reads a value together with its digest.
    pub fn read<T: FromReply>(&self, key: impl Arg) -> Read<T> {
        Read::new(to_bytes("the key", &key))
    }

    /// Sets `key` if `expect` holds. Like `SET`, it clears the key's expiry unless told otherwise.
    pub fn set(&self, key: impl Arg, value: impl Arg, expect: Expect) -> Set {
        Set::new(self, &key, &value, Some(expect))
    }

    /// Sets `key` if it does not exist.
    pub fn create(&self, key: impl Arg, value: impl Arg) -> Set {
        Set::new(self, &key, &value, None)
    }

    /// Deletes `key` if it exists and `expect` holds.
    pub fn delete(&self, key: impl Arg, expect: Expect) -> Delete {
        Delete::new(self, &key, expect)
    }

    /// Sets several keys at once, with one expiry. On a cluster they must share a slot.
    pub fn set_many(&self, pairs: impl IntoIterator<Item = (impl Arg, impl Arg)>) -> SetMany {
        SetMany::new(self, pairs)
    }

    /// Replaces a value by `change(value)`, and starts again if another client wrote in between.
    ///
    /// `change` gets `None` for a missing key, and may be called several times.
    pub fn update<T, F>(&self, key: impl Arg, change: F) -> Update<T, F>
    where
        T: FromReply + Arg,
        F: FnMut(Option<T>) -> T,
    {
        Update::new(self, &key, change)
    }
}
