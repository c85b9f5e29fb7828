//! `#[derive(Arg)]` and `#[derive(FromReply)]`.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use redis::Commands;
use redis_script::{Arg, ErrorKind, FromReply, Seconds, Text, redis_script};
use serde::Serialize;

use crate::{any_server, assert_decodes, on_each_protocol};

#[derive(Clone, Copy, Debug, PartialEq, Arg, FromReply)]
#[script(redis)]
struct Id<T>(T);

#[derive(Arg)]
struct Label<'a>(&'a str);

#[derive(Clone, Copy, Debug, PartialEq, Arg, FromReply)]
struct Flag(bool);

#[derive(Clone, Copy, Debug, PartialEq, Arg, FromReply)]
#[script(crate = ::redis_script)]
struct Hold<T = Duration>(Seconds<T>);

#[derive(Clone, Copy, Debug, PartialEq, Arg, FromReply)]
#[script(rename_all = "kebab-case", crate = "redis_script")]
enum Size {
    ExtraSmall,
    #[script(rename = "XL")]
    ExtraLarge,
}

#[derive(Debug, PartialEq, FromReply)]
#[script(rename_all = "camelCase")]
struct Order {
    size: Size,
    is_gift: Flag,
    #[script(rename = "ttl")]
    hold: Hold,
    r#type: Option<Id<String>>,
    paid: Option<bool>,
}

#[derive(Debug, PartialEq, FromReply)]
struct Score(String, f64);

#[derive(Debug, PartialEq, FromReply)]
struct Tree<T> {
    value: T,
    children: Option<Vec<Tree<T>>>,
}

#[redis_script("runtime/lua/store.lua")]
fn store();

#[test]
fn they_go_through_a_hash_and_back() {
    let hold = Hold(Seconds(Duration::from_secs(60)));
    on_each_protocol(|con| {
        for (size, gift, text) in
            [(Size::ExtraSmall, true, "extra-small"), (Size::ExtraLarge, false, "XL")]
        {
            let labels = [(Label("type"), Id("web")), (Label("ignored"), Id("x"))];
            let order = store(Id(7), &size, Flag(gift), hold, &labels).invoke(con).unwrap();
            let r#type = Some(Id("web".to_owned()));
            assert_eq!(order, Order { size, is_gift: Flag(gift), hold, r#type, paid: None });
            assert_eq!(con.hget::<_, _, String>("order:7", "size").unwrap(), text);
        }
    });
}

#[test]
fn each_shape_is_strict() {
    on_each_protocol(|con| {
        assert_decodes(con, &[("7", Some(Id(7_u8))), ("{7}", None), ("nil", None)]);
        assert_decodes(
            con,
            &[("{ok = 'XL'}", Some(Size::ExtraLarge)), ("'xl'", None), ("0", None)],
        );
        let score = Some(Score("a".into(), 1.5));
        assert_decodes(con, &[("{'a', '1.5'}", score), ("{'a'}", None), ("{'a', 1, 2}", None)]);

        let leaf = |value| Tree::<u8> { value, children: None };
        for lua in [
            "{'value', 1}",
            "{{'value', 1}}",
            "{map = {value = 1, [5] = 6}}",
            "{'value', 2, 'children', false, 'value', '1'}",
        ] {
            assert_decodes(con, &[(lua, Some(leaf(1)))]);
        }
        let tree = Some(Tree { value: 1, children: Some(vec![leaf(2)]) });
        assert_decodes(con, &[("{'children', {{'value', 2}}, 'value', 1}", tree)]);
        for lua in ["{}", "nil", "{'value', 1, 'x'}", "{1, 'value'}", "{'value', 256}"] {
            assert_decodes(con, &[(lua, None::<Tree<u8>>)]);
        }
    });
}

#[redis_script("runtime/lua/run.lua")]
fn trees() -> (Tree<Size>, Score);

#[test]
fn a_mismatch_names_the_field_and_no_value() {
    let server = any_server();
    let says = |tree: &str, score: &str, expected: &str| {
        let call = trees(&format!("return {{{tree}, {score}}}"));
        let error = call.invoke(&mut server.connect()).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Reply, expected));
    };
    says(
        "{'value', 'XL', 'children', {{'value', 'hun' .. 'ter2'}}}",
        "{}",
        "expected `Size` at [1].children[1].value, but found a string of 7 bytes (it is one of `extra-small`, `XL`)",
    );
    says("{'other', 1}", "{}", "expected `Size` at [1].value (the reply has no such field)");
    says("{'value', 'XL'}", "{'a', 'b'}", "expected `f64` at [2][2], but found a string of 1 byte");
}

