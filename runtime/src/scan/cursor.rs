//! Where a scan stands, and its text form.

use std::fmt;
use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, ErrorKind};

/// Where a scan goes on.
///
/// It prints and parses as a token of letters, digits and dashes, so a stateless web handler can put
/// it in a URL. Later releases read the tokens of earlier ones. A token has a checksum against damage,
/// but no signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cursor {
    /// The server's own cursor.
    pub(super) position: u64,
    /// A hash of the process that `position` came from.
    pub(super) process: u64,
    pub(super) shard: Option<Shard>,
}

/// The primary that a cluster scan has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shard {
    /// A key in its lowest slot.
    pub(super) anchor: [u8; 2],
    /// A hash of how the slots were divided when the scan began.
    pub(super) layout: u64,
}

impl Cursor {
    /// The beginning of a scan.
    #[must_use]
    pub const fn start() -> Self {
        Self { position: 0, process: 0, shard: None }
    }
}

impl Default for Cursor {
    fn default() -> Self {
        Self::start()
    }
}

/// `1-<position>-<process>[-<anchor>-<layout>]-<checksum>`, in hex. The 1 is the format's version.
impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shard = self.shard.map(|Shard { anchor, layout }| {
            format!("-{:x}-{layout:x}", u16::from_be_bytes(anchor))
        });
        let fields =
            format!("1-{:x}-{:x}{}", self.position, self.process, shard.unwrap_or_default());
        write!(f, "{fields}-{:08x}", xxh3_64(fields.as_bytes()) >> 32)
    }
}

impl FromStr for Cursor {
    type Err = Error;

    fn from_str(token: &str) -> Result<Self, Error> {
        let read = || {
            let fields = token.split('-').map(|field| u64::from_str_radix(field, 16).ok());
            match fields.collect::<Option<Vec<_>>>()?[..] {
                [1, position, process, _] => Some(Self { position, process, shard: None }),
                [1, position, process, anchor, layout, _] => {
                    let anchor = u16::try_from(anchor).ok()?.to_be_bytes();
                    Some(Self { position, process, shard: Some(Shard { anchor, layout }) })
                }
                _ => None,
            }
        };
        // Printing it again checks the checksum, and every other character too.
        read().filter(|cursor| cursor.to_string() == token).ok_or_else(|| {
            Error::new(
                ErrorKind::Parse,
                "the cursor token is damaged: it was cut, edited or never a cursor",
            )
        })
    }
}
