//! Recognises a script by the text that a client sends.
//!
//! The macro leaves nothing behind for this. The declarations are read from the workspace's sources,
//! as the command line reads them, and each is checked only when a text arrives that could be its own.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use redis_script_analyzer::contract::{Contract, Form, PerTable, Table};
use redis_script_analyzer::project::{
    Files, FoundDeclaration, HERE, Probed, Reports, declarations_in, is_lua, is_rust, walk,
    with_probes, workspace_root,
};
use redis_script_analyzer::{Report, Sent, canonical, guarded};

use crate::hits;
use crate::lock::lock;

/// A declared script or library, in one of the forms in which it is sent.
#[derive(Debug)]
pub(crate) struct Script {
    /// Its name in Rust, or its file's if it has no declaration.
    pub(crate) name: String,
    /// The hash that clients know it by.
    pub(crate) sha1: String,
    /// `None` if it has no room for probes.
    pub(crate) probed: Option<Probed>,
    /// The `file:line` of each probe.
    pub(crate) places: Vec<String>,
    pub(crate) shape: Shape,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Script(PerTable<Labels>),
    Library { suffix: Option<String>, functions: Vec<(String, PerTable<Labels>)> },
}

/// The names of the keys, or of the arguments.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    pub(crate) single: Vec<String>,
    /// The list that takes all the rest.
    pub(crate) list: Option<String>,
    /// How many at the end the script never sees. They serve `once` and `KEYS.job(id)`.
    pub(crate) hidden: usize,
}

/// The script whose text this is.
pub(crate) fn by_text(text: &[u8]) -> Option<Arc<Script>> {
    let sha1 = sha1(text);
    if let Some(known) = lock(&SEEN).get(&sha1) {
        return known.clone();
    }
    let text = str::from_utf8(text).ok()?;
    let script = guarded(|| search(text)).ok().flatten().map(Arc::new);
    if script.is_none() {
        hits::note_unknown(&sha1);
    }
    lock(&SEEN).entry(sha1).or_insert(script).clone()
}

/// The script with this hash. Every script passes `by_text` before a server has it, so the cache is enough.
pub(crate) fn by_hash(sha1: &[u8]) -> Option<Arc<Script>> {
    lock(&SEEN).get(&String::from_utf8_lossy(sha1).to_lowercase())?.clone()
}

pub(crate) fn sha1(text: &[u8]) -> String {
    sha1_smol::Sha1::from(text).digest().to_string()
}

/// Reads the sources now, so that no client with a timeout has to wait for that.
pub(crate) fn read_sources() {
    for candidates in SOURCES {
        LazyLock::force(candidates);
    }
}

/// For a process that is no test, and so has no package of its own.
pub(crate) fn look_in_working_folder() {
    PACKAGE.get_or_init(|| HERE.clone());
}

static SEEN: LazyLock<Mutex<HashMap<String, Option<Arc<Script>>>>> = LazyLock::new(Mutex::default);

static PACKAGE: OnceLock<PathBuf> = OnceLock::new();

/// The folder of the package under test.
fn package() -> &'static Path {
    PACKAGE.get_or_init(|| {
        env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| HERE.clone(), |it| canonical(it.as_ref()))
    })
}

/// The files of its workspace.
static PATHS: LazyLock<BTreeSet<PathBuf>> = LazyLock::new(|| {
    let files = Files::on_disk();
    let workspace = workspace_root(package(), &files);
    // A test that is run outside its package may be anywhere, even at the top of a disk.
    if workspace.is_none() && hits::reports() != Reports::Coverage {
        return BTreeSet::new();
    }
    let folders = workspace.as_deref().filter(|it| *it != package()).into_iter().chain([package()]);
    folders.flat_map(|folder| walk(folder, &files)).flatten().collect()
});

/// In the order in which they are searched.
static SOURCES: [&LazyLock<Vec<Candidate>>; 3] = [&IN_PACKAGE, &ELSEWHERE, &LUA_FILES];
static IN_PACKAGE: LazyLock<Vec<Candidate>> =
    LazyLock::new(|| candidates(|path| is_rust(path) && path.starts_with(package())));
static ELSEWHERE: LazyLock<Vec<Candidate>> =
    LazyLock::new(|| candidates(|path| is_rust(path) && !path.starts_with(package())));
static LUA_FILES: LazyLock<Vec<Candidate>> = LazyLock::new(|| candidates(is_lua));

struct Candidate {
    declaration: FoundDeclaration,
    /// Words of its Lua that every sent form of it has too.
    words: Vec<String>,
}

