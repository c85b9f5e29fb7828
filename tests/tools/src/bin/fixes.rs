//! Measures how many real bug fixes the newest set of checks would have prompted.
//! `CLONES/OWNER/NAME` is your own clone of a project in `data/projects.txt`.
//!
//! - `cargo run --bin fixes -- draw CLONES SEED MOST` prints up to `MOST` commits of each project, to be labelled.
//! - `cargo run --bin fixes -- recall CLONES [PART]` prints what each fix in `data/fixes.txt` removed, and the totals.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use redis_script_tools::fixes::{Fix, History, Project, Verdict};
use redis_script_tools::workspace;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["draw", clones, seed, most] => draw(Path::new(clones), seed, most),
        ["recall", clones] => recall(Path::new(clones), None),
        ["recall", clones, part] => recall(Path::new(clones), Some(part)),
        _ => Err("usage: fixes draw CLONES SEED MOST, or fixes recall CLONES [PART]".into()),
    };
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn data(name: &str) -> Outcome<String> {
    Ok(std::fs::read_to_string(workspace().join("tests/tools/data").join(name))?)
}

fn draw(clones: &Path, seed: &str, most: &str) -> Outcome {
    let (Ok(seed), Ok(most)) = (seed.parse(), most.parse()) else {
        return Err("SEED and MOST are whole numbers".into());
    };
    let mut total = 0;
    for project in Project::all_in(&data("projects.txt")?)? {
        let candidates = History::new(clones, &project).candidates(seed)?;
        total += candidates.len();
        for commit in candidates.iter().take(most) {
            println!("{} {commit}", project.name);
        }
    }
    eprintln!("drawn from {total} commits");
    Ok(())
}

fn recall(clones: &Path, only: Option<&str>) -> Outcome {
    let projects = Project::all_in(&data("projects.txt")?)?;
    let mut parts = BTreeMap::<_, BTreeMap<_, Vec<bool>>>::new();
    let mut unjudged = Vec::new();
    for fix in Fix::all_in(&data("fixes.txt")?)? {
        let project = projects.iter().find(|project| project.name == fix.project);
        let project = project.ok_or(format!("projects.txt does not have {}", fix.project))?;
        if only.is_some_and(|part| part != project.part) {
            continue;
        }
        let (name, mut is_reported) = (format!("{} {}", fix.project, fix.commit), false);
        for finding in fix.removed(&History::new(clones, project))? {
            let verdict = fix.verdict(&finding);
            println!("{verdict:?} in {name} ({}): {}\n", fix.cause, finding.message);
            is_reported |= verdict == Verdict::Reported;
            if verdict == Verdict::Unjudged {
                unjudged.push(format!("{name}: +{0} or -{0}", finding.check));
            }
        }
        parts.entry(&project.part).or_default().entry(fix.cause).or_default().push(is_reported);
    }
    if parts.is_empty() {
        return Err("no fix belongs to that part".into());
    }
    let share = |all: &[bool]| format!("{} of {}", all.iter().filter(|&&it| it).count(), all.len());
    for (part, causes) in parts {
        println!(
            "{part}: {} reported",
            share(&causes.values().flatten().copied().collect::<Vec<_>>())
        );
        for (cause, fixes) in causes {
            println!("  {cause}: {}", share(&fixes));
        }
    }
    unjudged.dedup();
    if unjudged.is_empty() {
        return Ok(());
    }
    Err(format!("read these findings, and judge them in fixes.txt:\n{}", unjudged.join("\n"))
        .into())
}
