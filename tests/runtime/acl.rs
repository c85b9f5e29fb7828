//! What users with few rights can do, and what they are told.

use redis::{Client, Cmd, ConnectionLike, Value};
use redis_script::cas::{Cas, Digest, Expect, Outcome};
use redis_script::scan::Scan;
use redis_script::{ErrorKind, Result, batch, redis_script};
use redis_script_tests::connect::{self, block_on, multiplexed};
use test_servers::{Cluster, Program, Server, on_each_server};

use crate::functions::{new, old};
use crate::{append, append_other, assert_says};

#[redis_script("runtime/lua/role.lua")]
fn role();

#[redis_script(once)]
fn count(#[key] log: &str) -> u64 {
    "return redis.call('RPUSH', KEYS[1], 1)"
}

/// What the `redis` crate's cluster connections send on their own.
const CLUSTER_CLIENT: &str = "+cluster|slots +ping +readonly +asking";

fn grant(server: &Server, rights: &str) {
    server.run::<()>(format!("ACL SETUSER user reset on >pass {rights}").trim_end());
}

fn user(server: &Server, rights: &str) -> Client {
    grant(server, rights);
    Client::open(server.url().replace("//", "//user:pass@")).unwrap()
}

fn cluster_user(cluster: &Cluster, rights: &str) -> redis::cluster::ClusterClient {
    cluster.nodes.iter().for_each(|node| grant(node, rights));
    connect::cluster(cluster.builder().username("user").password("pass"))
}

/// The manual's table: each feature with its permissions.
fn rows() -> impl Iterator<Item = (&'static str, Vec<String>)> {
    include_str!("../../docs/permissions.md").lines().filter_map(|line| {
        let (feature, rights) = line.strip_prefix("| ")?.strip_suffix("` |")?.split_once(" | `")?;
        Some((feature, rights.split(' ').map(|right| right.replace('\\', "")).collect()))
    })
}

/// Uses a feature in every way that sends something else. `k` holds `a`.
fn exercise(feature: &str, con: &mut dyn ConnectionLike) -> Result<()> {
    let cas = Cas::new();
    let applied = |outcome| assert_eq!(outcome, Outcome::Applied);
    let pair = || batch([append("log", 1), append("log", 2)]);
    match feature {
        "a call, a plain batch" => {
            append_other("log", 1).invoke(con)?;
            pair().invoke(con)?.into_iter().collect::<Result<Vec<_>>>()?;
        }
        "a call of a `no-writes` script" => _ = role("k").invoke(con)?,
        "a script's `load()`" => append::load().invoke(con)?,
        "an atomic batch" => _ = pair().atomic().invoke(con)?,
        "a call with `once`" => {
            let call = count("n");
            assert_eq!([call.invoke(con)?, call.invoke(con)?], [1, 1]);
        }
        "the writes of `Cas::once()`" => {
            let cas = Cas::once();
            applied(cas.set("k", "b", Expect::digest(Digest::of("a"))).invoke(con)?);
            applied(cas.delete("k", Expect::value("b")).invoke(con)?);
            applied(cas.set_many([("k", 1)]).if_none_exist().invoke(con)?);
        }
        "a call of a library's function" | "a function whose library a deploy step loads" => {
            old::append("log", 1).invoke(con)?;
            batch([old::append("log", 2)]).invoke(con)?.remove(0)?;
        }
        "a call of a `no-writes` function" => _ = old::length("log").invoke(con)?,
        "a library's `load()`" => old::LIBRARY.load().invoke(con)?,
        "a library's `prune()`" | "a library's `prune()` on a cluster" => {
            assert_eq!(new::LIBRARY.prune().invoke(con)?, [old::LIBRARY.name()]);
        }
        "`Cas::read`" => _ = cas.read::<String>("k").invoke(con)?,
        "`Cas::create`" => applied(cas.create("new", 1).invoke(con)?),
        "`Cas::set`, `Cas::update`" => {
            applied(cas.set("k", "b", Expect::value("a")).invoke(con)?);
            applied(cas.set("k", 1, Expect::digest(Digest::of("b"))).invoke(con)?);
            assert_eq!(cas.update("k", |old: Option<u8>| old.unwrap() + 1).invoke(con)?, 2);
        }
        "`Cas::delete`" => applied(cas.delete("k", Expect::digest(Digest::of("a"))).invoke(con)?),
        "`Cas::set_many`" => applied(cas.set_many([("é", 1)]).if_none_exist().invoke(con)?),
        "`Scan`" | "`Scan` on a cluster" => {
            let pages = Scan::all().pages(con).collect::<Result<Vec<_>>>()?;
            assert_eq!(pages.into_iter().flat_map(|page| page.keys).collect::<Vec<_>>(), [b"k"]);
        }
        _ => panic!("no test of the row {feature}"),
    }
    Ok(())
}

