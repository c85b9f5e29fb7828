//! Each example prints what it should, on every supported server.

use std::process::Command;
use std::thread;

use redis_script_examples::vote;
use test_servers::on_each_server;

fn output(program: &str, url: Option<String>) -> String {
    let mut command = Command::new(program);
    command.env_remove("REDIS_URL").envs(url.map(|url| ("REDIS_URL", url)));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// On a server of its own, and on each one given by `REDIS_URL`, whose other keys must survive.
fn assert_ends_with(program: &str, expected: &[&str]) {
    let expected = expected.join("\n") + "\n";
    let check = |printed: String| assert!(printed.ends_with(&expected), "{printed}");
    check(output(program, None));
    on_each_server(|server| {
        server.run::<()>("SET precious 1");
        check(output(program, Some(server.url())));
        assert!(server.run::<u32>("DBSIZE") > 1, "the example did not use REDIS_URL");
        assert_eq!(server.run::<u32>("GET precious"), 1);
    });
}

#[test]
fn votes() {
    let expected = [
        "user 1000 voted: the article has 1",
        "user 1001 voted: the article has 4",
        "user 1000 must wait a minute",
        "the same from a shell: redis-cli --eval scripts/vote.lua 'user:1002:article:{1}' 'vote:article:{1}' , 2",
    ];
    assert_ends_with(env!("CARGO_BIN_EXE_vote"), &expected);
}

#[test]
fn sixteen_threads_lose_and_double_no_vote() {
    on_each_server(|server| {
        // Every thread tries every user's vote on an article that is new.
        let count_accepted = || {
            let mut con = server.connect();
            let replies = (0..100)
                .map(|user| vote(user, 7, 1 + u32::from(user % 10 == 0)).invoke(&mut con).unwrap());
            replies.filter(|reply| *reply != vote::Reply::TooSoon).count()
        };
        let accepted: usize = thread::scope(|scope| {
            let threads: Vec<_> = (0..16).map(|_| scope.spawn(count_accepted)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).sum()
        });
        assert_eq!(accepted, 100);
        assert_eq!(server.run::<u64>("GET vote:article:{7}"), 110);
        assert!((1..=60).contains(&server.run::<i64>("TTL user:99:article:{7}")));
    });
}

#[test]
fn check_score() {
    let expected = [
        "example:score:1 is below the minimum, at 45",
        "example:score:2 reached the minimum, at 80",
        "example:score:3 has no score",
    ];
    assert_ends_with(env!("CARGO_BIN_EXE_check_score"), &expected);
}

#[test]
fn rate_limiter() {
    let expected = [
        "request 1: allowed, 2 left",
        "request 2: allowed, 1 left",
        "request 3: allowed, 0 left",
        "request 4: refused",
        "request 5: refused",
    ];
    assert_ends_with(env!("CARGO_BIN_EXE_rate_limiter"), &expected);
}

#[test]
fn optimistic_lock() {
    let expected = [
        "first editor: saved",
        "second editor: someone else saved first",
        "the document: A draft. Edited by the first editor.",
    ];
    assert_ends_with(env!("CARGO_BIN_EXE_optimistic_lock"), &expected);
}

#[test]
fn paged_search() {
    assert_ends_with(env!("CARGO_BIN_EXE_paged_search"), &["100 profiles in all"]);
}

#[test]
fn shop() {
    let expected = [
        "ann holds a lamp, 1 left",
        "bob holds a lamp, 0 left",
        "cleo holds a lamp, 0 left",
        "dan is too late: sold out",
        "ann chose NextDay",
        "bob holds nothing",
    ];
    assert_ends_with(env!("CARGO_BIN_EXE_shop"), &expected);
}

#[test]
fn wallet() {
    let expected = [
        "deposited, now 500",
        "paid 300, 200 left",
        "cannot pay 300",
        "the balance is 200",
        "deleted 0 old versions",
    ];
    let printed = output(env!("CARGO_BIN_EXE_wallet"), None);
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn cluster() {
    let printed = output(env!("CARGO_BIN_EXE_cluster"), None);
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!(lines[..2], ["the script deleted 2", "the transaction deleted int(1) and int(1)"]);
    assert!(
        lines[2].contains("KEYS[1] `first` is in slot 12706, but KEYS[2] `second` is in slot 449"),
        "{printed}"
    );
    let votes: Vec<_> =
        (1..=6).map(|article| format!("article {article}: Counted {{ total: 1 }}")).collect();
    assert_eq!(lines[3..], votes);
}
