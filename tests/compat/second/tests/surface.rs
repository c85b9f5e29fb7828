//! Every public name that the second release added, at work. Add to this package; never edit it.

use std::net::Ipv4Addr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use fred::prelude::{Builder, ClientLike, Config};
use redis::{Cmd, RedisResult};
use redis_script::cas::{Cas, Outcome};
use redis_script::client::{AsyncTransport, Command, Failure, Fred, FredClient, Transport};
use redis_script::library::{Library, Load, Prune};
use redis_script::scan::{Cursor, Scan};
use redis_script::{
    batch, Call, ErrorKind, FromReply, Key, Millis, OnceCall, Seconds, Text, Value,
};
use redis_script_compat_second::{
    count, doubled, fixed, hold, reserve, shop, spelled, stored, unlock, Hold, ItemId, Name, Pair,
    Size,
};
use test_servers::{Program, Release, Server};

redis_script::redis_client!(Own = older_redis, aio);
redis_script::redis_client!(pub(crate) Blocking = redis);

type Spelled =
    (Text<Ipv4Addr>, Seconds, Millis, Seconds<SystemTime>, Millis<SystemTime>, String, Size);

fn server() -> Option<Server> {
    Program::of(Release::Redis8_8).as_ref().map(Server::start)
}

#[test]
fn everyday_types() -> RedisResult<()> {
    let Some(server) = server() else { return Ok(()) };
    let con = &mut server.connect();
    let stock: Key = reserve::keys::stock("acme", ItemId(7));
    assert_eq!((stock.to_string().as_str(), stock.as_bytes()), ("acme:{7}:stock", stock.as_ref()));
    assert_eq!(stock.clone().into_bytes(), Vec::from(stock.clone()));
    Cmd::set(&stock, 1).exec(con)?;
    Cmd::set(Name("plain"), 1).exec(con)?;

    let call = reserve("acme", ItemId(7), Size::ExtraLarge, Millis(Duration::from_secs(600)));
    let replies = [call.invoke(con)?, call.invoke(con)?];
    assert_eq!(serde_json::to_string(&replies).unwrap(), r#"[{"Held":{"left":0}},"SoldOut"]"#);
    let expected = Hold { size: Size::ExtraLarge, item_id: ItemId(7), note: None };
    assert_eq!(hold(&reserve::keys::hold("acme", ItemId(7))).invoke(con)?, expected);
    assert_eq!(doubled(4).invoke(con)?, Pair(4, 8));
    assert_eq!(
        [unlock("plain").invoke(con)?, unlock("plain").invoke(con)?],
        [unlock::Reply::Done, unlock::Reply::Lost]
    );

    let span = Duration::from_micros(1_000_500);
    let time = UNIX_EPOCH + span;
    let address = Text(Ipv4Addr::LOCALHOST);
    let call = spelled(
        address,
        Seconds(span),
        Millis(span),
        Seconds(time),
        Millis(time),
        Name("n"),
        &Size::ExtraSmall,
    );
    let sent = ["127.0.0.1", "2", "1001", "1", "1000", "n", "extra_small"];
    assert!(call.args().eq(sent.map(str::as_bytes)));
    assert_eq!((call.name(), call.keys().count()), ("spelled", 0));
    let (Text(address), Seconds(seconds), Millis(millis), Seconds(day), Millis(moment), ..) =
        Spelled::from_reply(&call.invoke(con)?).unwrap();
    assert_eq!(
        (address, seconds.as_secs(), millis.as_millis(), day),
        (Ipv4Addr::LOCALHOST, 2, 1001, moment)
    );
    Ok(())
}

#[test]
fn inline_lua_has_the_hash_of_its_literal() {
    assert_eq!(hold::SOURCE, "return redis.call('HGETALL', KEYS[1])");
    assert_eq!(hold::SHA1, "2e9dc1eee79fed50b6f3a9088fab7b81cb333123");
}

#[test]
fn libraries() -> RedisResult<()> {
    let Some(server) = server() else { return Ok(()) };
    let con = &mut server.connect();
    assert_eq!(shop::restock(ItemId(7), 2).invoke(con)?, 2);
    assert_eq!(shop::restock::Params { item: ItemId(7), count: 1 }.call().invoke(con)?, 3);
    assert_eq!(
        fixed::level(&shop::restock::keys::stock(ItemId(7)).to_string()).invoke(con)?,
        Some(3)
    );
    assert_eq!((fixed::level::NAME, fixed::restock::NUM_KEYS), ("stockLevel", 1));

    let library: Library = fixed::LIBRARY;
    assert_eq!((library.name(), library.source()), ("shop", include_str!("../lua/shop.lua")));
    let (load, prune): (Load, Prune) = (library.load(), shop::LIBRARY.prune());
    load.invoke(con)?;
    assert_eq!(Blocking(con).run(prune)?, [""; 0]);
    Ok(())
}

#[test]
fn once() -> RedisResult<()> {
    let Some(server) = server() else { return Ok(()) };
    let con = &mut server.connect();
    let call: OnceCall<u64> = count("n", 1).token(ItemId(7));
    let (as_reference, as_call): (&Call<u64>, Call<u64>) = (&call, call.clone().into());
    assert_eq!(
        [as_reference.invoke(con)?, as_call.invoke(con)?, Blocking(&mut *con).run(&call)?],
        [1; 3]
    );
    assert_eq!(batch((call,)).atomic().invoke(con)?.0?, 1);
    let error = count("n", 2).token(7).invoke(con).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TokenReused);
    assert!(![ErrorKind::ReplyLost, ErrorKind::NotAtomic].contains(&error.kind()));

    let create = Cas::once().create("lock", 1);
    assert_eq!([create.clone().invoke(con)?, create.invoke(con)?], [Outcome::Applied; 2]);
    Ok(())
}