fn needs_functions(feature: &str) -> bool {
    feature.contains("function") || feature.contains("library")
}

/// Runs a row with all its permissions, and returns those without which it fails.
fn needed(
    feature: &str,
    rights: &[String],
    nodes: &[Server],
    connect: impl Fn(&str) -> Option<Box<dyn ConnectionLike>>,
) -> Vec<String> {
    let scripts_own = match feature {
        "a call, a plain batch" | "an atomic batch" | "a call with `once`" => "+rpush",
        "a call of a `no-writes` script" => "+info +get",
        "a call of a `no-writes` function" => "+llen",
        _ if feature.contains("function") => "+rpush",
        _ => "+ping",
    };
    let attempt = |without: &str| {
        for node in nodes {
            node.run::<()>("FLUSHALL");
            node.run::<()>("SCRIPT FLUSH");
            _ = Cmd::set("k", "a").exec(&mut node.connect());
            if needs_functions(feature) {
                node.run::<()>("FUNCTION FLUSH");
            }
            if feature.contains("deploy") || feature.contains("prune") {
                old::LIBRARY.load().invoke(&mut node.connect()).unwrap();
            }
        }
        let granted: Vec<_> = rights.iter().map(String::as_str).filter(|&r| r != without).collect();
        let con = connect(&format!("~* {scripts_own} {}", granted.join(" ")));
        con.map(|mut con| exercise(feature, &mut *con))
    };
    attempt("").unwrap().unwrap_or_else(|error| panic!("{feature}: {error}"));
    rights.iter().filter(|right| !matches!(attempt(right), Some(Ok(())))).cloned().collect()
}

#[test]
fn each_row_of_the_manual_is_enough_and_has_nothing_to_spare() {
    let mut spare: Vec<_> = rows().collect();
    assert!(spare.len() > 10);
    on_each_server(|server| {
        let cluster = Cluster::start(&server.program);
        for ((feature, rights), (_, spare)) in rows().zip(&mut spare) {
            let needed = if needs_functions(feature) && !server.has_shebangs() {
                continue;
            } else if feature.ends_with("on a cluster") {
                needed(feature, &rights, &cluster.nodes, |rights| {
                    let con = cluster_user(&cluster, &format!("{rights} +readonly"));
                    Some(Box::new(con.get_connection().ok()?))
                })
            } else if server.has_shebangs() || !feature.contains("no-writes") {
                needed(feature, &rights, std::slice::from_ref(server), |rights| {
                    Some(Box::new(user(server, rights).get_connection().unwrap()))
                })
            } else {
                continue;
            };
            spare.retain(|right| !needed.contains(right));
        }
    });
    spare.retain(|(_, rights)| !rights.is_empty());
    assert_eq!(spare, []);
}

#[test]
fn a_transaction_whose_multi_is_refused_is_not_called_aborted() {
    const RIGHTS: &str = "~* +@read +@write +@scripting +@connection";
    let pair = || batch([append("log", 1), append("log", 2)]).atomic();
    let check = |errors: [redis_script::Error; 2], runs: usize| {
        for error in errors {
            assert_eq!((error.kind(), error.code()), (ErrorKind::NotAtomic, Some("NOPERM")));
            assert_says(&error, "may have run one by one");
        }
        assert_eq!(runs, 4);
    };
    on_each_server(|server| {
        for more in ["", " +exec"] {
            server.run::<()>("DEL log");
            let client = user(server, &format!("{RIGHTS}{more}"));
            let later = async { pair().invoke_async(&mut multiplexed(&client).await).await };
            let results = [pair().invoke(&mut client.get_connection().unwrap()), block_on(later)];
            check(results.map(Result::unwrap_err), server.run("LLEN log"));
        }

        let cluster = Cluster::start(&server.program);
        let client = cluster_user(&cluster, &format!("{RIGHTS} {CLUSTER_CLIENT}"));
        let later =
            async { pair().invoke_async(&mut client.get_async_connection().await.unwrap()).await };
        let results = [pair().invoke(&mut client.get_connection().unwrap()), block_on(later)];
        let runs = Cmd::llen("log").query(&mut cluster.connect()).unwrap();
        check(results.map(Result::unwrap_err), runs);
    });
}

