//! Checks scripts that come without a Rust declaration.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use redis_script_analyzer::contract::{Entry, Form, PerTable, Signature, TableName};
use redis_script_analyzer::{CheckSet, Level, Loaded, Loader, Options, Report, is_library};

/// A script or a library, and the declaration that a user would give it.
pub struct Sample {
    /// The folder that `name` is relative to.
    pub root: PathBuf,
    /// Its path.
    pub name: String,
    /// Empty when its own header declares it.
    pub signature: Signature,
    /// What the checks say about it.
    pub report: Report,
}

impl Sample {
    /// Every `.lua` file under `root`, other than fragments: those in a folder named `includes`,
    /// and those that another file includes.
    pub fn all_in(root: &Path) -> Vec<Self> {
        let walk = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
        let files = walk.filter_entry(|entry| entry.file_name() != "includes").flatten();
        let scripts = files
            .filter(|file| !file.file_type().is_dir())
            .filter(|file| file.path().extension().is_some_and(|extension| extension == "lua"));
        let mut samples: Vec<_> = scripts
            .map(|file| {
                Self::new(
                    root,
                    &file.path().strip_prefix(root).expect("inside the root").to_string_lossy(),
                )
            })
            .collect();
        let included: HashSet<_> = samples
            .iter()
            .flat_map(|sample| sample.report.source.files.iter().skip(1))
            .map(|file| file.name.clone())
            .collect();
        samples.retain(|sample| !included.contains(&sample.name));
        samples
    }

    fn new(root: &Path, name: &str) -> Self {
        let mut signature = Signature::default();
        let mut report = check_loaded(Loader::new(root).file(name), &signature, &newest());
        if report
            .findings
            .iter()
            .any(|(level, it)| *level == Level::Deny && it.set == CheckSet::First)
        {
            let text = &report.source.text;
            signature.entries = Some(PerTable {
                keys: entries(TableName::Keys, text),
                argv: entries(TableName::Argv, text),
            });
            report = check_loaded(Loader::new(root).file(name), &signature, &newest());
        }
        Self { root: root.to_owned(), name: name.to_owned(), signature, report }
    }

    /// Checks another text under the same declaration.
    pub fn check_instead(&self, text: &str) -> Report {
        check(&self.root, &self.name, text, &self.signature, &newest())
    }
}

/// Checks `text` as the file `name`, whether it is a script or a library.
pub(crate) fn check(
    root: &Path,
    name: &str,
    text: &str,
    signature: &Signature,
    options: &Options,
) -> Report {
    check_loaded(Loader::new(root).bytes(name, text.as_bytes()), signature, options)
}

fn check_loaded(loaded: Loaded, signature: &Signature, options: &Options) -> Report {
    if is_library(&loaded.source) {
        return redis_script_analyzer::check_library(loaded, &[], options);
    }
    redis_script_analyzer::check(loaded, signature, options)
}

fn newest() -> Options {
    Options { checks: crate::newest_set(), ..Options::default() }
}

/// As many entries as the highest index in the text, and a list if the table is used in any other way.
fn entries(table: TableName, text: &str) -> Vec<Entry> {
    let (mut highest, mut is_open) = (0, false);
    for (at, name) in text.match_indices(table.lua()) {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        match after
            .strip_prefix('[')
            .map(|rest| rest.split(']').next().unwrap_or_default().trim().parse())
        {
            Some(Ok(index @ ..=200)) => highest = highest.max(index),
            Some(_) => is_open = true,
            None => is_open |= before.ends_with(['#', '(']) || before.ends_with("= "),
        }
    }
    let forms = std::iter::repeat_n(Form::One, highest).chain(is_open.then_some(Form::List));
    let entry = |(index, form)| Entry {
        name: format!("entry{}", index + 1),
        form,
        ty: None,
        span: None,
        description: String::new(),
    };
    forms.enumerate().map(entry).collect()
}
