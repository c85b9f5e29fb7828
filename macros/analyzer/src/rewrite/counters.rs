//! The edits that make a script count its lines and branches, for `redis-script coverage`.
//!
//! A counter goes before a statement or an operand and never around it, so values, tail calls and the
//! lines of errors stay as they are: `a or b` becomes `a or not (count) or b`.

use super::sha1;
use crate::Span;
use crate::lex::{Lexed, LuaToken};
use crate::load::{Edit, Edited};
use crate::parse::ast::{Binary, Chunk, ExprKind, Loop, LoopKind, Stmt, StmtKind};

/// Every hit logs the id, so it is short.
const ID_DIGITS: usize = 12;

/// What a counter counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counted {
    /// A statement begins, or the condition of an `elseif` or an `until`.
    Statement,
    /// The condition of this `if` or `elseif` is true.
    Then,
    /// This last condition is false, whether or not there is an `else`.
    Else,
    /// The right side of this `and` runs.
    And,
    /// The right side of this `or` runs.
    Or,
}

/// The counters of one text.
#[derive(Debug, Default)]
pub struct Counters {
    /// What the server's log calls them. Texts that are counted differently never share it.
    pub id: String,
    /// What each counts, and where that starts in the source. They are numbered from 1.
    pub all: Vec<(Counted, Span)>,
}

/// `chunk` and `lexed` are those of `sent`, and `probe` is the name of the probes' table.
pub(super) fn edits(
    sent: &Edited,
    chunk: &Chunk<'_>,
    lexed: &Lexed,
    probe: &str,
) -> (Counters, Vec<Edit>) {
    let mut this = Counting { sent, tokens: &lexed.tokens, probe, all: vec![], edits: vec![] };
    for statement in &chunk.statements {
        this.statement(statement, chunk);
    }
    for expr in &chunk.exprs {
        let (counted, right) = match expr.kind {
            ExprKind::Binary(Binary::And, _, right) => (Counted::And, right),
            ExprKind::Binary(Binary::Or, _, right) => (Counted::Or, right),
            _ => continue,
        };
        this.operand(counted, chunk[right].span);
    }
    let id = sha1(&format!("{}{:?}", sent.text, this.edits))[..ID_DIGITS].to_owned();
    (Counters { id, all: this.all }, this.edits)
}

struct Counting<'a> {
    sent: &'a Edited,
    tokens: &'a [LuaToken],
    probe: &'a str,
    all: Vec<(Counted, Span)>,
    edits: Vec<Edit>,
}

impl Counting<'_> {
    fn statement(&mut self, Stmt { kind, span }: &Stmt, chunk: &Chunk<'_>) {
        // A user's call or assignment may start with added text, as `ARGV.ids[1] = 0` does.
        let start = match kind {
            StmtKind::Call(_) | StmtKind::Assign(..) => self.sent.next_in_source(*span),
            _ => self.sent.in_source(*span).map(|place| place.start),
        };
        let Some(start) = start else { return };
        let count = self.as_statement(Counted::Statement, Span::new(start, start));
        self.edits.push(Edit::insert(span.start, count));

        match kind {
            StmtKind::If(arms, otherwise) => {
                let mut keyword = Span::default();
                for (index, &(condition, _)) in arms.iter().enumerate() {
                    let condition = chunk[condition].span;
                    if index > 0 {
                        self.operand(Counted::Statement, condition);
                    }
                    keyword =
                        self.sent.in_source(self.token_before(condition.start)).unwrap_or(keyword);
                    let count = self.as_statement(Counted::Then, keyword);
                    self.edits.push(Edit::insert(self.token_from(condition.end).end, count));
                }
                let end = self.token_before(span.end).start;
                let at = otherwise.first().map_or(end, |&first| chunk[first].span.start);
                let has_else = &self.sent.text[self.token_before(at).range()] == "else";
                let count = self.as_statement(Counted::Else, keyword);
                self.edits
                    .push(Edit::insert(at, if has_else { count } else { format!(" else{count}") }));
            }
            StmtKind::Loop(Loop { kind: LoopKind::RepeatUntil(condition), .. }) => {
                self.operand(Counted::Statement, chunk[*condition].span);
            }
            _ => {}
        }
    }

    /// Counts an expression that follows a keyword, such as `and` or `elseif`.
    fn operand(&mut self, counted: Counted, operand: Span) {
        let keyword = self.token_before(operand.start);
        let Some(place) = self.sent.in_source(keyword) else { return };
        let (is_done, hit) = self.add(counted, place);
        let (not, operator) = if counted == Counted::Or { ("not ", "or") } else { ("", "and") };
        self.edits
            .push(Edit::insert(keyword.end, format!(" {not}({is_done} or {hit}) {operator} ")));
    }

    fn as_statement(&mut self, counted: Counted, place: Span) -> String {
        let (is_done, hit) = self.add(counted, place);
        format!(" if not {is_done} then {hit} end ")
    }

    /// A new counter's Lua: whether it has counted enough, and the call that counts.
    fn add(&mut self, counted: Counted, place: Span) -> (String, String) {
        self.all.push((counted, place));
        let (probe, number) = (self.probe, self.all.len());
        (format!("{probe}[{number}]"), format!("{probe}.hit({number})"))
    }

    fn token_before(&self, at: usize) -> Span {
        self.tokens[self.tokens.partition_point(|token| token.span.start < at) - 1].span
    }

    fn token_from(&self, at: usize) -> Span {
        self.tokens[self.tokens.partition_point(|token| token.span.start < at)].span
    }
}
