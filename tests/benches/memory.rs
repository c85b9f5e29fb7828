//! Allocations. Counting them slows them down, so it has a program of its own.
#![expect(clippy::cast_precision_loss, reason = "the counts are small")]

mod common;

use allocation_counter::measure;
use common::{calls, for_each_call};
use redis_script::batch;
use redis_script_tests::measure::row;
use test_servers::{Program, Server};

fn main() {
    for_each_call(|name, both| {
        row(&format!("Allocations, {name}"), both.map(|call| measure(call).count_total as f64), "");
    });
    let server = Server::start(&Program::newest());
    let con = &mut server.connect();
    let peak =
        |size| measure(|| _ = batch(calls(size)).invoke(con).unwrap()).bytes_max as f64 / 1e6;
    row("Peak memory of a batch of 100,000", [100_000, 10_000].map(peak), "MB");
}
