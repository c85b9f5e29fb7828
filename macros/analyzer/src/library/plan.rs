//! Pairs a library's registrations with their headers and with the module's declarations.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Checker, RequestedFunction};
use crate::analyse::Registration;
use crate::checks::Registered;
use crate::contract::{self, Contract, Line, Signature, is_annotation, may_be_annotation};
use crate::diagnostic::closest;
use crate::load::Edit;
use crate::names::{self, Handling, Resolved, Use};
use crate::parse::ast::Chunk;
use crate::{Check, Diagnostic, Name, rewrite};

/// One function, ready to be checked.
pub(super) struct Planned<'a> {
    pub(super) name: String,
    /// There is none for a requested name that the library computes, or lacks.
    pub(super) registrations: Vec<&'a Registration>,
    pub(super) header: Vec<Line<'a>>,
    pub(super) contract: Contract,
    /// The names that its callbacks use.
    pub(super) uses: Vec<Use>,
    /// For a function that Rust does not call, what its header says. Other programs may call it.
    pub(super) own_header: Option<Contract>,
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
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for registration in &registered.all {
        let name = registration.name.text.as_ref().map(|name| name.to_ascii_lowercase());
        by_name.entry(name).or_default().push(registration);
    }
    let named =
        |name: &str| by_name.get(&Some(name.to_ascii_lowercase())).cloned().unwrap_or_default();
    let handling = Handling::of(chunk);
    let uses = |registrations: &[&Registration]| -> Vec<_> {
        let callbacks: BTreeSet<_> =
            registrations.iter().filter_map(|it| Some(it.function?.0)).collect();
        callbacks.into_iter().flat_map(|callback| handling.uses(callback)).collect()
    };
    let is_whole = chunk.broken_line.is_none();
    let mut planned = Vec::new();
    for RequestedFunction { name, signature } in requests {
        let registrations = named(name);
        if registrations.is_empty() && registered.is_complete {
            found.push(not_registered(checker, name, &registered.all));
        }
        let header = header(checker, chunk, &registrations);
        let (uses, mut found) = (uses(&registrations), Vec::new());
        let mentions: Vec<_> = uses.iter().filter_map(Use::mention).collect();
        let contract =
            contract::declared(&header, signature, is_whole.then_some(&mentions), &mut found);
        let name =
            registrations.first().and_then(|it| it.name.text.clone()).unwrap_or(name.clone());
        let (own_header, is_declared) = (None, true);
        planned.push(Planned {
            name,
            registrations,
            header,
            contract,
            uses,
            own_header,
            is_declared,
            found,
        });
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
        let (uses, mut found) = (uses(&registrations), Vec::new());
        let mentions: Vec<_> = uses.iter().filter_map(Use::mention).collect();
        let (mentions, has_name) =
            (is_whole.then_some(&*mentions), registration.name.text.is_some());
        let has_header = header.iter().any(is_annotation)
            || contract::is_unnumbered(&header, &from_header, mentions);
        let is_declared = requests.is_empty() && has_name && has_header;
        let (contract, own_header) = if !has_module && has_name {
            (contract::undeclared(&header, None, mentions, &mut found), None)
        } else if is_declared {
            (contract::declared(&header, &from_header, mentions, &mut found), None)
        } else {
            let own = contract::undeclared(&header, None, mentions, &mut Vec::new());
            (contract::build(&[], &Signature::open(), &mut found), Some(own))
        };
        let name = name.to_owned();
        planned.push(Planned {
            name,
            registrations,
            header,
            contract,
            uses,
            own_header,
            is_declared,
            found,
        });
    }
    if requests.is_empty() {
        stray_headers(checker, &planned, found);
    }
    planned
}

/// Gives the names of all callbacks their entries. It returns the edits for the text, and the names.
pub(super) fn resolve_names(
    Checker { source, lexed, .. }: Checker<'_>,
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
fn header<'a>(checker: Checker<'a>, chunk: &Chunk<'_>, all: &[&Registration]) -> Vec<Line<'a>> {
    let places = all.iter().flat_map(|it| {
        let definition = it.function.map(|(_, span)| span);
        [Some(chunk[it.outer_call].span), definition, Some(chunk[it.call].span)]
    });
    let above =
        places.flatten().map(|code| contract::header_above(checker.source, checker.lexed, code));
    let rank = |header: &Vec<Line<'_>>| {
        let lacks = |test: fn(&Line<'_>) -> bool| !header.iter().any(test);
        (lacks(is_annotation), lacks(may_be_annotation), header.is_empty())
    };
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
