//! `fred` 10 as a transport.

mod values;

use std::fmt;

use fred::bytes::Bytes;
use fred::bytes_utils::Str;
use fred::clients::{Client, Pool};
use fred::interfaces::{ClientLike, ClusterInterface, TransactionInterface};
use fred::types::config::{Options, Server};
use fred::types::{ClusterHash, CustomCommand, Value};
use futures_util::future::join_all;

use super::link::refuse_multi;
use super::transaction::{Attempts, error};
use super::{AsyncTransport, CONCURRENT_SLOTS, Command, Failure, Reply};
use crate::Error;

/// On a cluster, these go to every primary.
const FOR_ALL_PRIMARIES: [&[&str]; 6] = [
    &["SCRIPT", "LOAD"],
    &["SCRIPT", "FLUSH"],
    &["FUNCTION", "LOAD"],
    &["FUNCTION", "DELETE"],
    &["FUNCTION", "FLUSH"],
    &["UNWATCH"],
];

/// Runs scripts on a `Client` or a `Pool` of `fred` 10. Needs the feature `fred-10`.
///
/// ```no_run
/// use redis_script::client::{AsyncTransport, Fred};
///
/// #[redis_script::redis_script("doc/hit.lua")]
/// fn hit();
///
/// async fn allow(pool: &fred::clients::Pool) -> redis_script::Result<hit::Reply> {
///     Fred(pool).run_async(hit(42, 100)).await
/// }
/// # fn main() {}
/// ```
///
/// `fred` resends a command whose reply was lost. This wrapper turns that off, except on a cluster,
/// where `fred` needs the same attempts to follow a redirect. It always resends a transaction once.
///
/// `fred` takes a reply such as `["message", a, b]` for a published message, and then hands each later
/// reply to the wrong caller. So this wrapper sends a script with a few more lines, which put its reply into
/// an array. It cannot do that for a library's function or a plain command: the manual lists what they must
/// not return.
pub struct Fred<'c, C: FredClient>(pub &'c C);

/// What [`Fred`] wraps: a `Client` or a `Pool`. Use it as a bound in code that takes either.
///
/// `fred`'s own traits would also admit its pipelines and transactions, which answer `QUEUED` to
/// everything. Do not implement this trait.
#[diagnostic::on_unimplemented(
    message = "`Fred` takes a `Client` or a `Pool`, not `{Self}`",
    note = "for a pipeline or a transaction, pass `redis_script::batch(…)` to `run_async`",
    note = "for a client behind a pointer or a lock's guard, pass `&*client`"
)]
pub trait FredClient: ClientLike {
    /// The client for the next command or batch.
    #[doc(hidden)]
    fn next_client(&self) -> &Client;

    /// How many clients take turns.
    #[doc(hidden)]
    fn client_count(&self) -> usize {
        1
    }
}

impl FredClient for Client {
    fn next_client(&self) -> &Client {
        self
    }
}

impl FredClient for Pool {
    fn next_client(&self) -> &Client {
        self.next_connected()
    }

    fn client_count(&self) -> usize {
        self.size()
    }
}

