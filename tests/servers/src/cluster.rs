//! A cluster of three primaries, and the faults that tests inflict on it.

use redis::cluster::{ClusterClient, ClusterClientBuilder, ClusterConnection};

use crate::{Program, Server, wait_until};

const OPTIONS: [&str; 10] = [
    "--cluster-enabled",
    "yes",
    "--cluster-require-full-coverage",
    "no",
    "--cluster-allow-replica-migration",
    "no",
    "--repl-diskless-sync-delay",
    "0",
    "--hz",
    "50",
];

const SLOTS: [std::ops::Range<u16>; 3] = [0..5461, 5461..10923, 10923..16384];

/// A running cluster. Dropping it stops every node.
pub struct Cluster {
    /// The three first primaries, then their replicas in the same order.
    pub nodes: Vec<Server>,
}

impl Cluster {
    /// Starts three primaries.
    pub fn start(program: &Program) -> Self {
        Self::of(program, 3)
    }

    /// Starts three primaries with a replica each.
    pub fn start_with_replicas(program: &Program) -> Self {
        let cluster = Self::of(program, 6);
        let (primaries, replicas) = cluster.nodes.split_at(3);
        for (primary, replica) in primaries.iter().zip(replicas) {
            replica.run::<()>(&format!("CLUSTER REPLICATE {}", id(primary)));
        }
        for (primary, replica) in primaries.iter().zip(replicas) {
            wait_until("a replica is in sync", || info(replica).contains("master_link_status:up"));
            // Nodes do not list a replica that has never received a write.
            primary.run::<()>("PUBLISH start replication");
            primary.run::<()>("FLUSHALL");
        }
        cluster.wait_for_each("the replicas are listed", |node| {
            let slots: Vec<Vec<redis::Value>> = node.run("CLUSTER SLOTS");
            slots.iter().all(|range| range.len() == 4)
        });
        cluster
    }

    fn of(program: &Program, size: usize) -> Self {
        let nodes: Vec<_> = (0..size).map(|_| Server::start_with(program, &OPTIONS)).collect();
        for (index, node) in nodes.iter().enumerate() {
            node.run::<()>(&format!("CLUSTER SET-CONFIG-EPOCH {}", index + 1));
        }
        for (node, slots) in nodes.iter().zip(SLOTS) {
            let slots: Vec<_> = slots.map(|slot| slot.to_string()).collect();
            node.run::<()>(&format!("CLUSTER ADDSLOTS {}", slots.join(" ")));
        }
        for (index, node) in nodes.iter().enumerate() {
            for other in &nodes[..index] {
                node.run::<()>(&format!("CLUSTER MEET 127.0.0.1 {}", other.port));
            }
        }
        let cluster = Self { nodes };
        let ids: Vec<_> = cluster.nodes.iter().map(id).collect();
        cluster.wait_for_each("the nodes have met", |node| {
            let (info, known): (String, String) =
                (node.run("CLUSTER INFO"), node.run("CLUSTER NODES"));
            info.contains("cluster_state:ok")
                && info.contains("cluster_slots_ok:16384")
                && ids.iter().all(|id| known.contains(id))
        });
        cluster
    }

    /// A client's builder, which knows every node.
    pub fn builder(&self) -> ClusterClientBuilder {
        ClusterClient::builder(self.nodes.iter().map(Server::url))
    }

    /// A client with the default settings.
    pub fn client(&self) -> ClusterClient {
        self.builder().build().expect("valid URLs")
    }

    /// A new sync connection.
    pub fn connect(&self) -> ClusterConnection {
        self.client().get_connection().expect("the cluster is up")
    }

    /// The slot of `key`, according to the server.
    pub fn slot(&self, key: &str) -> u16 {
        self.nodes[0].run(&format!("CLUSTER KEYSLOT {key}"))
    }

    /// The index of the primary that had `key` at the start.
    pub fn first_owner(&self, key: &str) -> usize {
        let slot = self.slot(key);
        SLOTS.iter().position(|slots| slots.contains(&slot)).expect("every slot is assigned")
    }

    /// Promotes a replica by a manual failover.
    pub fn fail_over_to(&self, replica: usize) {
        let replica = &self.nodes[replica];
        replica.run::<()>("CLUSTER FAILOVER");
        let id = id(replica);
        self.wait_for_each("the failover is known", |node| {
            let nodes: String = node.run("CLUSTER NODES");
            nodes.lines().any(|line| line.starts_with(&id) && line.contains("master"))
        });
    }

    /// Marks the slot of `key` as moving from one primary to another, and moves that key alone.
    pub fn begin_migration(&self, key: &str, from: usize, to: usize) {
        let (slot, source, target) = (self.slot(key), &self.nodes[from], &self.nodes[to]);
        target.run::<()>(&format!("CLUSTER SETSLOT {slot} IMPORTING {}", id(source)));
        source.run::<()>(&format!("CLUSTER SETSLOT {slot} MIGRATING {}", id(target)));
        migrate(key, source, target);
    }

    /// Moves the slot's other keys and hands it over.
    pub fn finish_migration(&self, key: &str, from: usize, to: usize) {
        let (slot, source, target) = (self.slot(key), &self.nodes[from], &self.nodes[to]);
        for key in source.run::<Vec<String>>(&format!("CLUSTER GETKEYSINSLOT {slot} 1000000")) {
            migrate(&key, source, target);
        }
        for node in [target, source] {
            node.run::<()>(&format!("CLUSTER SETSLOT {slot} NODE {}", id(target)));
        }
        let ranges = |node: &Server| {
            let slots: Vec<Vec<redis::Value>> = node.run("CLUSTER SLOTS");
            slots.iter().map(|range| range[..2].to_vec()).collect::<Vec<_>>()
        };
        self.wait_for_each("the slot's new owner is known", |node| ranges(node) == ranges(target));
    }

    fn wait_for_each(&self, what: &str, done: impl Fn(&Server) -> bool) {
        for node in &self.nodes {
            wait_until(what, || {
                // Each try opens a connection, so they are spaced out.
                let done = done(node);
                std::thread::sleep(std::time::Duration::from_millis(if done { 0 } else { 30 }));
                done
            });
        }
    }
}

fn migrate(key: &str, source: &Server, target: &Server) {
    source.run::<()>(&format!("MIGRATE 127.0.0.1 {} {key} 0 10000", target.port));
}

fn id(node: &Server) -> String {
    node.run("CLUSTER MYID")
}

fn info(node: &Server) -> String {
    node.run("INFO replication")
}
