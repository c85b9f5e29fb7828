//! `#[redis_script] impl`, on real servers.

use std::fmt::Debug;

use redis_script::{Key, redis_script};
use test_servers::on_each_server;

use crate::{any_server, assert_says};

struct Queue {
    tenant: String,
    place: (&'static str, u8),
}

#[redis_script(checks = 3, derive(Hash), allow(undeclared_key))]
impl Queue {
    const LIMIT: Option<u8> = { Some(3) };

    #[key("<self.tenant>:{<self.place.0>}:due")]
    fn due(&self);

    #[key("<self.tenant>:{<self.place.0>}:job:<id>")]
    fn job(&self, id: &str);

    #[key("a b\\<'<second>:<self.place.1><first>:<second>")]
    fn pair(&self, first: u64, second: &[u8]);

    #[key("total:<n>")]
    fn total(n: u32);

    #[script]
    fn passed(&self, #[key] own: &str, #[keys] rest: &[&str], id: &String) -> Vec<String> {
        "local _ = KEYS.job, KEYS.due return KEYS"
    }

    #[script("runtime/lua/method.lua")]
    fn from_header(&self);

    #[script(once)]
    fn built(&self, n: u32, #[args] ids: &[&[u8]]) -> (usize, usize, usize, Vec<Vec<u8>>) {
        "local keys = {}
        for i, id in ipairs(ARGV.ids) do keys[i] = KEYS.pair(ARGV.n, id) end
        keys[#keys + 1] = KEYS.job('x')
        return {#KEYS, #ARGV, #ARGV.ids, keys}"
    }

    #[script]
    fn optional(&self, #[omit] id: Option<&str>) -> String {
        "local id = ARGV.id or 'none'
        return KEYS.job(id)"
    }

    #[script]
    fn fails(&self) -> String {
        "local reply = cjson.decode('{}')

        return KEYS.job(reply.id)"
    }

    #[script]
    fn count(n: u32) -> u64 {
        "return redis.call('INCR', KEYS.total)"
    }

    fn plain(&self) -> usize {
        self.tenant.len()
    }
}

mod generic {
    use std::fmt::Debug;

    pub struct Shelf<'a, T>(pub &'a str, pub T);

    #[redis_script::redis_script(cluster, mod = racks)]
    impl<'a, T: redis_script::Arg> Shelf<'a, T>
    where
        T: Debug,
    {
        #[key("{<self.0>}:<self.1>")]
        pub fn set(&self);

        #[script]
        pub(super) fn add(&mut self) -> u64 {
            "-- ARGV.members..: &str
            return redis.call('SADD', KEYS.set, unpack(ARGV.members))"
        }

        #[script(cluster = false)]
        #[cfg(test)]
        fn hidden(self) -> u64 {
            "return redis.call('SCARD', KEYS.set)"
        }

        pub fn size(self) -> redis_script::Call<u64> {
            self.hidden()
        }
    }
}

struct Lane {
    r#type: &'static str,
}

#[redis_script(checks = 3, deny(warnings))]
impl Lane {
    #[key("<self.r#type>:<r#in>")]
    fn list(&self, r#in: u8);

    #[key("<self.type>")]
    fn kind(&self);

    #[script]
    fn both<'a>(&'a self, #[key] other: Key, r#in: u8, text: &'a str) -> Vec<String> {
        "return {KEYS.list, KEYS.other, KEYS.kind(), ARGV.text, tostring(#KEYS)}"
    }
}

fn queue() -> Queue {
    Queue { tenant: "a'c\"me".to_owned(), place: ("mail", 4) }
}

#[test]
fn a_script_gets_the_keys_that_it_names_between_its_own_and_its_list() {
    let (queue, id) = (queue(), "7".to_owned());
    let (due, job) = (queue.due().to_string(), queue.job("7").to_string());
    assert_eq!((&*job, queue.plain(), Queue::LIMIT), ("a'c\"me:{mail}:job:7", 6, Some(3)));
    on_each_server(|server| {
        let con = &mut server.connect();
        let keys = queue.passed("own", &["x", "y"], &id).invoke(con).unwrap();
        assert_eq!(keys, ["own", &due, &job, "x", "y"]);
        let by_name = queue::from_header::Params { n: 1, rest: ["x"], id: "7" };
        let reply: queue::from_header::Reply = by_name.call(&queue).invoke(con).unwrap();
        assert_eq!(reply.keys, ["mail:own:1", &job, "x"]);
        assert_eq!((reply.rest.concat(), &*reply.id), ("x".to_owned(), "7"));
        assert_eq!(Queue::count(2).invoke(con).unwrap(), 1);
        assert_eq!(server.run::<u8>(&format!("GET {}", Queue::total(2))), 1);
    });
    assert!(!queue::passed::SOURCE.contains("mail"));
    assert_eq!((queue::count::NUM_KEYS, Queue::count(1).name()), (1, "Queue::count"));
}

#[test]
fn a_key_built_in_lua_has_rusts_bytes_and_its_texts_are_hidden() {
    let (queue, ids): (_, [&[u8]; 3]) = (queue(), [b"", b"\0\xff", b"{x}"]);
    let keys = ids.iter().map(|id| queue.pair(9, id)).chain([queue.job("x")]);
    let expected = (0, 4, 3, keys.map(Vec::from).collect());
    on_each_server(|server| {
        let con = &mut server.connect();
        assert_eq!(queue.built(9, &ids).invoke(con).unwrap(), expected);
        for id in [Some("7"), None] {
            let key = queue.job(id.unwrap_or("none")).to_string();
            assert_eq!(queue.optional(id).invoke(con).unwrap(), key);
        }
    });
}

#[test]
fn an_error_names_the_method_and_the_line_that_builds_the_key() {
    let line = include_str!("methods.rs").lines().position(|it| it.contains("job(reply")).unwrap();
    on_each_server(|server| {
        let error = queue().fails().invoke(&mut server.connect()).unwrap_err();
        assert_says(&error, "Queue::fails");
        assert_says(&error, &format!("methods.rs:{}", line + 1));
    });
}

#[test]
fn the_type_may_be_generic_and_its_module_renamed() {
    fn is_hashed(_: Option<impl std::hash::Hash + Debug>) {}
    is_hashed(None::<queue::from_header::Reply>);
    let (server, mut shelf) = (any_server(), generic::Shelf("a", 7));
    let con = &mut server.connect();
    assert_eq!(shelf.add(["x", "y"]).invoke(con).unwrap(), 2);
    let call = generic::racks::add::Params { members: ["z"] }.call(&mut shelf);
    assert_eq!((call.invoke(con).unwrap(), shelf.set().to_string()), (1, "{a}:7".to_owned()));
    assert_eq!(shelf.size().invoke(con).unwrap(), 3);
}

#[test]
fn a_script_can_take_another_values_key_and_read_a_field() {
    let (fast, slow) = (Lane { r#type: "fast" }, Lane { r#type: "slow" });
    let reply = fast.both(slow.list(2), 1, "a").invoke(&mut any_server().connect());
    assert_eq!(reply.unwrap(), ["fast:1", "slow:2", "fast", "a", "2"]);
}

#[test]
fn a_call_makes_one_allocation() {
    let (queue, id) = (queue(), "7".to_owned());
    let counts = [
        allocation_counter::measure(|| drop(queue.passed("own", &[], &id))),
        allocation_counter::measure(|| drop(queue.optional(Some("7")))),
    ];
    assert_eq!(counts.map(|it| it.count_total), [1, 1]);
}
