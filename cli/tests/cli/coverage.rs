//! `coverage`, with `redis-cli` as the tests' client.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use redis_script_testkit::Server;
use test_servers::{Program, Release, rerun, wait_until};

use crate::{Folder, MANIFEST, PROGRAM, Run, program};

/// `send NAME WORDS…` runs a script, and `cli` any command.
const HELPERS: &str = r#"
cli() { "$CLI" -u "$REDIS_URL" "$@"; }
send() { file=$(mktemp ./XXXXXX); "$PROGRAM" expand "$1" > $file; shift; cli --eval $file "$@"; }
"#;

const GRADE: &str = "\
local n = tonumber(ARGV[1]) or 0
if n > 1 then
    n = n and 2
elseif n == 1 then
    redis.call('LPOP')
    n = 3
end
for _ = 1, n do
    n = n + 1
end
local function unused() return n end
return n
";

fn command(folder: &Folder, flags: &str, tests: &str) -> Command {
    let mut command = program(&folder.path(""), &format!("coverage {flags} -- sh -c"));
    command.arg(format!("{HELPERS}{tests}"));
    command.env("CLI", Program::newest().cli()).env("PROGRAM", PROGRAM);
    command
}

fn measure(folder: &Folder, flags: &str, tests: &str) -> Run {
    Run::of(command(folder, flags, tests).output().unwrap())
}

/// The records of one kind that the file `lcov` has for a file.
fn records(folder: &Folder, file: &str, kind: &str) -> String {
    let text = fs::read_to_string(folder.path("lcov")).unwrap();
    let (_, own) = text.split_once(&format!("SF:{}\n", folder.path(file).display())).unwrap();
    let own = own.lines().take_while(|line| *line != "end_of_record");
    own.filter_map(|line| line.strip_prefix(kind)?.strip_prefix(':')).collect::<Vec<_>>().join(" ")
}

#[test]
fn scripts_that_the_server_cannot_tell_apart_get_a_note() {
    let folder = Folder::of(&[("a.lua", "return KEYS[1]"), ("b.lua", "return KEYS[1]")]);
    let run = measure(&folder, "", "send a.lua key > out");
    assert!(run.err.contains("a.lua:1 and b.lua:1 are sent as one text"), "{}", run.err);
}

#[test]
fn lines_and_branches_are_counted_up_to_an_error() {
    let folder = Folder::of(&[("grade.lua", GRADE), ("idle.lua", "return KEYS[1]")]);
    // A client of another language sends a file as it is.
    folder.write("grade.lua", GRADE.replace('\n', "\r\n"));
    let tests = "cli --eval grade.lua , 5 & send grade.lua , 7 & send grade.lua , 1 & wait";
    let run =
        measure(&folder, "--lcov lcov", &format!("({tests}) > out; cli EVAL 'return' 0 > out"));
    let expected = "\
file          lines  branches     ran
grade.lua      9/10       3/5   80.0%
idle.lua        0/1       0/0    0.0%
total          9/11       3/5   75.0%

never ran:
grade.lua:1: local n = tonumber(ARGV[1]) or 0  <- the right side of `or`
grade.lua:4: elseif n == 1 then  <- the case that it is false
grade.lua:6: n = 3
grade.lua:11: local function unused() return n end  <- a part of this line
idle.lua: all of its Lua
";
    assert_eq!((run.status, &*run.out), (0, expected), "{}", run.err);
    assert!(
        run.err.starts_with("note: 1 of the scripts that the tests sent matched no"),
        "{run:?}"
    );
    assert_eq!(records(&folder, "grade.lua", "DA"), "1,3 2,3 3,2 4,1 5,1 6,0 8,2 9,4 11,2 12,2");
    assert_eq!(records(&folder, "grade.lua", "BRDA"), "1,0,0,0 2,0,1,2 3,0,2,2 4,0,3,1 4,0,4,0");
}

#[test]
fn every_kind_of_declaration_is_counted_in_its_own_file() {
    let rust = r#"#[redis_script("a.lua")] fn a();
        #[redis_script("a.lua")] fn same_text();
        #[redis_script("a.lua", once)] fn a_once();
        #[redis_script] impl Queue {
            #[key("<self.name>:<id>")] fn job(&self, id: &str);
            #[script] fn pop(&self, #[args] ids: &[&str]) -> String {
                "--- @include \"shared\"
                ARGV.ids[1] = shared
                return KEYS.job(ARGV.ids[1])"
            }
        }"#;
    let folder = Folder::of(&[
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", rust),
        ("a.lua", "--- @include \"shared\"\nreturn shared\n"),
        ("shared.lua", "local shared = 'x'\n"),
    ]);
    let once = "send a_once marker , $(printf %040d 0)";
    let tests = format!("send a; send 'a (fred)'; {once}; {once}; send pop , id q:");
    let run = measure(&folder, "--lcov lcov --fail-under 100", &tests);
    assert!(run.status == 0 && run.out.contains("\nq:x\n") && run.err.is_empty(), "{run:?}");
    assert_eq!(records(&folder, "a.lua", "DA"), "2,3", "{run:?}");
    assert_eq!(records(&folder, "src/lib.rs", "DA"), "8,1 9,1");
    assert_eq!(records(&folder, "shared.lua", "DA"), "1,4");
}

