//! What a library leaves on a server. Programs of different releases share it, so it never changes.

use redis_script::redis_script;
use test_servers::{Program, Server};

#[redis_script("lua/library.lua")]
mod counter {}

#[test]
fn the_names_end_in_the_first_16_digits_of_the_texts_sha1() {
    assert_eq!(counter::LIBRARY.name(), "counter_9bccfe6171579f14");
    assert_eq!(counter::add::NAME, "add_9bccfe6171579f14");

    let server = Server::start(&Program::newest());
    assert_eq!(counter::add("n").invoke(&mut server.connect()).unwrap(), 1);
    assert_eq!(server.run::<i64>("FCALL add_9bccfe6171579f14 1 n"), 2);
    assert_eq!(server.run::<i64>("FCALL_RO _9bccfe6171579f14 0"), 1);
    server.run::<()>("FUNCTION DELETE counter_9bccfe6171579f14");
}

#[test]
fn prune_knows_a_version_by_its_name_and_its_marker() {
    let server = Server::start(&Program::newest());
    let con = &mut server.connect();
    let earlier = "#!lua name=counter_0123456789abcdef
        redis.register_function('_0123456789abcdef', function() return 1 end)";
    redis::cmd("FUNCTION").arg("LOAD").arg(earlier).exec(con).unwrap();
    assert_eq!(counter::LIBRARY.prune().invoke(con).unwrap(), ["counter_0123456789abcdef"]);
}
