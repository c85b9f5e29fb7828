//! The header's names and types as Rust tokens.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use redis_script_analyzer::contract::RustType;
use redis_script_analyzer::declaration::Receiver;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Lifetime, Type, Visibility, parse_quote};

use super::expansion::Expansion;

const PRIMITIVES: [&str; 16] = [
    "bool", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize",
];

const DERIVES: [&str; 9] =
    ["Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"];

/// `name` as Rust can spell it: `r#type`, or `self_` for a keyword that cannot be a raw identifier.
pub(super) fn ident(name: &str) -> Ident {
    if ["_", "crate", "self", "Self", "super"].contains(&name) {
        return format_ident!("{name}_");
    }
    let plain = Ident::new(name, Span::call_site());
    // `syn` does not know that `gen` is a keyword since the edition of 2024.
    let is_keyword = name == "gen" || syn::parse2::<Ident>(plain.to_token_stream()).is_err();
    if is_keyword { Ident::new_raw(name, Span::call_site()) } else { plain }
}

/// The expression for the hole `self.a.b`. The compiler blames `at` for a field that does not exist.
pub(super) fn field(receiver: &Receiver, hole: &str, at: Span) -> Option<TokenStream> {
    let member = |name: &str| {
        if let Ok(index) = name.parse() {
            return syn::Member::Unnamed(syn::Index { index, span: at });
        }
        let mut name = ident(name);
        name.set_span(at);
        syn::Member::Named(name)
    };
    let (token, members) = (receiver.token, hole.strip_prefix("self.")?.split('.').map(member));
    Some(quote!(#token #(.#members)*))
}

impl Expansion<'_> {
    pub(super) fn header_type(&self, ty: &RustType) -> Type {
        // The analyzer has parsed this very text.
        let parsed = syn::parse_str(&ty.text);
        self.resolved(parsed.unwrap_or_else(|error| Type::Verbatim(error.into_compile_error())))
    }

    /// `ty` as the function must spell it, to mean what it does where the macro stands.
    pub(super) fn resolved(&self, mut ty: Type) -> Type {
        self.member.iter().for_each(|member| Outward(member.siblings).visit_type_mut(&mut ty));
        ty
    }

    /// The same for a derive macro.
    pub(super) fn resolved_path(&self, mut path: syn::Path) -> syn::Path {
        self.member.iter().for_each(|member| Outward(member.siblings).visit_path_mut(&mut path));
        path
    }
}

/// Makes a path mean inside a library's module what it means outside, by putting `super::` before it.
///
/// The module has `use super::*`, so most paths need nothing. `self::…` and `super::…` do, and so does `job::Id`
/// if a function `job` hides the user's module. The field has the names of the library's functions.
struct Outward<'a>(&'a [Ident]);

impl VisitMut for Outward<'_> {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let is_generated =
            path.segments.iter().nth(1).is_some_and(|second| second.ident == "Reply");
        let Some(first) = path.segments.first_mut().filter(|_| path.leading_colon.is_none()) else {
            return;
        };
        let parent = Ident::new("super", first.ident.span());
        if first.ident == "self" {
            first.ident = parent;
        } else if first.ident == "super" || (self.0.contains(&first.ident.unraw()) && !is_generated)
        {
            path.segments.insert(0, parent.into());
        }
    }
}

impl Expansion<'_> {
    /// The one lifetime of generated code: `'a`, unless a method's block has that.
    pub(super) fn lifetime(&self) -> Lifetime {
        let taken = self.block.iter().flat_map(|block| block.head.generics.lifetimes());
        let taken: Vec<_> = taken.map(|it| it.lifetime.to_string()).collect();
        let mut name = "'a".to_owned();
        while taken.contains(&name) {
            name.push('a');
        }
        Lifetime::new(&name, Span::call_site())
    }

    /// Gives every borrow in `ty` that lifetime, and says whether there is one.
    pub(super) fn name_lifetimes(&self, ty: &mut Type) -> bool {
        let mut namer = Namer { lifetime: self.lifetime(), has_named: false };
        namer.visit_type_mut(ty);
        namer.has_named
    }
}

