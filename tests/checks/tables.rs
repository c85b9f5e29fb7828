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
    let shapes = listed(REPLIES);
    on_each_server(|server| {
        let (mut con, mut confirmed) = (server.connect(), BTreeSet::new());
        for (set_up, call) in CALLS.iter().flat_map(|&(set_up, calls)| {
            calls.split('|').flat_map(move |call| [(set_up, call), ("PING", call)])
        }) {
            let words: Vec<_> = call.split(' ').collect();
            let (name, shape) = row_for(&shapes, &words).expect(call);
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

const MEANINGS: &str = include_str!("../../macros/analyzer/src/server/meanings.txt");

/// The calls that `CALLS` lacks.
#[rustfmt::skip]
const MORE_CALLS: [(&str, &str); 7] = [
    ("SET k 1", "DUMP k|EXPIRETIME k|PEXPIRETIME k|RANDOMKEY"),
    ("HSET k f 1", "HRANDFIELD k|HRANDFIELD k 1"),
    ("RPUSH k a", "BLPOP k 0|BRPOP k 0|LMPOP 1 k LEFT|LPOP k 1|RPOP k 1"),
    ("SADD k a", "SPOP k 1|SRANDMEMBER k 1"),
    ("ZADD k 1 a", "BZPOPMAX k 0|BZPOPMIN k 0|ZDIFF 1 k|ZINTER 1 k|ZMPOP 1 k MIN|ZRANDMEMBER k|\
      ZRANDMEMBER k 1|ZREVRANGEBYLEX k + -|ZUNION 1 k"),
    ("GEOADD k 1 1 a", "GEODIST k a a"),
    ("XADD k 1-1 f 1", "XRANGE k - +|XREVRANGE k + -|XREAD STREAMS k 0"),
];

/// Whether the reply to `ARGV[3..]` has the meaning `ARGV[1]`, without the key and after `ARGV[2]` has made it.
const MEANS: &str = "
local name, detail = ARGV[1]:match('^(%a+)-?(.*)')
local missing = redis.pcall(unpack(ARGV, 3))
if type(missing) == 'table' and missing.err then return nil end
redis.call('DEL', 'k')
redis.call(unpack(cjson.decode(ARGV[2])))
local lasting = detail:find('s$') and (name == 'ttl' or name == 'deadline') and redis.call(unpack(ARGV, 3))
redis.call('EXPIRE', 'k', 100)
local present, now = redis.call(unpack(ARGV, 3)), redis.call('TIME')[1]
if name == 'page' then missing, present = missing[2], present[2] end
local function holds(items)
  if ARGV[#ARGV] == 'WITHSCORES' then detail = 'scores' end
  local first = ({fields = 'f', scores = 'a'})[detail]
  return #missing == 0 and #items == (first and 2 or 1) and (not first or items[1] == first)
end
local tests = {
  size = function() return missing == 0 and present > 0 end,
  fraction = function() return tonumber(present) ~= nil and type(present) == 'string' end,
  ttl = function(start)
    local seconds = present / (detail == 'millis' and 1000 or 1) - (start or 0)
    return missing == -2 and lasting == -1 and math.abs(seconds - 100) < 30
  end,
  clock = function() return math.abs(present[1] - now) < 30 and tonumber(present[2]) < 1e6 end,
  optional = function() return missing == false and present ~= false end,
  slots = function() return missing[1] == false and present[1] ~= false end,
  list = function() return holds(present) end,
}
tests.count, tests.sample, tests.page = tests.size, tests.list, tests.list
return (name == 'deadline' and tests.ttl(now) or name ~= 'deadline' and tests[name]()) and 1 or 0";

#[test]
fn every_listed_meaning_is_what_the_servers_return() {
    let meanings = listed(MEANINGS);
    let mut confirmed = BTreeSet::new();
    on_each_server(|server| {
        let mut con = server.connect();
        for (set_up, calls) in CALLS.iter().chain(&MORE_CALLS) {
            let set_up = serde_json::json!(set_up.split(' ').collect::<Vec<_>>()).to_string();
            for words in calls.split('|').map(|call| call.split(' ').collect::<Vec<_>>()) {
                let Some((name, meaning)) = row_for(&meanings, &words) else { continue };
                let mut pipeline = redis::pipe();
                pipeline
                    .flushall()
                    .ignore()
                    .cmd("EVAL")
                    .arg(MEANS)
                    .arg(0)
                    .arg(meaning)
                    .arg(&set_up);
                let (means,): (Option<bool>,) = pipeline.arg(&words).query(&mut con).unwrap();
                assert_ne!(means, Some(false), "{words:?} is not {meaning}");
                confirmed.extend(means.map(|_| name));
            }
        }
    });
    let names: BTreeSet<_> = meanings.iter().map(|&(name, _)| name).collect();
    assert!(confirmed.is_empty() || confirmed == names, "{:?}", &names - &confirmed);
}

/// Each command of a table, with what the table says of it.
fn listed(table: &str) -> Vec<(&str, &str)> {
    let rows = table
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(": "));
    rows.flat_map(|(text, names)| names.split(' ').map(move |name| (name, text))).collect()
}

fn row_for<'t>(rows: &[(&'t str, &'t str)], words: &[&str]) -> Option<(&'t str, &'t str)> {
    let find = |wanted: &str| rows.iter().find(|(name, _)| *name == wanted).copied();
    find(&format!("{}/{}", words[0], words.len() - 1)).or(find(words[0]))
}
