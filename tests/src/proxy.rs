//! A proxy on loopback that cuts connections while scripts are under way.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

/// Stands before one server. Dropping it stops it from accepting.
pub struct Proxy {
    /// Where it listens.
    pub port: u16,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    is_stopped: AtomicBool,
    cuts_before: AtomicUsize,
    cuts_after: AtomicUsize,
}

impl Proxy {
    /// Cuts the connection for about one in `odds` of the packets that hold a script's call.
    pub fn start(server_port: u16, odds: u32) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let port = listener.local_addr().expect("it is bound").port();
        let state = Arc::<State>::default();
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            let clients = listener.incoming().flatten();
            for (seed, client) in
                (0..).zip(clients.take_while(|_| !shared.is_stopped.load(Ordering::Relaxed)))
            {
                let state = Arc::clone(&shared);
                thread::spawn(move || relay(client, server_port, odds, seed, &state));
            }
        });
        Self { port, state }
    }

    /// How often it cut before the server had a call, and how often after.
    pub fn cuts(&self) -> [usize; 2] {
        [&self.state.cuts_before, &self.state.cuts_after].map(|cuts| cuts.load(Ordering::Relaxed))
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.state.is_stopped.store(true, Ordering::Relaxed);
        _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

fn relay(mut client: TcpStream, port: u16, odds: u32, seed: u64, state: &State) -> io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port))?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let (mut replies, mut to_client) = (server.try_clone()?, client.try_clone()?);
    thread::spawn(move || {
        _ = io::copy(&mut replies, &mut to_client);
        to_client.shutdown(Shutdown::Both)
    });
    let (mut random, mut buffer) = (fastrand::Rng::with_seed(seed), vec![0; 1 << 16]);
    while let Ok(length @ 1..) = client.read(&mut buffer) {
        let packet = &buffer[..length];
        if random.u32(..odds) == 0 && packet.windows(4).any(|word| word == b"EVAL") {
            client.shutdown(Shutdown::Both)?;
            let cuts = if random.bool() {
                server.write_all(packet)?;
                &state.cuts_after
            } else {
                &state.cuts_before
            };
            cuts.fetch_add(1, Ordering::Relaxed);
            break;
        }
        server.write_all(packet)?;
    }
    server.shutdown(Shutdown::Write)
}
