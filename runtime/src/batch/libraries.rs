//! Loads a batch's libraries before it is sent. Sending a member again later would change the order.

use crate::call::failed;
use crate::client::Link;
use crate::command::Command;
use crate::{Error, library};

/// For each member whose library the server lacks and cannot get, its index and the error.
///
/// On a cluster, all the members must be for one slot.
pub(super) async fn missing(commands: &[Command], link: &mut impl Link) -> Vec<(usize, Error)> {
    let (mut asked, mut errors) = (Vec::new(), Vec::new());
    for (index, command) in commands.iter().enumerate() {
        let Some(function) = command.function() else { continue };
        // Under `fixed_names`, the server's version may have one function and lack another.
        let subject = function.library.suffix.unwrap_or(function.name);
        let at = asked.iter().position(|(known, _)| *known == subject).unwrap_or(asked.len());
        if at == asked.len() {
            let key = commands.iter().find_map(Command::routing_key);
            asked.push((subject, Box::pin(library::make_sure(command, key, link)).await));
        }
        if let Err(failure) = &asked[at].1 {
            errors.push((index, failed(command, failure.clone())));
        }
    }
    errors
}
