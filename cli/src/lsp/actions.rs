//! Quick fixes.

use std::collections::HashMap;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, Location, Range, TextEdit, Url, WorkspaceEdit,
};
use redis_script_analyzer::tooling::allow_fix;
use redis_script_analyzer::{Fix, Proposal, Report, Source};

use super::session::{Session, diagnostic, path_of};
use crate::place::Place;

/// The fixes of the findings on the lines of `range`, and each header that the file lacks.
pub(super) fn at(session: &Session, uri: &Url, range: Range) -> Vec<CodeActionOrCommand> {
    let (path, mut actions) = (path_of(uri), Vec::new());
    let lines = range.start.line as usize + 1..=range.end.line as usize + 1;
    let is_in_range = |place: &Place| {
        place.path == path && place.start.0 <= *lines.end() && *lines.start() <= place.end.0
    };
    let mut locate = |place: &Place| {
        Some(Location::new(session.uri_of(&place.path)?, session.lines(&place.path).range(place)))
    };
    for (finding, checked) in session.findings().into_iter().filter(|it| is_in_range(&it.0.place)) {
        let (source, found) = (&checked.report.source, &finding.diagnostic);
        let mended =
            found.fix.as_deref().and_then(|fix| action(session, source, title(fix, source), fix));
        let allowed = allow_fix(source, &checked.report.statements, found)
            .zip(found.check)
            .and_then(|(fix, check)| {
                action(session, source, format!("Allow `{}` here", check.name()), &fix)
            });
        let diagnostics = diagnostic(finding, source, &mut locate).map(|(_, it)| vec![it]);
        for (action, is_preferred) in [(mended, true), (allowed, false)] {
            let (diagnostics, is_preferred) = (diagnostics.clone(), Some(is_preferred));
            actions.extend(action.map(|it| CodeAction { diagnostics, is_preferred, ..it }));
        }
    }
    for Report { source, proposals, .. } in session.scripts_in(&path).map(|it| &it.report) {
        for Proposal { function, fix, .. } in proposals {
            let Some(fix) = fix.as_ref().filter(|fix| Place::of(fix.span, source).path == path)
            else {
                continue;
            };
            let whose = function.as_ref().map(|name| format!(" of `{name}`")).unwrap_or_default();
            actions.extend(action(session, source, format!("Add the header{whose}"), fix));
        }
    }
    actions.dedup_by(|later, earlier| later.edit == earlier.edit);
    actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
}

fn title(Fix { span, replacement }: &Fix, source: &Source) -> String {
    let (old, new) = (source.text[span.range()].trim(), replacement.trim());
    match (old, new) {
        _ if new.starts_with("-- ") && new.contains('\n') => "Add the header".to_owned(),
        ("", _) => format!("Add `{new}`"),
        (_, "") => format!("Remove `{old}`"),
        _ => format!("Change to `{new}`"),
    }
}

fn action(session: &Session, source: &Source, title: String, fix: &Fix) -> Option<CodeAction> {
    let (place, file) = (Place::of(fix.span, source), source.extent(fix.span).0);
    let lines = session.lines(&place.path);
    let new_text = file.spell(&fix.replacement)?.replace('\n', lines.line_end);
    let edits = vec![TextEdit { range: lines.range(&place), new_text }];
    Some(CodeAction {
        title,
        kind: Some(CodeActionKind::QUICKFIX),
        edit: Some(WorkspaceEdit::new(HashMap::from([(session.uri_of(&place.path)?, edits)]))),
        ..CodeAction::default()
    })
}
