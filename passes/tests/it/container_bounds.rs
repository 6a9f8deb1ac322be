//! What the containers cost under bursts, drains and chosen keys, in the interpreter's steps and cells.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use fastrand::Rng;
use itertools::Itertools;
use passmill_framework::{Name, collect};
use passmill_interpreter::{Machine, Program, Rules, Value};
use passmill_ir::{Capabilities, Kind, any};

use crate::lowering::lower;

const COLLECTED: Capabilities = Capabilities { keyed_hashes: true, ..Capabilities::COLLECTED };
const PREFETCHING: Capabilities = Capabilities { prefetches: true, extends: true, ..COLLECTED };
const BOXED: Capabilities = Capabilities { keyed_hashes: true, ..crate::containers::BOXED };
const OWNED: Capabilities =
    Capabilities { vectors: true, inline_records: true, ownership: true, ..PREFETCHING };
const INTERPRETED: Capabilities =
    Capabilities { native_dict: true, record_keys: true, interpreted: true, cheap_calls: false, ..COLLECTED };
const NATIVE: Capabilities = Capabilities { dict_ops: true, native_tuples: true, ..INTERPRETED };
const PACKING: Capabilities = Capabilities { packs_keys: true, ..NATIVE };

fn compiled(spec: &str, simple: bool, target: Capabilities) -> Program {
    Program::new(
        any::of(lower(spec, simple, target)),
        Rules::Target { null: true, native_tuples: target.native_tuples },
    )
}

/// A value, and all that is inside it.
fn cells(value: &Value) -> Vec<&Value> {
    let inside: Vec<&Value> = match value {
        Value::Parts(parts) => parts.iter().collect(),
        Value::Collection(_, elements) => elements.iter().collect(),
        Value::Dict(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
        _ => Vec::new(),
    };
    inside.into_iter().flat_map(cells).chain([value]).collect()
}

fn state_cells<'a>(machine: &'a Machine) -> Vec<&'a Value> {
    machine.state.iter().flat_map(cells).collect()
}

/// A call's answer, and how many calls and turns of a loop it took.
fn timed(machine: &mut Machine, method: &str, arguments: &[Value]) -> (Value, u64) {
    let before = machine.fuel;
    let answer = machine.call(method.into(), arguments).unwrap();
    (answer, before - machine.fuel)
}

