//! Places in files, the package and the checkout that a file is in, and what messages call it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::{Source, Span, canonical};

/// The working folder.
pub static HERE: LazyLock<PathBuf> = LazyLock::new(|| canonical(Path::new(".")));

/// A stretch of a file. Its ends are a line and a column of characters, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The file's canonical path.
    pub path: PathBuf,
    /// Its first character.
    pub start: (usize, usize),
    /// The character after its last.
    pub end: (usize, usize),
}

impl Place {
    /// The top of a file.
    #[must_use]
    pub fn start_of(path: &Path) -> Self {
        Self { path: path.to_owned(), start: (1, 1), end: (1, 1) }
    }

    /// Where a part of a script is.
    #[must_use]
    pub fn of(span: Span, source: &Source) -> Self {
        let (file, extent) = source.extent(span);
        Self { path: file.path.clone(), start: *extent.start(), end: *extent.end() }
    }
}

/// The nearest folder with a `Cargo.toml`, from `path` upwards.
#[must_use]
pub fn package_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join("Cargo.toml").is_file())
}

/// Whether `folder` is the top of a git checkout.
#[must_use]
pub fn is_checkout(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The top of the innermost git checkout around `path`.
#[must_use]
pub fn checkout_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_checkout(folder))
}

/// A canonical path as the user is shown it: from the working folder, if it lies under that.
#[must_use]
pub fn shown(path: &Path) -> String {
    let below = path.strip_prefix(&*HERE).ok().filter(|below| below.file_name().is_some());
    below.unwrap_or(path).to_string_lossy().into_owned()
}
