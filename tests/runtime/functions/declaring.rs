//! The ways to register a function, and to declare it.

use redis_script::Arg;

#[derive(Arg)]
pub struct Outer(u8);

mod inner {
    use redis_script::{Arg, redis_script};

    use crate::assert_says;
    use crate::functions::on_each_server;

    pub mod job {
        #[derive(Debug, PartialEq, Hash, redis_script::Arg, redis_script::FromReply)]
        pub struct Id(pub u64);
    }

    #[derive(Arg)]
    pub struct Own(u8);

    #[redis_script("runtime/lua/library/forms.lua", derive(Hash))]
    mod forms {}

    #[redis_script("runtime/lua/library/forms.lua")]
    mod chosen {
        //! Only these.

        #[script(rename = "JOB")]
        pub fn work(id: job::Id, own: self::Own, outer: u8) -> (job::Id, String);
        pub fn get_two();
        pub fn n7() -> i64;
        pub fn n8() -> i64;
        #[cfg(any())]
        pub fn n6(absent: Absent) -> i64;
    }

    #[test]
    fn every_form_is_called_with_the_types_around_the_module() {
        on_each_server(|server| {
            let con = &mut server.connect();
            let reply = forms::job(job::Id(9), Own(1), super::Outer(2)).invoke(con).unwrap();
            assert_eq!(reply, forms::job::Reply { id: job::Id(9), rest: b"12".into() });
            let reply = chosen::work(job::Id(9), Own(1), 2).invoke(con).unwrap();
            assert_eq!(reply, (job::Id(9), "12".to_owned()));

            let calls = [
                forms::get_one(),
                chosen::get_two(),
                forms::_3d(),
                forms::r#type(),
                forms::camelCase_and_a_name_that_is_a_good_deal_longer_than_the_room_that_the_hash_of_a_script_would_need_in_a_call(),
                chosen::n7(),
            ];
            assert_eq!(calls.map(|call| call.invoke(con).unwrap()), [1, 2, 3, 4, 5, 7]);
            assert_eq!(server.calls("fcall_ro"), 2);
            assert_says(&chosen::n8().invoke(con).unwrap_err(), "registers no such name");
        });
    }
}
