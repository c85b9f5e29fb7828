//! The key in which the server remembers a token. Its name and its claim are a stored format, which
//! `docs/once.md` describes.

use std::io::Write;

use xxhash_rust::xxh3::xxh3_64;

use crate::command::Command;
use crate::slot::{has_tag, slot, steer};

const FORMAT: u8 = b'1';

pub(crate) type Token = [u8; 16];

/// What a marker starts with: the format's version, and a fingerprint of the call.
pub(crate) type Claim = [u8; 9];

/// Asks the operating system. A generator in memory would repeat its tokens after a fork or a VM snapshot.
pub(crate) fn random_token() -> Token {
    let mut token = Token::default();
    getrandom::fill(&mut token).expect("the system has random numbers");
    token
}

/// It hashes the script without the wrapper of `once`, which may change from one release to the next.
pub(crate) fn claim(command: &Command) -> Claim {
    let body_sha1 = command.text().and_then(|text| text.body_sha1).unwrap_or_default();
    let mut bytes = Vec::with_capacity(command.size().1);
    _ = write!(bytes, "{body_sha1} {}", command.keys().count());
    for word in command.keys().chain(command.args()) {
        _ = write!(bytes, " {}:", word.len());
        bytes.extend_from_slice(word);
    }
    claim_of(xxh3_64(&bytes))
}

pub(crate) fn claim_of(fingerprint: u64) -> Claim {
    let mut claim = [FORMAT; 9];
    claim[1..].copy_from_slice(&fingerprint.to_be_bytes());
    claim
}

/// The same call, with this token's marker as its last key and the claim as its last argument.
pub(crate) fn attach(command: &Command, token: &[u8], claim: Claim) -> Command {
    command.with_extras(&name(command.keys().next(), token), &claim)
}

fn name(first_key: Option<&[u8]>, token: &[u8]) -> Vec<u8> {
    let mut name = first_key.map_or_else(|| b"once:".to_vec(), |key| [key, b":once:"].concat());
    // In hex, a token cannot bring a hash tag.
    for byte in token {
        _ = write!(name, "{byte:02x}");
    }
    if let Some(key) = first_key.filter(|key| !has_tag(key)) {
        steer(&mut name, slot(key));
    }
    name
}
