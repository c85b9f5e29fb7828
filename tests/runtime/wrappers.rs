//! `Text`, `Seconds` and `Millis`.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use redis_script::{Arg, Millis, Seconds, Text, redis_script};

use crate::arguments::{assert_refused, one};
use crate::{any_server, assert_decodes, on_each_protocol};

#[redis_script("runtime/lua/wrappers.lua")]
fn wrappers();

#[test]
fn they_go_through_lua_and_back() {
    let host = Text(IpAddr::from(Ipv6Addr::LOCALHOST));
    let (ttl, waits) = (Seconds(Duration::from_secs(90)), [Millis(Duration::from_millis(1500))]);
    let at = Millis(UNIX_EPOCH + Duration::from_millis(1_700_000_000_123));
    let day = Seconds(UNIX_EPOCH + Duration::from_secs(86_400));
    on_each_protocol(|con| {
        let reply = wrappers(host, day, ttl, Some(at), waits.iter()).invoke(con).unwrap();
        let key = "seen:::1:86400".to_owned();
        assert_eq!(reply, wrappers::Reply { key, host, day, ttl, at, wait: waits[0] });
    });
}

#[test]
fn a_duration_rounds_up_and_a_time_rounds_down() {
    let server = any_server();
    let sent = |value: &dyn Fn() -> redis_script::Call<(String, Vec<u8>)>| {
        String::from_utf8(value().invoke(&mut server.connect()).unwrap().1).unwrap()
    };
    for (nanos, up, down) in [
        (0, ["0", "0"], ["0", "0"]),
        (1, ["1", "1"], ["0", "0"]),
        (1_000_000_000, ["1", "1000"], ["1", "1000"]),
        (1_000_000_001, ["2", "1001"], ["1", "1000"]),
        (1_999_999_999, ["2", "2000"], ["1", "1999"]),
    ] {
        let duration = Duration::from_nanos(nanos);
        let time = UNIX_EPOCH + duration;
        assert_eq!([sent(&|| one(Seconds(duration))), sent(&|| one(Millis(duration)))], up);
        assert_eq!([sent(&|| one(Seconds(time))), sent(&|| one(Millis(time)))], down);
    }
    let longest = Duration::from_millis(i64::MAX.cast_unsigned());
    assert_eq!(sent(&|| one(Millis(longest))), i64::MAX.to_string());
}

#[test]
fn what_has_no_count_or_no_text_is_not_sent() {
    struct Broken;

    impl fmt::Display for Broken {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            Err(fmt::Error)
        }
    }

    fn refused(value: impl Arg, why: &str) {
        assert_refused(&one(value), &format!("`value` cannot be sent: {why}"));
    }

    let too_long = Duration::from_millis(i64::MAX.cast_unsigned()) + Duration::from_nanos(1);
    refused(Millis(too_long), "its count of milliseconds overflows");
    refused(Seconds(Duration::MAX), "its count of seconds overflows");
    refused(Seconds(UNIX_EPOCH - Duration::from_nanos(100)), "it is before the Unix epoch");
    refused(Text(Broken), "its `Display` failed");
}

#[test]
fn replies_are_strict() {
    on_each_protocol(|con| {
        let five = Duration::from_secs(5);
        let counts = [("5", Some(five)), ("'5'", Some(five)), ("-1", None), ("'1.5'", None)];
        assert_decodes(con, &counts.map(|(lua, time)| (lua, time.map(Seconds))));
        assert_decodes(con, &[("5000", Some(Millis(UNIX_EPOCH + five))), ("nil", None)]);
        assert_decodes(con, &[("'18446744073709551615'", None::<Seconds<SystemTime>>)]);
        assert_decodes(con, &[("'é'", Some(Text('é'))), ("'ab'", None), ("1", None)]);
    });
}
