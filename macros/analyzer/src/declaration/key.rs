//! Reads a block's key: `#[key("template")] fn name(&self, holes);`.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, LitStr, Token};

use super::signature::rust_type;
use super::{Head, WrittenParameter, WrittenSignature};
use crate::contract::{
    Block, Form, Piece, RustType, SharedKey, TableName, field_of_self, parse_template,
};

const FORM: &str =
    "write `#[key(\"text:<self.field>:<parameter>\")] fn name(&self, parameter: Type);`";

/// A method under `#[key]`.
pub struct KeyMethod {
    /// Its receiver and its parameters.
    pub written: WrittenSignature,
    /// Its template.
    pub pieces: Vec<Piece>,
    /// The template's literal.
    pub template: LitStr,
    pub(super) shared: SharedKey,
}

impl KeyMethod {
    /// `block` holds the keys that were declared before this one.
    pub(super) fn parse(head: &Head, mark: &Attribute, block: &Block) -> syn::Result<Self> {
        let name = head.name.unraw().to_string();
        if block.keys.iter().any(|key| key.name == name) {
            let mut message = format!("there are two keys named `{name}`");
            if head.attributes.iter().any(|it| it.path().is_ident("cfg")) {
                message +=
                    "\nthe macro cannot tell which `cfg` holds: keep what differs in a field";
            }
            return Err(Error::new(head.name.span(), message));
        }
        let template: LitStr = mark.parse_args().map_err(|_| {
            Error::new_spanned(mark, format!("expected the key's template; {FORM}"))
        })?;
        let signature = |input: ParseStream<'_>| {
            let written = WrittenSignature::of_method(input)?;
            let message = "end the key's declaration with `;`: the macro writes the body";
            input.parse::<Token![;]>().map_err(|error| Error::new(error.span(), message))?;
            Ok(written)
        };
        let written = signature.parse2(head.rest.clone())?;
        let in_template = |message: String| Error::new(template.span(), message);
        let pieces = parse_template(&template.value()).map_err(in_template)?;
        if let Some(message) = pieces.iter().find_map(|piece| mismatch(piece, &written, &name)) {
            return Err(in_template(message));
        }
        let parameters = written.parameters.iter().map(|it| parameter(it, &pieces, block));
        let parameters = parameters.collect::<syn::Result<_>>()?;
        let shared = SharedKey { name, template: Some(pieces.clone()), parameters };
        Ok(Self { written, pieces, template, shared })
    }
}

/// Why the method `key` cannot fill this piece of its template.
fn mismatch(piece: &Piece, written: &WrittenSignature, key: &str) -> Option<String> {
    let Piece::Hole(name, ty) = piece else { return None };
    if field_of_self(piece).is_some() {
        let message =
            || format!("the template has `<{name}>`, but `fn {key}` does not take `&self`");
        written.receiver.is_none().then(message)
    } else if name == "self" {
        Some("a hole takes a field of `self`: write `<self.name>` or `<self.0>`".to_owned())
    } else if !written.parameters.iter().any(|it| it.name.unraw() == name) {
        Some(format!(
            "the template has the hole `<{name}>`, but `fn {key}` has no parameter `{name}`\n\
             add one or, for a field, write `<self.{name}>`"
        ))
    } else {
        ty.as_ref().map(|_| format!("write `<{name}>`: the parameter gives its type"))
    }
}

fn parameter(
    written: &WrittenParameter,
    pieces: &[Piece],
    block: &Block,
) -> syn::Result<(String, Option<RustType>)> {
    let (name, ty) = (written.name.unraw().to_string(), rust_type(&written.ty));
    let is_plain = written.table == TableName::Argv && written.form == Form::One;
    let message = if !pieces.contains(&Piece::Hole(name.clone(), None)) {
        format!("the template has no hole `<{name}>`, so every `{name}` would give the same key")
    } else if !is_plain || !ty.shape.fits_a_hole() {
        "a hole is one value's bytes: it takes no mark, no `Option` and no list".to_owned()
    } else {
        // A script's code spells this type again, to compare it with its own parameter's. That cannot work
        // for a type such as `impl Arg` or `&'a T`, which is left out.
        let spelled = written.ty.to_token_stream().to_string();
        let is_local = block.refuse(&spelled).is_some()
            || ["'", "impl ", "dyn ", "mut ", " as "].iter().any(|it| spelled.contains(it));
        return Ok((name, (!is_local).then_some(ty)));
    };
    Err(Error::new(written.name.span(), message))
}
