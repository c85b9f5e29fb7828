//! The action that turns a numbered script into a named one.

use lsp_types::{CodeAction, CodeActionKind, CodeActionParams};
use redis_script_analyzer::Fix;
use redis_script_analyzer::project::Place;
use redis_script_analyzer::tooling::{Names, Unnumbering};

use super::edits::Edits;
use super::positions::lines_of;
use super::session::{Session, path_of};

/// It is offered on each line that it would change.
pub(super) fn at(session: &Session, request: &CodeActionParams) -> Option<CodeAction> {
    let (path, lines) = (path_of(&request.text_document.uri), lines_of(request.range));
    let (source, Unnumbering { code, headers }) =
        session.scripts_in(&path).find_map(|checked| {
            let (source, edits) = (&checked.report.source, Names::of(&checked.report).unnumber());
            let mut places =
                edits.code.iter().chain(&edits.headers).map(|it| Place::of(it.span, source));
            places
                .any(|it| it.path == path && lines.contains(&it.start.0))
                .then_some((source, edits))
        })?;
    // Try fewer edits until they are harmless: a header may list its entries out of order, and an include may
    // serve another script with other names.
    let is_here = |fix: &&Fix| Place::of(fix.span, source).path == path;
    let mut attempts: Vec<Vec<_>> = vec![
        code.iter().chain(&headers).collect(),
        code.iter().collect(),
        code.iter().filter(is_here).collect(),
    ];
    attempts.dedup();
    let edit = attempts.into_iter().filter(|fixes| !fixes.is_empty()).find_map(|fixes| {
        let mut edits = Edits::default();
        edits.add(fixes, source);
        edits.if_harmless(session, &[]).ok()
    })?;
    Some(CodeAction {
        title: "Use names in place of numbers".to_owned(),
        kind: Some(CodeActionKind::REFACTOR_REWRITE),
        edit: Some(edit),
        ..CodeAction::default()
    })
}
