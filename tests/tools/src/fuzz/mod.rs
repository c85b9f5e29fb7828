//! Seeded random inputs, and the properties that must hold for all of them.
//!
//! The tests run a few seeds of each; `cargo run --bin fuzz` runs them for as long as it is told.

pub mod program;
mod warnings;

use std::fs;
use std::path::Path;

use fastrand::Rng;
use redis_script_analyzer::contract::Signature;
use redis_script_analyzer::{Check, Level, Options, Report, Selector, check_file, check_text};
use test_servers::{Program, Release, Server};

/// One property, checked on the input that `seed` gives.
pub type Property = fn(u64, &mut Oracle);

/// The throw-away server that has the last word on a script.
pub struct Oracle {
    server: Server,
    con: redis::Connection,
}

impl Oracle {
    /// Starts Redis 8.8, unless it is not installed.
    pub fn start() -> Option<Self> {
        let server = Server::start(&Program::of(Release::Redis8_8)?);
        Some(Self { con: server.connect(), server })
    }

    fn loads(&mut self, text: &str) -> bool {
        match redis::cmd("SCRIPT").arg("LOAD").arg(text).exec(&mut self.con) {
            Ok(()) => true,
            Err(error) if error.code() == Some("ERR") => false,
            // Lua quoted half a character, and the client cannot read on after that.
            Err(error) if error.kind() == redis::ErrorKind::Parse => {
                self.con = self.server.connect();
                false
            }
            Err(error) => panic!("{error}\n{text}"),
        }
    }
}

/// Every property, by name.
pub const PROPERTIES: [(&str, Property); 5] = [
    ("header", header),
    ("includes", includes),
    ("syntax", syntax),
    ("analysis", analysis),
    ("warnings", warnings::property),
];

const HEADER_WORDS: &str = "\
    KEYS[1] KEYS[2] ARGV[1] ARGV[2] keys[1] ARGV[2..] ARGV[3?] KEYS[ ARGV[ 0 99999999999999999999 \
    ] .. ? RETURN name id type self Été a: b: : -> - -- = < > <id> <id: u64> <x: u32 &str &'a \
    Option< Vec<u8> (f64, ) ( { } , ' \" 'OK' \\ nil _ 200 -1 1.5 user: {<id>} allow( \
    allow(unused) ： \u{a0} \u{202e} ``` [[ ]] \t @include r#\" 1e c\"x\" ;";

const LUA_WORDS: &str = "\
    local function end if then else elseif for in do while repeat until return break and or not \
    nil true a b f KEYS ( ) ( ) { } [ ] , ; . : = = == ~= < .. ... + - # ^ 1 0x1p4 1e 5. .5 0x \
    1e+3 'a' \"\\65\" '\\300' [[x]] [=[ ]=] [[ ]] --c\n --[[ \n \n ` goto :: \\ ' é \u{c}";

fn soup(rng: &mut Rng, words: &str, most: usize) -> String {
    let words: Vec<_> = words.split(' ').collect();
    (0..rng.usize(1..=most))
        .flat_map(|_| [words[rng.usize(..words.len())], if rng.u8(..4) == 0 { "" } else { " " }])
        .collect()
}

fn strictly(text: &str) -> Report {
    let options = Options {
        cluster: true,
        levels: vec![(Selector::One(Check::AliasedKey), Level::Warn)],
        ..Options::default()
    };
    let report =
        check_text(Path::new("/nonexistent"), "fuzz.lua", text, &Signature::default(), &options);
    assert_sound(&report, text);
    report
}

/// Nothing panicked, every finding renders, and a missing contract is explained by an error.
fn assert_sound(report: &Report, input: &str) {
    for (_, finding) in &report.findings {
        let message = finding.render(&report.source);
        assert!(!message.contains("could not be checked"), "{message}\n{input}");
    }
    assert!(
        report.contract.is_some() || report.findings.iter().any(|&(level, _)| level == Level::Deny),
        "{input}"
    );
}

/// Any header gives a contract or a message.
fn header(seed: u64, _: &mut Oracle) {
    let mut rng = Rng::with_seed(seed);
    let starts = [
        "KEYS[1] a = ",
        "KEYS[2] b",
        "ARGV[1] id: ",
        "ARGV[2..] c: ",
        "RETURN ",
        "RETURN A = ",
        "RETURN {",
        "",
    ];
    let lines: Vec<_> = (0..rng.usize(1..4))
        .map(|_| {
            format!("-- {}{}\n", starts[rng.usize(..starts.len())], soup(&mut rng, HEADER_WORDS, 5))
        })
        .collect();
    strictly(&(lines.concat() + "return {KEYS[1], ARGV[1], ARGV[2]}"));
}

