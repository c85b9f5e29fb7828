//! The attribute's options.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Ident, LitBool, LitInt, LitStr, Path, Token};

use super::lifetime;
use crate::{Level, Options, Selector, Version, oldest_server};

const KNOWN: &str = "`numkeys = 2`, `cluster`, `redis = \"7.0\"`, `checks = 3`, `allow(…)`, \
                     `warn(…)`, `deny(…)`, `derive(…)`, `once`, `fixed_names` and `crate = path`";

/// What the attribute declares.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ItemKind {
    Script,
    Library,
    Block,
}

/// The options in `#[redis_script(…)]`, laid over the package's.
#[derive(Default)]
pub struct ScriptAttribute {
    /// What is asked of the checks.
    pub options: Options,
    /// Where generated code finds the runtime, unless that is `::redis_script`.
    pub runtime: Option<Path>,
    /// More derives for the generated `Reply`.
    pub derives: Vec<Path>,
    /// The `name` of a block's `mod = name`.
    pub module: Option<Ident>,
    /// Unknown names in `allow(…)` and its like. They only warn, as a later release may know them.
    pub warnings: Vec<(Span, String)>,
}

impl ScriptAttribute {
    pub(super) fn parse(
        input: ParseStream<'_>,
        options: Options,
        subject: ItemKind,
    ) -> syn::Result<Self> {
        let mut attribute = Self { options, ..Self::default() };
        let (mut given, mut levels) = (Vec::new(), Vec::new());
        while !input.is_empty() {
            let name = input.call(Ident::parse_any)?;
            if let Some(why) = misplaced(&name.to_string(), subject) {
                return Err(Error::new(name.span(), why));
            }
            match name.to_string().as_str() {
                "allow" => levels.extend(attribute.levels(input, Level::Allow)?),
                "warn" => levels.extend(attribute.levels(input, Level::Warn)?),
                "deny" => levels.extend(attribute.levels(input, Level::Deny)?),
                "derive" => attribute.derives(input)?,
                _ if given.contains(&name) => {
                    return Err(Error::new(name.span(), format!("`{name}` is given twice")));
                }
                _ => attribute.option(&name, input)?,
            }
            given.push(name);
            end_of_argument(input)?;
        }
        attribute.options.add_levels(levels);
        Ok(attribute)
    }

    fn option(&mut self, name: &Ident, input: ParseStream<'_>) -> syn::Result<()> {
        let value = || input.parse::<Token![=]>().map(|_| input);
        match name.to_string().as_str() {
            "cluster" if !input.peek(Token![=]) => self.options.cluster = true,
            "cluster" => self.options.cluster = value()?.parse::<LitBool>()?.value,
            "numkeys" => self.options.numkeys = Some(value()?.parse::<LitInt>()?.base10_parse()?),
            "redis" => self.options.redis = Some(version(value()?)?),
            "checks" => self.options.checks = value()?.parse::<LitInt>()?.base10_parse()?,
            "once" if !input.peek(Token![=]) => self.options.once = Some(lifetime::DEFAULT),
            "once" => self.options.once = Some(lifetime::parse(value()?)?),
            "fixed_names" => self.options.fixed_names = true,
            "mod" => self.module = Some(value()?.parse()?),
            "crate" => self.runtime = Some(value()?.call(Path::parse_mod_style)?),
            _ => {
                let message = format!("there is no option `{name}`; the options are {KNOWN}");
                return Err(Error::new(name.span(), message));
            }
        }
        Ok(())
    }

    fn derives(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let paths;
        syn::parenthesized!(paths in input);
        self.derives.extend(paths.parse_terminated(Path::parse_mod_style, Token![,])?);
        Ok(())
    }

    fn levels(
        &mut self,
        input: ParseStream<'_>,
        level: Level,
    ) -> syn::Result<Vec<(Selector, Level)>> {
        let names;
        syn::parenthesized!(names in input);
        let mut levels = Vec::new();
        for name in names.parse_terminated(Ident::parse_any, Token![,])? {
            match Selector::parse(&name.to_string(), level) {
                Ok(selector) => levels.push((selector, level)),
                Err(warning) => self.warnings.push((name.span(), warning)),
            }
        }
        Ok(levels)
    }
}

/// Takes the comma after one of the attribute's arguments. The last needs none.
pub(super) fn end_of_argument(input: ParseStream<'_>) -> syn::Result<()> {
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    Ok(())
}

/// Why this kind of item cannot have the option.
fn misplaced(option: &str, subject: ItemKind) -> Option<&'static str> {
    Some(match (option, subject) {
        ("mod", ItemKind::Script | ItemKind::Library) => {
            "`mod` is for an `impl`, whose module it names"
        }
        ("fixed_names", ItemKind::Script | ItemKind::Block) => {
            "`fixed_names` is for a library of functions, which is declared as `mod name {}`"
        }
        ("numkeys", ItemKind::Library) => {
            "`numkeys` is for one script; each of a library's functions has its own number of keys"
        }
        ("once", ItemKind::Library) => {
            "`once` is for scripts: it wraps one body in code that needs `KEYS` and `ARGV`, and a \
             library has many bodies and neither\nmove that function into a script of its own, and \
             share its helpers with `--- @include`"
        }
        _ => return None,
    })
}

fn version(input: ParseStream<'_>) -> syn::Result<Version> {
    let span = input.span();
    let text = input.parse::<LitStr>().map(|text| text.value()).unwrap_or_default();
    oldest_server(&text).map_err(|why| Error::new(span, why))
}
