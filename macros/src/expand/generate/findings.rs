//! Diagnostics as the compiler's errors and warnings.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use redis_script_analyzer::{Check, Level, Report};

use super::Attribute;

/// How many of one check's findings get an excerpt. More would bury the other checks'.
const ERRORS_SHOWN: usize = 50;
const WARNINGS_SHOWN: usize = 5;

pub(super) struct Findings {
    /// Items.
    pub(super) errors: TokenStream,
    /// Statements.
    pub(super) warnings: TokenStream,
}

impl Findings {
    pub(super) fn of(attribute: &Attribute, report: &Report) -> Self {
        let span = attribute.path.span();
        let errors = messages(report, Level::Deny, ERRORS_SHOWN)
            .into_iter()
            .map(|message| quote_spanned!(span=> ::core::compile_error! { #message }));
        let in_script = messages(report, Level::Warn, WARNINGS_SHOWN)
            .into_iter()
            .map(|message| warning(span, &message));
        let in_options = attribute.warnings.iter().map(|(span, message)| warning(*span, message));
        Self { errors: errors.collect(), warnings: in_options.chain(in_script).collect() }
    }
}

/// Beyond `shown`, a check's findings share one message that lists their places.
fn messages(report: &Report, level: Level, shown: usize) -> Vec<String> {
    let (mut messages, mut places) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (_, finding) in report.findings.iter().filter(|finding| finding.0 == level) {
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
    quote::quote!({
        #[deprecated(note = #message)]
        struct ScriptWarning;
        let _ = #name;
    })
}
