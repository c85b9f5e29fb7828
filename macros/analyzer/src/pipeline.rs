//! Takes a script through the stages. `library` does the same for a library of functions.

use std::path::Path;

use crate::checks::{self, Behaviour, Proposal};
use crate::contract::{self, Contract, Line, Signature};
use crate::library::{self, Library, RequestedFunction, is_library};
use crate::parse::ast::BrokenLine;
use crate::stack::on_large_stack;
use crate::{
    Diagnostic, Level, Loaded, Loader, Options, Sent, Source, Span, lex, parse, report, rewrite,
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
    /// The places that an `allow` comment can cover.
    pub statements: Vec<Span>,
    /// Headers for what [`check_undeclared`] found without one.
    pub proposals: Vec<Proposal>,
}

impl Report {
    fn failed(source: Source, failure: Diagnostic) -> Self {
        Self { source, findings: vec![(Level::Deny, failure)], ..Self::default() }
    }

    /// Leaves out what may change once a half-typed line is finished.
    fn without_effects_of(mut self, broken_line: Option<BrokenLine>) -> Self {
        if let Some(line) = broken_line {
            self.findings.retain(|(_, finding)| !line.may_cause(finding));
            self.proposals.clear();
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
    script_report(loaded, |header, found| contract::build(header, signature, found), options)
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
    let numkeys = options.numkeys;
    script_report(loaded, |header, found| contract::undeclared(header, numkeys, found), options)
}

fn library_report(
    Loaded { source, failure }: Loaded,
    requests: Option<&[RequestedFunction]>,
    options: &Options,
) -> Report {
    if let Some(failure) = failure {
        return Report::failed(source, failure);
    }
    let library::CheckedLibrary { library, sent, findings, statements, proposals, broken_line } =
        library::check(&source, requests, options);
    Report { source, sent, library, findings, statements, proposals, ..Report::default() }
        .without_effects_of(broken_line)
}

fn script_report(
    Loaded { source, failure }: Loaded,
    contract: impl FnOnce(&[Line<'_>], &mut Vec<Diagnostic>) -> Contract,
    options: &Options,
) -> Report {
    if let Some(failure) = failure.or_else(|| is_library(&source).then(|| not_a_script(&source))) {
        return Report::failed(source, failure);
    }
    let mut found = Vec::new();
    let lexed = lex::lex(&source.text);
    let shebang = parse::shebang(&source.text, &mut found);
    let header = contract::header_lines(&source, &lexed);
    // Types go through `syn`, which inside a macro works only on the macro's own thread.
    let contract = contract(&header, &mut found);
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
        let chunk = parse::leniently(&source.text, &lexed, &mut found);
        let broken_line = chunk.as_ref().and_then(|chunk| chunk.broken_line);
        let whole = chunk.as_ref().filter(|_| broken_line.is_none());
        let sent = whole.map(|chunk| rewrite::script(&source, chunk, options, &mut found));
        (checks::run(input, chunk.as_ref()), sent.unwrap_or_default(), broken_line)
    };
    let (body, sent, broken_line) =
        on_large_stack(&source, &lexed, stages).unwrap_or_else(|error| {
            found.push(error);
            Default::default()
        });
    found.extend(body.found);
    let allowed = report::allow_comments(&source, &lexed, &header, &body.statements, &mut found);
    let findings = report::apply_levels(found, &allowed, options);
    let lacks_header = body.needs_header && findings.iter().any(|&(level, _)| level == Level::Deny);
    let contract = (contract.is_whole() && !lacks_header).then_some(contract);
    let checks::Verdict { behaviour, statements, proposal, .. } = body;
    let proposals = Vec::from_iter(proposal);
    Report { source, sent, contract, behaviour, library: None, findings, statements, proposals }
        .without_effects_of(broken_line)
}

fn not_a_script(source: &Source) -> Diagnostic {
    let shebang = Span::new(0, source.text.find('\n').unwrap_or(source.text.len()));
    let file = if source.files[0].is_inline() { "library.lua" } else { &source.files[0].name };
    Diagnostic::syntax(shebang, "`name=` makes this a library of functions, and no script")
        .help(format!("declare a library as a module:\n#[redis_script({file:?})]\nmod name {{}}"))
}
