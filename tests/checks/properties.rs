//! A few fixed seeds of each fuzzed property, and the mutants of this repository's own scripts.

use std::collections::BTreeSet;

use redis_script_tests::app::workspace;
use redis_script_tools::corpus::Sample;
use redis_script_tools::fuzz::{Oracle, PROPERTIES};
use redis_script_tools::mutate::{Kind, mutants};

#[test]
fn the_properties_hold() {
    let Some(mut oracle) = Oracle::start() else { return };
    for (_, property) in PROPERTIES {
        (0..400).for_each(|seed| property(seed, &mut oracle));
    }
}

#[test]
fn mistakes_in_the_examples_are_caught() {
    let samples = Sample::all_in(&workspace().join("examples/scripts"));
    let mut tried = 0;
    // `claim.lua` is a method, and needs the keys of its block.
    let stands_alone = |it: &&Sample| it.report.library.is_none() && it.name != "claim.lua";
    for sample in samples.iter().filter(stands_alone) {
        let text = &sample.report.source.text;
        assert_eq!(crate::rendered(&sample.report), "");
        // The others can leave a script that is just as right.
        for mutant in mutants(text, sample.report.contract.as_ref().unwrap())
            .iter()
            .filter(|mutant| mutant.kind <= Kind::DroppedLocal)
        {
            assert!(
                !sample.check_instead(&mutant.apply(text)).findings.is_empty(),
                "{}",
                mutant.apply(text)
            );
            tried += 1;
        }
    }
    assert!(tried > 50, "{tried}");
}

#[test]
fn with_types_every_mistake_about_values_is_caught() {
    let text = "-- KEYS[1] used
-- KEYS[2] names
-- ARGV[1] lease: Millis
-- ARGV[2] owner: &str
local used = tonumber(redis.call('HGET', KEYS[1], ARGV[2]) or '0')
if used > 9 then return redis.error_reply('FULL') end
local names = redis.call('LRANGE', KEYS[2], 0, 9)
for i = 1, #names do redis.call('PUBLISH', 'news', names[i]) end
redis.call('HINCRBY', KEYS[1], ARGV[2], 1)
redis.call('EXPIRE', KEYS[1], math.ceil(ARGV[1] / 1000))
redis.call('PEXPIRE', KEYS[2], ARGV[1])";
    let report = crate::check(text);
    assert_eq!(crate::rendered(&report), "");
    let mut kinds = BTreeSet::new();
    for mutant in mutants(text, report.contract.as_ref().unwrap()) {
        if mutant.kind > Kind::DroppedArgument {
            assert!(!crate::check(&mutant.apply(text)).findings.is_empty(), "{mutant:?}");
            kinds.insert(mutant.kind);
        }
    }
    assert_eq!(kinds.len(), 6, "{kinds:?}");
}
