//! A client on `url()` gets what it would get from the server itself.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use redis::cmd;
use redis_script::{Value, redis_script};
use redis_script_testkit::Server;
use test_servers::{wait_until, with_each_program};

use crate::trace::pay;
use crate::{ask, connect, run_all};

#[redis_script]
fn sneak(#[key] key: &str, command: &str) -> Value {
    "#!lua flags=no-writes
     return redis.call(ARGV[1], KEYS[1])"
}

fn connect_raw(server: &Server) -> TcpStream {
    TcpStream::connect(server.url().replace("redis://", "").replace('/', "")).unwrap()
}

/// Sends the bytes, and returns all that comes back until the server hangs up.
fn exchange(server: &Server, requests: &[u8]) -> String {
    let mut socket = connect_raw(server);
    socket.write_all(&[requests, b"QUIT\r\n"].concat()).unwrap();
    let mut replies = String::new();
    socket.read_to_string(&mut replies).unwrap();
    replies
}

fn payment(amount: u32) -> Vec<u8> {
    cmd("EVAL").arg(pay::SOURCE).arg(1).arg("ann").arg(amount).get_packed_command()
}

#[test]
fn the_cache_and_errors_show_the_scripts_own_hash() {
    let server = Server::start();
    let is_cached = || ask::<(bool,)>(&server, &format!("SCRIPT EXISTS {}", pay::SHA1)).0;
    assert!(!is_cached());
    assert_eq!(server.query::<String>(["SCRIPT", "LOAD", pay::SOURCE]).unwrap(), pay::SHA1);
    assert!(is_cached());
    run_all(&server, "SADD ann x");
    assert!(exchange(&server, &payment(1)).contains(pay::SHA1));
    run_all(&server, "SCRIPT FLUSH");
    assert!(!is_cached());
}

#[test]
fn no_writes_still_holds() {
    let server = Server::start();
    assert_eq!(server.run(sneak("k", "EXISTS")).unwrap(), Value::Int(0));
    let error = server.run(sneak("k", "INCR")).unwrap_err();
    assert!(error.message().contains("not allowed from read-only scripts"), "{error}");
    assert!(server.trace().to_string().contains("EXISTS 'k' -> 0"));
}

#[test]
fn calls_keep_their_replies_among_unusual_requests() {
    with_each_program(|| {
        let server = Server::start();
        for before in [
            "\r\n*0\r\nPING\r\n",
            "SUBSCRIBE a b\r\nPING\r\nUNSUBSCRIBE\r\n",
            "SUBSCRIBE a\r\nUNSUBSCRIBE\r\nRPUSH l message a b\r\nLRANGE l 0 -1\r\n",
            "HELLO 3\r\nSUBSCRIBE a b\r\nPUBLISH a x\r\n",
            "CLIENT REPLY SKIP\r\nPING\r\n",
            "CLIENT REPLY OFF\r\nPING\r\nCLIENT REPLY ON\r\n",
            "MULTI\r\nPING\r\nDISCARD\r\n",
        ] {
            server.reset();
            run_all(&server, "SET ann 9");
            let replies = exchange(&server, &[before.as_bytes(), &payment(2)].concat());
            assert!(replies.ends_with(":7\r\n+OK\r\n"), "{before} gave {replies}");
            assert!(server.trace().to_string().ends_with("-> 7\n    returned 7\n"), "{before}");
        }
        server.reset();
        exchange(&server, &[b"MULTI\r\nNOPE\r\n", &payment(2)[..], b"EXEC\r\n"].concat());
        assert_eq!(server.trace().to_string(), "");
    });
}

#[test]
fn a_blocked_client_holds_up_nobody() {
    let server = Server::start();
    thread::scope(|scope| {
        let blocked =
            scope.spawn(|| exchange(&server, &[b"BLPOP go 0\r\n", &payment(1)[..]].concat()));
        wait_until("it blocks", || ask::<String>(&server, "INFO").contains("blocked_clients:1"));
        assert_eq!(server.run(pay("ann", 1)).unwrap(), -1);
        run_all(&server, "SET ann 3; RPUSH go 1");
        assert!(blocked.join().unwrap().ends_with(":2\r\n+OK\r\n"));
    });
}

#[test]
fn a_blocked_client_that_leaves_takes_nothing() {
    let server = Server::start();
    let is_blocked = || ask::<String>(&server, "INFO").contains("blocked_clients:1");
    let mut socket = connect_raw(&server);
    socket.write_all(&[b"BLPOP jobs 0\r\n", &payment(1)[..]].concat()).unwrap();
    wait_until("it blocks", is_blocked);
    drop(socket);
    wait_until("the server sees it leave", || !is_blocked());
    run_all(&server, "RPUSH jobs 1");
    assert_eq!(ask::<u64>(&server, "LLEN jobs"), 1);
}

#[test]
fn a_client_may_send_a_long_pipeline_before_it_reads() {
    let server = Server::start();
    let (mut pipeline, megabyte) = (redis::pipe(), vec![b'x'; 1 << 20]);
    for _ in 0..24 {
        pay("ann", 1).add_to(pipeline.cmd("ECHO").arg(&megabyte)).unwrap();
    }
    assert_eq!(pipeline.query::<Vec<Value>>(&mut connect(&server.url())).unwrap().len(), 48);
}
