//! The containers, grown until they split and then drained, as the targets run them.

use fastrand::Rng;
use serde_json::json;

use crate::support::Scratch;

const ITEMS: usize = 700;

/// Enough for a tree to keep a backlog.
const JOBS: usize = 4000;

fn trace() -> String {
    let (mut rng, mut lines) = (Rng::with_seed(3), Vec::new());
    for at in 0..ITEMS {
        let val = json!({
            "name": format!("é{}", rng.u32(..2000)), "shelf": rng.i32(-1..3), "tier": rng.choice(["Low", "High"]),
            "size": rng.i32(-400..400), "weight": f64::from(rng.i32(-900..900)) / 4.0, "stock": rng.i64(..),
        });
        lines.push(json!({"new": format!("h{at}"), "type": "Item", "val": val}));
    }
    for step in 0..2 * ITEMS {
        let [item, other] = [step % ITEMS, rng.usize(..ITEMS)].map(|at| format!("h{at}"));
        let (low, shelf) = (rng.i32(-400..400), rng.i32(-1..3));
        let calls = [
            (if step < ITEMS { "add" } else { "remove" }, json!([item])),
            ("before", json!([format!("é{}", rng.u32(..2000))])),
            ("sizeAt", json!([rng.usize(..ITEMS)])),
            ("sizesFrom", json!([low])),
            ("stock", json!(["High", low, low + rng.i32(0..500)])),
            ("heaviest", json!([])),
            ("smallest", json!([shelf])),
            ("tagged", json!([shelf, 5])),
            ("move", json!([item, other])),
            ("move", json!([item, item])),
        ];
        let chosen = [&calls[0], &calls[rng.usize(1..calls.len())]];
        lines.extend(chosen.map(|(name, arguments)| json!({"call": name, "args": arguments})));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Jobs come, and then leave from the front and at random.
fn crowded_trace() -> String {
    let (mut rng, mut lines, mut live) = (Rng::with_seed(3), Vec::new(), Vec::new());
    let skewed = |rng: &mut Rng| 500 / rng.i32(1..500) + rng.i32(0..2) * rng.i32(0..500);
    for step in 0..2 * JOBS - 1 {
        if step < JOBS {
            let due = rng.i32(0..3000);
            let val = json!({
                "id": step, "due": due, "level": skewed(&mut rng), "owner": skewed(&mut rng), "size": rng.i64(..),
            });
            lines.push(json!({"new": format!("h{step}"), "type": "Job", "val": val}));
            lines.push(json!({"call": "add", "args": [format!("h{step}")]}));
            live.insert(live.partition_point(|job| *job < (due, step)), (due, step));
        } else {
            let (_, id) = live.remove(if rng.bool() { 0 } else { rng.usize(..live.len()) });
            lines.push(json!({"call": "remove", "args": [format!("h{id}")]}));
        }
        if step % 61 == 0 {
            let at = skewed(&mut rng);
            let queries = [
                ("earliest", json!([])),
                ("below", json!([at])),
                ("prefetch", json!([at + 3, at + 9])),
                ("extended", json!([at])),
                ("granted", json!([at + 2])),
            ];
            lines.extend(queries.map(|(name, arguments)| json!({"call": name, "args": arguments})));
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn answer_as_the_spec_does(spec: &str, trace: String, backends: &[&str]) {
    let scratch = Scratch::new();
    scratch.write("grown.ds", spec);
    scratch.write("grown.jsonl", trace);
    let answers = |how: &str| scratch.ok(&format!("passmill run grown.ds grown.jsonl --no-checks {how}"));
    let expected = answers("");
    assert!(expected.lines().count() > 500);
    for backend in backends {
        assert!(answers(&format!("--backend {backend}")) == expected, "{backend}");
    }
}

#[test]
fn compiled_targets_answer_as_the_spec_does() {
    answer_as_the_spec_does(
        include_str!("../specs/crowded.ds"),
        crowded_trace(),
        &["cxx", "rust", "java", "ll", "ocaml"],
    );
}

#[test]
fn ruby_answers_as_the_spec_does() {
    answer_as_the_spec_does(include_str!("../specs/grown.ds"), trace(), &["ruby"]);
}

#[test]
#[ignore = "needs Typhon, named by PASSMILL_MONTE"]
fn monte_answers_as_the_spec_does() {
    answer_as_the_spec_does(include_str!("../specs/grown.ds"), trace(), &["monte"]);
}
