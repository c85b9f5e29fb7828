//! What the compiler and Cargo make of the macro.

mod inline;
mod lints;
mod outside;

use std::fs;
use std::path::Path;
use std::process::Command;

/// The messages in `fail` are the macro's. Those in `misuse` are this compiler's.
const WORDED_BY: &str = "rustc 1.95.";

/// trybuild drops Lua positions from its snapshots; `checks/messages.rs` has those.
#[test]
fn mistakes_do_not_compile() {
    // Scripts are found from the package that trybuild generates.
    let fixtures =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild/redis-script-tests/lua");
    fs::create_dir_all(&fixtures).unwrap();
    for file in fs::read_dir("compiler/lua").unwrap().map(Result::unwrap) {
        fs::copy(file.path(), fixtures.join(file.file_name())).unwrap();
    }
    let cases = trybuild::TestCases::new();
    cases.compile_fail("compiler/fail/*.rs");

    let version = Command::new("rustc").arg("--version").output().unwrap().stdout;
    if version.starts_with(WORDED_BY.as_bytes()) || std::env::var_os("CI").is_some() {
        cases.compile_fail("compiler/misuse/*.rs");
    } else {
        test_servers::say(&format!(
            "SKIPPED compiler/misuse: its messages are those of {WORDED_BY}x"
        ));
    }
}
