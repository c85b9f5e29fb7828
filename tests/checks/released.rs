//! The promises of the releases, which `redis_script_tools::released` states.

use redis_script_tools::released::{Difference, Trial, differences};

#[test]
fn what_built_still_builds_and_true_errors_keep_their_set() {
    let mut trials = Trial::cases();
    trials.extend((0..300).map(Trial::random));
    let (corrections, breaks): (Vec<_>, Vec<_>) = match differences(&trials) {
        Ok(differences) => differences.into_iter().partition(Difference::is_correction),
        Err(missing) => return test_servers::skip(&missing.to_string()),
    };
    let breaks: Vec<_> = breaks.iter().map(ToString::to_string).collect();
    assert!(breaks.is_empty(), "{}", breaks.join("\n"));
    // Those cases have no finding today, so another test runs them on a server.
    assert!(!corrections.is_empty(), "`corrected.lua` shows that differences are found");
}
