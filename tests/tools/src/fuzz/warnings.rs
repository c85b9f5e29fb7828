//! A value on its way from an argument or a reply into a command. The server says whether that can go wrong.

use std::path::Path;

use fastrand::Rng;
use redis_script_analyzer::contract::Signature;
use redis_script_analyzer::{Check, Options, check_text};

use super::Oracle;

/// Each is a Lua expression, the type of `ARGV[1]`, and the arguments to try.
const SOURCES: [(&str, &str, &[&str]); 8] = [
    ("ARGV[1]", "u32", &["0", "1", "7", "10", "100", "5003", "5011"]),
    ("ARGV[1]", "NonZeroU32", &["1", "7", "10", "100", "5003", "5011"]),
    ("ARGV[1]", "f64", &["0.25", "1.37", "10.37", "100.37", "5003.37", "5011.37", "-0.5"]),
    ("ARGV[1]", "Option<NonZeroU32>", &["", "1", "7", "10", "100", "5003", "5011"]),
    ("redis.call('GET', KEYS[1])", "u32", &["1"]),
    ("redis.call('MGET', KEYS[1])[1]", "u32", &["1"]),
    ("redis.call('LRANGE', KEYS[2], 0, 0)[1]", "u32", &["1"]),
    ("redis.call('TTL', KEYS[1])", "u32", &["1"]),
];

/// `@` stands for the value so far.
const STEPS: [&str; 9] = [
    "tonumber(@)",
    "(tonumber(@) or 7)",
    "(@ / 7)",
    "(@ * 1.5)",
    "(@ + 1)",
    "math.floor(@)",
    "math.ceil(@)",
    "math.max(1, @)",
    "math.min(@, 60)",
];

/// How it gets from `old` to `new`, by the step `@`.
const WAYS: [&str; 5] = [
    "local new = @",
    "local new\nnew = @",
    "local function step(old) return @ end\nlocal new = step(old)",
    "local box = {item = @}\nlocal new = box.item",
    "local new = 7\nif KEYS[1] ~= '' then new = @ end",
];

const GUARDS: [&str; 6] = [
    "",
    "",
    "if not tonumber(@) then return end",
    "if (tonumber(@) or 0) < 1 then return end",
    "@ = tonumber(@)\nif not @ or @ <= 0 then @ = 60 end",
    "@ = assert(tonumber(@) or 7)",
];

const SINKS: [&str; 4] = [
    "redis.call('INCRBY', KEYS[3], @)",
    "redis.call('SETEX', KEYS[3], @, 1)",
    "for _ = 1, 2 do redis.call('SET', KEYS[3], 1, 'EX', @) end",
    "local function put(life) redis.call('SETEX', KEYS[3], life, 1) end\nput(@)",
];

/// What the first two keys hold, and the first one's time to live.
const STATES: [Option<(u32, i64)>; 8] = [
    None,
    Some((0, -1)),
    Some((1, 1)),
    Some((7, 7)),
    Some((10, 10)),
    Some((100, 100)),
    Some((5003, 5003)),
    Some((5011, 5011)),
];

/// A script is warned of only if some input makes it fail, and is if a missing value or a fraction does.
pub(super) fn property(seed: u64, Oracle { con, .. }: &mut Oracle) {
    let mut rng = Rng::with_seed(seed);
    let (source, ty, arguments) = SOURCES[rng.usize(..SOURCES.len())];
    let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
    let mut text = format!(
        "-- allow(unused)\n-- KEYS[1] a\n-- KEYS[2] b\n-- KEYS[3] c\n-- ARGV[1] x: {ty}\nlocal old = {source}\n"
    );
    for _ in 0..=seed % 3 {
        let step = pick(&WAYS).replace('@', &pick(&STEPS).replace('@', "old"));
        text += &[&pick(&GUARDS).replace('@', "old"), &step, "local old = new\n"].join("\n");
    }
    text += &[pick(&GUARDS), pick(&SINKS)].join("\n").replace('@', "old");

    let mut errors = Vec::new();
    for (state, argument) in
        STATES.iter().flat_map(|state| arguments.iter().map(move |it| (state, it)))
    {
        let mut set_up = redis::pipe();
        set_up.del(&["a", "b", "c"]);
        if let Some((number, seconds)) = *state {
            set_up.set("a", number).rpush("b", number);
            if seconds > 0 {
                set_up.expire("a", seconds);
            }
        }
        set_up.exec(con).expect("set-up");
        let outcome =
            redis::cmd("EVAL").arg(&text).arg(3).arg(&["a", "b", "c", argument]).exec(con);
        errors.extend(outcome.err().map(|error| error.to_string()));
    }
    let options = Options { checks: crate::newest_set(), ..Options::default() };
    let report = check_text(Path::new(""), "fuzz.lua", &text, &Signature::default(), &options);
    let of_values = [Check::MissingValue, Check::Operand].map(Some);
    let finding = report.findings.iter().find(|(_, finding)| of_values.contains(&finding.check));
    if let Some((_, finding)) = finding {
        assert!(
            !errors.is_empty(),
            "seed {seed}: nothing fails\n{text}\n{}",
            finding.render(&report.source)
        );
    } else {
        // An integer's type may allow 0, and that alone is not reported.
        let missed = errors.iter().find(|error| !error.contains("invalid expire time"));
        assert!(missed.is_none(), "seed {seed}: no warning of {missed:?}\n{text}");
    }
}
