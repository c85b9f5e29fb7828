//! The edits that make a script report its commands, for the test kit's trace. `counters` has those for coverage.
//!
//! They are made to the finished text, so they work the same with every other feature. A probe goes
//! around a call and never in its place: `reply(redis.call(command(7, 'GET', key)))`. So an error is
//! still raised by the user's own line.

use std::collections::{HashMap, HashSet};

use super::counters::{self, Counters};
use super::{Sent, below_shebang, code_lines, sha1};
use crate::lex::{Lexed, lex};
use crate::load::{Edit, Edited};
use crate::parse::ast::{Chunk, ExprId, ExprKind, StmtKind, VarId};
use crate::{Span, parse};

/// A sent text with probes. It behaves as that text does, and every line keeps its number.
#[derive(Debug)]
pub struct Probed {
    /// What the server gets in place of the sent text.
    pub text: String,
    /// Its hash.
    pub sha1: String,
    /// Where each probe's call is. They are numbered from 1. The wrapper of `once` is in no file.
    pub places: Vec<Option<Span>>,
    /// The script uses `redis.call` in a way that no probe sees, as by passing it to a function.
    pub may_miss_commands: bool,
    /// They are empty unless coverage is measured.
    pub counters: Counters,
}

/// What the probes report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reports {
    /// Each command and its reply, for the trace.
    Commands,
    /// Each line and branch that runs.
    Coverage,
    /// Both of these.
    Both,
}

/// The sent text with LF for every line end, which is all the same to Lua.
pub(crate) fn unprobed(sent: &Sent) -> &str {
    &sent.edited.text
}

/// `None` if the probes would pass one of Lua's limits. `lexed` is [`unprobed`]. It needs a large stack.
pub(crate) fn probed(
    sent: &Sent,
    lexed: &Lexed,
    is_library: bool,
    reports: Reports,
) -> Option<Probed> {
    let text = unprobed(sent);
    let chunk = parse::chunk(text, lexed).ok()?;
    let aliases = Aliases::of(&chunk);
    let mut probe = String::from("__probe");
    while text.contains(&probe) {
        probe.push('_');
    }

    let (counters, mut openings) = match reports {
        Reports::Commands => Default::default(),
        Reports::Coverage | Reports::Both => counters::edits(&sent.edited, &chunk, lexed, &probe),
    };
    let prelude = prelude(&probe, &counters, is_library, reports);
    openings.insert(0, Edit::insert(below_shebang(text), prelude));
    let mut closings = Vec::new();
    let mut surround = |span: Span, opening: String, closing: &str| {
        openings.push(Edit::insert(span.start, opening));
        closings.push(Edit::insert(span.end, closing));
    };

    let (mut places, mut followed) = (Vec::new(), aliases.values_of_commands());
    // A call comes after those inside it, so in reverse the outer of two probes at one place opens first.
    for expr in chunk.exprs.iter().rev().filter(|_| reports != Reports::Coverage) {
        let Some((function, words, after)) = aliases.command_call(&expr.kind) else { continue };
        let (Some(&first), Some(&last)) = (words.first(), words.last()) else { continue };
        let words = chunk[first].span.to(chunk[last].span);
        // As in `redis.call 'TIME'`.
        let (open, close) = if words.end == expr.span.end { ("(", "))") } else { ("", ")") };
        surround(expr.span, format!(" {probe}.{after}("), ")");
        places.push(sent.edited.in_source(expr.span));
        surround(words, format!("{open}{probe}.command({}, ", places.len()), close);
        followed.insert(function);
    }
    for span in registrations(&aliases, &sent.edited).filter(|_| is_library) {
        surround(span, format!(" {probe}.register("), ")");
    }

    // In `f(a)f(b)` one probe closes where the next one opens.
    let text = Edited::new(text, closings.iter().chain(&openings)).text;
    parse::chunk(&text, &lex(&text)).ok()?;
    let is_missed = |id: ExprId| !followed.contains(&id) && aliases.may_be_command(id);
    let may_miss_commands = (0..chunk.exprs.len()).map(ExprId).any(is_missed);
    Some(Probed { sha1: sha1(&text), text, places, may_miss_commands, counters })
}

/// The Lua that defines the table `probe`, on one line.
fn prelude(probe: &str, counters: &Counters, is_library: bool, reports: Reports) -> String {
    let mut lines: Vec<_> = code_lines(include_str!("probes.lua")).collect();
    if reports != Reports::Commands {
        lines.extend(code_lines(include_str!("counters.lua")));
    }
    lines.push(if is_library { "; " } else { "$PROBE.start(); " });
    let prelude = lines.join(" ").replace("$PROBE", probe).replace("$ID", &counters.id);
    prelude.replace("$IS_LIBRARY", &is_library.to_string())
}

