//! The options that a package's `Cargo.toml`, and its workspace's, give to every script in it.

mod manifest;
mod settings;

use std::path::{Path, PathBuf};

use crate::Options;
use manifest::Manifests;

/// A Cargo package, as far as its scripts are concerned.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// The folder of its `Cargo.toml`.
    pub root: PathBuf,
    /// The manifests' options, which a declaration may override.
    pub options: Options,
    /// The manifests that were read for them: the workspace's, if there is one, and then its own.
    pub manifests: Vec<PathBuf>,
}

impl Package {
    /// Reads the package in `root`. Without a `Cargo.toml` there, it has no options.
    ///
    /// # Errors
    /// A message that names the manifest and the key.
    pub fn read(root: &Path) -> Result<Self, String> {
        PackageReader::default().read(root)
    }
}

/// Reads many packages, and each manifest only once. It does not see later edits.
#[derive(Default)]
pub struct PackageReader(Manifests);

impl PackageReader {
    /// Does what [`Package::read`] does.
    ///
    /// # Errors
    /// A message that names the manifest and the key.
    pub fn read(&self, root: &Path) -> Result<Package, String> {
        let mut package = Package { root: root.to_owned(), ..Package::default() };
        let Some(own) = self.0.in_folder(root)? else { return Ok(package) };
        if let Some(manifest) = self.0.workspace_of(&own)? {
            manifest.for_workspace.clone()?.apply(&mut package.options);
            package.manifests.push(manifest.path.clone());
        }
        own.for_package.clone()?.apply(&mut package.options);
        package.manifests.push(own.path.clone());
        package.manifests.dedup();
        Ok(package)
    }
}
