//! What the compiler is told: the errors, the warnings, and the files to watch.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use redis_script_analyzer::declaration::{BlockDeclaration, ScriptAttribute};
use redis_script_analyzer::{Check, Diagnostic, Level, Package, Report, Source};

/// How many of one check's findings get an excerpt. More would bury the other checks'.
const ERRORS_SHOWN: usize = 50;
const WARNINGS_SHOWN: usize = 5;

pub(super) struct Findings {
    /// `compile_error!` items.
    pub(super) errors: TokenStream,
    /// Statements, which must go inside a function or a block.
    pub(super) warnings: TokenStream,
}

impl Findings {
    pub(super) fn of(span: Span, attribute: &ScriptAttribute, report: &Report) -> Self {
        let select = |level, is_asked_for: bool| {
            report.findings.iter().filter_map(move |(its_level, finding)| {
                let is_in_set = finding.set <= attribute.options.checks;
                (*its_level == level && is_in_set == is_asked_for).then_some(finding)
            })
        };
        let errors = messages(report, select(Level::Deny, true), ERRORS_SHOWN)
            .into_iter()
            .map(|message| quote_spanned!(span=> ::core::compile_error! { #message }));
        let [asked_for, later] = [true, false].map(|is_asked_for| {
            let messages = messages(report, select(Level::Warn, is_asked_for), WARNINGS_SHOWN);
            messages.into_iter().map(|message| warning(span, &message))
        });
        let in_options = option_warnings(attribute);
        // Findings of a set that the user has not asked for stay warnings, even under `#![deny(warnings)]`.
        let warnings = quote!(#in_options #(#asked_for)* #(#[warn(warnings, deprecated)] #later)*);
        Self { errors: errors.collect(), warnings }
    }
}

/// The items for what is wrong with a block's options and keys.
pub(super) fn of_block(block: &BlockDeclaration) -> TokenStream {
    let (mut errors, mut warnings) = (TokenStream::new(), option_warnings(&block.attribute));
    for (level, span, finding) in &block.findings {
        let message = finding.render(&Source::default());
        let is_later = finding.set > block.attribute.options.checks;
        if *level == Level::Deny {
            errors.extend(quote_spanned!(*span=> ::core::compile_error! { #message }));
        } else {
            warnings.extend(is_later.then(|| quote!(#[warn(warnings, deprecated)])));
            warnings.extend(warning(*span, &message));
        }
    }
    quote!(#errors const _: () = { #warnings };)
}

fn option_warnings(attribute: &ScriptAttribute) -> TokenStream {
    attribute.warnings.iter().map(|(span, message)| warning(*span, message)).collect()
}

/// Beyond `shown`, a check's findings share one message that lists their places.
fn messages<'a>(
    report: &Report,
    findings: impl Iterator<Item = &'a Diagnostic>,
    shown: usize,
) -> Vec<String> {
    let (mut messages, mut places) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for finding in findings {
        let of_check = places.entry(finding.check).or_default();
        of_check.push(finding.span());
        if of_check.len() <= shown {
            messages.push(finding.render(&report.source));
        }
    }
    for (check, places) in places.into_iter().filter(|(_, places)| places.len() > shown) {
        let positions = places[shown..].iter().flatten().map(|&span| {
            let (file, line, column) = report.source.position(span);
            format!("{file}:{line}:{column}")
        });
        let (name, positions) =
            (check.map_or("", Check::name), positions.collect::<Vec<_>>().join(", "));
        messages.push(format!("[{name}] and {} more, at {positions}", places.len() - shown));
    }
    messages
}

/// On stable Rust, using something deprecated is the only way for a macro to warn.
fn warning(span: Span, message: &str) -> TokenStream {
    let name = syn::Ident::new("ScriptWarning", span);
    quote!({
        #[deprecated(note = #message)]
        struct ScriptWarning;
        let _ = #name;
    })
}

/// Reading the files through the compiler makes it build again when one of them changes.
pub(super) fn tracking(package: &Package, report: &Report) -> TokenStream {
    let files = report.source.files.iter().filter(|file| !file.is_inline()).map(|file| &file.path);
    let paths = files.chain(&package.manifests).filter_map(|path| path.to_str());
    quote!(const _: &[&[u8]] = &[#(::core::include_bytes!(#paths)),*];)
}
