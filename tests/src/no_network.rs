//! A stand-in for an async connection, so that a benchmark measures only the client's own work.

/// Makes a type an async connection of that version of `redis`. It packs each command, as a real
/// connection does, and answers 1 at once.
#[macro_export]
macro_rules! answer_async_at_once {
    ($redis:ident, $connection:ty) => {
        impl $redis::aio::ConnectionLike for $connection {
            fn req_packed_command<'a>(
                &'a mut self,
                cmd: &'a $redis::Cmd,
            ) -> $redis::RedisFuture<'a, $redis::Value> {
                std::hint::black_box(cmd.get_packed_command());
                std::hint::black_box(Box::pin(async { Ok($redis::Value::Int(1)) }))
            }

            fn req_packed_commands<'a>(
                &'a mut self,
                _: &'a $redis::Pipeline,
                _: usize,
                _: usize,
            ) -> $redis::RedisFuture<'a, Vec<$redis::Value>> {
                unreachable!("no batch is sent")
            }

            fn get_db(&self) -> i64 {
                0
            }
        }
    };
}
