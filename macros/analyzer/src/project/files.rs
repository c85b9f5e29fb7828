//! Reads scripts and manifests.

use std::collections::HashMap;
use std::path::PathBuf;

use super::place::HERE;
use crate::{Loader, PackageReader};

/// The files as one round of checks sees them. A later round needs a new one, to see edited manifests.
pub struct Files<'a> {
    /// Reads Lua files.
    pub loader: Loader<'a>,
    /// Reads manifests.
    pub packages: PackageReader,
}

impl<'a> Files<'a> {
    /// The files as they are saved.
    #[must_use]
    pub fn on_disk() -> Self {
        Self { loader: Loader::new(&HERE), packages: PackageReader::default() }
    }

    /// An editor's texts take the place of the files on disk.
    #[must_use]
    pub fn with_unsaved(texts: &'a HashMap<PathBuf, String>) -> Self {
        Self { loader: Loader { root: &HERE, unsaved: Some(texts) }, ..Self::on_disk() }
    }
}
