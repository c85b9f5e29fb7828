//! The fix of `raised_error`, on real servers.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::{check, names};

/// All that the server answers to the script, with an argument of three lines.
fn answer(server: &test_servers::Server, script: &str) -> String {
    let mut socket =
        TcpStream::connect(server.client().get_connection_info().addr().to_string()).unwrap();
    let mut commands = redis::pipe();
    commands.cmd("EVAL").arg(script).arg(0).arg("a\r\n+x\r\n+y").cmd("QUIT");
    socket.write_all(&commands.get_packed_pipeline()).unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).unwrap();
    answer.strip_suffix("+OK\r\n").unwrap().to_owned()
}

#[test]
fn after_the_fix_an_error_is_one_reply_with_the_same_words() {
    test_servers::on_each_server(|server| {
        for raise in [
            "error('user ' .. ARGV[1] .. ' or ' .. ARGV[1])",
            "local text = 'user ' .. ARGV[1] error(text)",
            "assert(false, 'user ' .. ARGV[1])",
            "error({err = 'NO user ' .. ARGV[1]})",
        ] {
            let mut script = format!("-- ARGV[1] user: &str\n{raise}");
            let fix = check(&script).findings.remove(0).1.fix.unwrap();
            script.replace_range(fix.span.range(), &fix.replacement);
            assert_eq!(names(&check(&script)), [""; 0], "{script}");
            let answer = answer(server, &script);
            assert_eq!(answer.matches("\r\n").count(), 1, "{answer}");
            // Redis 6.2 loses the text of a table.
            let is_lost = raise.contains("err =") && !server.has_shebangs();
            assert!(is_lost || answer.contains("user a  +x  +y"), "{answer}");
        }
    });
}
