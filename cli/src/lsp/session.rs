//! The open files, and the findings of the scripts that they are a part of.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::path::{Path, PathBuf};

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    PublishDiagnosticsParams, Range, TextDocumentItem, Url,
};
use rayon::prelude::*;
use redis_script_analyzer::project::{Files, HERE, Place, is_lua, is_rust};
use redis_script_analyzer::{Level, Source, Span, canonical};

use super::positions::Lines;
use crate::checked::Checked;
use crate::finding::{Finding, once_each};
use crate::flags::Flags;
use crate::project::{Project, Script};

#[derive(Default)]
pub(super) struct Session {
    flags: Flags,
    /// The text of each open file, by its canonical path.
    unsaved: HashMap<PathBuf, String>,
    /// What the editor calls each open file, and the version of its text.
    open: BTreeMap<PathBuf, (Url, i32)>,
    /// Absent when the disk must be read again.
    project: Option<Project>,
    /// The files that changed since the last update.
    edited: BTreeSet<PathBuf>,
    /// The latest result of each script, by the script's place.
    checked: BTreeMap<Place, Checked>,
    /// What the editor shows now.
    published: BTreeMap<Url, Vec<Diagnostic>>,
}

impl Session {
    pub(super) fn new(flags: Flags) -> Self {
        Self { flags, ..Self::default() }
    }

    /// Ignores a document that the editor takes for neither Lua nor Rust.
    pub(super) fn open(&mut self, document: TextDocumentItem) {
        let TextDocumentItem { uri, language_id, version, text } = document;
        let (path, language) = (path_of(&uri), language_id.to_lowercase());
        // Editors have variants of a name, such as `lua.redis`.
        let is_ours = match &*language {
            "" => is_lua(&path) || is_rust(&path),
            _ => language.contains(if is_rust(&path) { "rust" } else { "lua" }),
        };
        self.close(&uri);
        if is_ours {
            self.open.insert(path, (uri.clone(), version));
            self.edit(&uri, version, text);
        }
    }

    pub(super) fn edit(&mut self, uri: &Url, version: i32, text: String) {
        let path = path_of(uri);
        if let Some(open) = self.open.get_mut(&path) {
            *open = (uri.clone(), version);
            self.unsaved.insert(path.clone(), text);
            self.edited.insert(path);
        }
    }

    pub(super) fn close(&mut self, uri: &Url) {
        // The file may have been deleted, and then its URI no longer leads to the same path.
        if let Some(path) = self.open.iter().find(|(_, it)| it.0 == *uri).map(|it| it.0.clone()) {
            self.open.remove(&path);
            self.unsaved.remove(&path);
            self.edited.remove(&path);
        }
        self.forget_disk();
    }

    /// Makes the next update read the project again, and check all open files.
    pub(super) fn forget_disk(&mut self) {
        self.project = None;
    }

    /// Checks what the edits have touched, and returns what the editor must show differently.
    pub(super) fn update(&mut self) -> Vec<PublishDiagnosticsParams> {
        if self.project.is_some() && self.edited.is_empty() {
            return Vec::new();
        }
        let edited = mem::take(&mut self.edited);
        self.check(&edited);
        let mut now = self.diagnostics();
        let before = mem::replace(&mut self.published, now.clone());
        // An edited file gets its list even if that is unchanged. One whose findings are gone gets an empty list.
        let answered: BTreeSet<_> = edited.iter().filter_map(|path| self.uri_of(path)).collect();
        for uri in before.keys().chain(&answered) {
            now.entry(uri.clone()).or_default();
        }
        now.retain(|uri, shown| before.get(uri) != Some(shown) || answered.contains(uri));
        let versions: HashMap<_, _> = self.open.values().cloned().collect();
        now.into_iter()
            .map(|(uri, diagnostics)| PublishDiagnosticsParams {
                version: versions.get(&uri).copied(),
                uri,
                diagnostics,
            })
            .collect()
    }

    fn check(&mut self, edited: &BTreeSet<PathBuf>) {
        let files = &Files::with_unsaved(&self.unsaved);
        let open: BTreeSet<_> = self.open.keys().cloned().collect();
        let project = if let Some(project) = &mut self.project {
            project.read(edited.clone(), files);
            // Read the edited scripts' declarations and manifests again: they may have changed on disk.
            let stale: BTreeSet<_> =
                project.scripts(edited).into_iter().map(Script::place).collect();
            project.read(stale.iter().map(|place| place.path.clone()).collect(), files);
            self.checked.retain(|place, _| !stale.contains(place));
            project
        } else {
            self.checked.clear();
            self.project.insert(Project::around(&open, files))
        };

        let mut kept = mem::take(&mut self.checked);
        let scripts = project.scripts(&open).into_iter();
        let scripts: Vec<_> =
            scripts.map(|script| (kept.remove(&script.place()), script)).collect();
        self.checked.par_extend(scripts.into_par_iter().filter_map(|(kept, script)| {
            let check = || (!script.is_other_lua(files)).then(|| script.check(files, &self.flags));
            Some((script.place(), kept.or_else(check)?))
        }));
    }

