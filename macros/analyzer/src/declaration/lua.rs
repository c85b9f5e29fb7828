//! Where a declaration's script is: in a file, or in the function's body.

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitStr, Token};

use super::attribute::end_of_argument;

const FORMS: &str = "\
write the Lua as one string literal, with nothing after it:

    #[redis_script]
    fn name() {
        r#\"return redis.call('PING')\"#
    }

or name its file: `#[redis_script(\"script.lua\")] fn name();`
to share pieces between scripts, write `--- @include \"piece.lua\"` in the Lua";

/// Where a script is.
pub enum Lua {
    /// The attribute's path, relative to the package.
    File(LitStr),
    /// The function's body.
    Inline(LitStr),
}

impl Lua {
    /// Takes any path off the attribute's `arguments`. `end` is what follows the function's signature.
    pub(super) fn parse(arguments: ParseStream<'_>, end: TokenStream) -> syn::Result<Self> {
        if arguments.peek(LitStr) {
            let path = arguments.parse()?;
            end_of_argument(arguments)?;
            let message = match body.parse2(end.clone()) {
                Ok(_) => "the script is either a file or the body: remove the path or the body",
                Err(_) => "end the declaration with `;`: the macro writes the body",
            };
            syn::parse2::<Token![;]>(end).map_err(|error| Error::new(error.span(), message))?;
            Ok(Self::File(path))
        } else if syn::parse2::<Token![;]>(end.clone()).is_ok() {
            let message = format!("expected the script's path or a body\n{FORMS}");
            Err(Error::new(arguments.span(), message))
        } else {
            body.parse2(end).map(Self::Inline).map_err(|error| {
                Error::new(error.span(), format!("this body is no script\n{FORMS}"))
            })
        }
    }
}

fn body(input: ParseStream<'_>) -> syn::Result<LitStr> {
    let inside;
    syn::braced!(inside in input);
    let text: LitStr = inside.parse()?;
    if text.suffix().is_empty() { Ok(text) } else { Err(Error::new(text.span(), "a suffix")) }
}
