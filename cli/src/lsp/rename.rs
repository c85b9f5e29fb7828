//! Renames a key or an argument in the Lua, its header and its Rust signature.

use std::collections::{BTreeSet, HashMap};

use lsp_types::{PrepareRenameResponse, Range, TextDocumentPositionParams, WorkspaceEdit};
use redis_script_analyzer::project::{Place, shown};
use redis_script_analyzer::tooling::{Names, rust_spelling};
use redis_script_analyzer::{Check, Name};

use super::edits::Edits;
use super::session::{Locator, Session, path_of};
use crate::checked::Checked;

/// One script's name, and where it is spelled.
struct Spelled<'a> {
    /// The position of its script among those that were searched.
    script: usize,
    name: &'a Name,
    in_lua: Vec<Place>,
    in_signature: Option<&'a Place>,
}

impl Spelled<'_> {
    fn places(&self) -> impl Iterator<Item = &Place> {
        self.in_lua.iter().chain(self.in_signature)
    }
}

/// The name under the cursor. Without one, the editor asks its next server.
pub(super) fn prepare(
    session: &Session,
    cursor: &TextDocumentPositionParams,
) -> Option<PrepareRenameResponse> {
    let scripts: Vec<_> = session.scripts().map(|it| (it, Names::of(&it.report))).collect();
    let all = spellings(&scripts);
    let (index, range) = under_cursor(session, &all, cursor)?;
    Some(PrepareRenameResponse::RangeWithPlaceholder {
        range,
        placeholder: all[index].name.name.clone(),
    })
}

/// The edits that rename what is under the cursor, or the reason to refuse.
pub(super) fn at(
    session: &Session,
    cursor: &TextDocumentPositionParams,
    new: &str,
) -> Result<Option<WorkspaceEdit>, String> {
    let files = session.connected_to(&path_of(&cursor.text_document.uri));
    let checked = session.check_anew(&files, HashMap::new());
    let scripts: Vec<_> = checked.iter().map(|it| (it, Names::of(&it.report))).collect();
    let all = spellings(&scripts);
    let Some((first, _)) = under_cursor(session, &all, cursor) else { return Ok(None) };
    let (old, new) = (&all[first].name.name, new.strip_prefix("r#").unwrap_or(new));
    if old == new {
        return Ok(Some(WorkspaceEdit::default()));
    }
    let in_rust =
        rust_spelling(new).ok_or_else(|| format!("`{new}` cannot be a parameter's name"))?;
    let mut edits = Edits::default();
    for Spelled { script, name, in_signature, .. } in linked(&all, first) {
        let (Checked { report, findings, .. }, names) = &scripts[*script];
        // After such a mistake, some spellings of the name may not have been found.
        let is_unknown = report.contract.is_none() && report.library.is_none();
        let mistake = findings.iter().find(|it| match it.diagnostic.check {
            Some(Check::Syntax | Check::Name) => true,
            check => check.is_none() && is_unknown,
        });
        if let Some(mistake) = mistake {
            let Place { path, start: (line, _), .. } = &mistake.place;
            return Err(format!("first mend {}:{line}: {}", shown(path), mistake.diagnostic.title));
        }
        edits.add(&names.rename(name, new)?, &report.source);
        edits.0.extend(in_signature.map(|place| (place.clone(), in_rust.clone())));
    }
    edits.if_harmless(session, &[old, new]).map(Some)
}

fn spellings<'a>(scripts: &[(&'a Checked, Names<'_>)]) -> Vec<Spelled<'a>> {
    let mut all = Vec::new();
    for (script, (Checked { report, parameters, .. }, names)) in scripts.iter().enumerate() {
        // The server ignores the letter case of a function's name.
        let key = |function: Option<&String>, name: &str| {
            (function.map(|it| it.to_ascii_lowercase()), name.to_owned())
        };
        let parameters: HashMap<_, _> =
            parameters.iter().map(|it| (key(it.function.as_ref(), &it.name), it)).collect();
        all.extend(report.names.iter().map(|name| {
            let spans =
                name.uses.iter().map(|it| it.field).chain(name.declarations.iter().copied());
            let in_lua = spans.map(|span| Place::of(span, &report.source)).collect();
            let parameter = parameters.get(&key(name.function.as_ref(), &name.name)).copied();
            let in_signature =
                parameter.filter(|it| names.is_parameter(name, it.table)).map(|it| &it.at);
            Spelled { script, name, in_lua, in_signature }
        }));
    }
    all
}

fn under_cursor(
    session: &Session,
    all: &[Spelled<'_>],
    cursor: &TextDocumentPositionParams,
) -> Option<(usize, Range)> {
    let (path, mut locator) = (path_of(&cursor.text_document.uri), Locator::new(session));
    let lines = locator.lines(&path);
    all.iter().enumerate().find_map(|(index, one)| {
        let mut ranges = one.places().filter(|it| it.path == path).map(|it| lines.range(it));
        Some((index, ranges.find(|it| (it.start..=it.end).contains(&cursor.position))?))
    })
}

/// The names that must change with the `first`: those that share a place, as in an include, and so on.
fn linked<'a, 's>(all: &'a [Spelled<'s>], first: usize) -> impl Iterator<Item = &'a Spelled<'s>> {
    let mut sharing = HashMap::<_, Vec<_>>::new();
    for (index, one) in all.iter().enumerate() {
        one.places().for_each(|place| sharing.entry(place).or_default().push(index));
    }
    let (mut found, mut waiting) = (BTreeSet::new(), vec![first]);
    while let Some(index) = waiting.pop() {
        if found.insert(index) {
            waiting.extend(all[index].places().filter_map(|place| sharing.remove(place)).flatten());
        }
    }
    found.into_iter().map(|index| &all[index])
}
