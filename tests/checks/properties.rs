//! A few fixed seeds of each fuzzed property, and the mutants of this repository's own scripts.

use std::path::Path;

use redis_script_tests::corpus::Sample;
use redis_script_tests::fuzz::PROPERTIES;
use redis_script_tests::mutate::{Kind, mutants};
use test_servers::{Program, Release, Server};

#[test]
fn the_properties_hold() {
    let Some(program) = Program::of(Release::Redis8_8) else { return };
    let server = Server::start(&program);
    let mut con = server.connect();
    for (_, property) in PROPERTIES {
        (0..400).for_each(|seed| property(seed, &mut con));
    }
}

#[test]
fn mistakes_in_the_examples_are_caught() {
    let samples =
        Sample::all_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/scripts"));
    let mut tried = 0;
    for sample in &samples {
        let text = &sample.report.source.text;
        assert_eq!(crate::rendered(&sample.report), "");
        // A command with one argument less can be a valid one.
        for mutant in mutants(text, sample.report.contract.as_ref().unwrap())
            .iter()
            .filter(|mutant| mutant.kind != Kind::DroppedArgument)
        {
            assert!(
                !sample.check_instead(&mutant.apply(text)).findings.is_empty(),
                "{}",
                mutant.apply(text)
            );
            tried += 1;
        }
    }
    assert!(tried > 100, "{tried}");
}
