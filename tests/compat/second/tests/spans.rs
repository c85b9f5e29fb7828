//! The spans of the feature `tracing`, whose names and fields dashboards depend on.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use redis_script::cas::Cas;
use redis_script::scan::{Cursor, Scan};
use redis_script::{batch, redis_script};
use test_servers::{Program, Server};
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

#[redis_script]
fn append(#[key] log: &str, entry: &str) -> u64 {
    "if ARGV[1] == '' then return {err = KEYS[1] .. ' gets nothing'} end
    return redis.call('RPUSH', KEYS[1], ARGV[1])"
}

type Fields = BTreeMap<&'static str, String>;

/// Keeps the fields of this crate's spans. A span's id is its place in the list, from 1.
#[derive(Clone, Default)]
struct Spans(Arc<Mutex<Vec<Fields>>>);

impl Subscriber for Spans {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "redis_script"
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let id = {
            let mut spans = self.0.lock().unwrap();
            spans.push(Fields::new());
            Id::from_u64(spans.len() as u64)
        };
        self.record(&id, &Record::new(span.values()));
        id
    }

    fn record(&self, span: &Id, values: &Record<'_>) {
        let fields = &mut self.0.lock().unwrap()[usize::try_from(span.into_u64()).unwrap() - 1];
        values.record(&mut |field: &Field, value: &dyn Debug| {
            fields.insert(field.name(), format!("{value:?}").replace('"', ""));
        });
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn each_operation_has_one_span_without_keys_or_arguments() {
    let server = Server::start(&Program::newest());
    let (con, spans, call) =
        (&mut server.connect(), Spans::default(), || append("secret", "secret"));
    tracing::subscriber::with_default(spans.clone(), || {
        call().invoke(con).unwrap();
        batch([call(), call()]).invoke(con).unwrap();
        _ = batch((call(), redis::Cmd::llen("secret"))).atomic().invoke(con).unwrap();
        Cas::new().read::<String>("secret").invoke(con).unwrap_err();
        Scan::matching("secret*").page(Cursor::start()).invoke(con).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let patient = redis::AsyncConnectionConfig::new()
                .set_response_timeout(None)
                .set_connection_timeout(None);
            let con = &mut server
                .client()
                .get_multiplexed_async_connection_with_config(&patient)
                .await
                .unwrap();
            append("secret", "").invoke_async(con).await.unwrap_err();
        });
    });
    let spans = spans.0.lock().unwrap();
    let column = |name| {
        spans.iter().map(|span| span.get(name).map_or("", String::as_str)).collect::<Vec<_>>()
    };
    assert_eq!(
        column("otel.name"),
        ["EVALSHA append", "PIPELINE append", "MULTI", "cas.read", "scan.page", "EVALSHA append"]
    );
    assert_eq!(column("db.system.name"), ["redis"; 6]);
    assert_eq!(column("db.stored_procedure.name"), ["append", "append", "", "", "", "append"]);
    assert_eq!(column("db.operation.batch.size"), ["", "2", "2", "", "", ""]);
    assert_eq!(column("error.type"), ["", "", "", "Server", "", "Server"]);
    assert_eq!(column("db.response.status_code"), ["", "", "", "WRONGTYPE", "", ""]);
    assert!(!format!("{spans:?}").contains("secret"));
}
