//! The calls that are measured, each beside its baseline.

mod awaited;

use std::hint::black_box;
use std::net::Ipv4Addr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use redis::{ConnectionLike, RedisResult, Script, Value};
use redis_script::{Arg, Call, FromReply, Millis, Seconds, Text, redis_script};

#[redis_script("benches/common/keys.lua")]
pub fn with_keys();

#[redis_script("benches/common/templates.lua")]
pub fn with_templates();

#[derive(Clone, Copy, Arg)]
struct UserId(u64);

#[derive(Clone, Copy, Arg)]
#[script(rename_all = "snake_case")]
enum Plan {
    PayAsYouGo,
}

#[derive(FromReply)]
struct Count(i64);

#[redis_script("benches/common/everyday.lua")]
fn with_everyday_types();

#[redis_script("benches/common/library.lua")]
mod library {}

struct Article {
    id: u64,
}

#[redis_script]
impl Article {
    #[key("user:<user>:article:{<self.id>}")]
    fn marker(&self, user: u64);

    #[key("vote:article:{<self.id>}")]
    fn tally(&self);

    #[script]
    fn vote(&self, user: u64) -> i64 {
        "redis.call('SET', KEYS.marker, 1) return redis.call('INCR', KEYS.tally)"
    }
}

pub const KEYS: [&str; 2] = ["user:1000:article:{1}", "vote:article:{1}"];

/// Answers 1 at once, so that only the client's own work is measured.
struct NoNetwork;

impl ConnectionLike for NoNetwork {
    fn req_packed_command(&mut self, command: &[u8]) -> RedisResult<Value> {
        black_box(command);
        Ok(Value::Int(1))
    }

    fn req_packed_commands(&mut self, _: &[u8], _: usize, count: usize) -> RedisResult<Vec<Value>> {
        Ok(vec![Value::Int(1); count])
    }

    fn get_db(&self) -> i64 {
        0
    }

    fn check_connection(&mut self) -> bool {
        true
    }

    fn is_open(&self) -> bool {
        true
    }
}

/// Hands `measure` each kind of call: its name, ours, and that of `redis::Script`. A method and a
/// library's function have our own script for their baseline.
pub fn for_each_call(mut measure: impl FnMut(&str, [&mut dyn FnMut(); 2])) {
    let script = Script::new(with_keys::SOURCE);
    let con = || black_box::<&mut dyn ConnectionLike>(Box::leak(Box::new(NoNetwork)));
    let keep = |reply: i64| _ = black_box(reply);
    let mut ours = || {
        let [marker, tally] = black_box(KEYS);
        keep(with_keys(marker, tally, black_box(2)).invoke(con()).unwrap());
    };
    let mut theirs = || {
        let [marker, tally] = black_box(KEYS);
        keep(script.key(marker).key(tally).arg(black_box(2)).invoke(con()).unwrap());
    };
    measure("two keys and an argument", [&mut ours, &mut theirs]);
    awaited::measure(&mut measure);

    let mut ours = || {
        let (user, article) = black_box((1000, 1));
        keep(with_templates(user, article, black_box(2)).invoke(con()).unwrap());
    };
    let mut theirs = || {
        let (user, article) = black_box((1000_u64, 1_u64));
        let mut call = script.key(format!("user:{user}:article:{{{article}}}"));
        keep(
            call.key(format!("vote:article:{{{article}}}"))
                .arg(black_box(2))
                .invoke(con())
                .unwrap(),
        );
    };
    measure("two key templates", [&mut ours, &mut theirs]);
    let mut method = || {
        let (user, article) = black_box((1000, Article { id: 1 }));
        keep(article.vote(user).invoke(con()).unwrap());
    };
    measure("a method", [&mut method, &mut ours]);

    let (now, lifetime) = (SystemTime::now(), Duration::from_secs(60));
    let values = || black_box((UserId(1000), Plan::PayAsYouGo, Ipv4Addr::LOCALHOST, now, lifetime));
    let mut ours = || {
        let (user, plan, host, now, lifetime) = values();
        let call = with_everyday_types(user, plan, Text(host), Millis(now), Seconds(lifetime));
        keep(call.invoke(con()).unwrap().0);
    };
    let mut theirs = || {
        let (UserId(user), Plan::PayAsYouGo, host, now, lifetime) = values();
        let mut call = script.key(format!("user:{user}:session"));
        call.arg("pay_as_you_go").arg(host.to_string());
        call.arg(now.duration_since(UNIX_EPOCH).unwrap().as_millis()).arg(lifetime.as_secs());
        keep(call.invoke(con()).unwrap());
    };
    measure("an id, an enum, a text and two times", [&mut ours, &mut theirs]);

    let call_with = |function: fn(&str, &str, u32) -> Call<i64>| {
        let [marker, tally] = black_box(KEYS);
        keep(function(marker, tally, black_box(2)).invoke(con()).unwrap());
    };
    measure(
        "a library's function",
        [&mut || call_with(library::with_keys), &mut || call_with(with_keys)],
    );
}

pub fn calls(count: usize) -> Vec<Call<i64>> {
    (0..count).map(|_| with_keys(KEYS[0], KEYS[1], 2)).collect()
}
