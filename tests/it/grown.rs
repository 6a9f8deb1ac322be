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

/// Keys come and go that the fast hashes of every target send to one place.
fn flooded_trace() -> String {
    const KEYS: i64 = 500;
    // The inverse of what a Long is multiplied by, and the ratio between the multipliers of two neighbouring parts.
    let (inverse, ratio) = (0xf1de_83e1_9937_733d_u64.cast_signed(), 0x2545_f491_4f6c_dd1d_i64);
    let key = |i: i64| json!({"name": "né", "weight": 0.5, "high": i.wrapping_mul(ratio), "low": -i});
    let id = |i: i64| i.wrapping_mul(inverse);
    let ids = |from: i64| (from..from + 200).map(|i| id(i / 2)).collect::<Vec<_>>();
    let mut calls = vec![("kinds", json!([ids(0), ids(0)])), ("kinds", json!([ids(0), ids(3)]))];
    for step in 0..2 * KEYS {
        let (changed, asked) = (step % KEYS, step * 7 % KEYS);
        calls.push((if step < KEYS { "add" } else { "remove" }, json!([key(changed), id(changed)])));
        calls.push(match step % 21 {
            0 => ("multiples", json!(["né", 3])),
            1..=10 => ("has", json!([key(asked)])),
            _ => ("count", json!([id(asked)])),
        });
    }
    calls.iter().map(|(name, arguments)| format!("{}\n", json!({"call": name, "args": arguments}))).collect()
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
fn keyed_hashes_answer_as_the_spec_does() {
    answer_as_the_spec_does(
        include_str!("../specs/flooded.ds"),
        flooded_trace(),
        &["cxx", "rust", "java", "ll", "ocaml", "ruby"],
    );
}

#[test]
fn scripts_answer_as_the_spec_does() {
    let scripts = ["ruby", "python", "typescript"];
    answer_as_the_spec_does(include_str!("../specs/grown.ds"), trace(), &scripts);
    answer_as_the_spec_does(include_str!("../specs/crowded.ds"), crowded_trace(), &scripts);
}

#[test]
#[ignore = "needs Typhon, named by PASSMILL_MONTE"]
fn monte_answers_as_the_spec_does() {
    answer_as_the_spec_does(include_str!("../specs/grown.ds"), trace(), &["monte"]);
}

/// Prints the bytes, the object's own among them, of an instance with one entry, and then of one that has drained to that.
const WEIGHER: &str = r#"
#include <cstdio>
#include <cstdlib>
#include "s.h"

static std::size_t bytes;
void* operator new(std::size_t size) {
  auto* block = static_cast<std::size_t*>(std::malloc(size + 16));
  bytes += *block = size;
  return block + 2;
}
void operator delete(void* memory) noexcept {
  auto* block = static_cast<std::size_t*>(memory) - 2;
  bytes -= *block;
  std::free(block);
}
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }

int main() {
  S* s = new S;
  s->add(77777);
  std::printf("%zu ", bytes);
  for (int i = 0; i < 20000; i++) s->add(i);
  for (int i = 0; i < 20000; i++) s->remove(i);
  std::printf("%zu", bytes);
}
"#;

#[test]
fn an_instance_with_one_entry_is_small_before_and_after_a_burst() {
    let cases = (0..16).map(|case| format!("C{case}")).collect::<Vec<_>>().join(", ");
    let by_enums = format!(
        "type E = enum {{ {cases} }}  state m : Map<(E, E), Int>  query get(a : E, b : E) m[(a, b)]
        op add(x : Int) m[(C15, C15)] = x;  op remove(x : Int) m[(C15, C15)] = -x;"
    );
    let map = "state m : Map<Int, Int>  query get(x : Int) m[x]  op add(x : Int) m[x] = x;  op remove(x : Int) m.remove(x);";
    let queue = "state l : List<Int>  query at(i : Int) l[i]  op add(x : Int) l.add_back(x);  op remove(x : Int) l.remove_front();";
    let texts = r#"extern text(x : Int) : String = "std::string({x} > 19990 && {x} < 20000 ? 5000 : 0, 'a') + std::to_string({x})"
        state s : Set<String>  query has(t : String) t in s  op add(x : Int) s.add(text(x));  op remove(x : Int) s.remove(text(x));"#;
    let scratch = Scratch::new();
    scratch.write("weigher.cpp", WEIGHER);
    for items in [map, &by_enums, queue, texts] {
        scratch.write("s.ds", format!("S: {items}"));
        let printed = scratch
            .ok("passmill s.ds --no-checks --c++ s.h && g++ -std=c++17 weigher.cpp -o weigher && ./weigher");
        let bytes: Vec<usize> = printed.split(' ').map(|number| number.parse().unwrap()).collect();
        assert!(bytes[0] < 350 && bytes[1] < 1024, "{bytes:?} for {items}");
    }
}
