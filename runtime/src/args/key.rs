//! A key that a template made, for use outside its script.

use std::fmt;

use redis::{RedisWrite, ToRedisArgs, ToSingleRedisArg};

use super::Arg;

/// A key from one of a script's templates, such as `vote::keys::tally(article)`.
///
/// It has the bytes that a call sends for the same values. It is an argument for this crate and for
/// `redis` 1.x; give any other client [`as_bytes`](Self::as_bytes). `Display` replaces bytes that are
/// not UTF-8, and `Debug` escapes them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[must_use = "a key function only builds the key"]
pub struct Key(Vec<u8>);

impl Key {
    /// The key's bytes.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The key's bytes, without a copy.
    #[must_use]
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

impl AsRef<[u8]> for Key {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Key> for Vec<u8> {
    fn from(key: Key) -> Self {
        key.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.0))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key(\"{}\")", self.0.escape_ascii())
    }
}

impl ToRedisArgs for Key {
    fn write_redis_args<W: RedisWrite + ?Sized>(&self, out: &mut W) {
        out.write_arg(&self.0);
    }
}

impl ToSingleRedisArg for Key {}

/// The builder that a generated key function fills.
#[must_use]
pub struct KeyWriter(Vec<u8>);

impl KeyWriter {
    /// Starts a key that will have about `size` bytes.
    #[inline]
    pub fn new(size: usize) -> Self {
        Self(Vec::with_capacity(size))
    }

    /// Adds the template's literal text.
    #[inline]
    pub fn text(mut self, text: &str) -> Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    /// Fills the hole `name`.
    ///
    /// # Panics
    /// When the value cannot be encoded.
    #[inline]
    #[track_caller]
    pub fn hole(mut self, name: &str, value: &impl Arg) -> Self {
        if let Err(why) = value.write_one(&mut self.0) {
            panic!("`{name}` cannot be part of a key: {}", why.0);
        }
        self
    }

    /// The finished key.
    #[inline]
    pub fn finish(self) -> Key {
        Key(self.0)
    }
}
