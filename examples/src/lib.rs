//! The examples' scripts. The programs that call them are in `src/bin`.

pub mod jobs;
pub mod shop;

use redis_script::redis_script;

#[redis_script("scripts/vote.lua", cluster)]
pub fn vote();

#[redis_script("scripts/check_score.lua")]
pub fn check_score();

/// Takes a token from a bucket that holds `burst` and gains `rate` a second.
/// Returns whether there was one, and how many are left.
#[redis_script("scripts/rate_limiter.lua", numkeys = 2)]
pub fn rate_limit(#[key] tokens: &str, #[key] stamp: &str, rate: f64, burst: u32) -> (bool, i64);

#[redis_script("scripts/delete_both.lua", cluster)]
pub fn delete_both();

#[redis_script("scripts/wallet.lua", checks = 2)]
pub mod wallet {}

/// Compiles the Rust in the manual, whose paths are this package's.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident $path:literal)*) => {$(
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*};
    }

    pages! {
        readme "README.md"
        batches "docs/batches.md"
        cas "docs/cas.md"
        declaring "docs/declaring.md"
        functions "docs/functions.md"
        methods "docs/methods.md"
        once "docs/once.md"
        running "docs/running.md"
        scan "docs/scan.md"
        testing "docs/testing.md"
        tutorial "docs/tutorial.md"
        types "docs/types.md"
    }
}
