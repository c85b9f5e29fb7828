//! `lsp`, given malformed messages and messages at the wrong time.

use std::io::Write;

use serde_json::{Value, json};

use crate::{Folder, program};

const INITIALIZE: &str = r#"{"id":1,"method":"initialize","params":{"capabilities":{}}}"#;
const INITIALIZED: &str = r#"{"method":"initialized","params":{}}"#;
const SHUTDOWN: &str = r#"{"id":9,"method":"shutdown"}"#;
const EXIT: &str = r#"{"method":"exit"}"#;

fn frame(body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes(), body.as_ref()].concat()
}

/// Opens a script that has `comment`, as JSON spells it, before a mistake.
fn open(comment: &str) -> String {
    let text = "--[[COMMENT]] return redis.call('GETT')";
    let document = json!({ "uri": "untitled:a", "languageId": "lua", "version": 0, "text": text });
    let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    open.to_string().replace("COMMENT", comment)
}

/// The exit status, and each message of the server: `id ok`, `id error-code` or `finding at column`.
fn serve(input: &[u8]) -> (i32, Vec<String>) {
    let folder = Folder::of(&[]);
    let mut server = program(&folder.path(""), "lsp").spawn().unwrap();
    server.stdin.take().unwrap().write_all(input).unwrap();
    let output = server.wait_with_output().unwrap();
    let describe = |framed: &str| {
        let it: Value = serde_json::from_str(framed.split_once("\r\n\r\n").unwrap().1).unwrap();
        assert_eq!(it["jsonrpc"], "2.0");
        match (it.get("id"), it.get("result")) {
            (Some(id), Some(_)) => format!("{id} ok"),
            (Some(id), None) => format!("{id} {}", it["error"]["code"]),
            _ => format!(
                "finding at {}",
                it["params"]["diagnostics"][0]["range"]["start"]["character"]
            ),
        }
    };
    let out = String::from_utf8(output.stdout).unwrap();
    (output.status.code().unwrap(), out.split("Content-Length:").skip(1).map(describe).collect())
}

#[test]
fn a_malformed_message_is_answered_and_the_next_is_served() {
    let part = json!({ "method": "textDocument/didChange", "params": {
        "textDocument": { "uri": "untitled:a", "version": 1 },
        "contentChanges": [{ "text": "x", "range": lsp_types::Range::default() }],
    } });
    let not_utf8 =
        open("~").bytes().map(|it| if it == b'~' { 0xFF } else { it }).collect::<Vec<_>>();
    for (input, expected) in [
        (frame("{oops"), &["null -32700"][..]),
        (frame(""), &["null -32700"]),
        (frame("[".repeat(5000)), &["null -32700"]),
        (frame(r#""\"#), &["null -32700"]),
        (frame("[]"), &["null -32600"]),
        (frame("7"), &["null -32600"]),
        (frame(r#"{"id":2}"#), &["2 -32600"]),
        (frame(r#"{"id":"a","method":7}"#), &["\"a\" -32600"]),
        (frame(r#"{"id":null,"method":"shutdown"}"#), &["null -32600"]),
        (frame(r#"{"id":4294967296,"method":"$/x"}"#), &["4294967296 -32601"]),
        (frame(r#"{"id":2,"method":"textDocument/hover"}"#), &["2 -32602"]),
        (frame(r#"{"id":null,"error":{"code":-32700,"message":"x"}}"#), &[]),
        (frame(r#"{"id":5,"result":null}"#), &[]),
        (frame(open(r"\ud83d")), &["finding at 26"]),
        (frame(open(r"\ude00\ud83d\ud83d\ude00")), &["finding at 29"]),
        (frame(open(r"\\ud83d")), &["finding at 31"]),
        (frame(not_utf8), &["finding at 26"]),
        ([frame(open("")), frame(part.to_string())].concat(), &["finding at 25"]),
        (b"Content-Length: many\r\n\r\n{}".to_vec(), &["null -32700"]),
        (b"Content-Type: text\r\n\r\n{}".to_vec(), &["null -32700"]),
        (b"Content-Length: 3\r\n\r\n{\"id\":2}".to_vec(), &["null -32700"]),
        (b"content-length:8\nContent-Type: x\n\n{\"id\":2}\r\n".to_vec(), &["2 -32600"]),
    ] {
        let shown = String::from_utf8_lossy(&input).into_owned();
        let all = [frame(INITIALIZE), frame(INITIALIZED), input, frame(SHUTDOWN), frame(EXIT)];
        let (status, said) = serve(&all.concat());
        assert_eq!(said, [&["1 ok"], expected, &["9 ok"]].concat(), "{shown}");
        assert_eq!(status, 0, "{shown}");
    }
}

#[test]
fn an_untimely_request_is_refused_and_an_untimely_notification_dropped() {
    let (open, other) = (&*open(""), r#"{"id":2,"method":"other"}"#);
    for (messages, expected, status) in [
        (&[open, other, INITIALIZE, SHUTDOWN, EXIT][..], &["2 -32002", "1 ok", "9 ok"][..], 0),
        (&[INITIALIZE, open, INITIALIZED, SHUTDOWN, EXIT], &["1 ok", "finding at 25", "9 ok"], 0),
        (&[INITIALIZE, INITIALIZED, INITIALIZE, EXIT], &["1 ok", "1 -32600"], 1),
        (&[INITIALIZE, INITIALIZED, SHUTDOWN, open, other, EXIT], &["1 ok", "9 ok", "2 -32600"], 0),
        (&[INITIALIZE, INITIALIZED, SHUTDOWN], &["1 ok", "9 ok"], 0),
        (&[SHUTDOWN, EXIT], &["9 -32002"], 1),
    ] {
        let (exit, said) = serve(&messages.iter().flat_map(frame).collect::<Vec<_>>());
        assert_eq!(said, expected, "{messages:?}");
        assert_eq!(exit, status, "{messages:?}");
    }
}

#[test]
fn a_huge_length_is_not_allocated() {
    assert_eq!(
        serve(b"Content-Length: 9999999999999999\r\n\r\n{"),
        (1, vec!["null -32700".into()])
    );
}
