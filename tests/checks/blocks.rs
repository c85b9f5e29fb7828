//! The methods of a `#[redis_script] impl`.

use std::fmt::Write;

use redis_script_analyzer::project::{Files, declarations_in};
use redis_script_analyzer::{Level, canonical};

use crate::folder_of;

const KEYS: &str = r#"
    #[key("<self.tenant>:{<self.name>}:due")] fn due(&self);
    #[key("<self.tenant>:{<self.name>}:job:<id>")] fn job(&self, id: &str);
    #[key("<self.tenant>:{<self.name>}:log:<n>")] fn log(&self, n: u64);
    #[key("user:{<id>}")] fn user(id: &str);"#;

/// All findings for a block with [`KEYS`] and these items, as the command line gets them.
pub fn findings(options: &str, items: &str) -> String {
    let rust = format!("#[redis_script({options})]\nimpl<T> Queue<T> {{{KEYS}\n{items}\n}}");
    let folder = folder_of(&[("Cargo.toml", "[package]\nname = 'a'"), ("lib.rs", &rust)]);
    let (path, files) = (canonical(&folder.path().join("lib.rs")), Files::on_disk());
    let mut text = String::new();
    let word = |level| if level == Level::Deny { "error" } else { "warning" };
    for declared in declarations_in(&path, &files) {
        for (level, _, mistake) in &declared.mistakes {
            _ = writeln!(text, "{}: {mistake}", word(*level));
        }
        let Some(script) = &declared.meaning else { continue };
        let report = script.check(script.load(&path, &files), &script.options);
        for (level, finding) in &report.findings {
            let finding = finding.render(&report.source);
            _ = writeln!(text, "{}: {finding} ({})", word(*level), declared.name);
        }
    }
    text
}

/// Each row has the items, and words of their one finding. Without words, there must be none.
#[track_caller]
pub fn assert_findings(options: &str, rows: &[(&str, &str)]) {
    for (items, words) in rows {
        let text = findings(options, items);
        let count = text.lines().filter(|it| it.starts_with("error") || it.starts_with("warning"));
        assert_eq!(count.count(), usize::from(!words.is_empty()), "{items}\n{text}");
        assert!(words.split(" … ").all(|it| text.contains(it)), "{items}\n{text}");
    }
}

#[test]
fn a_hole_takes_the_parameter_of_its_name() {
    let get = |signature| {
        format!("#[script] fn f{signature} {{ \"return redis.call('GET', KEYS.job)\" }}")
    };
    assert_findings(
        "",
        &[
            (&get("(&self, id: &str)"), ""),
            (&get("(&self, id: String)"), ""),
            (
                &get("(&self)"),
                "error: the key `job` has the hole `<id>` … KEYS.job … :job:<id>\")] fn job … (Queue::f)",
            ),
            (
                &get("(&self, id: u64)"),
                "error: `id` is a `u64` here, but a `&str` in the key `job`",
            ),
            (&get("(&self, id: Option<&str>)"), "must be exactly one value"),
            (&get("(&self, #[args] id: &[&str])"), "must be exactly one value"),
            (&get("(id: &str)"), "`self.tenant`, but the method has no `self`"),
            (&get("(&self, #[key] job: &str)"), ""),
            (&get("(&self, id: &str, other: u8)"), "`ARGV.other` is never read"),
            (&get("(&self, id: &str) -> Vec<T>"), "cannot have `T`"),
            (&get("(&self, id: &Self)"), "cannot have `Self`"),
        ],
    );
}

#[test]
fn a_wrong_key_is_one_error_however_many_scripts_name_it() {
    let users = "#[script] fn f(&self) { \"return redis.call('GET', KEYS.k)\" }
        #[script] fn g(&self) { \"return redis.call('GET', KEYS.k(1))\" }";
    for (key, words) in [
        (r#"#[key("a:<id>")] fn k(&self);"#, "the hole `<id>`, but `fn k` has no parameter `id`"),
        (r#"#[key("a")] fn k(&self, id: u8);"#, "the template has no hole `<id>`"),
        (r#"#[key("<self.a>")] fn k();"#, "does not take `&self`"),
        (r#"#[key("<self.a")] fn k(&self);"#, "expected fields and then `>`"),
        (r#"#[key("<id>")] fn k(&self, id: Option<u8>);"#, "no `Option`"),
        (r#"#[key("a")] fn k(&self) {}"#, "end the key's declaration with `;`"),
        (r#"#[key("")] fn k(&self);"#, "the template is empty"),
        ("#[key] fn k(&self);", "expected the key's template"),
    ] {
        assert_findings("", &[(&format!("{key} {users}"), words)]);
    }
    assert_findings("", &[(r#"#[key("a")] fn due(&self);"#, "two keys named `due`")]);
}

#[test]
fn a_wrong_name_is_an_error_in_every_set() {
    let script = |lua| format!("#[script] fn f(&self) {{ \"{lua}\" }}");
    assert_findings(
        "checks = 1",
        &[
            (
                &script("return {KEYS.due, KEYS.deu}"),
                "error: [name] … `due`, `job`, `log`, `user` … mean `KEYS.due`",
            ),
            (&script("return KEYS.job()"), "error: `KEYS.job(id)` takes 1 value, but gets 0"),
            (&script("return KEYS.job('a', 'b')"), "but gets 2"),
            (&script("KEYS.job('a')"), "this drops it"),
            (&script("local function f() return KEYS.job, KEYS.log(1, 2) end return 1"), ""),
            (&script("-- RETURN Vec<T>\nreturn {}"), "cannot have `T`"),
            (&script("return KEYS.job(false)"), "error: [types]"),
        ],
    );
}

#[test]
fn a_built_key_passes_only_under_cluster_and_with_the_tag_of_a_passed_key() {
    let script = |passed: &str, key| {
        format!(
            "#[script] fn f(&self) {{ \"local key = {key}(redis.call('RANDOMKEY') or '') return {{{passed} redis.call('GET', key)}}\" }}"
        )
    };
    let due = "redis.call('ZCARD', KEYS.due),";
    assert_findings(
        "cluster",
        &[
            (&script(due, "KEYS.job"), ""),
            (&script("", "KEYS.job"), "error: [undeclared_key]"),
            (&script(due, "KEYS.user"), "error: [undeclared_key]"),
            (
                "#[script] fn f(&self, id: &str) { \"return redis.call('DEL', KEYS.user, KEYS.user('b'))\" }",
                "error: [undeclared_key]",
            ),
            (
                "#[script] fn f(&self, id: &str) { \"return redis.call('DEL', KEYS.user, KEYS.due)\" }",
                "error: [cross_slot]",
            ),
        ],
    );
    assert_findings("", &[(&script(due, "KEYS.job"), "warning: [undeclared_key]")]);
}

#[test]
fn a_numbered_header_counts_only_the_methods_own_keys() {
    let script = "#[script] fn f(&self, #[key] a: &str) { \"-- KEYS[1] a\nreturn redis.call('DEL', KEYS[1], KEYS.due)\" }";
    assert_findings("", &[(script, "")]);
}
