//! A program of this release beside one of commit c0783e5, whose preamble was another.
//!
//! The files in `lua/library/released` are the texts that c0783e5 loads.

use redis_script::redis_script;
use test_servers::Server;

use super::{libraries, on_each_server};

#[redis_script("runtime/lua/library/specs.lua")]
mod specs {
    pub fn whoami() -> String;
    pub fn read_ro() -> i64;
}

#[redis_script("runtime/lua/library/forms.lua")]
mod forms {
    pub fn get_one();
}

/// What the old program does for a call: it loads its text after a miss, and replaces nothing.
fn call_as_released(server: &Server, text: &str, function: &str) -> i64 {
    let suffix = text.lines().next().unwrap().rsplit('_').next().unwrap();
    let call = crate::command(&format!("FCALL {function}_{suffix} 0"));
    let con = &mut server.connect();
    call.query(con).unwrap_or_else(|_| {
        redis::cmd("FUNCTION").arg("LOAD").arg(text).exec(con).unwrap();
        call.query(con).unwrap()
    })
}

#[test]
fn a_library_sees_its_own_registration_table_whichever_release_came_first() {
    let released = include_str!("../lua/library/released/specs.txt");
    on_each_server(|server| {
        let old = || assert_eq!(call_as_released(server, released, "read"), 7);
        let new = || {
            let con = &mut server.connect();
            assert_eq!(specs::whoami().invoke(con).unwrap(), "whoami");
            assert_eq!(specs::read_ro().invoke(con).unwrap(), 7);
        };
        for programs in [[&old as &dyn Fn(), &new], [&new, &old]] {
            server.empty();
            programs.iter().chain(&programs).for_each(|run| run());
            assert_eq!(server.calls("function|load"), 2);
        }
        let pruned = specs::LIBRARY.prune().invoke(&mut server.connect()).unwrap();
        assert!(released.starts_with(&format!("#!lua name={}\n", pruned.concat())));
        assert_eq!(libraries(server), ["specs_5e2742677f4482eb"]);
        old();
    });
}

#[test]
fn any_other_library_keeps_its_names_and_is_shared() {
    let released = include_str!("../lua/library/released/forms.txt");
    on_each_server(|server| {
        let old = || assert_eq!(call_as_released(server, released, "get_one"), 1);
        let new = || assert_eq!(forms::get_one().invoke(&mut server.connect()).unwrap(), 1);
        for programs in [[&old as &dyn Fn(), &new], [&new, &old]] {
            server.empty();
            programs.iter().chain(&programs).for_each(|run| run());
            assert_eq!(server.calls("function|load"), 1);
            assert!(forms::LIBRARY.prune().invoke(&mut server.connect()).unwrap().is_empty());
        }
    });
}
