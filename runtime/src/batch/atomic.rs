//! A batch as a transaction.

use redis::{RedisError, Value};

use super::pipeline::{Command, Pipe};
use super::{Mode, Replies, Sendable, keys};
use crate::call::{Target, with_body_as};
use crate::error::server_error;
use crate::slot::Clash;
use crate::{Error, ErrorKind, Result};

pub(super) async fn run(
    members: &[Sendable<'_>],
    on_cluster: bool,
    mut pipe: impl Pipe,
) -> Result<Replies> {
    if members.is_empty() {
        return Ok(Vec::new());
    }
    let mut commands = Command::for_each_of(members);
    if on_cluster {
        require_one_slot(members)?;
        // A sync connection routes by the first command, and `EVAL_RO` may go to a replica.
        let only_reads =
            |(target, _): &Sendable<'_>| target.script().is_some_and(|script| script.read_only);
        if let (Target::Run(script), packed) = members[0]
            && script.read_only
            && !members.iter().all(only_reads)
        {
            commands[0] =
                Command::WithBody(Box::new(with_body_as("EVAL", script, &packed.to_cmd())));
        }
    }
    let replies = pipe.exchange(&commands, Mode::Atomic).await;
    match replies.map_err(|error| failed(members, error))?.pop() {
        Some(Value::Array(replies)) => Ok(replies.into_iter().map(Ok).collect()),
        Some(Value::ServerError(error)) => Err(failed(members, error.into())),
        Some(Value::Nil) => {
            Err(Error::new(ErrorKind::Aborted, "a watched key changed; nothing ran"))
        }
        _ => Err(Error::reply("expected an array from EXEC")),
    }
}

fn require_one_slot(members: &[Sendable<'_>]) -> Result<()> {
    let mut all = Vec::new();
    for (index, &member) in members.iter().enumerate() {
        all.extend(keys::of(member).into_iter().enumerate().map(|(at, key)| (index, at, key)));
    }
    let name = |position: usize| {
        let (index, at, _) = all[position];
        let key = match members[index].0 {
            Target::Run(script) => script.key_name(at),
            _ => format!("key {}", at + 1),
        };
        format!("{key} of {}", describe(members, index))
    };
    Clash::find(all.iter().map(|&(.., key)| key))
        .map_or(Ok(()), |clash| Err(clash.into_error(name)))
}

fn describe(members: &[Sendable<'_>], index: usize) -> String {
    let name = members.get(index).map(|(target, packed)| match target {
        Target::Run(script) => script.name.into(),
        _ => String::from_utf8_lossy(packed.words().next().unwrap_or_default()),
    });
    format!("member {} (`{}`)", index + 1, name.unwrap_or_default())
}

fn failed(members: &[Sendable<'_>], source: RedisError) -> Error {
    if source.code() == Some("EXECABORT") {
        let refused = source.clone().into_server_errors().unwrap_or_default();
        let reason = match refused.first() {
            // Its text may go on to quote the arguments.
            Some((index, error)) if error.code() != "EXECABORT" => {
                let text = error.details().unwrap_or_default();
                let text = text.split(", with args").next().unwrap_or_default();
                format!("the server refused {}: {} {text}", describe(members, *index), error.code())
            }
            _ => source.detail().unwrap_or("the server refused the transaction").to_owned(),
        };
        let error = Error::new(ErrorKind::Aborted, format!("nothing ran, because {reason}"));
        return error.with_code("EXECABORT").with_source(source);
    }
    // A sync cluster connection reports a member's failure here. Its text may hold the hash.
    let mut scripts = members.iter().filter_map(|(target, _)| target.script());
    let script =
        scripts.find(|script| source.detail().is_some_and(|text| text.contains(script.sha1)));
    server_error(source, script)
}