#[test]
fn a_mismatch_describes_the_value_at_its_place() {
    #[derive(Debug, FromReply)]
    #[expect(dead_code, reason = "it never decodes")]
    struct Job(String, Vec<u8>, u32);

    #[redis_script]
    fn jobs() -> Vec<Job> {
        "return {{'j1', false, 1}}"
    }

    let error = jobs().invoke(&mut any_server().connect()).unwrap_err();
    assert_eq!(error.message(), "expected `Vec<u8>` at [1][2], but found nil");
}

mod other {
    #[derive(Debug, PartialEq, redis_script::Arg, redis_script::FromReply)]
    pub struct Page<T>(pub T);
}

#[test]
fn a_field_may_be_another_type_of_the_same_name() {
    #[derive(Debug, PartialEq, FromReply)]
    struct Page<T, U> {
        inner: other::Page<T>,
        more: Vec<other::Page<U>>,
    }

    let page = Page { inner: other::Page(1_u8), more: vec![other::Page(true)] };
    assert_decodes(&mut any_server().connect(), &[("{'inner', 1, 'more', {1}}", Some(page))]);
}

/// `IpAddr` is no `FromReply`, so a bound on `T` would refuse `Hosts<IpAddr>`.
#[derive(Debug, PartialEq, FromReply)]
struct Hosts<T>(Text<T>, Vec<crate::derives::Hosts<T>>);

#[test]
fn a_type_may_hold_itself_beside_its_parameter() {
    #[derive(Debug, PartialEq, FromReply)]
    struct Tree<T> {
        kids: Vec<(T, Tree<T>)>,
    }

    #[derive(Debug, FromReply)]
    struct Trie<K, L>(HashMap<K, Self>, Option<BTreeMap<L, Self>>);

    let server = any_server();
    let con = &mut server.connect();
    let tree = Tree { kids: vec![(7_u8, Tree { kids: vec![] })] };
    assert_decodes(con, &[("{'kids', {{7, {'kids', {}}}}}", Some(tree))]);
    let hosts = Hosts(Text(IpAddr::from([127, 0, 0, 1])), vec![]);
    assert_decodes(con, &[("{'127.0.0.1', {}}", Some(hosts))]);
    let reply = crate::run("return {{'a', {{}, false}}, {5, {{}, false}}}").invoke(con).unwrap();
    let Trie(by_name, by_number) = Trie::<String, u8>::from_reply(&reply).unwrap();
    assert!(by_name.contains_key("a") && by_number.unwrap().contains_key(&5));
}

#[redis_script]
fn echo(value: impl Arg) -> redis::Value {
    "return ARGV[1]"
}

