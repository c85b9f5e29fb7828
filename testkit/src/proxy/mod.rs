//! Stands between every client and the server. It swaps each known script for its text with probes,
//! and records the calls. So what a client sends, to this server or any other, never changes.

mod outbox;
mod replies;
mod requests;
mod session;
mod swap;
mod turn;

use std::io;
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::hits;
use crate::trace::History;
use outbox::Outbox;
use replies::Awaited;
pub(crate) use session::Session;
use swap::Libraries;
use turn::Turns;

/// It listens until it is dropped. Its connections end when the server's do.
pub(crate) struct Proxy {
    pub(crate) port: u16,
    shared: Arc<Shared>,
}

/// What all connections work with.
struct Shared {
    server_port: u16,
    password: Option<Vec<u8>>,
    history: Mutex<History>,
    libraries: Libraries,
    turns: Arc<Turns>,
    is_stopped: AtomicBool,
}

impl Proxy {
    /// Listens on `port`, or with 0 on any free one.
    pub(crate) fn start(
        port: u16,
        server_port: u16,
        password: Option<&[u8]>,
        history: History,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| io::Error::other(format!("cannot listen on port {port}: {error}")))?;
        let shared = Arc::new(Shared {
            server_port,
            password: password.map(<[u8]>::to_vec),
            history: Mutex::new(history),
            libraries: Libraries::default(),
            turns: Arc::default(),
            is_stopped: AtomicBool::new(false),
        });
        let proxy = Self { port: listener.local_addr()?.port(), shared: shared.clone() };
        thread::Builder::new().spawn(move || {
            let is_running = |_: &_| !shared.is_stopped.load(Ordering::Relaxed);
            for client in listener.incoming().take_while(is_running).flatten() {
                hits::note_client();
                // On a failure the client sees its connection close.
                _ = connect(client, &shared);
            }
        })?;
        Ok(proxy)
    }

    pub(crate) fn session(&self) -> Session {
        hits::note_client();
        Session::new(self.shared.clone())
    }

    pub(crate) fn history(&self) -> &Mutex<History> {
        &self.shared.history
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);
        // This wakes the thread that waits for a client.
        _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

/// One thread passes on the requests, and another the replies.
fn connect(client: TcpStream, shared: &Arc<Shared>) -> io::Result<()> {
    let server = TcpStream::connect((Ipv4Addr::LOCALHOST, shared.server_port))?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let (client, server, awaited) = (Arc::new(client), Arc::new(server), Arc::<Awaited>::default());
    let outbox = Outbox::new(client.clone())?;

    let ends = (client, server.clone(), awaited.clone(), shared.clone());
    thread::Builder::new().spawn(move || {
        let (client, server, awaited, shared) = ends;
        _ = requests::pass_on(&client, &server, &awaited, &shared);
        _ = server.shutdown(Shutdown::Write);
    })?;
    let shared = shared.clone();
    thread::Builder::new().spawn(move || replies::pass_on(&server, outbox, &awaited, &shared))?;
    Ok(())
}
