//! Under the first set of checks, the analyzer says what the released one said.

use redis_script_tools::released::{COMMIT, Trial, differences};

#[test]
fn the_first_set_has_the_released_errors_but_for_the_corrected_ones() {
    let mut trials = Trial::cases();
    trials.extend((0..300).map(Trial::random));
    let Some(differences) = differences(&trials) else {
        return test_servers::say(&format!("SKIPPED: this copy's history lacks commit {COMMIT}"));
    };
    // Those cases have no finding today, so another test runs them on a server.
    assert!(!differences.is_empty(), "`corrected.lua` shows that differences are found");
    for difference in differences {
        let is_corrected = difference.removed.iter().all(|error| error.contains("corrected.lua"));
        assert!(difference.added.is_empty() && is_corrected, "{difference}");
    }
}