#[test]
fn a_newtype_may_be_packed_or_hold_shared_text_or_an_array() {
    let server = any_server();
    let con = &mut server.connect();
    macro_rules! round_trips {
        ($($(#[$attribute:meta])* $field:ty = $value:expr => $bytes:literal;)*) => {$({
            #[derive(Arg, FromReply)]
            $(#[$attribute])*
            struct New($field);

            let reply = echo(New($value)).invoke(con).unwrap();
            assert_eq!(reply, redis::Value::BulkString($bytes.to_vec()));
            let (New(decoded), sent): (_, $field) = (New::from_reply(&reply).unwrap(), $value);
            assert_eq!(decoded, sent);
        })*};
    }

    round_trips! {
        Arc<str> = "é".into() => b"\xc3\xa9";
        Rc<str> = "a".into() => b"a";
        #[script(redis)] Box<str> = "a".into() => b"a";
        Arc<[u8]> = Arc::from(*b"\xff") => b"\xff";
        [u8; 16] = *b"0123456789abcde\xff" => b"0123456789abcde\xff";
        #[script(redis)] [u8; 1] = [0] => b"\0";
        #[repr(C, packed)] u64 = 7 => b"7";
        #[repr(C, packed(2))] #[script(redis)] i64 = -7 => b"-7";
        #[repr(C, packed)] Seconds = Seconds(Duration::from_secs(7)) => b"7";
        #[repr(C, packed)] [u8; 2] = *b"ab" => b"ab";
        #[repr(C, packed(8))] String = "a".into() => b"a";
    }
    assert_decodes(con, &[("'ab'", Some(*b"ab")), ("'a'", None), ("'abc'", None), ("12", None)]);
}

#[test]
fn those_newtypes_may_be_generic() {
    #[derive(Arg)]
    #[repr(C, packed)]
    struct Packed<T>(T);

    #[derive(Arg)]
    struct Bytes<const N: usize>([u8; N]);

    #[derive(Arg)]
    struct Page<T>(other::Page<T>);

    let server = any_server();
    let seven = redis::Value::BulkString(b"7".to_vec());
    let number = NonZeroU32::new(7).unwrap();
    for call in [echo(Packed(number)), echo(Bytes(*b"7")), echo(Page(other::Page(7)))] {
        assert_eq!(call.invoke(&mut server.connect()).unwrap(), seven);
    }
}

#[test]
fn with_the_redis_option_a_type_serves_plain_commands() {
    #[derive(Arg)]
    #[script(redis, rename_all = "lowercase")]
    enum Counter {
        Visits,
    }

    let server = any_server();
    assert_eq!(server.connect().incr(Counter::Visits, Id(1.5)), Ok("1.5".to_owned()));
    assert_eq!(server.run::<String>("GET visits"), "1.5");
}

#[test]
fn every_case_is_spelled_as_serde_spells_it() {
    fn assert_read_back<T: Serialize + FromReply + PartialEq + Debug>(value: &T) {
        let text = |text: &str| redis::Value::BulkString(text.into());
        let reply = match serde_json::to_value(value).unwrap() {
            serde_json::Value::Object(fields) => redis::Value::Map(
                fields.keys().map(|name| (text(name), redis::Value::Int(1))).collect(),
            ),
            name => text(name.as_str().unwrap()),
        };
        assert_eq!(&T::from_reply(&reply).unwrap(), value);
    }

    macro_rules! cases {
        ($($case:literal)*) => {$({
            #[derive(Debug, PartialEq, Serialize, FromReply)]
            #[serde(rename_all = $case)]
            #[script(rename_all = $case)]
            enum Variants { A, HTTPServer, Z42Go, GrößeÄ }

            #[derive(Debug, PartialEq, Serialize, FromReply)]
            #[serde(rename_all = $case)]
            #[script(rename_all = $case)]
            struct Fields { a: u8, z42_go_on: u8, r#type: u8, last_: u8, die_größe: u8 }

            [Variants::A, Variants::HTTPServer, Variants::Z42Go, Variants::GrößeÄ].iter().for_each(assert_read_back);
            assert_read_back(&Fields { a: 1, z42_go_on: 1, r#type: 1, last_: 1, die_größe: 1 });
        })*};
    }

    cases! {
        "lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case" "SCREAMING_SNAKE_CASE"
        "kebab-case" "SCREAMING-KEBAB-CASE"
    }
}
