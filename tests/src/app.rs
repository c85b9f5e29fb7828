//! An application outside the workspace, built by Cargo as a user's would be.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// The checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is in the workspace")
}

/// Runs Cargo without the network, and returns what it printed or, on a failure, its errors.
///
/// # Errors
/// When Cargo fails.
pub fn cargo(folder: &Path, target: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["--offline", "--quiet"]).args(arguments).current_dir(folder);
    let output = cargo.env("CARGO_TARGET_DIR", target).output().expect("Cargo runs");
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

/// A package named `app` in a temporary folder.
pub struct App {
    folder: TempDir,
    /// Where it is built.
    pub target: PathBuf,
}

impl App {
    /// `dependencies` follows one on `redis`. Versions are the workspace's.
    pub fn new(edition: u16, dependencies: &str, target: PathBuf) -> Self {
        let app = Self { folder: TempDir::new().expect("a temporary folder"), target };
        let manifest = format!(
            "[package]\nname = 'app'\nedition = '{edition}'\n[workspace]\n[dependencies]\n\
             redis = {{ version = '1', default-features = false }}\n{dependencies}"
        );
        app.write("Cargo.toml", &manifest);
        app.copy("Cargo.lock", "Cargo.lock");
        app
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Creates or replaces a file.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.folder().join(path);
        fs::create_dir_all(path.parent().expect("a file's path")).expect("a folder");
        fs::write(path, text).expect("a file");
    }

    /// Copies a file from the workspace.
    pub fn copy(&self, from: &str, to: &str) {
        self.write(to, &fs::read_to_string(workspace().join(from)).expect("a text file"));
    }

    /// Runs [`cargo`] on it.
    ///
    /// # Errors
    /// When Cargo fails.
    pub fn cargo(&self, arguments: &[&str]) -> Result<String, String> {
        cargo(self.folder(), &self.target, arguments)
    }
}
