//! A whole expansion beside `full_moon`'s bare parse, unoptimised, as macros are built.

#[path = "../../macros/src/expand/mod.rs"]
mod expand;

use std::process::Command;

use quote::quote;
use redis_script_tests::measure::{row, seconds};

const HEADER: &str = "\
-- KEYS[1] jobs = queue:{<queue: &str>}:jobs
-- KEYS[2] counts = queue:{<queue>}:counts
-- ARGV[1] limit: u32
-- ARGV[2..] ids: &str
-- RETURN Done = {'done', <total: u64>}
-- RETURN Full = -1
local rcall, limit, total = redis.call, tonumber(ARGV[1]), 0
";

/// Twenty lines with a helper, a loop, guards and commands.
const PART: &str = "\
do
  -- Counts a job, unless its group is full.
  local function count(id, step)
    local seen = tonumber(rcall('HGET', KEYS[2], id)) or 0
    if seen + step > limit then
      return nil
    end
    return rcall('HINCRBY', KEYS[2], id, step)
  end
  for i = 2, #ARGV do
    local score = rcall('ZSCORE', KEYS[1], ARGV[i])
    if score and tonumber(score) > 0 then
      total = total + (count(ARGV[i], 1) or 0)
    elseif not count('new:' .. ARGV[i], 2) then
      return -1
    else
      rcall('ZADD', KEYS[1], total, ARGV[i])
    end
  end
end
";

fn main() {
    if !cfg!(debug_assertions) {
        let again = ["bench", "--quiet", "--profile", "dev", "--bench", "expansion"];
        assert!(Command::new(env!("CARGO")).args(again).status().unwrap().success());
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let [_, medium, large] = [(100, 101), (1000, 41), (10_000, 11)].map(|(lines, rounds)| {
        let text = format!("{HEADER}{}return {{'done', total}}\n", PART.repeat(lines / 20));
        std::fs::write(folder.path().join("a.lua"), &text).unwrap();
        let expand = || {
            expand::expand(
                folder.path(),
                quote!("a.lua", cluster, deny(warnings)),
                quote!(
                    fn a();
                ),
                |_| unreachable!("the script is a file"),
            )
        };
        assert!(!expand().to_string().contains("compile_error"));
        let mut parse = || _ = full_moon::parse_fallible(&text, full_moon::LuaVersion::lua51());
        let times = seconds(rounds, [&mut || _ = expand(), &mut parse]).map(|time| time * 1e3);
        row(&format!("Expansion of {lines} lines"), times, "ms");
        times[0]
    });
    row("Expansion of ten times the lines", [large, medium], "ms");
}
