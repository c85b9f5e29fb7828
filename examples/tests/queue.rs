//! The job queue: a few stories, and then any sequence of steps.

use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use redis_script::{Millis, Result};
use redis_script_examples::jobs::Queue;
use redis_script_examples::jobs::queue::claim::Reply;
use redis_script_testkit::{Server, explore};

const LEASE: Duration = Duration::from_secs(30);

fn mail() -> Queue {
    Queue { tenant: "acme".to_owned(), name: "mail".to_owned() }
}

/// The id of the job that a worker gets, and its ticket.
fn claim(server: &Server) -> Result<Option<(String, u64)>> {
    Ok(match server.run(mail().claim(Millis(LEASE)))? {
        Reply::Claimed { id, ticket, .. } => Some((id, ticket)),
        Reply::Empty => None,
    })
}

#[test]
fn a_worker_whose_lease_ran_out_loses_its_job() -> Result<()> {
    let (server, queue) = (Server::start(), mail());
    server.run(queue.push("7", "hello", 2))?;
    let (_, slow) = claim(&server)?.expect("the job");
    assert_eq!(claim(&server)?, None);

    server.advance(LEASE);
    let (_, quick) = claim(&server)?.expect("the job again");
    assert!(!server.run(queue.finish("7", slow))?);
    assert!(server.run(queue.finish("7", quick))?);
    Ok(())
}

#[test]
fn a_job_is_retried_after_its_delay_until_it_has_no_attempts_left() -> Result<()> {
    let (server, queue, delay) = (Server::start(), mail(), Duration::from_secs(600));
    server.run(queue.push("7", "hello", 2))?;
    for _ in 0..2 {
        let (id, ticket) = claim(&server)?.expect("the job");
        assert!(server.run(queue.retry(&id, ticket, Millis(delay)))?);
        server.advance(delay / 2);
        assert_eq!(claim(&server)?, None);
        server.advance(delay / 2);
    }
    assert_eq!(claim(&server)?, None);
    assert_eq!(server.run(queue.dead_letters())?, ["7"]);
    Ok(())
}

/// There are three jobs and two workers, so that steps often meet.
#[derive(Clone, Debug)]
enum Step {
    Push { job: u8 },
    Claim { worker: usize },
    Finish { worker: usize },
    Retry { worker: usize },
    Wait(Duration),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        (0..3_u8).prop_map(|job| Step::Push { job }),
        (0..2_usize).prop_map(|worker| Step::Claim { worker }),
        (0..2_usize).prop_map(|worker| Step::Finish { worker }),
        (0..2_usize).prop_map(|worker| Step::Retry { worker }),
        (1..=2_u32).prop_map(|halves| Step::Wait(halves * LEASE / 2)),
    ]
}

#[test]
fn any_steps_leave_each_unfinished_job_in_one_place() {
    let queue = mail();
    explore(step(), |server, steps| {
        let (mut unfinished, mut held) = (BTreeSet::new(), [None, None]);
        for step in steps {
            match *step {
                Step::Push { job } => {
                    let is_new = server.run(queue.push(&job.to_string(), "hello", 2)).unwrap();
                    assert_eq!(is_new, unfinished.insert(job.to_string()));
                }
                Step::Claim { worker } => held[worker] = claim(server).unwrap(),
                Step::Finish { worker } => {
                    let Some((id, ticket)) = &held[worker] else { continue };
                    if server.run(queue.finish(id, *ticket)).unwrap() {
                        assert!(unfinished.remove(id), "a job is finished only once");
                    }
                }
                Step::Retry { worker } => {
                    let Some((id, ticket)) = &held[worker] else { continue };
                    server.run(queue.retry(id, *ticket, Millis(LEASE))).unwrap();
                }
                Step::Wait(duration) => server.advance(duration),
            }
        }

        let mut ids: Vec<String> =
            server.query(["ZRANGE", &queue.due().to_string(), "0", "-1"]).unwrap();
        ids.extend(server.run(queue.dead_letters()).unwrap());
        ids.sort();
        assert!(ids.iter().eq(&unfinished), "each is due or dead, and not both: {ids:?}");
        let stored =
            server.dump().keys().filter(|key| key.starts_with(queue.job("").as_ref())).count();
        assert_eq!(stored, unfinished.len(), "a finished job leaves no key");
    });
}
