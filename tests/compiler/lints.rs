//! Sound scripts under the strictest lints. That this file compiles is most of the test.
#![deny(warnings)]

#[forbid(deprecated, non_snake_case, non_camel_case_types, non_upper_case_globals)]
mod forbidding {
    #[redis_script::redis_script]
    pub fn echo() {
        "-- ARGV[1] jobId: String
         -- RETURN lower_case = {<sameId: String>}
         return {ARGV[1]}"
    }
}

#[deprecated]
#[redis_script::redis_script]
fn old(value: String) -> String {
    "return ARGV[1]"
}

#[redis_script::redis_script]
fn camelCase(jobId: String) -> String {
    "return ARGV[1]"
}

#[test]
fn they_build_their_calls() {
    let by_name = camelCase::Params { jobId: "7".to_owned() }.call();
    for line in [by_name.to_redis_cli(), forbidding::echo("7".to_owned()).to_redis_cli()] {
        assert!(line.unwrap().ends_with(" 0 7"));
    }
}
