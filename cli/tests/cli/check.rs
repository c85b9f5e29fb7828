//! `check`: its flags, its formats, and input that is no good.

use std::io::Write;
use std::process::Command;

use serde_json::json;

use crate::{Folder, MANIFEST, MISSPELT, program, run_in};

const UNDECLARED_KEY: &str = "return redis.call('GET', 'a')\n";

#[test]
fn a_person_gets_excerpts_and_a_count() {
    let folder =
        Folder::of(&[("b.lua", UNDECLARED_KEY), ("a.lua", MISSPELT), ("c.lua", "return ARGV")]);
    let run = folder.run("check");
    let start = "\
error[unknown_command]: no supported server has the command `GETT`
 --> a.lua:1:19
  |
1 | return redis.call('GETT', KEYS[1])
  |                   ^^^^^^ unknown command
";
    assert!(
        run.out.starts_with(start) && run.out.contains("\nwarning[undeclared_key]"),
        "{}",
        run.out
    );
    assert!(run.out.contains("not checked in 2 scripts without a header"), "{}", run.out);
    assert!(run.out.ends_with("\nchecked 3 files: 1 error, 1 warning\n"), "{}", run.out);
    assert_eq!((run.status, &*run.err), (1, ""));
    assert_eq!(folder.run("check c.lua b.lua ./a.lua a.lua").out, run.out);
    assert_eq!(folder.run("check b.lua").status, 0);
}

#[test]
fn colour_is_for_terminals() {
    let folder = Folder::of(&[("a.lua", MISSPELT)]);
    assert!(!folder.run("check").out.contains('\x1b'));
    let mut forced = program(&folder.path(""), "check");
    let forced = forced.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(forced.stdout.contains(&0x1b));
}

#[test]
fn json_is_an_object_a_line() {
    let folder = Folder::of(&[]);
    let run =
        run_in(&folder.path(""), "check --format json -", &format!("\u{feff}--[[é😀]] {MISSPELT}"));
    let expected = json!({
        "file": "<stdin>", "line": 1, "column": 28, "level": "error", "check": "unknown_command",
        "message": "no supported server has the command `GETT`",
    });
    assert_eq!(run.objects().collect::<Vec<_>>(), [expected]);
}

#[test]
fn github_gets_a_scripts_text_as_text() {
    let folder = Folder::of(&[("a,b:c\n::d.lua", r"return redis.call('x\n::stop%0A\r')")]);
    let run = folder.run("check --format github");
    let start =
        "::error file=a%2Cb%3Ac%0A%3A%3Ad.lua,line=1,col=19,endColumn=35,title=unknown_command::";
    assert!(run.out.starts_with(start) && run.out.contains("`x%0A::stop%250A%0D`"), "{}", run.out);
    assert_eq!((run.out.lines().count(), &*run.err), (1, "checked 1 file: 1 error, 0 warnings\n"));
}

#[test]
fn the_macros_options_are_flags_and_the_last_level_wins() {
    let folder = Folder::of(&[
        ("key.lua", UNDECLARED_KEY),
        ("new.lua", "return redis.call('EXPIRETIME', KEYS[2])"),
    ]);
    for (words, expected) in [
        ("key.lua", &["key.lua:1:26 warning undeclared_key"][..]),
        ("key.lua --cluster", &["key.lua:1:26 error undeclared_key"]),
        ("--cluster=false key.lua", &["key.lua:1:26 warning undeclared_key"]),
        ("key.lua --deny warnings", &["key.lua:1:26 error undeclared_key"]),
        ("key.lua --deny undeclared_key --allow scan,undeclared_key", &[]),
        (
            "key.lua --allow undeclared_key --warn undeclared_key",
            &["key.lua:1:26 warning undeclared_key"],
        ),
        ("new.lua --checks 2", &[]),
        ("new.lua --redis 6.2", &["new.lua:1:19 error version"]),
        ("new.lua --numkeys 2", &[]),
        ("new.lua --numkeys 1", &["new.lua:1:33 error numkeys"]),
    ] {
        assert_eq!(folder.findings(words), expected, "{words}");
    }
    for (words, why) in [
        ("--allow unsued", "did you mean `unused`"),
        ("--allow syntax", "always an error"),
        ("--redis 5", "oldest supported"),
        ("--checks 4", "sets of checks 1, 2 and 3"),
    ] {
        let run = folder.run(&format!("check {words}"));
        assert!(run.status == 2 && run.err.contains(why), "{run:?}");
    }
}