/// Each `redis.register_function` of the user's, with any call that `versioned` has put around it.
fn registrations<'a>(aliases: &'a Aliases<'_>, sent: &'a Edited) -> impl Iterator<Item = Span> {
    let chunk = aliases.chunk;
    let is_added = |at| sent.in_source(Span::new(at, at)).is_none();
    let is_users = move |&id: &ExprId| {
        matches!(chunk[id].kind, ExprKind::Index(table, _) if aliases.is_redis(table, 0))
            && !is_added(chunk[id].span.start)
    };
    chunk.members_named("register_function").filter(is_users).map(move |id| {
        let around = chunk.exprs.iter().find(|expr| {
            matches!(&expr.kind, ExprKind::Call(call) if call.args == [id])
                && is_added(expr.span.end - 1)
        });
        around.unwrap_or(&chunk[id]).span
    })
}

/// Sees through locals such as `local call = redis.call` and `local r = redis`.
struct Aliases<'a> {
    chunk: &'a Chunk<'a>,
    /// All that is ever assigned to each variable that `local` declares. `None` is one of a call's results.
    values: HashMap<VarId, Vec<Option<ExprId>>>,
}

/// How many aliases in a row are followed. It also ends a cycle such as `a, b = b, a`.
const LONGEST_CHAIN: usize = 4;

impl<'a> Aliases<'a> {
    fn of(chunk: &'a Chunk<'a>) -> Self {
        let mut values = HashMap::<_, Vec<_>>::new();
        let mut declared = HashSet::<VarId>::new();
        for statement in &chunk.statements {
            let (variables, given): (Vec<_>, _) = match &statement.kind {
                StmtKind::Local(variables, given) => {
                    declared.extend(variables);
                    (variables.iter().copied().map(Some).collect(), given)
                }
                StmtKind::Assign(targets, given) => {
                    (targets.iter().map(|&it| chunk.variable(it)).collect(), given)
                }
                _ => continue,
            };
            let has_more = given.last().is_some_and(|&last| chunk.is_multiple(last));
            let given = given
                .iter()
                .copied()
                .map(Some)
                .chain(std::iter::repeat(None).take_while(|_| has_more));
            for (variable, value) in variables.into_iter().zip(given) {
                variable.inspect(|&variable| values.entry(variable).or_default().push(value));
            }
        }
        values.retain(|variable, _| declared.contains(variable));
        Self { chunk, values }
    }

    /// If this calls a command: the function, the command's words, and the probe for what it returns.
    fn command_call<'k>(
        &self,
        kind: &'k ExprKind<'_>,
    ) -> Option<(ExprId, &'k [ExprId], &'static str)> {
        let ExprKind::Call(call) = kind else { return None };
        let (function, words, after) = match (self.chunk.kind(call.callee), &call.args[..]) {
            (ExprKind::Global("pcall"), [function, words @ ..]) => (*function, words, "caught"),
            (_, words) => (call.callee, words, "reply"),
        };
        let is_one = call.method.is_none() && self.is_command(function, 0);
        is_one.then(|| (self.chunk.bare(function), words, after))
    }

    /// The `redis.call` of each `local call = redis.call`.
    fn values_of_commands(&self) -> HashSet<ExprId> {
        let is_alias = |&(&variable, _): &(&VarId, _)| self.always(variable, 0, Self::is_command);
        let values = self.values.iter().filter(is_alias).flat_map(|(_, values)| values);
        values.flatten().map(|&value| self.chunk.bare(value)).collect()
    }

    fn is_command(&self, id: ExprId, depth: usize) -> bool {
        match *self.chunk.kind(id) {
            ExprKind::Index(table, key) => self.names_a_call(key) && self.is_redis(table, 0),
            ExprKind::Local(variable) => self.always(variable, depth, Self::is_command),
            _ => false,
        }
    }

    /// Also true of `anything.call` and `redis[name]`.
    fn may_be_command(&self, id: ExprId) -> bool {
        let is_computed = |key| self.chunk.string(key).is_none();
        !self.chunk[id].is_target
            && match self.chunk[id].kind {
                ExprKind::Index(table, key) => {
                    self.names_a_call(key) || (is_computed(key) && self.is_redis(table, 0))
                }
                ExprKind::Local(_) => self.is_command(id, 0),
                _ => false,
            }
    }

    fn names_a_call(&self, key: ExprId) -> bool {
        matches!(self.chunk.string(key), Some(b"call" | b"pcall"))
    }

    fn is_redis(&self, id: ExprId, depth: usize) -> bool {
        match *self.chunk.kind(id) {
            ExprKind::Global(name) => name == "redis" || name == "server",
            ExprKind::Local(variable) => self.always(variable, depth, Self::is_redis),
            _ => false,
        }
    }

    /// Whether every value of the variable passes `test`.
    fn always(
        &self,
        variable: VarId,
        depth: usize,
        test: fn(&Self, ExprId, usize) -> bool,
    ) -> bool {
        let passes = |value: &Option<_>| value.is_some_and(|value| test(self, value, depth + 1));
        depth < LONGEST_CHAIN
            && self.values.get(&variable).is_some_and(|all| all.iter().all(passes))
    }
}
