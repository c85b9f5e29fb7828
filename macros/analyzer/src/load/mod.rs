//! Reads a script, from a file or a Rust string, and the files that it includes.

mod directive;
mod edit;
mod file;
mod include;
mod inline;
mod pieces;
mod source;

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use directive::includes;
pub use edit::LineRun;
pub(crate) use edit::{Edit, Edited};
pub use file::{File, lua_text};
pub use inline::Location;
pub use source::Source;

use crate::Diagnostic;
use include::Expander;

/// The most text that is checked, includes counted.
const SIZE_LIMIT: usize = 2 << 20;

/// Where scripts are read from.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    /// The folder that names are relative to.
    pub root: &'a Path,
    /// An editor's texts, by canonical path. They take the place of the files on disk.
    pub unsaved: Option<&'a HashMap<PathBuf, String>>,
}

/// A script's text, as far as it could be read.
#[derive(Debug)]
pub struct Loaded {
    /// After a failure, it has the part that the failure's message quotes.
    pub source: Source,
    /// Why the text is not whole.
    pub failure: Option<Diagnostic>,
}

impl<'a> Loader<'a> {
    /// One byte more than the largest script, so that a huge file is refused quickly.
    pub const MOST_READ: u64 = SIZE_LIMIT as u64 + 1;

    /// Reads from the disk alone.
    #[must_use]
    pub fn new(root: &'a Path) -> Self {
        Self { root, unsaved: None }
    }

    /// Loads the file `name`.
    #[must_use]
    pub fn file(self, name: &str) -> Loaded {
        let path = self.root.join(name);
        match self.read(&canonical(&path)) {
            Ok(bytes) => self.bytes(name, &bytes),
            Err(error) => {
                let failure = Diagnostic::unnamed(format!("cannot read `{name}`: {error}"))
                    .note(format!("tried `{}`", path.display()))
                    .help(
                        "the path is relative to the folder that holds the package's `Cargo.toml`",
                    );
                Loaded { source: Source::default(), failure: Some(failure) }
            }
        }
    }

    /// Loads `bytes` as if they were the file `name`.
    #[must_use]
    pub fn bytes(self, name: &str, bytes: &[u8]) -> Loaded {
        Expander::new(self).expand(File::new(name.to_owned(), self.root.join(name), bytes))
    }

    /// Loads the Rust string literal that stands at `at`, spelled with its quotes and escapes.
    #[must_use]
    pub fn inline(self, literal: &str, at: Location) -> Loaded {
        let (file, line_ends) = inline::read(literal, at, self.root);
        let mut loaded = Expander::new(self).expand(file);
        if loaded.source.files.len() == 1 {
            loaded.source.line_ends = line_ends;
        }
        loaded
    }

    /// Reads the file at a canonical path, up to [`Self::MOST_READ`].
    ///
    /// # Errors
    /// When that is no regular file that can be read.
    pub fn read(self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(text) = self.unsaved.and_then(|unsaved| unsaved.get(path)) {
            return Ok(text.clone().into_bytes());
        }
        // Opening a named pipe would wait for a writer.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes =
            Vec::with_capacity(metadata.len().min(Self::MOST_READ).try_into().unwrap_or(0));
        fs::File::open(path)?.take(Self::MOST_READ).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// A file's path without links and `..`. The file need not exist: an editor may not have saved it yet.
#[must_use]
pub fn canonical(path: &Path) -> PathBuf {
    let by_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(by_folder).unwrap_or_else(|| path.to_owned())
}
