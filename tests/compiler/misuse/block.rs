use redis_script::redis_script;

struct Queue {
    name: String,
}

#[redis_script]
impl Queue {
    #[key("<self.name>:job:<id>")]
    fn job(&self, id: &str);

    #[key("<self.name>:log:<id>")]
    fn log(&self);

    #[script]
    fn no_id(&self) {
        "return redis.call('GET', KEYS.job)"
    }

    #[script]
    fn with_the_wrong_key(&self) {
        "return redis.call('GET', KEYS.log)"
    }

    #[script(onse)]
    fn no_receiver(n: u8) {
        "return ARGV.n"
    }

    #[script]
    fn sound(&self, id: &str) -> u64 {
        "return redis.call('DEL', KEYS.job)"
    }
}

struct Other;

#[redis_script(clusterr)]
impl Other {
    #[script]
    fn ping(&self) {
        "return 1"
    }

    fn plain(&self) {}
}

// No use of a wrong method draws another error.
fn main() {
    let queue = Queue { name: String::new() };
    let _ = (queue.no_id("7", 1).name(), queue.log("7"), queue.with_the_wrong_key());
    let _ = (Queue::no_receiver(1), queue::no_id::SHA1, queue::sound::SHA1);
    let _ = (queue.sound("7"), Other.ping(), Other.plain());
}
