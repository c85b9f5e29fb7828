//! Uses all that came with names and methods, and pins what a server keeps of it.

use redis_script::{redis_script, Call, Key, OnceCall};
use test_servers::{Program, Server};

#[redis_script]
fn named(#[key] lock: &str, token: &str) -> bool {
    "return redis.call('GET', KEYS.lock) == ARGV.token"
}

#[redis_script]
fn numbered(#[key] lock: &str, token: &str) -> bool {
    "return redis.call('GET', KEYS[1]) == ARGV[1]"
}

#[redis_script("lua/hit.lua", checks = 3, deny(name, same_key, hash_field))]
fn hit();

#[redis_script("lua/hit.lua")]
fn pinned(end: Option<u32>, limit: u32, user: u64);

#[redis_script("lua/library.lua")]
mod lists {}

struct Place {
    name: &'static str,
}

struct JobQueue<T> {
    tenant: T,
    place: Place,
}

#[redis_script(cluster, checks = 3)]
impl<T: redis_script::Arg> JobQueue<T> {
    #[key("<self.tenant>:{<self.place.name>}:due")]
    fn due(&self);

    #[key("<self.tenant>:{<self.place.name>}:job:<id>")]
    fn job(&self, id: &str);

    #[script]
    fn push(&self, id: &str) -> Vec<String> {
        "redis.call('SET', KEYS.job, 1) redis.call('RPUSH', KEYS.due, ARGV.id) return KEYS"
    }

    #[script("lua/pop.lua", once)]
    fn pop(&self);
}

#[redis_script(mod = pings)]
impl Place {
    #[script]
    fn ping() -> u8 {
        "return 1"
    }
}

#[test]
fn a_name_is_its_index() {
    assert_eq!(named::SHA1, numbered::SHA1);
    let server = Server::start(&Program::newest());
    let con = &mut server.connect();
    assert_eq!(named("a", "b").invoke(con).unwrap(), numbered("a", "b").invoke(con).unwrap());
    let hit::Reply { key, limit, last } = hit(7, 5, Some(9)).invoke(con).unwrap();
    assert_eq!((&*key, &*limit, last.as_deref()), ("hits:7", "5", Some("9")));
    let pinned::Reply { key, limit, last } = pinned(None, 5, 7).invoke(con).unwrap();
    assert_eq!((&*key, &*limit, last), ("hits:7", "5", None));
}

/// The suffix hashes the text with its names replaced, so programs of all releases must agree on that text.
#[test]
fn a_library_with_names_keeps_its_name_on_the_server() {
    assert_eq!(lists::add::NAME, "add_ad558cc2ce621dac");
    let server = Server::start(&Program::newest());
    assert_eq!(lists::add("ids", [1, 2]).invoke(&mut server.connect()).unwrap(), 2);
}

#[test]
fn a_block_has_keys_methods_and_a_module() {
    let server = Server::start(&Program::newest());
    let con = &mut server.connect();
    let queue = JobQueue { tenant: "acme", place: Place { name: "mail" } };
    let [due, job] = [queue.due(), queue.job("7")].map(|key: Key| key.to_string());
    assert_eq!([&*due, &*job], ["acme:{mail}:due", "acme:{mail}:job:7"]);

    let push: Call<Vec<String>> = job_queue::push::Params { id: "7" }.call(&queue);
    assert_eq!((push.name(), job_queue::push::NUM_KEYS), ("JobQueue::push", 2));
    assert_eq!(push.invoke(con).unwrap(), [&*due, &*job]);
    let pop: OnceCall<job_queue::pop::Reply> = queue.pop();
    assert_eq!(pop.invoke(con).unwrap(), job_queue::pop::Reply::Popped { key: job });
    assert_eq!(queue.pop().invoke(con).unwrap(), job_queue::pop::Reply::Empty);
    assert_eq!((Place::ping().invoke(con).unwrap(), pings::ping::SOURCE), (1, "return 1"));
}

/// A marker of `once` holds a fingerprint of the body's text, so that text must stay as it is too.
#[test]
fn the_text_that_builds_a_key_stays() {
    let source = job_queue::pop::SOURCE;
    assert!(source.contains(
        "local __texts = {} for __i = 1, 1, -1 do __texts[__i] = table.remove(ARGV) end "
    ));
    assert!(source.contains("return (function(part1) return __texts[1] .. part1 end)(id)"));
}
