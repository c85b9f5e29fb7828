//! What the option `once` costs the server.
#![expect(clippy::cast_precision_loss, reason = "the counts are small")]

use redis_script::{Call, batch, redis_script};
use redis_script_tests::connect::Counted;
use redis_script_tests::measure::{median, row};
use test_servers::{Server, on_each_server};

#[redis_script]
fn plain(#[key] counter: &str) -> u64 {
    "return redis.call('INCR', KEYS[1])"
}

#[redis_script(once)]
fn once(#[key] counter: &str) -> u64 {
    "return redis.call('INCR', KEYS[1])"
}

const KEY: &str = "account:{1000}";
const CALLS: [fn() -> Call<u64>; 2] = [|| once(KEY).into(), || plain(KEY)];
const BATCHES: usize = 200;
const BATCH_SIZE: usize = 100;

fn main() {
    on_each_server(|server| {
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..15 {
            for (samples, call) in samples.iter_mut().zip(CALLS) {
                samples.push(per_call(server, call, &["used_cpu_sys", "used_cpu_user"]) * 1e6);
            }
        }
        row("Server CPU for one `INCR` with `once`", samples.map(median), "µs");
        let bytes = per_call(server, CALLS[0], &["used_memory"]);
        println!("| Memory of a marker | {bytes:.0} bytes | | |");

        let trips = |call: fn() -> Call<u64>| {
            Counted::trips(server.connect(), |con| _ = call().invoke(con).unwrap()) as f64
        };
        row("Round trips with `once`", CALLS.map(trips), "");
    });
}

/// How much each call adds to the sum of those fields of `INFO`.
fn per_call(server: &Server, call: fn() -> Call<u64>, fields: &[&str]) -> f64 {
    let sum = || -> f64 {
        let info: redis::InfoDict = server.run("INFO");
        fields.iter().map(|field| info.get::<f64>(field).unwrap()).sum()
    };
    server.run::<()>("FLUSHALL");
    let (con, before) = (&mut server.connect(), sum());
    for _ in 0..BATCHES {
        let calls: Vec<_> = (0..BATCH_SIZE).map(|_| call()).collect();
        assert!(batch(calls).invoke(con).unwrap().iter().all(Result::is_ok));
    }
    (sum() - before) / (BATCHES * BATCH_SIZE) as f64
}
