//! The names of keys and arguments, for an editor. This reads tokens, so it works while a line is half typed.

mod describe;
mod rename;
mod same;
mod unnumber;

use std::collections::HashMap;

pub use describe::Offer;
pub use rename::rust_spelling;
pub use same::sends_the_same;
pub use unnumber::Unnumbering;

use crate::contract::{Contract, TableName, spell_name};
use crate::lex::{Lexed, LuaToken, TokenKind, lex};
use crate::{Callback, Fix, Report, Span};

/// The names of one script or library.
pub struct Names<'a> {
    report: &'a Report,
    text: &'a str,
    lexed: Lexed,
    /// The script's contract, or that of each of the library's functions.
    contracts: HashMap<Option<&'a str>, &'a Contract>,
}

/// Code in which two variables hold the keys and the arguments: a script, or a library's callback.
struct Scope<'a> {
    code: Span,
    variables: Vec<&'a str>,
    contract: &'a Contract,
}

impl Scope<'_> {
    fn table_in(&self, variable: &str) -> Option<TableName> {
        self.variables.iter().zip(TableName::BOTH).find(|it| *it.0 == variable).map(|it| it.1)
    }
}

/// A variable, and the field that is taken from it.
struct Access<'a> {
    whole: Span,
    variable: &'a str,
    field: Option<Field<'a>>,
    /// The tokens after the variable, such as `[`, `1` and `]`.
    suffix: &'a [LuaToken],
}

#[derive(Clone, Copy)]
enum Field<'a> {
    Index(usize),
    /// It is empty in the half-typed `KEYS.`.
    Name(&'a str),
}

impl<'a> Names<'a> {
    /// Reads the script's tokens.
    #[must_use]
    pub fn of(report: &'a Report) -> Self {
        let text = &report.source.text;
        Self { report, text, lexed: lex(text), contracts: contracts(report).collect() }
    }

    fn scopes(&self) -> impl Iterator<Item = Scope<'a>> {
        let code = Span::new(0, self.text.len());
        let variables = TableName::BOTH.map(TableName::lua).into();
        let script =
            self.report.contract.as_ref().map(|contract| Scope { code, variables, contract });
        let functions = self.report.library.iter().flat_map(|library| &library.functions);
        script.into_iter().chain(functions.filter_map(|function| {
            let Callback { span, parameters } = function.callback.as_ref()?;
            let variables = parameters.iter().map(String::as_str).collect();
            Some(Scope { code: *span, variables, contract: &function.contract })
        }))
    }

    fn spelling(&self, token: &LuaToken) -> &'a str {
        &self.text[token.span.range()]
    }

    fn tokens_in(&self, code: Span) -> &[LuaToken] {
        let count_before = |at| self.lexed.tokens.partition_point(|token| token.span.start < at);
        &self.lexed.tokens[count_before(code.start)..count_before(code.end)]
    }

    /// Each word in `code` that may be a variable, with the `.name` or `[1]` that follows it.
    fn accesses(&self, code: Span) -> impl Iterator<Item = Access<'_>> {
        let tokens = self.tokens_in(code);
        let word = move |at: usize| tokens.get(at).map_or("", |token| self.spelling(token));
        let is_variable = move |&at: &usize| {
            tokens[at].kind == TokenKind::Word && !matches!(word(at.wrapping_sub(1)), "." | ":")
        };
        (0..tokens.len()).filter(is_variable).map(move |at| {
            let (field, length) = match (word(at + 1), word(at + 2), word(at + 3)) {
                (".", name, _) => match tokens.get(at + 2) {
                    // In the half-typed `KEYS. then`, the word after the blank is no name.
                    Some(it)
                        if it.kind == TokenKind::Word
                            && it.span.start == tokens[at + 1].span.end =>
                    {
                        (Some(Field::Name(name)), 2)
                    }
                    _ => (Some(Field::Name("")), 1),
                },
                ("[", key, "]") if tokens[at + 2].kind == TokenKind::String => {
                    (Some(Field::Name(unquoted(key))), 3)
                }
                ("[", key, "]") => (key.parse().ok().map(Field::Index), 3),
                _ => (None, 0),
            };
            let whole = tokens[at].span.to(tokens[at + length].span);
            Access { whole, variable: word(at), field, suffix: &tokens[at + 1..][..length] }
        })
    }

    /// Puts `.name` in the place of the tokens of a `[1]` or an `.old`. Comments between them stay.
    fn respell(&self, suffix: &[LuaToken], name: &str) -> Vec<Fix> {
        let runs = suffix
            .chunk_by(|a, b| self.text[a.span.end..b.span.start].bytes().all(|it| it == b' '));
        let mut fixes: Vec<_> =
            runs.map(|run| Fix::new(run[0].span.to(run[run.len() - 1].span), "")).collect();
        if let Some(Fix { span, replacement }) = fixes.first_mut() {
            *replacement = suffix_for(name);
            // `ARGV[1]then` must not become `ARGV.limitthen`.
            if self.text[span.end..].starts_with(|c: char| c == '_' || c.is_ascii_alphabetic()) {
                replacement.push(' ');
            }
        }
        fixes
    }
}

/// The script's contract, or the name and the contract of each of the library's functions.
fn contracts(report: &Report) -> impl Iterator<Item = (Option<&str>, &Contract)> {
    let functions = report.library.iter().flat_map(|library| &library.functions);
    let script = report.contract.iter().map(|contract| (None, contract));
    script.chain(functions.map(|function| (Some(&*function.name), &function.contract)))
}

/// `.lock` or `['end']`.
fn suffix_for(name: &str) -> String {
    spell_name(TableName::Keys, name).split_off("KEYS".len())
}

fn unquoted(token: &str) -> &str {
    token.trim_matches(['\'', '"'])
}
