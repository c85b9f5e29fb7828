use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::{Fix, History, Project, Verdict};

/// A folder of clones that holds one project.
struct Clones {
    folder: TempDir,
    project: Project,
}

impl Clones {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Project::all_in("owner/name HEAD development").unwrap().remove(0);
        let clones = Self { folder: tempfile::tempdir().unwrap(), project };
        fs::create_dir_all(clones.folder.path().join("owner/name/lua/includes")).unwrap();
        clones.git(&["init"]);
        clones.commit("Start", files);
        clones
    }

    fn git(&self, arguments: &[&str]) -> String {
        let output = Command::new("git")
            .current_dir(self.folder.path().join("owner/name"))
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn commit(&self, subject: &str, files: &[(&str, &str)]) -> String {
        for (name, text) in files {
            fs::write(self.folder.path().join("owner/name/lua").join(name), text).unwrap();
        }
        self.git(&["add", "."]);
        self.git(&["commit", "-m", subject]);
        self.git(&["rev-parse", "HEAD"])[..10].to_owned()
    }

    fn history(&self) -> History<'_> {
        History::new(self.folder.path(), &self.project)
    }

    /// The file, check and verdict of each finding that the last commit removed.
    fn removed(&self, verdicts: &str) -> Vec<(String, &'static str, Verdict)> {
        let fix = Fix::all_in(&format!("owner/name HEAD nil {verdicts}")).unwrap().remove(0);
        let removed = fix.removed(&self.history()).unwrap();
        removed.iter().map(|it| (it.file.clone(), it.check, fix.verdict(it))).collect()
    }
}

const FAULTY: &str = "if redis.call('EXISTS', KEYS[1]) then return 1 end\nreturn 0\n";
const MENDED: &str = "if redis.call('EXISTS', KEYS[1]) == 1 then return 1 end\nreturn 0\n";

#[test]
fn only_small_changes_of_lua_that_say_fix_are_drawn() {
    let clones = Clones::new(&[("a.lua", "return 0\n")]);
    let mut fixes = [
        clones.commit("Fix the reply", &[("a.lua", "return 1\n")]),
        clones.commit("[Bug] Another reply", &[("a.lua", "return 2\n")]),
    ];
    clones.commit("Add a prefix", &[("a.lua", "return 3\n")]);
    clones.commit("Fix the notes", &[("notes.txt", "text\n")]);
    clones.commit("Fix it with a new script", &[("b.lua", "return 0\n")]);
    clones.commit("Fix everything", &[("a.lua", &"-- long\n".repeat(30))]);

    let mut drawn = clones.history().candidates(7).unwrap();
    assert_eq!(drawn, clones.history().candidates(7).unwrap());
    drawn.sort();
    fixes.sort();
    assert_eq!(drawn, fixes);
}

#[test]
fn a_removed_finding_counts_only_once_it_is_judged() {
    let clones = Clones::new(&[("a.lua", FAULTY), ("b.lua", FAULTY)]);
    clones.commit("Fix", &[("a.lua", MENDED), ("b.lua", &format!("-- moved down\n{FAULTY}"))]);
    for (verdicts, verdict) in [
        ("+constant_condition", Verdict::Reported),
        ("-constant_condition", Verdict::Chance),
        ("+types", Verdict::Unjudged),
    ] {
        assert_eq!(clones.removed(verdicts), [("lua/a.lua".into(), "constant_condition", verdict)]);
    }
}

#[test]
fn a_renamed_file_keeps_its_findings() {
    let clones = Clones::new(&[("a.lua", FAULTY)]);
    clones.git(&["mv", "lua/a.lua", "lua/b.lua"]);
    clones.commit("Fix the name", &[]);
    assert_eq!(clones.removed(""), []);
}

#[test]
fn an_included_file_is_checked_in_its_scripts_and_reported_once() {
    let has = |test| {
        format!("local function has() return redis.call('EXISTS', KEYS[1]){test} and 1 or 0 end\n")
    };
    let clones = Clones::new(&[
        ("includes/has.lua", &has("")),
        ("a.lua", "-- $include(has.lua)\nreturn has()\n"),
        ("b.lua", "<%= include_partial \"includes/has.lua\" %>\nreturn has()\n"),
    ]);
    let before = super::findings(&clones.history(), "HEAD").unwrap();
    assert_eq!(before.iter().map(|it| it.check).collect::<Vec<_>>(), ["constant_condition"]);
    clones.commit("Fix", &[("includes/has.lua", &has(" == 1"))]);
    let expected = ("lua/includes/has.lua".into(), "constant_condition", Verdict::Unjudged);
    assert_eq!(clones.removed(""), [expected]);
}

#[test]
fn a_missing_clone_is_named() {
    let (folder, projects) =
        (tempfile::tempdir().unwrap(), Project::all_in("no/such HEAD aside").unwrap());
    let error = History::new(folder.path(), &projects[0]).candidates(1).unwrap_err();
    assert!(error.contains("no/such"), "{error}");
}

#[test]
fn every_listed_fix_has_its_project() {
    let projects = Project::all_in(include_str!("../../data/projects.txt")).unwrap();
    for fix in Fix::all_in(include_str!("../../data/fixes.txt")).unwrap() {
        assert!(projects.iter().any(|it| it.name == fix.project), "{}", fix.project);
        assert!(!fix.cause.starts_with("no:"), "{} is no fix", fix.commit);
    }
}
