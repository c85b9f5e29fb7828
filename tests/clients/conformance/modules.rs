//! `cas`, `scan` and `once`.

use std::collections::BTreeSet;

use redis_script::cas::{Cas, Digest, Expect, Outcome};
use redis_script::client::Transport;
use redis_script::scan::{Cursor, Scan};
use redis_script::{ErrorKind, batch};

use crate::clients::Connected;
use crate::{append, everywhere};

pub fn compare_and_set(con: &mut dyn Connected) {
    use Outcome::{Applied, Conflict};

    let cas = Cas::new();
    assert_eq!([(); 2].map(|()| con.run(cas.create("k", "a")).unwrap()), [Applied, Conflict]);
    assert_eq!(con.run(cas.read("k")).unwrap(), Some(("a".to_owned(), Digest::of("a"))));
    let set = cas.set("k", 1, Expect::digest(Digest::of("a")));
    assert_eq!([set.clone(), set].map(|set| con.run(set).unwrap()), [Applied, Conflict]);
    assert_eq!(con.run(cas.update("k", |old: Option<u8>| old.unwrap() + 1)).unwrap(), 2);
    let delete = |value| cas.delete("k", Expect::value(value));
    assert_eq!([1, 2].map(|value| con.run(delete(value)).unwrap()), [Conflict, Applied]);

    let many = cas.set_many([("{m}1", &b"\xff"[..]), ("{m}2", b"")]).if_none_exist();
    assert_eq!([many.clone(), many].map(|many| con.run(many).unwrap()), [Applied, Conflict]);
    assert_eq!(con.run(cas.read::<Vec<u8>>("{m}1")).unwrap().unwrap().0, b"\xff");

    con.run(append("list", 1)).unwrap();
    let error = con.run(cas.delete("list", Expect::value(1))).unwrap_err();
    assert_eq!(error.code(), Some("WRONGTYPE"));
}

pub fn scan(con: &mut dyn Connected) {
    let keys: BTreeSet<_> = (0..40).map(|number| format!("user:{number}")).collect();
    for key in keys.iter().map(String::as_str).chain(["other"]) {
        con.run(append(key, 1)).unwrap();
    }
    let scan = Scan::matching("user:*").page_size(5);
    let (mut found, mut next) = (BTreeSet::new(), Some(Cursor::start()));
    while let Some(cursor) = next {
        let page = con.run(scan.page(cursor)).unwrap();
        found.extend(page.keys.into_iter().map(|key| String::from_utf8(key).unwrap()));
        next = page.next;
    }
    assert_eq!(found, keys);
}

#[redis_script::redis_script(once)]
fn push(#[key] list: &str, item: &str) -> (u64, bool) {
    "return {redis.call('RPUSH', KEYS[1], ARGV[1]), true}"
}

pub fn once(con: &mut dyn Connected) {
    let call = push("pushed", "a").token(7);
    assert_eq!([con.run(&call).unwrap(), con.run(call.clone()).unwrap()], [(1, true); 2]);
    let both = batch((call, push("pushed", "b")));
    for both in [both.clone(), both.atomic()] {
        let (first, second) = con.run(both).unwrap();
        assert_eq!((first.unwrap().0, second.unwrap().0), (1, 2));
    }
    assert_eq!(con.run(push("pushed", "c").token(7)).unwrap_err().kind(), ErrorKind::TokenReused);

    let create = Cas::once().create("created", 1);
    assert_eq!(
        [create.clone(), create].map(|create| con.run(create).unwrap()),
        [Outcome::Applied; 2]
    );
}

#[test]
fn they_work_on_one_server() {
    everywhere(|_, _, con| {
        compare_and_set(con);
        scan(con);
        once(con);
    });
}
