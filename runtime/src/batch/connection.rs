//! The async connections whose kind is known.

use redis::aio::{ConnectionLike, ConnectionManager, MultiplexedConnection};

/// An async connection that can run a [`Batch`](crate::Batch).
///
/// A batch is sent differently on a cluster, and the `redis` crate's async trait does not say
/// whether it is one. So this sealed trait lists the types: `MultiplexedConnection`,
/// `ConnectionManager` and, with the feature `cluster-async`, `ClusterConnection`. For a pooled
/// connection, pass `&mut *con`.
#[diagnostic::on_unimplemented(
    message = "a batch cannot tell whether `{Self}` is a cluster connection",
    note = "for a pooled connection, pass `&mut *con`",
    note = "for a `ClusterConnection`, turn on redis-script's feature `cluster-async`"
)]
pub trait BatchConnection: ConnectionLike + Clone + Send + Sync + Topology {}

/// Users cannot name it, which seals [`BatchConnection`].
pub trait Topology {
    /// Whether the connection spreads commands over nodes.
    const IS_CLUSTER: bool;
}

macro_rules! connection {
    ($type:ty, $is_cluster:literal) => {
        impl BatchConnection for $type {}

        impl Topology for $type {
            const IS_CLUSTER: bool = $is_cluster;
        }
    };
}

connection!(MultiplexedConnection, false);
connection!(ConnectionManager, false);
#[cfg(feature = "cluster-async")]
connection!(redis::cluster_async::ClusterConnection, true);
