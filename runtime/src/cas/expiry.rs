//! What a write does to the key's time to live.

use std::time::Duration;

use crate::{Error, Result};

/// Far beyond any use, and far below where the server's clock arithmetic overflows.
const LONGEST_MILLIS: u128 = 1 << 60;

#[derive(Clone, Copy, Debug)]
pub(super) enum Expiry {
    Clear,
    Keep,
    After(Duration),
}

impl Expiry {
    /// The options of `SET`. A bad time is refused here, so that both ways of writing agree: the native command checks
    /// the time before the condition, and the Lua fallback only after it.
    pub(super) fn options(self) -> Result<Vec<String>> {
        match self {
            Self::Clear => Ok(Vec::new()),
            Self::Keep => Ok(vec!["KEEPTTL".to_owned()]),
            Self::After(time) => match time.as_nanos().div_ceil(1_000_000) {
                millis @ 1..=LONGEST_MILLIS => Ok(vec!["PX".to_owned(), millis.to_string()]),
                _ => Err(Error::argument("an expiry must be above zero and below 2^60 ms")),
            },
        }
    }
}
