//! The open files, and the findings of the scripts that they are a part of.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::path::{Path, PathBuf};

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    PublishDiagnosticsParams, Url,
};
use rayon::prelude::*;
use redis_script_analyzer::{Level, Loader, Source, canonical};

use super::positions::Lines;
use crate::checked::Checked;
use crate::finding::{Finding, once_each};
use crate::flags::Flags;
use crate::place::{HERE, Place};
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
    /// By each script's place.
    checked: BTreeMap<Place, Checked>,
    /// What the editor shows now.
    published: BTreeMap<Url, Vec<Diagnostic>>,
}

impl Session {
    pub(super) fn new(flags: Flags) -> Self {
        Self { flags, ..Self::default() }
    }

    pub(super) fn edit(&mut self, uri: Url, version: i32, text: String) {
        let path = path_of(&uri);
        // A manifest counts once it is saved.
        if !path.ends_with("Cargo.toml") {
            self.unsaved.insert(path.clone(), text);
            self.open.insert(path.clone(), (uri, version));
            self.edited.insert(path);
        }
    }

    pub(super) fn close(&mut self, uri: &Url) {
        self.open.retain(|_, (open, _)| open != uri);
        self.unsaved.retain(|path, _| self.open.contains_key(path));
        self.edited.retain(|path| self.open.contains_key(path));
        self.forget_disk();
    }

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
        // An edit is always answered, and a file whose findings are gone is cleared.
        let answered: Vec<_> = edited.iter().filter_map(|path| self.uri_of(path)).collect();
        for uri in before.keys().chain(&answered) {
            now.entry(uri.clone()).or_default();
        }
        now.retain(|uri, shown| before.get(uri) != Some(shown) || answered.contains(uri));
        let version = |uri: &Url| self.open.values().find(|it| it.0 == *uri).map(|it| it.1);
        now.into_iter()
            .map(|(uri, diagnostics)| PublishDiagnosticsParams {
                version: version(&uri),
                uri,
                diagnostics,
            })
            .collect()
    }

    fn check(&mut self, edited: &BTreeSet<PathBuf>) {
        let loader = Loader { root: &HERE, unsaved: Some(&self.unsaved) };
        let open: BTreeSet<_> = self.open.keys().cloned().collect();
        let project = if let Some(project) = &mut self.project {
            project.read(edited.clone(), loader);
            // The editor need not tell us of changes to Rust files and manifests, so look again.
            let stale: Vec<_> = project.scripts(edited).into_iter().map(Script::place).collect();
            project.read(stale.iter().map(|place| place.path.clone()).collect(), loader);
            self.checked.retain(|place, _| !stale.contains(place));
            project
        } else {
            self.checked.clear();
            self.project.insert(Project::around(&open, loader))
        };

        let mut kept = mem::take(&mut self.checked);
        let scripts = project.scripts(&open).into_iter();
        let scripts: Vec<_> =
            scripts.map(|script| (kept.remove(&script.place()), script)).collect();
        self.checked.par_extend(scripts.into_par_iter().filter_map(|(kept, script)| {
            let check =
                || (!script.is_other_lua(loader)).then(|| script.check(loader, &self.flags));
            Some((script.place(), kept.or_else(check)?))
        }));
    }

    fn diagnostics(&self) -> BTreeMap<Url, Vec<Diagnostic>> {
        let (mut by_file, mut texts) = (BTreeMap::<_, Vec<_>>::new(), HashMap::new());
        let mut locate = |place: &Place| {
            let lines = texts.entry(place.path.clone()).or_insert_with(|| self.lines(&place.path));
            Some(Location::new(self.uri_of(&place.path)?, lines.range(place)))
        };
        for (finding, checked) in self.findings() {
            if let Some((uri, diagnostic)) =
                diagnostic(finding, &checked.report.source, &mut locate)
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

    /// The scripts that the file is a part of.
    pub(super) fn scripts_in(&self, path: &Path) -> impl Iterator<Item = &Checked> {
        self.checked
            .values()
            .filter(move |it| it.report.source.files.iter().any(|file| file.path == path))
    }

    pub(super) fn lines(&self, path: &Path) -> Lines {
        let bytes = Loader { root: &HERE, unsaved: Some(&self.unsaved) }.read(path);
        Lines::new(&String::from_utf8_lossy(&bytes.unwrap_or_default()))
    }

    pub(super) fn uri_of(&self, path: &Path) -> Option<Url> {
        self.open.get(path).map(|(uri, _)| uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }
}

/// A text that was never saved counts as a file in the working folder.
pub(super) fn path_of(uri: &Url) -> PathBuf {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => canonical(&path),
        _ => HERE.join(uri.as_str().replace(['/', '\\'], "_")),
    }
}

pub(super) fn diagnostic(
    finding: &Finding,
    source: &Source,
    locate: &mut impl FnMut(&Place) -> Option<Location>,
) -> Option<(Url, Diagnostic)> {
    let Location { uri, range } = locate(&finding.place)?;
    let related = finding.diagnostic.labels.iter().skip(1).filter_map(|(span, label)| {
        let location = locate(&Place::of(*span, source))?;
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
