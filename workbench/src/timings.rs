//! Where the time went, as a table and as a file for Perfetto.

use std::time::{Duration, Instant};

use passmill_framework::Statistics;
use serde_json::json;

#[derive(Default)]
pub(crate) struct Timings(Vec<Row>);

struct Row {
    name: &'static str,
    started: Instant,
    time: Duration,
    /// A value for each of `COUNTS`, if it is a pass.
    counts: Vec<usize>,
}

const COUNTS: [&str; 4] = ["nodes", "built", "jobs", "cached"];

impl Timings {
    pub fn add_passes(&mut self, passes: &[Statistics]) {
        self.0.extend(passes.iter().map(|pass| Row {
            name: pass.name,
            started: pass.started,
            time: pass.time,
            counts: vec![pass.nodes(), pass.built, pass.jobs, pass.cached],
        }));
    }

    pub fn add_work<R>(&mut self, name: &'static str, work: impl FnOnce() -> R) -> R {
        let started = Instant::now();
        let result = work();
        self.0.push(Row { name, started, time: started.elapsed(), counts: Vec::new() });
        result
    }

    pub fn table(&self) -> String {
        let width = self.0.iter().map(|row| row.name.len()).fold("total".len(), usize::max);
        let line = |name: &str, time: Duration, counts: &[usize]| {
            let counts: String = counts.iter().map(|count| format!(" {count:8}")).collect();
            format!("{name:width$} {:9.3}{counts}\n", time.as_secs_f64() * 1e3)
        };
        let headings = COUNTS.map(|heading| format!(" {heading:>8}")).concat();
        let rows: String = self.0.iter().map(|row| line(row.name, row.time, &row.counts)).collect();
        let total = line("total", self.0.iter().map(|row| row.time).sum(), &[]);
        format!("{:width$} {:>9}{headings}\n{rows}{total}", "pass", "ms")
    }

    /// The Trace Event Format, whose times are microseconds.
    pub fn perfetto(&self) -> String {
        let microseconds = |time: Duration| time.as_secs_f64() * 1e6;
        let event = |row: &Row| {
            let counts =
                COUNTS.iter().zip(&row.counts).map(|(name, count)| ((*name).to_owned(), json!(count)));
            json!({
                "name": row.name, "ph": "X", "pid": 1, "tid": 1,
                "ts": microseconds(row.started - self.0[0].started), "dur": microseconds(row.time),
                "args": serde_json::Map::from_iter(counts),
            })
        };
        format!("{}\n", json!({ "traceEvents": Vec::from_iter(self.0.iter().map(event)) }))
    }
}
