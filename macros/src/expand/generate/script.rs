//! The module's constants, and the description of the script that the runtime works from.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use redis_script_analyzer::contract::{Entry, Piece, TableName};
use redis_script_analyzer::{LineRun, Raise, Sent, Source};

use super::expansion::{Expansion, InLibrary};
use crate::features;

pub(super) fn items(input: &Expansion<'_>) -> TokenStream {
    let Expansion { runtime, source, contract, behaviour, attribute, .. } = input;
    let (name, path) = (&input.name, &source.files[0].name);
    let keys = &contract.tables.keys;
    let num_keys = keys.list().is_none().then(|| keys.fixed()).into_iter();
    let [keys, args] = TableName::BOTH.map(|table| {
        let (labels, unpacked) =
            (contract.tables[table].entries.iter().map(label), behaviour.unpacked[table]);
        quote!(#runtime::__private::Labels { labels: &[#(#labels),*], unpacked: #unpacked })
    });
    let raises = behaviour.raises.iter().map(|it| raise(it, source, runtime));
    let (read_only, one_slot) = (behaviour.read_only, attribute.options.cluster);
    let Code { items, fields } =
        input.member.map_or_else(|| own_text(input), |member| in_library(input, member));
    let visibility =
        input.block.map_or_else(|| quote!(pub(super)), |_| quote!(pub(in super::super)));
    quote! {
        #items
        #(
            /// The number of keys.
            pub const NUM_KEYS: usize = #num_keys;
        )*
        #visibility static SCRIPT: #runtime::__private::Script = #runtime::__private::Script {
            name: #name,
            path: #path,
            keys: #keys,
            args: #args,
            raises: &[#(#raises),*],
            read_only: #read_only,
            one_slot: #one_slot,
            #fields
        };
    }
}

/// What differs between a script and a library's function.
struct Code {
    items: TokenStream,
    fields: TokenStream,
}

fn own_text(Expansion { runtime, source, sent, .. }: &Expansion<'_>) -> Code {
    let (text, sha1, body_sha1) = (sent.text(), sent.sha1(), option(sent.body_sha1.as_deref()));
    let line_runs = line_runs(sent, source, runtime);
    let self_contained = matches!(&source.files[..], [file] if file.verbatim && file.text == text);
    let boxed = features::FRED.then(|| sent.boxed(source)).flatten().map(|boxed| {
        let (source, sha1) = (boxed.text(), boxed.sha1());
        quote!(#runtime::__private::Lua { source: #source, sha1: #sha1 })
    });
    let boxed = option(boxed);
    let items = quote! {
        /// The SHA-1 of [`SOURCE`], by which the server knows the script.
        pub const SHA1: &str = #sha1;
        /// The text that is sent to the server.
        pub const SOURCE: &str = #text;
        /// A call that sends `SCRIPT LOAD`. It is never required.
        pub fn load() -> #runtime::Call<()> {
            #runtime::__private::load(&SCRIPT, SOURCE)
        }
    };
    let fields = quote! {
        line_runs: &[#(#line_runs),*],
        code: #runtime::__private::Code::Text(#runtime::__private::ScriptText {
            lua: #runtime::__private::Lua { source: SOURCE, sha1: SHA1 },
            boxed: #boxed,
            body_sha1: #body_sha1,
            self_contained: #self_contained,
        }),
    };
    Code { items, fields }
}

fn in_library(input: &Expansion<'_>, InLibrary { loaded_name, .. }: InLibrary<'_>) -> Code {
    let (runtime, quotes_not_found) = (&input.runtime, input.behaviour.quotes_not_found);
    let items = quote! {
        /// The function's name on the server.
        pub const NAME: &str = #loaded_name;
    };
    let fields = quote! {
        line_runs: &super::__LINE_RUNS,
        code: #runtime::__private::Code::Function(#runtime::__private::Function {
            library: &super::__TEXT,
            name: NAME,
            quotes_not_found: #quotes_not_found,
        }),
    };
    Code { items, fields }
}

pub(super) fn option(text: Option<impl ToTokens>) -> TokenStream {
    text.map_or_else(
        || quote!(::core::option::Option::None),
        |text| quote!(::core::option::Option::Some(#text)),
    )
}

pub(super) fn line_runs(sent: &Sent, source: &Source, runtime: &TokenStream) -> Vec<TokenStream> {
    let run = |LineRun { start, file, line }| {
        let [start, line] = [start, line].map(Literal::usize_unsuffixed);
        quote!(#runtime::__private::LineRun { start: #start, file: #file, line: #line })
    };
    sent.line_runs(source).into_iter().map(run).collect()
}

fn raise(
    Raise { span, start, form }: &Raise,
    source: &Source,
    runtime: &TokenStream,
) -> TokenStream {
    let (file, extent) = source.extent(*span);
    let [first, last] = [extent.start().0, extent.end().0].map(Literal::usize_unsuffixed);
    let (file, form) = (&file.name, format_ident!("{}", format!("{form:?}")));
    quote!(#runtime::__private::Raise {
        file: #file,
        lines: #first..=#last,
        start: #start,
        form: #runtime::__private::RaisedForm::#form,
    })
}

/// What a run-time error calls the entry: its name and, for a template, the parameters in it.
fn label(entry: &Entry) -> String {
    let holes = entry.template().unwrap_or_default().iter().filter_map(|piece| match piece {
        Piece::Hole(name, _) => Some(format!("`{name}`")),
        Piece::Text(_) => None,
    });
    match holes.collect::<Vec<_>>().join(", ") {
        holes if holes.is_empty() => format!("`{}`", entry.name),
        holes => format!("`{}` (from {holes})", entry.name),
    }
}
