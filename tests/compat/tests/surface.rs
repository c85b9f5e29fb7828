//! Every public name of the first release, at work. Add to this package; never edit it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Duration;

use redis::{Cmd, RedisResult, Value};
use redis_script::cas::{Cas, Delete, Digest, Expect, Outcome, Read, Set, SetMany, Update};
use redis_script::scan::{AsyncPages, Cursor, Page, PageRequest, Pages, Scan};
use redis_script::{
    batch, Batch, BatchConnection, Call, Error, ErrorKind, FromReply, Group, Item, Json, Lenient,
    Member, Members, MsgPack, Result,
};
use redis_script_compat::{
    cases, count, count_as_tuple, crowded, everything, fixed, lists, Reply, UserId,
};
use test_servers::{Cluster, Program, Release, Server};

const MINUTE: Duration = Duration::from_secs(60);

fn server() -> Server {
    Server::start(&Program::newest())
}

#[test]
fn declarations() -> RedisResult<()> {
    let Some(program) = Program::of(Release::Redis8_8) else { return Ok(()) };
    let server = Server::start(&program);
    let con = &mut server.connect();

    let params: everything::Params<'_, &str, u8, Vec<String>, [(f64, &str); 1]> =
        everything::Params {
            plain: "{t}a",
            typed: "{t}b",
            tag: "t",
            user: UserId(7),
            r#type: 8,
            more_keys: vec!["{t}c".to_owned()],
            flag: true,
            limit: None,
            bytes: b"raw",
            json: Json(&[1, 2]),
            packed: MsgPack(b'A'),
            scores: [(0.5, "half")],
        };
    let sent = params.call().invoke(con)?.join("|");
    assert_eq!(sent, "{t}a|{t}b|{t}:t:7:8|{t} <x> t|{t}|{t}c|7|1||raw|[1,2]|A|0.5|half");

    let expected = [
        cases::Reply::Yes,
        cases::Reply::Code,
        cases::Reply::Done,
        cases::Reply::Full { text: Some("x".into()), own: Reply(7), raw: Value::Int(0) },
        cases::Reply::Missing,
    ];
    for (case, expected) in (1..).zip(expected) {
        assert_eq!(cases(case, Some("x"), None::<u8>).invoke(con)?.clone(), expected);
    }

    count::load().invoke(con)?;
    assert_eq!(count("n", [1, 2]).invoke(con)?, count::Reply { positive: true, total: 3 });
    assert_eq!(count_as_tuple("n", (1..4).map(|step| -step)).invoke(con)?, (false, -3));
    assert_eq!((count::SHA1, count::NUM_KEYS), ("ade4f5dd77a86568a7892f820001c9923154549f", 1));
    assert_eq!(count::SOURCE, include_str!("../lua/count.lua"));
    assert_eq!(fixed("wait", 1, None).invoke(con)?, ["wait", "1"]);
    let raw: Value = lists(&["a"], [(1, false)]).invoke(con)?;
    assert_eq!(Vec::<String>::from_reply(&raw).unwrap(), ["a", "1", "0"]);

    let params = crowded::hygiene::Params {
        self_: 1,
        __encoder: 2,
        call: UserId(3),
        jobId: 4,
        r#gen: 5,
        _spare: 6,
    };
    assert_eq!(
        params.call().invoke(con)?,
        crowded::hygiene::Reply::Ok { f: 1, other: 2, reply: 3, r#fn: 4, a0: 5 }
    );
    Ok(())
}

#[test]
fn replies() {
    fn decodes<T: FromReply>(reply: &Value) -> bool {
        T::from_reply(reply).is_ok()
    }

    let one = || Value::BulkString(b"1".to_vec());
    let twelve = Value::Array(vec![one(); 12]);
    assert!(decodes::<(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize)>(&twelve));
    assert!(decodes::<(
        f32,
        f64,
        String,
        Vec<u8>,
        Value,
        Option<u8>,
        Json<u8>,
        MsgPack<u8>,
        Lenient<bool>,
        u8,
        u8,
        u8
    )>(&twelve));
    let collections = Value::Array(vec![twelve; 5]);
    assert!(
        decodes::<(HashSet<u8>, BTreeSet<u8>, HashMap<u8, u8>, BTreeMap<u8, u8>, Vec<(u8, u8)>)>(
            &collections
        )
    );
    assert!(decodes::<((), bool)>(&Value::Array(vec![Value::Nil; 2])));
    assert!(!decodes::<Reply>(&Value::Int(256)));
}

#[test]
fn errors() {
    let error: Error = cases(0, None, None::<u8>).invoke(&mut server().connect()).unwrap_err();
    assert_eq!(
        (error.kind(), error.code(), error.message()),
        (ErrorKind::Lua, Some("ERR"), "no zero")
    );
    assert_eq!(
        (error.script(), error.file(), error.line()),
        (Some("cases"), Some("lua/cases.lua"), Some(10))
    );
    assert!(error.redis_error().is_some());
    let _: Box<dyn std::error::Error + Send + Sync> = Box::new(error.clone());
    let kinds = {
        use ErrorKind::{
            Aborted, Argument, Connection, Contended, CrossSlot, Lua, Parse, Reply, Server,
            StaleCursor,
        };
        HashSet::from([
            Argument,
            CrossSlot,
            Lua,
            Server,
            Reply,
            Connection,
            Aborted,
            Contended,
            StaleCursor,
            Parse,
        ])
    };
    assert!(kinds.contains(&error.kind()));
}

fn add(steps: impl IntoIterator<Item = impl Item<i64>>) -> Call<count::Reply> {
    count("n", steps)
}

fn scored<'a>(scores: impl IntoIterator<Item = impl Group<(f64, &'a str)>>) -> Call<Vec<String>> {
    everything(
        "{t}",
        "{t}",
        "t",
        UserId(1),
        1,
        ["{t}"],
        true,
        None,
        b"",
        Json(&[]),
        MsgPack(1),
        scores,
    )
}

