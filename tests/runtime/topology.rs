//! Connections inside a wrapper of the application's own, which may hold a cluster's.

use redis::Cmd;
use redis_script::client::{Assume, AsyncTransport, Command, Failure, Redis, Topology, Transport};
use redis_script::{Call, Value, batch};
use redis_script_tests::connect::{self, block_on, multiplexed};
use test_servers::{Cluster, Program, Server};

use crate::functions::{new, old};
use crate::{any_server, append, command};

redis_script_tests::opaque_wrapper!(Wrapper for redis);

/// One on each primary.
fn calls() -> Vec<Call<usize>> {
    ["a", "b", "c"].map(|key| append(key, 1)).into()
}

#[track_caller]
fn assert_lengths(results: redis_script::Result<Vec<redis_script::Result<usize>>>, length: usize) {
    let lengths: Vec<_> = results.unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(lengths, [length; 3]);
}

fn questions(server: &Server) -> usize {
    let errors: String = server.run("INFO errorstats");
    errors.split_once("ERR:count=").map_or(0, |(_, count)| count.trim().parse().unwrap_or(99))
}

#[test]
fn a_batch_on_a_wrapped_cluster_runs_each_member_once() {
    let cluster = Cluster::start(&Program::newest());
    let client = connect::cluster(cluster.builder());
    let con = &mut Wrapper(client.get_connection().unwrap());
    assert_lengths(batch(calls()).invoke(con), 1);
    assert_lengths(Assume(Topology::Cluster, Redis(con)).run(batch(calls())), 2);
    block_on(async {
        let con = &mut Wrapper(client.get_async_connection().await.unwrap());
        assert_lengths(Redis(con).run_async(batch(calls())).await, 3);
    });
    assert_eq!(Cmd::llen("a").query(con), Ok(3));
}

#[test]
fn a_wrapped_cluster_is_pruned_on_every_primary() {
    let cluster = Cluster::start(&Program::newest());
    let client = connect::cluster(cluster.builder());
    let count = |node: &Server| node.run::<Vec<Value>>("FUNCTION LIST").len();
    let con = &mut Wrapper(client.get_connection().unwrap());
    old::LIBRARY.load().invoke(con).unwrap();
    assert!(cluster.nodes.iter().all(|node| count(node) == 1));
    assert_eq!(new::LIBRARY.prune().invoke(con).unwrap(), [old::LIBRARY.name()]);
    block_on(async {
        let con = &mut Wrapper(client.get_async_connection().await.unwrap());
        old::LIBRARY.load().invoke_async(con).await.unwrap();
        assert_eq!(new::LIBRARY.prune().invoke_async(con).await.unwrap(), [old::LIBRARY.name()]);
    });
    assert!(cluster.nodes.iter().all(|node| count(node) == 0));
}

#[test]
fn only_a_wrapper_that_does_not_say_what_it_is_makes_the_batch_ask() {
    let server = any_server();
    assert_lengths(batch(calls()).invoke(&mut server.connect()), 1);
    assert_lengths(Redis(&mut server.connect()).run(batch(calls()).atomic()), 2);
    block_on(async {
        let con = &mut multiplexed(&server.client()).await;
        assert_lengths(batch(calls()).invoke_async(con).await, 3);
    });
    let con = &mut Wrapper(server.connect());
    assert_lengths(Assume(Topology::Single, Redis(con)).run(batch(calls())), 4);
    assert_eq!(questions(&server), 0);

    // Neither would be allowed on a cluster.
    assert_lengths(batch(calls()).atomic().invoke(con), 5);
    batch([command("MULTI"), command("EXEC")]).invoke(con).unwrap();
    assert_eq!(questions(&server), 2);
}

/// It was written before transports had `topology`.
struct Forwarding<T>(T);

impl<T: Transport> Transport for Forwarding<T> {
    fn send(&mut self, command: &Command) -> Result<Value, Failure> {
        self.0.send(command)
    }

    fn send_pipeline(&mut self, all: &[Command]) -> Result<Vec<Result<Value, Failure>>, Failure> {
        self.0.send_pipeline(all)
    }

    fn send_transaction(
        &mut self,
        all: &[Command],
    ) -> Result<Vec<Result<Value, Failure>>, Failure> {
        self.0.send_transaction(all)
    }

    fn is_cluster(&self) -> bool {
        self.0.is_cluster()
    }
}

#[test]
fn a_transport_that_forwards_only_is_cluster_is_right_on_both() {
    let (server, cluster) = (any_server(), Cluster::start(&Program::newest()));
    assert_lengths(Forwarding(Redis(&mut Wrapper(cluster.connect()))).run(batch(calls())), 1);

    let con = &mut Wrapper(server.connect());
    let transport = &mut Forwarding(Redis(con));
    assert_lengths(transport.run(batch(calls())), 1);
    assert_lengths(transport.run(batch(calls()).atomic()), 2);
    transport.run(old::append("log", 1)).unwrap();
    assert_eq!(transport.run(new::LIBRARY.prune()).unwrap(), [old::LIBRARY.name()]);
}
