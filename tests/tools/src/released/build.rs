//! Builds a released analyzer from the repository's history, in `target/released`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::{MissingHistory, Release};
use crate::workspace;

const FILES: [&str; 3] = ["Cargo.toml", "Cargo.lock", "macros/analyzer"];

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).current_dir(workspace()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The program of `driver.rs`, built against `release`.
pub(super) fn driver(release: Release) -> Result<PathBuf, MissingHistory> {
    let Release { commit, set } = release;
    let (root, name) = (workspace().join("target/released"), format!("driver-{commit}"));
    let folder = root.join(commit);
    // A file that is written again would be compiled again.
    let write = |name: &str, text: &str| {
        let path = folder.join(name);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().expect("a file's path")).expect("target/ is writable");
            fs::write(path, text).expect("target/ is writable");
        }
    };
    let git = |arguments: &[&str]| git(arguments).ok_or(MissingHistory(commit));
    for file in git(&[&["ls-tree", "-r", "--name-only", commit][..], &FILES].concat())?.lines() {
        let text = git(&["show", &format!("{commit}:{file}")])?;
        write(file, &if file == "Cargo.toml" { workspace_manifest(&text, release) } else { text });
    }
    write("driver/Cargo.toml", &driver_manifest(&name));
    write("driver/src/main.rs", include_str!("driver.rs"));

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--target-dir"]).arg(&root).current_dir(&folder);
    cargo.args((set as u8 > 1).then_some("--features=second"));
    assert!(cargo.status().expect("Cargo runs").success(), "{commit} did not build");
    Ok(root.join("debug").join(name))
}

/// Makes the driver the only member. The releases share a target folder, where Cargo would take two analyzers of
/// the same version for one, so each gets its own.
fn workspace_manifest(released: &str, release: Release) -> String {
    let lines = released.lines().filter(|line| !line.starts_with("default-members = "));
    let lines = lines
        .map(|line| if line.starts_with("members = ") { "members = ['driver']" } else { line });
    lines.collect::<Vec<_>>().join("\n").replace("0.1.0\"", &format!("0.0.{}\"", release.set as u8))
}

fn driver_manifest(name: &str) -> String {
    format!(
        "[package]
        name = '{name}'
        edition = '2024'

        [features]
        second = []

        [dependencies]
        redis-script-analyzer.workspace = true
        serde_json.workspace = true"
    )
}
