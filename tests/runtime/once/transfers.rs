//! Concurrent transfers between accounts, over connections that are cut at random.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use redis::aio::ConnectionLike;
use redis::cluster::NodeAddress;
use redis::{Client, Cmd};
use redis_script::{Call, ErrorKind, redis_script};
use redis_script_tests::connect::{self, manager};
use redis_script_tests::proxy::Proxy;
use test_servers::{Cluster, Program, wait_until};
use tokio::runtime::Runtime;

use crate::any_server;

#[redis_script("runtime/lua/transfer.lua", cluster)]
fn plain();

#[redis_script("runtime/lua/transfer.lua", cluster, once)]
fn once();

const TRANSFERS: usize = 10_000;
const CALLERS: usize = 50;
const ACCOUNTS: usize = 7;
/// On the third, first and second primary.
const BANKS: [&str; 3] = ["a", "b", "c"];
const ODDS_OF_A_CUT: u32 = 25;

#[derive(Clone, Copy)]
enum Script {
    Plain,
    Once,
}

/// Its bank, its two accounts and its amount.
fn transfer(id: usize) -> (&'static str, usize, usize, i64) {
    let mut random = fastrand::Rng::with_seed(id as u64);
    (BANKS[id % 3], random.usize(..ACCOUNTS), random.usize(..ACCOUNTS), random.i64(1..100))
}

/// Sends each of its transfers again until it is acknowledged.
async fn caller(
    script: Script,
    first: usize,
    mut con: impl ConnectionLike + Send,
    done: Arc<AtomicUsize>,
) {
    for id in (first..TRANSFERS).step_by(CALLERS) {
        let (bank, from, to, amount) = transfer(id);
        let call: Call<usize> = match script {
            Script::Plain => plain(bank, from, to, amount, id),
            Script::Once => once(bank, from, to, amount, id).into(),
        };
        loop {
            match call.invoke_async(&mut con).await {
                Ok(reply) => break assert_eq!(reply, id),
                Err(error) => {
                    let is_moving = matches!(error.code(), Some("TRYAGAIN" | "ASK" | "MOVED"));
                    assert!(is_moving || error.kind() == ErrorKind::Connection, "{error:?}");
                    tokio::time::sleep(Duration::from_millis(2)).await;
                }
            }
        }
        done.fetch_add(1, Ordering::Relaxed);
    }
}

/// Runs all the transfers. `faults` gets a function that waits until so many are done.
fn run<C: ConnectionLike + Clone + Send + 'static>(
    script: Script,
    connect: impl AsyncFn() -> C,
    faults: impl FnOnce(&dyn Fn(usize)),
) {
    let (runtime, done) = (Runtime::new().unwrap(), Arc::<AtomicUsize>::default());
    let connections = [(); 3].map(|()| runtime.block_on(connect()));
    let start =
        |first| runtime.spawn(caller(script, first, connections[first % 3].clone(), done.clone()));
    let callers: Vec<_> = (0..CALLERS).map(start).collect();
    faults(&|count| wait_until("the transfers go on", || done.load(Ordering::Relaxed) >= count));
    for caller in callers {
        runtime.block_on(caller).unwrap();
    }
}

fn judge(script: Script, proxies: &[Proxy], con: &mut dyn redis::ConnectionLike) {
    for side in 0..2 {
        assert!(proxies.iter().map(|proxy| proxy.cuts()[side]).sum::<usize>() > 3);
    }
    let (mut runs, mut balances, mut expected) = (Vec::new(), HashMap::new(), HashMap::new());
    for bank in BANKS {
        runs.extend(Cmd::hvals(plain::keys::runs(bank)).query::<Vec<u32>>(con).unwrap());
        for account in 0..ACCOUNTS {
            let balance: i64 = Cmd::get(plain::keys::payer(bank, account)).query(con).unwrap();
            balances.insert((bank, account), balance);
        }
    }
    for (bank, from, to, amount) in (0..TRANSFERS).map(transfer) {
        *expected.entry((bank, from)).or_default() -= amount;
        *expected.entry((bank, to)).or_default() += amount;
    }
    let doubles = runs.iter().filter(|&&count| count > 1).count();
    println!(
        "{doubles} double runs; cuts {:?}",
        proxies.iter().map(Proxy::cuts).collect::<Vec<_>>()
    );
    assert_eq!(runs.len(), TRANSFERS);
    match script {
        Script::Once => assert_eq!((doubles, balances), (0, expected)),
        Script::Plain => assert!(doubles > 0 && balances != expected),
    }
}

#[test]
fn on_one_server() {
    for script in [Script::Once, Script::Plain] {
        let server = any_server();
        let proxy = Proxy::start(server.port, ODDS_OF_A_CUT);
        let client = Client::open(("127.0.0.1", proxy.port)).unwrap();
        run(script, async || manager(&client).await, |_| {});
        judge(script, &[proxy], &mut server.connect());
    }
}

#[test]
fn on_a_cluster_with_a_failover_and_a_migration() {
    for script in [Script::Once, Script::Plain] {
        let cluster = Cluster::start_with_replicas(&Program::newest());
        let proxies: Vec<_> =
            cluster.nodes.iter().map(|node| Proxy::start(node.port, ODDS_OF_A_CUT)).collect();
        let address = |port| NodeAddress::new("127.0.0.1", port);
        let routes = cluster
            .nodes
            .iter()
            .zip(&proxies)
            .map(|(node, proxy)| (address(node.port), address(proxy.port)));
        let client = connect::cluster(cluster.builder().node_address_map(routes.collect()));
        run(
            script,
            async || client.get_async_connection().await.unwrap(),
            |wait_for| {
                wait_for(TRANSFERS / 10);
                cluster.begin_migration("{a}:account:0", 2, 1);
                cluster.finish_migration("{a}:account:0", 2, 1);
                wait_for(TRANSFERS / 3);
                cluster.fail_over_to(3);
            },
        );
        judge(script, &proxies, &mut cluster.connect());
    }
}
