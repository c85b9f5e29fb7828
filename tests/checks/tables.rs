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

/// A call of each command, by the type of its key `k`.
#[rustfmt::skip]
const CALLS: [(&str, &str); 15] = [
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
    ("SET k 1", "DUMP k|EXPIRETIME k|PEXPIRETIME k|RANDOMKEY|DIGEST k|MEMORY USAGE k|\
      OBJECT ENCODING k|OBJECT FREQ k|OBJECT IDLETIME k|OBJECT REFCOUNT k"),
    ("HSET k f 1", "HRANDFIELD k|HRANDFIELD k 1|HGETDEL k FIELDS 1 f|HGETEX k FIELDS 1 f"),
    ("RPUSH k a", "BLPOP k 0|BRPOP k 0|LMPOP 1 k LEFT|LPOP k 1|RPOP k 1|\
      BLMOVE k j LEFT LEFT 0|BLMPOP 0 1 k LEFT|BRPOPLPUSH k j 0"),
    ("SADD k a", "SPOP k 1|SRANDMEMBER k 1"),
    ("ZADD k 1 a", "BZPOPMAX k 0|BZPOPMIN k 0|ZDIFF 1 k|ZINTER 1 k|ZMPOP 1 k MIN|ZRANDMEMBER k|\
      ZRANDMEMBER k 1|ZREVRANGEBYLEX k + -|ZUNION 1 k|BZMPOP 0 1 k MIN|ZRANK k a WITHSCORE|\
      ZREVRANK k a WITHSCORE"),
    ("GEOADD k 1 1 a", "GEODIST k a a|GEOHASH k a|GEOPOS k a"),
    ("XGROUP CREATE k g 0 MKSTREAM", "XREADGROUP GROUP g c STREAMS k 0"),
    ("XADD k 1-1 f 1", "XRANGE k - +|XREVRANGE k + -|XREAD STREAMS k 0"),
];

/// Whether the reply to `ARGV[3..]` has the shape `ARGV[1]`, both without the key and after `ARGV[2]` has made it.
/// It is nil if the server lacks the command.
const FITS: &str = "
local now = redis.call('TIME')[1]
local function fits(reply, shape, exists)
  local item, first, second = shape:match('^%[(.*)%]$'), shape:match('^%((.-),(.*)%)$')
  if first then return #reply == 2 and fits(reply[1], first, exists) and fits(reply[2], second, exists) end
  if item then
    if ARGV[#ARGV] == 'WITHSCORES' then item = 'member+score' end
    local turns = {item:match('^(%a+)%+(%a+)$')}
    for i, value in ipairs(reply) do
      if not fits(value, turns[2 - i % 2] or item, exists and i <= 2 and (i == 1 or #turns > 0)) then return false end
    end
    local is_slots = item:find('false') or item == 'number'
    return reply.ok == nil and (is_slots and #reply > 0 or #reply == (exists and math.max(#turns, 1) or 0))
  end
  local word, unit = shape:match('^(%a+)%-?(%a*)')
  if reply == false then return shape:find('|false') and (word == 'status' or not exists) end
  if shape:find('|false') and word ~= 'status' and not exists then return false end
  local text, seconds = type(reply) == 'string', type(reply) == 'number' and reply / (unit == 'millis' and 1000 or 1)
  local numeral, counts = text and tonumber(reply) ~= nil, seconds and (reply > 0) == exists
  return ({
    number = seconds, string = text, member = reply == 'a', size = counts, count = counts,
    numeral = numeral, fraction = numeral, score = numeral, cursor = numeral,
    seconds = numeral and math.abs(reply - now) < 30, micros = numeral and tonumber(reply) < 1e6,
    ttl = seconds and (exists and math.abs(seconds - 100) < 30 or reply == -2),
    deadline = seconds and (exists and math.abs(seconds - now - 100) < 30 or reply == -2),
    status = type(reply) == 'table' and reply.ok, array = type(reply) == 'table' and not reply.ok,
  })[word]
end
local shape, verdict = ARGV[1]:gsub('^%?', ''):gsub(' all$', ''), nil
for _, exists in ipairs({false, true}) do
  redis.call('DEL', 'k', 'j')
  if exists then
    redis.call(unpack(cjson.decode(ARGV[2])))
    local is_time = shape:find('^ttl') or shape:find('^deadline')
    if is_time and verdict and redis.call(unpack(ARGV, 3)) ~= -1 then return 0 end
    redis.call('EXPIRE', 'k', 100)
  end
  local reply = redis.pcall(unpack(ARGV, 3))
  if type(reply) ~= 'table' or not reply.err then
    if not fits(reply, shape, exists) then return 0 end
    verdict = 1
  end
end
return verdict";

#[test]
fn every_listed_reply_is_what_the_servers_return() {
    let (shapes, mut confirmed) = (listed(REPLIES), BTreeSet::new());
    on_each_server(|server| {
        let mut con = server.connect();
        for (set_up, calls) in CALLS {
            let set_up = serde_json::json!(set_up.split(' ').collect::<Vec<_>>()).to_string();
            for words in calls.split('|').map(|call| call.split(' ').collect::<Vec<_>>()) {
                let (name, shape) = row_for(&shapes, &words).unwrap();
                let mut fits = redis::cmd("EVAL");
                let fits: Option<bool> = fits
                    .arg(FITS)
                    .arg(0)
                    .arg(shape)
                    .arg(&set_up)
                    .arg(&words)
                    .query(&mut con)
                    .unwrap();
                assert_ne!(fits, Some(false), "{words:?} is not {shape}");
                confirmed.extend(fits.map(|_| name));
            }
        }
    });
    let names: BTreeSet<_> = shapes.iter().map(|&(name, _)| name).collect();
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
    find(&format!("{}/{}", words[0], words.len() - 1))
        .or(find(words[0]))
        .or(find(&words[..words.len().min(2)].join("|")))
}
