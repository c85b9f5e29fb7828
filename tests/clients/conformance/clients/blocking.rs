//! One interface to blocking and async transports.

use std::time::Duration;

use redis_script::client::{AsyncTransport, Command, Failure, Topology, Transport};
use redis_script::{Call, Value};
use tokio::runtime::Runtime;

type Reply = Result<Value, Failure>;

/// A connected client.
pub trait Connected: Transport {
    /// Starts a call that gets no answer, and drops its future. A blocking client does nothing.
    fn abandon(&mut self, _: Call<Value>) {}
}

/// Waits for each step of an async transport.
pub(crate) struct OnRuntime<'r, T>(pub(crate) &'r Runtime, pub(crate) T);

impl<T: AsyncTransport> Transport for OnRuntime<'_, T> {
    fn send(&mut self, command: &Command) -> Reply {
        self.0.block_on(self.1.send(command))
    }

    fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        self.0.block_on(self.1.send_pipeline(commands))
    }

    fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        self.0.block_on(self.1.send_transaction(commands))
    }

    fn topology(&self) -> Topology {
        self.1.topology()
    }
}

impl<T: AsyncTransport> Connected for OnRuntime<'_, T> {
    fn abandon(&mut self, call: Call<Value>) {
        fn sendable<F: Send>(future: F) -> F {
            future
        }

        let future = sendable((&mut self.1).run_async(call));
        let waited = async { tokio::time::timeout(Duration::from_millis(50), future).await };
        assert!(self.0.block_on(waited).is_err(), "the call was answered");
    }
}