fn candidates(is_wanted: fn(&Path) -> bool) -> Vec<Candidate> {
    let files = Files::on_disk();
    let read = |path: &PathBuf| {
        if is_lua(path) {
            return vec![FoundDeclaration::of_file(path)];
        }
        guarded(|| declarations_in(path, &files)).unwrap_or_default()
    };
    let candidate = |declaration: FoundDeclaration| {
        let lua = declaration.meaning.as_ref()?.load(&declaration.at.path, &files);
        Some(Candidate { words: lasting_words(&lua.source.text), declaration })
    };
    PATHS.iter().filter(|path| is_wanted(path)).flat_map(read).filter_map(candidate).collect()
}

/// Plain words, which no edit replaces as it does `KEYS.name`. They are taken from the end, because
/// many scripts start with the same includes.
fn lasting_words(lua: &str) -> Vec<String> {
    let is_lasting = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let words = lua.rsplit([' ', '\n', '(', ')', ',']).filter(is_lasting);
    words.take(500).map(str::to_owned).collect()
}

fn search(text: &str) -> Option<Script> {
    SOURCES.into_iter().find_map(|candidates| {
        let could_be = |it: &&Candidate| it.words.iter().all(|word| text.contains(word));
        let mut matches = candidates.iter().filter(could_be).filter_map(|it| it.if_sent_as(text));
        let mut script = matches.next()?;
        // The server cannot tell two declarations of one text apart, and nor can we.
        for other in matches {
            if script.name.split(" or ").all(|name| name != other.name) {
                script.name = format!("{} or {}", script.name, other.name);
            }
        }
        Some(script)
    })
}

impl Candidate {
    fn if_sent_as(&self, text: &str) -> Option<Script> {
        let FoundDeclaration { name, at, meaning, .. } = &self.declaration;
        let meaning = meaning.as_ref()?;
        let report = meaning.check(meaning.load(&at.path, &Files::on_disk()), &meaning.options);
        // Lua that does not parse has no text.
        if report.sent.text().is_empty() {
            return None;
        }
        let boxed = report.sent.boxed(&report.source);
        // Another language sends a file as it is, and to Lua all line ends are the same.
        let is_it = |sent: &&Sent| sent.text() == text || sent.text() == text.replace("\r\n", "\n");
        let sent = [&report.sent].into_iter().chain(&boxed).find(is_it)?;
        Some(Script::new(name.clone(), sha1(text.as_bytes()), &report, sent))
    }
}

impl Script {
    /// The declared function that the server knows by this name, in any letter case.
    pub(crate) fn function(&self, loaded_name: &[u8]) -> Option<&(String, PerTable<Labels>)> {
        let Shape::Library { suffix, functions } = &self.shape else { return None };
        let name = loaded_name.strip_suffix(suffix.as_deref().unwrap_or_default().as_bytes())?;
        functions.iter().find(|(own, _)| own.as_bytes().eq_ignore_ascii_case(name))
    }

    fn new(name: String, sha1: String, report: &Report, sent: &Sent) -> Self {
        let shape = if let Some(library) = &report.library {
            let functions =
                library.functions.iter().map(|it| (it.name.clone(), labels(&it.contract)));
            Shape::Library { suffix: sent.suffix.clone(), functions: functions.collect() }
        } else if let Some(contract) = &report.contract {
            let mut labels = labels(contract);
            labels.keys.hidden = usize::from(report.sent.body_sha1.is_some());
            labels.argv.hidden =
                labels.keys.hidden + contract.block.as_ref().map_or(0, |it| it.hidden.len());
            Shape::Script(labels)
        } else {
            Shape::Script(PerTable::default())
        };
        // Where the counters do not fit, the trace still may.
        let probed = [hits::reports(), Reports::Commands]
            .into_iter()
            .find_map(|reports| with_probes(sent, &report.source, reports));
        let place = |span: &Option<_>| match span.map(|span| report.source.position(span)) {
            Some((file, line, _)) => format!("{file}:{line}"),
            None => "once".to_owned(),
        };
        let places = probed.iter().flat_map(|it| &it.places).map(place).collect();
        Self { name, sha1, probed, places, shape }
    }
}

fn labels(contract: &Contract) -> PerTable<Labels> {
    let of = |table: &Table| {
        let single = table.entries.iter().filter(|entry| entry.form != Form::List);
        let single = single.map(|entry| entry.name.clone()).collect();
        Labels { single, list: table.list().map(|entry| entry.name.clone()), hidden: 0 }
    };
    PerTable { keys: of(&contract.tables.keys), argv: of(&contract.tables.argv) }
}
