//! The macro that makes transports of an application's own `redis` connections.

/// Defines a wrapper that runs scripts on the connections of your own `redis`, 0.21 to 2.x.
///
/// ```no_run
/// use redis_script::client::Transport;
///
/// redis_script::redis_client!(pub Own = redis);
///
/// #[redis_script::redis_script("doc/hit.lua")]
/// fn hit();
///
/// fn main() -> Result<(), Box<dyn std::error::Error>> {
///     let mut con = redis::Client::open("redis://127.0.0.1/")?.get_connection()?;
///     println!("{:?}", Own(&mut con).run(hit(42, 100))?);
///     Ok(())
/// }
/// ```
///
/// `Own` is a name of your choice, and `redis` is the path of your dependency. `Own(&mut con)` is a
/// [`Transport`](crate::client::Transport). After `redis_client!(pub Own = redis, aio)` it is also an
/// [`AsyncTransport`](crate::client::AsyncTransport) for async connections. Neither form needs a feature
/// of this crate. For a pooled connection, pass `&mut *con`.
///
/// In a function that returns your own `RedisResult`, convert the error with `.map_err(Own::error)?`.
#[macro_export]
macro_rules! redis_client {
    ($(#[$attribute:meta])* $visibility:vis $name:ident = $redis:path $(,)?) => {
        $crate::__redis_bridge!($(#[$attribute])* $visibility $name = $redis, []);
    };
    ($(#[$attribute:meta])* $visibility:vis $name:ident = $redis:path, aio $(,)?) => {
        $crate::__redis_bridge!($(#[$attribute])* $visibility $name = $redis, [aio]);
    };
}

/// One text must compile against every version. So wherever a name exists only in some, a stand-in is
/// declared in an outer scope, and a glob import of the real ones hides it.
#[doc(hidden)]
#[macro_export]
macro_rules! __redis_bridge {
    ($(#[$attribute:meta])* $visibility:vis $name:ident = $redis:path, [$($aio:ident)?]) => {
        $(#[$attribute])*
        /// Runs scripts on a connection of the `redis` crate.
        $visibility struct $name<'c, C: ?::core::marker::Sized>(pub &'c mut C);

        #[allow(dead_code, unused_imports, unreachable_patterns, clippy::all, clippy::pedantic)]
        const _: () = {
            use ::std::any::TypeId;
            use ::std::prelude::rust_2021::*;
            use ::std::result::Result;
            use $crate::__private::bridge;
            use $crate::client as seam;
            use $redis as own;

            enum __Until025 {
                Data(Vec<u8>),
                Status(String),
                Bulk(Vec<own::Value>),
            }

            enum __Since026 {
                BulkString(Vec<u8>),
                SimpleString(String),
                Array(Vec<own::Value>),
                Set(Vec<own::Value>),
                Map(Vec<(own::Value, own::Value)>),
                Attribute { data: Box<own::Value> },
                Double(f64),
                Boolean(bool),
                VerbatimString { format: String, text: String },
                BigNumber(Vec<u8>),
                ServerError(own::RedisError),
            }

            #[inline]
            fn read(value: own::Value) -> bridge::Reply {
                use __Since026::*;
                use __Until025::*;
                let all = |items: Vec<own::Value>| items.into_iter().map(read).collect::<Result<_, _>>();
                {
                    use own::Value::*;
                    Ok(match value {
                        Nil => $crate::Value::Nil,
                        Okay => $crate::Value::Okay,
                        Int(int) => $crate::Value::Int(int),
                        other => match bridge::cast(other) {
                            Ok(Data(bytes)) => $crate::Value::BulkString(bytes),
                            Ok(Status(text)) => $crate::Value::SimpleString(text),
                            Ok(Bulk(items)) => $crate::Value::Array(all(items)?),
                            Ok(_) | Err(None) => bridge::unknown()?,
                            Err(Some(other)) => match bridge::cast(other) {
                                Ok(BulkString(bytes)) => $crate::Value::BulkString(bytes),
                                Ok(SimpleString(text)) => $crate::Value::SimpleString(text),
                                Ok(Array(items)) => $crate::Value::Array(all(items)?),
                                Ok(Set(items)) => $crate::Value::Set(all(items)?),
                                Ok(Map(pairs)) => {
                                    let pairs = pairs.into_iter().map(|(key, value)| Ok((read(key)?, read(value)?)));
                                    $crate::Value::Map(pairs.collect::<Result<_, seam::Failure>>()?)
                                }
                                Ok(Attribute { data, .. }) => read(*data)?,
                                Ok(Double(double)) => $crate::Value::Double(double),
                                Ok(Boolean(flag)) => $crate::Value::Boolean(flag),
                                Ok(VerbatimString { format, text }) => bridge::verbatim(&format.to_string(), text),
                                Ok(BigNumber(number)) => bridge::big_number(number)?,
                                Ok(ServerError(error)) => return Err(failure(error.into())),
                                _ => bridge::unknown()?,
                            },
                        },
                    })
                }
            }

            fn items(value: own::Value) -> Result<Vec<own::Value>, own::Value> {
                let items = value.as_sequence().filter(|_| value != own::Value::Nil);
                items.map(<[_]>::to_vec).ok_or(value)
            }

            fn failure(error: own::RedisError) -> seam::Failure {
                bridge::failure(error, |error| (error.code(), error.detail()))
            }

            impl $name<'_, ()> {
                /// Converts an error into a `RedisError`: `.map_err(Own::error)?`.
                pub fn error(error: $crate::Error) -> own::RedisError {
                    let kinds = {
                        struct TypeError;
                        struct UnexpectedReturnType;
                        struct ClientError;
                        struct Client;
                        {
                            use own::ErrorKind::*;
                            let misfit = bridge::cast(TypeError).ok().or(bridge::cast(UnexpectedReturnType).ok());
                            let other = bridge::cast(ClientError).ok().or(bridge::cast(Client).ok());
                            [misfit, other].map(|kind| kind.unwrap_or(InvalidClientConfig))
                        }
                    };
                    bridge::own_error(error, own::RedisError::kind, kinds)
                }
            }

            /// Up to 0.25, one error in a pipeline takes the place of all its replies.
            fn keeps_replies() -> bool {
                use __Since026::*;
                {
                    use own::Value::*;
                    matches!(bridge::cast(Nil), Ok(ServerError(_) | _))
                }
            }

            fn is_before_1() -> bool {
                struct ServerErrorKind;
                {
                    use own::*;
                    ::core::mem::size_of::<ServerErrorKind>() == 0
                }
            }

            /// Gives `Cmd` a `with_capacity` up to 0.22. Later versions have their own, which wins.
            trait __Until022 {
                fn with_capacity(_: usize, _: usize) -> own::Cmd {
                    own::Cmd::new()
                }
            }

            impl __Until022 for own::Cmd {}

            #[inline]
            fn to_cmd(command: &seam::Command, topology: seam::Topology) -> own::Cmd {
                let command = bridge::routable(command, is_before_1(), topology);
                let (words, bytes) = bridge::size(&command);
                let mut cmd = own::Cmd::with_capacity(words, bytes);
                command.words().for_each(|word| own::RedisWrite::write_arg(&mut cmd, word));
                cmd
            }

            impl<C: own::ConnectionLike + ?Sized> seam::Transport for $name<'_, C> {
                fn send(&mut self, command: &seam::Command) -> bridge::Reply {
                    if let Some(routed) = bridge::routed(command, is_before_1()) {
                        let replies = self.0.req_packed_commands(&bridge::pipeline(&routed), 0, routed.len());
                        return bridge::last(replies.map_err(failure)?.into_iter().map(read));
                    }
                    let reply = match seam::Transport::topology(self) {
                        seam::Topology::Cluster => self.0.req_command(&to_cmd(command, seam::Topology::Cluster)),
                        _ => self.0.req_packed_command(&bridge::bytes(command)),
                    };
                    read(reply.map_err(failure)?)
                }

                fn send_pipeline(&mut self, commands: &[seam::Command]) -> Result<Vec<bridge::Reply>, seam::Failure> {
                    if !keeps_replies() {
                        return bridge::in_turn(self, commands);
                    }
                    let replies = self.0.req_packed_commands(&bridge::pipeline(commands), 0, commands.len());
                    Ok(replies.map_err(failure)?.into_iter().map(read).collect())
                }

                fn send_transaction(&mut self, commands: &[seam::Command]) -> Result<Vec<bridge::Reply>, seam::Failure> {
                    let topology = seam::Transport::topology(self);
                    let sent = commands.iter().map(|one| bridge::routable(one, is_before_1(), topology));
                    let replies = self.0.req_packed_commands(&bridge::multi_exec(sent), 0, commands.len() + 2);
                    bridge::results(commands, replies.map_err(failure)?, read, items)
                }

                fn is_cluster(&self) -> bool {
                    seam::Transport::topology(self) != seam::Topology::Single
                }

                fn topology(&self) -> seam::Topology {
                    bridge::blocking_topology::<C>(TypeId::of::<own::Connection>(), self.0.supports_pipelining())
                }
            }

            $(
                fn to_pipeline(commands: &[seam::Command], topology: seam::Topology) -> own::Pipeline {
                    let mut pipeline = own::Pipeline::new();
                    for command in commands {
                        pipeline.add_command(to_cmd(command, topology));
                    }
                    pipeline
                }

                impl<C: own::$aio::ConnectionLike + Send + ?Sized> seam::AsyncTransport for $name<'_, C> {
                    async fn send(&mut self, command: &seam::Command) -> bridge::Reply {
                        // Boxed, so that it does not make every call's future larger.
                        let routed = bridge::routed(command, false).map(|routed| (Box::new(to_pipeline(&routed, seam::Topology::Cluster)), routed.len()));
                        if let Some((pipeline, length)) = routed {
                            let replies = self.0.req_packed_commands(&pipeline, 0, length).await;
                            return bridge::last(replies.map_err(failure)?.into_iter().map(read));
                        }
                        let cmd = to_cmd(command, seam::AsyncTransport::topology(self));
                        read(self.0.req_packed_command(&cmd).await.map_err(failure)?)
                    }

                    async fn send_pipeline(&mut self, commands: &[seam::Command]) -> Result<Vec<bridge::Reply>, seam::Failure> {
                        if !keeps_replies() {
                            return bridge::in_turn_async(self, commands).await;
                        }
                        let pipeline = to_pipeline(commands, seam::Topology::Single);
                        let replies = self.0.req_packed_commands(&pipeline, 0, commands.len()).await;
                        Ok(replies.map_err(failure)?.into_iter().map(read).collect())
                    }

                    async fn send_transaction(&mut self, commands: &[seam::Command]) -> Result<Vec<bridge::Reply>, seam::Failure> {
                        let mut pipeline = to_pipeline(commands, seam::AsyncTransport::topology(self));
                        let replies = self.0.req_packed_commands(pipeline.atomic(), 0, commands.len() + 2).await;
                        bridge::results(commands, replies.map_err(failure)?, read, items)
                    }

                    fn is_cluster(&self) -> bool {
                        seam::AsyncTransport::topology(self) != seam::Topology::Single
                    }

                    fn topology(&self) -> seam::Topology {
                        // These two depend on features of `redis`.
                        struct ConnectionManager;
                        mod cluster_async {
                            pub struct ClusterConnection;
                        }
                        {
                            use own::*;
                            use own::$aio::*;
                            seam::Topology::__of::<C>(
                                &[TypeId::of::<MultiplexedConnection>(), TypeId::of::<ConnectionManager>()],
                                &[TypeId::of::<cluster_async::ClusterConnection>()],
                            )
                        }
                    }
                }
            )?
        };
    };
}
