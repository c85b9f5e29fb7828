//! The same on a cluster.

use fred::prelude::LuaInterface;
use redis_script::client::{AsyncTransport, Fred, Topology, Transport};
use redis_script::{ErrorKind, batch, redis_script};
use test_servers::{Cluster, Program, Server};

use crate::clients::{Target, fred_pool, v0_32};
use crate::{append, length, modules};

/// On the third, first and second primary.
const KEYS: [&str; 3] = ["{a}", "{b}", "{c}"];

#[redis_script]
fn count(#[keys] keys: &[&str]) -> u8 {
    "return redis.call('EXISTS', unpack(KEYS))"
}

fn redirects(cluster: &Cluster) -> usize {
    let stats = cluster.nodes.iter().map(|node| node.run::<String>("INFO errorstats"));
    stats.filter(|stats| stats.contains("errorstat_MOVED")).count()
}

#[test]
fn everything_works_on_a_cluster() {
    for program in Program::all() {
        println!("on {program}");
        let cluster = Cluster::start(&program);
        Target::Cluster(&cluster).with_each_client(|_, con| {
            for key in KEYS {
                assert_eq!(con.run(append(key, 1)).unwrap(), 1);
                if cluster.nodes[0].has_shebangs() {
                    assert_eq!(con.run(length(key)).unwrap(), 1);
                }
            }
            let calls: Vec<_> = (0..12).map(|turn| append(KEYS[turn % 3], 1)).collect();
            let lengths = con.run(batch(calls)).unwrap().into_iter().map(Result::unwrap);
            assert!(lengths.eq((0..12).map(|turn| 2 + turn / 3)));
            assert_eq!(redirects(&cluster), 0, "a call was not routed by its key");
            for key in KEYS {
                let (_, last) = con.run(batch((append(key, 1), append(key, 2))).atomic()).unwrap();
                assert_eq!(last.unwrap(), 7);
            }

            let apart = con.run(batch(KEYS.map(|key| append(key, 1))).atomic()).unwrap_err();
            let across = con.run(count(&KEYS)).unwrap_err();
            assert_eq!([apart.kind(), across.kind()], [ErrorKind::CrossSlot; 2]);

            modules::compare_and_set(con);
            modules::scan(con);
            modules::once(con);
        });
    }
}

#[test]
fn a_call_follows_its_slot() {
    let cluster = Cluster::start(&Program::newest());
    let mut owners = [2, 0];
    Target::Cluster(&cluster).with_each_client(|client, con| {
        let [from, to] = owners;
        assert_eq!(con.run(append(KEYS[0], 1)).unwrap(), 1);
        cluster.begin_migration(KEYS[0], from, to);
        // `fred` cannot follow an `ASK`, as the next test shows.
        if !client.name.starts_with("fred") {
            assert_eq!(con.run(append(KEYS[0], 1)).unwrap(), 2);
        }
        cluster.finish_migration(KEYS[0], from, to);
        let length = con.run(append(KEYS[0], 1)).unwrap();
        assert_eq!(length, if client.name.starts_with("fred") { 2 } else { 3 });
        owners.reverse();
    });
}

#[tokio::test]
async fn fred_fails_on_a_migrating_key_as_it_does_with_its_own_call() {
    let cluster = Cluster::start(&Program::newest());
    let target = Target::Cluster(&cluster);
    let (ours, theirs) = (fred_pool(target, 1).await, fred_pool(target, 1).await);
    Fred(&ours).run_async(append(KEYS[0], 1)).await.unwrap();
    cluster.begin_migration(KEYS[0], 2, 0);

    let own_error = theirs.eval::<u64, _, _, _>(append::SOURCE, KEYS[0], 1).await.unwrap_err();
    let error = Fred(&ours).run_async(append(KEYS[0], 1)).await.unwrap_err();
    assert_eq!(fred::error::Error::from(error), own_error);
}

#[tokio::test]
async fn fred_runs_slots_side_by_side_and_each_in_order() {
    let cluster = Cluster::start(&Program::newest());
    let pool = fred_pool(Target::Cluster(&cluster), 2).await;
    let calls: Vec<_> = (0..600).map(|turn| append(&format!("log{}", turn % 300), 1)).collect();
    let task = tokio::spawn(async move { Fred(&pool).run_async(batch(calls)).await });
    let lengths = task.await.unwrap().unwrap().into_iter().map(Result::unwrap);
    assert!(lengths.eq((0..600).map(|turn| 1 + turn / 300)));
}

#[test]
fn a_bridge_knows_its_own_connections_and_asks_about_a_wrapper() {
    redis_script_tests::opaque_wrapper!(Wrapper for redis);

    let cluster = Cluster::start(&Program::newest());
    Target::Cluster(&cluster)
        .with_each_client(|_, con| assert_eq!(con.topology(), Topology::Cluster));
    let server = Server::start(&Program::newest());
    Target::Resp2(&server).with_each_client(|_, con| assert_eq!(con.topology(), Topology::Single));

    let urls: Vec<_> = cluster.nodes.iter().map(Server::url).collect();
    let con = redis::cluster::ClusterClient::new(urls).unwrap().get_connection().unwrap();
    let lengths = v0_32::Own(&mut Wrapper(con)).run(batch(KEYS.map(|key| append(key, 1))));
    assert!(lengths.unwrap().into_iter().map(Result::unwrap).eq([1; 3]));
}
