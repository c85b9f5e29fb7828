//! Works out what each expression can be, by running the script on descriptions of values.
//!
//! Both sides of a branch are taken, a loop is repeated until nothing changes, and a local function is
//! entered at each call. What is proven covers every real run, so a check may make an error of "never a
//! number". What is only probable, such as a unit that a name suggests, never decides which code runs.
//!
//! Each module uses only those before it: `domain`, `state`, `call` and `facts`, `model`, `outline`, `interpreter`.

mod call;
mod domain;
mod facts;
mod interpreter;
mod model;
mod outline;
mod state;

pub(crate) use call::{Caller, CommandCall, KeyUse, Lookup};
pub(crate) use domain::{
    Absence, Certain, Depends, Depth, EXACT, History, Id, Inputs, Meaning, Number, Origin, Risks,
    Sources, Text, Value, Why,
};
pub use facts::Limit;
pub(crate) use facts::{EntryRead, Facts, Given, Habits, Reach, Registration};
pub(crate) use interpreter::{EntryPoint, Interpreter};
pub(crate) use model::library::{format_letters, reserved_code, to_number};
pub(crate) use model::names::names_an_instant;
pub(crate) use outline::Outline;
pub(crate) use state::{Contents, Handled};
