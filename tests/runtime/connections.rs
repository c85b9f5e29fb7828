//! What a single call sends, and on which connections it works.

use redis_script::{batch, redis_script};
use redis_script_tests::connect::{Counted, block_on, manager, multiplexed};
use test_servers::on_each_server;

use crate::{any_server, append};

#[redis_script("runtime/lua/role.lua")]
fn role();

#[test]
fn an_empty_cache_costs_one_eval() {
    on_each_server(|server| {
        let trips =
            || Counted::trips(server.connect(), |con| _ = append("log", 1).invoke(con).unwrap());
        assert_eq!([trips(), trips()], [2, 1]);
        assert_eq!([server.calls("evalsha"), server.calls("eval")], [2, 1]);
        assert_eq!(server.run::<usize>("LLEN log"), 2);
    });
}

#[test]
fn load_fills_the_cache_under_the_embedded_hash() {
    on_each_server(|server| {
        append::load().invoke(&mut server.connect()).unwrap();
        assert_eq!(server.run::<Vec<bool>>(&format!("SCRIPT EXISTS {}", append::SHA1)), [true]);
    });
    assert_eq!((append::SOURCE, append::NUM_KEYS), (include_str!("lua/append.lua"), 1));
}

#[test]
fn users_need_no_more_rights_than_the_script() {
    on_each_server(|server| {
        let connect = |user: &str, rights: &str| {
            server.run::<()>(&format!("ACL SETUSER {user} on >pass {rights}"));
            let url = server.url().replace("//", &format!("//{user}:pass@"));
            redis::Client::open(url).unwrap().get_connection().unwrap()
        };
        let con = &mut connect("writer", "~* +@all -script");
        assert_eq!(append::load().invoke(con).unwrap_err().code(), Some("NOPERM"));
        assert_eq!(append("log", 1).invoke(con).unwrap(), 1);
        server.run::<()>("SCRIPT FLUSH");
        assert_eq!(batch((append("log", 2),)).atomic().invoke(con).unwrap().0.unwrap(), 2);

        // Only the `_RO` commands get by with read access to the key.
        if server.has_shebangs() {
            assert_eq!(role("k").invoke(&mut connect("reader", "%R~* +@all")).unwrap().value, None);
            assert_eq!([server.calls("evalsha_ro"), server.calls("eval_ro")], [1, 1]);
        }
    });
}

#[test]
fn async_connections_reload_over_both_protocols() {
    on_each_server(|server| {
        block_on(async {
            for (key, client) in [("resp2", server.client()), ("resp3", server.resp3_client())] {
                server.run::<()>("SCRIPT FLUSH");
                let (call, mut con) = (append(key, 1), multiplexed(&client).await);
                // Spawning needs `Send`.
                let task = tokio::spawn(async move { call.invoke_async(&mut con).await });
                assert_eq!(task.await.unwrap().unwrap(), 1);
                server.run::<()>("SCRIPT FLUSH");
                assert_eq!(
                    append(key, 2).invoke_async(&mut manager(&client).await).await.unwrap(),
                    2
                );
            }
        });
    });
}

#[tokio::test]
async fn pools_lend_their_connections() {
    let server = any_server();
    let pair = || batch([append("log", 0), append("log", 0)]);

    let mut con = r2d2::Pool::new(server.client()).unwrap().get().unwrap();
    append("log", 0).invoke(&mut *con).unwrap();
    pair().invoke(&mut *con).unwrap();

    let pool = deadpool_redis::Config::from_url(server.url()).create_pool(None).unwrap();
    let mut con = pool.get().await.unwrap();
    append("log", 0).invoke_async(&mut con).await.unwrap();
    pair().invoke_async(&mut *con).await.unwrap();

    let pool = bb8::Pool::builder().build(server.client()).await.unwrap();
    let mut con = pool.get().await.unwrap();
    append("log", 0).invoke_async(&mut *con).await.unwrap();
    pair().invoke_async(&mut *con).await.unwrap();

    assert_eq!(server.run::<usize>("LLEN log"), 9);
}
