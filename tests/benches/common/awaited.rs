//! The async call, beside its baseline.

use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use redis::aio::ConnectionLike;
use redis::{Cmd, Pipeline, RedisFuture, Script, Value};

use super::{KEYS, with_keys};

/// Packs the command, as a real connection does, and answers 1 at once.
struct NoNetwork;

impl ConnectionLike for NoNetwork {
    fn req_packed_command<'a>(&'a mut self, cmd: &'a Cmd) -> RedisFuture<'a, Value> {
        black_box(cmd.get_packed_command());
        black_box(Box::pin(async { Ok(Value::Int(1)) }))
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        _: &'a Pipeline,
        _: usize,
        _: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        unreachable!("no batch is sent")
    }

    fn get_db(&self) -> i64 {
        0
    }
}

fn finish<E>(future: impl Future<Output = Result<i64, E>>) {
    let reply = pin!(future).poll(&mut Context::from_waker(Waker::noop()));
    assert!(matches!(black_box(reply), Poll::Ready(Ok(1))));
}

pub(super) fn measure(measure: &mut impl FnMut(&str, [&mut dyn FnMut(); 2])) {
    let script = Script::new(with_keys::SOURCE);
    let mut ours = || {
        let [marker, tally] = black_box(KEYS);
        finish(with_keys(marker, tally, black_box(2)).invoke_async(&mut NoNetwork));
    };
    let mut theirs = || {
        let [marker, tally] = black_box(KEYS);
        finish(script.key(marker).key(tally).arg(black_box(2)).invoke_async(&mut NoNetwork));
    };
    measure("two keys and an argument, async", [&mut ours, &mut theirs]);
}
