//! Diagnostics as the compiler's errors and warnings.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use redis_script_analyzer::{Level, Report};

use super::Attribute;

/// Of each level. Beyond it, nobody reads them and rendering takes seconds.
const MOST_SHOWN: usize = 200;

pub(super) struct Findings {
    /// Items.
    pub(super) errors: TokenStream,
    /// Statements.
    pub(super) warnings: TokenStream,
}

impl Findings {
    pub(super) fn of(attribute: &Attribute, report: &Report) -> Self {
        let span = attribute.path.span();
        let messages = |wanted| {
            let mut findings = report.findings.iter().filter(|&&(level, _)| level == wanted);
            let mut messages: Vec<_> = findings
                .by_ref()
                .take(MOST_SHOWN)
                .map(|(_, finding)| finding.render(&report.source))
                .collect();
            messages.extend(
                Some(findings.count())
                    .filter(|&more| more > 0)
                    .map(|more| format!("and {more} more in this script")),
            );
            messages
        };
        let errors = messages(Level::Deny)
            .into_iter()
            .map(|message| quote_spanned!(span=> ::core::compile_error! { #message }));
        let in_script = messages(Level::Warn).into_iter().map(|message| warning(span, &message));
        let in_options = attribute.warnings.iter().map(|(span, message)| warning(*span, message));
        Self { errors: errors.collect(), warnings: in_options.chain(in_script).collect() }
    }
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
