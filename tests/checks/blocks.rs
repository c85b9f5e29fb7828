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
        let mut report = script.check(script.load(&path, &files), &script.options);
        script.compare(&mut report, &path, &files, &script.options);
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
        (r#"#[key("{self.a}:due")] fn k(&self);"#, "unlike in `format!` … `<self.field>`"),
        (r#"#[key("<self>")] fn k(&self);"#, "takes a field of `self`"),
        (r#"#[key("<self.a#b>")] fn k(&self);"#, "expected fields and then `>`"),
        ("#[key] fn k(&self);", "expected the key's template"),
    ] {
        assert_findings("", &[(&format!("{key} {users}"), words)]);
    }
    assert_findings("", &[(r#"#[key("a")] fn due(&self);"#, "two keys named `due`")]);
}

#[test]
fn a_habit_from_elsewhere_is_explained() {
    let header = |key| format!("#[script] fn f(&self) {{ \"-- KEYS.k = {key}\nreturn KEYS.k\" }}");
    assert_findings(
        "",
        &[
            (&header("{self.a}:k"), "unlike in `format!` … `{<self.name>}`"),
            (&header("{<self.a>}:{selfish.b}"), ""),
            (r#"#[cfg(test)] #[key("a")] fn due(&self);"#, "which `cfg` holds"),
        ],
    );
    for mark in ["#[redis_script]", "#[redis_script::redis_script(once)]"] {
        let text = findings("", &format!("{mark} fn f(&self) {{ \"return 1\" }}"));
        assert!(text.contains("write `#[script]`"), "{text}");
    }
    assert_findings(r#""queue.lua""#, &[("", "a path belongs on each method")]);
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
    assert_findings(
        "",
        &[(&script(due, "KEYS.job"), "warning: [undeclared_key] … leave out the parentheses")],
    );
}

#[test]
fn a_numbered_header_counts_only_the_methods_own_keys() {
    let script = "#[script] fn f(&self, #[key] a: &str) { \"-- KEYS[1] a\nreturn redis.call('DEL', KEYS[1], KEYS.due)\" }";
    assert_findings("", &[(script, "")]);
}

/// One method for each Lua text.
fn methods(bodies: &[&str]) -> String {
    let method = |(index, lua)| format!("#[script] fn f{index}(&self, id: &str) {{ {lua:?} }}\n");
    bodies.iter().enumerate().map(method).collect()
}

#[test]
fn a_key_has_one_type_in_all_scripts() {
    let (write, read) =
        ("redis.call('HSET', KEYS.job, 'a', 1)", "return redis.call('GET', KEYS.job)");
    let scratch = "redis.call('SADD', KEYS.job, 1) redis.call('DEL', KEYS.job)";
    assert_findings(
        "allow(undeclared_key)",
        &[
            (
                &methods(&[read, write]),
                "[key_type] … is a string here, but a hash in `Queue::f1` … lib.rs:8 … (Queue::f0)",
            ),
            (&methods(&["redis.call('SET', KEYS.job, 1)", write, write]), "(Queue::f0)"),
            (
                &methods(&[write, "local k = KEYS.job(ARGV.id) return redis.call('LLEN', k)"]),
                "is a list here",
            ),
            (&methods(&[write, "return redis.call('LLEN', KEYS.job(ARGV.id) .. ':log')"]), ""),
            (&methods(&[write, "return redis.call('LLEN', KEYS.user)"]), ""),
            (&methods(&[write, "return redis.call('EXPIRE', KEYS.job, 9)"]), ""),
            (&methods(&[write, read, "return redis.call('TYPE', KEYS.job)"]), ""),
            (&methods(&[write, scratch]), ""),
            (&methods(&[write, "return pcall(redis.call, 'GET', KEYS.job)"]), ""),
            (&methods(&[write, &format!("-- allow(key_type)\n{read}")]), ""),
        ],
    );
    assert_findings(
        "checks = 3, deny(key_type)",
        &[(&methods(&[write, read]), "error: [key_type]")],
    );
}

#[test]
fn a_field_is_spelled_one_way_in_all_scripts() {
    let set = |field| format!("redis.call('HSET', KEYS.job, '{field}', 1)");
    let get = |field| format!("return redis.call('HGET', KEYS.job, '{field}')");
    let count = "return redis.call('HINCRBY', KEYS.job, 'atempts', 1)";
    assert_findings(
        "",
        &[
            (
                &methods(&[&set("attempts"), &get("attemps")]),
                "`attemps` is probably the field `attempts` … (Queue::f1)",
            ),
            (&methods(&[&set("run_at"), &get("runAt")]), "[hash_field]"),
            (&methods(&[&set("body"), &get("body"), &set("bdoy")]), "(Queue::f2)"),
            (&methods(&[&set("attempts"), count]), "`atempts` is probably"),
            (&methods(&[&set("body"), &get("owner")]), ""),
            (&methods(&[&set("line1"), &get("line2")]), ""),
            (&methods(&[&set("user_id"), &get("user_ip")]), ""),
            (&methods(&[&set("user_name"), &get("user_nmae")]), "[hash_field]"),
            (&methods(&[&set("ctime"), &get("mtime")]), ""),
            (&methods(&[&set("state"), &get("state"), &set("stats"), &get("stats")]), ""),
            (
                &methods(&[
                    &set("state"),
                    "return redis.call('HMGET', KEYS.job, 'state', 'stats')",
                ]),
                "",
            ),
            (&methods(&[&set("state"), "return redis.call('HGET', KEYS.user, 'stat')"]), ""),
        ],
    );
}

#[test]
fn two_keys_do_not_share_a_template() {
    let copy = r#"#[key("user:{<id>}")] fn admin(id: &str);"#;
    let other = r#"#[key("user:{<to>}")] fn receiver(to: &str);"#;
    assert_findings("", &[(copy, "warning: [same_key] the keys `user` and `admin`"), (other, "")]);
    assert_findings("allow(same_key)", &[(copy, "")]);
}

#[test]
fn a_number_that_lua_may_write_otherwise_is_reported() {
    let script = |ty, value| {
        format!(
            "#[key(\"at:<x>\")] fn at(x: f64);
            #[script] fn f(&self, _n: {ty}) {{ \"local n = ARGV._n return KEYS.{value}\" }}"
        )
    };
    assert_findings(
        "",
        &[
            (&script("u64", "log(tonumber(n))"), "[precision]"),
            (&script("u64", "log(123456789012345678)"), "[precision]"),
            (&script("u32", "log(n * 1000000)"), "[precision]"),
            (&script("u32", "log(n / 2)"), "may have a fraction"),
            (&script("f64", "at(tonumber(n))"), "`1.0`"),
            (&script("u64", "log(n)"), ""),
            (&script("f64", "at(n)"), ""),
            (&script("u32", "log(n + 1)"), ""),
            (&script("u32", "log(redis.call('INCR', KEYS.due))"), ""),
            (&script("u64", "log(string.format('%d', n / 2))"), ""),
        ],
    );
}
