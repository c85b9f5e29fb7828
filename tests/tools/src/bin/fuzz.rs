//! Checks the properties on new seeds until the time is up, or one fails.
//!
//! `cargo run --release --bin fuzz -- SECONDS [PROPERTY...]`

use std::time::{Duration, Instant};

use redis_script_tools::fuzz::{Oracle, PROPERTIES};

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let seconds = arguments
        .first()
        .and_then(|seconds| seconds.parse().ok())
        .expect("usage: fuzz SECONDS [PROPERTY...]");

    for (name, property) in PROPERTIES {
        if arguments.len() > 1 && !arguments.iter().any(|wanted| wanted == name) {
            continue;
        }
        let mut oracle = Oracle::start().expect("the server is installed");
        let (first, deadline) =
            (u64::from(fastrand::u32(..)) << 24, Instant::now() + Duration::from_secs(seconds));
        let seeds = (first..)
            .take_while(|_| Instant::now() < deadline)
            .inspect(|&seed| property(seed, &mut oracle));
        println!("{name}: {} inputs from seed {first}", seeds.count());
    }
}
