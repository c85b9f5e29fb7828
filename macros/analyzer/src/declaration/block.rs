//! Reads a block: `#[redis_script(options)] impl Type { … }`.

use heck::ToSnakeCase;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Error, GenericParam, Generics, Ident, LitStr, Meta, Token, Type};

use super::{Declaration, Head, ItemKind, KeyMethod, ScriptAttribute};
use crate::contract::{Block, SharedKey};
use crate::{Diagnostic, Level, Options, checks, report};

/// An `impl`, split into its items. It is read first, so that they exist even after an error.
#[derive(Clone)]
pub struct BlockHead {
    /// Its other attributes.
    pub attributes: Vec<Attribute>,
    /// The word `impl`.
    pub impl_token: Token![impl],
    /// Its generics, with the `where` clause.
    pub generics: Generics,
    /// The type.
    pub ty: Type,
    /// The type's last segment.
    pub name: Ident,
    /// What stands between the braces.
    pub items: Vec<BlockItem>,
}

/// An item of a block.
#[derive(Clone)]
pub enum BlockItem {
    /// One without `#[key]` or `#[script]`. It is not parsed, so it may be half typed.
    Other(TokenStream),
    /// A method with `#[key]`, and that attribute.
    Key(Head, Attribute),
    /// A method with `#[script]`, and that attribute.
    Script(Head, Attribute),
    /// One that is marked wrongly, or is no plain method.
    Malformed(Error),
}

/// An `impl` under `#[redis_script]`. Each method is read by itself, so a wrong one leaves the others intact.
pub struct BlockDeclaration {
    /// The `impl` itself.
    pub head: BlockHead,
    /// The module that holds its scripts' modules.
    pub module: Ident,
    /// The attribute's options.
    pub attribute: ScriptAttribute,
    /// One for each [`BlockItem::Key`], in order.
    pub keys: Vec<syn::Result<KeyMethod>>,
    /// One for each [`BlockItem::Script`], in order.
    pub scripts: Vec<syn::Result<Declaration>>,
    /// The findings about its keys, each with its template's place.
    pub findings: Vec<(Level, Span, Diagnostic)>,
}

impl BlockHead {
    /// Whether `item` is an `impl`.
    #[must_use]
    pub fn is_block(item: &TokenStream) -> bool {
        let starts = |input: ParseStream<'_>| {
            input.call(Attribute::parse_outer)?;
            input.parse::<Token![impl]>()?;
            input.parse::<TokenStream>()
        };
        starts.parse2(item.clone()).is_ok()
    }

    /// The type's name in snake case.
    #[must_use]
    pub fn default_module(&self) -> Ident {
        let name = self.name.unraw().to_string().to_snake_case();
        let spellings = [name.clone(), format!("r#{name}"), format!("{name}_")];
        let module = spellings.iter().find_map(|it| syn::parse_str::<Ident>(it).ok());
        module.unwrap_or_else(|| quote::format_ident!("_{name}_"))
    }
}

impl Parse for BlockHead {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (mut attributes, impl_token) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let (mut generics, ty): (Generics, Type) = (input.parse()?, input.parse()?);
        if input.peek(Token![for]) {
            return Err(input.error(
                "scripts cannot stand in a trait's `impl`: give the type an `impl` of its own",
            ));
        }
        generics.where_clause = input.parse()?;
        let name = last_segment(&ty)
            .ok_or_else(|| Error::new_spanned(&ty, "expected the name of a type"))?;
        let inside;
        syn::braced!(inside in input);
        attributes.extend(inside.call(Attribute::parse_inner)?);
        let items = std::iter::from_fn(|| (!inside.is_empty()).then(|| inside.parse()));
        let items = items.collect::<syn::Result<_>>()?;
        Ok(Self { attributes, impl_token, generics, ty, name, items })
    }
}

fn last_segment(ty: &Type) -> Option<Ident> {
    match ty {
        Type::Group(group) => last_segment(&group.elem),
        Type::Path(path) => path.path.segments.last().map(|last| last.ident.clone()),
        _ => None,
    }
}

