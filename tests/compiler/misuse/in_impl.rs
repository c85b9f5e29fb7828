use redis_script::redis_script;

struct Queue;

impl Queue {
    #[redis_script]
    fn ping() {
        "return 1"
    }

    #[redis_script]
    fn method(&self) {
        "return 1"
    }
}

fn main() {
    let _ = Queue;
}
