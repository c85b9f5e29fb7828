//! What the command line and the editor need, and a build does not.

mod allow;
mod names;
mod recognise;

pub use allow::AllowFixes;
pub use names::{Names, Offer, Unnumbering, rust_spelling, sends_the_same};
pub use recognise::is_redis_script;
