//! Makes the text that is sent. Each feature that changes the user's Lua gives a list of edits.

#[cfg(feature = "project")]
pub(crate) mod counters;
pub(crate) mod names;
#[cfg(feature = "project")]
pub(crate) mod probes;
mod versioned;
mod wrappers;

use crate::load::{Edit, Edited};
use crate::parse::ast::{Chunk, ExprKind};
use crate::{CheckSet, Diagnostic, LineRun, Options, Source, Span, lex, parse};

/// What the server gets for a script or a library.
#[derive(Debug, Default)]
pub struct Sent {
    edited: Edited,
    edits: Vec<Edit>,
    /// It is so far from Lua's limits that one more wrapper surely fits.
    has_room: bool,
    /// If a Rust string spells a line end with `\r`: the text with those line ends put back, which is what is sent.
    with_own_line_ends: Option<String>,
    /// With the option `once`, the SHA-1 that the script would have without it.
    pub body_sha1: Option<String>,
    /// What a library's names end in on the server. With `fixed_names` there is none.
    pub suffix: Option<String>,
}

impl Sent {
    fn new(source: &Source, edits: Vec<Edit>) -> Self {
        let with_own_line_ends = (!source.line_ends.is_empty())
            .then(|| Edited::new(&source.text, edits.iter().chain(&source.line_ends)).text);
        Self {
            edited: Edited::new(&source.text, &edits),
            edits,
            with_own_line_ends,
            ..Self::default()
        }
    }

    /// The text for `EVAL` or `FUNCTION LOAD`.
    #[must_use]
    pub fn text(&self) -> &str {
        self.with_own_line_ends.as_ref().unwrap_or(&self.edited.text)
    }

    /// The hash for `EVALSHA`.
    #[must_use]
    pub fn sha1(&self) -> String {
        sha1(self.text())
    }

    /// The script as `fred` sends it, with its reply in an array. Its lines keep their numbers.
    #[must_use]
    pub fn boxed(&self, source: &Source) -> Option<Self> {
        self.has_room.then(|| {
            let [opening, closing] = wrappers::boxed(&source.text, &self.sha1());
            Self::new(source, [&[opening], &self.edits[..], &[closing]].concat())
        })
    }

    /// The map from the server's line numbers to the files'. It is empty if they are those of one Lua file.
    #[must_use]
    pub fn line_runs<'a>(&self, source: &'a Source) -> Vec<LineRun<'a>> {
        self.edited.line_runs(source)
    }
}

/// How the added code is written. It shares Lua's limits, such as 200 locals, with the user's.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Usual,
    /// For Lua that leaves no room for the usual one.
    Tight,
}

/// `names` are the edits for its names. It may parse, and so needs a large stack.
pub(crate) fn script(
    source: &Source,
    chunk: &Chunk<'_>,
    names: &[Edit],
    options: &Options,
    found: &mut Vec<Diagnostic>,
) -> Sent {
    let (plain, has_room) = (with_names(source, chunk, names, found), !chunk.is_near_a_limit);
    let Some(lifetime) = options.once else { return Sent { has_room, ..plain } };
    let edits = |layout| [&wrappers::once(&source.text, chunk, lifetime, layout), names].concat();
    let sent = within_limits(source, chunk, edits, "`once` puts the script in a function", found);
    Sent { body_sha1: Some(plain.sha1()), has_room, ..sent }
}

/// `name` is the `shop` of `#!lua name=shop`. It may parse, and so needs a large stack.
pub(crate) fn library(
    source: &Source,
    chunk: &Chunk<'_>,
    name: Span,
    names: &[Edit],
    options: &Options,
    found: &mut Vec<Diagnostic>,
) -> Sent {
    let plain = with_names(source, chunk, names, found);
    if options.fixed_names {
        return plain;
    }
    let suffix = versioned::suffix(plain.text(), chunk);
    let edits =
        |layout| [names, &versioned::edits(&source.text, chunk, name, &suffix, layout)].concat();
    let why = "without `fixed_names`, each `register_function` is wrapped in a call";
    let sent = within_limits(source, chunk, edits, why, found);
    Sent { suffix: Some(suffix), ..sent }
}

fn with_names(
    source: &Source,
    chunk: &Chunk<'_>,
    names: &[Edit],
    found: &mut Vec<Diagnostic>,
) -> Sent {
    if names.is_empty() {
        return Sent::new(source, Vec::new());
    }
    within_limits(source, chunk, |_| names.to_vec(), "its names need locals", found)
}

/// The text in the first layout that the server can load. If none fits Lua's limits, that is reported, with
/// `why` as the reason for the added code.
fn within_limits(
    source: &Source,
    chunk: &Chunk<'_>,
    edits: impl Fn(Layout) -> Vec<Edit>,
    why: &str,
    found: &mut Vec<Diagnostic>,
) -> Sent {
    let usual = Sent::new(source, edits(Layout::Usual));
    if !chunk.is_near_a_limit {
        return usual;
    }
    let Edited { text, .. } = &usual.edited;
    let Err(errors) = parse::chunk(text, &lex::lex(text)) else { return usual };
    let tight = Sent::new(source, edits(Layout::Tight));
    if is_sound(&tight.edited) {
        return tight;
    }
    found.extend(errors.into_iter().map(|mut error| {
        for (span, _) in &mut error.labels {
            let rest = Span::new(span.start, text.len());
            let next = usual.edited.next_in_source(rest).unwrap_or(source.text.len());
            *span = usual.edited.in_source(*span).unwrap_or(Span::new(next, next));
        }
        error.note(format!("the Lua alone is within the limit, but {why}")).in_set(CheckSet::Third)
    }));
    usual
}

/// Whether the server can load the edited text, and no variable of the user's hides a global that the added code needs.
fn is_sound(edited: &Edited) -> bool {
    let is_added = |span| edited.in_source(span).is_none();
    parse::chunk(&edited.text, &lex::lex(&edited.text)).is_ok_and(|chunk| {
        chunk.exprs.iter().all(|expr| match expr.kind {
            ExprKind::Local(variable) if is_added(expr.span) => is_added(chunk[variable].span),
            _ => true,
        })
    })
}

fn sha1(text: &str) -> String {
    sha1_smol::Sha1::from(text).digest().to_string()
}

/// One of our own Lua files as it is sent: without its comments, blank lines and indentation.
fn code_lines(lua: &str) -> impl Iterator<Item = &str> {
    lua.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("--"))
}

/// Where the Lua starts: on line 2 if there is a shebang.
fn below_shebang(text: &str) -> usize {
    text.split_inclusive('\n').next().filter(|line| line.starts_with("#!")).map_or(0, str::len)
}
