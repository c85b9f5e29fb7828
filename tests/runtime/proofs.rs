//! The errors that a bare `EVAL` does not show. Here they are allowed, and do their harm.

use redis_script::{ErrorKind, redis_script};
use test_servers::{Cluster, Program};

use crate::{any_server, assert_says};

#[redis_script("runtime/lua/broken.lua", allow(reply, reserved_error, undeclared_key))]
fn broken();

#[redis_script("runtime/lua/two_slots.lua")]
fn two_slots();

#[redis_script("runtime/lua/subtract.lua")]
fn subtract(amount: i32, from: i32) -> i32;

#[test]
fn reply_fails_after_the_write() {
    let server = any_server();
    assert_eq!(broken("reply").invoke(&mut server.connect()).unwrap_err().kind(), ErrorKind::Reply);
    assert_eq!(server.run::<u32>("GET {a}:counter"), 1);
}

#[test]
fn reserved_error_runs_the_script_twice() {
    let server = any_server();
    broken::load().invoke(&mut server.connect()).unwrap();
    broken("reserved_error").invoke(&mut server.connect()).unwrap_err();
    assert_eq!(server.run::<u32>("GET {a}:counter"), 2);
}

#[test]
fn swapped_computes_the_opposite() {
    let call = subtract::Params { from: 10, amount: 3 }.call();
    assert_eq!(call.invoke(&mut any_server().connect()).unwrap(), -7);
}

#[test]
fn undeclared_key_and_cross_slot_fail_on_a_cluster() {
    let cluster = Cluster::start(&Program::newest());
    let con = &mut cluster.connect();
    assert_says(&broken("undeclared_key").invoke(con).unwrap_err(), "non local key");
    assert_eq!(two_slots().invoke(con).unwrap_err().kind(), ErrorKind::CrossSlot);
}
