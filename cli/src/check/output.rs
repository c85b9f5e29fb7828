//! Prints findings for a person, a program or GitHub Actions.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};
use std::{env, io};

use clap::ValueEnum;
use rayon::prelude::*;
use redis_script_analyzer::project::{Place, checkout_root, is_checkout, shown};
use redis_script_analyzer::{Check, Level, canonical};
use serde_json::json;

use crate::checked::Checked;
use crate::finding::{Finding, once_each};
use crate::{print, say};

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// Messages with excerpts
    #[default]
    Human,
    /// An object a line: file, line, column, level, check and message
    Json,
    /// Annotations for GitHub Actions
    Github,
}

/// `skipped` counts the Lua files that are not for Redis.
pub(super) fn write(results: &[Checked], skipped: usize, format: Format) -> io::Result<()> {
    let all = results
        .iter()
        .flat_map(|it| it.findings.iter().map(|finding| (finding, &it.report.source)));
    let findings = once_each(all.collect());
    let lines = findings.par_iter().map(|&(finding, source)| match format {
        Format::Human => finding.render(source) + "\n\n",
        Format::Json => json_line(finding),
        Format::Github => github_line(finding),
    });
    print(&lines.collect::<String>())?;

    let errors = findings.iter().filter(|(finding, _)| finding.level == Level::Deny).count();
    let mut lines = notes(results, skipped);
    lines.push(summary(results, errors, findings.len() - errors));
    if format == Format::Human {
        return print(&(lines.join("\n") + "\n"));
    }
    say(&lines.join("\n"));
    Ok(())
}

/// What was left unchecked.
fn notes(results: &[Checked], skipped: usize) -> Vec<String> {
    let without_header = results.iter().filter(|it| !it.report.proposals.is_empty()).count();
    let mut notes = Vec::new();
    if results.is_empty() {
        let note =
            "note: a folder's hidden files, and those in `.gitignore` or `.ignore`, are left out";
        notes.push(note.to_owned());
    }
    if skipped > 0 {
        let files = count(skipped, "Lua file");
        notes.push(format!(
            "note: skipped {files} with no sign of Redis; name a file to check it anyway"
        ));
    }
    if without_header > 0 {
        let scripts = count(without_header, "script");
        notes.push(format!(
            "note: keys and arguments are not checked in {scripts} without a header; \
             `redis-script header FILE` prints one"
        ));
    }
    notes
}

fn summary(results: &[Checked], errors: usize, warnings: usize) -> String {
    if results.is_empty() {
        return "found no Redis script to check".to_owned();
    }
    let files: BTreeSet<_> =
        results.iter().flat_map(|it| &it.report.source.files).map(|it| &it.path).collect();
    let [files, errors, warnings] =
        [(files.len(), "file"), (errors, "error"), (warnings, "warning")]
            .map(|(number, noun)| count(number, noun));
    format!("checked {files}: {errors}, {warnings}")
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn level_name(finding: &Finding) -> &'static str {
    if finding.level == Level::Deny { "error" } else { "warning" }
}

fn json_line(finding: &Finding) -> String {
    let Place { path, start: (line, column), .. } = &finding.place;
    let object = json!({
        "file": shown(path),
        "line": line,
        "column": column,
        "level": level_name(finding),
        "check": finding.diagnostic.check.map(Check::name),
        "message": finding.diagnostic.title,
    });
    // JSON leaves DEL unescaped, and `print` would strip it along with the colours.
    object.to_string().replace('\x7f', "\\u007f") + "\n"
}

/// Line ends are escaped: otherwise a script's text in a message could start a workflow command.
fn github_line(finding: &Finding) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let Place { path, start: (line, column), end: (end_line, end_column) } = &finding.place;
    let file = data(&path_in_repository(path)).replace(':', "%3A").replace(',', "%2C");
    // GitHub takes columns only for a place within one line.
    let extent = if line == end_line {
        format!("col={column},endColumn={end_column}")
    } else {
        format!("endLine={end_line}")
    };
    let title = finding.diagnostic.check.map_or("redis-script", Check::name);
    let (level, message) = (level_name(finding), data(&finding.text()));
    format!("::{level} file={file},line={line},{extent},title={title}::{message}\n")
}

/// GitHub looks for a path from the top of the repository, whatever the working folder is.
fn path_in_repository(path: &Path) -> String {
    let workspace = env::var_os("GITHUB_WORKSPACE").map(|folder| canonical(folder.as_ref()));
    let top = match workspace.as_deref().filter(|workspace| path.starts_with(workspace)) {
        // An inner checkout is a submodule. Without git, `actions/checkout` leaves no `.git` at all.
        Some(workspace) => {
            let folders = path.ancestors().take_while(|folder| folder.starts_with(workspace));
            folders.filter(|folder| is_checkout(folder)).last().or(Some(workspace))
        }
        None => checkout_root(path),
    };
    let below = top.and_then(|top| path.strip_prefix(top).ok());
    below.map_or_else(|| shown(path), |it| it.display().to_string()).replace(MAIN_SEPARATOR, "/")
}
