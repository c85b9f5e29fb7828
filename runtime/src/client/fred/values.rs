//! `fred`'s replies and errors, as this crate's.

use fred::error::{Error, ErrorKind};
use fred::types::{Resp3Frame as Frame, RespVersion, Value as FredValue};
use redis::Value;

use crate::client::{Command, Failure, Reply, bridge};

pub(super) fn from_frame(frame: Frame) -> Reply {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(match frame {
        Frame::Null => Value::Nil,
        Frame::Number { data, .. } => Value::Int(data),
        Frame::BlobString { data, .. } => Value::BulkString(data.into()),
        Frame::SimpleString { data, .. } if data == "OK" => Value::Okay,
        Frame::SimpleString { data, .. } => Value::SimpleString(text(&data)),
        Frame::Array { data, .. } => Value::Array(each(data)?),
        // `fred` makes this of an array that looks like a published message, and puts `pubsub` first.
        Frame::Push { data, .. } => Value::Array(each(data.into_iter().skip(1))?),
        Frame::Set { data, .. } => Value::Set(each(data)?),
        Frame::Map { data, .. } => {
            let pairs =
                data.into_iter().map(|(key, value)| Ok((from_frame(key)?, from_frame(value)?)));
            Value::Map(pairs.collect::<Result<_, Failure>>()?)
        }
        Frame::Double { data, .. } => Value::Double(data),
        Frame::Boolean { data, .. } => Value::Boolean(data),
        Frame::BigNumber { data, .. } => bridge::big_number(data.to_vec())?,
        Frame::VerbatimString { data, format, .. } => {
            // `fred` does not export the format's type.
            let is_markdown = format!("{format:?}") == "Markdown";
            bridge::verbatim(if is_markdown { "mkd" } else { "txt" }, text(&data))
        }
        Frame::SimpleError { data, .. } => return Err(error_reply(&data)),
        Frame::BlobError { data, .. } => return Err(error_reply(&text(&data))),
        _ => bridge::unknown()?,
    })
}

/// Takes a script's reply out of the array that `boxed.lua` has put it in.
pub(super) fn unboxed(command: &Command, reply: Value) -> Reply {
    let is_boxed = command.text().is_some_and(|text| text.boxed.is_some());
    let Value::Array(mut items) = reply else { return Ok(reply) };
    match &items[..] {
        [Value::BulkString(tag), ..] if is_boxed && tag == b"\0boxed" => {
            Ok(items.drain(1..).next().unwrap_or(Value::Nil))
        }
        [Value::BulkString(tag), Value::BulkString(text)]
            if is_boxed && tag == b"\0boxed error" =>
        {
            Err(error_reply(&String::from_utf8_lossy(text)))
        }
        _ => Ok(Value::Array(items)),
    }
}

fn each(frames: impl IntoIterator<Item = Frame>) -> Result<Vec<Value>, Failure> {
    frames.into_iter().map(from_frame).collect()
}

fn error_reply(text: &str) -> Failure {
    Failure::server(text).with_source(Error::new(ErrorKind::Unknown, text.to_owned()))
}

/// The members' replies. `fred` gives them as its own values, and its errors do not say whether the server
/// sent them, so that is told from their kind.
pub(super) fn from_exec(
    result: Result<FredValue, Error>,
    version: &RespVersion,
) -> Result<Vec<Value>, Failure> {
    use ErrorKind::{Auth, Cluster, InvalidArgument, InvalidCommand, Unknown};

    match result {
        Ok(FredValue::Array(items)) => Ok(from_items(items, version)),
        Ok(_) => Err(Failure::aborted()),
        Err(error) => Err(match (error.kind(), error.details()) {
            (_, "Max attempts exceeded" | "Max redirections exceeded") => {
                Failure::connection(error)
            }
            (Unknown | InvalidArgument | InvalidCommand | Auth | Cluster, text) => {
                Failure::server(text).with_source(error)
            }
            _ => Failure::connection(error),
        }),
    }
}

/// A failure of `fred` stays as it is. Any other error keeps its whole text.
impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        let source = std::error::Error::source(&error).and_then(|one| one.downcast_ref::<Self>());
        let kind = match (error.kind(), source) {
            (crate::ErrorKind::Connection, Some(source)) => return source.clone(),
            (crate::ErrorKind::Argument, _) => ErrorKind::InvalidArgument,
            (crate::ErrorKind::Reply, _) => ErrorKind::Parse,
            _ => ErrorKind::Unknown,
        };
        Self::new(kind, error.to_string())
    }
}

/// Over RESP2, `fred` puts `pubsub` before each array that looks like a published message.
fn from_items(items: Vec<FredValue>, version: &RespVersion) -> Vec<Value> {
    let word = |index: usize| items.get(index).and_then(FredValue::as_bytes).unwrap_or_default();
    let is_marked = *version == RespVersion::RESP2
        && word(0) == b"pubsub"
        && matches!((word(1), items.len()), (b"message" | b"smessage", 4) | (b"pmessage", 5));
    items.into_iter().skip(is_marked.into()).map(|item| from_value(item, version)).collect()
}

fn from_value(value: FredValue, version: &RespVersion) -> Value {
    let bulk = |bytes: &[u8]| Value::BulkString(bytes.to_vec());
    match value {
        FredValue::Null => Value::Nil,
        FredValue::Integer(int) => Value::Int(int),
        FredValue::Double(double) => Value::Double(double),
        FredValue::Boolean(flag) => Value::Boolean(flag),
        FredValue::String(text) => bulk(text.as_bytes()),
        FredValue::Bytes(bytes) => bulk(&bytes),
        FredValue::Queued => bulk(b"QUEUED"),
        FredValue::Array(items) => Value::Array(from_items(items, version)),
        FredValue::Map(map) => {
            let pairs = map.inner().into_iter();
            Value::Map(
                pairs
                    .map(|(key, value)| (bulk(key.as_bytes()), from_value(value, version)))
                    .collect(),
            )
        }
    }
}
