//! Passes one client's requests to the server, and notes what each reply will belong to.

use std::io::{self, BufReader, BufWriter, Write};
use std::net::TcpStream;
use std::time::Duration;

use super::Shared;
use super::replies::{Awaited, Expected};
use super::swap::{Swapped, swap};
use crate::resp::Frame;

pub(super) fn pass_on(
    client: &TcpStream,
    server: &TcpStream,
    awaited: &Awaited,
    shared: &Shared,
) -> io::Result<()> {
    let (mut reader, mut server) = (BufReader::new(client), BufWriter::new(server));
    let mut requests = Requests::default();
    loop {
        if reader.buffer().is_empty() {
            server.flush()?;
        }
        requests
            .send(Frame::read(&mut reader)?, &mut server, awaited, shared, || has_left(client))?;
    }
}

fn has_left(client: &TcpStream) -> bool {
    _ = client.set_read_timeout(Some(Duration::from_millis(1)));
    let next = client.peek(&mut [0]).map_err(|error| error.kind());
    _ = client.set_read_timeout(None);
    matches!(next, Ok(0) | Err(io::ErrorKind::ConnectionReset))
}

/// What earlier requests have done to the connection.
#[derive(Default)]
pub(super) struct Requests {
    /// After `MULTI`, the requests that `EXEC` will run.
    queued: Option<Vec<Swapped>>,
    replies: Replies,
}

/// What `CLIENT REPLY` has set.
#[derive(Clone, Copy, Default, PartialEq)]
enum Replies {
    #[default]
    On,
    Off,
    SkipOne,
}

impl Requests {
    pub(super) fn send(
        &mut self,
        mut request: Frame,
        server: &mut impl Write,
        awaited: &Awaited,
        shared: &Shared,
        has_left: impl Fn() -> bool,
    ) -> io::Result<()> {
        // The server ignores an empty request.
        let Some(name) = request.words().next().map(|name| name.to_ascii_uppercase()) else {
            return Ok(());
        };
        let mut expected = self.expected(&name, swap(&name, &mut request, &shared.libraries));
        let is_answered = self.is_answered(&name, &request);
        let needs_turn = expected.runs_scripts() && is_answered;
        if needs_turn {
            // An earlier request may block, and nobody may hold the turn while it does.
            server.flush()?;
            // The server must learn that a blocked client has left, or it would still hand it a list's item.
            if awaited.wait_for_all(has_left) {
                expected.turn = shared.turns.take();
            }
        }
        if name.ends_with(b"SUBSCRIBE") && self.queued.is_none() {
            awaited.expect_messages();
        } else if is_answered {
            awaited.push(expected);
        } else {
            expected.record(None, shared);
        }
        server.write_all(&request.0)?;
        if needs_turn { server.flush() } else { Ok(()) }
    }

    fn expected(&mut self, name: &[u8], request: Swapped) -> Expected {
        match (name, &mut self.queued) {
            (b"MULTI", None) => self.queued = Some(Vec::new()),
            (b"EXEC", Some(_)) => {
                return Expected::transaction(self.queued.take().unwrap_or_default());
            }
            (b"DISCARD" | b"RESET", _) => self.queued = None,
            // The server refuses these at once, and the transaction goes on.
            (b"MULTI" | b"WATCH", Some(_)) => {}
            (_, Some(queued)) => queued.push(request),
            (_, None) => return Expected::single(request),
        }
        Expected::single(Swapped::default())
    }

    fn is_answered(&mut self, name: &[u8], request: &Frame) -> bool {
        let count = if name == b"CLIENT" { 2 } else { 0 };
        let rest = request.words().skip(1).take(count).collect::<Vec<_>>().join(&b' ');
        let was_skipped = self.replies == Replies::SkipOne;
        self.replies = match (&rest.to_ascii_uppercase()[..], self.replies) {
            (b"REPLY ON", _) => {
                self.replies = Replies::On;
                return true;
            }
            _ if name == b"RESET" => Replies::On,
            (b"REPLY OFF", _) | (_, Replies::Off) => Replies::Off,
            (b"REPLY SKIP", _) => Replies::SkipOne,
            _ => Replies::On,
        };
        self.replies == Replies::On && !was_skipped
    }
}
