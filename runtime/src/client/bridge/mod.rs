//! What the code of [`redis_client!`](crate::redis_client) shares between versions of `redis`. It is no
//! part of the public interface.
#![expect(clippy::must_use_candidate, reason = "only that code calls it")]

mod definition;
mod errors;
mod values;

use std::any::{Any, TypeId};
use std::borrow::{Borrow, Cow};

pub use errors::{failure, own_error};
pub use values::{big_number, unknown, verbatim};

pub use super::failure::Reply;
use super::link::{self, Awaiting, Blocking, finish_now};
pub use super::transaction::results;
use super::{AsyncTransport, Command, Failure, Topology, Transport};

/// The topology of the blocking connection `C`. `single` is that version's `Connection`.
///
/// Only a cluster connection refuses pipelines. But a wrapper need not pass that on, so the opposite
/// proves nothing.
#[inline]
pub fn blocking_topology<C: ?Sized>(single: TypeId, supports_pipelining: bool) -> Topology {
    if supports_pipelining { Topology::__of::<C>(&[single], &[]) } else { Topology::Cluster }
}

/// `Ok` if `T` and `U` are one type. The optimiser leaves nothing of it.
#[inline]
pub fn cast<T: 'static, U: 'static>(value: T) -> Result<U, Option<T>> {
    let mut value = Some(value);
    let same = (&mut value as &mut dyn Any).downcast_mut().and_then(Option::take);
    same.ok_or(value)
}

/// The command as it must be sent. Before 1.0, a cluster connection may take an `EVALSHA_RO`'s hash for
/// its key.
#[inline]
pub fn routable(command: &Command, is_before_1: bool, topology: Topology) -> Cow<'_, Command> {
    let misroutes_reads = is_before_1 && topology == Topology::Cluster;
    if misroutes_reads && command.script().is_some_and(|script| script.read_only) {
        command.for_primary()
    } else {
        Cow::Borrowed(command)
    }
}

/// If the command must reach a chosen node, a pipeline that takes it there. With `misroutes_functions`,
/// the client takes a function's name for its key, so a probe needs that too.
#[inline]
pub fn routed(command: &Command, misroutes_functions: bool) -> Option<[Command; 2]> {
    command
        .as_routed_pipeline()
        .or_else(|| misroutes_functions.then(|| command.as_routed_probe())?)
}

/// The last reply of a [`routed`] pipeline, which is the command's own.
pub fn last(replies: impl IntoIterator<Item = Reply>) -> Reply {
    replies
        .into_iter()
        .last()
        .unwrap_or_else(|| Err(Failure::connection("the pipeline had no reply")))
}

/// The command in the wire format.
#[inline]
pub fn bytes(command: &Command) -> Cow<'_, [u8]> {
    command.to_bytes()
}

/// How many words the command has, and a bound on their bytes.
#[inline]
pub fn size(command: &Command) -> (usize, usize) {
    command.size()
}

/// The commands in the wire format.
pub fn pipeline(commands: &[Command]) -> Vec<u8> {
    commands.iter().map(Command::to_bytes).collect::<Vec<_>>().concat()
}

/// The commands between `MULTI` and `EXEC`, in the wire format.
pub fn multi_exec(commands: impl IntoIterator<Item: Borrow<Command>>) -> Vec<u8> {
    let mut bytes = b"*1\r\n$5\r\nMULTI\r\n".to_vec();
    for command in commands {
        bytes.extend_from_slice(&command.borrow().to_bytes());
    }
    bytes.extend_from_slice(b"*1\r\n$4\r\nEXEC\r\n");
    bytes
}

/// The default of [`Transport::send_pipeline`].
pub fn in_turn(transport: impl Transport, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
    finish_now(link::in_turn(commands, Blocking::new(transport)))
}

/// The default of [`AsyncTransport::send_pipeline`].
pub fn in_turn_async(
    transport: impl AsyncTransport,
    commands: &[Command],
) -> impl Future<Output = Result<Vec<Reply>, Failure>> + Send {
    link::in_turn(commands, Awaiting::new(transport))
}
