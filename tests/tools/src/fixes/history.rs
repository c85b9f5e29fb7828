//! Reads a project's Lua out of its git history.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Project;

/// A small commit adds and removes at most this many lines, in at most this many Lua files. New files do not count.
const MOST_LINES: usize = 30;
const MOST_FILES: usize = 3;

/// A commit looks like a fix if a word of its subject starts with one of these.
const SIGNS: [&str; 12] = [
    "fix",
    "bug",
    "wrong",
    "incorrect",
    "correct",
    "broke",
    "typo",
    "crash",
    "leak",
    "race",
    "prevent",
    "missing",
];

/// A clone that the user has made. It is only read.
pub struct History<'a> {
    project: &'a Project,
    clone: PathBuf,
}

impl<'a> History<'a> {
    /// The clone `clones/OWNER/NAME`.
    pub fn new(clones: &Path, project: &'a Project) -> Self {
        Self { project, clone: clones.join(&project.name) }
    }

    /// The small commits that change the project's Lua and look like fixes, in an order that `seed` decides.
    pub fn candidates(&self, seed: u64) -> Result<Vec<String>, String> {
        let log =
            ["log", "--no-merges", "-M", "--diff-filter=MR", "--numstat", "--format=%x00%H %s"];
        let log = self.git_on_lua(&[&log[..], &[&self.project.commit]].concat())?;
        let mut commits: Vec<_> = log.split('\0').filter_map(small_fix).collect();
        commits.sort();
        fastrand::Rng::with_seed(seed).shuffle(&mut commits);
        Ok(commits)
    }

    /// Writes all of the project's Lua at `revision` into `folder`.
    pub fn export(&self, revision: &str, folder: &Path) -> Result<(), String> {
        let found = self.git_on_lua(&["grep", "-lz", "", revision])?;
        let paths: Vec<_> =
            found.split('\0').filter_map(|it| Some(it.split_once(':')?.1)).collect();
        for path in &paths {
            let text = self.git(&["show", &format!("{revision}:{path}")])?;
            let lines =
                text.lines().map(|line| our_include(line, path, &paths).unwrap_or(line.into()));
            let file = folder.join(path);
            fs::create_dir_all(file.parent().expect("a file's path"))
                .and_then(|()| fs::write(&file, lines.collect::<Vec<_>>().join("\n") + "\n"))
                .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        }
        Ok(())
    }

    fn git_on_lua(&self, arguments: &[&str]) -> Result<String, String> {
        self.git(&[arguments, &["--", &self.project.files, ":!*test*/*", ":!spec/*"]].concat())
    }

    fn git(&self, arguments: &[&str]) -> Result<String, String> {
        let output = Command::new("git").arg("-C").arg(&self.clone).args(arguments).output();
        let output = output.map_err(|error| format!("cannot run git: {error}"))?;
        if !output.status.success() {
            let (command, said) = (arguments.join(" "), String::from_utf8_lossy(&output.stderr));
            return Err(format!("`git {command}` failed in {}\n{said}", self.clone.display()));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// The short hash of a log entry, if it is a candidate. The entry is a hash and a subject, then a line for each file.
fn small_fix(entry: &str) -> Option<String> {
    let (head, files) = entry.split_once("\n\n")?;
    let (hash, subject) = head.split_once(' ')?;
    let counts = files.lines().flat_map(|file| file.split('\t').take(2));
    let lines: usize = counts.filter_map(|count| count.parse::<usize>().ok()).sum();
    let is_small = (1..=MOST_LINES).contains(&lines) && files.lines().count() <= MOST_FILES;
    let is_fix = subject
        .to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| SIGNS.iter().any(|sign| word.starts_with(sign)));
    (is_small && is_fix).then(|| hash[..10].to_owned())
}

/// Turns a line of `path` that includes a file in its project's own way into an `@include`.
fn our_include(line: &str, path: &str, paths: &[&str]) -> Option<String> {
    let mut openings = ["-- $include(", "<%= include_partial "].into_iter();
    let name = openings.find_map(|opening| line.trim().strip_prefix(opening))?;
    let name = name.trim_matches([')', '"', '\'', ' ', '%', '>']);
    let shared = |other: &str| other.bytes().zip(path.bytes()).take_while(|(a, b)| a == b).count();
    let nearest =
        paths.iter().filter(|it| Path::new(it).ends_with(name)).max_by_key(|it| shared(it))?;
    Some(format!("--- @include \"{}{nearest}\"", "../".repeat(path.matches('/').count())))
}
