//! The stages for a script.

use super::library::is_library;
use super::outcome::{Report, is_usable};
use crate::checks::{self, Input};
use crate::contract::{self, Contract, Line, Signature};
use crate::lex::{self, Lexed};
use crate::load::Edit;
use crate::names::{self, Handling, Resolved, Use};
use crate::parse::ast::{Chunk, MAIN};
use crate::stack::on_large_stack;
use crate::{Diagnostic, Options, Source, Span, parse, report, rewrite};

/// `signature` is `None` for a script that no Rust declaration names.
pub(super) fn check(
    source: &Source,
    signature: Option<&Signature>,
    options: &Options,
) -> Result<Report, Diagnostic> {
    if is_library(source) {
        return Err(not_a_script(source));
    }
    let mut found = Vec::new();
    let lexed = &lex::lex(&source.text);
    let shebang = parse::shebang(&source.text, &mut found);
    let mut chunk =
        on_large_stack(source, lexed, || parse::leniently(&source.text, lexed, &mut found))?;
    let broken_line = chunk.as_ref().and_then(|chunk| chunk.broken_line);
    let is_whole = chunk.is_some() && broken_line.is_none();

    let header = contract::header_lines(source, lexed);
    let uses = chunk.as_ref().map(|chunk| Handling::of(chunk).uses(MAIN)).unwrap_or_default();
    // Types go through `syn`, which inside a macro works only on the macro's own thread.
    let contract = contract_of(&header, signature, &uses, is_whole, options, &mut found);
    let names = names::for_editor(&source.text, chunk.as_ref(), &uses, &contract, None);
    let edits = match &mut chunk {
        Some(chunk) => resolve_names(source, lexed, chunk, &uses, &contract, &mut found),
        None => Vec::new(),
    };

    let below_header = contract::below_header(source, lexed);
    let input = Input { source, lexed, shebang, contract: &contract, options, below_header };
    let stages = || {
        let whole = chunk.as_ref().filter(|_| is_whole);
        let sent = whole.map(|chunk| rewrite::script(source, chunk, &edits, options, &mut found));
        (sent.unwrap_or_default(), checks::run(input, chunk.as_ref()))
    };
    let (sent, mut verdict) = on_large_stack(source, lexed, stages).unwrap_or_else(|error| {
        found.push(error);
        Default::default()
    });
    found.extend(verdict.found);

    // The statements that copy a list are not the user's, and have no text.
    verdict.statements.retain(|span| !span.is_empty());
    let allowed = report::allow_comments(source, lexed, &header, &verdict.statements, &mut found);
    let findings = report::apply_levels(found, &allowed, options);
    let report = Report {
        sent,
        contract: is_usable(&contract, verdict.needs_header, &findings).then_some(contract),
        behaviour: verdict.behaviour,
        findings,
        names,
        statements: verdict.statements,
        proposals: Vec::from_iter(verdict.proposal),
        gave_up: verdict.gave_up,
        key_usage: verdict.key_usage,
        allowed,
        ..Report::default()
    };
    Ok(report.without_effects_of(broken_line))
}

/// Unless the Lua `is_whole`, it may use more names than `uses` has.
fn contract_of(
    header: &[Line<'_>],
    signature: Option<&Signature>,
    uses: &[Use],
    is_whole: bool,
    options: &Options,
    found: &mut Vec<Diagnostic>,
) -> Contract {
    let mentions: Vec<_> = uses.iter().filter_map(Use::mention).collect();
    let all_mentions = is_whole.then_some(&*mentions);
    let Some(signature) = signature else {
        return contract::undeclared(header, options.numkeys, all_mentions, found);
    };
    let mut contract = contract::declared(header, signature, all_mentions, found);
    contract.join_block(signature, &mentions, options.cluster, found);
    contract
}

/// Puts indices in the place of names in the tree, and returns the edits that do so in the text.
fn resolve_names(
    source: &Source,
    lexed: &Lexed,
    chunk: &mut Chunk<'_>,
    uses: &[Use],
    contract: &Contract,
    found: &mut Vec<Diagnostic>,
) -> Vec<Edit> {
    let mut resolved = Resolved::default();
    resolved.add(uses, contract, chunk, found);
    found.extend(resolved.check_helpers(uses, contract));
    rewrite::names::replace(&source.text, lexed, chunk, &resolved)
}

fn not_a_script(source: &Source) -> Diagnostic {
    let shebang = Span::new(0, source.text.find('\n').unwrap_or(source.text.len()));
    let file = if source.files[0].is_inline() { "library.lua" } else { &source.files[0].name };
    Diagnostic::syntax(shebang, "`name=` makes this a library of functions, and no script")
        .help(format!("declare a library as a module:\n#[redis_script({file:?})]\nmod name {{}}"))
}