#[test]
fn a_refused_member_takes_no_other_down_with_it() {
    on_each_server(|server| {
        let client = user(server, "~app:* +@all -script");
        // The last size is more than one pipeline repeats a script's body for.
        for size in [1, 2, 2000] {
            let members = || {
                server.run::<()>("FLUSHALL");
                server.run::<()>("SCRIPT FLUSH");
                let allowed = (0..size).map(|id| append("app:log", id));
                let calls = [append("secret", 0), append("secret", 0)].into_iter().chain(allowed);
                batch(calls.chain([append_other("app:log", size)]).collect::<Vec<_>>())
            };
            let later = async { members().invoke_async(&mut multiplexed(&client).await).await };
            for results in
                [members().invoke(&mut client.get_connection().unwrap()), block_on(later)]
            {
                let mut results = results.unwrap();
                assert!(results.drain(..2).all(|one| one.unwrap_err().code() == Some("NOPERM")));
                assert!(results.into_iter().map(|length| length.unwrap() as u64).eq(1..=size + 1));
            }
        }

        server.run::<()>("SCRIPT FLUSH");
        let members = (append("secret", 0), append("app:new", 0), Cmd::llen("app:new"));
        let (_, pushed, length) =
            batch(members).invoke(&mut client.get_connection().unwrap()).unwrap();
        assert_eq!((pushed.unwrap(), length.unwrap()), (1, Value::Int(1)));
    });
}

#[test]
fn cas_fails_alike_natively_and_through_its_scripts() {
    on_each_server(|server| {
        server.run::<()>("SADD app:set 1");
        let fallback = "~app:* +get +set +del +exists +eval +evalsha +@connection";
        for rights in ["~app:* +@all", fallback] {
            let (cas, con) = (Cas::new(), &mut user(server, rights).get_connection().unwrap());
            server.run::<()>("SET app:k a");
            let mut delete = |key| cas.delete(key, Expect::value("a")).invoke(con);
            assert_eq!(delete("app:k").unwrap(), Outcome::Applied);
            for (key, code) in [("app:set", "WRONGTYPE"), ("secret", "NOPERM")] {
                let error = delete(key).unwrap_err();
                assert_eq!(
                    (error.kind(), error.code(), error.script(), error.line()),
                    (ErrorKind::Server, Some(code), None, None)
                );
            }
        }

        // A denied command inside the script, and rights that arrive later.
        let con = &mut user(server, "~* +get +eval +evalsha").get_connection().unwrap();
        server.run::<()>("SET k a");
        let delete = Cas::new().delete("k", Expect::value("a"));
        let error = delete.clone().invoke(con).unwrap_err();
        assert_eq!((error.kind(), error.code()), (ErrorKind::Server, Some("NOPERM")), "{error}");
        grant(server, "~* +@all");
        assert_eq!(delete.invoke(con).unwrap(), Outcome::Applied);
    });
}

#[test]
fn a_cluster_scan_stays_inside_the_users_key_pattern() {
    for program in Program::all() {
        let cluster = Cluster::start(&program);
        for key in ["app:a", "app:b", "app:c", "app:d", "app:{e}", "other"] {
            Cmd::set(key, 1).exec(&mut cluster.connect()).unwrap();
        }
        let count = |scan: &Scan, rights| {
            let con = &mut cluster_user(&cluster, rights).get_connection().unwrap();
            scan.pages(con).map(|page| Ok(page?.keys.len())).sum::<Result<usize>>()
        };
        for scan in [Scan::matching("app:*"), Scan::all().starting_with("app:").page_size(1)] {
            assert_eq!(count(&scan, "~app:* +@all").unwrap(), 5);
            assert_eq!(count(&scan, "~?? +@all").unwrap(), 5);
        }
        assert_eq!(count(&Scan::matching("app:{e}*"), "~app:* +@all").unwrap(), 1);
        for (scan, found) in [(Scan::all(), 6), (Scan::matching("*:a"), 1)] {
            let error = count(&scan, "~app:* +@all").unwrap_err();
            assert_eq!(error.code(), Some("NOPERM"));
            assert_says(&error, "`~??`");
            assert_eq!(count(&scan, "~app:* ~?? +@all").unwrap(), found);
        }
    }
}
