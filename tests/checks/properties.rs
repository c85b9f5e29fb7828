//! A few fixed seeds of each fuzzed property, and the mutants of this repository's own scripts.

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
    for sample in &samples {
        let text = &sample.report.source.text;
        assert_eq!(crate::rendered(&sample.report), "");
        // These two can leave a script that is just as right.
        for mutant in mutants(text, sample.report.contract.as_ref().unwrap())
            .iter()
            .filter(|mutant| !matches!(mutant.kind, Kind::DroppedArgument | Kind::DroppedTonumber))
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
