//! The Lua in the documentation. Its Rust is compiled as doctests of the examples.

use std::fs;
use std::path::Path;

use redis_script_analyzer::declaration::WrittenSignature;
use redis_script_analyzer::{Check, Loader, Location, Options, check};
use redis_script_tests::app::workspace;

use crate::signature::check_signed;
use crate::{check_with, names, rendered};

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

/// The findings for the one inline script in `rust`, as if that were `src/main.rs`.
fn findings_of_inline(rust: &str) -> String {
    let (before, after) = rust.split_once("    r#\"").unwrap();
    let literal = format!("r#\"{}\"#", after.split_once("\"#").unwrap().0);
    let signature = before.trim_end().trim_end_matches('{');
    let signature: WrittenSignature =
        syn::parse_str(&signature[signature.find('(').unwrap()..]).unwrap();
    let at =
        Location { file: "src/main.rs".to_owned(), line: before.lines().count() + 1, column: 5 };
    let loaded = Loader::new(Path::new("")).inline(&literal, at);
    rendered(&check(loaded, &signature.signature(), &Options::default()))
}

fn rust_block(page: &str, index: usize) -> &str {
    page.split("```rust").nth(index + 1).unwrap().split_once('\n').unwrap().1
}

#[test]
fn the_readme_and_the_tutorial_show_real_findings() {
    let (readme, tutorial) = (read("README.md"), read("docs/tutorial.md"));
    let mistake = rust_block(&readme, 0).replace("'DEL', KEYS.lock", "'DEL', lock");
    for (page, rust) in [(&readme, &mistake[..]), (&tutorial, rust_block(&tutorial, 1))] {
        let findings = findings_of_inline(rust);
        assert!(!findings.is_empty() && page.contains(&format!("{findings}```")), "{findings}");
    }
    let strict = check_with(&read("examples/scripts/hit.lua"), "checks=2 redis=7.0");
    assert_eq!(rendered(&strict), "");
}

#[test]
fn every_link_has_its_page_and_its_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    let pages = fs::read_dir(workspace().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.chain([workspace().join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2);
        let links = prose
            .flat_map(|part| part.split("](").skip(1))
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let exists = target.exists();
            let target = fs::read_to_string(target).unwrap_or_default();
            let has_heading =
                target.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(has_heading || (heading.is_empty() && exists), "{link} in {}", page.display());
        }
    }
}
