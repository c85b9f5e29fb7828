//! Checks one script.

use std::path::Path;

use redis_script_analyzer::project::{
    Files, FoundDeclaration, FoundParameter, Place, package_root, shown,
};
use redis_script_analyzer::tooling::is_redis_script;
use redis_script_analyzer::{Level, Options, Report, check_undeclared, guarded};

use crate::finding::{Finding, name_files};
use crate::flags::Flags;
use crate::project::Script;

/// What the checks say about a script.
#[derive(Default)]
pub(crate) struct Checked {
    pub(crate) findings: Vec<Finding>,
    /// The analyzer's report, whose findings have moved to `findings`. It is empty if no Lua could be read.
    pub(crate) report: Report,
    /// The parameters of its Rust signature.
    pub(crate) parameters: Vec<FoundParameter>,
    /// The file could not be read, so nothing is known about it.
    pub(crate) is_unread: bool,
}

impl Script<'_> {
    /// Whether it is Lua for something other than Redis.
    ///
    /// A file with a NUL may be a script saved as UTF-16, so it is checked and reported.
    pub(crate) fn is_other_lua(self, files: &Files<'_>) -> bool {
        let Self::Alone(path) = self else { return false };
        files.loader.read(path).is_ok_and(|bytes| !is_redis_script(&bytes) && !bytes.contains(&0))
    }

    pub(crate) fn check(self, files: &Files<'_>, flags: &Flags) -> Checked {
        let checked = guarded(|| match self {
            Self::Declared(declared) => check_declared(declared, files, flags),
            Self::Alone(path) => match files.loader.read(path) {
                Ok(bytes) => check_alone(path, &bytes, files, flags),
                Err(error) => Checked::unread(path, &error),
            },
        });
        // `proc_macro2` keeps every text that it parses, here a header's types, until this call.
        proc_macro2::extra::invalidate_current_thread_spans();
        checked.unwrap_or_else(|bug| Checked::failed(self.place(), bug))
    }
}

fn check_declared(declared: &FoundDeclaration, files: &Files<'_>, flags: &Flags) -> Checked {
    let mut checked = declared.meaning.as_ref().map_or_else(Checked::default, |meaning| {
        let lua = meaning.load(&declared.at.path, files);
        let options = flags.lay_over(meaning.options.clone());
        let mut report = meaning.check(lua, &options);
        meaning.compare(&mut report, &declared.at.path, files, &options);
        Checked::of(report, &declared.at)
    });
    checked.parameters.clone_from(&declared.parameters);
    let mistakes = declared.mistakes.iter().cloned();
    let mistakes = mistakes.map(|(level, at, text)| Finding::outside_lua(level, at, text));
    checked.findings.extend(mistakes);
    checked
}

/// Checks `bytes` as the file at `path`, with the options of the package that it lies in.
pub(crate) fn check_alone(path: &Path, bytes: &[u8], files: &Files<'_>, flags: &Flags) -> Checked {
    let options = match package_root(path).map(|root| (root, files.packages.read(root))) {
        Some((_, Ok(package))) => package.options,
        Some((root, Err(why))) => {
            return Checked::failed(Place::start_of(&root.join("Cargo.toml")), why);
        }
        None => Options::default(),
    };
    let report =
        check_undeclared(files.loader.bytes(&shown(path), bytes), &flags.lay_over(options));
    Checked::of(report, &Place::start_of(path))
}

impl Checked {
    /// A finding without a place in the Lua is put at `otherwise`.
    fn of(mut report: Report, otherwise: &Place) -> Self {
        name_files(&mut report.source);
        let findings = report.findings.drain(..).map(|(level, diagnostic)| {
            let place = diagnostic.span().map(|span| Place::of(span, &report.source));
            Finding { level, place: place.unwrap_or_else(|| otherwise.clone()), diagnostic }
        });
        Self { findings: findings.collect(), report, ..Self::default() }
    }

    fn failed(at: Place, why: String) -> Self {
        Self { findings: vec![Finding::outside_lua(Level::Deny, at, why)], ..Self::default() }
    }

    pub(crate) fn unread(path: &Path, error: &dyn std::fmt::Display) -> Self {
        let why = format!("cannot read `{}`: {error}", shown(path));
        Self { is_unread: true, ..Self::failed(Place::start_of(path), why) }
    }
}
