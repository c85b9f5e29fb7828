//! The texts that the server gets for the scripts of a project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use redis_script_analyzer::project::{
    Files, FoundDeclaration, HERE, Place, is_lua, shown, walk, workspace_root,
};
use redis_script_analyzer::{Check, Level, Report, Sent};

use crate::finding::Finding;
use crate::flags::Flags;
use crate::project::{Project, Script};

/// A script or a library, as the build makes it.
pub(crate) struct Built {
    /// Its name in Rust, or its file's if it has no declaration.
    pub(crate) name: String,
    pub(crate) declared_at: Place,
    pub(crate) report: Report,
    /// What `fred` sends in place of `report.sent`.
    pub(crate) boxed: Option<Sent>,
    /// The error that leaves it without a text.
    pub(crate) failure: Option<String>,
}

/// One name or hash by which a server knows a script.
pub(crate) struct Entry<'a> {
    pub(crate) sha1: String,
    pub(crate) name: String,
    /// For a function, what Rust calls it: `wallet::pay`.
    pub(crate) rust_name: Option<String>,
    /// Where its Lua starts.
    pub(crate) place: Place,
    pub(crate) text: &'a str,
}

/// The scripts under the working folder. It is an error if there are none.
pub(crate) fn all() -> io::Result<Vec<Built>> {
    let files = &Files::on_disk();
    let scripts = of_files(&walk(&HERE, files).into_iter().flatten().collect(), files);
    if scripts.is_empty() {
        return Err(io::Error::other("found no Redis script under this folder"));
    }
    Ok(scripts)
}

/// The scripts that these files declare or are a part of.
pub(crate) fn of_files(paths: &BTreeSet<PathBuf>, files: &Files<'_>) -> Vec<Built> {
    let build = |script: Script<'_>| match script {
        // An entry that only carries a warning about an `impl` block is no script.
        Script::Declared(declared) => Some(Built::new(declared, files))
            .filter(|built| declared.meaning.is_some() || built.failure.is_some()),
        Script::Alone(_) if script.is_other_lua(files) => None,
        Script::Alone(path) => Some(Built::of_file(path, files)),
    };
    Project::around(paths, files).scripts(paths).into_par_iter().filter_map(build).collect()
}

impl Built {
    pub(crate) fn of_file(path: &Path, files: &Files<'_>) -> Self {
        Self::new(&FoundDeclaration::of_file(path), files)
    }

    fn new(declared: &FoundDeclaration, files: &Files<'_>) -> Self {
        let checked = Script::Declared(declared).check(files, &Flags::default());
        let report = checked.report;
        // Other errors, such as a misspelt command, leave the text as it is.
        let is_fatal = |finding: &&Finding| {
            finding.level == Level::Deny
                && (report.sent.text().is_empty()
                    || matches!(finding.diagnostic.check, None | Some(Check::Syntax | Check::Name)))
        };
        let failure = checked.findings.iter().find(is_fatal).map(|it| it.render(&report.source));
        let is_called_by_rust = failure.is_none() && !is_lua(&declared.at.path);
        let boxed = is_called_by_rust.then(|| report.sent.boxed(&report.source)).flatten();
        let (name, declared_at) = (declared.name.clone(), declared.at.clone());
        Self { name, declared_at, report, boxed, failure }
    }

    /// Its Lua file, or its string in a Rust file.
    pub(crate) fn place(&self) -> Place {
        let file = self.report.source.files.first().filter(|file| !file.is_inline());
        file.map_or_else(|| self.declared_at.clone(), |file| Place::start_of(&file.path))
    }

    /// The script itself, then its text for `fred` if that is wanted, or else its functions.
    pub(crate) fn entries(&self, with_fred: bool) -> Vec<Entry<'_>> {
        let Report { source, sent, library, .. } = &self.report;
        let mut entries = vec![self.entry(self.name.clone(), sent)];
        let boxed = self.boxed.as_ref().filter(|_| with_fred);
        entries.extend(boxed.map(|boxed| self.entry(format!("{} (fred)", self.name), boxed)));
        for function in library.iter().flat_map(|library| &library.functions) {
            let on_server = function.name.clone() + sent.suffix.as_deref().unwrap_or_default();
            let callback = function.callback.as_ref().map(|it| it.span);
            entries.push(Entry {
                rust_name: Some(format!("{}::{}", self.name, function.name)),
                place: callback.map_or_else(|| self.place(), |span| Place::of(span, source)),
                ..self.entry(on_server, sent)
            });
        }
        entries
    }

    fn entry<'a>(&self, name: String, sent: &'a Sent) -> Entry<'a> {
        Entry { sha1: sent.sha1(), name, rust_name: None, place: self.place(), text: sent.text() }
    }
}

/// Whether the workspace around the working folder may send its scripts through `fred`.
pub(crate) fn uses_fred() -> bool {
    let root = workspace_root(&HERE, &Files::on_disk()).unwrap_or_else(|| HERE.clone());
    let has = |file, text| fs::read_to_string(root.join(file)).is_ok_and(|it| it.contains(text));
    has("Cargo.lock", "name = \"fred\"") || has("Cargo.toml", "fred-10")
}

/// A line for each, with the columns lined up.
pub(crate) fn table(entries: &[Entry<'_>]) -> String {
    let width = entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
    let line = |Entry { sha1, name, place, .. }: &Entry<'_>| {
        format!("{sha1}  {name:width$}  {}:{}\n", shown(&place.path), place.start.0)
    };
    entries.iter().map(line).collect()
}
