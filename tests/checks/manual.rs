//! The Lua in the documentation. Its Rust is compiled as doctests of the examples.

use std::fs;

use redis_script_analyzer::Check;
use redis_script_tests::app::workspace;

use crate::signature::check_signed;
use crate::{names, rendered};

fn read(path: &str) -> String {
    fs::read_to_string(workspace().join(path)).unwrap()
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
fn other_pages_show_the_examples_scripts_as_they_are() {
    let files = |folder: &str| {
        let entries = fs::read_dir(workspace().join(folder)).unwrap();
        entries.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect::<Vec<_>>()
    };
    let (mut pages, scripts) = (files("docs"), files("examples/scripts"));
    pages.retain(|page| !page.starts_with("# Checks") && !page.starts_with("# The command line"));
    pages.push(read("README.md"));
    let blocks: Vec<_> = pages.iter().flat_map(|page| lua_blocks(page)).collect();
    assert!(!blocks.is_empty());
    for (_, text) in blocks {
        assert!(scripts.iter().any(|script| script == text), "{text}");
    }
}

#[test]
fn the_readme_shows_a_real_error() {
    let text = read("examples/scripts/vote.lua").replace("'INCRBY', KEYS[2]", "'INCRBY', KEYS[3]");
    let message =
        rendered(&check_signed(&text, "", "allow=unused")).replace("test.lua", "scripts/vote.lua");
    assert!(read("README.md").contains(&format!("error: {message}")), "{message}");
}
