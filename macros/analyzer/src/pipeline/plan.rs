//! Pairs a library's registrations with their headers and with the module's declarations.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::outcome::{Callback, LibraryFunction};
use crate::analyse::Registration;
use crate::checks::{Behaviour, Registered};
use crate::contract::{self, Contract, Line, Signature, is_annotation, may_be_annotation};
use crate::diagnostic::closest;
use crate::lex::Lexed;
use crate::load::Edit;
use crate::names::{self, Handling, Resolved, Use};
use crate::parse::ast::Chunk;
use crate::report::{self, Allowed};
use crate::{Check, Diagnostic, Level, Name, Options, Source, Span, rewrite};

/// A function that a module declares.
#[derive(Clone, Debug)]
pub struct RequestedFunction {
    /// Its name in Lua.
    pub name: String,
    /// What the declaration spells out.
    pub signature: Signature,
}

/// One function, ready to be checked.
pub(super) struct Planned<'a> {
    pub(super) name: String,
    /// Empty for a requested function that the library lacks, or whose name it computes.
    pub(super) registrations: Vec<&'a Registration>,
    pub(super) header: Vec<Line<'a>>,
    pub(super) contract: Contract,
    /// The names that its callbacks use.
    uses: Vec<Use>,
    /// For a function that Rust does not call, what its header says. Other programs may call it.
    own_header: Option<Contract>,
    /// Rust calls it. The others are checked for all that needs no contract.
    pub(super) is_declared: bool,
    /// The errors in its header.
    found: Vec<Diagnostic>,
}

impl Planned<'_> {
    /// The errors in its header and those `of_checks`, without the ones that are allowed.
    pub(super) fn findings(
        &self,
        of_checks: Vec<Diagnostic>,
        in_library: &Allowed,
        options: &Options,
    ) -> Vec<(Level, Diagnostic)> {
        let mut found = [self.found.clone(), of_checks].concat();
        let allowed = in_library.with_header(&self.header, &mut found);
        let note = format!("in the function `{}`", self.name);
        let findings = report::apply_levels(found, &allowed, options);
        findings.into_iter().map(|(level, finding)| (level, finding.note(&note))).collect()
    }

    pub(super) fn into_function(self, behaviour: Behaviour, chunk: &Chunk<'_>) -> LibraryFunction {
        let callback =
            self.registrations.iter().find_map(|it| it.function).map(|(function, span)| {
                let names = chunk[function].parameters.iter().map(|&it| chunk[it].name.to_owned());
                Callback { span, parameters: names.collect() }
            });
        LibraryFunction { name: self.name, contract: self.contract, behaviour, callback }
    }
}

/// What Rust says about a function.
#[derive(Clone, Copy)]
enum InRust<'a> {
    /// The module lists it.
    Listed(&'a Signature),
    /// The module is empty, and so takes each function that has a header.
    EmptyModule,
    /// No module declares the library.
    NoModule,
    /// Rust cannot call it: the module lists others, or its name is computed.
    LeftOut,
}

/// The requested functions in their order, and then the library's others. `library` is the name in the shebang.
pub(super) fn functions<'a>(
    source: &'a Source,
    lexed: &Lexed,
    library: Span,
    chunk: &Chunk<'_>,
    registered: &'a Registered,
    requests: Option<&[RequestedFunction]>,
    found: &mut Vec<Diagnostic>,
) -> Vec<Planned<'a>> {
    // The server ignores the letter case of a function's name.
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for registration in &registered.all {
        if let Some(name) = &registration.name.text {
            by_name.entry(name.to_ascii_lowercase()).or_default().push(registration);
        }
    }
    let handling = Handling::of(chunk);
    let plan = |name: &str, registrations: Vec<&'a Registration>, in_rust| {
        let header = header(source, lexed, chunk, &registrations);
        function(name, registrations, header, in_rust, chunk, &handling)
    };

    let (mut planned, mut seen) = (Vec::new(), HashSet::new());
    for RequestedFunction { name, signature } in requests.unwrap_or_default() {
        let registrations = by_name.get(&name.to_ascii_lowercase()).cloned().unwrap_or_default();
        if registrations.is_empty() && registered.is_complete {
            found.push(not_registered(library, name, &registered.all));
        }
        seen.insert(name.to_ascii_lowercase());
        let in_lua = registrations.first().and_then(|it| it.name.text.as_ref()).unwrap_or(name);
        planned.push(plan(in_lua, registrations, InRust::Listed(signature)));
    }
    let unlisted = match requests {
        None => InRust::NoModule,
        Some([]) => InRust::EmptyModule,
        Some(_) => InRust::LeftOut,
    };
    for registration in &registered.all {
        match &registration.name.text {
            Some(name) if seen.insert(name.to_ascii_lowercase()) => {
                planned.push(plan(name, by_name[&name.to_ascii_lowercase()].clone(), unlisted));
            }
            Some(_) => {}
            None => {
                let expression = &source.text[chunk[registration.name.at].span.range()];
                planned.push(plan(expression, vec![registration], InRust::LeftOut));
            }
        }
    }
    if requests.is_none_or(<[_]>::is_empty) {
        stray_headers(source, lexed, &planned, found);
    }
    planned
}

