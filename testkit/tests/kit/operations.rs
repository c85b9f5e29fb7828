//! The runtime's own scripts, each line of which `.ci/run` requires to have run on a server of the kit.

use std::net::TcpListener;

use redis_script::cas::{Cas, Digest, Expect, Outcome};
use redis_script::scan::{Cursor, Scan};
use redis_script_testkit::Server;
use test_servers::{wait_until, with_each_program};

use crate::{SECOND, ask, run_all};

/// Older servers need the scripts, and `once` always does.
#[test]
fn a_conditional_write_applies_only_if_its_condition_holds() {
    use Outcome::{Applied, Conflict};
    with_each_program(|| {
        for cas in [Cas::new(), Cas::once()] {
            let server = Server::start_with(["--rename-command", "GETEX", ""]);
            assert_eq!(server.run(cas.create("a", "1")).unwrap(), Applied);
            assert_eq!(server.run(cas.create("a", "2")).unwrap(), Conflict);
            assert_eq!(server.run(cas.set("a", "2", Expect::value("0"))).unwrap(), Conflict);
            assert_eq!(server.run(cas.set("a", "2", Expect::value("1"))).unwrap(), Applied);
            let stale = Expect::digest(Digest::of("1"));
            assert_eq!(server.run(cas.set("a", "3", stale)).unwrap(), Conflict);
            assert_eq!(server.run(cas.read::<u8>("a")).unwrap(), Some((2, Digest::of("2"))));
            assert_eq!(server.run(cas.delete("a", Expect::value("1"))).unwrap(), Conflict);
            assert_eq!(server.run(cas.delete("a", Expect::value("2"))).unwrap(), Applied);

            let both = || cas.set_many([("a", "4"), ("b", "5")]);
            assert_eq!(server.run(both().if_all_exist()).unwrap(), Conflict);
            assert_eq!(server.run(both().if_none_exist()).unwrap(), Applied);
            assert_eq!(ask::<(u8, u8)>(&server, "MGET a b"), (4, 5));
            assert_eq!(server.run(both()).unwrap(), Applied);
        }
    });
}

fn found(server: &Server, scan: &Scan) -> Vec<Vec<u8>> {
    server.run(scan.page(Cursor::start())).unwrap().keys
}

#[test]
fn a_scan_filters_by_name_and_by_type() {
    let server = Server::start();
    run_all(&server, "SET a.txt 1; SADD a.set 1");
    assert_eq!(found(&server, &Scan::all().ending_with(".txt")), [b"a.txt"]);
    assert_eq!(found(&server, &Scan::all().of_type("set")), [b"a.set"]);
}

#[test]
fn a_scan_finds_the_keys_of_a_cluster_of_one() {
    // The usual port of a node's bus is 10,000 above its own, which may be taken or too high.
    let bus = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let server = Server::start_with(["--cluster-enabled", "yes", "--cluster-port", &bus]);
    run_all(&server, "CLUSTER ADDSLOTSRANGE 0 16383");
    wait_until("the cluster is up", || {
        server.advance(SECOND);
        ask::<String>(&server, "CLUSTER INFO").contains("cluster_state:ok")
    });
    run_all(&server, "SET a 1");
    assert_eq!(found(&server, &Scan::all()), [b"a"]);
}
