//! All that a server holds.

use std::fmt;
use std::time::Duration;

use redis::{Cmd, Connection, Pipeline, RedisResult, Value, cmd};

use crate::quote::quoted;

const SHOWN_ITEMS: usize = 100;

/// Every key of a server, with its type, its lifetime and its contents. [`Server::dump`](crate::Server::dump)
/// makes one.
///
/// It prints a line for each key, in the order of their names, and cuts long values short. A comparison
/// takes every byte into account.
#[derive(Clone, PartialEq, Eq)]
pub struct Dump(Vec<Entry>);

#[derive(Clone, PartialEq, Eq)]
struct Entry {
    database: u32,
    key: Vec<u8>,
    /// What `TYPE` says.
    kind: String,
    lifetime: Option<Duration>,
    contents: Item,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Nil,
    Number(i64),
    Text(Vec<u8>),
    List(Vec<Item>),
    /// A hash's field with its value, or a member with its score.
    Pair(Box<[Item; 2]>),
    /// A hash's field that has a lifetime of its own.
    Expiring(Box<Item>, Duration),
}

impl Dump {
    /// The names of the keys, in order.
    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(|entry| &entry.key[..])
    }

    pub(crate) fn read(con: &mut Connection) -> RedisResult<Self> {
        let mut entries = Vec::new();
        for database in databases(con)? {
            entries.extend(entries_of(database, con)?);
        }
        Ok(Self(entries))
    }
}

/// The numbers of those that are not empty.
pub(crate) fn databases(con: &mut Connection) -> RedisResult<Vec<u32>> {
    // Each has a line such as `db0:keys=2,…`.
    let info: String = cmd("INFO").arg("keyspace").query(con)?;
    let number = |line: &str| line.strip_prefix("db")?.split_once(':')?.0.parse().ok();
    Ok(info.lines().filter_map(number).collect())
}

fn entries_of(database: u32, con: &mut Connection) -> RedisResult<Vec<Entry>> {
    let (mut keys,): (Vec<Vec<u8>>,) =
        Pipeline::new().cmd("SELECT").arg(database).ignore().cmd("KEYS").arg("*").query(con)?;
    keys.sort();
    let questions = keys.iter().flat_map(|key| [on(key, "TYPE", &[]), on(key, "PTTL", &[])]);
    let described: Vec<(String, i64)> =
        redis::from_redis_value(Value::Array(ask(questions, con)?))?;
    let described = keys.into_iter().zip(described).filter(|(_, (kind, _))| kind != "none");
    let described: Vec<_> = described.collect();
    let values = ask(described.iter().map(|(key, (kind, _))| read_command(key, kind)), con)?;

    let entry = |((key, (kind, left)), value): ((Vec<u8>, (String, i64)), Value)| {
        let items = Item::of(value);
        let contents = match kind.as_str() {
            "set" => Item::List(sorted(items.into_list())),
            "zset" => Item::List(pairs(items)),
            "hash" => Item::List(with_lifetimes(&key, sorted(pairs(items)), con)),
            "stream" => without_layout(items),
            _ => items,
        };
        Entry { database, key, kind, lifetime: lifetime(left), contents }
    };
    Ok(described.into_iter().zip(values).map(entry).collect())
}

fn on(key: &[u8], name: &str, rest: &[&str]) -> Cmd {
    Cmd::new().arg(name.split(' ').collect::<Vec<_>>()).arg(key).arg(rest).take()
}

fn ask(commands: impl Iterator<Item = Cmd>, con: &mut Connection) -> RedisResult<Vec<Value>> {
    let mut pipeline = Pipeline::new();
    commands.for_each(|command| _ = pipeline.add_command(command));
    if pipeline.is_empty() { Ok(Vec::new()) } else { pipeline.query(con) }
}

