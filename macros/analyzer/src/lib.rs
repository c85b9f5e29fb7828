//! Lua text in, a contract and diagnostics out.
//!
//! This crate is the inside of [`redis-script`](https://docs.rs/redis-script), and its interface may
//! change in any release. Data flows one way: `load`, `parse`, `contract`, `names`, `analyse`, `checks`, `report`.

mod analyse;
mod checks;
pub mod contract;
pub mod declaration;
mod diagnostic;
mod kinds;
mod lex;
mod load;
mod names;
mod options;
mod package;
mod parse;
mod pipeline;
#[cfg(feature = "project")]
pub mod project;
mod report;
mod rewrite;
mod server;
mod span;
mod stack;
pub mod tooling;

pub use analyse::Limit;
pub use checks::{Behaviour, KeyUsage, Proposal, Raise, RaisedForm};
pub use diagnostic::{Check, CheckSet, Diagnostic, Fix, Level};
pub use load::{File, LineRun, Loaded, Loader, Location, Source, canonical, includes, lua_text};
pub use names::{Name, NameUse};
pub use options::{Options, Selector, oldest_server};
pub use package::{Package, PackageReader};
pub use pipeline::{
    Callback, Library, LibraryFunction, Report, RequestedFunction, check, check_file,
    check_library, check_text, check_undeclared, is_library,
};
pub use rewrite::Sent;
pub use server::Version;
pub use span::Span;
pub use stack::{guarded, lend_stack};
