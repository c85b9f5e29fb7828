//! An application's own wrapper around a connection.

/// Defines a wrapper with only the required methods of that version of `redis`, blocking and async.
#[macro_export]
macro_rules! opaque_wrapper {
    ($name:ident for $redis:ident) => {
        struct $name<C>(C);

        impl<C: $redis::ConnectionLike> $redis::ConnectionLike for $name<C> {
            fn req_packed_command(&mut self, cmd: &[u8]) -> $redis::RedisResult<$redis::Value> {
                self.0.req_packed_command(cmd)
            }

            fn req_packed_commands(
                &mut self,
                cmd: &[u8],
                offset: usize,
                count: usize,
            ) -> $redis::RedisResult<Vec<$redis::Value>> {
                self.0.req_packed_commands(cmd, offset, count)
            }

            fn get_db(&self) -> i64 {
                self.0.get_db()
            }

            fn check_connection(&mut self) -> bool {
                self.0.check_connection()
            }

            fn is_open(&self) -> bool {
                self.0.is_open()
            }
        }

        impl<C: $redis::aio::ConnectionLike> $redis::aio::ConnectionLike for $name<C> {
            fn req_packed_command<'a>(
                &'a mut self,
                cmd: &'a $redis::Cmd,
            ) -> $redis::RedisFuture<'a, $redis::Value> {
                self.0.req_packed_command(cmd)
            }

            fn req_packed_commands<'a>(
                &'a mut self,
                pipeline: &'a $redis::Pipeline,
                offset: usize,
                count: usize,
            ) -> $redis::RedisFuture<'a, Vec<$redis::Value>> {
                self.0.req_packed_commands(pipeline, offset, count)
            }

            fn get_db(&self) -> i64 {
                self.0.get_db()
            }
        }
    };
}