fn read_command(key: &[u8], kind: &str) -> Cmd {
    match kind {
        "string" => on(key, "GET", &[]),
        "list" => on(key, "LRANGE", &["0", "-1"]),
        "set" => on(key, "SMEMBERS", &[]),
        "zset" => on(key, "ZRANGE", &["0", "-1", "WITHSCORES"]),
        "hash" => on(key, "HGETALL", &[]),
        "stream" => on(key, "XINFO STREAM", &["FULL", "COUNT", "0"]),
        // A module's type can only be had as bytes.
        _ => on(key, "DUMP", &[]),
    }
}

/// From the reply of `PTTL`, which is negative if there is none.
fn lifetime(milliseconds: i64) -> Option<Duration> {
    milliseconds.try_into().ok().map(Duration::from_millis)
}

fn sorted(mut items: Vec<Item>) -> Vec<Item> {
    items.sort();
    items
}

fn pairs(flat: Item) -> Vec<Item> {
    let mut items = flat.into_list().into_iter();
    std::iter::from_fn(|| Some(Item::Pair([items.next()?, items.next()?].into()))).collect()
}

fn with_lifetimes(key: &[u8], fields: Vec<Item>, con: &mut Connection) -> Vec<Item> {
    let names: Vec<_> = fields.iter().filter_map(Item::name).collect();
    let question = on(key, "HPTTL", &["FIELDS"]).arg(names.len()).arg(names).take();
    // Older servers lack the command, and their fields never expire.
    let mut lifetimes = question.query::<Vec<i64>>(con).unwrap_or_default().into_iter();
    let field = |field| match lifetimes.next().and_then(lifetime) {
        Some(left) => Item::Expiring(Box::new(field), left),
        None => field,
    };
    fields.into_iter().map(field).collect()
}

/// Keeps of `XINFO STREAM` what commands can tell, and drops how the stream lies in memory.
fn without_layout(info: Item) -> Item {
    let is_kept =
        |pair: &Item| matches!(pair.name(), Some(b"last-generated-id" | b"entries" | b"groups"));
    Item::List(pairs(info).into_iter().filter(is_kept).collect())
}

impl Item {
    fn of(value: Value) -> Self {
        match value {
            Value::Int(number) => Self::Number(number),
            Value::BulkString(bytes) => Self::Text(bytes),
            Value::SimpleString(text) => Self::Text(text.into_bytes()),
            Value::Array(items) => Self::List(items.into_iter().map(Self::of).collect()),
            _ => Self::Nil,
        }
    }

    fn into_list(self) -> Vec<Self> {
        if let Self::List(items) = self { items } else { Vec::new() }
    }

    /// The first half of a pair.
    fn name(&self) -> Option<&[u8]> {
        let Self::Pair(pair) = self else { return None };
        if let Self::Text(name) = &pair[0] { Some(name) } else { None }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(bytes) => f.write_str(&quoted(bytes)),
            Self::Pair(pair) => write!(f, "{} = {}", pair[0], pair[1]),
            Self::Expiring(field, left) => write!(f, "{field} (expires in {left:?})"),
            Self::List(items) => {
                let mut shown: Vec<_> =
                    items.iter().take(SHOWN_ITEMS).map(Self::to_string).collect();
                shown.extend(
                    (items.len() > SHOWN_ITEMS).then(|| format!("... ({} items)", items.len())),
                );
                write!(f, "{{{}}}", shown.join(", "))
            }
        }
    }
}

impl fmt::Display for Dump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Entry { database, key, kind, lifetime, contents } in &self.0 {
            write!(f, "{} ({kind}", quoted(key))?;
            if *database != 0 {
                write!(f, ", database {database}")?;
            }
            if let Some(left) = lifetime {
                write!(f, ", expires in {left:?}")?;
            }
            writeln!(f, "): {contents}")?;
        }
        Ok(())
    }
}

/// As `Display`, so that a failed `assert_eq!` can be read.
impl fmt::Debug for Dump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { f.write_str("no keys") } else { write!(f, "\n{self}") }
    }
}
