//! A checked script's text with probes.

use crate::rewrite::probes::{self, Probed, Reports};
use crate::stack::on_large_stack;
use crate::{Sent, Source, is_library, lex};

/// Adds probes to a text that was made from `source`. `None` if Lua's limits leave no room for them.
#[must_use]
pub fn with_probes(sent: &Sent, source: &Source, reports: Reports) -> Option<Probed> {
    let lexed = lex::lex(probes::unprobed(sent));
    let is_library = is_library(source);
    on_large_stack(source, &lexed, || probes::probed(sent, &lexed, is_library, reports)).ok()?
}