/// Format 1: a later release writes these bytes, or at least replays them.
#[test]
fn markers() -> RedisResult<()> {
    let Some(server) = server() else { return Ok(()) };
    let con = &mut server.connect();
    let table = b"1\xf6\xbe\xff\x01\x9d\x9b\xac\xfc\xb1(vvv(,vv)(,vz)n,)\x96\x01\xa1a\xc2\xa2ok\xa4fine\xa6double\xc2";
    let cases: [(&str, &str, &str, &[u8]); 2] = [
        ("acct:7", "n", "acct:7:once:6f726465722031AC@K", b"1\t\xcdDmEi\nz\x01"),
        ("{acct}7", "table", "{acct}7:once:6f726465722031", table),
    ];
    for (key, shape, name, value) in cases {
        let call = stored(key, shape).token("order 1");
        let first = call.invoke(con)?;
        assert_eq!(Cmd::get(name).query::<Vec<u8>>(con)?, value);

        server.run::<()>("FLUSHALL");
        Cmd::set(name, value).exec(con)?;
        assert_eq!((call.invoke(con)?, server.run("DBSIZE")), (first, 1));
    }
    Ok(())
}

struct Fake;

impl Transport for Fake {
    fn send(&mut self, command: &Command) -> Result<Value, Failure> {
        assert_eq!(command.routing_key(), command.keys().next());
        assert!(command.words().count() > command.args().count());
        match command.name() {
            Some("count") => Ok(Value::Int(9)),
            Some(_) => Err(Failure::server("LIMIT reached").with_source("the fake's own")),
            None => Err(Failure::connection(std::io::Error::other("no server"))),
        }
    }

    fn send_pipeline(
        &mut self,
        commands: &[Command],
    ) -> Result<Vec<Result<Value, Failure>>, Failure> {
        Ok(commands.iter().map(|command| Transport::send(self, command)).collect())
    }

    fn send_transaction(&mut self, _: &[Command]) -> Result<Vec<Result<Value, Failure>>, Failure> {
        Err(Failure::aborted())
    }

    fn is_cluster(&self) -> bool {
        false
    }
}

impl AsyncTransport for Fake {
    async fn send(&mut self, command: &Command) -> Result<Value, Failure> {
        Transport::send(self, command)
    }
}

#[tokio::test]
async fn transports() {
    let erased: &mut dyn Transport = &mut Fake;
    assert_eq!(erased.run(batch((count("n", 1),))).unwrap().0.unwrap(), 9);
    assert_eq!(Fake.run(doubled(1)).unwrap_err().code(), Some("LIMIT"));
    assert_eq!(Fake.run(batch((doubled(1),)).atomic()).unwrap_err().kind(), ErrorKind::Aborted);
    assert_eq!((&mut Fake).run_async(count("n", 1)).await.unwrap(), 9);
    assert_eq!(
        Fake.run_async(batch((doubled(1),)).atomic()).await.unwrap_err().kind(),
        ErrorKind::Argument
    );
}

async fn on_fred(client: &impl FredClient) -> Result<Pair<u64>, fred::error::Error> {
    let fred = Fred(client);
    fred.run_async(Scan::all().page(Cursor::start())).await?;
    Ok(fred.run_async(doubled(2)).await?)
}

#[tokio::test]
async fn bridges() -> Result<(), Box<dyn std::error::Error>> {
    let Some(server) = server() else { return Ok(()) };
    let older = older_redis::Client::open(server.url())?;
    let reply: older_redis::RedisResult<_> =
        Own(&mut older.get_connection()?).run(doubled(1)).map_err(Own::error);
    assert_eq!(reply?, Pair(1, 2));
    let con = &mut older.get_multiplexed_async_connection().await?;
    assert_eq!(Own(con).run_async(Cas::new().create("k", 1)).await?, Outcome::Applied);

    let pool = Builder::from_config(Config::from_url(&server.url())?).build_pool(1)?;
    pool.init().await?;
    assert_eq!([on_fred(&pool).await?, on_fred(pool.next()).await?], [Pair(2, 4), Pair(2, 4)]);
    Ok(())
}