/// Fills a structure that has one query, and drains all but a few rows.
fn burst_and_drain(query: &str, rows: i32, target: Capabilities) {
    let spec = format!(
        "S: handletype H = {{ dense : Int, few : Bool, name : String, real : Float, some : Int, sparse : Int, tied : Int }}
        state hs : Set<H>
        op add(h : H) assume not (h in hs); hs.add(h);  op remove(h : H) assume h in hs; hs.remove(h);
        query q(like : H) {query}"
    );
    let (program, plain) = (compiled(&spec, false, target), compiled(&spec, true, target));
    let (mut machine, mut fresh, mut rng) =
        (Machine::new(&program), Machine::new(&program), Rng::with_seed(5));
    let name = |row: i32| Value::Str(format!("row {}", row * 7919 % 10007).into());
    let mut live = Vec::new();
    for row in 0..rows {
        let [dense, some, sparse, tied] = [row, row / 20, rng.i32(..), row % 100 * (row % 3)].map(Value::Int);
        let (few, real) = (Value::Bool(rng.bool()), Value::Float((row / 2) as f32));
        let handle = machine.new_handle(Value::tuple([dense, few, name(row), real, some, sparse, tied]));
        timed(&mut machine, "add", std::slice::from_ref(&handle));
        live.push([handle, name(row)]);
    }
    rng.shuffle(&mut live);
    let mut expected = Machine::new(&plain);
    (expected.heap, fresh.heap) = (machine.heap.clone(), machine.heap.clone());

    for kept in [rows * 9 / 10, rows / 10, 5] {
        let removed = live.split_off(kept as usize);
        for [handle, _] in &removed {
            timed(&mut machine, "remove", std::slice::from_ref(handle));
        }
        let handles = live.iter().map(|[handle, _]| handle.clone()).collect_vec();
        let set = expected.state.iter_mut().find(|field| matches!(field, Value::Collection(..))).unwrap();
        *set = Value::collection(Kind::Set, handles.clone());
        for like in handles.chunks(1).take(5) {
            let answers = [&mut machine, &mut expected].map(|m| match timed(m, "q", like).0 {
                rows @ Value::Collection(..) => rows.as_kind(Kind::Bag),
                answer => answer,
            });
            assert_eq!(answers[0], answers[1], "{query}, with {kept} rows, for {target:?}");
        }
        // An owner's handles are the client's to free.
        let identity = |value: &Value| match value {
            Value::Handle(number) if !target.ownership => Some(number.to_string()),
            Value::Str(text) => Some(text.to_string()),
            _ => None,
        };
        let gone: HashSet<String> = removed.iter().flatten().filter_map(identity).collect();
        let stale = state_cells(&machine).into_iter().filter_map(identity).find(|held| gone.contains(held));
        assert_eq!(stale, None, "{query}, with {kept} rows, for {target:?}");
    }
    for [handle, _] in &live {
        timed(&mut fresh, "add", std::slice::from_ref(handle));
    }
    let [held, needed] = [&machine, &fresh].map(|m| state_cells(m).len());
    assert!(held < 4 * needed + 700, "{query}: {held} cells for what takes {needed}, for {target:?}");
}

#[test]
fn tables_and_groups_give_back_what_was_removed() {
    for query in [
        "len [h | h <- hs, h.val.dense == like.val.dense]",
        "[h | h <- hs, h.val.name == like.val.name]",
        "[h | h <- hs, h.val.some == like.val.some]",
        "[h.val.name | h <- hs, h.val.real == like.val.real]",
        "[h | h <- hs, h.val.few == like.val.few]",
    ] {
        for target in [OWNED, PREFETCHING, BOXED, INTERPRETED, NATIVE, PACKING] {
            burst_and_drain(query, 1500, target);
        }
    }
}

#[test]
fn trees_and_heaps_give_back_what_was_removed() {
    for query in [
        "min [h.val.sparse | h <- hs]",
        "min [h.val.name | h <- hs]",
        "min [(h.val.sparse, h.val.real) | h <- hs]",
        "len [h | h <- hs, h.val.name < like.val.name]",
        "[h | h <- hs, h.val.tied < like.val.tied]",
        "max [h.val.name | h <- hs, h.val.some == like.val.some]",
        "max [h.val.sparse | h <- hs, h.val.some == like.val.some]",
        "sum [h.val.dense | h <- hs, h.val.real == like.val.real, h.val.sparse < like.val.sparse]",
    ] {
        for target in [OWNED, PREFETCHING, BOXED, INTERPRETED, NATIVE] {
            burst_and_drain(query, 1500, target);
        }
    }
}

#[test]
fn a_backlog_keeps_no_handle_that_was_removed() {
    burst_and_drain("argmin {h -> h.val.sparse} hs", 4000, PREFETCHING);
}

#[test]
fn numbered_rows_give_back_what_was_removed() {
    let spec = "S: state rows : Set<Set<String>>  query q(s : String) [r | r <- rows, s in r]
        op add(r : Set<String>) rows.add(r);  op remove(r : Set<String>) rows.remove(r);";
    let text = |row: i32| Value::Str(format!("row {row}").into());
    let row = |row| Value::collection(Kind::Set, vec![text(row), text(row / 4 * 4 + 1000)]);
    for target in [OWNED, INTERPRETED] {
        let program = compiled(spec, false, target);
        let mut machine = Machine::new(&program);
        (0..600).for_each(|at| _ = timed(&mut machine, "add", &[row(at)]));
        let peak = state_cells(&machine).len();
        (0..600).filter(|at| at % 200 != 199).for_each(|at| _ = timed(&mut machine, "remove", &[row(at)]));
        let held = state_cells(&machine);
        assert!(held.len() < peak / 10, "{} cells of {peak}", held.len());
        assert!(!held.iter().any(|cell| matches!(cell, Value::Str(text) if &**text == "row 598")));
        assert_eq!(timed(&mut machine, "q", &[text(599)]).0.elements(), [row(599)]);
    }
}

