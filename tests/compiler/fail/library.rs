use redis_script::redis_script;

#[redis_script("lua/library.lua")]
fn library_on_a_function();

#[redis_script("lua/vote.lua")]
mod script_on_a_module {}

#[redis_script("lua/library.lua")]
mod misspelt {
    pub fn q_length(#[key] list: &str) -> u64;
}

#[redis_script("lua/library.lua")]
mod with_other_items {
    use std::time::Duration;
}

#[redis_script("lua/library.lua")]
mod with_a_body {
    fn f() -> u64 {
        "return 1"
    }
}

#[redis_script]
mod without_a_path {}

#[redis_script("lua/library.lua", once)]
mod with_once {}

#[redis_script("lua/library.lua", numkeys = 1)]
mod with_numkeys {}

#[redis_script("lua/library.lua", redis = "6.2")]
mod too_old {}

#[redis_script("lua/vote.lua", fixed_names)]
fn fixed_script();

fn main() {
    // No error follows from the ones above.
    let _ = (library_on_a_function(), script_on_a_module::vote(), misspelt::q_length("a"));
}
