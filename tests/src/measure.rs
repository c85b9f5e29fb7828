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
