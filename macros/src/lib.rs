//! The macros of [`redis-script`](https://docs.rs/redis-script). Use them through that crate.

mod derive;
mod expand;
mod features;
#[cfg(test)]
mod rustdoc;

use std::path::PathBuf;

use proc_macro::TokenStream;
use redis_script_analyzer::Location;

/// Checks a Lua script at compile time, and turns a function declaration into a typed call of it.
///
/// ```text
/// #[redis_script("scripts/vote.lua", cluster)]
/// pub fn vote();
/// ```
///
/// The path is relative to the package's `Cargo.toml`. Without a path, the function's body is the
/// script, as one string literal:
///
/// ```text
/// #[redis_script]
/// pub fn unlock(#[key] lock: &str, token: &str) -> bool {
///     r#"
///     if redis.call('GET', KEYS.lock) ~= ARGV.token then return 0 end
///     return redis.call('DEL', KEYS.lock)
///     "#
/// }
/// ```
///
/// `KEYS.lock` is sent as `KEYS[1]`, and you may write either.
///
/// The declaration stands at module level, and its attributes are kept. It becomes a function that
/// returns a `Call`, and beside it a module of the same name and visibility:
///
/// | Item | Is |
/// |---|---|
/// | `Params` | the parameters by name, with `call()` |
/// | `Reply` | the reply, when the header has patterns |
/// | `keys` | a function for each key template, which returns its `Key` |
/// | `SHA1`, `SOURCE` | the script's hash and text |
/// | `NUM_KEYS` | the number of keys, unless they end in a list |
/// | `load()` | a call that sends `SCRIPT LOAD`; never required |
///
/// # The header
///
/// The comments above the script's first statement declare its parameters and its reply. Each
/// annotation may end in `-- description`. Other lines become the function's documentation.
///
/// | Annotation | Declares |
/// |---|---|
/// | `KEYS[1] name`, `ARGV[1] name` | a parameter of any type that is exactly one Redis argument |
/// | `ARGV[1] name: Type` | a parameter of that Rust type |
/// | `KEYS[1] name = user:<id: u64>` | a key template, whose holes are the parameters |
/// | `KEYS[2..] name`, `ARGV[3..] name: Type` | a list, last in its table |
/// | `ARGV[3..] name: (f64, &str)` | a list of groups, flattened |
/// | `ARGV[4?] name: Type` | a trailing `Option<Type>`, left out when `None` |
/// | `RETURN Type` | the reply's type; without it, `redis::Value` |
/// | `RETURN {<allowed: bool>, <left: u64>}` | a `Reply` struct |
/// | `RETURN Name = pattern`, repeated | a `Reply` enum; the first match wins |
/// | `RETURN Name = {err = 'lock lost'}` | a case for the script's own error that starts with those words |
///
/// If the Lua uses names, the header may leave out its numbers: `KEYS.name`, `ARGV.name?: Type`,
/// `ARGV.name..: Type`. Written parameters are then matched with it by name.
///
/// # Methods
///
/// On an `impl`, `#[key]` declares a key for all of its scripts, and `#[script]` takes the place of
/// `#[redis_script]`. A method's module is `queue::push`, or another with the option `mod = name`.
///
/// ```text
/// #[redis_script]
/// impl Queue {
///     #[key("<self.name>:ready")]
///     pub fn ready(&self);
///
///     #[script]
///     pub fn push(&self, id: &str) -> u64 {
///         "return redis.call('RPUSH', KEYS.ready, ARGV.id)"
///     }
/// }
/// ```
///
/// # Scripts that you may not edit
///
/// Written parameters, and a written return type, each take the place of the header's. `#[key]` marks
/// a key, `#[keys]` and `#[args]` a list, and `#[omit]` a trailing `Option` that is left out.
///
/// ```text
/// #[redis_script("vendor/rate_limiter.lua", numkeys = 2)]
/// pub fn rate_limit(#[key] tokens: &str, #[key] stamp: &str, rate: u32) -> (bool, i64);
/// ```
///
/// # Redis Functions
///
/// A library (`#!lua name=shop`) is declared as a module. An empty one gets a function for each
/// registration that has a header above it. Otherwise it has just the functions that you list.
///
/// ```text
/// #[redis_script("shop.lua")]
/// pub mod shop {}
///
/// #[redis_script("vendor/queue.lua")]
/// mod queue {
///     #[script(rename = "qPush")]
///     pub fn push(#[key] list: &str, job: &[u8]) -> u64;
/// }
/// ```
///
/// A call loads the library when the server lacks it, under names that end in a hash of its text. The
/// module's `LIBRARY` loads it ahead of time, and deletes other versions.
///
/// # Options
///
/// | Option | Meaning |
/// |---|---|
/// | `numkeys = 2` | asserts the number of keys |
/// | `cluster` | the script must be cluster-safe, and each call's keys must share a slot |
/// | `redis = "7.0"` | the oldest server to run on |
/// | `checks = 3` | the sets of checks up to that one count in full; without this, later sets only warn |
/// | `allow(…)`, `warn(…)`, `deny(…)` | set checks' levels; `deny(warnings)` raises every warning |
/// | `once`, `once = "24h"` | a call runs at most once, however often it is sent; see `OnceCall`. Needs the feature `once` |
/// | `derive(Serialize, …)` | more derives for `Reply` |
/// | `fixed_names` | a library is loaded under the names that it spells, and never replaced by a call |
/// | `mod = name` | names the module of an `impl` |
/// | `crate = path` | where to find `redis_script`, if the dependency is renamed |
///
/// `[package.metadata.redis-script]` in `Cargo.toml` sets `redis`, `cluster`, `checks`, `allow`, `warn`
/// and `deny` for every script of a package. A declaration's own option wins; `cluster = false` is one.
#[proc_macro_attribute]
pub fn redis_script(options: TokenStream, declaration: TokenStream) -> TokenStream {
    let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
    expand::expand(&root, options.into(), declaration.into(), locate).into()
}