impl Parse for BlockItem {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut attributes = input.call(Attribute::parse_outer)?;
        let mut rest = TokenStream::new();
        while !input.is_empty() {
            let token: TokenTree = input.parse()?;
            token.to_tokens(&mut rest);
            match token {
                TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => break,
                TokenTree::Punct(end) if end.as_char() == ';' => break,
                _ => {}
            }
        }
        let is_named =
            |it: &Attribute, name| it.path().segments.last().is_some_and(|it| it.ident == name);
        if let Some(nested) = attributes.iter().find(|it| is_named(it, "redis_script")) {
            let message =
                "inside a `#[redis_script] impl`, write `#[script]` with the same arguments";
            return Ok(Self::Malformed(Error::new_spanned(nested, message)));
        }
        let is_mark =
            |it: &mut Attribute| it.path().is_ident("key") || it.path().is_ident("script");
        let marks: Vec<_> = attributes.extract_if(.., is_mark).collect();
        let item = quote::quote!(#(#attributes)* #rest);
        let mark = match &marks[..] {
            [] => return Ok(Self::Other(item)),
            [mark] => mark.clone(),
            [_, second, ..] => {
                let message = "a method takes one `#[key]` or one `#[script]`";
                return Ok(Self::Malformed(Error::new_spanned(second, message)));
            }
        };
        Ok(match syn::parse2(item) {
            Ok(head) if mark.path().is_ident("key") => Self::Key(head, mark),
            Ok(head) => Self::Script(head, mark),
            Err(error) => Self::Malformed(error),
        })
    }
}

impl BlockDeclaration {
    /// Reads the methods, and the attribute's `arguments`, which override the package's options.
    ///
    /// # Errors
    /// When the arguments are malformed.
    pub fn parse(arguments: TokenStream, head: BlockHead, package: &Options) -> syn::Result<Self> {
        let options = |input: ParseStream<'_>| {
            if input.peek(LitStr) {
                return Err(input.error("a path belongs on each method: `#[script(\"path\")]`"));
            }
            ScriptAttribute::parse(input, package.clone(), ItemKind::Block)
        };
        let attribute = options.parse2(arguments)?;
        let module = attribute.module.clone().unwrap_or_else(|| head.default_module());
        let generic = |parameter: &GenericParam| match parameter {
            GenericParam::Lifetime(it) => it.lifetime.to_string(),
            GenericParam::Type(it) => it.ident.to_string(),
            GenericParam::Const(it) => it.ident.to_string(),
        };
        let local_types = head.generics.params.iter().map(generic).chain(["Self".to_owned()]);
        let mut block = Block { local_types: local_types.collect(), ..Block::default() };

        let (mut keys, mut scripts) = (Vec::new(), Vec::new());
        for item in &head.items {
            let BlockItem::Key(method, mark) = item else { continue };
            let (name, key) =
                (method.name.unraw().to_string(), KeyMethod::parse(method, mark, &block));
            let broken = SharedKey { name, template: None, parameters: Vec::new() };
            block.keys.push(key.as_ref().map_or(broken, |it| it.shared.clone()));
            keys.push(key);
        }
        for item in &head.items {
            let BlockItem::Script(method, mark) = item else { continue };
            let arguments = match &mark.meta {
                Meta::Path(_) => Ok(TokenStream::new()),
                meta => meta.require_list().map(|list| list.tokens.clone()),
            };
            let of = MethodOf { ty: head.name.unraw().to_string(), block: block.clone() };
            scripts.push(
                arguments.and_then(|it| Declaration::method(it, method, of, &module, &attribute)),
            );
        }
        let findings = same_keys(&keys, &attribute.options);
        Ok(Self { head, module, attribute, keys, scripts, findings })
    }
}

fn same_keys(keys: &[syn::Result<KeyMethod>], options: &Options) -> Vec<(Level, Span, Diagnostic)> {
    let (keys, mut findings): (Vec<_>, _) = (keys.iter().flatten().collect(), Vec::new());
    for (index, key) in keys.iter().enumerate() {
        let Some(first) = keys[..index].iter().find(|it| it.pieces == key.pieces) else { continue };
        let finding = checks::same_key(&first.shared.name, &key.shared.name, &key.pieces);
        let leveled = report::apply_levels(vec![finding], &report::Allowed::default(), options);
        findings.extend(leveled.into_iter().map(|(level, it)| (level, key.template.span(), it)));
    }
    findings
}

/// What makes a declaration a method.
pub struct MethodOf {
    /// The last segment of the block's type.
    pub ty: String,
    pub(super) block: Block,
}