struct Namer {
    lifetime: Lifetime,
    has_named: bool,
}

impl VisitMut for Namer {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime.get_or_insert_with(|| self.lifetime.clone());
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_lifetime_mut(&mut self, found: &mut Lifetime) {
        if found.ident != "static" {
            (*found, self.has_named) = (self.lifetime.clone(), true);
        }
    }
}

/// The same visibility, as an item must spell it that is one module further in.
pub(super) fn further_in(visibility: &Visibility) -> Visibility {
    match visibility {
        Visibility::Public(_) => visibility.clone(),
        Visibility::Restricted(it) if it.path.segments[0].ident == "crate" => visibility.clone(),
        Visibility::Restricted(it) if !it.path.is_ident("self") => {
            let path = &it.path;
            parse_quote!(pub(in super::#path))
        }
        _ => parse_quote!(pub(super)),
    }
}

/// Lets the generated module use types that are resolved where the macro stands.
///
/// `use super::*` would not do: it misses `super::` paths, and the module's own `Reply` and `Params`
/// would hide the user's.
pub(super) struct Aliases {
    /// The module's path, as a part of a name.
    module: String,
    /// How many modules deep it is.
    depth: usize,
    items: Vec<TokenStream>,
}

impl Aliases {
    pub(super) fn new(input: &Expansion<'_>) -> Self {
        let path = input.block.iter().map(|block| &block.module).chain([&input.head.name]);
        let path: Vec<_> = path.map(|name| name.unraw().to_string()).collect();
        Self { module: path.join("__"), depth: path.len(), items: Vec::new() }
    }

    /// `ty` as the module must spell it. The other arguments are the generic parameters that `ty` uses.
    pub(super) fn inside(
        &mut self,
        ty: Type,
        lifetime: Option<&Lifetime>,
        generics: &[Ident],
    ) -> TokenStream {
        self.at_depth(0, ty, lifetime, generics)
    }

    /// The same for code that is `depth` modules further in.
    pub(super) fn at_depth(
        &mut self,
        depth: usize,
        mut ty: Type,
        lifetime: Option<&Lifetime>,
        generics: &[Ident],
    ) -> TokenStream {
        struct Portable<'g>(bool, &'g [Ident]);

        impl VisitMut for Portable<'_> {
            fn visit_path_mut(&mut self, path: &mut syn::Path) {
                let is_built_in = |name: &Ident| {
                    self.1.contains(name) || PRIMITIVES.contains(&name.to_string().as_str())
                };
                self.0 &= path.leading_colon.is_some() || path.get_ident().is_some_and(is_built_in);
                visit_mut::visit_path_mut(self, path);
            }
        }

        let mut portable = Portable(true, generics);
        portable.visit_type_mut(&mut ty);
        if portable.0 {
            return ty.into_token_stream();
        }
        let (alias, lifetime) = (self.next_name(), lifetime.into_iter());
        let alias = quote!(#alias<#(#lifetime,)* #(#generics),*>);
        self.items.push(quote!(type #alias = #ty;));
        let up = std::iter::repeat_n(quote!(super::), self.depth + depth);
        quote!(#(#up)* #alias)
    }

    /// A derive macro's `path` as the module must spell it.
    pub(super) fn derive(&mut self, path: &syn::Path) -> TokenStream {
        let is_built_in =
            path.get_ident().is_some_and(|name| DERIVES.iter().any(|one| name == one));
        if is_built_in || path.leading_colon.is_some() {
            return path.to_token_stream();
        }
        let alias = self.next_name();
        self.items.push(quote!(use #path as #alias;));
        let up = std::iter::repeat_n(quote!(super::), self.depth);
        quote!(#(#up)* #alias)
    }

    pub(super) fn into_items(self) -> Vec<TokenStream> {
        self.items
    }

    /// The name is a message: the compiler prints it if the macro is used inside a function's body,
    /// where `super::` cannot reach the alias.
    fn next_name(&self) -> Ident {
        let (function, index) = (&self.module, self.items.len());
        ident(&format!("__{function}_must_be_declared_at_module_level_{index}"))
    }
}
