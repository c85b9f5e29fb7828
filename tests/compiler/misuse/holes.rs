use redis_script::redis_script;

#[derive(redis_script::Arg)]
struct JobId(u64);

struct Queue {
    name: String,
}

#[redis_script]
impl Queue {
    #[key("<self.nmae>:due")]
    fn due(&self);

    #[key("<self.name>:job:<id>")]
    fn job(&self, id: JobId);

    #[script]
    fn delete(&self, id: u64) -> u64 {
        "return redis.call('DEL', KEYS.job, KEYS.due)"
    }
}

#[redis_script]
fn pinned(id: u64) {
    "-- ARGV.id: JobId
    return ARGV.id"
}

fn main() {}
