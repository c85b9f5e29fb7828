//! What the stages make of a script or a library.

use crate::analyse::Limit;
use crate::checks::{self, Behaviour, KeyUsage, Proposal};
use crate::contract::Contract;
use crate::parse::ast::BrokenLine;
use crate::{Diagnostic, Level, Name, Options, Sent, Source, Span, report};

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
    /// Headers for what [`crate::check_undeclared`] found without one.
    pub proposals: Vec<Proposal>,
    /// The places that the analysis did not follow, in the order of the text.
    pub gave_up: Vec<(Span, Limit)>,
    /// For a method, what it does with its keys.
    pub key_usage: KeyUsage,
    pub(super) allowed: report::Allowed,
}

impl Report {
    pub(super) fn failed(errors: Vec<Diagnostic>) -> Self {
        let findings = errors.into_iter().map(|error| (Level::Deny, error)).collect();
        Self { findings, ..Self::default() }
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
    pub(super) fn without_effects_of(mut self, broken_line: Option<BrokenLine>) -> Self {
        if let Some(line) = broken_line {
            self.findings.retain(|(_, finding)| !line.may_cause(finding));
            self.proposals.clear();
            self.key_usage = KeyUsage::default();
        }
        self
    }
}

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

/// Whether Rust code can be generated from `contract`.
///
/// Lua that `needs_header` reads entries that it does not declare. That counts only beside an error, since the
/// user may have allowed it.
pub(super) fn is_usable(
    contract: &Contract,
    needs_header: bool,
    findings: &[(Level, Diagnostic)],
) -> bool {
    let lacks_header = needs_header && findings.iter().any(|(level, _)| *level == Level::Deny);
    contract.is_whole() && !lacks_header
}