#[test]
fn a_bad_file_is_named_and_the_others_are_still_checked() {
    let folder = Folder::of(&[("good.lua", MISSPELT)]);
    folder.write("binary.lua", b"\x1bLuaQ\0\xff\xfe");
    folder.write("huge.lua", "return KEYS[1]".to_owned() + &" ".repeat(3 << 20));
    folder
        .write("utf16.lua", MISSPELT.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(Command::new("mkfifo").arg(folder.path("pipe.lua")).status().unwrap().success());
    std::os::unix::fs::symlink("nowhere", folder.path("link.lua")).unwrap();

    let run = folder.run("check --format json . missing.lua");
    let said: Vec<_> =
        run.objects().map(|it| format!("{} {}", it["file"], it["message"])).collect();
    let expected = [
        ("binary.lua", "is not UTF-8"),
        ("good.lua", "GETT"),
        ("huge.lua", "larger than 2 MiB"),
        ("link.lua", "cannot read"),
        ("missing.lua", "cannot read"),
        ("pipe.lua", "not a regular file"),
        ("utf16.lua", "U+0000"),
    ];
    assert_eq!((run.status, said.len()), (2, expected.len()), "{said:#?}");
    for (line, (file, why)) in said.iter().zip(expected) {
        assert!(line.starts_with(&format!("\"{file}\"")) && line.contains(why), "{said:#?}");
    }
    assert!(folder.run("check . missing.lua").out.contains("--> huge.lua:1:1"));
}

#[test]
fn checking_nothing_fails_and_says_so() {
    let folder = Folder::of(&[
        ("other/init.lua", "vim.opt.number = true"),
        ("ignored/.gitignore", "*"),
        ("ignored/a.lua", MISSPELT),
        ("hidden/.scripts/a.lua", MISSPELT),
        ("empty/README", ""),
        ("app/Cargo.toml", MANIFEST),
        ("app/src/lib.rs", "fn main() {}"),
    ]);
    for path in ["", "other", "ignored", "hidden", "empty", "app", "app/Cargo.toml"] {
        let run = folder.run(&format!("check {path}"));
        assert!(run.status == 2 && run.out.ends_with("no Redis script to check\n"), "{run:?}");
    }
    assert!(folder.run("check other").out.contains("skipped 1 Lua file"));
    assert!(folder.run("check --format json").err.ends_with("no Redis script to check\n"));
    let run = folder.run("check -");
    assert!(run.status == 2 && run.out.contains("`<stdin>`: it is empty"), "{run:?}");
    assert_eq!(folder.run("check app/src/lib.rs").status, 0);
}

#[test]
fn github_gets_paths_from_the_top_of_the_repository() {
    let folder = Folder::of(&[
        ("repo/.git/HEAD", ""),
        ("repo/app/a.lua", MISSPELT),
        ("repo/lib/b.lua", MISSPELT),
        ("repo/module/.git", ""),
        ("repo/module/c.lua", MISSPELT),
        ("unpacked/app/d.lua", MISSPELT),
    ]);
    for (workspace, here, path, expected) in [
        (None, "repo/app", ".", "app/a.lua"),
        (None, "repo/app", "../lib", "lib/b.lua"),
        (None, "", "repo/app", "app/a.lua"),
        (Some(""), "repo/app", ".", "app/a.lua"),
        (Some("repo"), "repo/module", ".", "module/c.lua"),
        (Some("unpacked"), "unpacked/app", ".", "app/d.lua"),
    ] {
        let mut check = program(&folder.path(here), &format!("check --format github {path}"));
        check.envs(workspace.map(|it| ("GITHUB_WORKSPACE", folder.path(it))));
        let out = String::from_utf8(check.output().unwrap().stdout).unwrap();
        assert!(out.starts_with(&format!("::error file={expected},")), "{expected}: {out}");
    }
}

#[test]
fn an_excerpt_of_a_long_line_has_the_right_column_and_code() {
    let (before, after) = ("é".repeat(3001), "一".repeat(3001));
    let script = format!("--[[{before}]] {} --{after}", MISSPELT.trim());
    let out = Folder::of(&[("a.lua", &script)]).run("check").out;
    assert!(out.contains(" --> a.lua:1:3027\n"), "{out}");
    let column = |text| out.lines().find_map(|it| Some(it.split_once(text)?.0.chars().count()));
    assert_eq!(column("'GETT'").unwrap(), column("^^^^^^ unknown command").unwrap(), "{out}");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::of(&[]);
    let mut child = program(&folder.path(""), "check -").spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"return 1").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_examples_in_the_help_run() {
    let folder = Folder::of(&[("a.lua", "return redis.call('GET', KEYS[1])")]);
    let help = folder.run("--help").out;
    let examples: Vec<_> =
        help.lines().filter_map(|line| line.strip_prefix("  redis-script ")).collect();
    assert_eq!(examples.len(), 8, "{help}");
    // The last two need a Cargo package, and have tests of their own.
    for example in &examples[..6] {
        let words = example.split("  ").next().unwrap().split('<').next().unwrap();
        let input = if example.contains('<') { "return 1" } else { "" };
        assert_eq!(run_in(&folder.path(""), words, input).status, 0, "{example}");
    }
}

#[test]
fn verbose_says_where_the_analysis_gave_up() {
    let folder = Folder::of(&[("a.lua", "local n = 1\nreturn redis.call(ARGV[n])\n")]);
    let (quiet, verbose) = (folder.run("check"), folder.run("check --verbose"));
    assert!(verbose.err.starts_with("a.lua:2:8: not followed: this command"), "{}", verbose.err);
    assert_eq!((&*quiet.err, quiet.out, quiet.status), ("", verbose.out, verbose.status));
}
