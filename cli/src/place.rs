//! Places in files, the package and the checkout that a file is in, and what messages call it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use redis_script_analyzer::{Source, Span, canonical};

/// The working folder.
pub(crate) static HERE: LazyLock<PathBuf> = LazyLock::new(|| canonical(Path::new(".")));

/// A stretch of a file. Its ends are a line and a column of characters, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    /// The file's canonical path.
    pub(crate) path: PathBuf,
    pub(crate) start: (usize, usize),
    pub(crate) end: (usize, usize),
}

impl Place {
    pub(crate) fn start_of(path: &Path) -> Self {
        Self { path: path.to_owned(), start: (1, 1), end: (1, 1) }
    }

    pub(crate) fn of(span: Span, source: &Source) -> Self {
        let (file, extent) = source.extent(span);
        Self { path: file.path.clone(), start: *extent.start(), end: *extent.end() }
    }
}

/// The nearest folder with a `Cargo.toml`, from `path` upwards.
pub(crate) fn package_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join("Cargo.toml").is_file())
}

/// Whether `folder` is the top of a git checkout.
pub(crate) fn is_checkout(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The top of the innermost git checkout around `path`.
pub(crate) fn checkout_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_checkout(folder))
}

/// A canonical path as the user is shown it: from the working folder, if it lies under that.
pub(crate) fn shown(path: &Path) -> String {
    let below = path.strip_prefix(&*HERE).ok().filter(|below| below.file_name().is_some());
    below.unwrap_or(path).to_string_lossy().into_owned()
}
