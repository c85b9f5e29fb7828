//! Takes a library of Redis Functions through the stages: parsed once, and analysed for each function.

mod plan;

use crate::analyse::{Limit, Outline};
use crate::checks::{self, Analyses, Behaviour, Input, Proposal, Registered};
use crate::contract::{self, Contract, Signature};
use crate::lex::{self, Lexed};
use crate::parse::ast::{BrokenLine, Chunk};
use crate::parse::{self, Shebang};
use crate::stack::on_large_stack;
use crate::{Diagnostic, Level, Name, Options, Sent, Source, Span, analyse, report, rewrite};
use plan::Planned;

/// A library that has no error in its text or its headers.
#[derive(Debug)]
pub struct Library {
    /// The `shop` of `#!lua name=shop`.
    pub name: String,
    /// The requested functions in their order or, without requests, those that have a header.
    pub functions: Vec<LibraryFunction>,
}

/// A function that Rust calls.
#[derive(Debug)]
pub struct LibraryFunction {
    /// Its name, as the library spells it.
    pub name: String,
    /// What it takes and returns.
    pub contract: Contract,
    /// What it does that the generated code must know.
    pub behaviour: Behaviour,
    /// Its callback, if that is known.
    pub callback: Option<Callback>,
}

/// Where a function's code is, for an editor.
#[derive(Debug)]
pub struct Callback {
    /// The whole Lua function.
    pub span: Span,
    /// Its parameters, of which the first two are its keys and its arguments.
    pub parameters: Vec<String>,
}

/// A function that a module declares.
#[derive(Clone, Debug)]
pub struct RequestedFunction {
    /// Its name in Lua.
    pub name: String,
    /// What the declaration spells out.
    pub signature: Signature,
}

/// Whether the shebang has a `name=`.
#[must_use]
pub fn is_library(source: &Source) -> bool {
    parse::shebang(&source.text, &mut Vec::new()).is_some_and(|shebang| shebang.name.is_some())
}

/// What the stages make of a library.
#[derive(Default)]
pub(crate) struct CheckedLibrary {
    pub(crate) library: Option<Library>,
    pub(crate) sent: Sent,
    pub(crate) findings: Vec<(Level, Diagnostic)>,
    pub(crate) names: Vec<Name>,
    pub(crate) statements: Vec<Span>,
    pub(crate) proposals: Vec<Proposal>,
    pub(crate) gave_up: Vec<(Span, Limit)>,
    pub(crate) broken_line: Option<BrokenLine>,
}

/// `requests` is `None` for a library that no Rust declaration names.
pub(crate) fn check(
    source: &Source,
    requests: Option<&[RequestedFunction]>,
    options: &Options,
) -> CheckedLibrary {
    let mut found = Vec::new();
    let checked = match parse::shebang(&source.text, &mut found).filter(|it| it.name.is_some()) {
        Some(shebang) => {
            let lexed = lex::lex(&source.text);
            Checker { source, lexed: &lexed, shebang, options }.check(requests, found)
        }
        None => Err(vec![not_a_library(source)]),
    };
    checked.unwrap_or_else(|errors| CheckedLibrary {
        findings: errors.into_iter().map(|error| (Level::Deny, error)).collect(),
        ..CheckedLibrary::default()
    })
}

fn not_a_library(source: &Source) -> Diagnostic {
    let file = &source.files[0].name;
    Diagnostic::unnamed(format!("`{file}` is a script, and a module declares a library"))
        .note("the very first line of a library is `#!lua name=…`")
        .help(format!("declare a script as a function:\n#[redis_script({file:?})]\nfn name();"))
}

/// Adds the findings that come from comparing the functions with each other.
fn compare(planned: &[Planned<'_>], outcomes: &mut [checks::Verdict]) {
    let all: Vec<_> =
        planned.iter().zip(&*outcomes).map(|(one, it)| (&*one.name, &it.key_usage)).collect();
    let found: Vec<_> = (0..all.len()).map(|own| checks::across::check(own, &all)).collect();
    outcomes.iter_mut().zip(found).for_each(|(outcome, found)| outcome.found.extend(found));
}

#[derive(Clone, Copy)]
struct Checker<'a> {
    source: &'a Source,
    lexed: &'a Lexed,
    shebang: Shebang,
    options: &'a Options,
}

