//! The Lua in the documentation. Its Rust is compiled as doctests of this package's library.

use std::fs;
use std::path::Path;

use redis_script_analyzer::Check;

use crate::signature::check_signed;
use crate::{names, rendered};

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

/// Each Lua block's words after `lua`, and its text.
fn lua_blocks(page: &str) -> Vec<(&str, &str)> {
    let blocks = page.split("```lua").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.map(|block| block.split_once('\n').unwrap()).collect()
}

/// A section has a wrong script and then the fixed one. Their fences give the options, then `/` and a signature.
#[test]
fn every_check_has_a_wrong_example_and_its_fix() {
    let page = read("docs/checks.md");
    for check in Check::ALL {
        let section = page
            .split("\n### ")
            .find(|section| section.starts_with(&format!("`{}`", check.name())))
            .unwrap_or_else(|| panic!("{}", check.name()));
        let reports: Vec<_> = lua_blocks(section.split("\n## ").next().unwrap())
            .into_iter()
            .map(|(fence, text)| {
                let (options, parameters) = fence.split_once('/').unwrap_or((fence, ""));
                check_signed(text, parameters.trim(), options)
            })
            .collect();
        assert_eq!(reports.len(), 2, "{check:?}");
        assert_eq!(names(&reports[0]), [check.name()], "{}", rendered(&reports[0]));
        assert_eq!(rendered(&reports[1]), "");
    }
}

#[test]
fn a_lua_block_that_names_a_file_is_that_file() {
    let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")).unwrap();
    let pages = pages
        .map(|page| format!("docs/{}", page.unwrap().file_name().display()))
        .chain(["README.md".to_owned()]);
    for page in pages.filter(|page| page != "docs/checks.md") {
        for (fence, text) in lua_blocks(&read(&page)) {
            match fence.trim().strip_prefix("file=") {
                Some(file) => assert_eq!(text, read(file), "{page}"),
                None => assert_eq!(rendered(&check_signed(text, "", fence)), "", "{page}"),
            }
        }
    }
}

#[test]
fn the_readme_shows_a_real_error() {
    let text = read("examples/scripts/vote.lua").replace("'INCRBY', KEYS[2]", "'INCRBY', KEYS[3]");
    let message =
        rendered(&check_signed(&text, "", "allow=unused")).replace("test.lua", "scripts/vote.lua");
    assert!(read("README.md").contains(&format!("error: {message}")), "{message}");
}
