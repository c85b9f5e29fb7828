//! The time and the round trips of calls and batches.

mod common;

use common::{KEYS, calls, for_each_call, with_keys, with_templates};
use redis::Script;
use redis_script::batch;
use redis_script_tests::connect::{self, Counted, multiplexed};
use redis_script_tests::measure::{row, seconds};
use test_servers::{Cluster, Program, Server};
use tokio::runtime::{Builder, Runtime};

fn main() {
    for_each_call(|name, [ours, theirs]| {
        let times = seconds(
            501,
            [&mut || (0..1000).for_each(|_| ours()), &mut || (0..1000).for_each(|_| theirs())],
        );
        row(&format!("Client time, {name}"), times.map(|time| time * 1e6), "ns");
    });
    let server = Server::start(&Program::newest());
    let runtime = Builder::new_current_thread().enable_all().build().unwrap();
    round_trips(&server);
    batches(&server, &runtime);
    across_slots(&runtime);
}

fn round_trips(server: &Server) {
    let cold = |work: &dyn Fn(&mut Counted)| {
        server.run::<()>("SCRIPT FLUSH");
        f64::from(u32::try_from(Counted::trips(server.connect(), work)).unwrap())
    };
    let theirs = cold(&|con| Script::new(with_keys::SOURCE).key(&KEYS).arg(2).invoke(con).unwrap());
    row(
        "Round trips on an empty cache, a call",
        [cold(&|con| _ = calls(1)[0].invoke(con).unwrap()), theirs],
        "",
    );
    row(
        "Round trips on an empty cache, a batch",
        [cold(&|con| _ = batch(calls(100)).invoke(con).unwrap()), theirs],
        "",
    );
}

fn by_hand() -> redis::Pipeline {
    let mut pipeline = redis::pipe();
    for _ in 0..100 {
        pipeline.cmd("EVALSHA").arg(with_keys::SHA1).arg(2).arg(KEYS[0]).arg(KEYS[1]).arg(2);
    }
    pipeline
}

fn batches(server: &Server, runtime: &Runtime) {
    let [first, second] = &mut [server.connect(), server.connect()];
    with_keys::load().invoke(first).unwrap();
    let rates = |times: [f64; 2]| times.map(|time| 100.0 / time / 1e3);
    let mut theirs = || _ = by_hand().query::<Vec<i64>>(second).unwrap();
    let times = seconds(4001, [&mut || _ = batch(calls(100)).invoke(first).unwrap(), &mut theirs]);
    row("A batch of 100, sync", rates(times), "k calls/s");

    let [one, other] = &mut [(); 2].map(|()| runtime.block_on(multiplexed(&server.client())));
    let mut ours = || _ = runtime.block_on(batch(calls(100)).invoke_async(one)).unwrap();
    let mut theirs = || _ = runtime.block_on(by_hand().query_async::<Vec<i64>>(other)).unwrap();
    row("A batch of 100, async", rates(seconds(4001, [&mut ours, &mut theirs])), "k calls/s");

    let mut large = || _ = batch(calls(100_000)).invoke(first).unwrap();
    let times = seconds(21, [&mut large, &mut || _ = batch(calls(10_000)).invoke(second).unwrap()]);
    row("Time of a batch of 100,000", times.map(|time| time * 1e3), "ms");
}

fn across_slots(runtime: &Runtime) {
    let cluster = Cluster::start(&Program::newest());
    let client = connect::cluster(cluster.builder());
    let [one, other] =
        &mut [(); 2].map(|()| runtime.block_on(client.get_async_connection()).unwrap());
    let calls = || (0..100).map(|article| with_templates(1000, article, 2)).collect::<Vec<_>>();
    let mut ours = || _ = runtime.block_on(batch(calls()).invoke_async(one)).unwrap();
    let mut theirs = || {
        runtime.block_on(async {
            for call in calls() {
                call.invoke_async(other).await.unwrap();
            }
        });
    };
    let times = seconds(301, [&mut ours, &mut theirs]);
    row("An async batch over 100 slots", times.map(|time| 100.0 / time / 1e3), "k calls/s");
}
