//! The name and type of the key or argument under the cursor.

use std::collections::HashSet;

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams};
use redis_script_analyzer::tooling::Names;

use super::session::{Locator, Session, path_of};

pub(super) fn at(session: &Session, cursor: &TextDocumentPositionParams) -> Option<Hover> {
    let path = path_of(&cursor.text_document.uri);
    let (mut locator, mut range, mut texts) = (Locator::new(session), None, Vec::new());
    let mut seen = HashSet::new();
    for report in session.scripts_in(&path).map(|checked| &checked.report) {
        let mut range_of = |span| locator.range_in(&path, span, &report.source);
        let has_cursor =
            |span| range_of(span).is_some_and(|it| (it.start..it.end).contains(&cursor.position));
        if let Some((span, about)) = Names::of(report).hover(has_cursor) {
            texts.extend(about.into_iter().filter(|text| seen.insert(text.clone())));
            range = range_of(span);
        }
    }
    // Not Markdown, which would take a `*` or `<id>` in the user's text for markup.
    let content = MarkupContent { kind: MarkupKind::PlainText, value: texts.join("\n\n") };
    (!texts.is_empty()).then_some(Hover { contents: HoverContents::Markup(content), range })
}
