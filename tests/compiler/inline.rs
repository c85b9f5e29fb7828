//! Inline Lua, through the real compiler: its text, its lines and its formatting.

use std::process::Command;

use redis_script::redis_script;
use test_servers::{Program, Server};

/// Declares each script, and compares it with what the compiler makes of the same literal.
macro_rules! same_as_the_literal {
    ($($name:ident $lua:literal)*) => {$({
        #[redis_script(allow(warnings))]
        fn $name() { $lua }

        assert_eq!($name::SOURCE, $lua);
        assert_eq!($name::SHA1, redis::Script::new($lua).get_hash());
    })*};
}

#[test]
fn the_hash_is_the_one_that_the_literal_had() {
    same_as_the_literal! {
        empty ""
        raw r#"
            return "a\n"
        "#
        escapes "return \"\x41\u{e9}\u{1_F600}\t\\n\0\" .. \'b\'"
        continued "local a = 1 \
            return a"
        line_ends "-- one\r\nlocal a = 1 -- two\rlocal b = [[\n\r]]\nreturn a .. b"
    }
}

#[redis_script]
fn length() {
    r"
    #!lua flags=no-writes
    -- KEYS[1] name = user:<id: u32>
    -- RETURN u64
    return redis.call('STRLEN', KEYS[1])
    "
}

const FAILS_AT: u32 = line!();
#[redis_script(redis = "6.2")]
fn fails(step: u8) -> i64 {
    "local step = tonumber(ARGV[1])\nif step == 1 then error('one') end\r\n\
     if step == 2 then error('two') end
     local sum = 1 + \
         2
     --- @include 'compiler/lua/raise'
     if step == 4 then error('four') end\n\rreturn sum"
}

#[test]
fn a_run_time_error_names_the_rust_line() {
    for server in Program::all().iter().map(Server::start) {
        let mut con = server.connect();
        let mut place = |step| {
            let error = fails(step).invoke(&mut con).unwrap_err();
            (error.file().unwrap().to_owned(), error.line().unwrap())
        };
        let here = |below| (file!().to_owned(), FAILS_AT + below);
        let included = ("compiler/lua/raise.lua".to_owned(), 2);
        assert_eq!([1, 2, 3, 4].map(&mut place), [here(3), here(4), included, here(8)]);
    }
}

#[test]
fn an_indented_shebang_counts_and_the_shell_line_runs() {
    assert!(length::SOURCE.starts_with("#!lua flags=no-writes\n    -- KEYS"));
    let server = Server::start(&Program::newest());
    server.run::<()>("SET user:7 seven");
    assert_eq!(length(7).invoke(&mut server.connect()).unwrap(), 5);

    let cli = format!("'{}' -p {} --raw", server.program.cli().display(), server.port);
    let line = length(7).to_redis_cli().unwrap().replacen("redis-cli", &cli, 1);
    assert_eq!(Command::new("sh").args(["-c", &line]).output().unwrap().stdout, b"5\n", "{line}");
}

#[test]
fn rustfmt_leaves_the_lua_as_it_is() {
    let literals = ["r#\"\n\t  return  1   \n\"#", "\"return \\\n                 2\""];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rs");
    let text = literals.map(|lua| format!("mod m{{#[redis_script]fn f( )->u8{{{lua}}}}}")).concat();
    std::fs::write(&path, &text).unwrap();
    Command::new("rustfmt").arg(&path).output().unwrap();
    let formatted = std::fs::read_to_string(path).unwrap();
    assert!(formatted != text && literals.iter().all(|lua| formatted.contains(lua)), "{formatted}");
}
