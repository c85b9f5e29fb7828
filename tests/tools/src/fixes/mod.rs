//! Holds the checks against real bug fixes. The files in `data` list them, and explain their own columns.

mod history;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use history::History;
use redis_script_analyzer::Check;

use crate::corpus::Sample;

/// A public project with Redis Lua.
pub struct Project {
    /// `OWNER/NAME`
    pub name: String,
    /// The end of the history that is searched.
    pub commit: String,
    /// The part of the sample that it belongs to.
    pub part: String,
    /// A git pathspec for its Lua.
    pub files: String,
}

/// A commit that fixes Lua.
pub struct Fix {
    /// The name of its [`Project`].
    pub project: String,
    /// Its hash.
    pub commit: String,
    /// The kind of fault.
    pub cause: String,
    /// `+check` if what that check said was about the fault, and `-check` if it went away by chance.
    verdicts: Vec<String>,
}

/// What the checks said about one place.
pub struct Finding {
    /// The name of the check.
    pub check: &'static str,
    /// The whole message.
    pub message: String,
    title: String,
    file: String,
    /// The code from its place to the end of that line.
    code: String,
}

/// What a finding that a fix removed has to do with the fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It reports the fault.
    Reported,
    /// It is about something else.
    Chance,
    /// The list does not say, so it does not count.
    Unjudged,
}

impl Project {
    /// Reads the format of `data/projects.txt`.
    pub fn all_in(list: &str) -> Result<Vec<Self>, String> {
        let project = |row: Vec<&str>| match row[..] {
            [name, commit, part] | [name, commit, part, _] => Ok(Self {
                name: name.into(),
                commit: commit.into(),
                part: part.into(),
                files: row.get(3).copied().unwrap_or("*.lua").into(),
            }),
            _ => Err(format!("`{}` is not a name, a commit and a part", row.join(" "))),
        };
        rows(list).map(project).collect()
    }
}

impl Fix {
    /// Reads the format of `data/fixes.txt`, and leaves out the commits that turned out to be no fixes.
    pub fn all_in(list: &str) -> Result<Vec<Self>, String> {
        let fix = |row: Vec<&str>| match &row[..] {
            &[project, commit, cause, ref verdicts @ ..] => Ok(Self {
                project: project.into(),
                commit: commit.into(),
                cause: cause.into(),
                verdicts: verdicts.iter().map(|&it| it.into()).collect(),
            }),
            _ => Err(format!("`{}` is not a project, a commit and a cause", row.join(" "))),
        };
        let is_fix = |row: &Vec<&str>| !row.get(2).is_some_and(|cause| cause.starts_with("no:"));
        rows(list).filter(is_fix).map(fix).collect()
    }

    /// The findings that the whole project has before this commit, and not after it.
    pub fn removed(&self, history: &History) -> Result<Vec<Finding>, String> {
        let mut before = findings(history, &format!("{}^", self.commit))?;
        let mut after = findings(history, &self.commit)?;
        // A finding that only moved was not removed. Pair those that moved least first.
        for (any_file, any_code) in [(false, false), (false, true), (true, false), (true, true)] {
            before.retain(|old| {
                let twin = after.iter().position(|new| {
                    (new.check, &new.title) == (old.check, &old.title)
                        && (any_file || new.file == old.file)
                        && (any_code || new.code == old.code)
                });
                twin.map(|twin| after.remove(twin)).is_none()
            });
        }
        Ok(before)
    }

    /// Judges one of the [removed](Self::removed) findings.
    pub fn verdict(&self, finding: &Finding) -> Verdict {
        let says = |sign| self.verdicts.contains(&format!("{sign}{}", finding.check));
        // These two come and go with most edits.
        let is_common =
            [Check::UndeclaredKey, Check::Unused].map(Check::name).contains(&finding.check);
        if says('+') {
            Verdict::Reported
        } else if says('-') || is_common {
            Verdict::Chance
        } else {
            Verdict::Unjudged
        }
    }
}

fn rows(list: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = list.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_whitespace().collect())
}

/// Each finding once, although an included file's comes up in every script that includes it.
fn findings(history: &History, revision: &str) -> Result<Vec<Finding>, String> {
    let folder = tempfile::tempdir().map_err(|error| format!("no temporary folder: {error}"))?;
    history.export(revision, folder.path())?;
    let mut findings = BTreeMap::new();
    for Sample { report, .. } in Sample::all_in(folder.path()) {
        let source = &report.source;
        for (_, finding) in &report.findings {
            let (file, line, column) =
                finding.span().map(|it| source.position(it)).unwrap_or_default();
            let code = finding.span().and_then(|it| source.text[it.start..].lines().next());
            let key = (file.to_owned(), line, column, finding.title.clone());
            findings.entry(key).or_insert_with(|| Finding {
                check: finding.check.map_or("load", Check::name),
                message: finding.render(source),
                title: finding.title.clone(),
                file: file.to_owned(),
                code: code.unwrap_or_default().to_owned(),
            });
        }
    }
    Ok(findings.into_values().collect())
}
