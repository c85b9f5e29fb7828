//! Reads scripts and manifests.

use std::collections::HashMap;
use std::path::PathBuf;

use redis_script_analyzer::{Loader, PackageReader};

use crate::place::HERE;

/// The files as one round of checks sees them. A later round needs a new one, to see edited manifests.
pub(crate) struct Files<'a> {
    pub(crate) loader: Loader<'a>,
    pub(crate) packages: PackageReader,
}

impl<'a> Files<'a> {
    pub(crate) fn on_disk() -> Self {
        Self { loader: Loader::new(&HERE), packages: PackageReader::default() }
    }

    /// An editor's texts take the place of the files on disk.
    pub(crate) fn with_unsaved(texts: &'a HashMap<PathBuf, String>) -> Self {
        Self { loader: Loader { root: &HERE, unsaved: Some(texts) }, ..Self::on_disk() }
    }
}
