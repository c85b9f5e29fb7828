//! The attribute's arguments.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitInt, LitStr, Path, Token};

use crate::{Level, Options, Selector, Version};

/// What stands in the parentheses of `#[redis_script(…)]`.
pub struct ScriptAttribute {
    /// The script's file, relative to the package.
    pub path: LitStr,
    /// What is asked of the checks.
    pub options: Options,
    /// Where generated code finds the runtime, unless that is `::redis_script`.
    pub runtime: Option<Path>,
    /// More derives for the generated `Reply`.
    pub derives: Vec<Path>,
    /// About names in `allow(…)` and its like. They only warn, as a later release may know them.
    pub warnings: Vec<(Span, String)>,
}

impl Parse for ScriptAttribute {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let path = input.parse().map_err(|error| {
            Error::new(
                error.span(),
                "expected the script's path: `#[redis_script(\"script.lua\")]`",
            )
        })?;
        let mut attribute = Self {
            path,
            options: Options::default(),
            runtime: None,
            derives: Vec::new(),
            warnings: Vec::new(),
        };
        let mut given = Vec::new();
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if !input.is_empty() {
                attribute.option(input, &mut given)?;
            }
        }
        Ok(attribute)
    }
}

impl ScriptAttribute {
    fn option(&mut self, input: ParseStream<'_>, given: &mut Vec<Ident>) -> syn::Result<()> {
        let name = input.call(Ident::parse_any)?;
        let value = || input.parse::<Token![=]>().map(|_| input);
        match name.to_string().as_str() {
            "cluster" => self.options.cluster = true,
            "numkeys" => self.options.numkeys = Some(value()?.parse::<LitInt>()?.base10_parse()?),
            "redis" => self.options.redis = Some(version(value()?)?),
            "checks" => self.options.checks = value()?.parse::<LitInt>()?.base10_parse()?,
            "crate" => self.runtime = Some(value()?.call(Path::parse_mod_style)?),
            "derive" => return self.derives(input),
            "allow" => return self.levels(input, Level::Allow),
            "warn" => return self.levels(input, Level::Warn),
            "deny" => return self.levels(input, Level::Deny),
            _ => {
                let known = "`numkeys = 2`, `cluster`, `redis = \"7.0\"`, `checks = 2`, `allow(…)`, \
                             `warn(…)`, `deny(…)`, `derive(…)` and `crate = path`";
                return Err(Error::new(
                    name.span(),
                    format!("there is no option `{name}`; the options are {known}"),
                ));
            }
        }
        if given.contains(&name) {
            return Err(Error::new(name.span(), format!("`{name}` is given twice")));
        }
        given.push(name);
        Ok(())
    }

    fn derives(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let paths;
        syn::parenthesized!(paths in input);
        self.derives.extend(paths.parse_terminated(Path::parse_mod_style, Token![,])?);
        Ok(())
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
