//! What the trace shows.

use std::thread;

use redis_script::{Value, batch, redis_script};
use redis_script_testkit::{Server, explore};
use test_servers::{rerun, with_each_program};

use crate::{SECOND, ask, connect, printed_by, run_all};

#[redis_script("tests/kit/lua/pay.lua")]
pub(crate) fn pay();

#[redis_script("tests/kit/lua/crowded.lua")]
fn crowded();

#[redis_script("tests/kit/lua/bank.lua")]
mod bank {}

#[redis_script("tests/kit/lua/bank.lua", fixed_names)]
mod fixed_bank {}

const TICKET_LINE: u32 = line!() + 3;
#[redis_script(once)]
fn ticket(#[key] counter: &str) -> u64 {
    "return redis.call('INCRBY', KEYS[1], 1)"
}

#[redis_script]
fn spell(#[key] list: &str, #[args] words: &[&[u8]]) -> Vec<Vec<u8>> {
    "for _, word in ipairs(ARGV.words) do redis.call('RPUSH', KEYS.list, word) end
     return redis.call('LRANGE', KEYS.list, 0, -1)"
}

#[redis_script]
fn indirect(#[key] text: &str) -> Value {
    "local r = redis
     pcall(r.call, 'LLEN', KEYS[1])
     r.pcall('LLEN', KEYS[1])
     local function with(call) return call('PING') end
     with(redis.call)
     return redis.call 'DBSIZE'"
}

struct Shelf {
    name: &'static str,
}

#[redis_script]
impl Shelf {
    #[key("<self.name>:<id>")]
    fn book(&self, id: &str);

    #[script(allow(undeclared_key))]
    fn count(&self, #[args] ids: &[&str]) -> u64 {
        "return redis.call('EXISTS', KEYS.book(ARGV.ids[1]), KEYS.book(ARGV.ids[2]))"
    }
}

/// The trace, which is then cleared with the data.
fn take(server: &Server) -> String {
    let trace = server.trace().to_string();
    server.reset();
    trace
}

#[test]
fn each_command_has_its_own_file_line_and_reply() {
    with_each_program(|| {
        let server = Server::start();
        run_all(&server, "SET ann 5");
        server.run(pay("ann", 3)).unwrap();
        server.advance(SECOND);
        pay("bob", 3).invoke(&mut connect(&server.url())).unwrap();
        let expected = "\
pay(account = 'ann', amount = '3')
    tests/kit/lua/balance.lua:3: GET 'ann' -> '5'
    tests/kit/lua/pay.lua:6: DECRBY 'ann' '3' -> 2
    returned 2
the clock moves 1s
pay(account = 'bob', amount = '3')
    tests/kit/lua/balance.lua:3: GET 'bob' -> false
    returned -1
";
        assert_eq!(take(&server), expected);
        assert_eq!(take(&server), "");

        run_all(&server, "SADD ann x");
        let error = server.run(pay("ann", 3)).unwrap_err();
        assert_eq!((error.code(), error.line()), (Some("WRONGTYPE"), Some(3)));
        let trace = take(&server);
        assert!(trace.contains("GET 'ann' -> raised an error\n    failed: "), "{trace}");
    });
}

#[test]
fn batches_once_and_libraries_are_traced() {
    with_each_program(|| {
        let server = Server::start();
        let once = ticket("n").token("t");
        for is_atomic in [false, true] {
            let calls = batch((pay("a", 1), redis::Cmd::set("b", 7), pay("b", 2), once.clone()));
            _ = server.run(if is_atomic { calls.atomic() } else { calls }).unwrap();
            let trace = take(&server);
            let ends: Vec<_> = trace.lines().filter(|it| !it.contains(" -> ")).collect();
            let expected = "pay(account = 'a', amount = '1')    returned -1\
                pay(account = 'b', amount = '2')    returned 5ticket(counter = 'n')    returned 1";
            assert_eq!(ends.concat(), expected);
            assert!(trace.contains("GET 'b' -> '7'"), "{trace}");
            assert!(
                trace.contains(&format!("tests/kit/trace.rs:{TICKET_LINE}: INCRBY 'n' 1 -> 1"))
            );
        }
        (0..2).for_each(|_| assert_eq!(server.run(&once).unwrap(), 1));
        assert_eq!(take(&server).matches("INCRBY").count(), 1);

        if ask::<String>(&server, "INFO server").contains("redis_version:6.") {
            return;
        }
        let expected = "\
bank::deposit(account = 'a', amount = '4')
    tests/kit/lua/bank.lua:7: INCRBY 'a' '4' -> 4
    returned 4
bank::peek(account = 'a')
    tests/kit/lua/bank.lua:13: GET 'a' -> '4'
    returned '4'
";
        _ = server.run(batch((bank::deposit("a", 4), bank::peek("a"))).atomic()).unwrap();
        assert_eq!(take(&server), expected);
        server.run(fixed_bank::deposit("a", 4)).unwrap();
        server.run(fixed_bank::peek("a")).unwrap();
        assert_eq!(take(&server), expected.replace("bank::", "fixed_bank::"));
    });
}