/// Finds the names that a function's callbacks use, and its contract.
fn function<'a>(
    name: &str,
    registrations: Vec<&'a Registration>,
    header: Vec<Line<'a>>,
    in_rust: InRust<'_>,
    chunk: &Chunk<'_>,
    handling: &Handling<'_>,
) -> Planned<'a> {
    let callbacks: BTreeSet<_> =
        registrations.iter().filter_map(|it| Some(it.function?.0)).collect();
    let uses: Vec<_> = callbacks.into_iter().flat_map(|it| handling.uses(it)).collect();
    let mentions: Vec<_> = uses.iter().filter_map(Use::mention).collect();
    let mentions = chunk.broken_line.is_none().then_some(&*mentions);

    let unwritten = Signature::default();
    let is_declared = match in_rust {
        InRust::Listed(_) => true,
        InRust::EmptyModule | InRust::NoModule => {
            header.iter().any(is_annotation)
                || contract::is_unnumbered(&header, &unwritten, mentions)
        }
        InRust::LeftOut => false,
    };
    let (mut found, mut own_header) = (Vec::new(), None);
    let contract = match in_rust {
        InRust::Listed(signature) => contract::declared(&header, signature, mentions, &mut found),
        InRust::EmptyModule if is_declared => {
            contract::declared(&header, &unwritten, mentions, &mut found)
        }
        InRust::NoModule => contract::undeclared(&header, None, mentions, &mut found),
        InRust::EmptyModule | InRust::LeftOut => {
            own_header = Some(contract::undeclared(&header, None, mentions, &mut Vec::new()));
            Contract::open()
        }
    };
    let name = name.to_owned();
    Planned { name, registrations, header, contract, uses, own_header, is_declared, found }
}

/// Puts indices in the place of names in every callback. It returns the edits that do so in the text, and
/// the names for an editor.
pub(super) fn resolve_names(
    source: &Source,
    lexed: &Lexed,
    chunk: &mut Chunk<'_>,
    planned: &mut [Planned<'_>],
) -> (Vec<Edit>, Vec<Name>) {
    let (mut resolved, mut names, mut resolving) = (Resolved::default(), Vec::new(), Vec::new());
    for Planned { name, contract, uses, own_header, found, .. } in planned {
        let (uses, contract) = (&*uses, own_header.as_ref().unwrap_or(contract));
        names.extend(names::for_editor(&source.text, Some(chunk), uses, contract, Some(name)));
        resolved.add(uses, contract, chunk, found);
        resolving.push((uses, contract, found));
    }
    for (uses, contract, found) in resolving {
        found.extend(resolved.check_helpers(uses, contract));
    }
    (rewrite::names::replace(&source.text, lexed, chunk, &resolved), names)
}

/// The comments above a registration or its callback: the first with an annotation, or else any.
fn header<'a>(
    source: &'a Source,
    lexed: &Lexed,
    chunk: &Chunk<'_>,
    all: &[&Registration],
) -> Vec<Line<'a>> {
    let places = all.iter().flat_map(|it| {
        let definition = it.function.map(|(_, span)| span);
        [Some(chunk[it.outer_call].span), definition, Some(chunk[it.call].span)]
    });
    let above = places.flatten().map(|code| contract::header_above(source, lexed, code));
    let rank = |header: &Vec<Line<'_>>| {
        let lacks = |test: fn(&Line<'_>) -> bool| !header.iter().any(test);
        (lacks(is_annotation), lacks(may_be_annotation), header.is_empty())
    };
    above.min_by_key(rank).unwrap_or_default()
}

fn not_registered(library: Span, name: &str, all: &[Registration]) -> Diagnostic {
    let names: Vec<_> = all.iter().filter_map(|it| it.name.text.as_deref()).collect();
    let help = match closest(name, names.iter().copied()) {
        Some(near) => format!(
            "did you mean `{near}`? To keep the Rust name, add `#[script(rename = \"{near}\")]`"
        ),
        None => "give its name in Lua with `#[script(rename = \"…\")]`".to_owned(),
    };
    Diagnostic::unnamed(format!("the library registers no function `{name}`"))
        .at(library, "this library")
        .note(format!("it registers `{}`", names.join("`, `")))
        .help(help)
}

/// A header in the wrong place would otherwise just leave its function out of the module.
fn stray_headers(
    source: &Source,
    lexed: &Lexed,
    planned: &[Planned<'_>],
    found: &mut Vec<Diagnostic>,
) {
    let declared = planned.iter().filter(|one| one.is_declared);
    let used: HashSet<_> = declared.flat_map(|one| &one.header).map(|line| line.span).collect();
    let lines = lexed.comments.iter().flat_map(|it| contract::lines_of(source, it));
    for line in lines.filter(|line| !used.contains(&line.span) && contract::is_first_entry(line)) {
        found.push(
            Diagnostic::new(Check::HeaderMismatch, "this header belongs to no function")
                .at(line.span, "it has no effect here")
                .help(
                    "put it directly above a registration, or above its callback's definition;\nif the \
                     function's name is computed, declare it in the module, with a signature",
                ),
        );
    }
}
