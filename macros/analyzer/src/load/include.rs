//! Expands `--- @include "path"`.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::directive::directives;
use super::{File, Loaded, Loader, SIZE_LIMIT, Source, canonical};
use crate::Diagnostic;

const DEPTH_LIMIT: usize = 100;

pub(super) struct Expander<'a> {
    loader: Loader<'a>,
    source: Source,
    /// The files being expanded, outermost first: each one's index in `source.files`, and its canonical path.
    chain: Vec<(usize, PathBuf)>,
    /// The files that are in the text already. Each is included only once.
    done: HashSet<PathBuf>,
    /// The first file with a shebang, and that line's length.
    shebang: Option<(usize, usize)>,
}

impl<'a> Expander<'a> {
    pub(super) fn new(loader: Loader<'a>) -> Self {
        let (source, done) = Default::default();
        Self { loader, source, chain: Vec::new(), done, shebang: None }
    }

    pub(super) fn expand(mut self, file: File) -> Loaded {
        let path = canonical(&file.path);
        let failure = self.add(file, path).err();
        // An included file's shebang moves to line 1, the only place where the server takes it.
        if let (Some((file, length)), None) = (self.shebang, &failure)
            && !self.source.text.starts_with("#!")
        {
            self.source.prepend(file, length);
        }
        Loaded { source: self.source, failure }
    }

    /// Appends a file's text with its includes in place.
    fn add(&mut self, new: File, path: PathBuf) -> Result<(), Diagnostic> {
        self.within_limit(&new.name, new.size)?;
        let (file, bad_byte) = (self.source.files.len(), new.bad_byte);
        self.chain.push((file, path));
        self.source.files.push(new);
        if let Some(byte) = bad_byte {
            return Err(self.not_utf8(file, byte));
        }

        let mut copied = self.take_shebang(file)?;
        for (line, target) in directives(&self.source.files[file].text) {
            self.source.append(file, copied..line.start);
            copied = line.end;
            let before = self.source.text.len();
            self.include(file, line, target)?;
            // If the included text ends its last line, the directive's line end would add a blank one.
            if self.source.text[before..].ends_with('\n') {
                copied = self.source.files[file].text.len().min(copied + 1);
            }
        }
        self.source.append(file, copied..self.source.files[file].text.len());
        self.done.extend(self.chain.pop().map(|(_, path)| path));
        self.within_limit(&self.source.files[file].name, 0)
    }

    /// Remembers the file's shebang, and returns how many bytes to skip: that line, unless it comes first anyway.
    fn take_shebang(&mut self, file: usize) -> Result<usize, Diagnostic> {
        let text = &self.source.files[file].text;
        let Some(end) = text.starts_with("#!").then(|| text.find('\n')).flatten() else {
            return Ok(0);
        };
        let (first, length) = *self.shebang.get_or_insert((file, end + 1));
        let earlier = &self.source.files[first].text[..length];
        if !earlier.split_whitespace().eq(text[..end].split_whitespace()) {
            let earlier = self.source.append(first, 0..length - 1);
            return Err(self
                .failure(file, 0..end, "the script has two different shebangs")
                .at(earlier, "the first")
                .help(
                    "make them the same, or remove one: an included file's counts for the script",
                ));
        }
        Ok(if self.source.text.is_empty() { 0 } else { end + 1 })
    }

    fn include(
        &mut self,
        from: usize,
        line: Range<usize>,
        target: Option<String>,
    ) -> Result<(), Diagnostic> {
        let Some(target) = target else {
            return Err(self
                .failure(from, line, "this `@include` is malformed")
                .help("write `--- @include \"path\"`, with nothing after it"));
        };
        let relative = self.source.files[from].folder().join(&target);
        let written = self.loader.root.join(&relative);
        let path = canonical(&written);
        if self.done.contains(&path) {
            return Ok(());
        }
        let tidied = tidy(&relative);
        // `link/../a.lua` is not `a.lua` when `link` is a symbolic link.
        let is_same = tidied == relative || canonical(&self.loader.root.join(&tidied)) == path;
        let name = if is_same { tidied } else { relative }.to_string_lossy().into_owned();

        if self.chain.iter().any(|(_, open)| *open == path) {
            return Err(self
                .failure(from, line, format!("`{name}` includes itself"))
                .note(format!("included as {}", self.chain_to(&name)))
                .help("move what both files need into a third one"));
        }
        if self.chain.len() == DEPTH_LIMIT {
            let title = format!("includes nest more than {DEPTH_LIMIT} deep");
            return Err(self.failure(from, line, title));
        }
        match self.loader.read(&path) {
            Ok(bytes) => {
                let named = self.loader.root.join(&name);
                self.add(File::new(name, named, &bytes), path)
            }
            Err(error) => Err(self
                .failure(from, line, format!("cannot read `{name}`: {error}"))
                .note(format!("tried `{}`", written.display()))
                .note(format!("included as {}", self.chain_to(&name)))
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
        let chain = self.chain_to(name);
        let title = format!("the script is larger than 2 MiB, includes counted, at `{chain}`");
        Err(Diagnostic::unnamed(title).help("pass data as arguments, or split the script"))
    }

    fn not_utf8(&mut self, file: usize, byte: u8) -> Diagnostic {
        let File { name, text, .. } = &self.source.files[file];
        let title = format!("`{name}` is not UTF-8: it has the byte 0x{byte:02X}");
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        self.failure(file, at..at + char::REPLACEMENT_CHARACTER.len_utf8(), title)
            .help(format!("save the file as UTF-8; in a string, write this byte as `\\{byte}`"))
    }

    /// A message can quote only the joined text, so this first appends the place to it.
    fn failure(&mut self, file: usize, at: Range<usize>, title: impl Into<String>) -> Diagnostic {
        Diagnostic::syntax(self.source.append(file, at), title)
    }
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