#[test]
fn a_method_shows_only_the_arguments_that_its_lua_sees() {
    let server = Server::start();
    server.run(Shelf { name: "top" }.count(&["a", "b"])).unwrap();
    let trace = take(&server);
    assert!(trace.starts_with("Shelf::count(ids = {'a', 'b'})\n"), "{trace}");
    assert!(trace.contains(": EXISTS 'top:a' 'top:b' -> 0\n"), "{trace}");
}

#[test]
fn what_cannot_be_traced_runs_and_is_marked() {
    let server = Server::start();
    assert_eq!(server.query::<u8>(["EVAL", "return 6 * 7", "1", "k", "v"]).unwrap(), 42);
    let trace = take(&server);
    let expected =
        "(KEYS = {'k'}, ARGV = {'v'})\n    (not traced: this workspace does not declare it)";
    assert!(trace.contains(expected) && trace.ends_with("returned 42\n"), "{trace}");

    assert_eq!(server.run(crowded()).unwrap(), "full");
    assert!(take(&server).starts_with("crowded()\n    (not traced: Lua's limits"));

    run_all(&server, "SET text x");
    server.run(indirect("text")).unwrap();
    let trace = take(&server);
    for part in ["'text' -> raised 'WRONGTYPE", "-> {err = 'WRONGTYPE", "DBSIZE -> 1", "as a value"]
    {
        assert!(trace.contains(part), "{part} in {trace}");
    }
}

#[test]
fn binary_huge_and_many_values_do_no_harm() {
    with_each_program(|| {
        let server = Server::start();
        let (huge, every_byte) = (vec![0xff; 1 << 20], (0..=255).collect::<Vec<_>>());
        let mut words = vec![&b"\x1b[2J\r\n'\\\0"[..], &huge];
        words.extend(every_byte.chunks(50));
        assert_eq!(server.run(spell("list", &words)).unwrap(), words);
        let trace = take(&server);
        assert!(
            trace.len() < 6000 && trace.bytes().all(|it| it == b'\n' || (32..127).contains(&it))
        );
        // In the heading, `RPUSH`, `LRANGE` and the reply.
        assert_eq!(trace.matches(r"'\027[2J\013\010\'\\\000'").count(), 4, "{trace}");
        assert_eq!(trace.matches(r"\255'... (1048576 bytes)").count(), 4, "{trace}");

        server.run(spell("list", &vec![&b"x"[..]; 1500])).unwrap();
        let trace = take(&server);
        assert!(trace.contains("-> 1000\n    (its later commands are not traced)"));
        assert!(trace.ends_with("'x', ... (1500 items)}\n"));
    });
}

#[test]
fn concurrent_calls_keep_their_own_commands_and_replies() {
    let server = Server::start();
    run_all(&server, "SET ann 200");
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..25).for_each(|_| _ = server.run(pay("ann", 1)).unwrap()));
            let mut con = connect(&server.url());
            scope.spawn(move || (0..25).for_each(|_| _ = pay("ann", 1).invoke(&mut con).unwrap()));
        }
    });
    let trace = server.trace().to_string();
    let calls: Vec<_> = trace.split("pay(").skip(1).collect();
    assert_eq!(calls.len(), 200);
    for (left, call) in (0..200).rev().zip(calls) {
        assert!(call.ends_with(&format!("-> {left}\n    returned {left}\n")), "{call}");
    }
}

#[test]
fn a_test_that_panics_prints_the_end_of_its_trace() {
    let test = || {
        let server = Server::start();
        (0..100).for_each(|amount| _ = server.run(pay("ann", amount)));
        panic!("no");
    };
    let Some(mut command) = rerun(test) else { return };
    let printed = printed_by(&mut command);
    assert!(printed.contains("amount = '99'") && !printed.contains("amount = '1'"), "{printed}");
}

#[test]
fn a_test_that_ends_on_an_error_prints_the_trace() {
    let test = || {
        let server = Server::start();
        run_all(&server, "LPUSH ann 1");
        assert!(server.run(pay("ann", 1)).is_err());
    };
    let Some(mut command) = rerun(test) else { return };
    assert!(printed_by(&mut command).contains("the trace:\npay(account = 'ann'"));
}

#[test]
fn explore_prints_the_trace_of_the_shortest_steps_alone() {
    let test = || {
        explore(0..9_u32, |server, steps| {
            for &amount in steps {
                assert!(server.run(pay("ann", amount)).unwrap() >= 0);
            }
        });
    };
    let Some(mut command) = rerun(test) else { return };
    let printed = printed_by(command.env("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1"));
    assert_eq!(printed.matches("pay(account").count(), 1, "{printed}");
    assert!(printed.contains("the trace:\npay(account = 'ann', amount = '1')"), "{printed}");
}
