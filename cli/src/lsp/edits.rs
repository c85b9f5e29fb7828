//! Edits to several files, which are tried out before the editor gets them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use lsp_types::{Location, TextEdit, WorkspaceEdit};
use redis_script_analyzer::project::{Place, shown};
use redis_script_analyzer::tooling::sends_the_same;
use redis_script_analyzer::{Fix, Source, lua_text};

use super::session::{Locator, Session};
use crate::checked::Checked;

/// The new text for each place. It is a map, so a place that several scripts share is edited once.
#[derive(Default)]
pub(super) struct Edits(pub(super) BTreeMap<Place, String>);

impl Edits {
    /// Names and their punctuation need no escapes in a Rust string.
    pub(super) fn add<'a>(&mut self, fixes: impl IntoIterator<Item = &'a Fix>, source: &Source) {
        self.0.extend(
            fixes.into_iter().map(|it| (Place::of(it.span, source), it.replacement.clone())),
        );
    }

    /// Gives the edits in the protocol's form, unless they change what a script sends.
    ///
    /// `renamed` has a rename's old and new name, whose exchange is no change.
    pub(super) fn if_harmless(
        self,
        session: &Session,
        renamed: &[&str],
    ) -> Result<WorkspaceEdit, String> {
        let paths: BTreeSet<_> = self.0.keys().map(|place| place.path.clone()).collect();
        let edited = paths.iter().map(|path| (path.clone(), self.apply(path, &session.text(path))));
        let after = session.check_anew(&paths, edited.collect());
        for (index, before) in session.check_anew(&paths, HashMap::new()).iter().enumerate() {
            let is_edited = before.report.source.files.iter().any(|it| paths.contains(&it.path));
            let is_same = |after: &Checked| {
                before.report.source.text == after.report.source.text
                    || sends_the_same(&before.report, &after.report, renamed)
            };
            if is_edited && !after.get(index).is_some_and(is_same) {
                let file = shown(&before.report.source.files[0].path);
                return Err(format!("that could change what the script in `{file}` does"));
            }
        }
        let (mut locator, mut changes) = (Locator::new(session), HashMap::<_, Vec<_>>::new());
        for (place, new_text) in self.0 {
            let Location { uri, range } = locator.locate(&place).ok_or("a file has no URI")?;
            changes.entry(uri).or_default().push(TextEdit { range, new_text });
        }
        Ok(WorkspaceEdit::new(changes))
    }

    /// The file after its edits, with LF line ends.
    fn apply(&self, path: &Path, text: &str) -> String {
        let own =
            self.0.range(Place::start_of(path)..).take_while(|(place, _)| place.path == *path);
        let (mut waiting, mut edited, mut replaced_up_to) = (own.peekable(), String::new(), (0, 0));
        let plain = lua_text(text.as_bytes());
        for (line, text) in (1..).zip(plain.split_inclusive('\n')) {
            for (column, character) in (1..).zip(text.chars()) {
                if let Some((place, new)) = waiting.next_if(|(it, _)| it.start == (line, column)) {
                    edited.push_str(new);
                    replaced_up_to = place.end;
                }
                edited.extend(((line, column) >= replaced_up_to).then_some(character));
            }
        }
        edited
    }
}
