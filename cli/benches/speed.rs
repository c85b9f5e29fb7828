//! How fast the program checks 1,000 files, and answers an edit, and how its time grows with its input.
//!
//! `SCRIPTS` names a folder of scripts; without it, they are this repository's. Copies of the folder
//! make up the number. `luacheck` and `selene` are measured too, if they are on the `PATH`.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/cli/editor.rs"]
mod editor;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use editor::Editor;
use redis_script_analyzer::project::is_lua;
use redis_script_tests::app::workspace;
use redis_script_tests::measure::{long_script, row, seconds};
use serde_json::json;

const FILES: usize = 1000;
const GLOBALS: [&str; 7] = ["redis", "KEYS", "ARGV", "cjson", "cmsgpack", "struct", "bit"];

/// Returns how many files it wrote, and how many of them are distinct.
fn copy_scripts(from: &Path, to: &Path) -> (usize, usize) {
    let walk = ignore::WalkBuilder::new(from).build().flatten().map(ignore::DirEntry::into_path);
    let files: Vec<_> = walk.filter(|path| is_lua(path) && path.is_file()).collect();
    let copies = FILES.div_ceil(files.len());
    for (copy, file) in (0..copies).flat_map(|copy| files.iter().map(move |file| (copy, file))) {
        let path = to.join(copy.to_string()).join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(file, path).unwrap();
    }
    (copies * files.len(), files.len())
}

/// Tells `selene` of Redis's globals, as the flags tell `luacheck`.
fn configure_selene(folder: &Path) {
    let globals = GLOBALS.map(|name| format!("  {name}: {{any: true}}\n")).concat();
    fs::write(folder.join("redis.yml"), format!("base: lua51\nglobals:\n{globals}")).unwrap();
    fs::write(folder.join("selene.toml"), "std = 'redis'").unwrap();
}

fn checking(folder: &Path) {
    let scripts =
        env::var_os("SCRIPTS").map_or_else(|| workspace().join("examples"), PathBuf::from);
    let (files, distinct) = copy_scripts(&scripts, folder);
    configure_selene(folder);
    let run = |words: &[&str]| {
        let mut command = Command::new(words[0]);
        let status =
            command.args(&words[1..]).current_dir(folder).stdout(Stdio::null()).status()?;
        // Each exits with up to 2 for what it finds in the files.
        assert!(matches!(status.code(), Some(0..=2)), "{words:?}: {status}");
        std::io::Result::Ok(())
    };
    let mut ours = || run(&[env!("CARGO_BIN_EXE_redis-script"), "check"]).unwrap();
    let measure = format!("`check` of {files} files, {distinct} of them distinct");
    row(&format!("{measure}, beside its goal"), [seconds(5, [&mut ours])[0], 1.0], "s");
    let luacheck =
        [&["luacheck", ".", "--no-cache", "--std=lua51", "--globals"][..], &GLOBALS].concat();
    for other in [&luacheck[..], &["selene", "."]] {
        if run(&[other[0], "--version"]).is_ok() {
            let times = seconds(9, [&mut ours, &mut || run(other).unwrap()]);
            row(&format!("{measure}, beside `{}`", other[0]), times, "s");
        } else {
            println!("SKIPPED {}: it is not installed", other[0]);
        }
    }
}

fn editing(folder: &Path) {
    let (mut editor, sound) = (Editor::start(folder), long_script(1000));
    let mut texts = [sound.replacen("ZADD", "ZADDD", 1), sound.clone()].into_iter().cycle();
    editor.open("a.lua", &sound);
    assert_eq!(editor.shown("a.lua"), [""; 0]);
    let mut edit = || {
        let text = texts.next().unwrap();
        editor.change("a.lua", &text);
        assert_eq!(editor.shown("a.lua").is_empty(), text == sound);
    };
    let [time] = seconds(101, [&mut edit]);
    row("`lsp` answers an edit of 1,000 lines, beside its goal", [time * 1e3, 50.0], "ms");
}

/// Prepares work of some size in an empty folder.
type Case = fn(&Path, usize) -> Box<dyn FnMut()>;

/// A statement with one finding.
const MISSPELT: &str = "redis.call('GETT', KEYS[1], 'é')";

fn check_in(folder: &Path) -> Box<dyn FnMut()> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_redis-script"));
    command.arg("check").current_dir(folder).stdout(Stdio::null());
    Box::new(move || assert_eq!(command.status().unwrap().code(), Some(1)))
}

fn findings_on_one_line(folder: &Path, count: usize) -> Box<dyn FnMut()> {
    fs::write(folder.join("a.lua"), format!("{MISSPELT} ").repeat(count)).unwrap();
    check_in(folder)
}

fn workspace_members(folder: &Path, count: usize) -> Box<dyn FnMut()> {
    let members: Vec<_> = (0..count).map(|index| format!("member{index}")).collect();
    fs::write(folder.join("Cargo.toml"), format!("[workspace]\nmembers = {members:?}")).unwrap();
    for member in members.iter().map(|name| folder.join(name)) {
        fs::create_dir(&member).unwrap();
        fs::write(member.join("Cargo.toml"), "[package]").unwrap();
        fs::write(member.join("lib.rs"), "#[redis_script] fn a() { \"return x\" }").unwrap();
    }
    check_in(folder)
}

/// Opens `text`, and asks about all of it or about the start of its second line.
fn request(folder: &Path, method: &'static str, text: &str) -> Box<dyn FnMut()> {
    let mut editor = Editor::start(folder);
    editor.open("a.lua", text);
    editor.shown("a.lua");
    let [start, position, end] =
        [0, 1, text.lines().count()].map(|line| json!({ "line": line, "character": 8 }));
    let params = json!({
        "textDocument": { "uri": editor.uri("a.lua") },
        "position": position,
        "range": { "start": start, "end": end },
        "context": { "diagnostics": [] },
    });
    Box::new(move || assert!(!editor.request(method, params.clone()).unwrap().is_null()))
}

fn actions_for_a_file(folder: &Path, count: usize) -> Box<dyn FnMut()> {
    request(folder, "textDocument/codeAction", &format!("{MISSPELT}\n").repeat(count))
}

fn hover_on_a_long_line(folder: &Path, count: usize) -> Box<dyn FnMut()> {
    let text = format!("-- KEYS[1] key\nreturn {{{}}}", "KEYS[1], '😀', ".repeat(count));
    request(folder, "textDocument/hover", &text)
}

/// A ratio of 10 is linear growth.
fn growth() {
    let cases: [(&str, Case); 4] = [
        ("`check` of findings on one line", findings_on_one_line),
        ("`check` of a workspace's members", workspace_members),
        ("`lsp` lists the fixes of a file's findings", actions_for_a_file),
        ("`lsp` answers a hover among keys on one line", hover_on_a_long_line),
    ];
    for (measure, case) in cases {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let (mut large, mut small) = (case(folders[0].path(), 3000), case(folders[1].path(), 300));
        let times = seconds(5, [&mut *large, &mut *small]).map(|time| time * 1e3);
        row(&format!("{measure}: 3,000 beside 300"), times, "ms");
    }
}

fn main() {
    checking(tempfile::tempdir().unwrap().path());
    editing(tempfile::tempdir().unwrap().path());
    growth();
}
