//! What the test kit costs, beside the bare server.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
#[path = "../../tests/src/measure.rs"]
mod measure;

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use measure::{median, row, seconds};
use redis_script::redis_script;
use redis_script_testkit::Server;
use test_servers::Program;

#[redis_script]
fn ten(#[key] job: &str, #[key] due: &str, id: &str) -> u64 {
    "redis.call('HSET', KEYS[1], 'id', ARGV[1], 'state', 'due')
     redis.call('ZADD', KEYS[2], 1, ARGV[1])
     redis.call('ZRANGE', KEYS[2], 0, 0)
     redis.call('HGET', KEYS[1], 'state')
     redis.call('HINCRBY', KEYS[1], 'tries', 1)
     redis.call('PEXPIRE', KEYS[1], 60000)
     redis.call('HMGET', KEYS[1], 'id', 'tries')
     redis.call('ZREM', KEYS[2], ARGV[1])
     redis.call('EXISTS', KEYS[2])
     return redis.call('DEL', KEYS[1])"
}

/// The program alone, which is killed when this is dropped.
struct Bare(Child, redis::Connection);

impl Bare {
    fn start(program: &Program) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new(&program.path);
        command.args(["--bind", "127.0.0.1", "--save", "", "--port", &address.port().to_string()]);
        let process = command.stdout(Stdio::null()).spawn().unwrap();
        while TcpStream::connect(address).is_err() {
            thread::sleep(Duration::from_micros(200));
        }
        let client = redis::Client::open(format!("redis://{address}")).unwrap();
        Self(process, client.get_connection().unwrap())
    }
}

impl Drop for Bare {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn main() {
    let program = Program::newest();
    // Both sides must start the same file, without a wrapper.
    if env::var_os("REDIS_SERVER").is_none_or(|it| it != program.path) {
        let mut again = Command::new(env::current_exe().unwrap());
        assert!(again.env("REDIS_SERVER", &program.path).status().unwrap().success());
        return;
    }
    let (mut servers, mut bare) = (Vec::new(), Vec::new());
    let starts = seconds(
        31,
        [&mut || servers.push(Server::start()), &mut || bare.push(Bare::start(&program))],
    );
    row("`Server::start()`", starts.map(|it| it * 1e3), "ms");
    servers.truncate(1);
    bare.truncate(1);

    let (server, Bare(_, con)) = (&servers[0], &mut bare[0]);
    let microseconds = |measure, figures: [f64; 2]| row(measure, figures.map(|it| it * 1e6), "µs");
    let mut ping = || redis::cmd("PING").exec(con).unwrap();
    microseconds("`reset()`", seconds(2001, [&mut || server.reset(), &mut ping]));
    let second = Duration::from_secs(1);
    microseconds("`advance()`", seconds(2001, [&mut || server.advance(second), &mut ping]));
    let call = ten("job:7", "due", "7");
    let calls = seconds(
        2001,
        [&mut || _ = server.run(&call).unwrap(), &mut || _ = call.invoke(con).unwrap()],
    );
    assert!(server.trace().to_string().ends_with("DEL 'job:7' -> 1\n    returned 1\n"));
    microseconds("A traced call of ten commands", calls);

    println!("| `explore` on the example queue, debug build | {:.2} s |", explore_the_queue());
}

/// The time that the test harness reports, which leaves out the build.
fn explore_the_queue() -> f64 {
    let run = |_| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["test", "--package", "redis-script-examples", "--test", "queue", "any_steps"]);
        let printed = String::from_utf8(cargo.output().unwrap().stdout).unwrap();
        assert!(printed.contains("ok. 1 passed"), "{printed}");
        printed.rsplit("finished in ").next().unwrap().trim().trim_end_matches('s').parse().unwrap()
    };
    median((0..3).map(run).collect())
}
