//! The connection of `run` and `query`. It does a proxy's work on the test's own thread, which spares
//! each call four switches between threads.

use std::io::{self, BufReader};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;

use redis::{ConnectionLike, RedisResult, Value};

use super::Shared;
use super::replies::Awaited;
use super::requests::Requests;
use crate::resp::Frame;

/// The commands after which a connection is no longer as a new one.
const STATEFUL: [&str; 6] = ["SELECT", "MULTI", "WATCH", "AUTH", "HELLO", "CLIENT"];

pub(crate) struct Session {
    shared: Arc<Shared>,
    /// It is opened by the first request, and again after a failure.
    open: Option<Open>,
    pub(crate) is_as_new: bool,
}

struct Open {
    server: BufReader<TcpStream>,
    requests: Requests,
    awaited: Awaited,
}

impl Session {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self { shared, open: None, is_as_new: true }
    }

    /// Sends each request after the reply to the one before.
    fn exchange(&mut self, mut requests: &[u8]) -> RedisResult<Vec<Value>> {
        let mut open = self.open.take().map_or_else(|| Open::new(&self.shared), Ok)?;
        let mut replies = Vec::new();
        while !requests.is_empty() {
            let request = Frame::read(&mut requests)?;
            let name = request.words().next().unwrap_or_default();
            self.is_as_new &= !STATEFUL.iter().any(|it| name.eq_ignore_ascii_case(it.as_bytes()));
            let reply = open.ask(request, &self.shared)?;
            replies.push(redis::parse_redis_value(&reply.0)?);
        }
        self.open = Some(open);
        Ok(replies)
    }
}

impl Open {
    fn new(shared: &Shared) -> io::Result<Self> {
        let server = TcpStream::connect((Ipv4Addr::LOCALHOST, shared.server_port))?;
        server.set_nodelay(true)?;
        let (requests, awaited) = Default::default();
        let mut open = Self { server: BufReader::new(server), requests, awaited };
        if let Some(password) = &shared.password {
            open.ask(Frame::request(&[b"AUTH".to_vec(), password.clone()]), shared)?;
        }
        Ok(open)
    }

    fn ask(&mut self, request: Frame, shared: &Shared) -> io::Result<Frame> {
        self.requests.send(request, &mut self.server.get_ref(), &self.awaited, shared, || false)?;
        while !self.awaited.is_empty() {
            let mut frame =
                Frame::read(&mut self.server).inspect_err(|_| self.awaited.close(shared))?;
            if let Some(expected) = self.awaited.receive(&mut frame) {
                expected.record(Some(&frame), shared);
                return Ok(frame);
            }
        }
        Err(io::Error::other("this command has no reply of its own: send it through `url()`"))
    }
}

impl ConnectionLike for Session {
    fn req_packed_command(&mut self, request: &[u8]) -> RedisResult<Value> {
        Ok(self.exchange(request)?.pop().unwrap_or(Value::Nil))
    }

    fn req_packed_commands(
        &mut self,
        requests: &[u8],
        skipped: usize,
        count: usize,
    ) -> RedisResult<Vec<Value>> {
        Ok(self.exchange(requests)?.into_iter().skip(skipped).take(count).collect())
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
