//! The program, run as its users run it.

mod build;
mod check;
mod coverage;
mod editor;
mod half_typed;
mod header;
mod lsp;
mod names;
mod project;
mod protocol;
mod sent;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_redis-script");
const MANIFEST: &str = "[package]\nname = 'app'\n";
/// One error, `unknown_command`, at 1:19.
const MISSPELT: &str = "return redis.call('GETT', KEYS[1])\n";

/// A temporary folder with these paths and texts, inside another so that it has no neighbours.
struct Folder(TempDir);

impl Folder {
    fn of(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::create_dir(folder.path("")).unwrap();
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().canonicalize().unwrap().join("project").join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn run(&self, words: &str) -> Run {
        run_in(&self.path(""), words, "")
    }

    /// Each finding of `check WORDS`, as `file:line:column level check`.
    fn findings(&self, words: &str) -> Vec<String> {
        self.run(&format!("check --format json {words}")).findings()
    }
}

#[derive(Debug)]
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn of(Output { status, stdout, stderr }: Output) -> Self {
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code().unwrap(), out, err }
    }

    fn objects(&self) -> impl Iterator<Item = Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap())
    }

    fn findings(&self) -> Vec<String> {
        let describe = |it: Value| {
            let [file, level, check] =
                ["file", "level", "check"].map(|key| it[key].as_str().unwrap_or("-"));
            format!("{file}:{}:{} {level} {check}", it["line"], it["column"])
        };
        self.objects().map(describe).collect()
    }
}

fn program(folder: &Path, words: &str) -> Command {
    let mut program = Command::new(PROGRAM);
    program.args(words.split_whitespace()).current_dir(folder).env_remove("CLICOLOR_FORCE");
    program.env_remove("GITHUB_WORKSPACE");
    program.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    program
}

fn run_in(folder: &Path, words: &str, input: &str) -> Run {
    let mut child = program(folder, words).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    Run::of(child.wait_with_output().unwrap())
}
