//! A scan loses no key, or says that it must restart.

use std::collections::BTreeSet;

use redis::{Cmd, ConnectionLike};
use redis_script::ErrorKind;
use redis_script::scan::{Cursor, Page, Scan};
use redis_script_tests::connect::{self, block_on, multiplexed};
use test_servers::{Cluster, Program, on_each_server};

use crate::any_server;

fn found(scan: &Scan, con: &mut dyn ConnectionLike) -> BTreeSet<Vec<u8>> {
    scan.pages(con).flat_map(|page| page.unwrap().keys).collect()
}

/// Sets or deletes `{prefix}{<tag>}:<n>` for 50 tags and each `n`.
fn for_keys(
    command: &str,
    prefix: &str,
    numbers: std::ops::Range<u32>,
    con: &mut dyn ConnectionLike,
) {
    for tag in 0..50 {
        let mut cmd = redis::cmd(command);
        for number in numbers.clone() {
            cmd.arg(format!("{prefix}{{{tag}}}:{number}")).arg((command == "MSET").then_some(1));
        }
        cmd.exec(con).unwrap();
    }
}

/// Between pages, the cursor is a token, and other keys come and go until the table has grown and shrunk.
fn assert_complete_under_churn(con: &mut dyn ConnectionLike) {
    for_keys("MSET", "stays", 0..2000, con);
    let (scan, mut seen, mut cursor) =
        (Scan::all().starting_with("stays").page_size(2000), BTreeSet::new(), Cursor::start());
    for round in 0.. {
        let Page { keys, next, .. } = scan.page(cursor).invoke(con).unwrap();
        seen.extend(keys);
        let Some(next) = next else { break };
        cursor = next.to_string().parse().unwrap();
        let first = round % 10 * 100;
        for_keys(
            if round / 10 % 2 == 0 { "MSET" } else { "DEL" },
            "churn",
            first..first + 100,
            con,
        );
    }
    assert_eq!(seen.len(), 100_000);
}

#[test]
fn no_key_is_lost_on_a_server() {
    on_each_server(|server| assert_complete_under_churn(&mut server.connect()));
}

#[test]
fn no_key_is_lost_on_a_cluster() {
    for program in Program::all() {
        assert_complete_under_churn(&mut Cluster::start(&program).connect());
    }
}

#[test]
fn literal_text_is_never_a_pattern() {
    let names: [&[u8]; 8] = [b"a*b", b"a.b", b"axb", b"[a]%d", b"a\\", b"user:12", b"\xff\0z", b""];
    on_each_server(|server| {
        let con = &mut server.connect();
        for name in names {
            Cmd::set(name, 1).exec(con).unwrap();
        }
        server.run::<()>("HSET user:hash field 1");
        let all = Scan::all;
        let cases: [(Scan, &[&[u8]]); 10] = [
            (all().containing("*"), &[b"a*b"]),
            (all().starting_with("a."), &[b"a.b"]),
            (all().starting_with("[a]").ending_with("%d"), &[b"[a]%d"]),
            (all().ending_with("\\"), &[b"a\\"]),
            (all().containing(b"\0z"), &[b"\xff\0z"]),
            (all().starting_with(b"\xff\0y"), &[]),
            (Scan::matching("a?b").containing("x"), &[b"axb"]),
            (all().lua_pattern(":%d+$"), &[b"user:12"]),
            (Scan::matching("user:*").of_type("hash"), &[b"user:hash"]),
            (all().of_type(redis::ValueType::String), &names),
        ];
        for (scan, expected) in cases {
            assert_eq!(
                found(&scan, con),
                expected.iter().map(|name| name.to_vec()).collect(),
                "{scan:?}"
            );
        }
        assert_eq!(
            all()
                .lua_pattern("[")
                .pages(con)
                .map(|page| page.unwrap_err().kind())
                .collect::<Vec<_>>(),
            [ErrorKind::Lua]
        );
    });
}

#[test]
fn a_user_who_may_not_run_info_can_scan() {
    on_each_server(|server| {
        for_keys("MSET", "", 0..20, &mut server.connect());
        server.run::<()>("ACL SETUSER default -info");
        assert_eq!(found(&Scan::all(), &mut server.connect()).len(), 1000);
    });
}