#[test]
fn a_library_counts_its_loading_and_a_long_loop_stops_counting() {
    let library = "#!lua name=a
        local rounds = 5000
        redis.register_function{function_name = 'f', flags = {'no-writes'}, callback = function()
            local sum = 0
            for i = 1, rounds do
                sum = sum + i
            end
            return sum
        end}";
    let rust = "#[redis_script(\"a.lua\")] mod a { fn f() -> u64; }";
    let folder = Folder::of(&[("Cargo.toml", MANIFEST), ("lib.rs", rust), ("a.lua", library)]);
    let name = folder.run("list --format json").objects().last().unwrap()["name"].take();
    let tests = format!("$PROGRAM expand a | cli -x FUNCTION LOAD; cli -r 2 FCALL_RO {name} 0");
    for server in Program::all().iter().filter(|it| it.release != Some(Release::Redis6_2)) {
        let mut command = command(&folder, "--lcov lcov", &tests);
        let run = Run::of(command.env("REDIS_SERVER", &server.path).output().unwrap());
        assert!(run.out.contains("12502500\n12502500\n"), "on {server}: {run:?}");
        assert_eq!(records(&folder, "a.lua", "DA"), "2,1 3,1 4,2 5,2 6,2000 8,2", "on {server}");
    }
}

#[test]
fn the_kits_own_servers_are_measured() {
    let test = || {
        let server = Server::start();
        assert_eq!(server.query::<u8>(["EVAL", GRADE, "0", "2"]).unwrap(), 4);
        // Like a server in a `static`, it is never dropped.
        std::mem::forget(server);
    };
    let Some(inner) = rerun(test) else { return };
    let folder = Folder::of(&[("Cargo.toml", MANIFEST), ("grade.lua", GRADE)]);
    let mut command = program(&folder.path(""), "coverage --lcov lcov --");
    command.arg(inner.get_program()).args(inner.get_args());
    command.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let run = Run::of(command.env("CARGO_MANIFEST_DIR", folder.path("")).output().unwrap());
    assert_eq!(run.status, 0, "{run:?}");
    assert!(records(&folder, "grade.lua", "DA").starts_with("1,1 2,1 3,1 4,0 "));
}

#[test]
fn the_status_says_what_failed() {
    let folder = Folder::of(&[("a.lua", "if ARGV[1] then return 1 end\n")]);
    let outcome = |flags, tests, status, text: &str| {
        let run = measure(&folder, flags, tests);
        assert!(run.status == status && (run.out.clone() + &run.err).contains(text), "{run:?}");
        run
    };
    outcome("--fail-under 66.6", "send a.lua", 0, "66.6%");
    outcome("--fail-under 66.7", "send a.lua", 1, "which is under 66.7%");
    outcome("--fail-under 100", "send a.lua; exit 101", 101, "66.6%");
    outcome("", "kill -s KILL $$", 137, "signal");
    outcome("", "cli PING", 0, " 0.0%");
    assert_eq!(outcome("--lcov lcov", "true", 2, "nothing was measured").out, "");
    outcome("--fail-under 101", "true", 2, "from 0 to 100");
    outcome("--lcov no/such", "true", 2, "cannot write `no/such`");
    let missing = folder.run("coverage -- ./no-such-tests");
    assert!(missing.status == 2 && missing.err.contains("cannot run `./no-such-tests`"));
}

#[test]
fn what_cannot_be_counted_is_not_shown_as_missed() {
    let crowded = "local a = 1 ".repeat(200) + "return #KEYS";
    let folder = Folder::of(&[("crowded.lua", &crowded), ("broken.lua", "return KEYS[")]);
    let run = measure(&folder, "", "send crowded.lua a b");
    assert!(run.status == 2 && run.out == "2\n", "{run:?}");
    assert!(run.err.contains("`crowded.lua` is left out: Lua's limits"), "{run:?}");
    assert!(run.err.contains("`redis-script check` shows: 1 of the scripts"), "{run:?}");
}

#[test]
fn its_server_has_the_port_and_the_real_time_and_ends_on_ctrl_c() {
    let folder = Folder::of(&[("a.lua", "return KEYS[1]")]);
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let refused = measure(&folder, &format!("--port {port}"), "true");
    assert!(refused.status == 2 && refused.err.contains(&format!("port {port}")), "{refused:?}");
    drop(taken);

    let tests =
        "echo $REDIS_URL $(cli TIME) $(cli CONFIG GET dir) $(cli CONFIG GET port); read -r _";
    let mut child =
        command(&folder, &format!("--port {port}"), tests).process_group(0).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let [url, seconds, _, _, files, _, own_port] = line.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{line}")
    };
    assert_eq!(url, format!("redis://127.0.0.1:{port}"));
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    assert!(now.abs_diff(seconds.parse().unwrap()) < 600, "{line}");

    // A terminal signals the whole group.
    Command::new("sh").args(["-c", &format!("kill -s INT -- -{}", child.id())]).status().unwrap();
    assert!(!child.wait().unwrap().success());
    wait_until("the server and its files are gone", || {
        TcpStream::connect(format!("127.0.0.1:{own_port}")).is_err() && !Path::new(files).exists()
    });
}
