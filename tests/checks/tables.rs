//! The data files against the live servers.

use std::collections::BTreeSet;

use redis_script_analyzer::Level;
use test_servers::on_each_server;

#[test]
fn the_generated_tables_are_what_the_servers_say() {
    for (path, text) in redis_script_tools::tables::generate().into_iter().flatten() {
        let stored = std::fs::read_to_string(&path).unwrap();
        let differing: Vec<_> =
            text.lines().filter(|line| !stored.lines().any(|known| known == *line)).collect();
        assert!(
            stored == text,
            "{} is out of date; run `cargo run --bin tables`: {differing:#?}",
            path.display()
        );
    }
}

#[test]
fn no_call_that_a_server_accepts_is_an_error() {
    let Some(calls) = redis_script_tools::tables::accepted_calls() else { return };
    assert!(calls.len() > 500, "{}", calls.len());
    let lines = calls.iter().map(|call| format!("redis.call('{}')\n", call.join("', '")));
    let report = crate::check_with(&lines.collect::<String>(), "checks=2 allow=warnings ");
    let errors = report.findings.iter().filter(|(level, _)| *level == Level::Deny);
    let errors: String = errors.map(|(_, error)| error.render(&report.source) + "\n").collect();
    assert!(errors.is_empty(), "{errors}");
}

const REPLIES: &str = include_str!("../../macros/analyzer/src/server/replies.txt");

/// A call of each command, by the type of its key `k`. Each runs with and without that key.
#[rustfmt::skip]
const CALLS: [(&str, &str); 7] = [
    ("SET k 1", "APPEND k a|BITCOUNT k|DECR k|DECRBY k 1|GETBIT k 0|INCR k|INCRBY k 1|\
      MSETNX k 1|SETBIT k 0 1|SETNX k 1|SETRANGE k 0 a|STRLEN k|COPY k j|DBSIZE|DEL k|EXISTS k|\
      EXPIRE k 9|EXPIREAT k 9|PERSIST k|PEXPIRE k 9|PEXPIREAT k 9|PTTL k|RENAMENX k j|TOUCH k|\
      TTL k|UNLINK k|PUBLISH c m|ECHO a|GETRANGE k 0 1|INCRBYFLOAT k 1|GET k|GETDEL k|GETEX k|\
      GETSET k 1|MSET k 1|PSETEX k 9 1|RENAME k j|SET k 1|SET k 1 NX|SETEX k 9 1|TYPE k|KEYS *|\
      MGET k j|TIME|SCAN 0"),
    ("HSET k f 1", "HDEL k f|HEXISTS k f|HINCRBY k f 1|HLEN k|HSET k f 1|HSETNX k f 1|\
      HSTRLEN k f|HINCRBYFLOAT k f 1|HGET k f|HMSET k f 1|HGETALL k|HKEYS k|HVALS k|HMGET k f g|\
      HSCAN k 0"),
    ("RPUSH k a", "LINSERT k BEFORE a b|LLEN k|LPUSH k a|LPUSHX k a|LREM k 0 a|RPUSH k a|\
      RPUSHX k a|LPOS k a|LINDEX k 0|LMOVE k j LEFT LEFT|LPOP k|RPOP k|RPOPLPUSH k j|LSET k 0 b|\
      LTRIM k 0 1|LRANGE k 0 -1"),
    ("SADD k a", "SADD k a|SCARD k|SDIFFSTORE j k|SINTERSTORE j k|SISMEMBER k a|SMOVE k j a|\
      SREM k a|SUNIONSTORE j k|SPOP k|SRANDMEMBER k|SDIFF k|SINTER k|SMEMBERS k|SUNION k|\
      SMISMEMBER k a b|SSCAN k 0"),
    ("ZADD k 1 a", "ZADD k 1 a|ZCARD k|ZCOUNT k 0 9|ZINTERSTORE j 1 k|ZLEXCOUNT k - +|ZREM k a|\
      ZREMRANGEBYLEX k - +|ZREMRANGEBYRANK k 0 1|ZREMRANGEBYSCORE k 0 9|ZUNIONSTORE j 1 k|\
      ZRANK k a|ZREVRANK k a|ZINCRBY k 1 a|ZSCORE k a|ZPOPMAX k|ZPOPMIN k 2|\
      ZRANGE k 0 -1 WITHSCORES|ZRANGEBYLEX k - +|ZRANGEBYSCORE k 0 9 WITHSCORES|\
      ZREVRANGE k 0 -1 WITHSCORES|ZREVRANGEBYSCORE k 9 0 WITHSCORES|ZMSCORE k a b|ZSCAN k 0"),
    ("PFADD k a", "PFADD k a|PFCOUNT k"),
    ("XADD k 1-1 f 1", "XACK k g 1-1|XDEL k 1-1|XLEN k|XTRIM k MAXLEN 0"),
];

/// Whether the reply to `ARGV[2..]` has the shape `ARGV[1]`; nil if the command fails.
const FITS: &str = "
local function fits(reply, shape)
  local item, first, second = shape:match('^%[(.*)%]$'), shape:match('^%((.-),(.*)%)$')
  if item then
    for _, value in pairs(reply) do if not fits(value, item) then return false end end
    return reply.ok == nil
  elseif first then
    return #reply == 2 and fits(reply[1], first) and fits(reply[2], second)
  end
  local kind = reply == false and 'false' or type(reply) == 'table' and reply.ok and 'status' or type(reply)
  return shape:gsub('cursor', 'string'):gsub('fraction', 'string'):find(kind) ~= nil
end
local reply = redis.pcall(unpack(ARGV, 2))
if type(reply) == 'table' and reply.err then return nil end
return fits(reply, ARGV[1]) and 1 or 0";

#[test]
fn every_listed_reply_is_what_the_servers_return() {
    let rows = REPLIES
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(": "));
    let shapes: Vec<_> =
        rows.flat_map(|(shape, names)| names.split(' ').map(move |name| (name, shape))).collect();
    on_each_server(|server| {
        let (mut con, mut confirmed) = (server.connect(), BTreeSet::new());
        for (set_up, call) in CALLS.iter().flat_map(|&(set_up, calls)| {
            calls.split('|').flat_map(move |call| [(set_up, call), ("PING", call)])
        }) {
            let words: Vec<_> = call.split(' ').collect();
            let listed = |wanted: &str| shapes.iter().find(|(name, _)| *name == wanted);
            let &(name, shape) = listed(&format!("{}/{}", words[0], words.len() - 1))
                .or(listed(words[0]))
                .expect(call);
            let mut pipeline = redis::pipe();
            pipeline
                .flushall()
                .ignore()
                .cmd("EVAL")
                .arg("redis.call(unpack(ARGV))")
                .arg(0)
                .arg(set_up.split(' ').collect::<Vec<_>>())
                .ignore();
            let (fits,): (Option<bool>,) = pipeline
                .cmd("EVAL")
                .arg(FITS)
                .arg(0)
                .arg(shape)
                .arg(&words)
                .query(&mut con)
                .unwrap();
            assert_ne!(fits, Some(false), "`{call}` after `{set_up}` is not {shape}");
            confirmed.extend(fits.map(|_| name));
        }
        assert_eq!(confirmed, shapes.iter().map(|&(name, _)| name).collect());
    });
}