impl<'a> Checker<'a> {
    fn check(
        self,
        requests: Option<&[RequestedFunction]>,
        mut found: Vec<Diagnostic>,
    ) -> Result<CheckedLibrary, Vec<Diagnostic>> {
        let Self { source, lexed, options, .. } = self;
        let open = contract::build(&[], &Signature::open(), &mut found);
        let parsed = on_large_stack(source, lexed, || {
            let chunk = parse::leniently(&source.text, lexed, &mut found)?;
            let mut loading = checks::run_loading(
                self.input(&open, self.shebang),
                &Outline::of(&chunk, &source.text),
            );
            loading.1.is_complete &= chunk.broken_line.is_none();
            Some((chunk, loading))
        });
        let Some((mut chunk, (loading, registered))) = parsed.map_err(|error| vec![error])? else {
            return Err(found);
        };
        let broken_line = chunk.broken_line;
        found.extend(loading.found);

        // Types go through `syn`, which inside a macro works only on the macro's own thread.
        let mut planned = plan::functions(self, &chunk, &registered, requests, &mut found);
        let statements: Vec<_> = chunk.statements.iter().map(|statement| statement.span).collect();
        let (edits, names) = plan::resolve_names(self, &mut chunk, &mut planned);
        let rewrite = || {
            // A library that no module declares may be loaded by other means, unchanged.
            let too_large = if requests.is_some() { &mut found } else { &mut Vec::new() };
            let name = self.shebang.name.unwrap_or_default();
            let sent = || rewrite::library(source, &chunk, name, &edits, options, too_large);
            broken_line.is_none().then(sent).unwrap_or_default()
        };
        let sent = on_large_stack(source, lexed, rewrite).map_err(|error| vec![error])?;
        let known = registered.all.iter().filter_map(|it| Some(it.function?.0));
        let callbacks: Vec<_> = known.chain(registered.callbacks.values().copied()).collect();
        let check_all = || {
            let outline = Outline::of(&chunk, &source.text);
            let mut analyses = Analyses::new(&outline, &callbacks);
            planned
                .iter()
                .map(|one| self.check_one(one, &chunk, &registered, &mut analyses))
                .collect()
        };
        let mut outcomes: Vec<_> =
            on_large_stack(source, lexed, check_all).map_err(|error| vec![error])?;
        compare(&planned, &mut outcomes);

        let headers: Vec<_> = planned.iter().map(|one| &one.header[..]).collect();
        let allowed = report::allowed_in_library(source, lexed, &headers, &statements, &mut found);
        let mut findings = report::apply_levels(found, &allowed, options);
        let (mut functions, mut proposals, mut is_whole) = (Vec::new(), Vec::new(), true);
        let mut gave_up = loading.gave_up;
        for (one, outcome) in planned.into_iter().zip(outcomes) {
            gave_up.extend(outcome.gave_up);
            let mut found = [one.found, outcome.found].concat();
            let allowed = allowed.with_header(&one.header, &mut found);
            let own = report::apply_levels(found, &allowed, options);
            let note = format!("in the function `{}`", one.name);
            let lacks_header =
                outcome.needs_header && own.iter().any(|(level, _)| *level == Level::Deny);
            is_whole &= (one.contract.is_whole() && !lacks_header) || requests.is_none();
            let function = Some(one.name.clone());
            proposals.extend(outcome.proposal.map(|proposal| Proposal { function, ..proposal }));
            findings.extend(own.into_iter().map(|(level, finding)| (level, finding.note(&note))));
            if one.is_declared {
                let callback =
                    one.registrations.iter().find_map(|it| it.function).map(|(function, span)| {
                        let names =
                            chunk[function].parameters.iter().map(|&it| chunk[it].name.to_owned());
                        Callback { span, parameters: names.collect() }
                    });
                let (name, contract, behaviour) = (one.name, one.contract, outcome.behaviour);
                functions.push(LibraryFunction { name, contract, behaviour, callback });
            }
        }
        report::sort_and_merge(&mut findings);
        let library =
            is_whole.then(|| Library { name: parse::library_name(&source.text), functions });
        Ok(CheckedLibrary {
            library,
            sent,
            findings,
            names,
            statements,
            proposals,
            gave_up,
            broken_line,
        })
    }

    /// A name has several registrations when the library chooses one by the server's version.
    fn check_one<'p>(
        self,
        planned: &'p Planned<'_>,
        chunk: &Chunk<'_>,
        registered: &Registered,
        analyses: &mut Analyses<'p>,
    ) -> checks::Verdict
    where
        'a: 'p,
    {
        let flag =
            |registration: &analyse::Registration, name| Some(chunk[registration.flag(name)?].span);
        let mut outcome = checks::Verdict::default();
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
            checks::run_callback(input, analyses, registered, registration, &mut outcome);
        }
        let mut flags = planned.registrations.iter().map(|it| it.flag("no-writes"));
        outcome.behaviour.read_only = flags.len() > 0 && flags.all(|flag| flag.is_some());
        outcome
    }

    fn input(self, contract: &'a Contract, shebang: Shebang) -> Input<'a> {
        let Self { source, lexed, options, .. } = self;
        Input { source, lexed, shebang: Some(shebang), contract, options, below_header: None }
    }
}
