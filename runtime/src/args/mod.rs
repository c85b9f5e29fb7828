//! Rust values in, the bytes of `KEYS` and `ARGV` out.

mod encoder;
mod key;
mod list;

use std::io;

use redis::{RedisWrite, ToSingleRedisArg};

pub use encoder::Encoder;
pub use key::{Key, KeyWriter};
pub use list::{Group, Item};

/// A value that is exactly one Redis argument, so it cannot shift the ones after it.
///
/// That is every [`ToSingleRedisArg`] type, [`Text`](crate::Text), [`Seconds`](crate::Seconds),
/// [`Millis`](crate::Millis), `Json` and `MsgPack`. The trait cannot be implemented by hand: for a type
/// of your own, [derive it](derive@crate::Arg) or implement [`ToSingleRedisArg`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not exactly one Redis argument",
    label = "this cannot be sent as one argument",
    note = "declare an optional value as `name: Option<T>`, and several values as a list, `ARGV[n..]`",
    note = "wrap a `Duration` or a `SystemTime` in `Seconds` or `Millis`, which take no other type",
    note = "wrap a type that has `Display` in `Text`, and one that has `Serialize` in `Json` or `MsgPack`",
    note = "for an id or an enum of your own, add `#[derive(redis_script::Arg)]`"
)]
pub trait Arg {
    /// Appends the argument's bytes.
    #[doc(hidden)]
    fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable>;
}

/// Why a value cannot be sent. It is hidden from users, so they cannot implement the traits that return it.
#[derive(Debug)]
pub struct Unsendable(pub(crate) String);

#[diagnostic::do_not_recommend]
impl<T: ToSingleRedisArg> Arg for T {
    #[inline]
    fn write_one(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
        let mut sink = Counting { out, count: 0 };
        self.write_redis_args(&mut sink);
        match sink.count {
            1 => Ok(()),
            count => Err(Unsendable(format!("it wrote {count} arguments instead of one"))),
        }
    }
}

/// Encodes a key or a value outside a script's call, as `cas` needs. `name` is for the error.
pub(crate) fn to_bytes(name: &str, value: &impl Arg) -> crate::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    value.write_one(&mut bytes).map_err(|why| why.into_error(name))?;
    Ok(bytes)
}

impl Unsendable {
    fn into_error(self, label: &str) -> crate::Error {
        crate::Error::argument(format!("{label} cannot be sent: {}", self.0))
    }
}

/// [`ToSingleRedisArg`] under another name, so that the compiler gives our message when it is missing.
#[diagnostic::on_unimplemented(
    message = "`#[script(redis)]` needs a field that plain commands take as one argument, and `{Self}` is none",
    label = "this is not `redis::ToSingleRedisArg`",
    note = "without `#[script(redis)]`, the type serves scripts only, and may also hold a `Text`, `Seconds`, `Millis` or `Json`"
)]
pub trait Single: ToSingleRedisArg {}

#[diagnostic::do_not_recommend]
impl<T: ToSingleRedisArg> Single for T {}

/// Fails to compile unless the field of a type with `#[script(redis)]` is one argument.
#[inline]
pub fn single<T: Single>(field: &T) -> &impl ToSingleRedisArg {
    field
}

/// Counts the arguments that a value writes, since a wrong `ToSingleRedisArg` impl could write none or several.
struct Counting<'a> {
    out: &'a mut Vec<u8>,
    count: usize,
}

impl RedisWrite for Counting<'_> {
    #[inline]
    fn write_arg(&mut self, arg: &[u8]) {
        self.count += 1;
        self.out.extend_from_slice(arg);
    }

    fn writer_for_next_arg(&mut self) -> impl io::Write + '_ {
        self.count += 1;
        &mut *self.out
    }
}

/// A declared type: an [`Arg`], or an `Option` of one.
///
/// Impls for `T: Arg` and for `Option<T>` would conflict, so each has its own `Kind`, which the compiler infers.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not exactly one Redis argument",
    label = "this cannot be sent as one argument",
    note = "declare several values as a list: `ARGV[n..] name: Item`, or `#[args]` in a signature",
    note = "wrap a `Duration` or a `SystemTime` in `Seconds` or `Millis`, which take no other type",
    note = "wrap a type that has `Display` in `Text`, and one that has `Serialize` in `Json` or `MsgPack`",
    note = "for an id or an enum of your own, add `#[derive(redis_script::Arg)]`"
)]
pub trait Declared<Kind> {
    /// Appends the value's bytes.
    ///
    /// # Errors
    /// When the value cannot be sent.
    fn encode(&self, out: &mut Vec<u8>) -> Result<(), Unsendable>;
}

/// The `Kind` of an [`Arg`].
pub enum Required {}

/// The `Kind` of an `Option`.
pub enum EmptyIfNone {}

#[diagnostic::do_not_recommend]
impl<T: Arg> Declared<Required> for T {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
        self.write_one(out)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Arg> Declared<EmptyIfNone> for Option<T> {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) -> Result<(), Unsendable> {
        self.as_ref().map_or(Ok(()), |value| value.write_one(out))
    }
}

/// The function that encodes a `T`: its [`Declared::encode`].
pub type Writer<T> = fn(&T, &mut Vec<u8>) -> Result<(), Unsendable>;
