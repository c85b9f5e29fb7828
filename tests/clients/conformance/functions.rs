//! Libraries of Redis Functions.

use redis_script::client::Transport;
use redis_script::{ErrorKind, batch, redis_script};
use test_servers::{Cluster, Program, Server};

use crate::clients::{Connected, Target};
use crate::{command, everywhere};

#[redis_script("../runtime/lua/library/old.lua")]
mod old {}

#[redis_script("../runtime/lua/library/new.lua")]
mod new {}

#[redis_script("../runtime/lua/library/old.lua", fixed_names)]
mod fixed {}

fn flush(nodes: &[Server]) {
    for node in nodes {
        node.run::<()>("FUNCTION FLUSH");
    }
}

fn count_libraries(node: &Server) -> usize {
    node.run::<Vec<redis_script::Value>>("FUNCTION LIST").len()
}

/// Each step starts without the library.
fn recover_from_misses(con: &mut dyn Connected, nodes: &[Server], key: &str) {
    flush(nodes);
    assert_eq!(con.run(old::append(key, 1)).unwrap(), "old");
    assert_eq!(con.run(new::append(key, 2)).unwrap(), "new");
    assert_eq!(con.run(fixed::append(key, 3)).unwrap(), "old");
    flush(nodes);
    let members = (old::append(key, 4), command(&format!("RPUSH {key} 5")), new::length(key));
    assert_eq!(con.run(batch(members)).unwrap().2.unwrap(), 5);
    flush(nodes);
    for _ in 0..2 {
        let error = con.run(old::forge(key, "ERR Function not found")).unwrap_err();
        assert!(error.message().contains("the function itself"), "{error}");
    }
    assert_eq!(con.run(old::length(key)).unwrap(), 7);
    assert_eq!(con.run(old::raise(key)).unwrap(), old::raise::Reply::Full);
}

fn load_before_multi(
    con: &mut dyn Connected,
    nodes: &[Server],
    key: &str,
) -> redis_script::Result<()> {
    flush(nodes);
    let members = (
        fixed::append(key, 1),
        command(&format!("DEL {key}")),
        new::append(key, 1),
        old::length(key),
    );
    assert_eq!(con.run(batch(members).atomic())?.3?, 1);
    Ok(())
}

fn load_and_prune(con: &mut dyn Connected, nodes: &[Server]) -> redis_script::Result<()> {
    flush(nodes);
    con.run(old::LIBRARY.load()).unwrap();
    con.run(new::LIBRARY.load()).unwrap();
    assert!(nodes.iter().all(|node| count_libraries(node) == 2));
    assert_eq!(con.run(new::LIBRARY.prune())?, [old::LIBRARY.name()]);
    assert!(nodes.iter().all(|node| count_libraries(node) == 1));
    Ok(())
}

#[test]
fn a_missing_library_is_loaded_and_the_call_runs_once() {
    everywhere(|server, _, con| {
        if !server.has_shebangs() {
            let error = con.run(old::length("log")).unwrap_err();
            return assert!(error.message().contains("came with Redis 7.0"), "{error}");
        }
        let nodes = std::slice::from_ref(server);
        recover_from_misses(con, nodes, "log");
        load_before_multi(con, nodes, "log").unwrap();
        load_and_prune(con, nodes).unwrap();

        // Some clients give an error inside an array as the whole reply.
        con.run(old::forge_nested("nested")).unwrap_err();
        assert_eq!(server.run::<u8>("LLEN nested"), 1);
    });
}

#[test]
fn the_same_holds_on_a_cluster() {
    let cluster = Cluster::start(&Program::newest());
    Target::Cluster(&cluster).with_each_client(|client, con| {
        // These take a function's name for a key, and refuse a pipeline that seems to span slots.
        let misreads = ["redis 0.25 async", "redis 0.27 async"].contains(&client.name);
        for key in ["a", "b", "c"] {
            recover_from_misses(con, &cluster.nodes, key);
            let atomic = load_before_multi(con, &cluster.nodes, key).map_err(|error| error.kind());
            assert_eq!(atomic, if misreads { Err(ErrorKind::CrossSlot) } else { Ok(()) });
            let holders = (0..3).filter(|&node| count_libraries(&cluster.nodes[node]) > 0);
            let loads_elsewhere = misreads || client.name == "rustis";
            assert!(loads_elsewhere || holders.eq([cluster.first_owner(key)]));
        }
        let pruned = load_and_prune(con, &cluster.nodes).map_err(|error| error.kind());
        assert_eq!(pruned, if misreads { Err(ErrorKind::CrossSlot) } else { Ok(()) });
    });
}
