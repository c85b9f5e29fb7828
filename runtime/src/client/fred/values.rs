//! `fred`'s replies and errors, as this crate's.

use fred::error::{Error, ErrorKind};
use fred::types::{Resp3Frame as Frame, Value as FredValue};
use redis::Value;

use crate::client::{Failure, Reply, bridge};

pub(super) fn from_frame(frame: Frame) -> Reply {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(match frame {
        Frame::Null => Value::Nil,
        Frame::Number { data, .. } => Value::Int(data),
        Frame::BlobString { data, .. } => Value::BulkString(data.into()),
        Frame::SimpleString { data, .. } if data == "OK" => Value::Okay,
        Frame::SimpleString { data, .. } => Value::SimpleString(text(&data)),
        Frame::Array { data, .. } => Value::Array(each(data)?),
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

fn each(frames: impl IntoIterator<Item = Frame>) -> Result<Vec<Value>, Failure> {
    frames.into_iter().map(from_frame).collect()
}

fn error_reply(text: &str) -> Failure {
    Failure::server(text).with_source(Error::new(ErrorKind::Unknown, text.to_owned()))
}

/// A transaction gives no frames. Its errors are of one type whether the server or `fred` made them.
pub(super) fn from_exec(result: Result<FredValue, Error>) -> Result<Vec<Reply>, Failure> {
    use ErrorKind::{Auth, Cluster, InvalidArgument, InvalidCommand, Unknown};

    match result {
        Ok(FredValue::Array(items)) => {
            Ok(items.into_iter().map(|item| Ok(from_value(item))).collect())
        }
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

fn from_value(value: FredValue) -> Value {
    let bulk = |bytes: &[u8]| Value::BulkString(bytes.to_vec());
    match value {
        FredValue::Null => Value::Nil,
        FredValue::Integer(int) => Value::Int(int),
        FredValue::Double(double) => Value::Double(double),
        FredValue::Boolean(flag) => Value::Boolean(flag),
        FredValue::String(text) => bulk(text.as_bytes()),
        FredValue::Bytes(bytes) => bulk(&bytes),
        FredValue::Queued => bulk(b"QUEUED"),
        FredValue::Array(items) => Value::Array(items.into_iter().map(from_value).collect()),
        FredValue::Map(map) => {
            let pairs = map.inner().into_iter();
            Value::Map(
                pairs.map(|(key, value)| (bulk(key.as_bytes()), from_value(value))).collect(),
            )
        }
    }
}
