//! Expands `--- @include "path"`.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::{File, SIZE_LIMIT, Source, read};
use crate::lex::{Comment, lex};
use crate::{Check, Diagnostic};

const DEPTH_LIMIT: usize = 100;

pub(super) struct Expander<'a> {
    root: &'a Path,
    pub(super) source: Source,
    /// The files being expanded, outermost first, each with its true path.
    chain: Vec<(usize, PathBuf)>,
    done: HashSet<PathBuf>,
}

impl<'a> Expander<'a> {
    pub(super) fn new(root: &'a Path) -> Self {
        Self { root, source: Source::default(), chain: Vec::new(), done: HashSet::new() }
    }

    /// Appends a file's text with its includes in place.
    pub(super) fn add(&mut self, name: String, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.within_limit(&name, bytes.len())?;
        let (file, path) = (self.source.files.len(), self.root.join(&name));
        self.chain.push((file, true_path(&path)));
        self.source.files.push(File::new(name, path, &String::from_utf8_lossy(bytes)));
        if let Err(error) = str::from_utf8(bytes) {
            return Err(self.not_utf8(file, bytes[error.valid_up_to()]));
        }

        let mut copied = 0;
        for (line, target) in directives(&self.source.files[file].text) {
            self.source.append(file, copied..line.start);
            copied = line.end;
            let before = self.source.text.len();
            self.include(file, line, target)?;
            // The directive's own line end is needed only after a file that lacks a last one.
            if self.source.text[before..].ends_with('\n') {
                copied = self.source.files[file].text.len().min(copied + 1);
            }
        }
        self.source.append(file, copied..self.source.files[file].text.len());
        self.done.extend(self.chain.pop().map(|(_, path)| path));
        self.within_limit(&self.source.files[file].name, 0)
    }

    fn include(
        &mut self,
        from: usize,
        line: Range<usize>,
        target: Option<String>,
    ) -> Result<(), Diagnostic> {
        let Some(mut target) = target else {
            return Err(self
                .failure(from, line, "this `@include` is malformed")
                .help("write `--- @include \"path\"`, with nothing after it"));
        };
        if Path::new(&target).extension().is_none_or(|extension| extension != "lua") {
            target.push_str(".lua");
        }
        let folder = Path::new(&self.source.files[from].name).parent().unwrap_or(Path::new(""));
        let written = self.root.join(folder).join(&target);
        let path = true_path(&written);
        let name = tidy(&folder.join(&target));
        // `..` after a symbolic link cannot be tidied away.
        let name =
            if true_path(&self.root.join(&name)) == path { name } else { folder.join(&target) };
        let name = name.to_string_lossy().into_owned();

        if self.done.contains(&path) {
            return Ok(());
        }
        let chain = format!("included as {}", self.chain_to(&name));
        if self.chain.iter().any(|(_, open)| *open == path) {
            return Err(self
                .failure(from, line, format!("`{name}` includes itself"))
                .note(chain)
                .help("move what both files need into a third one"));
        }
        if self.chain.len() == DEPTH_LIMIT {
            return Err(self.failure(
                from,
                line,
                format!("includes nest more than {DEPTH_LIMIT} deep"),
            ));
        }
        match read(&path) {
            Ok(bytes) => self.add(name, &bytes),
            Err(error) => Err(self
                .failure(from, line, format!("cannot read `{name}`: {error}"))
                .note(format!("tried `{}`", written.display()))
                .note(chain)
                .help("the path is relative to the including file, and `.lua` is implied")),
        }
    }

    fn chain_to(&self, last: &str) -> String {
        let names = self.chain.iter().map(|&(file, _)| self.source.files[file].name.as_str());
        names.chain([last]).collect::<Vec<_>>().join(" -> ")
    }

    fn within_limit(&self, name: &str, more: usize) -> Result<(), Diagnostic> {
        if self.source.text.len() + more <= SIZE_LIMIT {
            return Ok(());
        }
        let title = format!(
            "the script is larger than 2 MiB, includes counted, at `{}`",
            self.chain_to(name)
        );
        Err(Diagnostic::unnamed(title).help("pass data as arguments, or split the script"))
    }

    fn not_utf8(&mut self, file: usize, byte: u8) -> Diagnostic {
        let File { name, text, .. } = &self.source.files[file];
        let title = format!("`{name}` is not UTF-8: it has the byte 0x{byte:02X}");
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        self.failure(file, at..at + char::REPLACEMENT_CHARACTER.len_utf8(), title)
            .help(format!("save the file as UTF-8; in a string, write this byte as `\\{byte}`"))
    }

    fn failure(&mut self, file: usize, at: Range<usize>, title: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Check::Syntax, title).at(self.source.append(file, at), "")
    }
}

/// Each directive's line, and its path unless it is malformed. Strings and block comments hold none.
fn directives(text: &str) -> Vec<(Range<usize>, Option<String>)> {
    if !text.contains("@include") {
        return Vec::new();
    }
    let directive = |comment: &Comment| {
        let line_start = text[..comment.span.start].trim_end_matches([' ', '\t']);
        let body = text[comment.span.range()].strip_prefix("--")?;
        let rest = body
            .strip_prefix('-')
            .unwrap_or(body)
            .trim_start()
            .strip_prefix("@include")?
            .trim_start();
        // Without a quote it is prose, as in `-- @includes nothing`.
        let quote = rest.chars().next().filter(|&quote| quote == '"' || quote == '\'')?;
        let target = rest[1..].split_once(quote).and_then(|(path, after)| {
            let after = after.trim_start_matches([';', ' ', '\t']);
            (after.is_empty() || after.starts_with("--")).then(|| path.to_owned())
        });
        (line_start.is_empty() || line_start.ends_with('\n'))
            .then_some((line_start.len()..comment.span.end, target))
    };
    lex(text).comments.iter().filter_map(directive).collect()
}

fn true_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Takes `.` and `..` out of a path, for messages.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            other => tidy.push(other),
        }
    }
    tidy
}
