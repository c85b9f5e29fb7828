//! Which replies decode to which types, on every server and over both protocols.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use redis::Value;
use redis_script::{ErrorKind, FromReply, Lenient, redis_script};
use serde::Serialize;

use crate::{any_server, assert_decodes, assert_says, on_each_protocol};

#[redis_script("runtime/lua/patterns.lua")]
fn patterns();

#[test]
fn scalars_are_strict() {
    on_each_protocol(|con| {
        assert_decodes(
            con,
            &[("255", Some(255_u8)), ("'7'", Some(7)), ("256", None), ("-1", None)],
        );
        assert_decodes(
            con,
            &[
                ("'18446744073709551615'", Some(u64::MAX)),
                ("'1.5'", None),
                ("nil", None),
                ("{1}", None),
            ],
        );
        assert_decodes(
            con,
            &[("3", Some(3.0)), ("'0.1'", Some(0.1)), ("{double = 0.1}", Some(0.1)), ("'x'", None)],
        );
        assert_decodes(
            con,
            &[
                ("'é'", Some("é".to_owned())),
                ("{ok = 'OK'}", Some("OK".to_owned())),
                ("1", None),
                ("'\\255'", None),
            ],
        );
        assert_decodes(con, &[("'\\255'", Some(vec![255_u8])), ("{1}", None), ("nil", None)]);
        assert_decodes(
            con,
            &[
                ("true", Some(true)),
                ("false", Some(false)),
                ("0", Some(false)),
                ("-1", None),
                ("'1'", None),
            ],
        );
        assert_decodes(
            con,
            &[("redis.setresp(3) or true", Some(true)), ("redis.setresp(3) or false", Some(false))],
        );
        assert_decodes(
            con,
            &[("nil", Some(())), ("{ok = 'OK'}", Some(())), ("'DENIED'", None), ("1", None)],
        );
        assert_decodes(con, &[("false", Some(None)), ("1", Some(Some(1))), ("'x'", None)]);
        assert_decodes(con, &[("-1", Some(Lenient(true)))]);
    });
}

#[test]
fn collections_are_strict() {
    on_each_protocol(|con| {
        assert_decodes(
            con,
            &[("{1, false}", Some((1, None::<u8>))), ("{1, nil}", None), ("{1, 2, 3}", None)],
        );
        assert_decodes(
            con,
            &[("{}", Some(vec![])), ("{1, '2'}", Some(vec![1, 2])), ("nil", None), ("1", None)],
        );
        assert_decodes(con, &[("{set = {[3] = true}}", Some(BTreeSet::from([3])))]);
        let pairs = || vec![("a".to_owned(), 1)];
        for lua in ["{'a', 1}", "{{'a', 1}}", "{map = {a = 1}}"] {
            assert_decodes(con, &[(lua, Some(pairs())), ("{'a', 1, 'b'}", None)]);
            assert_decodes(con, &[(lua, Some(BTreeMap::from_iter(pairs())))]);
        }
    });
}

#[test]
fn the_first_pattern_that_decodes_wins() {
    use patterns::Reply;

    let nested = Reply::Nested { name: "a".into(), rest: Some(vec![1]) };
    let cases = [
        ("false", Some(Reply::Nothing)),
        ("true", Some(Reply::Yes)),
        ("-3", Some(Reply::Code)),
        ("'OK'", Some(Reply::Done)),
        ("{ok = 'OK'}", Some(Reply::Done)),
        ("{'n', 255}", Some(Reply::Small { n: 255 })),
        ("{'n', 256}", Some(Reply::Large { n: 256 })),
        ("{{}, {'a', {1}}, false}", Some(nested)),
        ("'-3'", None),
        ("0", None),
        ("{'n', 1, 2}", None),
    ];
    on_each_protocol(|con| {
        for (lua, expected) in &cases {
            assert_eq!(&patterns(&format!("return {lua}")).invoke(con).ok(), expected, "{lua}");
        }
    });
}

#[redis_script("runtime/lua/counted.lua", derive(Serialize, serde::Deserialize, Debug, Copy, Hash))]
fn counted();

#[test]
fn a_reply_has_the_derives_that_were_asked_for() {
    let reply = counted().invoke(&mut any_server().connect()).unwrap();
    let json = serde_json::to_string(&reply).unwrap();
    assert_eq!(json, r#"{"Counted":{"total":3}}"#);
    assert_eq!(
        HashSet::from([reply, reply]),
        HashSet::from([serde_json::from_str(&json).unwrap()])
    );
}

#[test]
fn a_mismatch_says_what_was_declared_and_what_came() {
    let error = patterns("return {'n', 'x'}").invoke(&mut any_server().connect()).unwrap_err();
    assert_eq!((error.kind(), error.script()), (ErrorKind::Reply, Some("patterns")));
    assert_says(&error, "expected `nil` or `true` or `-3` or");
    assert_says(
        &error,
        "but the reply is {'n', 'x'} (`n`: expected `u8`, but found a string of 1 byte)",
    );

    let reply = Value::Array(vec![Value::Int(1), Value::Array(vec![Value::Nil])]);
    let error = <(u8, Vec<String>)>::from_reply(&reply).unwrap_err();
    assert_eq!(error.to_string(), "expected `String` at [2][1], but found nil");
}

#[redis_script]
fn long_list() -> Vec<u32> {
    "return cjson.decode('[1, 2, 3, 4, 5, 6, 7, 8, 9, false]')"
}

#[test]
fn a_mismatch_says_what_stands_beyond_the_shown_items() {
    let error = long_list().invoke(&mut any_server().connect()).unwrap_err();
    assert_eq!(
        error.message(),
        "expected `u32` at [10], but found nil in {1, 2, 3, 4, 5, 6, 7, 8, <2 more>}"
    );
}