fn twice<M: Member + Clone>(member: M) -> Batch<[M; 2]> {
    batch([member.clone(), member])
}

async fn atomically<M: Members>(members: M, con: &mut impl BatchConnection) -> Result<M::Results> {
    batch(members).atomic().invoke_async(con).await
}

#[tokio::test]
async fn calls_and_batches() -> RedisResult<()> {
    let (server, cluster) = (server(), Cluster::start(&Program::newest()));
    let con = &mut server.connect();
    assert_eq!(add([1]).to_redis_cli()?, "redis-cli --eval lua/count.lua n , 1");
    assert!(format!("{:?}", scored([(1.0, String::new())])).contains("everything"));
    let (reply,): (count::Reply,) = add([1]).add_to(&mut redis::pipe())?.query(con)?;
    assert_eq!(reply.total, 1);
    let replies: Vec<Result<count::Reply>> = twice(add([1])).invoke(con)?;
    assert_eq!(replies[1].clone()?.total, 3);
    assert_eq!(batch(vec![add([1])]).invoke(&mut cluster.connect())?.remove(0)?.total, 1);

    let mut multiplexed = server.client().get_multiplexed_async_connection().await?;
    assert_eq!(add([1]).invoke_async(&mut multiplexed).await?.total, 4);
    let mut manager = server.client().get_connection_manager().await?;
    let (_, owned, borrowed) =
        atomically((add([1]), Cmd::del("n"), redis::cmd("EXISTS").arg("n")), &mut manager).await?;
    assert_eq!((owned?, borrowed?), (Value::Int(1), Value::Int(0)));
    let mut on_cluster = cluster.client().get_async_connection().await?;
    assert_eq!(atomically((add([1]), &Cmd::del("n")), &mut on_cluster).await?.0?.total, 2);
    Ok(())
}

#[tokio::test]
async fn compare_and_set() -> RedisResult<()> {
    let (server, cas) = (server(), Cas::default().clone());
    let (con, not_sync) =
        (&mut server.connect(), &mut server.client().get_connection_manager().await?);

    let create: Set = cas.create("k", "a").expire_in(MINUTE);
    assert_eq!(
        [create.clone().invoke(con)?, create.invoke_async(not_sync).await?],
        [Outcome::Applied, Outcome::Conflict]
    );
    let read: Read<String> = Cas::new().read("k");
    let stored: Digest = "e6c632b61e964e1f".parse()?;
    assert_eq!(read.invoke(con)?, Some(("a".to_owned(), stored)));
    assert_eq!(cas.read("k").invoke_async(not_sync).await?, Some((b"a".to_vec(), Digest::of("a"))));
    for expect in [
        Expect::value("a"),
        Expect::not_value("b"),
        Expect::digest(stored),
        Expect::not_digest(Digest::of("")),
    ] {
        assert_eq!(cas.set("k", "a", expect).keep_ttl().invoke(con)?, Outcome::Applied);
    }
    let delete: Delete = cas.delete("k", Expect::value("a"));
    assert_eq!(
        [delete.clone().invoke(con)?, delete.invoke_async(not_sync).await?],
        [Outcome::Applied, Outcome::Conflict]
    );

    let many: SetMany = cas.set_many([("a", 1), ("b", 2)]);
    assert_eq!(many.clone().if_none_exist().expire_in(MINUTE).invoke(con)?, Outcome::Applied);
    assert_eq!(many.if_all_exist().keep_ttl().invoke_async(not_sync).await?, Outcome::Applied);
    let double = |old: Option<u8>| old.unwrap_or(0) * 2;
    let update: Update<u8, _> = cas.update("b", double).attempts(3).expire_in(MINUTE);
    assert_eq!(
        [update.invoke(con)?, cas.update("b", double).invoke_async(not_sync).await?],
        [4, 8]
    );
    Ok(())
}

#[tokio::test]
async fn key_search() -> RedisResult<()> {
    let server = server();
    server.run::<()>("MSET user:1:profile 1 user:1:cart 1");
    let (con, not_sync) =
        (&mut server.connect(), &mut server.client().get_connection_manager().await?);
    let scan = Scan::matching("user:*").starting_with("u").ending_with(b"e").containing(":pro");
    let scan = scan.lua_pattern("%d").of_type("string").page_size(20).budget(1000);

    let stored: Cursor = "1-0-0-dac32ba7".parse()?;
    assert_eq!([stored, Cursor::default()], [Cursor::start(); 2]);
    let request: PageRequest = scan.page(stored);
    let page: Page = request.clone().invoke(con)?;
    assert_eq!((&page.keys, page.next), (&vec![b"user:1:profile".to_vec()], None));
    assert_eq!(request.invoke_async(not_sync).await?, page);

    let pages: Pages<'_> = Scan::all().pages(con);
    assert_eq!(pages.flat_map(|page| page.unwrap().keys).count(), 2);
    let mut pages: AsyncPages<'_, _> = scan.pages_async(not_sync);
    assert_eq!(pages.next().await.transpose()?, Some(page));
    Ok(())
}
