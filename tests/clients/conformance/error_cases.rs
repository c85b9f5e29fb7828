//! A script's own errors as cases of its reply.

use redis_script::client::Transport;
use redis_script::{batch, redis_script};

use crate::everywhere;
use cases::Reply;

#[redis_script("../runtime/lua/error_cases.lua")]
fn cases();

#[test]
fn an_error_is_the_same_case_or_none_on_every_client() {
    everywhere(|_, _, con| {
        for how in ["error_reply", "table", "error", "level 0", "assert"] {
            let (texts, expected) = (
                ["lock lost", "Gone", "ERR too late", "lock  lost"],
                [Some(Reply::Lost), Some(Reply::Gone), Some(Reply::Coded), None],
            );
            let calls = texts.map(|text| cases(how, text));
            assert_eq!(calls.each_ref().map(|call| con.run(call).ok()), expected, "{how}");
            let in_batch = con.run(batch(calls)).unwrap().into_iter().map(Result::ok);
            assert_eq!(in_batch.collect::<Vec<_>>(), expected, "{how}");
        }
        con.run(cases("alone", "")).unwrap_err();
        assert_eq!(con.run(cases("passed on", "")).unwrap(), Reply::WrongType);
    });
}
