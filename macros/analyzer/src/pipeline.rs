//! Takes a script through the stages. `library` does the same for a library of functions.

use std::collections::BTreeSet;
use std::path::Path;

use crate::analyse::Limit;
use crate::checks::{self, Behaviour, KeyUsage, Proposal};
use crate::contract::{self, Contract, Signature};
use crate::library::{self, Library, RequestedFunction, is_library};
use crate::names::{self, Handling, Resolved, Use};
use crate::parse::ast::{BrokenLine, MAIN};
use crate::stack::on_large_stack;
use crate::{
    Diagnostic, Level, Loaded, Loader, Name, Options, Sent, Source, Span, lex, parse, report,
    rewrite,
};

/// All that is known about one script or library.
#[derive(Debug, Default)]
pub struct Report {
    /// Its text, and the files that it came from.
    pub source: Source,
    /// What the server gets. It is empty when the Lua does not parse.
    pub sent: Sent,
    /// What it takes and returns, unless an error leaves that unknown.
    pub contract: Option<Contract>,
    /// What its body does that the generated code must know.
    pub behaviour: Behaviour,
    /// For a library, its functions, unless an error leaves them unknown.
    pub library: Option<Library>,
    /// The errors and warnings, in the order of the text.
    pub findings: Vec<(Level, Diagnostic)>,
    /// The names of its keys and arguments, with their places.
    pub names: Vec<Name>,
    /// The places that an `allow` comment can cover.
    pub statements: Vec<Span>,
    /// Headers for what [`check_undeclared`] found without one.
    pub proposals: Vec<Proposal>,
    /// The places that the analysis did not follow, in the order of the text.
    pub gave_up: Vec<(Span, Limit)>,
    /// For a method, what it does with its keys.
    pub key_usage: KeyUsage,
    allowed: report::Allowed,
}

impl Report {
    fn failed(source: Source, failure: Diagnostic) -> Self {
        Self { source, findings: vec![(Level::Deny, failure)], ..Self::default() }
    }

    /// Adds the findings that come from comparing a method with the others of its block.
    ///
    /// `block` has the name and the `key_usage` of each, and this one is at `own`.
    pub fn compare(&mut self, own: usize, block: &[(String, KeyUsage)], options: &Options) {
        let block: Vec<_> = block.iter().map(|(name, usage)| (name.as_str(), usage)).collect();
        let found = checks::across::check(own, &block);
        self.findings.extend(report::apply_levels(found, &self.allowed, options));
        report::sort_and_merge(&mut self.findings);
    }

    /// Leaves out what may change once a half-typed line is finished.
    fn without_effects_of(mut self, broken_line: Option<BrokenLine>) -> Self {
        if let Some(line) = broken_line {
            self.findings.retain(|(_, finding)| !line.may_cause(finding));
            self.proposals.clear();
            self.key_usage = KeyUsage::default();
        }
        self
    }
}

/// Checks the script at `path`, which is relative to `root`.
#[must_use]
pub fn check_file(root: &Path, path: &str, signature: &Signature, options: &Options) -> Report {
    check(Loader::new(root).file(path), signature, options)
}

/// Checks `text` as if it were the file at `path`.
#[must_use]
pub fn check_text(
    root: &Path,
    path: &str,
    text: &str,
    signature: &Signature,
    options: &Options,
) -> Report {
    check(Loader::new(root).bytes(path, text.as_bytes()), signature, options)
}

/// Checks a script that has been loaded.
#[must_use]
pub fn check(loaded: Loaded, signature: &Signature, options: &Options) -> Report {
    script_report(loaded, Some(signature), options)
}

/// Checks a library that has been loaded. The report has a `library` in place of a `contract`.
#[must_use]
pub fn check_library(loaded: Loaded, requests: &[RequestedFunction], options: &Options) -> Report {
    library_report(loaded, Some(requests), options)
}

/// Checks a script or a library that no Rust declaration names. Code without a header may use any entries.
#[must_use]
pub fn check_undeclared(loaded: Loaded, options: &Options) -> Report {
    if is_library(&loaded.source) {
        return library_report(loaded, None, options);
    }
    script_report(loaded, None, options)
}

fn library_report(
    Loaded { source, failure }: Loaded,
    requests: Option<&[RequestedFunction]>,
    options: &Options,
) -> Report {
    if let Some(failure) = failure {
        return Report::failed(source, failure);
    }
    let library::CheckedLibrary {
        library,
        sent,
        findings,
        names,
        statements,
        proposals,
        gave_up,
        broken_line,
    } = library::check(&source, requests, options);
    Report {
        source,
        sent,
        library,
        findings,
        names,
        statements,
        proposals,
        gave_up: once_each(gave_up),
        ..Report::default()
    }
    .without_effects_of(broken_line)
}

