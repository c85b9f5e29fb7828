//! The stages for a library of Redis Functions: it is parsed once, and analysed for each function.

use super::outcome::{Library, Report, is_usable};
use super::plan::{self, Planned, RequestedFunction};
use crate::analyse::{Outline, Registration};
use crate::checks::{self, Analyses, Input, Proposal, Registered, Verdict};
use crate::contract::Contract;
use crate::lex::{self, Lexed};
use crate::parse::ast::Chunk;
use crate::parse::{self, Shebang};
use crate::stack::on_large_stack;
use crate::{Diagnostic, Options, Sent, Source, report, rewrite};

/// Whether the shebang has a `name=`.
#[must_use]
pub fn is_library(source: &Source) -> bool {
    parse::shebang(&source.text, &mut Vec::new()).is_some_and(|shebang| shebang.name.is_some())
}

/// `requests` is `None` for a library that no Rust declaration names.
pub(super) fn check(
    source: &Source,
    requests: Option<&[RequestedFunction]>,
    options: &Options,
) -> Result<Report, Diagnostic> {
    let mut found = Vec::new();
    let Some(shebang @ Shebang { name: Some(name), .. }) = parse::shebang(&source.text, &mut found)
    else {
        return Err(not_a_library(source));
    };
    let lexed = &lex::lex(&source.text);
    let checker = Checker { source, lexed, shebang, options };
    let Some((mut chunk, top_level, registered)) =
        on_large_stack(source, lexed, || checker.check_top_level(&mut found))?
    else {
        return Ok(Report::failed(found));
    };
    found.extend(top_level.found);
    let statements: Vec<_> = chunk.statements.iter().map(|statement| statement.span).collect();

    // Types go through `syn`, which inside a macro works only on the macro's own thread.
    let mut planned =
        plan::functions(source, lexed, name, &chunk, &registered, requests, &mut found);
    let (edits, names) = plan::resolve_names(source, lexed, &mut chunk, &mut planned);
    let (sent, verdicts) = on_large_stack(source, lexed, || {
        // A library that no module declares may be loaded by other means, unchanged.
        let too_large = if requests.is_some() { &mut found } else { &mut Vec::new() };
        let sent = match chunk.broken_line {
            None => rewrite::library(source, &chunk, name, &edits, options, too_large),
            Some(_) => Sent::default(),
        };
        (sent, checker.check_functions(&planned, &chunk, &registered))
    })?;

    let headers: Vec<_> = planned.iter().map(|one| &one.header[..]).collect();
    let allowed = report::allowed_in_library(source, lexed, &headers, &statements, &mut found);
    let findings = report::apply_levels(found, &allowed, options);
    let gave_up = top_level.gave_up;
    let mut report = Report { sent, findings, names, statements, gave_up, ..Report::default() };
    let (mut functions, mut all_usable) = (Vec::new(), true);
    for (one, verdict) in planned.into_iter().zip(verdicts) {
        let findings = one.findings(verdict.found, &allowed, options);
        all_usable &= is_usable(&one.contract, verdict.needs_header, &findings);
        report.findings.extend(findings);
        report.gave_up.extend(verdict.gave_up);
        let function = Some(one.name.clone());
        report.proposals.extend(verdict.proposal.map(|it| Proposal { function, ..it }));
        if one.is_declared {
            functions.push(one.into_function(verdict.behaviour, &chunk));
        }
    }
    report::sort_and_merge(&mut report.findings);
    if all_usable || requests.is_none() {
        report.library = Some(Library { name: parse::library_name(&source.text), functions });
    }
    Ok(report.without_effects_of(chunk.broken_line))
}

fn not_a_library(source: &Source) -> Diagnostic {
    let file = &source.files[0].name;
    Diagnostic::unnamed(format!("`{file}` is a script, and a module declares a library"))
        .note("the very first line of a library is `#!lua name=…`")
        .help(format!("declare a script as a function:\n#[redis_script({file:?})]\nfn name();"))
}

#[derive(Clone, Copy)]
struct Checker<'a> {
    source: &'a Source,
    lexed: &'a Lexed,
    shebang: Shebang,
    options: &'a Options,
}

impl<'a> Checker<'a> {
    /// Parses the library, and follows what it does while the server loads it. It needs a large stack.
    fn check_top_level(
        self,
        found: &mut Vec<Diagnostic>,
    ) -> Option<(Chunk<'a>, Verdict, Registered)> {
        let text = &self.source.text;
        let chunk = parse::leniently(text, self.lexed, found)?;
        let (verdict, mut registered) = checks::run_loading(
            self.input(&Contract::open(), self.shebang),
            &Outline::of(&chunk, text),
        );
        registered.is_complete &= chunk.broken_line.is_none();
        Some((chunk, verdict, registered))
    }

    /// Checks each function, and then compares them with each other. It needs a large stack.
    fn check_functions(
        self,
        planned: &[Planned<'_>],
        chunk: &Chunk<'_>,
        registered: &Registered,
    ) -> Vec<Verdict> {
        let known = registered.all.iter().filter_map(|it| Some(it.function?.0));
        let callbacks: Vec<_> = known.chain(registered.callbacks.values().copied()).collect();
        let outline = Outline::of(chunk, &self.source.text);
        let mut analyses = Analyses::new(&outline, &callbacks);
        let check = |one| self.check_function(one, chunk, registered, &mut analyses);
        let mut verdicts: Vec<_> = planned.iter().map(check).collect();

        let (usages, found): (Vec<_>, Vec<_>) = planned
            .iter()
            .zip(&mut verdicts)
            .map(|(one, verdict)| ((one.name.as_str(), &verdict.key_usage), &mut verdict.found))
            .unzip();
        for (own, found) in found.into_iter().enumerate() {
            found.extend(checks::across::check(own, &usages));
        }
        verdicts
    }

    /// A name has several registrations when the library chooses one by the server's version.
    fn check_function<'p>(
        self,
        planned: &'p Planned<'_>,
        chunk: &Chunk<'_>,
        registered: &Registered,
        analyses: &mut Analyses<'p>,
    ) -> Verdict
    where
        'a: 'p,
    {
        let flag = |registration: &Registration, name| Some(chunk[registration.flag(name)?].span);
        let mut verdict = Verdict::default();
        for registration in &planned.registrations {
            let no_cluster = flag(registration, "no-cluster").filter(|_| planned.is_declared);
            let shebang =
                Shebang { no_writes: flag(registration, "no-writes"), no_cluster, ..self.shebang };
            let header_end = planned.header.last().map_or_else(
                || self.source.line_start(chunk[registration.outer_call].span.start),
                |line| line.span.end,
            );
            let tokens = &self.lexed.tokens;
            let code = tokens.get(tokens.partition_point(|token| token.span.start < header_end));
            let below_header = code.map(|token| token.span.start);
            let input = Input { below_header, ..self.input(&planned.contract, shebang) };
            checks::run_callback(input, analyses, registered, registration, &mut verdict);
        }
        let mut flags = planned.registrations.iter().map(|it| it.flag("no-writes"));
        verdict.behaviour.read_only = flags.len() > 0 && flags.all(|flag| flag.is_some());
        verdict
    }

    fn input(self, contract: &'a Contract, shebang: Shebang) -> Input<'a> {
        let Self { source, lexed, options, .. } = self;
        Input { source, lexed, shebang: Some(shebang), contract, options, below_header: None }
    }
}