#[test]
fn a_page_aims_at_its_size_within_its_budget() {
    let server = any_server();
    let con = &mut server.connect();
    for_keys("MSET", "", 0..400, con);

    let sizes: Vec<_> = Scan::all()
        .ending_with("7")
        .page_size(50)
        .pages(con)
        .map(|page| page.unwrap().keys.len())
        .collect();
    assert_eq!(sizes.iter().sum::<usize>(), 2000);
    assert!(sizes[..sizes.len() - 1].iter().all(|size| (50..150).contains(size)), "{sizes:?}");

    let rare = Scan::all().containing("{7}:399").budget(1000);
    let sizes: Vec<_> = rare.pages(con).map(|page| page.unwrap().keys.len()).collect();
    assert!((15..=21).contains(&sizes.len()), "{sizes:?}");
    assert_eq!(sizes.iter().sum::<usize>(), 1);
}

#[test]
fn async_pages_cover_a_server_and_a_cluster_that_reads_from_replicas() {
    async fn count(con: &mut (impl redis::aio::ConnectionLike + Send)) -> usize {
        let (mut pages, mut seen) = (Scan::all().pages_async(con), BTreeSet::new());
        while let Some(page) = pages.next().await {
            seen.extend(page.unwrap().keys);
        }
        seen.len()
    }

    let (server, cluster) = (any_server(), Cluster::start_with_replicas(&Program::newest()));
    for_keys("MSET", "", 0..20, &mut server.connect());
    for_keys("MSET", "", 0..20, &mut cluster.connect());
    let client = connect::cluster(
        cluster.builder().read_routing_strategy(redis::cluster_read_routing::RandomReplicaStrategy),
    );
    block_on(async {
        assert_eq!(count(&mut multiplexed(&server.resp3_client()).await).await, 1000);
        assert_eq!(count(&mut client.get_async_connection().await.unwrap()).await, 1000);
    });
}

/// Starts a scan, lets `change` happen, and expects to be told to restart.
#[track_caller]
fn assert_goes_stale(
    mut con: impl ConnectionLike,
    change: impl FnOnce() -> Box<dyn ConnectionLike>,
) {
    let scan = Scan::all().page_size(10);
    let first = scan.page(Cursor::start()).invoke(&mut con);
    let mut con = change();
    let pages = std::iter::successors(Some(first), |page| {
        Some(scan.page(page.as_ref().ok()?.next?).invoke(&mut *con))
    });
    assert_eq!(pages.last().unwrap().unwrap_err().kind(), ErrorKind::StaleCursor);
}

#[test]
fn a_change_under_a_cursor_is_reported() {
    let mut server = any_server();
    for_keys("MSET", "", 0..20, &mut server.connect());
    server.run::<()>("SAVE");
    assert_goes_stale(server.connect(), || {
        server.restart();
        Box::new(server.connect())
    });

    let cluster = Cluster::start_with_replicas(&Program::newest());
    for_keys("MSET", "", 0..20, &mut cluster.connect());
    Cmd::set("{a}", 1).exec(&mut cluster.connect()).unwrap();
    let changes: [&dyn Fn(); 3] = [
        &|| cluster.begin_migration("{a}", 2, 0),
        &|| cluster.finish_migration("{a}", 2, 0),
        &|| cluster.fail_over_to(3),
    ];
    for change in changes {
        assert_goes_stale(cluster.connect(), || {
            change();
            Box::new(cluster.connect())
        });
    }
    assert_eq!(found(&Scan::all(), &mut cluster.connect()).len(), 1001);
}

#[test]
fn a_token_is_fixed_and_any_damage_shows() {
    assert_eq!(Cursor::start().to_string(), "1-0-0-dac32ba7");
    for token in [
        "1-ffffffffffffffff-9a3c5e71b2d4f608-2cfeef3c",
        "1-1c0-9a3c5e71b2d4f608-5f2-47e1d0c3b2a59687-2a40f5c4",
    ] {
        assert_eq!(token.parse::<Cursor>().unwrap().to_string(), token);
        for at in 0..token.len() {
            let edited = format!(
                "{}{}{}",
                &token[..at],
                if &token[at..=at] == "7" { 8 } else { 7 },
                &token[at + 1..]
            );
            for damaged in [&token[..at], &edited] {
                assert_eq!(
                    damaged.parse::<Cursor>().unwrap_err().kind(),
                    ErrorKind::Parse,
                    "{damaged}"
                );
            }
        }
    }
}
