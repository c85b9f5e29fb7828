//! The built packages, in an application outside the checkout.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use redis_script_tests::app::{App, cargo, workspace};
use test_servers::{Program, Server};

const PACKAGES: [&str; 4] =
    ["redis-script", "redis-script-macros", "redis-script-analyzer", "redis-script-testkit"];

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

    tests_with_the_kit(&app);
    runs_beside_an_older_redis(&app, &server);
}

const KIT_TEST: &str = r#"
#[scripts::redis_script("vote.lua", crate = scripts)]
fn vote();

#[test]
fn a_user_may_vote_again_after_a_minute() {
    let server = redis_script_testkit::Server::start();
    assert_ne!(server.run(vote(1, 1, 1)).unwrap(), vote::Reply::TooSoon);
    assert_eq!(server.run(vote(1, 1, 1)).unwrap(), vote::Reply::TooSoon);
    server.advance(std::time::Duration::from_secs(61));
    assert_ne!(server.run(vote(1, 1, 1)).unwrap(), vote::Reply::TooSoon);
    assert!(server.trace().to_string().contains("    vote.lua:"));
}
"#;

/// From the packages, and then from a git URL. Both reuse the dependencies that are built already.
fn tests_with_the_kit(packaged: &App) {
    let manifest = std::fs::read_to_string(packaged.folder().join("Cargo.toml")).unwrap();
    let with_kit =
        manifest.replace("[patch", "[dev-dependencies]\nredis-script-testkit = '0'\n[patch");
    packaged.write("Cargo.toml", &with_kit);
    packaged.copy("Cargo.lock", "Cargo.lock");

    let source = format!("git = 'file://{}'", repository(&packaged.target).display());
    let dependencies = format!(
        "scripts = {{ package = 'redis-script', {source} }}\n\
         [dev-dependencies]\nredis-script-testkit = {{ {source} }}\n"
    );
    let from_git = App::new(2024, &dependencies, packaged.target.clone());
    from_git.write("src/main.rs", "");
    // With `--offline`, Cargo does not even clone a folder.
    succeed(
        Command::new(env!("CARGO")).args(["update", "--workspace"]).current_dir(from_git.folder()),
    );

    for app in [packaged, &from_git] {
        app.copy("examples/scripts/vote.lua", "vote.lua");
        app.write("src/main.rs", &format!("fn main() {{}}{KIT_TEST}"));
        assert!(app.cargo(&["test"]).unwrap().contains("ok. 1 passed"));
    }
    packaged.write("Cargo.toml", &manifest);
}

/// A repository of the checkout as it is now. The same files give the same commit, which Cargo has built.
fn repository(target: &Path) -> PathBuf {
    let folder = target.join("repository");
    _ = std::fs::remove_dir_all(&folder);
    succeed(Command::new("git").args(["init", "--quiet"]).arg(&folder));
    for arguments in
        [&["add", "--all"][..], &["commit", "--no-verify", "--no-gpg-sign", "--message=All"]]
    {
        let mut git = Command::new("git");
        git.env("GIT_DIR", folder.join(".git")).current_dir(workspace());
        git.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|it| (it, "2030-01-01T00:00Z")));
        succeed(
            git.args(["-c", "user.name=test", "-c", "user.email=", "--work-tree=."])
                .args(arguments),
        );
    }
    folder
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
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
