use redis_script::Value;
use redis_script::client::{AsyncTransport, Command, Failure};
use rustis::commands::{RequestPolicy, ResponsePolicy};
use rustis::resp::{self, CommandBuilder, RefBulkString};

pub struct Rustis<'c> {
    pub client: &'c rustis::client::Client,
    pub is_cluster: bool,
}

impl AsyncTransport for Rustis<'_> {
    async fn send(&mut self, command: &Command) -> Result<Value, Failure> {
        let retry = Some(false);
        from_rustis(self.client.send(to_rustis(command), retry).await.map_err(failure)?)
    }

    async fn send_transaction(
        &mut self,
        commands: &[Command],
    ) -> Result<Vec<Result<Value, Failure>>, Failure> {
        let mut transaction = self.client.create_transaction();
        transaction.retry_on_error(false);
        for command in commands {
            transaction.queue_command(to_rustis(command));
        }
        let replies: Vec<resp::Value> = transaction.execute().await.map_err(failure)?;
        Ok(replies.into_iter().map(from_rustis).collect())
    }

    fn is_cluster(&self) -> bool {
        self.is_cluster
    }
}

fn to_rustis(command: &Command) -> CommandBuilder {
    let (mut words, key) = (command.words(), command.routing_key());
    let mut name = CommandBuilder::new(words.next().unwrap_or_default());
    // `rustis` routes only by a key among the words, which a `FUNCTION` command lacks.
    if key.is_some_and(|key| command.words().all(|word| word != key)) {
        let is_list = command.words().nth(1) == Some(b"LIST");
        let replies = (!is_list).then_some(ResponsePolicy::AllSucceeded);
        name = name.cluster_info(RequestPolicy::AllShards, replies, 1);
    }
    words.fold(name, |builder, word| {
        let bytes = RefBulkString::new(word);
        if Some(word) == key { builder.key(bytes) } else { builder.arg(bytes) }
    })
}

fn from_rustis(value: resp::Value) -> Result<Value, Failure> {
    let each = |items: Vec<_>| items.into_iter().map(from_rustis).collect::<Result<_, _>>();
    let pair = |(key, value)| Ok((from_rustis(key)?, from_rustis(value)?));
    Ok(match value {
        resp::Value::Null => Value::Nil,
        resp::Value::Integer(int) => Value::Int(int),
        resp::Value::Double(double) => Value::Double(double),
        resp::Value::Boolean(flag) => Value::Boolean(flag),
        resp::Value::BulkString(bytes) => Value::BulkString(bytes),
        resp::Value::SimpleString(text) if text == "OK" => Value::Okay,
        resp::Value::SimpleString(text) => Value::SimpleString(text),
        resp::Value::Array(items) | resp::Value::Push(items) => Value::Array(each(items)?),
        resp::Value::Set(items) => Value::Set(each(items)?),
        resp::Value::Map(pairs) => {
            Value::Map(pairs.into_iter().map(pair).collect::<Result<_, _>>()?)
        }
        resp::Value::Error(error) => return Err(failure(rustis::ErrorKind::Redis(error).into())),
    })
}

fn failure(error: rustis::Error) -> Failure {
    match error.kind() {
        rustis::ErrorKind::Redis(reply) => Failure::server(reply.to_string()).with_source(error),
        rustis::ErrorKind::Aborted => Failure::aborted(),
        _ => Failure::connection(error),
    }
}