fn locate(span: proc_macro2::Span) -> Location {
    // This gives the compiler's own span, and cannot fail inside a macro.
    let span = span.unwrap();
    Location { file: span.file(), line: span.line(), column: span.column() }
}

/// Lets an id or an enum of your own be a key, an argument or a template's hole, by value or by reference.
///
/// | Shape | Is sent as |
/// |---|---|
/// | `struct OrderId(u64);` | its one field |
/// | `enum Size { Small, Large }` | the variant's name |
///
/// | `#[script(…)]` | Stands on | Meaning |
/// |---|---|---|
/// | `rename = "xl"` | a variant | its name |
/// | `rename_all = "snake_case"` | an enum | the case of its names, as in serde |
/// | `redis` | the type | implements `redis::ToSingleRedisArg` instead, so that it serves plain commands too |
/// | `crate = path` | the type | where to find `redis_script`, if the dependency is renamed |
#[proc_macro_derive(Arg, attributes(script))]
pub fn derive_arg(input: TokenStream) -> TokenStream {
    derive::arg(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Lets a type of your own be a script's reply, or a part of one.
///
/// | Shape | Takes |
/// |---|---|
/// | `struct OrderId(u64);` | what its one field takes |
/// | `enum Size { Small, Large }` | a variant's name |
/// | `struct Score(String, f64);` | an array of that length |
/// | `struct Order { size: Size, note: Option<String> }` | a map, or a flat array as from `HGETALL` |
///
/// Among named fields, an `Option` may be absent, other names are ignored, and a `bool` also takes
/// the text `0` or `1`. An error names the field and never its value.
///
/// | `#[script(…)]` | Stands on | Meaning |
/// |---|---|---|
/// | `rename = "qty"` | a variant or a named field | its name |
/// | `rename_all = "camelCase"` | the type | the case of its names, as in serde |
/// | `crate = path` | the type | where to find `redis_script`, if the dependency is renamed |
#[proc_macro_derive(FromReply, attributes(script))]
pub fn derive_from_reply(input: TokenStream) -> TokenStream {
    derive::from_reply(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
