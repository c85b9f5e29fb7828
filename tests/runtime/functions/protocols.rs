//! `redis.setresp(3)` holds for the function that calls it, and not for its siblings.

use redis_script::redis_script;

use super::on_each_server;

#[redis_script("runtime/lua/library/protocols.lua")]
mod protocols {}

#[test]
fn a_zero_is_false_only_for_a_function_that_sets_resp3() {
    on_each_server(|server| {
        let con = &mut server.connect();
        assert_eq!(
            protocols::count(0).invoke(con).unwrap(),
            protocols::count::Reply::Count { n: 0 }
        );
        assert_eq!(protocols::count(9).invoke(con).unwrap(), protocols::count::Reply::Missing);
        assert_eq!(protocols::modern(9).invoke(con).unwrap(), protocols::modern::Reply::Missing);
    });
}
