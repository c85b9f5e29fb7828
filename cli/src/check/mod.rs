//! `redis-script check`

mod output;

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use redis_script_analyzer::project::{Files, HERE, is_rust, walk};
use redis_script_analyzer::{Level, Loader, canonical};

pub(crate) use output::Format;

use crate::checked::{Checked, check_alone};
use crate::flags::Flags;
use crate::project::Project;
use crate::{Status, say};

pub(crate) fn run(
    paths: &[PathBuf],
    format: Format,
    verbose: bool,
    flags: &Flags,
) -> io::Result<Status> {
    let files = &Files::on_disk();
    let (mut named, mut wanted, mut results) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for path in BTreeSet::from_iter(paths) {
        let mut full = canonical(&HERE.join(path));
        // Naming a manifest checks its whole package, since its options affect every script.
        if full.ends_with("Cargo.toml") && full.is_file() {
            full.pop();
        }
        if path == Path::new("-") {
            results.push(check_input(flags));
        } else if let Err(error) = path.metadata() {
            results.push(Checked::unread(&full, &error));
        } else if full.is_dir() {
            for file in walk(&full, files) {
                match file {
                    Ok(file) => _ = wanted.insert(file),
                    Err(error) => results.push(Checked::unread(&full, &error)),
                }
            }
        } else {
            named.insert(full);
        }
    }
    wanted.extend(named.iter().cloned());

    let project = Project::around(&wanted, files);
    let (scripts, others): (Vec<_>, Vec<_>) = project
        .scripts(&wanted)
        .into_par_iter()
        .partition(|script| named.contains(&script.place().path) || !script.is_other_lua(files));
    results.par_extend(scripts.par_iter().map(|script| script.check(files, flags)));
    if verbose {
        say_where_it_gave_up(&results);
    }
    output::write(&results, others.len(), format)?;
    // Finding no script must not pass in CI. But a hook that names each changed Rust file may find none.
    let only_rust_files = paths.iter().all(|path| is_rust(path) && path.is_file());
    let without_scripts = if only_rust_files { Status::Clean } else { Status::CouldNotRun };
    Ok(results.iter().map(status).max().unwrap_or(without_scripts))
}

/// An included file comes up in each script that includes it, and is listed once.
fn say_where_it_gave_up(results: &[Checked]) {
    let mut places = BTreeSet::new();
    for Checked { report, .. } in results {
        places.extend(
            report.gave_up.iter().map(|&(span, limit)| (report.source.position(span), limit)),
        );
    }
    for ((file, line, column), limit) in places {
        say(&format!("{file}:{line}:{column}: not followed: {limit}"));
    }
}

/// Checks standard input, as if it were a file in the working folder.
pub(crate) fn check_input(flags: &Flags) -> Checked {
    let (path, mut bytes) = (HERE.join("<stdin>"), Vec::new());
    match io::stdin().take(Loader::MOST_READ).read_to_end(&mut bytes) {
        Ok(0) => Checked::unread(&path, &"it is empty"),
        Ok(_) => check_alone(&path, &bytes, &Files::on_disk(), flags),
        Err(error) => Checked::unread(&path, &error),
    }
}

pub(crate) fn status(checked: &Checked) -> Status {
    if checked.is_unread {
        Status::CouldNotRun
    } else if checked.findings.iter().any(|finding| finding.level == Level::Deny) {
        Status::Errors
    } else {
        Status::Clean
    }
}
