//! What the command line and the editor need, and a build does not.

mod allow;
mod recognise;

pub use allow::AllowFixes;
pub use recognise::is_redis_script;
