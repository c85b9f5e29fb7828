//! An editor's side of the protocol, over the program's real input and output.

use std::collections::HashMap;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};
use serde_json::{Value, json};

pub struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    folder: PathBuf,
    shown: HashMap<Url, Vec<Diagnostic>>,
    count: i32,
}

impl Editor {
    pub fn start(folder: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_redis-script"));
        command.arg("lsp").current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor =
            Self { server, output, folder: folder.to_owned(), shown: HashMap::new(), count: 0 };
        editor.request("initialize", json!({ "capabilities": {} })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    /// A name with a colon is a URI already.
    pub fn uri(&self, name: &str) -> Url {
        name.parse().unwrap_or_else(|_| Url::from_file_path(self.folder.join(name)).unwrap())
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&Notification::new(method.to_owned(), params).into());
    }

    fn send(&mut self, message: &Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// Takes in all findings that come before the answer.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.count += 1;
        self.send(&Request::new(self.count.into(), method.to_owned(), params).into());
        loop {
            match Message::read(&mut self.output).unwrap().expect("the server still runs") {
                Message::Response(response) => return response.response_result,
                Message::Notification(note) => {
                    let update: PublishDiagnosticsParams =
                        serde_json::from_value(note.params).unwrap();
                    self.shown.insert(update.uri, update.diagnostics);
                }
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let is_rust = Path::new(name).extension().is_some_and(|it| it == "rs");
        self.open_as(if is_rust { "rust" } else { "lua" }, name, text);
    }

    pub fn open_as(&mut self, language: &str, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": language, "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    /// What is underlined in a file once the server has caught up, as `line:from-to check`.
    pub fn shown(&mut self, name: &str) -> Vec<String> {
        assert!(self.request("test/catchUp", Value::Null).is_err());
        let describe = |it: &Diagnostic| {
            let (start, end, code) = (it.range.start, it.range.end, json!(it.code));
            format!(
                "{}:{}-{} {}",
                start.line,
                start.character,
                end.character,
                code.as_str().unwrap_or("-")
            )
        };
        self.shown.get(&self.uri(name)).into_iter().flatten().map(describe).collect()
    }

    /// Returns the server's exit status.
    pub fn quit(mut self) -> Option<i32> {
        self.request("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    /// Waiting closes the server's input, which ends it.
    fn drop(&mut self) {
        _ = self.server.wait();
    }
}
