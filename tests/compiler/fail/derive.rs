use redis_script::{Arg, FromReply};

#[derive(Arg)]
struct Named {
    id: u64,
}

#[derive(Arg)]
struct Pair(u64, u64);

#[derive(Arg, FromReply)]
enum WithFields {
    Empty,
    Full(u64),
}

#[derive(FromReply)]
struct Unit;

#[derive(Arg)]
#[script(rename_all = "Title Case")]
enum UnknownCase {
    One,
}

#[derive(Arg)]
#[script(rename_all = "lowercase")]
enum Clash {
    Ok,
    OK,
}

#[derive(FromReply)]
#[script(rename = "order")]
struct OnTheType {
    id: u64,
}

#[derive(FromReply)]
struct OnAField {
    #[script(default)]
    id: u64,
}

#[derive(FromReply)]
struct OnNoName(#[script(rename = "id")] u64);

#[derive(Arg)]
#[script(redis, redis)]
struct Twice(u64);

#[redis_script::redis_script("lua/pair.lua", derive(Hash))]
fn without_reply();

fn main() {}
