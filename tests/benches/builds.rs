//! What the crate adds to an application's build, in CPU time. With `-- library`, only those rows.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use redis_script_tests::app::{App, workspace};
use redis_script_tests::measure::{median, row};

const SCRIPTS: [&str; 3] = ["vote", "check_score", "add_scores"];

const TOKIO_AND_SERDE: &str = "tokio = { version = '1', features = ['macros', 'rt-multi-thread'] }
serde = { version = '1', features = ['derive'] }
[features]
default = ['redis/tokio-comp']";

const BANNER: &str = "The text of the large library.";

const FUNCTION: &str = "
-- KEYS[1] tally = NAME:<id: u64>
-- ARGV[1] step: u32
-- RETURN Counted = {200, <total: u64>}
-- RETURN Full = 500
redis.register_function('NAME', function(keys, args)
    if tonumber(redis.call('GET', keys[1]) or 0) > 100 then return 500 end
    local total = add(keys[1], args[1])
    redis.call('EXPIRE', keys[1], 60)
    return {200, total}
end)
";

#[expect(clippy::cast_precision_loss, reason = "milliseconds of one run")]
fn cpu_seconds(app: &App, command: &str) -> f64 {
    let used = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
        (usage.user_time() + usage.system_time()).num_milliseconds() as f64 / 1e3
    };
    let before = used();
    app.cargo(&[command]).unwrap();
    used() - before
}

/// An application that declares and calls this many of the examples' scripts.
fn write_main(app: &App, scripts: usize) {
    let (mut items, mut calls) = (String::new(), String::new());
    for (index, script) in SCRIPTS.iter().cycle().take(scripts).enumerate() {
        app.copy(&format!("examples/scripts/{script}.lua"), &format!("{index}.lua"));
        writeln!(items, "#[redis_script::redis_script(\"{index}.lua\")] fn f{index}();").unwrap();
        let arguments = ["1, 2, 3", "\"k\", 1", "\"k\", None, [(1.0, \"a\")]"][index % 3];
        writeln!(calls, "_ = f{index}({arguments}).invoke(con)?;").unwrap();
    }
    write_program(app, &items, &calls);
}

fn write_program(app: &App, items: &str, calls: &str) {
    let main = format!(
        "{items}fn main() -> redis::RedisResult<()> {{
            let con = &mut redis::Client::open(\"redis://127.0.0.1/\")?.get_connection()?;
            {calls} redis::cmd(\"PING\").exec(con)
        }}"
    );
    app.write("src/main.rs", &main);
}

/// An application with a library of 60 functions, of which it declares and calls so many.
fn write_library_main(app: &App, [declared, called]: [usize; 2]) {
    let mut library = format!(
        "#!lua name=large\n-- {BANNER}\nlocal function add(key, n) return redis.call('INCRBY', key, n) end\n"
    );
    let (mut items, mut calls) = (String::new(), String::new());
    for index in 0..60 {
        library += &FUNCTION.replace("NAME", &format!("f{index}"));
        if index < declared {
            writeln!(items, "pub fn f{index}();").unwrap();
        }
        if index < called {
            writeln!(calls, "_ = large::f{index}(1, 2).invoke(con)?;").unwrap();
        }
    }
    app.write("large.lua", &library);
    write_program(
        app,
        &format!("#[redis_script::redis_script(\"large.lua\")] mod large {{ {items} }}"),
        &calls,
    );
}

fn library(app: &App) {
    let build = |functions| {
        _ = fs::remove_dir_all(app.target.join("debug/incremental"));
        write_library_main(app, functions);
        cpu_seconds(app, "build")
    };
    let copies = [[60, 60], [1, 1]].map(|functions| {
        build(functions);
        let binary = fs::read(app.target.join("debug/app")).unwrap();
        let found = binary.windows(BANNER.len()).filter(|part| *part == BANNER.as_bytes());
        found.map(|_| 1.0).sum()
    });
    row("Copies of a library in the binary, with 60 functions called", copies, "");
    for (measure, functions) in [("declared", [60, 1]), ("declared and called", [60, 60])] {
        let builds = side_by_side(5, |side| build([functions, [1, 1]][side]));
        row(&format!("Debug build with a library's 60 functions {measure}"), builds, "s");
    }
}

fn side_by_side(rounds: usize, mut measure: impl FnMut(usize) -> f64) -> [f64; 2] {
    let samples: Vec<_> = (0..rounds).map(|_| [0, 1].map(&mut measure)).collect();
    [0, 1].map(|side| median(samples.iter().map(|sample| sample[side]).collect()))
}

/// An application with this crate, and one without. Both have `redis` and these dependencies.
fn with_and_without(dependencies: &str, folder: &Path) -> [App; 2] {
    let ours = format!("redis-script = {{ path = '{}' }}", workspace().join("runtime").display());
    [(&*ours, "with"), ("", "without")].map(|(dependency, name)| {
        App::new(2024, &format!("{dependency}\n{dependencies}"), folder.join(name))
    })
}

fn cold_builds(apps: &[App; 2]) -> [f64; 2] {
    side_by_side(3, |side| {
        _ = fs::remove_dir_all(&apps[side].target);
        write_main(&apps[side], [1, 0][side]);
        cpu_seconds(&apps[side], "build")
    })
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let apps = with_and_without("", folder.path());

    library(&apps[0]);
    if std::env::args().any(|argument| argument == "library") {
        return;
    }

    let typical = with_and_without(TOKIO_AND_SERDE, folder.path());
    row("Cold debug build with one script, tokio and serde", cold_builds(&typical), "s");
    row("Cold debug build with one script", cold_builds(&apps), "s");

    // Without its incremental cache, the application is checked whole.
    cpu_seconds(&apps[0], "check");
    let checks = side_by_side(7, |side| {
        _ = fs::remove_dir_all(apps[0].target.join("debug/incremental"));
        write_main(&apps[0], [50, 0][side]);
        cpu_seconds(&apps[0], "check")
    });
    row("`cargo check` with 50 scripts", checks, "s");
}
