//! Finding the program, and leaving nothing behind.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use redis_script_testkit::Server;
use tempfile::TempDir;
use test_servers::{Program, rerun, wait_until};

use crate::{HOUR, ask, panic_of, printed_by, run_all};

/// The server's process id and its folder.
fn remains(server: &Server) -> String {
    let info: String = ask(server, "INFO server");
    let id = info.lines().find_map(|line| line.strip_prefix("process_id:")).unwrap();
    format!("{id} {}", ask::<(String, String)>(server, "CONFIG GET dir").1)
}

fn wait_until_gone(remains: &str) {
    let (id, folder) = remains.split_once(' ').unwrap();
    // A process that has ended is listed, as `Z`, until its new parent notices.
    let state = || printed_by(Command::new("ps").args(["-o", "stat=", "-p", id]));
    wait_until("the server ends", || matches!(state().trim().chars().next(), None | Some('Z')));
    wait_until("its folder is deleted", || !Path::new(folder).exists());
}

/// A shell script that runs the real server after `prefix`, as a child process.
fn wrapper(folder: &TempDir, prefix: &str) -> PathBuf {
    let path = folder.path().join("wrapper");
    fs::write(&path, format!("#!/bin/sh\n{prefix} '{}' \"$@\"\nexit", Program::newest())).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

#[test]
fn a_panic_leaves_nothing() {
    wait_until_gone(&panic_of(|| {
        let server = Server::start();
        panic!("{}", remains(&server))
    }));
}

#[test]
fn a_killed_test_leaves_nothing() {
    let hang = || {
        let server = Server::start();
        eprintln!("{}", remains(&server));
        loop {
            thread::park();
        }
    };
    let Some(mut command) = rerun(hang) else { return };
    let folder = TempDir::with_prefix("a b:$c'").unwrap();
    command.env("TMPDIR", folder.path()).stdout(Stdio::null()).stderr(Stdio::piped());
    // A `-` kills the test's whole process group, as test runners do.
    for (program, group) in [(Program::newest().path, ""), (wrapper(&folder, ""), "-")] {
        let mut test = command.env("REDIS_SERVER", program).process_group(0).spawn().unwrap();
        let remains = BufReader::new(test.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        let kill = format!("kill -s KILL -- {group}{}", test.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        test.wait().unwrap();
        wait_until_gone(&remains);
    }
}

#[test]
fn without_the_clock_all_else_works_and_a_move_says_why_it_fails() {
    let test = || {
        let server = Server::start();
        server.reset();
        run_all(&server, "SET k v");
        assert_eq!(server.dump().keys().count(), 1);
        for message in [panic_of(|| server.now()), panic_of(|| server.advance(HOUR))] {
            assert!(message.contains("keeps the real time") && message.contains("REDIS_SERVER"));
        }
        let remains = remains(&server);
        drop(server);
        wait_until_gone(&remains);
    };
    let Some(mut command) = rerun(test) else { return };
    let folder = TempDir::new().unwrap();
    let printed = printed_by(command.env("REDIS_SERVER", wrapper(&folder, "env -i")));
    assert!(printed.contains("ok. 1 passed"), "{printed}");
}

#[test]
fn the_program_is_found_or_the_message_says_what_to_do() {
    let Some(mut command) = rerun(|| Server::start().advance(HOUR)) else { return };
    let program = Program::newest().path;
    let folder = TempDir::with_prefix("a b:$c'").unwrap();
    command.env("TMPDIR", folder.path()).current_dir(program.parent().unwrap());
    for (path, named, expected) in [
        (".", "", "ok. 1 passed"),
        ("/none", "./redis-server", "ok. 1 passed"),
        ("/none", "", "`brew install redis`, or set REDIS_SERVER"),
        (".", "/none/redis", "REDIS_SERVER is `/none/redis`, which is no file"),
    ] {
        let printed = printed_by(command.env("PATH", path).env("REDIS_SERVER", named));
        assert!(printed.contains(expected), "{printed}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_wrong_option_is_explained_in_the_servers_words() {
    let message = panic_of(|| Server::start_with(["--maxmemroy", "1mb"]));
    assert!(message.contains("maxmemroy") && message.contains("it ended with"), "{message}");
}

#[test]
fn many_servers_run_side_by_side() {
    let start = |number: u32| {
        let server = Server::start();
        run_all(&server, &format!("INCRBY n {number}"));
        server.advance(number * HOUR);
        server
    };
    let servers: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..32).map(|number| scope.spawn(move || start(number))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    for (number, server) in (0..).zip(&servers) {
        assert_eq!(ask::<u32>(server, "GET n"), number);
        assert_eq!(ask::<(u32, u32)>(server, "TIME").0, 1_893_456_000 + number * 3600);
    }
}