/// Whatever comes and goes at the edge of a size, or of a run of keys, costs a few steps each time.
#[test]
fn no_boundary_makes_a_table_thrash() {
    let spec = "S: state xs : Bag<Int>  query count(x : Int) len [y | y <- xs, y == x]
        op add(x : Int) xs.add(x);  op remove(x : Int) assume x in xs; xs.remove(x);";
    for target in [OWNED, COLLECTED] {
        let program = compiled(spec, false, target);
        for stride in [1, 7919] {
            let (mut machine, keys) = (Machine::new(&program), 4000);
            let mut run = |method, keys: &mut dyn Iterator<Item = i32>| -> u64 {
                keys.map(|key| timed(&mut machine, method, &[Value::Int(key * stride)]).1).sum()
            };
            run("add", &mut (0..keys));
            let mut steps = 0;
            for round in 0..100 {
                let strays =
                    if round % 2 == 0 { -keys / 2 - 16..-keys / 2 } else { keys * 3 / 2..keys * 3 / 2 + 16 };
                steps += run("add", &mut strays.clone()) + run("remove", &mut strays.clone());
            }
            assert!(steps < 40 * 3200, "{steps} steps for strays");
            // It wavers at every size on its way down.
            let waver = |key| ["remove", "add", "remove"].map(|method| run(method, &mut (key..key + 1)));
            let steps: u64 = (0..keys).flat_map(waver).sum();
            assert!(steps < 20 * 3 * keys as u64, "{steps} steps for a drain");
        }
    }
}

const GOLDEN: i64 = 0x9e37_79b9_7f4a_7c15_u64.cast_signed();
/// What a table multiplies a key's second part by, over what it multiplies the first by.
const SECOND_PART: i64 = 0x2545_f491_4f6c_dd1d;

/// Of an odd number, by Newton's method.
fn inverse(odd: i64) -> i64 {
    (0..6).fold(odd, |x, _| x.wrapping_mul(2_i64.wrapping_sub(odd.wrapping_mul(x))))
}