/// `signature` is `None` for a script that no Rust declaration names.
fn script_report(
    Loaded { source, failure }: Loaded,
    signature: Option<&Signature>,
    options: &Options,
) -> Report {
    if let Some(failure) = failure.or_else(|| is_library(&source).then(|| not_a_script(&source))) {
        return Report::failed(source, failure);
    }
    let mut found = Vec::new();
    let lexed = lex::lex(&source.text);
    let shebang = parse::shebang(&source.text, &mut found);
    let header = contract::header_lines(&source, &lexed);
    let parse = || parse::leniently(&source.text, &lexed, &mut found);
    let mut chunk = match on_large_stack(&source, &lexed, parse) {
        Ok(chunk) => chunk,
        Err(error) => return Report::failed(source, error),
    };
    let broken_line = chunk.as_ref().and_then(|chunk| chunk.broken_line);
    let is_whole = chunk.is_some() && broken_line.is_none();
    let uses = chunk.as_ref().map(|chunk| Handling::of(chunk).uses(MAIN)).unwrap_or_default();
    let mentions: Vec<_> = uses.iter().filter_map(Use::mention).collect();
    // Types go through `syn`, which inside a macro works only on the macro's own thread.
    let all_mentions = is_whole.then_some(&*mentions);
    let contract = if let Some(signature) = signature {
        let mut contract = contract::declared(&header, signature, all_mentions, &mut found);
        contract.join_block(signature, &mentions, options.cluster, &mut found);
        contract
    } else {
        contract::undeclared(&header, options.numkeys, all_mentions, &mut found)
    };
    let names = names::for_editor(&source.text, chunk.as_ref(), &uses, &contract, None);
    let mut resolved = Resolved::default();
    if let Some(chunk) = &chunk {
        resolved.add(&uses, &contract, chunk, &mut found);
    }
    found.extend(resolved.check_helpers(&uses, &contract));
    let edits =
        chunk.as_mut().map(|it| rewrite::names::replace(&source.text, &lexed, it, &resolved));

    let first_own = lexed.tokens.iter().find(|token| source.locate(token.span).0 == 0);
    let below_header = first_own.map(|token| token.span.start);
    let input = checks::Input {
        source: &source,
        lexed: &lexed,
        shebang,
        contract: &contract,
        options,
        below_header,
    };

    let stages = || {
        let whole = chunk.as_ref().zip(edits).filter(|_| is_whole);
        let sent =
            whole.map(|(it, edits)| rewrite::script(&source, it, &edits, options, &mut found));
        (checks::run(input, chunk.as_ref()), sent.unwrap_or_default())
    };
    let (mut body, sent) = on_large_stack(&source, &lexed, stages).unwrap_or_else(|error| {
        found.push(error);
        Default::default()
    });
    found.extend(body.found);
    body.statements.retain(|span| !span.is_empty());
    let allowed = report::allow_comments(&source, &lexed, &header, &body.statements, &mut found);
    let findings = report::apply_levels(found, &allowed, options);
    let lacks_header = body.needs_header && findings.iter().any(|&(level, _)| level == Level::Deny);
    let contract = (contract.is_whole() && !lacks_header).then_some(contract);
    let checks::Verdict { behaviour, statements, proposal, gave_up, key_usage, .. } = body;
    let proposals = Vec::from_iter(proposal);
    Report {
        source,
        sent,
        contract,
        behaviour,
        library: None,
        findings,
        names,
        statements,
        proposals,
        gave_up: once_each(gave_up),
        key_usage,
        allowed,
    }
    .without_effects_of(broken_line)
}

fn once_each(places: Vec<(Span, Limit)>) -> Vec<(Span, Limit)> {
    BTreeSet::from_iter(places).into_iter().collect()
}

fn not_a_script(source: &Source) -> Diagnostic {
    let shebang = Span::new(0, source.text.find('\n').unwrap_or(source.text.len()));
    let file = if source.files[0].is_inline() { "library.lua" } else { &source.files[0].name };
    Diagnostic::syntax(shebang, "`name=` makes this a library of functions, and no script")
        .help(format!("declare a library as a module:\n#[redis_script({file:?})]\nmod name {{}}"))
}
