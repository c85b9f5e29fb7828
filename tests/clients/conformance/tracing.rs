//! Spans, which are the same on every client.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use redis_script::batch;
use redis_script::cas::Cas;
use redis_script::client::Transport;
use redis_script::scan::{Cursor, Scan};
use redis_script_clients::Target;
use test_servers::{Program, Server};
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::{append, command, evaluate};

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
    Target::Resp3(&server).with_each_client(|_, con| {
        let spans = Spans::default();
        tracing::subscriber::with_default(spans.clone(), || {
            con.run(append("secret", 1)).unwrap();
            con.run(batch([append("secret", 1), append("secret", 2)])).unwrap();
            _ = con.run(batch((append("secret", 1), command("LLEN secret"))).atomic()).unwrap();
            con.run(Cas::new().read::<String>("secret")).unwrap_err();
            con.run(Scan::matching("secret*").page(Cursor::start())).unwrap();
            con.run(evaluate("return {err = 'secret words'}")).unwrap_err();
        });
        let spans = spans.0.lock().unwrap();
        let column = |name| {
            spans.iter().map(|span| span.get(name).map_or("", String::as_str)).collect::<Vec<_>>()
        };
        assert_eq!(
            column("otel.name"),
            [
                "EVALSHA append",
                "PIPELINE append",
                "MULTI",
                "cas.read",
                "scan.page",
                "EVALSHA evaluate"
            ]
        );
        assert_eq!(column("db.system.name"), ["redis"; 6]);
        assert_eq!(
            column("db.stored_procedure.name"),
            ["append", "append", "", "", "", "evaluate"]
        );
        assert_eq!(column("db.operation.batch.size"), ["", "2", "2", "", "", ""]);
        assert_eq!(column("error.type"), ["", "", "", "Server", "", "Server"]);
        assert_eq!(column("db.response.status_code"), ["", "", "", "WRONGTYPE", "", ""]);
        assert!(!format!("{spans:?}").contains("secret"));
    });
}
