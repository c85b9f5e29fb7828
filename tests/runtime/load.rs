//! Concurrent calls and batches that each leave a trace, and the audit of those traces.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use redis::cluster::ClusterClient;
use redis::{Client, ConnectionLike, RedisResult};
use redis_script::{BatchConnection, Call, Error, ErrorKind, Result, batch};
use redis_script_tests::connect::{block_on, manager};
use test_servers::wait_until;

use crate::{append, append_other};

const WORKERS: usize = 4;

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Server(&'a Client),
    Cluster(&'a ClusterClient),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Single,
    Plain,
    Atomic,
}

/// What became of one call.
#[derive(Debug)]
pub struct Record {
    pub way: Way,
    pub id: u64,
    pub result: Result<usize>,
}

/// Half of the workers are sync and half async. Each sends single calls, batches and transactions in turn.
pub struct Load<'a> {
    target: Target<'a>,
    /// The first two share a slot.
    keys: &'a [&'a str],
    rounds: [AtomicUsize; WORKERS],
    stop: AtomicBool,
}

/// Stops the workers even when the fault's own code panics.
struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<'a> Load<'a> {
    /// Inflicts `fault` under load, asserts that every acknowledged call ran exactly once and in order,
    /// and returns the calls that failed.
    pub fn during(
        target: Target<'a>,
        keys: &'a [&'a str],
        fault: impl FnOnce(&Self),
    ) -> Vec<Record> {
        let load = &Self { target, keys, rounds: <_>::default(), stop: AtomicBool::new(false) };
        let records: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> =
                (0..WORKERS).map(|worker| scope.spawn(move || load.work(worker))).collect();
            let stop = Stop(&load.stop);
            load.goes_on();
            fault(load);
            load.goes_on();
            drop(stop);
            workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
        });
        load.audit(&records);
        records.into_iter().filter(|record| record.result.is_err()).collect()
    }

    /// Waits until every worker has had several more rounds without a failure.
    pub fn goes_on(&self) {
        for (rounds, goal) in
            self.rounds.each_ref().map(|rounds| (rounds, rounds.load(Relaxed) + 6))
        {
            wait_until("a worker gets on", || rounds.load(Relaxed) >= goal);
        }
    }

    fn connect(&self) -> RedisResult<Box<dyn ConnectionLike>> {
        Ok(match self.target {
            Target::Server(client) => Box::new(client.get_connection()?),
            Target::Cluster(client) => Box::new(client.get_connection()?),
        })
    }

    fn work(&self, worker: usize) -> Vec<Record> {
        let mut con = self.connect().unwrap();
        block_on(async {
            match self.target {
                _ if worker.is_multiple_of(2) => {
                    let send = async |way, calls: Vec<Call<usize>>| {
                        if let (false, Target::Server(_)) = (con.is_open(), self.target)
                            && let Ok(new) = self.connect()
                        {
                            con = new;
                        }
                        match way {
                            Way::Single => {
                                Ok(calls.iter().map(|call| call.invoke(&mut *con)).collect())
                            }
                            Way::Plain => batch(calls).invoke(&mut *con),
                            Way::Atomic => batch(calls).atomic().invoke(&mut *con),
                        }
                    };
                    self.rounds(worker, send).await
                }
                Target::Server(client) => self.work_async(worker, manager(client).await).await,
                Target::Cluster(client) => {
                    self.work_async(worker, client.get_async_connection().await.unwrap()).await
                }
            }
        })
    }

    async fn work_async(&self, worker: usize, mut con: impl BatchConnection) -> Vec<Record> {
        let send = async |way, calls: Vec<Call<usize>>| match way {
            Way::Single => Ok(vec![calls[0].invoke_async(&mut con).await]),
            Way::Plain => batch(calls).invoke_async(&mut con).await,
            Way::Atomic => batch(calls).atomic().invoke_async(&mut con).await,
        };
        self.rounds(worker, send).await
    }

    async fn rounds(
        &self,
        worker: usize,
        mut send: impl AsyncFnMut(Way, Vec<Call<usize>>) -> Result<Vec<Result<usize>>>,
    ) -> Vec<Record> {
        let (mut records, mut next) = (Vec::new(), (worker as u64) << 32);
        // The long batch is more than the server reads at once, so others' commands land inside it.
        let ways = [
            (Way::Single, 1, self.keys),
            (Way::Plain, 300, self.keys),
            (Way::Atomic, 4, &self.keys[..2]),
        ];
        for (way, size, keys) in ways.into_iter().cycle().take_while(|_| !self.stop.load(Relaxed)) {
            let size = if let Target::Cluster(_) = self.target { size.min(12) } else { size };
            let ids = next..next + size;
            next = ids.end;
            let scripts = [append, append, append_other].into_iter().cycle();
            let calls = ids
                .clone()
                .zip(keys.iter().cycle())
                .zip(scripts)
                .map(|((id, key), script)| script(key, id));
            let results = send(way, calls.collect())
                .await
                .unwrap_or_else(|error| ids.clone().map(|_| Err(error.clone())).collect());
            self.rounds[worker].fetch_add(usize::from(results.iter().all(Result::is_ok)), Relaxed);
            records.extend(ids.zip(results).map(|(id, result)| Record { way, id, result }));
        }
        records
    }

    fn audit(&self, records: &[Record]) {
        let (mut con, mut runs) = (self.connect().unwrap(), HashMap::<u64, usize>::new());
        for key in self.keys {
            let mut last = HashMap::new();
            for id in redis::Cmd::lrange(key, 0, -1).query::<Vec<u64>>(&mut *con).unwrap() {
                *runs.entry(id).or_default() += 1;
                assert!(last.insert(id >> 32, id) < Some(id), "{id:x} ran twice or out of order");
            }
        }
        for record in records {
            let allowed = match record.result.as_ref().map_err(Error::kind) {
                Ok(_) => 1..=1,
                Err(ErrorKind::Connection) => 0..=1,
                Err(_) => 0..=0,
            };
            let runs = runs.get(&record.id).copied().unwrap_or(0);
            assert!(allowed.contains(&runs), "{runs} runs of {record:?}");
        }
    }
}
