//! `redis-script lsp`: the protocol's messages. `session` has what they mean.

mod actions;
mod hover;
mod positions;
mod session;

use std::io;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification as Named, PublishDiagnostics,
};
use lsp_types::request::{self, CodeActionRequest, HoverRequest, Request as _};
use serde_json::{from_value, json};

use crate::flags::Flags;
use crate::{Status, say};
use session::Session;

pub(crate) fn run(flags: Flags) -> io::Result<Status> {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        // The editor sends the whole text with each change.
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "hoverProvider": true,
    });
    connection.initialize(capabilities).map_err(io::Error::other)?;
    let status = serve(&connection, Session::new(flags))?;
    drop(connection);
    threads.join()?;
    Ok(status)
}

fn serve(connection: &Connection, mut session: Session) -> io::Result<Status> {
    let send = |message: Message| connection.sender.send(message).map_err(io::Error::other);
    let publish = |session: &mut Session| {
        let mut updates = session.update().into_iter();
        updates.try_for_each(|it| {
            send(Notification::new(PublishDiagnostics::METHOD.into(), it).into())
        })
    };
    loop {
        // Edits that are already waiting are taken in before the next check.
        let message = if let Ok(waiting) = connection.receiver.try_recv() {
            waiting
        } else {
            publish(&mut session)?;
            let Ok(next) = connection.receiver.recv() else { break };
            next
        };
        match message {
            Message::Request(request) => {
                publish(&mut session)?;
                if connection.handle_shutdown(&request).map_err(io::Error::other)? {
                    return Ok(Status::Clean);
                }
                send(answer(&session, request).into())?;
            }
            Message::Notification(note) if note.method == Exit::METHOD => break,
            Message::Notification(Notification { method, params }) => {
                if let Err(error) = take_in(&mut session, &method, params) {
                    say(&format!("ignored a malformed `{method}`: {error}"));
                }
            }
            Message::Response(_) => {}
        }
    }
    // The protocol asks for this status when the editor leaves without `shutdown`.
    Ok(Status::Errors)
}

fn take_in(
    session: &mut Session,
    method: &str,
    params: serde_json::Value,
) -> serde_json::Result<()> {
    fn read<N: Named>(params: serde_json::Value) -> serde_json::Result<N::Params> {
        from_value(params)
    }
    match method {
        DidOpenTextDocument::METHOD => {
            let document = read::<DidOpenTextDocument>(params)?.text_document;
            session.edit(document.uri, document.version, document.text);
            session.forget_disk();
        }
        DidChangeTextDocument::METHOD => {
            let mut edit = read::<DidChangeTextDocument>(params)?;
            if let Some(change) = edit.content_changes.pop() {
                session.edit(edit.text_document.uri, edit.text_document.version, change.text);
            }
        }
        DidCloseTextDocument::METHOD => {
            session.close(&read::<DidCloseTextDocument>(params)?.text_document.uri);
        }
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => session.forget_disk(),
        _ => {}
    }
    Ok(())
}

fn answer(session: &Session, request: Request) -> Response {
    fn with<R: request::Request>(
        request: Request,
        work: impl FnOnce(R::Params) -> R::Result,
    ) -> Response {
        match from_value(request.params) {
            Ok(params) => Response::new_ok(request.id, work(params)),
            Err(why) => {
                Response::new_err(request.id, ErrorCode::InvalidParams as i32, why.to_string())
            }
        }
    }
    match request.method.as_str() {
        CodeActionRequest::METHOD => with::<CodeActionRequest>(request, |params| {
            Some(actions::at(session, &params.text_document.uri, params.range))
        }),
        HoverRequest::METHOD => with::<HoverRequest>(request, |params| {
            let at = params.text_document_position_params;
            hover::at(session, &at.text_document.uri, at.position)
        }),
        other => {
            let why = format!("`{other}` is not supported");
            Response::new_err(request.id, ErrorCode::MethodNotFound as i32, why)
        }
    }
}
