//! The attribute's arguments.

use proc_macro2::Span;
use redis_script_analyzer::{Level, Options, Selector, Version};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitInt, LitStr, Path, Token};

pub(super) struct Attribute {
    pub(super) path: LitStr,
    pub(super) options: Options,
    /// Where generated code finds the runtime, unless that is `::redis_script`.
    pub(super) runtime: Option<Path>,
    /// About names in `allow(…)` and its like. They only warn, as a later release may know them.
    pub(super) warnings: Vec<(Span, String)>,
}

impl Parse for Attribute {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let path = input.parse().map_err(|error| {
            Error::new(
                error.span(),
                "expected the script's path: `#[redis_script(\"script.lua\")]`",
            )
        })?;
        let mut attribute =
            Self { path, options: Options::default(), runtime: None, warnings: Vec::new() };
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if !input.is_empty() {
                attribute.option(input)?;
            }
        }
        Ok(attribute)
    }
}

impl Attribute {
    fn option(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let name = input.call(Ident::parse_any)?;
        let value = || input.parse::<Token![=]>().map(|_| input);
        let is_repeated = match name.to_string().as_str() {
            "cluster" => std::mem::replace(&mut self.options.cluster, true),
            "numkeys" => {
                self.options.numkeys.replace(value()?.parse::<LitInt>()?.base10_parse()?).is_some()
            }
            "redis" => self.options.redis.replace(version(value()?)?).is_some(),
            "crate" => self.runtime.replace(value()?.call(Path::parse_mod_style)?).is_some(),
            "allow" => return self.levels(input, Level::Allow),
            "warn" => return self.levels(input, Level::Warn),
            "deny" => return self.levels(input, Level::Deny),
            _ => {
                let known = "`numkeys = 2`, `cluster`, `redis = \"7.0\"`, `allow(…)`, `warn(…)`, \
                             `deny(…)` and `crate = path`";
                return Err(Error::new(
                    name.span(),
                    format!("there is no option `{name}`; the options are {known}"),
                ));
            }
        };
        if is_repeated {
            Err(Error::new(name.span(), format!("`{name}` is given twice")))
        } else {
            Ok(())
        }
    }

    fn levels(&mut self, input: ParseStream<'_>, level: Level) -> syn::Result<()> {
        let names;
        syn::parenthesized!(names in input);
        for name in names.parse_terminated(Ident::parse_any, Token![,])? {
            match Selector::parse(&name.to_string(), level) {
                Ok(selector) => self.options.levels.push((selector, level)),
                Err(warning) => self.warnings.push((name.span(), warning)),
            }
        }
        Ok(())
    }
}

fn version(input: ParseStream<'_>) -> syn::Result<Version> {
    let span = input.span();
    match input.parse::<LitStr>().ok().and_then(|text| text.value().parse().ok()) {
        Some(version) if version >= Version::OLDEST => Ok(version),
        Some(_) => Err(Error::new(
            span,
            format!("the oldest supported server is Redis {}", Version::OLDEST),
        )),
        None => Err(Error::new(span, "expected a Redis version in quotes, such as \"7.0\"")),
    }
}
