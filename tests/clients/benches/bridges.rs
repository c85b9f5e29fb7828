//! A call's client time through each bridge, beside the client's own way to call a script.

use std::hint::black_box;

use fred::prelude::{Builder, ClientLike, Config, LuaInterface};
use futures_util::FutureExt;
use futures_util::future::join_all;
use nix::time::{ClockId, clock_gettime};
use redis_script::client::{AsyncTransport, Fred, Transport};
use redis_script::redis_script;
use redis_script_tests::measure::{median, row, seconds};
use test_servers::{Program, Server};

#[redis_script("../benches/common/keys.lua")]
fn with_keys();

const KEYS: [&str; 2] = ["user:1000:article:{1}", "vote:article:{1}"];

fn call() -> redis_script::Call<i64> {
    let [marker, tally] = black_box(KEYS);
    with_keys(marker, tally, black_box(2))
}

fn compare(name: &str, mut ours: impl FnMut() -> i64, mut theirs: impl FnMut() -> i64) {
    let mut ours = || (0..1000).for_each(|_| _ = black_box(ours()));
    let mut theirs = || (0..1000).for_each(|_| _ = black_box(theirs()));
    let times = seconds(301, [&mut ours, &mut theirs]);
    row(&format!("Client time, {name}"), times.map(|time| time * 1e6), "ns");
}

macro_rules! compare_with_script {
    ($name:literal, $redis:ident) => {{
        use $redis::{RedisResult, Value};

        redis_script::redis_client!(Own = $redis, aio);

        /// Answers 1 at once, so that only the client's own work is measured.
        struct NoNetwork;

        impl $redis::ConnectionLike for NoNetwork {
            fn req_packed_command(&mut self, command: &[u8]) -> RedisResult<Value> {
                black_box(command);
                Ok(black_box(Value::Int(1)))
            }

            fn req_packed_commands(
                &mut self,
                _: &[u8],
                _: usize,
                _: usize,
            ) -> RedisResult<Vec<Value>> {
                unreachable!("no batch is sent")
            }

            fn get_db(&self) -> i64 {
                0
            }

            fn check_connection(&mut self) -> bool {
                true
            }

            fn is_open(&self) -> bool {
                true
            }
        }

        redis_script_tests::answer_async_at_once!($redis, NoNetwork);

        let script = $redis::Script::new(with_keys::SOURCE);
        let theirs = || {
            let [marker, tally] = black_box(KEYS);
            let mut invocation = script.key(marker);
            invocation.key(tally).arg(black_box(2));
            invocation
        };
        compare(
            $name,
            || Own(&mut NoNetwork).run(call()).unwrap(),
            || theirs().invoke(&mut NoNetwork).unwrap(),
        );
        compare(
            concat!($name, ", async"),
            || Own(&mut NoNetwork).run_async(call()).now_or_never().unwrap().unwrap(),
            || theirs().invoke_async(&mut NoNetwork).now_or_never().unwrap().unwrap(),
        );
    }};
}

/// `fred` takes no stand-in for a connection, so this is the thread's CPU time on a real one.
async fn compare_with_evalsha() {
    const CALLS: u32 = 100;

    let server = Server::start(&Program::newest());
    let pool =
        Builder::from_config(Config::from_url(&server.url()).unwrap()).build_pool(1).unwrap();
    pool.init().await.unwrap();
    Fred(&pool).run_async(with_keys::load()).await.unwrap();
    let now =
        || std::time::Duration::from(clock_gettime(ClockId::CLOCK_THREAD_CPUTIME_ID).unwrap());
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..2001 {
        let start = now();
        let ours = join_all((0..CALLS).map(|_| Fred(&pool).run_async(call()))).await;
        let middle = now();
        let evalsha =
            |_| pool.evalsha::<i64, _, _, _>(with_keys::SHA1, black_box(KEYS).to_vec(), 2);
        let theirs = join_all((0..CALLS).map(evalsha)).await;
        for (samples, time) in
            samples.iter_mut().zip([middle.saturating_sub(start), now().saturating_sub(middle)])
        {
            samples.push(time.as_secs_f64() * 1e9 / f64::from(CALLS));
        }
        assert!(ours.iter().all(Result::is_ok) && theirs.iter().all(Result::is_ok));
    }
    row("Client time, `fred` 10", samples.map(median), "ns");
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    compare_with_script!("`redis` 0.21", redis_0_21);
    compare_with_script!("`redis` 0.25", redis_0_25);
    compare_with_script!("`redis` 0.27", redis_0_27);
    compare_with_script!("`redis` 0.32", redis);
    compare_with_script!("`redis` 2", redis_2);
    compare_with_evalsha().await;
}
