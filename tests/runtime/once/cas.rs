//! The writes of `Cas::once()`.

use redis::{ConnectionLike, RedisResult, Value};
use redis_script::cas::Outcome::{Applied, Conflict};
use redis_script::cas::{Cas, Digest, Expect};
use test_servers::{Server, on_each_server};

use crate::any_server;

/// Sends each command twice and gives the second reply, as a client does that has lost the first.
struct Resending(redis::Connection);

impl ConnectionLike for Resending {
    fn req_packed_command(&mut self, command: &[u8]) -> RedisResult<Value> {
        self.0.req_packed_command(command)?;
        self.0.req_packed_command(command)
    }

    fn req_packed_commands(&mut self, _: &[u8], _: usize, _: usize) -> RedisResult<Vec<Value>> {
        unreachable!("`cas` sends no pipelines")
    }

    fn get_db(&self) -> i64 {
        0
    }

    fn check_connection(&mut self) -> bool {
        true
    }

    fn is_open(&self) -> bool {
        true
    }
}

#[test]
fn a_resent_write_does_not_conflict_with_itself() {
    on_each_server(|server| {
        let con = &mut Resending(server.connect());
        for (cas, outcome, total) in [(Cas::new(), Conflict, None), (Cas::once(), Applied, Some(1))]
        {
            server.empty();
            let outcomes = [
                cas.create("k", "a").invoke(con),
                cas.set("k", "b", Expect::value("a")).invoke(con),
                cas.set("k", "c", Expect::not_value("c")).invoke(con),
                cas.set("k", "d", Expect::digest(Digest::of("c"))).invoke(con),
                cas.delete("k", Expect::not_digest(Digest::of("c"))).invoke(con),
                cas.set_many([("k", 1), ("other", 2)]).if_none_exist().invoke(con),
            ];
            assert_eq!(outcomes.map(Result::unwrap), [outcome; 6]);
            let update = cas.update("n", |old: Option<u16>| old.unwrap_or(0) + 1).attempts(3);
            assert_eq!(update.invoke(con).ok(), total);
        }
    });
}

#[test]
fn a_clone_repeats_the_outcome_and_a_new_write_is_judged_anew() {
    let server = any_server();
    let (cas, con) = (Cas::once(), &mut server.connect());
    for expect in [Expect::value("a"), Expect::digest(Digest::of("a"))] {
        let set = || cas.set("k", "b", expect.clone());
        let (early, late) = (set(), set());
        server.run::<()>("SET k other");
        assert_eq!(early.clone().invoke(con).unwrap(), Conflict);
        server.run::<()>("SET k a");
        let outcomes = [early, late.clone(), late, set()].map(|set| set.invoke(con).unwrap());
        assert_eq!(outcomes, [Conflict, Applied, Applied, Conflict]);
    }
}

#[test]
fn it_writes_as_the_plain_one_does() {
    let history = |server: &Server, cas: Cas| {
        let con = &mut server.connect();
        let minute = std::time::Duration::from_secs(60);
        let mut history = Vec::new();
        for start in ["DEL k", "SET k a EX 9000", "SET k b", "SADD k a"] {
            let [digest, other] = ["a", "other"].map(Digest::of);
            let expects = [
                Expect::value("a"),
                Expect::not_value("a"),
                Expect::digest(digest),
                Expect::not_digest(other),
            ];
            for (expect, write) in
                expects.iter().flat_map(|one| (0..4).map(|write| (one.clone(), write)))
            {
                server.run::<()>("DEL k");
                server.run::<()>(start);
                let outcome = match write {
                    0 => cas.set("k", "new", expect).invoke(con),
                    1 => cas.set("k", "new", expect).keep_ttl().invoke(con),
                    2 => cas.create("k", "new").expire_in(minute).invoke(con),
                    _ => cas.delete("k", expect).invoke(con),
                };
                let after = (server.run::<Value>("DUMP k"), server.run::<i64>("TTL k").signum());
                history.push((start, write, outcome.map_err(|error| format!("{error:?}")), after));
            }
        }
        history
    };
    on_each_server(|server| assert_eq!(history(server, Cas::once()), history(server, Cas::new())));
}
