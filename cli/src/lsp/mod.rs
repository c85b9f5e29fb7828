//! `redis-script lsp`: takes the editor's messages to the `Session`, and sends the answers.

mod actions;
mod completion;
mod edits;
mod hover;
mod positions;
mod rename;
mod session;
mod use_names;
mod wire;

use std::sync::mpsc;
use std::{io, iter, thread};

use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification, PublishDiagnostics,
};
use lsp_types::request::{
    CodeActionRequest, Completion, HoverRequest, Initialize, PrepareRenameRequest, Rename, Request,
    Shutdown,
};
use redis_script_analyzer::guarded;
use serde_json::{Value, from_value, json};

use crate::flags::Flags;
use crate::{Status, say};
use session::Session;
use wire::{Error, ErrorCode, Message};

/// Where the server is in the protocol's life cycle.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    BeforeInitialize,
    Running,
    AfterShutdown,
}

pub(crate) fn run(flags: Flags) -> io::Result<Status> {
    let (sender, messages) = mpsc::channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        iter::from_fn(|| wire::read(&mut input)).try_for_each(|it| sender.send(it).ok())
    });
    let (mut session, mut phase) = (Session::new(flags), Phase::BeforeInitialize);
    loop {
        // Edits that are already waiting are taken in before the next check.
        let message = if let Ok(waiting) = messages.try_recv() {
            waiting
        } else {
            publish(&mut session)?;
            let Ok(next) = messages.recv() else { break };
            next
        };
        match message {
            Message::Request { id, method, params } => {
                if method == Rename::METHOD {
                    // A rename must reach every script, even one in a new file that the editor has not reported.
                    session.forget_disk();
                }
                publish(&mut session)?;
                wire::respond(id, answer(&session, &mut phase, &method, params))?;
            }
            Message::Notification { method, .. } if method == Exit::METHOD => break,
            Message::Notification { method, params } if phase == Phase::Running => {
                if let Err(error) = take_in(&mut session, &method, params) {
                    say(&format!("ignored a malformed `{method}`: {error}"));
                }
            }
            Message::Malformed { id, error } => wire::respond(id, Err(error))?,
            Message::Notification { .. } | Message::Response => {}
        }
    }
    // The protocol asks for status 1 if the editor leaves without `shutdown`.
    Ok(if phase == Phase::AfterShutdown { Status::Clean } else { Status::Errors })
}

fn publish(session: &mut Session) -> io::Result<()> {
    let mut updates = session.update().into_iter();
    updates.try_for_each(|update| wire::notify(PublishDiagnostics::METHOD, json!(update)))
}

fn take_in(session: &mut Session, method: &str, params: Value) -> io::Result<()> {
    fn read<N: Notification>(params: Value) -> serde_json::Result<N::Params> {
        from_value(params)
    }
    match method {
        DidOpenTextDocument::METHOD => {
            session.open(read::<DidOpenTextDocument>(params)?.text_document);
        }
        DidChangeTextDocument::METHOD => {
            let mut edit = read::<DidChangeTextDocument>(params)?;
            let Some(change) = edit.content_changes.pop() else { return Ok(()) };
            if change.range.is_some() {
                return Err(io::Error::other("it has a range, and not the whole text"));
            }
            session.edit(&edit.text_document.uri, edit.text_document.version, change.text);
        }
        DidCloseTextDocument::METHOD => {
            session.close(&read::<DidCloseTextDocument>(params)?.text_document.uri);
        }
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => session.forget_disk(),
        _ => {}
    }
    Ok(())
}

fn answer(
    session: &Session,
    phase: &mut Phase,
    method: &str,
    params: Value,
) -> Result<Value, Error> {
    let refuse = |code, why| Err(Error(code, format!("`{method}` {why}")));
    match (*phase, method) {
        (Phase::BeforeInitialize, Initialize::METHOD) => {
            *phase = Phase::Running;
            Ok(json!({ "capabilities": {
                // With `"change": 1`, the editor sends the whole text with each change.
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor.rewrite"] },
                "completionProvider": { "triggerCharacters": ["."] },
                "renameProvider": { "prepareProvider": true },
                "hoverProvider": true,
            } }))
        }
        (Phase::BeforeInitialize, _) => {
            refuse(ErrorCode::ServerNotInitialized, "came before `initialize`")
        }
        (Phase::AfterShutdown, _) => refuse(ErrorCode::InvalidRequest, "came after `shutdown`"),
        (_, Initialize::METHOD) => refuse(ErrorCode::InvalidRequest, "came twice"),
        (_, Shutdown::METHOD) => {
            *phase = Phase::AfterShutdown;
            Ok(Value::Null)
        }
        (_, CodeActionRequest::METHOD) => {
            handle::<CodeActionRequest>(params, |params| Ok(Some(actions::at(session, &params))))
        }
        (_, HoverRequest::METHOD) => handle::<HoverRequest>(params, |params| {
            Ok(hover::at(session, &params.text_document_position_params))
        }),
        (_, Completion::METHOD) => handle::<Completion>(params, |params| {
            Ok(Some(completion::at(session, &params.text_document_position).into()))
        }),
        (_, PrepareRenameRequest::METHOD) => {
            handle::<PrepareRenameRequest>(params, |params| Ok(rename::prepare(session, &params)))
        }
        (_, Rename::METHOD) => handle::<Rename>(params, |params| {
            rename::at(session, &params.text_document_position, &params.new_name)
        }),
        _ => refuse(ErrorCode::MethodNotFound, "is not supported"),
    }
}

/// `work` may refuse, with a reason that the editor shows.
fn handle<R: Request>(
    params: Value,
    work: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Result<Value, Error> {
    let params =
        from_value(params).map_err(|why| Error(ErrorCode::InvalidParams, why.to_string()))?;
    let answer = guarded(|| work(params).map(|result| json!(result)));
    // `proc_macro2` keeps every text that it parses until this call.
    proc_macro2::extra::invalidate_current_thread_spans();
    answer
        .map_err(|bug| Error(ErrorCode::InternalError, bug))?
        .map_err(|why| Error(ErrorCode::RequestFailed, why))
}
