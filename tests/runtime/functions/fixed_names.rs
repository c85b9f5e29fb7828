//! Libraries that keep their names.

use redis::Cmd;
use redis_script::{batch, redis_script};
use test_servers::{Cluster, Program};

use super::{NOT_FOUND, libraries, log, on_each_server};
use crate::{any_server, assert_says};

#[redis_script("runtime/lua/library/old.lua", fixed_names)]
mod old {}

#[redis_script("runtime/lua/library/new.lua", fixed_names)]
mod new {}

#[redis_script("../examples/scripts/wallet.lua", fixed_names)]
mod wallet {}

#[test]
fn only_the_names_of_entries_change_in_the_text() {
    let file = include_str!("../../../examples/scripts/wallet.lua");
    let numbered = file.replace("keys.wallet", "keys[1]").replace("args.cents", "args[1]");
    assert_eq!(wallet::LIBRARY.source(), numbered);
    assert_eq!((wallet::LIBRARY.name(), wallet::pay::NAME), ("wallet", "pay"));
}

#[test]
fn it_is_loaded_when_missing_and_replaced_only_by_load() {
    on_each_server(|server| {
        let con = &mut server.connect();
        assert_eq!(
            batch([old::append("log", 1)]).atomic().invoke(con).unwrap().remove(0).unwrap(),
            "old"
        );
        assert_eq!(server.run::<u64>("FCALL length 1 log"), 1);
        assert_eq!(new::append("log", 2).invoke(con).unwrap(), "old");

        assert_says(&new::added().invoke(con).unwrap_err(), "only `new::LIBRARY.load()` replaces");
        let members = batch((Cmd::del("log"), new::append("log", 3), new::added()));
        assert_says(&members.atomic().invoke(con).unwrap_err(), "may be another version");
        assert_eq!(log(server, "log"), ["old:1", "old:2"]);

        new::LIBRARY.load().invoke(con).unwrap();
        assert_eq!(old::append("log", 4).invoke(con).unwrap(), "new");
        assert_eq!(libraries(server), ["journal"]);
    });
}

#[test]
fn a_function_that_says_it_is_missing_does_not_run_twice() {
    on_each_server(|server| {
        let (con, call) = (&mut server.connect(), old::forge("log", NOT_FOUND));
        for runs in 1..=2 {
            assert_says(&call.invoke(con).unwrap_err(), "or the function ran");
            assert_eq!(log(server, "log").len(), runs);
        }
        batch([call]).invoke(con).unwrap().remove(0).unwrap_err();
        assert_eq!(log(server, "log").len(), 3);
    });
}

#[test]
fn nor_does_one_that_spells_those_words_itself() {
    let server = any_server();
    for runs in 1..=2 {
        old::forge_in_parts("log").invoke(&mut server.connect()).unwrap_err();
        assert_eq!(log(&server, "log").len(), runs);
    }
}

#[test]
fn many_callers_at_once_each_run_once() {
    super::loading::call_at_once(|id| old::append("log", id));
}

#[test]
fn a_name_that_another_library_has_is_explained() {
    let server = any_server();
    let (con, other) = (&mut server.connect(), "redis.register_function('PAY', function() end)");
    redis::cmd("FUNCTION").arg("LOAD").arg(format!("#!lua name=other\n{other}")).exec(con).unwrap();
    assert_says(&wallet::balance(1).invoke(con).unwrap_err(), "another library has a function");
}

#[test]
fn each_primary_gets_it_on_its_own_first_miss() {
    let cluster = Cluster::start(&Program::newest());
    let con = &mut cluster.connect();
    old::append("a", 1).invoke(con).unwrap();
    old::append("b", 1).invoke(con).unwrap();
    batch([old::append("c", 1)]).atomic().invoke(con).unwrap().remove(0).unwrap();
    cluster.nodes.iter().for_each(|node| assert_eq!(libraries(node), ["journal"]));
}