impl<C: FredClient> AsyncTransport for Fred<'_, C> {
    async fn send(&mut self, command: &Command) -> Reply {
        self.vet(std::slice::from_ref(command))?;
        send(self.0.next_client(), command).await
    }

    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        // `fred` writes commands in the order of their first poll. Its own pipeline would turn a status into
        // a string.
        refuse_multi(commands)?;
        self.vet(commands)?;
        let client = self.0.next_client();
        Ok(join_all(commands.iter().map(|command| send(client, command)).collect::<Vec<_>>()).await)
    }

    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        let client = self.0.next_client();
        if commands.is_empty() {
            // `fred` would send nothing, and a `WATCH` would stay.
            send(client, &Command::plain(&redis::cmd("UNWATCH"))).await?;
            return Ok(Vec::new());
        }
        let (transaction, key) = (client.multi(), commands.iter().find_map(Command::routing_key));
        let queue =
            transaction.with_options(&Options { max_attempts: Some(1), ..Options::default() });
        for command in commands {
            let (custom, args) = to_custom(command, key)?;
            queue.custom_raw(custom, args).await.map_err(Failure::connection)?;
        }
        // Even with one attempt, `fred` sends a transaction a second time.
        let results = values::from_exec(transaction.exec(false).await, &client.protocol_version())
            .map_err(|failure| Failure::known(error(commands, failure, Attempts::Unknown)))?;
        Ok(commands.iter().zip(results).map(|(one, value)| values::unboxed(one, value)).collect())
    }

    async fn send_unordered(&mut self, commands: &[&Command]) -> Vec<Reply> {
        let client = self.0.next_client();
        join_all(commands.iter().map(|command| send(client, command)).collect::<Vec<_>>()).await
    }

    fn concurrency(&self) -> usize {
        CONCURRENT_SLOTS
    }

    fn vet(&self, commands: &[Command]) -> Result<(), Failure> {
        if self.0.client_count() > 1 && commands.iter().any(|one| one.starts_with(&["WATCH"])) {
            return Err(Failure::known(Error::argument(
                "`WATCH` protects nothing on a pool, whose next operation takes another connection; \
                 send it and the atomic batch through one `Client` that no other task uses",
            )));
        }
        Ok(())
    }

    fn is_cluster(&self) -> bool {
        self.0.is_clustered()
    }
}

async fn send(client: &Client, command: &Command) -> Reply {
    // Calls use the boxed text, and the application's own `EVALSHA` may use the other.
    if let Some(script) = command.script().filter(|_| command.is_load())
        && let Some(boxed) = script.text().and_then(|text| text.boxed.as_ref())
    {
        Box::pin(route(client, &Command::load(script, boxed.source))).await?;
    }
    route(client, command).await
}

async fn route(client: &Client, command: &Command) -> Reply {
    let is_for_all = || {
        FOR_ALL_PRIMARIES.iter().any(|name| command.starts_with(name))
            && command.routing_key().is_none()
    };
    if client.is_clustered() && is_for_all() {
        let nodes = client.cached_cluster_state().map(|state| state.unique_primary_nodes());
        let mut reply = None;
        for node in nodes.unwrap_or_default() {
            reply = Some(Box::pin(send_to(client, command, Some(node))).await?);
        }
        return reply.ok_or_else(|| Failure::unsent("the client knows no node yet"));
    }
    send_to(client, command, None).await
}

async fn send_to(client: &Client, command: &Command, cluster_node: Option<Server>) -> Reply {
    let is_cluster = client.is_clustered();
    let (custom, args) = to_custom(command, is_cluster.then(|| command.routing_key()).flatten())?;
    let max_attempts = (!is_cluster).then_some(1);
    let client = client.with_options(&Options { max_attempts, cluster_node, ..Options::default() });
    let frame = client.custom_raw(custom, args).await.map_err(Failure::connection)?;
    values::unboxed(command, values::from_frame(frame)?)
}

fn to_custom(
    command: &Command,
    key: Option<&[u8]>,
) -> Result<(CustomCommand, Vec<Value>), Failure> {
    // The words share one buffer.
    let buffer = Bytes::from(command.to_bytes().into_owned());
    let mut words = crate::command::words_of(&buffer).map(|word| buffer.slice_ref(word));
    let name = words.next().and_then(|name| Str::from_inner(name).ok());
    let name =
        name.ok_or_else(|| Failure::known(Error::argument("the command's name is not text")))?;
    let mut args = Vec::with_capacity(command.size().0);
    args.extend(words.map(Value::Bytes));
    if let Some(boxed) = command.text().and_then(|text| text.boxed.as_ref()) {
        let handle = if command.needs_cache() { boxed.sha1 } else { boxed.source };
        args[0] = Value::from_static_str(handle);
    }
    // Without a key, `fred` hashes the first argument, which is the key of most modules' commands.
    let hash = key.map_or(ClusterHash::FirstKey, ClusterHash::from);
    Ok((CustomCommand::new(name, hash, false), args))
}

#[expect(clippy::expl_impl_clone_on_copy, reason = "a derive would ask for `C: Copy`")]
impl<C: FredClient> Clone for Fred<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: FredClient> Copy for Fred<'_, C> {}

impl<C: FredClient> fmt::Debug for Fred<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fred").finish_non_exhaustive()
    }
}
