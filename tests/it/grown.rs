//! The containers of interpreted targets, grown until they split and then drained, as the targets run them.

use fastrand::Rng;
use serde_json::json;

use crate::support::Scratch;

const ITEMS: usize = 700;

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

fn answers_as_the_spec_does(backend: &str) {
    let scratch = Scratch::new();
    scratch.write("grown.ds", include_str!("../specs/grown.ds"));
    scratch.write("grown.jsonl", trace());
    let answers = |how: &str| scratch.ok(&format!("passmill run grown.ds grown.jsonl --no-checks {how}"));
    let expected = answers("");
    assert!(expected.lines().count() > ITEMS);
    assert!(answers(&format!("--backend {backend}")) == expected);
}

#[test]
fn ruby_answers_as_the_spec_does() {
    answers_as_the_spec_does("ruby");
}

#[test]
#[ignore = "needs Typhon, named by PASSMILL_MONTE"]
fn monte_answers_as_the_spec_does() {
    answers_as_the_spec_does("monte");
}
