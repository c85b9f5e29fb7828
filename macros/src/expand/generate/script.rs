//! The module's constants, and the description of the script that the runtime works from.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use redis_script_analyzer::contract::{Entry, Form, Piece, TableName};
use syn::ext::IdentExt;

use super::Input;

pub(super) fn items(input: &Input<'_>) -> TokenStream {
    let Input { runtime, report, contract, attribute, .. } = input;
    let (source, name) = (report.source.sent(), input.head.name.unraw().to_string());
    let path = &report.source.files[0].name;
    let sha1 = sha1_smol::Sha1::from(source).digest().to_string();
    let keys = &contract.tables.keys;
    let num_keys = keys.list().is_none().then(|| keys.fixed()).into_iter();
    let [keys, args] = TableName::BOTH.map(|table| {
        let (labels, unpacked) =
            (contract.tables[table].entries.iter().map(label), report.behaviour.unpacked[table]);
        quote!(#runtime::__private::Labels { labels: &[#(#labels),*], unpacked: #unpacked })
    });
    let line_runs = report.source.line_runs().into_iter().map(|run| {
        let (start, file, line) =
            (Literal::usize_unsuffixed(run.start), run.file, Literal::usize_unsuffixed(run.line));
        quote!(#runtime::__private::LineRun { start: #start, file: #file, line: #line })
    });
    let (read_only, one_slot) = (report.behaviour.read_only, attribute.options.cluster);
    let self_contained = matches!(&report.source.files[..], [file] if file.verbatim);
    quote! {
        /// The SHA-1 of [`SOURCE`], by which the server knows the script.
        pub const SHA1: &str = #sha1;
        /// The text that is sent to the server.
        pub const SOURCE: &str = #source;
        #(
            /// The number of keys.
            pub const NUM_KEYS: usize = #num_keys;
        )*
        /// A call that sends `SCRIPT LOAD`. It is never required.
        pub fn load() -> #runtime::Call<()> {
            #runtime::__private::load(&SCRIPT)
        }
        pub(super) static SCRIPT: #runtime::__private::Script = #runtime::__private::Script {
            name: #name,
            path: #path,
            source: SOURCE,
            sha1: SHA1,
            line_runs: &[#(#line_runs),*],
            keys: #keys,
            args: #args,
            read_only: #read_only,
            one_slot: #one_slot,
            self_contained: #self_contained,
        };
    }
}

/// What a run-time error calls the entry: its name and, for a template, the parameters in it.
fn label(entry: &Entry) -> String {
    let pieces = if let Form::Template(pieces) = &entry.form { &pieces[..] } else { &[] };
    let holes = pieces.iter().filter_map(|piece| match piece {
        Piece::Hole(name, _) => Some(format!("`{name}`")),
        Piece::Text(_) => None,
    });
    match holes.collect::<Vec<_>>().join(", ") {
        holes if holes.is_empty() => format!("`{}`", entry.name),
        holes => format!("`{}` (from {holes})", entry.name),
    }
}
