//! Wrappers that say how an everyday Rust value is written and read.

use std::fmt::{self, Display, Write};
use std::str::FromStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use redis::Value;

use crate::args::{Arg, Unsendable};
use crate::reply::{FromReply, ReplyError, View};

/// A value as text: sent by its [`Display`], and read by its [`FromStr`].
///
/// It serves the types of other crates, such as `Text<Uuid>` or `Text<IpAddr>`. Like a `String`, it
/// is not read from an integer reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text<T>(pub T);

/// A [`Duration`], or a [`SystemTime`] since the Unix epoch, as a whole number of seconds.
///
/// A duration is rounded up, so only zero is sent as `0`. A time is rounded down. A time before the
/// epoch, or a count above [`i64::MAX`], is an [`Argument`](crate::ErrorKind::Argument) error.
///
/// As a reply it is a count that is not negative, so the `-1` and `-2` of `TTL` are errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seconds<T = Duration>(pub T);

/// A [`Duration`], or a [`SystemTime`] since the Unix epoch, as a whole number of milliseconds.
///
/// It is rounded and limited as [`Seconds`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Millis<T = Duration>(pub T);

impl<T: Display> Arg for Text<T> {
    #[inline]
    fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
        write!(Appending(out), "{}", self.0)
            .map_err(|fmt::Error| Unsendable("its `Display` failed".to_owned()))
    }
}

impl<T: Display> Arg for &Text<T> {
    #[inline]
    fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
        (**self).write_one(out)
    }
}

/// `io::Write` would panic when a `Display` fails.
struct Appending<'a>(&'a mut Vec<u8>);

impl Write for Appending<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

impl<T: FromStr> FromReply for Text<T> {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        let parsed = match View::of(reply) {
            View::Text(text) => str::from_utf8(&text).ok().and_then(|text| text.parse().ok()),
            _ => None,
        };
        parsed.map(Self).ok_or_else(ReplyError::of::<Self>)
    }
}

/// What `Seconds` and `Millis` can hold. Users cannot name it.
pub trait Time: Sized {
    /// How many whole `unit`s it is.
    fn count(&self, unit: Duration) -> Result<u128, Unsendable>;

    /// The value that lies `elapsed` after zero.
    fn after(elapsed: Duration) -> Option<Self>;
}

impl Time for Duration {
    #[inline]
    fn count(&self, unit: Duration) -> Result<u128, Unsendable> {
        Ok(self.as_nanos().div_ceil(unit.as_nanos()))
    }

    fn after(elapsed: Duration) -> Option<Self> {
        Some(elapsed)
    }
}

impl Time for SystemTime {
    #[inline]
    fn count(&self, unit: Duration) -> Result<u128, Unsendable> {
        match self.duration_since(UNIX_EPOCH) {
            Ok(elapsed) => Ok(elapsed.as_nanos() / unit.as_nanos()),
            Err(_) => Err(Unsendable("it is before the Unix epoch".to_owned())),
        }
    }

    fn after(elapsed: Duration) -> Option<Self> {
        UNIX_EPOCH.checked_add(elapsed)
    }
}

macro_rules! unit_impls {
    ($wrapper:ident, $from_count:path, $units:literal) => {
        impl<T: Time> Arg for $wrapper<T> {
            #[inline]
            fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
                match i64::try_from(self.0.count($from_count(1))?) {
                    Ok(count) => count.write_one(out),
                    Err(_) => {
                        Err(Unsendable(format!("its count of {} overflows an `i64`", $units)))
                    }
                }
            }
        }

        impl<T: Time> Arg for &$wrapper<T> {
            #[inline]
            fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
                (**self).write_one(out)
            }
        }

        impl<T: Time> FromReply for $wrapper<T> {
            fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
                let time = u64::from_reply(reply).ok().map($from_count).and_then(T::after);
                time.map(Self).ok_or_else(|| {
                    ReplyError::of::<Self>().noting(concat!("a count of ", $units, ", from 0 up"))
                })
            }
        }
    };
}

unit_impls!(Seconds, Duration::from_secs, "seconds");
unit_impls!(Millis, Duration::from_millis, "milliseconds");
