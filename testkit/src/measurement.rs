//! The kit's part of `redis-script coverage`.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;

use crate::hits::{self, Hits};
use crate::process::{Process, find_program};
use crate::scripts;
use crate::server::{Role, Server};

/// A server in real time for tests that bring none, and the file for the hits of all servers.
#[derive(Debug)]
pub struct Measurement {
    server: Server,
    file: PathBuf,
}

impl Measurement {
    /// Starts the server, for the scripts around the working folder. The port 0 is any free one.
    ///
    /// # Errors
    /// When there is no server's program, it does not start, or the port is taken.
    pub fn start(port: u16) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let (program, process) = (find_program()?, Process::new()?);
        // There it goes away with the server, even on Ctrl-C.
        let file = process.folder().join("hits");
        hits::create(&file)?;
        scripts::look_in_working_folder();
        let server = Server::launch(process, &program, &[], Role::Coverage { port })?;
        Ok(Self { server, file })
    }

    /// Tells the tests that `command` runs where the server and the file are.
    pub fn prepare(&self, command: &mut Command) {
        command.env("REDIS_URL", self.server.url().trim_end_matches('/'));
        command.env(hits::VARIABLE, &self.file);
    }

    /// Ends the server.
    ///
    /// # Errors
    /// When the file cannot be read.
    pub fn finish(self) -> std::io::Result<Hits> {
        self.server.read_log();
        hits::read(&self.file)
    }
}