/// Every line of the expanded text maps back to the line that it came from, and no file comes twice.
fn includes(seed: u64, _: &mut Oracle) {
    let (mut rng, folder) =
        (Rng::with_seed(seed), tempfile::tempdir().expect("a temporary folder"));
    fs::create_dir(folder.path().join("sub")).expect("a folder");
    let names = ["a", "b", "sub/c", "sub/d"];
    for (index, name) in names.iter().enumerate() {
        let up = if name.contains('/') { "../" } else { "./" };
        let line = |line| match (rng.u8(..12), names.get(rng.usize(index + 1..=names.len()))) {
            (0..4, Some(other)) => format!("--- @include \"{up}{other}\""),
            (4, _) if rng.u8(..4) == 0 => {
                format!("-- @include '{up}{}.lua'", ["a", "missing", "sub", "\0"][rng.usize(..4)])
            }
            (5, _) if rng.u8(..4) == 0 => {
                format!("-- @include \"{}", soup(&mut rng, HEADER_WORDS, 2))
            }
            (6, _) => String::new(),
            _ => format!("do end -- {name}.lua:{line}"),
        };
        let lines: Vec<_> = (1..=5).map(line).collect();
        let text = ["", "\u{feff}"][rng.usize(..2)].to_owned()
            + &lines.join(["\n", "\r\n"][rng.usize(..2)])
            + ["", "\n"][rng.usize(..2)];
        fs::write(folder.path().join(format!("{name}.lua")), text).expect("a file");
    }
    let report = check_file(folder.path(), "a.lua", &Signature::default(), &Options::default());
    assert_sound(&report, &format!("seed {seed}"));
    let (origins, mut placed) =
        (report.sent.line_runs(&report.source), std::collections::HashSet::new());
    for (number, line) in
        (1..).zip(report.source.text.lines()).filter(|_| report.contract.is_some())
    {
        let Some((_, place)) = line.split_once("do end -- ") else { continue };
        let origin = origins.iter().rfind(|origin| origin.start <= number);
        let mapped = origin.map_or(format!("a.lua:{number}"), |origin| {
            format!("{}:{}", origin.file, origin.line + number - origin.start)
        });
        assert_eq!(mapped, place, "seed {seed}");
        assert!(placed.insert(place), "seed {seed}");
    }
}

/// `syntax` says what the server's `SCRIPT LOAD` says.
fn syntax(seed: u64, oracle: &mut Oracle) {
    let mut rng = Rng::with_seed(seed);
    let text = if rng.bool() {
        soup(&mut rng, LUA_WORDS, 7)
    } else {
        let program = program::generate(&mut rng);
        let mut words: Vec<_> =
            program[program.find("local").unwrap_or_default()..].split(' ').collect();
        let (at, other) = (rng.usize(..words.len()), soup(&mut rng, LUA_WORDS, 1));
        words[at] = &other;
        words.join(" ")
    };
    let is_refused =
        strictly(&text).findings.iter().any(|(_, finding)| finding.check == Some(Check::Syntax));
    assert_ne!(is_refused, oracle.loads(&text), "seed {seed}\n{text}");
}

/// No error is false: a script that gets past a line has no error on that line, and a line that is
/// said to be unreachable is never reached.
fn analysis(seed: u64, Oracle { con, .. }: &mut Oracle) {
    let mut rng = Rng::with_seed(seed);
    let text = program::generate(&mut rng);
    let options = Options { checks: crate::newest_set(), ..Options::default() };
    let report = check_text(Path::new(""), "fuzz.lua", &text, &Signature::default(), &options);
    assert_sound(&report, &text);
    let line_of = |span| report.source.position(span).1;
    let errors = report
        .findings
        .iter()
        // `ARGV['ok']` breaks the contract, but is only nil on the server.
        .filter(|(level, finding)| *level == Level::Deny && finding.check != Some(Check::Name))
        .filter_map(|(_, finding)| finding.span());
    let dead_marks = report
        .behaviour
        .unreachable
        .iter()
        .copied()
        .filter(|span| text[span.range()].starts_with(program::MARK));
    // An error in a part that `and` or `or` may skip does not stop its line. A command in a
    // function is judged for each call, so another call may get past it.
    let is_certain = |number: &usize| {
        let line = text.lines().nth(number - 1).unwrap_or_default();
        let is_per_call = line.starts_with('\t') && line.trim_start().starts_with("redis.call(");
        !line.contains(" and ") && !line.contains(" or ") && !is_per_call
    };
    let impassable: Vec<_> =
        errors.map(line_of).filter(is_certain).chain(dead_marks.map(line_of)).collect();
    for inputs in 0..8 {
        let mut setup = redis::pipe();
        setup
            .del(&["k", "passed"])
            .set("k", ["7", "x"][inputs % 2])
            .del(["k", "other"][inputs / 2 % 2])
            .exec(con)
            .expect("set-up");
        // Most of these scripts fail somewhere.
        _ = redis::cmd("EVAL")
            .arg(&text)
            .arg(1)
            .arg("k")
            .arg(["1", "a"][inputs / 4])
            .arg(rng.u8(..3))
            .exec(con);
        let passed: Vec<usize> =
            redis::cmd("SMEMBERS").arg("passed").query(con).expect("the marks");
        if let Some(line) = passed.iter().find(|line| impassable.contains(line)) {
            let findings: Vec<_> =
                report.findings.iter().map(|(_, finding)| finding.render(&report.source)).collect();
            panic!("seed {seed}: the server got past line {line}\n{text}\n{}", findings.join("\n"));
        }
    }
}
