//! The built packages, in an application outside the checkout.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use redis_script_tests::app::{App, cargo, workspace};
use test_servers::{Program, Server};

const PACKAGES: [&str; 3] = ["redis-script", "redis-script-macros", "redis-script-analyzer"];

const MAIN: &str = r#"
#[scripts::redis_script("vote.lua", cluster, crate = scripts)]
fn vote();

fn main() -> redis::RedisResult<()> {
    let mut con = redis::Client::open(std::env::args().nth(1).unwrap())?.get_connection()?;
    print!("{:?}", vote(1000, 1, 2).invoke(&mut con)?);
    Ok(())
}
"#;

/// Its dependency is renamed, and its edition is the older one.
fn app_from_packages() -> App {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside");
    let selection = PACKAGES.iter().flat_map(|&name| ["--package", name]);
    let package = ["package", "--allow-dirty", "--no-verify", "--exclude-lockfile"]
        .into_iter()
        .chain(selection);
    cargo(workspace(), &target, &package.collect::<Vec<_>>()).unwrap();

    let folder = |name| format!("{name}-{}", env!("CARGO_PKG_VERSION"));
    let mut dependencies =
        "scripts = { package = 'redis-script', version = '0' }\n[patch.crates-io]\n".to_owned();
    for name in PACKAGES {
        writeln!(dependencies, "{name} = {{ path = '{}' }}", folder(name)).unwrap();
    }
    let app = App::new(2021, &dependencies, target);
    for name in PACKAGES {
        let archive = app.target.join(format!("package/{}.crate", folder(name)));
        assert!(
            Command::new("tar")
                .arg("-xzmf")
                .arg(archive)
                .current_dir(app.folder())
                .status()
                .unwrap()
                .success()
        );
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            assert!(app.folder().join(folder(name)).join(file).is_file(), "{name} lacks {file}");
        }
    }
    app
}

#[test]
fn the_packages_run_the_vote_and_rebuild_when_lua_or_options_change() {
    let (app, server) = (app_from_packages(), Server::start(&Program::newest()));
    let run = || {
        server.run::<()>("FLUSHALL");
        app.cargo(&["run", "--", &server.url()])
    };
    app.write("src/main.rs", MAIN);
    assert!(run().unwrap_err().contains("vote.lua"));
    app.copy("examples/scripts/vote.lua", "vote.lua");
    assert_eq!(run().unwrap(), "Counted { total: 2 }");

    app.write("part.lua", "return {200, 7}");
    let vote = std::fs::read_to_string(app.folder().join("vote.lua")).unwrap();
    app.write("vote.lua", &vote.replace("return {200, total}", "--- @include 'part'"));
    assert_eq!(run().unwrap(), "Counted { total: 7 }");
    app.write("part.lua", "\nreturn {200, totl}");
    assert!(run().unwrap_err().contains("part.lua:2:14"));
    app.write("part.lua", "return 500");
    assert_eq!(run().unwrap(), "TooSoon");

    let manifest = std::fs::read_to_string(app.folder().join("Cargo.toml")).unwrap();
    let with_table = |table: &str| app.write("Cargo.toml", &format!("{manifest}{table}"));
    app.write("part.lua", "return 500, 1");
    assert_eq!(run().unwrap(), "TooSoon");
    // The packaged crates lie inside this workspace, and its table must not reach their scripts.
    with_table(
        "[workspace.metadata.redis-script]\ndeny = ['warnings', 'aliased_key']\nredis = '6.2'\n",
    );
    let errors = run().unwrap_err();
    assert!(
        errors.contains("error: [lossy_reply]") && errors.contains("compile `app`"),
        "{errors}"
    );
    with_table("[package.metadata.redis-script]\nclutser = true\n");
    assert!(run().unwrap_err().contains("Cargo.toml`: `clutser`"));
    with_table("");

    a_later_set_fails_no_build_until_it_is_asked_for(&app);

    app.write("src/main.rs", &MAIN.replace("invoke(&mut con)?", "invoke_async(&mut con)"));
    assert!(run().unwrap_err().contains("`invoke_async` needs redis-script's feature `aio`"));
    app.write("src/main.rs", &MAIN.replace("cluster,", "once,"));
    assert!(run().unwrap_err().contains("the option `once` needs redis-script's feature `once`"));

    runs_beside_an_older_redis(&app, &server);
}

const OLDER_MAIN: &str = r#"
use scripts::client::{AsyncTransport, Transport};

scripts::redis_client!(Own = redis, aio);

#[scripts::redis_script(crate = scripts)]
fn count(#[key] counter: &str) -> u64 {
    "return redis.call('INCR', KEYS[1])"
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let client = redis::Client::open(std::env::args().nth(1).unwrap())?;
    Own(&mut client.get_connection()?).run(count("n"))?;
    print!("{}", Own(&mut client.get_multiplexed_async_connection().await?).run_async(count("n")).await?);
    Ok(())
}
"#;

/// With no `redis` 1.x in the manifest, and none of this crate's features.
fn runs_beside_an_older_redis(app: &App, server: &Server) {
    let older = "redis = { version = '0.27', default-features = false, features = ['tokio-comp'] }\n\
                 tokio = { version = '1', features = ['macros'] }\n#";
    let manifest = std::fs::read_to_string(app.folder().join("Cargo.toml")).unwrap();
    app.write("Cargo.toml", &manifest.replacen("redis = ", older, 1));
    app.copy("Cargo.lock", "Cargo.lock");
    app.write("src/main.rs", OLDER_MAIN);
    assert_eq!(app.cargo(&["run", "--", &server.url()]).unwrap(), "2");
}

fn a_later_set_fails_no_build_until_it_is_asked_for(app: &App) {
    let build = |lints: &str, options: &str| {
        let script = "\"return redis.call('EXPIRE', KEYS[1], 1.5)\"";
        let declaration = format!(
            "#[scripts::redis_script(crate = scripts, {options})] fn f(#[key] k: u8) {{ {script} }}"
        );
        app.write("src/main.rs", &format!("{lints} {declaration} fn main() {{ _ = f(1); }}"));
        app.cargo(&["rustc", "--", "-D", "warnings"])
    };
    for lints in ["", "#![deny(warnings, deprecated)]", "#![forbid(warnings)]"] {
        build(lints, "deny(warnings, operand)").unwrap();
    }
    assert!(build("", "checks = 2").unwrap_err().contains("error: [operand]"));
    let errors = build("", "checks = 2, warn(operand)").unwrap_err();
    assert!(
        errors.contains("error: use of deprecated") && errors.contains("[operand]"),
        "{errors}"
    );
}
