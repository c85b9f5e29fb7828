//! Reads scripts and manifests.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::place::HERE;
use crate::{KeyUsage, Loader, PackageReader};

/// The files as one round of checks sees them. A later round needs a new one, to see edited manifests.
pub struct Files<'a> {
    /// Reads Lua files.
    pub loader: Loader<'a>,
    /// Reads manifests.
    pub packages: PackageReader,
    /// What each block's scripts do with their keys, by the address of its list of scripts. Without this cache,
    /// each method would check all the others again.
    pub(super) blocks: Mutex<HashMap<usize, Arc<OnceLock<BlockUsage>>>>,
}

/// The name of each script of a block, and what it does with its keys.
type BlockUsage = Vec<(String, KeyUsage)>;

impl<'a> Files<'a> {
    /// The files as they are saved.
    #[must_use]
    pub fn on_disk() -> Self {
        Self {
            loader: Loader::new(&HERE),
            packages: PackageReader::default(),
            blocks: Mutex::default(),
        }
    }

    /// An editor's texts take the place of the files on disk.
    #[must_use]
    pub fn with_unsaved(texts: &'a HashMap<PathBuf, String>) -> Self {
        Self { loader: Loader { root: &HERE, unsaved: Some(texts) }, ..Self::on_disk() }
    }
}
