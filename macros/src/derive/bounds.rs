//! The `where` clause of a generic type's impl: each field's type needs the trait, unless it holds the type itself.
//!
//! `Vec<(T, Tree<T>)>: FromReply` on the impl for `Tree<T>` would need that very impl, which the compiler takes for a
//! cycle. So such a field is taken apart, and only `T` gets the bound.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Generics, Ident, Type, parse_quote};

use super::input::DerivedType;
use super::spelling::{bare, name_and_arguments};
use crate::expand::tokens::mentions;

/// The type's generics, with `bound` on what its `fields` need it for.
pub(super) fn bounded(input: &DerivedType<'_>, fields: &[&Type], bound: &TokenStream) -> Generics {
    let mut parts =
        Parts { name: input.name, bound, needs: vec![], rest: vec![], namesakes: vec![] };
    for &field in fields {
        // A struct cannot hold itself directly, so `inner: other::Page<T>` is another type.
        if parts.is_namesake(field) {
            parts.needs.push((field, bound.clone()));
        } else {
            parts.add(field);
        }
    }
    let Parts { mut needs, rest, namesakes, .. } = parts;

    let types = input.generics.type_params().map(|parameter| &parameter.ident);
    let consts = input.generics.const_params().map(|parameter| &parameter.ident);
    let parameters: Vec<_> = types.chain(consts).collect();
    // Rust refuses a parameter that only the recursion uses. So if no other field has `T`, the `other::Page<T>` in
    // `Vec<other::Page<T>>` is another type too.
    let others: Vec<_> = needs.iter().map(|&(ty, _)| ty).chain(rest).collect();
    let unused: Vec<_> =
        parameters.iter().copied().filter(|&it| !others.iter().any(|ty| uses(ty, &[it]))).collect();
    needs
        .extend(namesakes.into_iter().filter(|ty| uses(ty, &unused)).map(|ty| (ty, bound.clone())));

    let mut generics = input.generics.clone();
    for (ty, bound) in needs.into_iter().filter(|(ty, _)| uses(ty, &parameters)) {
        generics.make_where_clause().predicates.push(parse_quote!(#ty: #bound));
    }
    generics
}

fn uses(ty: &Type, names: &[&Ident]) -> bool {
    mentions(ty.to_token_stream(), &|word| names.contains(&word))
}

/// The fields' types, split where they hold the derived type.
struct Parts<'a> {
    name: &'a Ident,
    bound: &'a TokenStream,
    /// Types that do not hold it, each with its bound.
    needs: Vec<(&'a Type, TokenStream)>,
    /// Types with its name, which may be it: `crate::Tree<T>`.
    namesakes: Vec<&'a Type>,
    /// Types that hold it, and whose needs are unknown: `Json<Tree<T>>`.
    rest: Vec<&'a Type>,
}

impl<'a> Parts<'a> {
    fn is_namesake(&self, ty: &Type) -> bool {
        name_and_arguments(ty).is_some_and(|(name, _)| *self.name == name)
    }

    fn add(&mut self, ty: &'a Type) {
        if !mentions(ty.to_token_stream(), &|word| word == self.name || word == "Self") {
            return self.needs.push((ty, self.bound.clone()));
        }
        if self.is_namesake(ty) {
            // Without a module's path, it is certainly the derived type.
            let has_module = matches!(bare(ty), Type::Path(it) if it.path.segments.len() > 1);
            return self.namesakes.extend(has_module.then_some(ty));
        }
        let (name, arguments) = name_and_arguments(ty).unwrap_or_default();
        match (bare(ty), name.as_str(), &arguments[..]) {
            (Type::Tuple(tuple), ..) => tuple.elems.iter().for_each(|item| self.add(item)),
            (_, "Vec" | "Option" | "HashSet" | "BTreeSet", &[item]) => self.add(item),
            (_, "HashMap", &[key, value]) => {
                self.add_map(key, value, quote!(::core::cmp::Eq + ::core::hash::Hash));
            }
            (_, "BTreeMap", &[key, value]) => self.add_map(key, value, quote!(::core::cmp::Ord)),
            _ => self.rest.push(ty),
        }
    }

    fn add_map(&mut self, key: &'a Type, value: &'a Type, key_bound: TokenStream) {
        self.needs.push((key, key_bound));
        self.add(key);
        self.add(value);
    }
}
