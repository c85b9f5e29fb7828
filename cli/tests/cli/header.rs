//! `header`

use redis_script::redis_script;

use crate::{Folder, run_in};

#[redis_script(checks = 2)]
fn pasted() {
    "\
-- KEYS[1] job_list
-- KEYS[2] _key2
-- KEYS[3] key3
-- ARGV[1] limit: u32
-- ARGV[2] seconds: Option<u32>
-- ARGV[3] arg3
-- ARGV[4?] step: u32
local jobList, limit, seconds = KEYS[1], tonumber(ARGV[1]), ARGV[2]
local step = tonumber(ARGV[4] or 1)
if seconds ~= '' and tonumber(seconds) > limit then return step end
return redis.call('LMOVE', jobList, KEYS[3], ARGV[3], 'LEFT')"
}

#[test]
fn it_shows_the_scripts_use_of_its_entries_and_compiles() {
    let (header, body) = pasted::SOURCE.split_at(pasted::SOURCE.find("local").unwrap());
    let run = Folder::of(&[("a.lua", body)]).run("header a.lua");
    assert_eq!((run.status, &*run.out, &*run.err), (0, header, ""));
    let call = pasted("a", "b", "c", 1, None, "LEFT", None);
    assert_eq!(call.args().collect::<Vec<_>>().join(&b' '), b"1  LEFT");
}

#[test]
fn pasting_it_adds_no_finding() {
    let folder = Folder::of(&[]);
    for (body, header) in [
        (
            "for i = 2, #KEYS do redis.call('DEL', KEYS[i]) end return KEYS[1]",
            "KEYS[1] key1|KEYS[2..] keys",
        ),
        ("local args = ARGV[1] return {args, unpack(ARGV, 2)}", "ARGV[1] args|ARGV[2..] args2"),
        (
            "local arg2, self = ARGV[1], ARGV[3] return ARGV[2]",
            "ARGV[1] arg2|ARGV[2] arg22|ARGV[3] self",
        ),
        ("if ARGV[1] == 'all' then return 0 end return ARGV[1] + 1", "ARGV[1] arg1"),
        ("local now = tonumber(ARGV[1]) return now", "ARGV[1] now: u64"),
        ("if ARGV[2] then return ARGV[1] end", "ARGV[1] arg1|ARGV[2?] arg2"),
    ] {
        let printed = run_in(&folder.path(""), "header -", body).out;
        assert_eq!(printed, format!("-- {}\n", header.replace('|', "\n-- ")));
        let run = run_in(&folder.path(""), "check -", &(printed + body));
        assert_eq!(run.out, "checked 1 file: 0 errors, 0 warnings\n");
    }
}

#[test]
fn a_numbers_type_holds_what_the_script_tests_it_for() {
    let folder = Folder::of(&[]);
    for (test, ty) in [
        ("n < 0", "i32"),
        ("n >= 0", "i32"),
        ("0 > n", "i32"),
        ("n == -1", "i32"),
        ("ARGV[1] == '-1'", "i32"),
        ("tonumber(ARGV[1]) <= -5", "i32"),
        ("math.abs(n) > 5", "i32"),
        ("n < -3e9", "i64"),
        ("n > 5e9", "u64"),
        ("n < 0.5", "f64"),
        ("n > 0", "u32"),
        ("n <= 0", "u32"),
        ("0 < n", "u32"),
        ("n - 5 < 0", "u32"),
        ("n < math.huge", "u32"),
    ] {
        let body = format!("local n = tonumber(ARGV[1]) if {test} then return 1 end return 0");
        let printed = run_in(&folder.path(""), "header -", &body).out;
        assert_eq!(printed, format!("-- ARGV[1] n: {ty}\n"), "{test}");
        let run = run_in(&folder.path(""), "check -", &(printed + &body));
        assert_eq!(run.out, "checked 1 file: 0 errors, 0 warnings\n", "{test}");
    }
}

#[test]
fn an_entry_without_a_local_is_named_by_the_scripts_prose() {
    let folder = Folder::of(&[]);
    let body = "return redis.call('RPUSH', KEYS[1], ARGV[2], unpack(ARGV, 3))";
    for (prose, names) in [
        ("KEYS[1] the wait list\nARGV[2] -> 'jobId',\nARGV[3..n] ids", "wait_list arg1 job_id ids"),
        ("KEYS[1]: Queue to push to\nARGV[2] = max-age (seconds)", "queue arg1 max_age args"),
        ("Input: KEYS[1] queue, ARGV[1] is a token; argv[2] id - of a job", "queue token id args"),
        ("KEYS[1] the job\nARGV[2] the job\nARGV[3] first id", "job arg1 job2 args"),
        ("Fills KEYS[1] atomically.\nARGV[2] if it exists", "key1 arg1 arg2 args"),
        ("KEYS[1] 等待 列表\nARGV[2] 0 means never", "key1 arg1 arg2 args"),
        ("KEYS[1] nobody ever said what this holds", "key1 arg1 arg2 args"),
    ] {
        let printed = run_in(&folder.path(""), "header -", &format!("--[[\n{prose}\n]]{body}")).out;
        let found: Vec<_> = printed.lines().filter_map(|line| line.rsplit(' ').next()).collect();
        assert_eq!(found.join(" "), names, "{prose}");
    }
    let script = "-- KEYS[1] the old list\n-- KEYS[2] the new list\nlocal to = KEYS[2] return to";
    let printed = run_in(&folder.path(""), "header -", script).out;
    assert_eq!(printed, "-- KEYS[1] _old_list\n-- KEYS[2] to\n");
}

#[test]
fn it_says_why_it_prints_none() {
    let folder = Folder::of(&[
        ("has.lua", "-- KEYS[1] a\nreturn KEYS[1]"),
        ("plain.lua", "return 1"),
        ("broken.lua", "return KEYS[1"),
        ("prose.lua", "-- Echoes.\n-- KEYS[1] the key\nreturn KEYS[1]"),
    ]);
    for (name, status, why) in [
        ("has.lua", 0, "has a header already"),
        ("plain.lua", 0, "needs no header"),
        ("broken.lua", 1, "error[syntax]"),
        ("missing.lua", 2, "cannot read `missing.lua`"),
    ] {
        let run = folder.run(&format!("header {name}"));
        assert!(run.status == status && run.out.is_empty() && run.err.contains(why), "{run:?}");
    }
    let run = folder.run("header prose.lua");
    assert!(run.out == "-- KEYS[1] key\n" && run.err.ends_with("in prose: 2\n"), "{run:?}");
}

#[test]
fn the_manual_shows_what_it_prints() {
    let page = include_str!("../../../docs/command-line.md");
    let session = page.split_once("$ cat take.lua\n").unwrap().1.split_once("```").unwrap().0;
    let (script, header) = session.split_once("$ redis-script header take.lua\n").unwrap();
    assert_eq!(Folder::of(&[("take.lua", script)]).run("header take.lua").out, header);
}

#[test]
fn a_library_gets_one_for_each_function_that_lacks_it() {
    let library = "\
#!lua name=shop
-- KEYS[1] the stock
redis.register_function('get', function(keys) return keys[1] end)
-- ARGV[1] text
redis.register_function('echo', function(_, args) return args[1] end)
redis.register_function('double', function(_, args) return args[1] * 2 end)";
    let folder = Folder::of(&[("a.lua", library)]);
    assert_eq!(folder.findings(""), [""; 0]);
    let expected = "-- get\n-- KEYS[1] stock\n\n-- double\n-- ARGV[1] arg1: u32\n";
    assert_eq!(folder.run("header a.lua").out, expected);
}
