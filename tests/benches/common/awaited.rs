//! The async call, beside its baseline.

use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use redis::Script;

use super::{KEYS, with_keys};

struct NoNetwork;

redis_script_tests::answer_async_at_once!(redis, NoNetwork);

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
