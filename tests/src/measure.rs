//! Times two things side by side, and prints a row of the comparison.

use std::time::Instant;

/// The median seconds of each. They take turns, so that a busy machine slows both alike.
#[expect(clippy::needless_pass_by_value, reason = "callers write an array of closures")]
pub fn seconds<const N: usize>(rounds: usize, works: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for round in 0..rounds {
        for turn in (round..round + N).map(|turn| turn % N) {
            let start = Instant::now();
            works[turn]();
            samples[turn].push(start.elapsed().as_secs_f64());
        }
    }
    samples.map(median)
}

/// The middle sample.
pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Prints a figure, its baseline and their ratio as a Markdown row.
pub fn row(measure: &str, [figure, baseline]: [f64; 2], unit: &str) {
    let [shown, base] = [figure, baseline].map(|value| {
        let decimals = if value.fract() == 0.0 || value >= 100.0 {
            0
        } else if value >= 10.0 {
            1
        } else {
            2
        };
        format!("{value:.decimals$} {unit}")
    });
    println!("| {measure} | {shown} | {base} | {:.2} |", figure / baseline);
}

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

/// A sound script of about this many lines.
pub fn long_script(lines: usize) -> String {
    format!("{HEADER}{}return {{'done', total}}\n", PART.repeat(lines / 20))
}
