//! The options that a package's `Cargo.toml`, and its workspace's, give to every script in it.

mod manifest;
mod settings;

use std::path::{Path, PathBuf};

use crate::Options;
use manifest::Manifest;

/// A Cargo package, as far as its scripts are concerned.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// The folder of its `Cargo.toml`.
    pub root: PathBuf,
    /// What its declarations start from.
    pub options: Options,
    /// The manifests in which an edit could change that.
    pub manifests: Vec<PathBuf>,
}

impl Package {
    /// Reads the package in `root`. Without a `Cargo.toml` there, it has no options.
    ///
    /// # Errors
    /// A message that names the manifest and the key.
    pub fn read(root: &Path) -> Result<Self, String> {
        let mut package = Self { root: root.to_owned(), ..Self::default() };
        let Some(own) = Manifest::in_folder(root)? else { return Ok(package) };
        if let Some(manifest) = own.workspace_root()? {
            manifest.for_workspace.clone()?.apply(&mut package.options);
            package.manifests.push(manifest.path);
        }
        own.for_package?.apply(&mut package.options);
        package.manifests.push(own.path);
        package.manifests.dedup();
        Ok(package)
    }
}
