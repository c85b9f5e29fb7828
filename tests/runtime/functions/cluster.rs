//! Libraries on a cluster, where each primary has its own.

use redis::cluster_read_routing::RandomReplicaStrategy;
use redis_script::batch;
use redis_script_tests::connect::{self, block_on};
use test_servers::{Cluster, Program};

use super::{both_families, libraries, log, new, old};

fn flush(cluster: &Cluster) {
    cluster.nodes[..3].iter().for_each(|node| node.run("FUNCTION FLUSH"));
}

fn holders(cluster: &Cluster) -> Vec<usize> {
    (0..3).filter(|&node| !libraries(&cluster.nodes[node]).is_empty()).collect()
}

#[test]
fn a_miss_loads_on_the_primary_of_the_key_alone() {
    for program in both_families() {
        let cluster = Cluster::start(&program);
        let client = connect::cluster(cluster.builder());
        let con = &mut client.get_connection().unwrap();
        block_on(async {
            let aio = &mut client.get_async_connection().await.unwrap();
            for key in ["a", "b", "c"] {
                let (call, owner) = (old::append(key, 1), cluster.first_owner(key));
                for way in 0..6 {
                    flush(&cluster);
                    let members = batch([call.clone()]);
                    let replies = match way {
                        0 => Ok(vec![call.invoke(con)]),
                        1 => members.invoke(con),
                        2 => members.atomic().invoke(con),
                        3 => Ok(vec![call.invoke_async(aio).await]),
                        4 => members.invoke_async(aio).await,
                        _ => members.atomic().invoke_async(aio).await,
                    };
                    assert_eq!(replies.unwrap().remove(0).unwrap(), "old");
                    assert_eq!(holders(&cluster), [owner], "{key} {way}");
                }
                assert_eq!(log(&cluster.nodes[owner], key).len(), 6);
            }
        });
        for _ in 0..5 {
            flush(&cluster);
            assert_eq!(old::keyless().invoke(con).unwrap(), 7);
            flush(&cluster);
            assert_eq!(batch([old::keyless()]).atomic().invoke(con).unwrap().remove(0).unwrap(), 7);
        }
    }
}

#[test]
fn a_call_follows_its_slot_to_a_primary_without_the_library() {
    for program in both_families() {
        let cluster = Cluster::start(&program);
        let client = connect::cluster(cluster.builder());
        let [con, stale, stale_too] = &mut [(); 3].map(|()| client.get_connection().unwrap());
        let (from, to) = (cluster.first_owner("a"), (cluster.first_owner("a") + 1) % 3);
        let empty_target = || cluster.nodes[to].run::<()>("FUNCTION FLUSH");
        old::append("a", 1).invoke(con).unwrap();

        cluster.begin_migration("a", from, to);
        old::append("a", 2).invoke(con).unwrap();
        empty_target();
        block_on(async {
            old::append("a", 3)
                .invoke_async(&mut client.get_async_connection().await.unwrap())
                .await
        })
        .unwrap();

        cluster.finish_migration("a", from, to);
        empty_target();
        old::append("a", 4).invoke(stale).unwrap();
        empty_target();
        batch([old::append("a", 5)]).atomic().invoke(stale_too).unwrap().remove(0).unwrap();
        assert_eq!(log(&cluster.nodes[to], "a"), ["old:1", "old:2", "old:3", "old:4", "old:5"]);
    }
}

#[test]
fn replicas_a_failover_and_a_dead_primary_elsewhere() {
    let mut cluster = Cluster::start_with_replicas(&Program::newest());
    let owner = cluster.first_owner("a");
    let reader = connect::cluster(cluster.builder().read_routing_strategy(RandomReplicaStrategy));
    assert_eq!(old::length("a").invoke(&mut reader.get_connection().unwrap()).unwrap(), 0);
    assert!(cluster.nodes[owner + 3].calls("fcall_ro") > 0);

    let con = &mut connect::cluster(cluster.builder()).get_connection().unwrap();
    cluster.fail_over_to(owner + 3);
    new::append("a", 1).invoke(con).unwrap();

    cluster.nodes[(owner + 1) % 3].stop();
    cluster.nodes[owner + 3].run::<()>("FUNCTION FLUSH");
    new::append("a", 2).invoke(con).unwrap();
    assert_eq!(log(&cluster.nodes[owner + 3], "a"), ["new:1", "new:2"]);
}

#[test]
fn a_user_without_eval_still_loads_on_a_miss() {
    let cluster = Cluster::start(&Program::newest());
    let rights = "~app:* +fcall +function|load +rpush +cluster|slots +ping +readonly";
    cluster.nodes.iter().for_each(|node| node.run(&format!("ACL SETUSER app on >pass {rights}")));
    let client = connect::cluster(cluster.builder().username("app").password("pass"));
    old::append("app:1", 1).invoke(&mut client.get_connection().unwrap()).unwrap();
    assert_eq!(holders(&cluster), [cluster.first_owner("app:1")]);
    flush(&cluster);
    let reply = block_on(async {
        old::append("app:1", 2)
            .invoke_async(&mut client.get_async_connection().await.unwrap())
            .await
    });
    assert_eq!(reply.unwrap(), "old");
}

#[test]
fn load_and_prune_reach_every_primary() {
    let cluster = Cluster::start(&Program::newest());
    // This user may touch no key, so nothing can be routed by one.
    cluster.nodes.iter().for_each(|node| node.run("ACL SETUSER deploy on >pass +@all"));
    let deploy = connect::cluster(cluster.builder().username("deploy").password("pass"));
    old::LIBRARY.load().invoke(&mut deploy.get_connection().unwrap()).unwrap();
    assert_eq!(holders(&cluster), [0, 1, 2]);

    cluster.nodes[1].run::<()>("FUNCTION FLUSH");
    let pruned = block_on(async {
        let con = &mut connect::cluster(cluster.builder()).get_async_connection().await.unwrap();
        new::LIBRARY.load().invoke_async(con).await.unwrap();
        new::LIBRARY.prune().invoke_async(con).await.unwrap()
    });
    assert_eq!(pruned, [old::LIBRARY.name()]);
    cluster.nodes.iter().for_each(|node| assert_eq!(libraries(node), [new::LIBRARY.name()]));
}
