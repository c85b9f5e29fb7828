//! Pairs the server's replies with one client's requests, and records those that ran scripts.

use std::collections::VecDeque;
use std::io::BufReader;
use std::net::TcpStream;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use redis_script_analyzer::project::Reports;

use super::Shared;
use super::outbox::Outbox;
use super::swap::Swapped;
use super::turn::Turn;
use crate::hits;
use crate::lock::lock;
use crate::resp::Frame;

/// The request, or a transaction's requests, that a reply still to come will answer.
pub(super) struct Expected {
    requests: Vec<Swapped>,
    /// The reply is an array with an item for each request.
    is_transaction: bool,
    pub(super) turn: Option<Turn>,
}

impl Expected {
    pub(super) fn single(request: Swapped) -> Self {
        Self { requests: vec![request], is_transaction: false, turn: None }
    }

    pub(super) fn transaction(requests: Vec<Swapped>) -> Self {
        Self { requests, is_transaction: true, turn: None }
    }

    pub(super) fn runs_scripts(&self) -> bool {
        self.requests.iter().any(|request| request.call.is_some())
    }

    /// Gives the client the hashes that it knows, in an error or from `SCRIPT LOAD`.
    fn restore_hashes(&self, reply: &mut Frame) {
        for script in self.requests.iter().filter_map(|request| request.script.as_ref()) {
            if let Some(probed) = &script.probed {
                reply.replace(&probed.sha1, &script.sha1);
            }
        }
    }

    /// Adds its calls to the trace, and ends its turn.
    pub(super) fn record(self, reply: Option<&Frame>, shared: &Shared) {
        if !self.runs_scripts() {
            return;
        }
        let replies: Vec<_> = match reply {
            // A transaction that the server discarded has no items, and so no calls.
            Some(reply) if self.is_transaction => reply.items().map(Some).collect(),
            _ => vec![reply.cloned(); self.requests.len()],
        };
        let calls = self.requests.into_iter().zip(replies);
        let calls = calls.filter_map(|(request, reply)| Some((request.call?, reply))).collect();
        lock(&shared.history).calls_ended(calls, self.turn.is_some());
    }
}

/// The replies that the server owes one client.
#[derive(Default)]
pub(super) struct Awaited {
    queue: Mutex<Queue>,
    emptied: Condvar,
}

#[derive(Default)]
struct Queue {
    expected: VecDeque<Expected>,
    subscription: Subscription,
    is_closed: bool,
}

/// Whether frames may come that are no replies.
#[derive(Default, PartialEq)]
enum Subscription {
    #[default]
    NeverAsked,
    /// The client has sent `SUBSCRIBE` or its like, so confirmations may come.
    Asked,
    /// It has a channel, so messages may come too.
    Active,
}

impl Awaited {
    pub(super) fn push(&self, expected: Expected) {
        let mut queue = lock(&self.queue);
        if !queue.is_closed {
            queue.expected.push_back(expected);
        }
    }

    pub(super) fn expect_messages(&self) {
        let subscription = &mut lock(&self.queue).subscription;
        if *subscription == Subscription::NeverAsked {
            *subscription = Subscription::Asked;
        }
    }

    /// Returns true once no reply is owed, or false if it has to `give_up` before.
    pub(super) fn wait_for_all(&self, give_up: impl Fn() -> bool) -> bool {
        loop {
            let is_owed = |queue: &mut Queue| !queue.expected.is_empty();
            drop(self.emptied.wait_timeout_while(
                lock(&self.queue),
                Duration::from_millis(10),
                is_owed,
            ));
            if self.is_empty() || give_up() {
                return self.is_empty();
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.queue).expected.is_empty()
    }

    /// Takes note of a frame from the server. If it is a reply, the caller must record what this returns.
    pub(super) fn receive(&self, frame: &mut Frame) -> Option<Expected> {
        self.pop(frame).inspect(|expected| expected.restore_hashes(frame))
    }

    /// No more replies will come.
    pub(super) fn close(&self, shared: &Shared) {
        let mut queue = lock(&self.queue);
        queue.is_closed = true;
        queue.expected.drain(..).for_each(|expected| expected.record(None, shared));
        self.emptied.notify_all();
    }

    /// What `frame` is the reply to, if it is one.
    fn pop(&self, frame: &Frame) -> Option<Expected> {
        let mut queue = lock(&self.queue);
        // These are no replies: a push of RESP3, and the tail of an error whose text has a CRLF.
        let is_reply =
            b"+-:$*_#,(!=%~|".contains(&frame.kind()) && !queue.subscription.takes(frame);
        let expected = is_reply.then(|| queue.expected.pop_front())?;
        if queue.expected.is_empty() {
            self.emptied.notify_all();
        }
        expected
    }
}

impl Subscription {
    /// Whether the frame is a message or confirms a subscription. RESP2 sends both as plain arrays.
    fn takes(&mut self, frame: &Frame) -> bool {
        if *self == Self::NeverAsked || frame.kind() != b'*' {
            return false;
        }
        let items: Vec<_> = frame.items().take(4).collect();
        let word = items.first().and_then(Frame::string).unwrap_or_default();
        match &items[..] {
            [_, _, count] if word.ends_with(b"subscribe") && count.kind() == b':' => {
                *self = if count.header() == b"0" { Self::Asked } else { Self::Active };
                true
            }
            _ => *self == Self::Active && word.ends_with(b"message"),
        }
    }
}

pub(super) fn pass_on(server: &TcpStream, mut outbox: Outbox, awaited: &Awaited, shared: &Shared) {
    let mut server = BufReader::new(server);
    while let Ok(mut frame) = Frame::read(&mut server) {
        let mut expected = awaited.receive(&mut frame);
        // Record before replying, so that the client finds its call in the trace. The server of `coverage` has no
        // trace, and replies first.
        if let Some(expected) = expected.take_if(|_| hits::reports() != Reports::Coverage) {
            expected.record(Some(&frame), shared);
        }
        outbox.send(frame.0);
        if let Some(expected) = expected {
            expected.record(None, shared);
        }
    }
    awaited.close(shared);
}
