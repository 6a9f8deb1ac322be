//! What lowering leaves of small specs: no more loops, stores and copies than their meaning needs.

use passmill_framework::text::print_program;
use passmill_framework::{List, Session, collect};
use passmill_interpreter::{Machine, Program, Rules, Value};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Capabilities};
use passmill_passes::front;
use passmill_passes::pipeline::{self, Options};

use crate::containers::SCALAR as OWNED;

const COLLECTED: Capabilities = Capabilities { ownership: false, inline_records: false, ..OWNED };
const INTERPRETED: Capabilities =
    Capabilities { cheap_calls: false, native_dict: true, interpreted: true, ..COLLECTED };

pub fn lower(spec: &str, simple: bool, target: Capabilities) -> List<Item> {
    let (options, parsed) = (Options { simple, no_checks: true, ..Options::default() }, front::parse(spec));
    assert_eq!(parsed.errors, []);
    let passes =
        pipeline::to_typed(options).then(pipeline::to_loops(options)).then(pipeline::to_low(options, target));
    Session::default().run(&passes, parsed.items).unwrap()
}

fn public(program: List<Item>) -> List<Item> {
    program.iter().filter(|item| matches!(item.view(), Function(_, _, Access::Public, ..))).collect()
}

/// The public methods, with no indexes.
fn methods(spec: &str, target: Capabilities) -> List<Item> {
    public(lower(spec, true, target))
}

macro_rules! snapshots {
    ($($name:ident, $target:ident: $spec:expr,)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(stringify!($name), print_program(methods($spec, $target)), $spec);
        }
    )*};
}

snapshots! {
    a_search_returns_from_its_loops, OWNED: "S: query q(a : Bag<Int>, b : Bag<Int>) exists [x | x <- a, y <- b, x < y]",
    a_search_inside_an_op_is_its_own_flag, OWNED: "S: state n : Int query q() n
        op o(a : Bag<Int>) if n > 0 and exists [x | x <- a, y <- a, x < y] { n = 0; }",
    a_slice_of_a_filter_stops_early, OWNED: "S: query q(l : List<Int>, k : Int) [x | x <- l, x > 0][:k]",
    an_index_into_a_reversal_is_arithmetic, OWNED: "S: query q(l : List<Int>, i : Int) (reversed l)[i]",
    a_chain_of_handles_is_read_by_calls, OWNED: "S: handletype A = { n : Int } handletype B = { a : A } query q(b : B) b.val.a.val.n",
    a_string_behind_null_is_not_copied, OWNED: "S: handletype H = { s : String } query q(h : H, s : String) h.val.s < s",
    a_write_tests_its_handle_once, COLLECTED: "S: handletype H = { a : Int, b : Int } op o(h : H) h.val.a = h.val.a + h.val.b;",
    a_float_against_a_number_needs_no_call, OWNED: "S: query q(x : Float, y : Float) (x < 1f, x > 1f, x < y, x / 2f, x / y)",
}

#[test]
fn values_are_copied_only_where_they_would_alias() {
    let state = "S: handletype H = { b : Bag<Int> } state a : Bag<Int> state c : Bag<Int> state s : String state n : Int
        query all_of_it() (a, c, s, n)";
    for (op, with_owners, with_collector) in [
        ("op o() c = a;", 1, 1),
        ("op o(t : String) s = t;", 1, 0),
        ("op o() let same = a; n = len same;", 0, 0),
        ("op o() let old = a; n = len old; a.add(1);", 0, 0),
        ("op o() let old = a; a.add(1); n = len old;", 1, 1),
        ("op o() let old = a; a.add(1); c = old;", 1, 1),
        ("op o() let new = [x + 1 | x <- a]; n = len new; c = new;", 0, 0),
        ("op o() a.add_all(c);", 0, 0),
        ("op o() a.add_all(a);", 1, 1),
        ("op o(h : H, g : H) let old = h.val.b; g.val.b.add(1); n = len old;", 1, 1),
        // The client may pass `h.val.b` itself.
        ("op o(h : H, b : Bag<Int>) h.val.b.add(1); n = len b;", 1, 1),
        ("op o(h : H, b : Bag<Int>) n = len b; h.val.b.add(1);", 0, 0),
    ] {
        let copies = [OWNED, COLLECTED].map(|target| {
            let op = methods(&format!("{state} {op}"), target).iter().next_back().unwrap();
            // Behind null there is only an empty field to copy.
            let is_default = |value: Expr| matches!(value.view(), StateVar(name, _) if name.serial() != 0);
            collect!(op, low { Duplicate(value) if !is_default(value) => () }).len()
        });
        assert_eq!(copies, [with_owners, with_collector], "{op}");
    }
}

