use redis_script::redis_script;

#[redis_script]
fn no_path();

#[redis_script("lua/pair.lua", clutser)]
fn unknown_option();

#[redis_script("lua/pair.lua", cluster, cluster)]
fn repeated_option();

#[redis_script("lua/pair.lua", redis = 7)]
fn bare_version();

#[redis_script("lua/pair.lua", redis = "5.0")]
fn old_version();

#[redis_script("lua/pair.lua")]
struct NoFunction;

#[redis_script("lua/pair.lua")]
async fn is_async();

#[redis_script("lua/pair.lua")]
fn has_body() {}

#[redis_script("lua/pair.lua")]
fn is_generic<T>(from: T, amount: T);

#[redis_script("lua/pair.lua")]
fn is_method(&self);

#[redis_script("lua/pair.lua")]
fn unknown_mark(#[arg] from: u32, amount: u32);

#[redis_script("lua/pair.lua")]
fn list_first(#[args] from: &[u32], amount: u32);

#[redis_script("lua/pair.lua")]
fn omits_first(#[omit] from: Option<u32>, amount: u32);

#[redis_script("lua/pair.lua")]
fn omits_no_option(from: u32, #[omit] amount: u32);

fn main() {
    let _ = (no_path(), unknown_option(1), has_body::SHA1, list_first(&[1], 2));
}
