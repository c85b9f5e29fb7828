//! Pairs a library's registrations with their headers and with the module's declarations.

use std::collections::HashSet;

use super::{Checker, RequestedFunction};
use crate::analyse::Registration;
use crate::checks::Registered;
use crate::contract::{self, Contract, Line, Signature, is_annotation};
use crate::diagnostic::closest;
use crate::parse::ast::Chunk;
use crate::{Check, Diagnostic};

/// One function, ready to be checked.
pub(super) struct Planned<'a> {
    pub(super) name: String,
    /// There is none for a requested name that the library computes, or lacks.
    pub(super) registrations: Vec<&'a Registration>,
    pub(super) header: Vec<Line<'a>>,
    pub(super) contract: Contract,
    /// Rust calls it. The others are checked for all that needs no contract.
    pub(super) is_declared: bool,
    /// The errors in its header.
    pub(super) found: Vec<Diagnostic>,
}

pub(super) fn functions<'a>(
    checker: Checker<'a>,
    chunk: &Chunk<'_>,
    registered: &'a Registered,
    requests: Option<&[RequestedFunction]>,
    found: &mut Vec<Diagnostic>,
) -> Vec<Planned<'a>> {
    let (has_module, requests) = (requests.is_some(), requests.unwrap_or_default());
    let named = |name: &str| -> Vec<_> {
        let is_it = |text: &String| text.eq_ignore_ascii_case(name);
        registered.all.iter().filter(|it| it.name.text.as_ref().is_some_and(is_it)).collect()
    };
    let mut planned = Vec::new();
    for RequestedFunction { name, signature } in requests {
        let registrations = named(name);
        if registrations.is_empty() && registered.is_complete {
            found.push(not_registered(checker, name, &registered.all));
        }
        let header = header(checker, chunk, &registrations);
        planned.push(plan(name, registrations, header, Some(signature)));
    }

    let mut seen: HashSet<_> = requests.iter().map(|it| it.name.to_ascii_lowercase()).collect();
    let from_header = Signature::default();
    for registration in &registered.all {
        let (name, registrations) = match &registration.name.text {
            Some(name) if !seen.insert(name.to_ascii_lowercase()) => continue,
            Some(name) => (name.as_str(), named(name)),
            None => {
                (&checker.source.text[chunk[registration.name.at].span.range()], vec![registration])
            }
        };
        let header = header(checker, chunk, &registrations);
        let is_declared = requests.is_empty()
            && registration.name.text.is_some()
            && header.iter().any(is_annotation);
        let mut one = plan(name, registrations, header, is_declared.then_some(&from_header));
        if !has_module && registration.name.text.is_some() {
            one.found.clear();
            one.contract = contract::undeclared(&one.header, None, &mut one.found);
        }
        planned.push(one);
    }
    if requests.is_empty() {
        stray_headers(checker, &planned, found);
    }
    planned
}

fn plan<'a>(
    name: &str,
    registrations: Vec<&'a Registration>,
    header: Vec<Line<'a>>,
    signature: Option<&Signature>,
) -> Planned<'a> {
    let mut found = Vec::new();
    let contract = match signature {
        Some(signature) => contract::build(&header, signature, &mut found),
        None => contract::build(&[], &Signature::open(), &mut found),
    };
    let name =
        registrations.first().and_then(|it| it.name.text.as_deref()).unwrap_or(name).to_owned();
    Planned { name, registrations, header, contract, is_declared: signature.is_some(), found }
}

/// The comments above a registration or its callback: the first with an annotation, or else any.
fn header<'a>(checker: Checker<'a>, chunk: &Chunk<'_>, all: &[&Registration]) -> Vec<Line<'a>> {
    let places = all.iter().flat_map(|it| {
        let definition = it.function.map(|function| chunk.span_of(function));
        [Some(chunk[it.outer_call].span), definition, Some(chunk[it.call].span)]
    });
    let above =
        places.flatten().map(|code| contract::header_above(checker.source, checker.lexed, code));
    let rank = |header: &Vec<Line<'_>>| (!header.iter().any(is_annotation), header.is_empty());
    above.min_by_key(rank).unwrap_or_default()
}

fn not_registered(checker: Checker<'_>, name: &str, all: &[Registration]) -> Diagnostic {
    let names: Vec<_> = all.iter().filter_map(|it| it.name.text.as_deref()).collect();
    let help = match closest(name, names.iter().copied()) {
        Some(near) => format!(
            "did you mean `{near}`? To keep the Rust name, add `#[script(rename = \"{near}\")]`"
        ),
        None => "give its name in Lua with `#[script(rename = \"…\")]`".to_owned(),
    };
    Diagnostic::unnamed(format!("the library registers no function `{name}`"))
        .at(checker.shebang.name, "this library")
        .note(format!("it registers `{}`", names.join("`, `")))
        .help(help)
}

/// A header in the wrong place would otherwise just leave its function out of the module.
fn stray_headers(checker: Checker<'_>, planned: &[Planned<'_>], found: &mut Vec<Diagnostic>) {
    let declared = planned.iter().filter(|one| one.is_declared);
    let used: HashSet<_> = declared.flat_map(|one| &one.header).map(|line| line.span).collect();
    let lines = checker.lexed.comments.iter().flat_map(|it| contract::lines_of(checker.source, it));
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
