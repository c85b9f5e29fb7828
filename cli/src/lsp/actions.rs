//! Code actions: the quick fixes, and the change to names.

use std::collections::HashMap;
use std::ptr;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Location, TextEdit,
    WorkspaceEdit,
};
use redis_script_analyzer::project::Place;
use redis_script_analyzer::tooling::AllowFixes;
use redis_script_analyzer::{Fix, Proposal, Report, Source};

use super::positions::lines_of;
use super::session::{Locator, Session, diagnostic, path_of};
use super::use_names;

pub(super) fn at(session: &Session, request: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    // The empty kind stands for all. On save, editors ask for others, such as `source.fixAll`.
    let wants = |kinds: &[&str]| {
        let is_ours =
            |kind: &CodeActionKind| kind.as_str().is_empty() || kinds.contains(&kind.as_str());
        request.context.only.as_ref().is_none_or(|only| only.iter().any(is_ours))
    };
    let mut actions = if wants(&["quickfix"]) { quick_fixes(session, request) } else { Vec::new() };
    if wants(&["refactor", "refactor.rewrite"]) {
        actions.extend(use_names::at(session, request));
    }
    actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
}

/// The fixes of the findings on the requested lines, and each header that the file lacks.
fn quick_fixes(session: &Session, request: &CodeActionParams) -> Vec<CodeAction> {
    let (path, lines) = (path_of(&request.text_document.uri), lines_of(request.range));
    let is_in_range = |place: &Place| {
        place.path == path && place.start.0 <= *lines.end() && *lines.start() <= place.end.0
    };
    let (mut actions, mut allow_fixes) = (Vec::new(), HashMap::new());
    let locator = &mut Locator::new(session);
    for (finding, checked) in session.findings().into_iter().filter(|it| is_in_range(&it.0.place)) {
        let (source, found) = (&checked.report.source, &finding.diagnostic);
        let mended =
            found.fix.as_deref().and_then(|fix| action(locator, source, title(fix, source), fix));
        let allow = allow_fixes
            .entry(ptr::from_ref(checked))
            .or_insert_with(|| AllowFixes::new(&checked.report));
        let allowed = allow.of(found).zip(found.check).and_then(|(fix, check)| {
            action(locator, source, format!("Allow `{}` here", check.name()), &fix)
        });
        let diagnostics = diagnostic(finding, source, locator).map(|(_, it)| vec![it]);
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
            actions.extend(action(locator, source, format!("Add the header{whose}"), fix));
        }
    }
    actions.dedup_by(|later, earlier| later.edit == earlier.edit);
    actions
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

fn action(
    locator: &mut Locator<'_>,
    source: &Source,
    title: String,
    fix: &Fix,
) -> Option<CodeAction> {
    let (place, file) = (Place::of(fix.span, source), source.extent(fix.span).0);
    let Location { uri, range } = locator.locate(&place)?;
    let new_text = file.spell(&fix.replacement)?.replace('\n', locator.lines(&place.path).line_end);
    let edits = vec![TextEdit { range, new_text }];
    Some(CodeAction {
        title,
        kind: Some(CodeActionKind::QUICKFIX),
        edit: Some(WorkspaceEdit::new(HashMap::from([(uri, edits)]))),
        ..CodeAction::default()
    })
}
