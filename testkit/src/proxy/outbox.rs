//! Writes replies to a client, without ever waiting long for it.
//!
//! A client may send a long pipeline before it reads anything, and the server's replies must be taken
//! meanwhile. Only such a client gets a thread for its replies, since that slows every call.

use std::io::Write;
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{io, thread};

const PATIENCE: Duration = Duration::from_millis(5);

/// The connection ends when this is dropped, after the last reply.
pub(super) struct Outbox {
    client: Arc<TcpStream>,
    /// Leads to the thread, once there is one.
    queue: Option<Sender<Vec<u8>>>,
}

impl Outbox {
    pub(super) fn new(client: Arc<TcpStream>) -> io::Result<Self> {
        client.set_write_timeout(Some(PATIENCE))?;
        Ok(Self { client, queue: None })
    }

    /// What a client that has left does not get is lost.
    pub(super) fn send(&mut self, mut reply: Vec<u8>) {
        if self.queue.is_none() {
            reply.drain(..(&*self.client).write(&reply).unwrap_or(0));
        }
        if !reply.is_empty() {
            _ = self.queue.get_or_insert_with(|| deliver(self.client.clone())).send(reply);
        }
    }
}

fn deliver(client: Arc<TcpStream>) -> Sender<Vec<u8>> {
    let (queue, replies) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || {
        _ = client.set_write_timeout(None);
        _ = replies.iter().try_for_each(|reply| (&*client).write_all(&reply));
        _ = client.shutdown(Shutdown::Both);
    });
    queue
}

impl Drop for Outbox {
    fn drop(&mut self) {
        if self.queue.is_none() {
            _ = self.client.shutdown(Shutdown::Both);
        }
    }
}
