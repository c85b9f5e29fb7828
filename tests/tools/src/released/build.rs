//! Builds the released analyzer from the repository's history, in `target/released`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::COMMIT;
use crate::workspace;

const FILES: [&str; 3] = ["Cargo.toml", "Cargo.lock", "macros/analyzer"];

const MANIFEST: &str = "\
[package]
name = 'driver'
edition = '2024'

[dependencies]
redis-script-analyzer.workspace = true
serde_json.workspace = true
";

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).current_dir(workspace()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The program of `driver.rs`, unless this copy of the project lacks the release's commit.
pub(super) fn driver() -> Option<PathBuf> {
    let folder = workspace().join("target/released");
    // A file that is written again would be compiled again.
    let write = |name: &str, text: &str| {
        let path = folder.join(name);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().expect("a file's path")).expect("target/ is writable");
            fs::write(path, text).expect("target/ is writable");
        }
    };
    let names = git(&[&["ls-tree", "-r", "--name-only", COMMIT][..], &FILES].concat())?;
    for name in names.lines() {
        let text = git(&["show", &format!("{COMMIT}:{name}")])?;
        let members = text.lines().find(|line| line.starts_with("members = "));
        write(
            name,
            &members.map_or(text.clone(), |line| text.replace(line, "members = ['driver']")),
        );
    }
    write("driver/Cargo.toml", MANIFEST);
    write("driver/src/main.rs", include_str!("driver.rs"));

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--target-dir", "target"]).current_dir(&folder);
    assert!(cargo.status().expect("Cargo runs").success(), "the released analyzer did not build");
    Some(folder.join("target/debug/driver"))
}