    fn diagnostics(&self) -> BTreeMap<Url, Vec<Diagnostic>> {
        let (mut by_file, mut locator) = (BTreeMap::<_, Vec<_>>::new(), Locator::new(self));
        for (finding, checked) in self.findings() {
            if let Some((uri, diagnostic)) =
                diagnostic(finding, &checked.report.source, &mut locator)
            {
                by_file.entry(uri).or_default().push(diagnostic);
            }
        }
        by_file
    }

    /// Each finding once, with the script that it was found in.
    pub(super) fn findings(&self) -> Vec<(&Finding, &Checked)> {
        let all = self.checked.values().flat_map(|it| it.findings.iter().map(move |one| (one, it)));
        once_each(all.collect())
    }

    /// The scripts that the open files are a part of, or declare.
    pub(super) fn scripts(&self) -> impl Iterator<Item = &Checked> {
        self.checked.values()
    }

    /// The scripts that the file is a part of.
    pub(super) fn scripts_in(&self, path: &Path) -> impl Iterator<Item = &Checked> {
        self.scripts().filter(move |it| it.report.source.files.iter().any(|file| file.path == path))
    }

    /// The file, and all that a chain of includes and declarations links it with.
    pub(super) fn connected_to(&self, path: &Path) -> BTreeSet<PathBuf> {
        self.project.iter().flat_map(|project| project.connected(path)).collect()
    }

    /// Checks the scripts of these files, open or not, as if some files had the `edited` texts.
    pub(super) fn check_anew(
        &self,
        paths: &BTreeSet<PathBuf>,
        edited: HashMap<PathBuf, String>,
    ) -> Vec<Checked> {
        let texts = self.unsaved.clone().into_iter().chain(edited).collect();
        let (files, mut project) = (&Files::with_unsaved(&texts), Project::default());
        let known = self.project.iter().flat_map(|project| project.scripts(paths));
        project.read(known.map(|script| script.place().path).collect(), files);
        project.scripts(paths).into_par_iter().map(|it| it.check(files, &self.flags)).collect()
    }

    /// The editor's text of a file, or else the saved one.
    pub(super) fn text(&self, path: &Path) -> String {
        let bytes = Files::with_unsaved(&self.unsaved).loader.read(path);
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    }

    fn uri_of(&self, path: &Path) -> Option<Url> {
        self.open.get(path).map(|(uri, _)| uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }
}

/// Turns places into the protocol's locations, and reads each file only once for that.
pub(super) struct Locator<'a> {
    session: &'a Session,
    files: HashMap<PathBuf, Lines>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(session: &'a Session) -> Self {
        Self { session, files: HashMap::new() }
    }

    pub(super) fn lines(&mut self, path: &Path) -> &Lines {
        self.files.entry(path.to_owned()).or_insert_with(|| Lines::new(&self.session.text(path)))
    }

    /// Where a part of a script is, if it is in the file at `path`.
    pub(super) fn range_in(&mut self, path: &Path, span: Span, source: &Source) -> Option<Range> {
        let place = Place::of(span, source);
        (place.path == path).then(|| self.lines(path).range(&place))
    }

    pub(super) fn locate(&mut self, place: &Place) -> Option<Location> {
        Some(Location::new(self.session.uri_of(&place.path)?, self.lines(&place.path).range(place)))
    }
}

/// A text that was never saved counts as a file in the working folder.
pub(super) fn path_of(uri: &Url) -> PathBuf {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => canonical(&path),
        _ => HERE.join(uri.as_str().replace(['/', '\\'], "_")),
    }
}

/// The finding in the protocol's form, and the file that it is in.
pub(super) fn diagnostic(
    finding: &Finding,
    source: &Source,
    locator: &mut Locator<'_>,
) -> Option<(Url, Diagnostic)> {
    let Location { uri, range } = locator.locate(&finding.place)?;
    let related = finding.diagnostic.labels.iter().skip(1).filter_map(|(span, label)| {
        let location = locator.locate(&Place::of(*span, source))?;
        Some(DiagnosticRelatedInformation { location, message: label.clone() })
    });
    let is_error = finding.level == Level::Deny;
    let diagnostic = Diagnostic {
        range,
        severity: Some(if is_error {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        code: finding.diagnostic.check.map(|check| NumberOrString::String(check.name().to_owned())),
        source: Some("redis-script".to_owned()),
        message: finding.text(),
        related_information: Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty()),
        ..Diagnostic::default()
    };
    Some((uri, diagnostic))
}