/// A type, and distinct values of it that one of the fast hashes sends to one place.
type Flood = (&'static str, fn(i64) -> Value);

fn longs(parts: [i64; 2]) -> [Value; 2] {
    parts.map(Value::Long)
}

const LONGS: Flood = ("Long", |i| Value::Long(i.wrapping_mul(inverse(GOLDEN))));
const SCRAMBLED_LONGS: Flood = ("Long", |i| {
    let folded = i.wrapping_mul(inverse(GOLDEN));
    Value::Long((folded ^ (folded.cast_unsigned() >> 32).cast_signed()).wrapping_mul(inverse(GOLDEN)))
});
const PAIRS: Flood = ("(Long, Long)", |i| Value::tuple(longs([i.wrapping_mul(SECOND_PART), -i])));
const INNER_PAIRS: Flood = ("(Long, Long)", |i| Value::tuple(longs([-i, i.wrapping_mul(GOLDEN)])));
const LISTS: Flood =
    ("List<Long>", |i| Value::collection(Kind::List, longs([-i, i.wrapping_mul(GOLDEN)]).into()));
const BAGS: Flood = ("Bag<(Long, Long)>", |i| Value::collection(Kind::Bag, vec![INNER_PAIRS.1(i)]));
const NAMED: Flood = ("(String, Float, (Long, Long))", |i| {
    Value::tuple([Value::Str("ab".into()), Value::Float(0.5), PAIRS.1(i)])
});

const FLOOD: i64 = 1200;

/// Adds, finds and removes a flood of values, in a structure whose `q` is true of those that it has. They must
/// reach the container with a field whose name ends in `seed`.
fn withstand(items: &str, seed: &str, (ty, value): Flood, target: Capabilities) {
    let spec = format!("S: type T = {ty} {items}");
    let items = any::of(lower(&spec, false, target));
    let program = Program::new(items, Rules::Target { null: true, native_tuples: target.native_tuples });
    let mut machine = Machine::new(&program);
    let phases = [("add", 0, None), ("q", 0, Some(true)), ("q", FLOOD, Some(false)), ("remove", 0, None)];
    for (method, start, expected) in phases {
        let mut steps = 0;
        for i in start..start + FLOOD {
            let (answer, taken) = timed(&mut machine, method, &[value(i)]);
            assert!(expected.is_none_or(|expected| answer == Value::Bool(expected)), "{spec} for {target:?}");
            steps += if i - start < FLOOD / 2 { 0 } else { taken };
        }
        // In the second half, a scan of what collides would take 300 steps a call or more.
        assert!(steps < 300 * FLOOD as u64 / 2, "{steps} steps to {method} in {spec}, for {target:?}");
    }
    assert_eq!(timed(&mut machine, "q", &[value(7)]).0, Value::Bool(false));
    let fields = collect!(items, any { State(name, _) => name.as_str() });
    let at = fields.iter().position(|field| field.ends_with(seed)).unwrap_or_else(|| panic!("{fields:?}"));
    assert_ne!(machine.state[at], Value::Long(0), "{spec} for {target:?}");
}

#[test]
fn tables_withstand_keys_that_collide() {
    let items =
        "state xs : Set<T>  query q(x : T) x in xs  op add(x : T) xs.add(x);  op remove(x : T) xs.remove(x);";
    for flood in [LONGS, PAIRS, LISTS, BAGS, NAMED] {
        withstand(items, "_seed", flood, OWNED);
    }
    let refuses_tuples = Capabilities { record_keys: false, ..INTERPRETED };
    for (flood, target) in [(LONGS, COLLECTED), (PAIRS, COLLECTED), (NAMED, refuses_tuples)] {
        withstand(items, "_seed", flood, target);
    }
}

#[test]
fn groups_withstand_members_that_collide() {
    let ops = "op add(x : T) xs.add(x);  op remove(x : T) xs.remove(x);  query listed() xs";
    let searched = format!("state xs : Set<T>  query q(x : T) x in xs  {ops}");
    let unsearched = format!("state xs : Bag<T>  query q(x : T) x in xs  {ops}");
    for items in [searched, unsearched] {
        for (flood, target) in [
            (SCRAMBLED_LONGS, OWNED),
            (PAIRS, OWNED),
            (SCRAMBLED_LONGS, COLLECTED),
            (PAIRS, COLLECTED),
            (NAMED, INTERPRETED),
        ] {
            withstand(&items, if target.interpreted { "xs_seed" } else { "pages_seed" }, flood, target);
        }
    }
}

/// An Int is its own mark, so these have the same few homes in a table of any size.
#[test]
fn buckets_withstand_ints_that_collide() {
    let spec = "S: state xs : Set<Int>  query q(x : Int) x in xs  op add(x : Int) xs.add(x);";
    let program = compiled(spec, false, OWNED);
    let key = |i: i32| [Value::Int(i.wrapping_mul(inverse(0x9e37_79b1) as i32))];
    let mut machine = Machine::new(&program);
    for i in 2..3000 {
        timed(&mut machine, "add", &key(i));
        let [(present, _), (absent, steps)] = [i, i + 1].map(|i| timed(&mut machine, "q", &key(i)));
        assert_eq!([present, absent], [true, false].map(Value::Bool));
        assert!(steps < 25, "{steps} steps after {i} keys");
    }
    assert!(u64::MAX - machine.fuel < 60 * 3000);
}

/// Each key goes straight to a free slot, beside the last, so that no insertion is long.
#[test]
fn a_run_of_full_slots_makes_no_search_long() {
    let spec = "S: state xs : Set<Int>  query q(x : Int) x in xs  op add(x : Int) xs.add(x);  op remove(x : Int) xs.remove(x);";
    let program = compiled(spec, false, COLLECTED);
    let (mut machine, mut rng) = (Machine::new(&program), Rng::with_seed(5));
    const SLOTS: u32 = 4096;
    // The inverse of `home_of` in `linear_probe.low`.
    let key_for = |home: u32, variant: u32| {
        let folded = (home << 20 | variant).wrapping_mul(inverse(0x85eb_ca6b) as u32);
        let mixed = folded ^ folded >> 15 ^ folded >> 30;
        [Value::Int(mixed.wrapping_mul(inverse(0x9e37_79b1) as u32).wrapping_sub(SLOTS).cast_signed())]
    };
    let mut others = (0..1500).map(|_| [Value::Int(rng.i32(..))]).collect_vec();
    others.iter().for_each(|other| _ = timed(&mut machine, "add", other));
    others.drain(700..).for_each(|other| _ = timed(&mut machine, "remove", &other));
    for home in 0..1500 {
        others.pop().inspect(|other| _ = timed(&mut machine, "remove", other));
        timed(&mut machine, "add", &key_for(home, 1));
    }
    let (found, steps) = timed(&mut machine, "q", &key_for(0, 2));
    assert!(found == Value::Bool(false) && (100..300).contains(&steps), "{steps} steps");
    assert!(timed(&mut machine, "remove", &key_for(0, 1)).1 < 600);
}

#[test]
fn throwaway_tables_withstand_elements_that_collide() {
    for (ty, value) in [LONGS, INNER_PAIRS, LISTS] {
        let spec = format!(
            "S: type T = {ty}  query kinds(a : Bag<T>, b : Bag<T>) len distinct a
            query left(a : Bag<T>, b : Bag<T>) len (a - b)  query same(a : Bag<T>, b : Bag<T>) a == b"
        );
        let program = compiled(&spec, true, OWNED);
        let bag =
            |from: i64| Value::collection(Kind::Bag, (from..from + FLOOD).map(|i| value(i / 2)).collect());
        for (query, other, expected) in [
            ("kinds", 0, Value::Int(FLOOD as i32 / 2)),
            ("left", 5, Value::Int(5)),
            ("same", 0, Value::Bool(true)),
            ("same", 1, Value::Bool(false)),
        ] {
            let (answer, steps) = timed(&mut Machine::new(&program), query, &[bag(0), bag(other)]);
            assert_eq!(answer, expected, "{query} of {ty}");
            assert!(steps < 100 * FLOOD as u64, "{steps} steps for {query} of {ty}");
        }
    }
}

/// The standard library's hasher is SipHash-1-3 with a key of 0.
#[test]
fn the_keyed_hash_is_sip_hash() {
    let items = lower("S: query q(xs : Bag<Long>) len distinct xs", true, OWNED);
    let is_sip_hash = |name: &Name| name.as_str().starts_with("sipHash");
    let names = collect!(any::of(items), any { Function(name, ..) => name });
    let name = names.into_iter().find(is_sip_hash).unwrap();
    let program = Program::new(items, Rules::Total);
    for word in [0, 1, -1, GOLDEN] {
        let mut hasher = DefaultHasher::new();
        hasher.write(&word.to_le_bytes());
        let hash = Machine::new(&program).call(name, &longs([0, word])).unwrap();
        assert_eq!(hash, Value::Long(hasher.finish().cast_signed()));
    }
}
