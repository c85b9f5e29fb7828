//! The names that may follow `KEYS.` or `ARGV.`.

use std::collections::HashSet;

use lsp_types::{CompletionItem, CompletionItemKind, Range, TextDocumentPositionParams, TextEdit};
use redis_script_analyzer::tooling::{Names, Offer};

use super::session::{Locator, Session, path_of};

/// The names for the cursor's place. An include gets those of all the scripts that include it.
pub(super) fn at(session: &Session, cursor: &TextDocumentPositionParams) -> Vec<CompletionItem> {
    let path = path_of(&cursor.text_document.uri);
    let (mut locator, mut seen, mut items) = (Locator::new(session), HashSet::new(), Vec::new());
    for report in session.scripts_in(&path).map(|checked| &checked.report) {
        let mut range_of = |span| locator.range_in(&path, span, &report.source);
        let is_after_dot =
            |field: Range| field.start < cursor.position && cursor.position <= field.end;
        let has_cursor = |span| range_of(span).is_some_and(is_after_dot);
        let Some((dot, offers)) = Names::of(report).complete(has_cursor) else { continue };
        let Some(dot) = range_of(dot) else { continue };
        let new = offers.into_iter().filter(|offer| seen.insert(offer.name.clone()));
        items.extend(new.map(|offer| item(offer, dot, Range::new(dot.end, cursor.position))));
    }
    items
}

fn item(Offer { name, suffix, about }: Offer, dot: Range, typed: Range) -> CompletionItem {
    // `['end']` takes the place of the dot too.
    let (text, removal) = match suffix.strip_prefix('.') {
        Some(name) => (name, None),
        None => (&*suffix, Some(vec![TextEdit::new(dot, String::new())])),
    };
    CompletionItem {
        kind: Some(CompletionItemKind::FIELD),
        text_edit: Some(TextEdit::new(typed, text.to_owned()).into()),
        additional_text_edits: removal,
        ..CompletionItem::new_simple(name, about.replace('\n', " -- "))
    }
}
