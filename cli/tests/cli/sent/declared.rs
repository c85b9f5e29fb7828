//! Every kind of declaration. The compiler builds this file, and `expand` and `list` read it.

use redis_script::redis_script;

#[redis_script]
pub(super) fn echo() -> String {
    "return '\x1b[1m' ..\r\n 'é'"
}

#[redis_script("tests/cli/sent/stamp.lua")]
pub(super) fn stamp();

#[redis_script("tests/cli/sent/stamp.lua", once)]
pub(super) fn stamp_once();

#[redis_script("tests/cli/sent/bank.lua")]
pub(super) mod bank {}

#[redis_script("tests/cli/sent/bank.lua", fixed_names)]
pub(super) mod fixed_bank {}

pub(super) struct Queue {
    pub(super) name: &'static str,
}

#[redis_script(cluster)]
impl Queue {
    #[key("{<self.name>}:due")]
    fn due(&self);

    #[key("{<self.name>}:job:<id>")]
    fn job(&self, id: &str);

    #[script]
    pub(super) fn pop(&self) -> u64 {
        "return redis.call('DEL', KEYS.job(redis.call('LPOP', KEYS.due) or ''))"
    }
}
