//! An error's kind, code, line and source.

use std::error::Error as _;

use redis_script::client::Transport;
use redis_script::{Error, ErrorKind, redis_script};
use test_servers::{Program, Server};

use crate::clients::{Target, v0_21, v0_32, v2};
use crate::{append, evaluate, everywhere};

const FIRST_LINE: u32 = line!() + 3;
#[redis_script(allow(warnings))]
fn fail(#[key] text: &str, how: &str) -> u8 {
    "if ARGV[1] == 'command' then redis.call('SET', KEYS[1], 1); redis.call('LLEN', KEYS[1]) end
    if ARGV[1] == 'raise' then error('it broke') end
    if ARGV[1] == 'return' then return redis.error_reply('LIMIT too many') end
    if ARGV[1] == 'word' then return {err = 'LOCKED'} end
    return 256 + #ARGV[1]"
}

fn parts(error: &Error) -> (ErrorKind, Option<&str>, Option<u32>, &str) {
    (error.kind(), error.code(), error.line(), error.message())
}

#[test]
fn errors_are_alike() {
    use ErrorKind::{Lua, Server};

    let wrong_type = "Operation against a key holding the wrong kind of value";
    everywhere(|_, client, con| {
        for (how, expected) in [
            ("command", (Lua, Some("WRONGTYPE"), Some(FIRST_LINE), wrong_type)),
            ("raise", (Lua, Some("ERR"), Some(FIRST_LINE + 1), "it broke")),
            ("return", (Server, Some("LIMIT"), None, "too many")),
            ("word", (Server, Some("LOCKED"), None, "")),
        ] {
            let error = con.run(fail("text", how)).unwrap_err();
            assert_eq!((parts(&error), error.script()), (expected, Some("fail")));
            assert!(error.source().is_some() && error.redis_error().is_none());
        }
        assert_eq!(con.run(fail("text", "large")).unwrap_err().kind(), ErrorKind::Reply);

        assert_eq!(con.run(append("log", 1)).unwrap(), 1);

        let nested = con.run(evaluate("return {1, {{err = 'INNER part'}}}")).unwrap_err();
        assert_eq!(parts(&nested), (Server, Some("INNER"), None, "part"));
        let early = con.run(evaluate("return {{err = 'INNER part'}, 2}")).unwrap_err();
        let cannot_parse = client.name.starts_with("redis 0.21");
        assert_eq!(early.kind(), if cannot_parse { ErrorKind::Connection } else { Server });
    });
}

#[test]
fn question_mark_converts_an_error() {
    fn boxed(error: Error) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        Err(error)?
    }

    fn any(error: Error) -> anyhow::Result<()> {
        Err(error)?
    }

    let server = Server::start(&Program::newest());
    Target::Resp3(&server).with_each_client(|_, con| {
        let error = con.run(fail("text", "return")).unwrap_err();
        assert_eq!(boxed(error.clone()).unwrap_err().to_string(), "script `fail`: LIMIT too many");
        assert!(any(error).unwrap_err().chain().count() > 1);
    });
}

#[test]
fn an_error_converts_into_that_of_the_applications_redis() {
    macro_rules! check {
        ($($redis:ident $module:ident $misfit:ident)*) => {$({
            let mut server = Server::start(&Program::newest());
            let con = &mut $redis::Client::open(server.url()).unwrap().get_connection().unwrap();
            let mut error = |how| {
                $module::Own(&mut *con).run(fail("text", how)).map_err($module::Own::error).unwrap_err()
            };
            let raised = error("raise");
            assert_eq!(raised.code(), Some("ERR"));
            assert!(raised.to_string().contains(&format!("errors.rs:{}", FIRST_LINE + 1)), "{raised}");
            assert_eq!([error("command").code(), error("return").code()], [Some("WRONGTYPE"), Some("LIMIT")]);
            assert_eq!(error("large").kind(), $redis::ErrorKind::$misfit);
            server.stop();
            // The first failure may be the end of the stream, which old versions call a parse error.
            error("large");
            assert!(error("large").is_io_error());
        })*};
    }

    check!(redis_0_21 v0_21 TypeError redis v0_32 TypeError redis_2 v2 UnexpectedReturnType);
}

#[tokio::test]
async fn an_error_converts_into_freds() {
    use fred::error::{Error, ErrorKind};
    use redis_script::client::{AsyncTransport, Fred};

    let server = Server::start(&Program::newest());
    let pool = crate::clients::fred_pool(Target::Resp2(&server), 1).await;
    let error =
        async |how| Error::from(Fred(&pool).run_async(fail("text", how)).await.unwrap_err());
    assert!(error("raise").await.details().contains("errors.rs"));
    assert_eq!(*error("large").await.kind(), ErrorKind::Parse);
}
