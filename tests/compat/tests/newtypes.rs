//! The field types that the third release adds to the derives, and the bytes that they are sent as.

use std::rc::Rc;
use std::sync::Arc;

use redis_script::{redis_script, Arg, FromReply};
use test_servers::{Program, Server};

#[derive(Arg, FromReply)]
struct Name(Arc<str>);

#[derive(Arg, FromReply)]
struct Hash([u8; 2]);

#[derive(Arg, FromReply)]
#[repr(C, packed)]
struct Id(u64);

#[derive(FromReply)]
struct Tree<T> {
    kids: Vec<(T, Tree<T>)>,
}

#[redis_script]
fn join(name: &Name, hash: Hash, id: Id) -> (Vec<u8>, Name, Hash, Id, Tree<u8>) {
    "return {ARGV[1] .. ARGV[2] .. ARGV[3], ARGV[1], ARGV[2], ARGV[3], {'kids', {1, {'kids', {}}}}}"
}

#[test]
fn newtypes() -> redis::RedisResult<()> {
    let server = Server::start(&Program::newest());
    let call = join(&Name("ann".into()), Hash([0, 255]), Id(7));
    let (sent, Name(name), Hash(hash), Id(id), tree) = call.invoke(&mut server.connect())?;
    assert_eq!(sent, b"ann\0\xff7");
    assert_eq!((&*name, hash, id, tree.kids[0].0), ("ann", [0, 255], 7, 1));
    Ok(())
}

#[test]
fn text_and_bytes_behind_pointers() {
    type All = (Box<str>, Rc<str>, Arc<str>, Box<[u8]>, Rc<[u8]>, Arc<[u8]>);
    let reply = redis::Value::Array(vec![redis::Value::BulkString(b"a".to_vec()); 6]);
    let (text, bytes) = ("a", &b"a"[..]);
    let all = (text.into(), text.into(), text.into(), bytes.into(), bytes.into(), bytes.into());
    assert_eq!(All::from_reply(&reply).unwrap(), all);
}