#[test]
fn a_lookup_by_several_keys_makes_no_tuple() {
    let spec = "S: state rows : Bag<(Int, String, Long)>
        query q(n : Int, s : String) sum [r.2 | r <- rows, r.0 == n, r.1 == s]
        op add(r : (Int, String, Long)) rows.add(r);";
    for target in [OWNED, COLLECTED] {
        let program = lower(spec, false, target);
        let reads: List<Item> = program.iter().filter(|item| matches!(item.view(), Function(_, _, _, effect, ..) if effect != passmill_ir::Effect::Writes)).collect();
        assert!(reads.len() > 1);
        assert_eq!(collect!(reads, low { MakeTuple(_) | Duplicate(_) => this }), []);
    }
}

/// The optimizer may give two columns of one table the same text.
#[test]
fn slots_become_arrays_with_names_of_their_own() {
    let spec = "S: state rows : Bag<(Int, Int, Int)>
        query a(k : Int) sum [r.1 | r <- rows, r.0 == k]
        query b(k : Int) sum [r.2 | r <- rows, r.0 == k]
        op add(x : Int, y : Int, z : Int) rows.add((x, y, z));";
    let program = lower(spec, false, COLLECTED);
    assert_eq!(
        collect!(program, low { ArrayType(slot) if matches!(slot.view(), RecordType(_)) => slot }),
        []
    );
    let program = Program::new(program, Rules::Total);
    let mut machine = Machine::new(&program);
    machine.call("add".into(), &[7, 20, 300].map(Value::Int)).unwrap();
    assert_eq!(
        ["a", "b"].map(|query| machine.call(query.into(), &[Value::Int(7)]).unwrap()),
        [20, 300].map(Value::Int)
    );
}

#[test]
fn an_interpreted_target_looks_up_without_a_call() {
    let spec = "S: state xs : Bag<Int> query q(x : Int) len [y | y <- xs, y == x] op add(x : Int) xs.add(x);";
    let calls = |target| {
        let query = lower(spec, false, target)
            .iter()
            .find(|item| matches!(item.view(), Function(name, ..) if name == "q".into()));
        collect!(query.unwrap(), low { Invoke(..) => () }).len()
    };
    assert_ne!(calls(Capabilities { cheap_calls: true, ..INTERPRETED }), 0);
    assert_eq!(calls(INTERPRETED), 0);
}

#[test]
fn state_that_only_feeds_unread_state_is_dropped() {
    let spec = "S: state seen : Int state log : Bag<Int> state n : Int query q() n
        op o(x : Int) let y = x / n; log.add(seen + y); seen = x; n = n + 1;";
    let program = lower(spec, true, OWNED);
    assert_eq!(collect!(program, low { State(name, _) => name.as_str() }), ["state version", "n"]);
    assert_eq!(
        collect!(program, low { Function(name, _, Access::Private, ..) => name.as_str() }),
        ["checkUsable"]
    );
}

/// Small Bags are paired off, and large ones counted in a table.
#[test]
fn bags_of_any_size_compare_and_subtract_in_any_order() {
    let spec = "S: query same(a : Bag<Int>, b : Bag<Int>) a == b  query left(a : Bag<Int>, b : Bag<Int>) len (a - b)
        query kinds(a : Bag<Int>, b : Bag<Int>) len distinct a  query ordered(a : Bag<Int>, b : Bag<Int>) sorted false a";
    let program = Program::new(lower(spec, true, OWNED), Rules::Total);
    let (mut machine, mut rng) = (Machine::new(&program), fastrand::Rng::with_seed(1));
    let list = |numbers: &[i32]| {
        Value::collection(passmill_ir::Kind::List, numbers.iter().copied().map(Value::Int).collect())
    };
    for size in (1..40).chain([500]) {
        let mut a: Vec<i32> = (0..size).map(|_| rng.i32(0..=size / 2) << 20).collect();
        let mut b = a.clone();
        rng.shuffle(&mut b);
        let mut ask = |query: &str, b: &[i32]| machine.call(query.into(), &[list(&a), list(b)]).unwrap();
        assert_eq!([ask("same", &b), ask("left", &b)], [Value::Bool(true), Value::Int(0)]);
        b[0] = *b.iter().find(|&&other| other != b[0]).unwrap_or(&-1);
        assert_eq!([ask("same", &b), ask("left", &b)], [Value::Bool(false), Value::Int(1)]);
        let (kinds, ordered) = (ask("kinds", &b), ask("ordered", &b));
        a.sort_by(|x, y| y.cmp(x));
        assert_eq!(ordered, list(&a));
        a.dedup();
        assert_eq!(kinds, Value::Int(a.len() as i32));
    }
}

#[test]
fn a_scan_that_queries_repeat_is_written_once() {
    let spec = "S: state rows : Bag<(Int, Int)>
        private query near(a : Int, b : Int) exists [r | r <- rows, r.0 % a == r.1 % b, r.0 * b != r.1 * a]
        query either(x : Int, y : Int) near(x, y) or near(y, x)
        query among(xs : Bag<Int>, y : Int) len [x | x <- xs, near(x, y)]
        op add(r : (Int, Int)) rows.add(r);";
    let program = lower(spec, true, OWNED);
    let over_rows =
        collect!(program, low { ForEach(_, source, _) if let StateVar(..) = source.view() => () });
    assert_eq!(over_rows.len(), 1);
}
