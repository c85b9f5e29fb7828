//! JSON-RPC messages on standard input and output.
//!
//! `lsp-server` stops reading at the first malformed message, and cannot answer one that has no id.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};

/// A message from the editor.
pub(super) enum Message {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// The server sends no requests, so it has no use for one.
    Response,
    /// It is answered with the error. The id is null if it could not be read.
    Malformed {
        id: Value,
        error: Error,
    },
}

/// Why a request has no result.
pub(super) struct Error(pub(super) ErrorCode, pub(super) String);

/// As the protocol numbers them.
#[derive(Clone, Copy)]
pub(super) enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestFailed = -32803,
}

/// The next message, or `None` once the input has ended.
pub(super) fn read(input: &mut impl BufRead) -> Option<Message> {
    let unparsed =
        |why| Message::Malformed { id: Value::Null, error: Error(ErrorCode::ParseError, why) };
    let header = read_header(input)?;
    // After a wrong length, the rest of that message comes before the field's name.
    let length = header.rsplit_once("content-length:").and_then(|(_, rest)| rest.lines().next());
    let Some(length) = length.and_then(|digits| digits.trim().parse().ok()) else {
        return Some(unparsed("the header has no valid `Content-Length`".to_owned()));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    replace_lone_surrogates(&mut body);
    let json = serde_json::from_str(&String::from_utf8_lossy(&body));
    Some(json.map_or_else(|error| unparsed(error.to_string()), classify))
}

/// The lines up to a blank one, in lower case.
fn read_header(input: &mut impl BufRead) -> Option<String> {
    let mut header = String::new();
    for line in input.split(b'\n') {
        match line.ok()?.trim_ascii() {
            [] if header.is_empty() => {}
            [] => return Some(header.to_ascii_lowercase()),
            line => header.extend([&*String::from_utf8_lossy(line), "\n"]),
        }
    }
    None
}

/// An editor may send half of an emoji as `\ud83d`, which `serde_json` refuses. U+FFFD is as wide.
fn replace_lone_surrogates(json: &mut [u8]) {
    let mut at = 0;
    while let Some(escape) = json.get(at..).and_then(|rest| rest.iter().position(|&it| it == b'\\'))
    {
        at += escape;
        let unit = |at: usize| {
            let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
            u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
        };
        at += match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                json[at..at + 6].copy_from_slice(b"\\uFFFD");
                6
            }
            _ => 2,
        };
    }
}

fn classify(mut json: Value) -> Message {
    let mut take = |field| json.get_mut(field).map(Value::take);
    let (is_response, params) = (take("result").or(take("error")).is_some(), take("params"));
    let (params, is_id) =
        (params.unwrap_or_default(), |id: &Value| id.is_string() || id.is_number());
    match (take("id"), take("method")) {
        (None, Some(Value::String(method))) => Message::Notification { method, params },
        (Some(id), Some(Value::String(method))) if is_id(&id) => {
            Message::Request { id, method, params }
        }
        (_, None) if is_response => Message::Response,
        (id, _) => {
            let why = "this is no request, response or notification".to_owned();
            let id = id.filter(is_id).unwrap_or_default();
            Message::Malformed { id, error: Error(ErrorCode::InvalidRequest, why) }
        }
    }
}

pub(super) fn respond(id: Value, answer: Result<Value, Error>) -> io::Result<()> {
    write(match answer {
        Ok(result) => [("id", id), ("result", result)],
        Err(Error(code, message)) => {
            [("id", id), ("error", json!({ "code": code as i32, "message": message }))]
        }
    })
}

pub(super) fn notify(method: &str, params: Value) -> io::Result<()> {
    write([("method", method.into()), ("params", params)])
}

fn write(fields: [(&str, Value); 2]) -> io::Result<()> {
    let body = fields.into_iter().chain([("jsonrpc", "2.0".into())]).collect::<Value>().to_string();
    let mut out = io::stdout().lock();
    write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    out.flush()
}
