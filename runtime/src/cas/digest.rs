//! The hash that stands for a value.

use std::fmt;
use std::str::FromStr;

use crate::{Error, ErrorKind};

/// The XXH3-64 hash of a value, equal to the server's `DIGEST`.
///
/// It prints and parses as 16 hex digits, and that text stays valid across releases and servers, so
/// it can sit in a form field. It is not a cryptographic hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Digest(u64);

impl Digest {
    /// The digest of a value with these bytes.
    #[must_use]
    pub fn of(value: impl AsRef<[u8]>) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(value.as_ref()))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Digest({self})")
    }
}

impl FromStr for Digest {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // `from_str_radix` alone would take a sign.
        let well_formed = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let hash = u64::from_str_radix(text, 16).ok().filter(|_| well_formed);
        hash.map(Self)
            .ok_or_else(|| Error::new(ErrorKind::Parse, "a digest is exactly 16 hex digits"))
    }
}
