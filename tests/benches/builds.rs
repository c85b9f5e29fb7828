//! What the crate adds to an application's build, in CPU time.

use std::fmt::Write;
use std::fs;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use redis_script_tests::app::{App, workspace};
use redis_script_tests::measure::{median, row};

const SCRIPTS: [&str; 3] = ["vote", "check_score", "add_scores"];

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
    let main = format!(
        "{items}fn main() -> redis::RedisResult<()> {{
            let con = &mut redis::Client::open(\"redis://127.0.0.1/\")?.get_connection()?;
            {calls} redis::cmd(\"PING\").exec(con)
        }}"
    );
    app.write("src/main.rs", &main);
}

fn side_by_side(rounds: usize, mut measure: impl FnMut(usize) -> f64) -> [f64; 2] {
    let samples: Vec<_> = (0..rounds).map(|_| [0, 1].map(&mut measure)).collect();
    [0, 1].map(|side| median(samples.iter().map(|sample| sample[side]).collect()))
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let ours = format!("redis-script = {{ path = '{}' }}", workspace().join("runtime").display());
    let apps = [(&*ours, "ours"), ("", "alone")]
        .map(|(dependency, name)| App::new(2024, dependency, folder.path().join(name)));

    let cold = side_by_side(3, |side| {
        _ = fs::remove_dir_all(&apps[side].target);
        write_main(&apps[side], [1, 0][side]);
        cpu_seconds(&apps[side], "build")
    });
    row("Cold debug build with one script", cold, "s");

    // Without its incremental cache, the application is checked whole.
    cpu_seconds(&apps[0], "check");
    let checks = side_by_side(7, |side| {
        _ = fs::remove_dir_all(apps[0].target.join("debug/incremental"));
        write_main(&apps[0], [50, 0][side]);
        cpu_seconds(&apps[0], "check")
    });
    row("`cargo check` with 50 scripts", checks, "s");
}
