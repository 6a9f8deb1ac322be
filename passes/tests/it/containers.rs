//! Each container against the interpreter's plain tables, while it grows, churns and drains.

use fastrand::Rng;
use itertools::Itertools;
use passmill_containers as containers;
use passmill_framework::{List, Name, Session, exists};
use passmill_interpreter::{Machine, Program, Rules, Value};
use passmill_ir::loops::*;
use passmill_ir::{Access, BinOp, Capabilities, Distribution, Effect, End, Kind, Sign, any, type_of};

use crate::lowering::lower;

pub const SCALAR: Capabilities =
    Capabilities { inline_records: true, ownership: true, ..Capabilities::COLLECTED };
const VECTORS: Capabilities = Capabilities { vectors: true, prefetches: true, extends: true, ..SCALAR };
pub const BOXED: Capabilities = Capabilities {
    boxed_longs: true,
    typed_arrays: true,
    extends: true,
    native_dict: true,
    ..Capabilities::COLLECTED
};
const DICT: Capabilities = Capabilities { native_dict: true, ..SCALAR };
const INTERPRETED: Capabilities = Capabilities { interpreted: true, record_keys: true, ..DICT };
const NATIVE: Capabilities = Capabilities { dict_ops: true, native_tuples: true, ..INTERPRETED };
const PACKING: Capabilities = Capabilities { packs_keys: true, ..NATIVE };
const IMMUTABLE: Capabilities = Capabilities { immutable_values: true, ..INTERPRETED };

/// Makes the key or the value of a row, given how many rows came before.
type Maker = fn(&mut Rng, i32) -> Value;
/// A type, and values of it.
type Domain = (fn() -> Type, Maker);

const NOTHING: Domain = (|| tuple_type([]), |_, _| Value::tuple([]));
const RISING: Domain = (int_type, |_, row| Value::Int(row));
const FALLING: Domain = (int_type, |_, row| Value::Int(100 - row));
const WRAPPING: Domain = (int_type, |_, row| Value::Int((i32::MAX - 200).wrapping_add(row)));
const JITTERED: Domain = (int_type, |rng, row| Value::Int(row + rng.i32(0..2000)));
const STRIDED: Domain = (int_type, |_, row| Value::Int(row << 20));
const FEW: Domain = (int_type, |rng, _| Value::Int(rng.i32(0..3)));
const REPEATED: Domain = (int_type, |rng, _| Value::Int(rng.i32(0..60)));
const SPARSE: Domain = (int_type, |rng, _| {
    Value::Int(if rng.u8(..8) == 0 { [i32::MIN, -1, 0, 1, i32::MAX][rng.usize(..5)] } else { rng.i32(..) })
});
const LONGS: Domain = (long_type, |rng, row| {
    Value::Long(if row > 300 && row % 50 == 0 { rng.i64(..) } else { (7 << 40) + i64::from(row) })
});
const STRINGS: Domain = (string_type, |rng, _| Value::Str(rng.u32(..2000).to_string().into()));
/// A few are common, among many that are not.
const CLUMPED: Domain =
    (int_type, |rng, _| Value::Int(if rng.u8(..4) == 0 { 500 * rng.i32(0..3) } else { rng.i32(0..2000) }));
const CLUMPED_STRINGS: Domain =
    (string_type, |rng, row| Value::Str(format!("{:?}", CLUMPED.1(rng, row)).into()));
const PAIRS: Domain = (
    || tuple_type([int_type(), int_type()]),
    |rng, row| Value::tuple([FEW, SPARSE].map(|part| part.1(rng, row))),
);
const BOOLS: Domain = (bool_type, |rng, _| Value::Bool(rng.bool()));
const FLOATS: Domain = (float_type, |rng, _| {
    let awkward = [0.0, -0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 1e-45];
    Value::of_float(if rng.u8(..40) == 0 { awkward[rng.usize(..7)] } else { f32::from_bits(rng.u32(..)) })
});
const FRACTIONS: Domain =
    (float_type, |rng, _| Value::Float(rng.i32(-999..999) as f32 / rng.i32(1..99) as f32));
const TINY: Domain =
    (float_type, |rng, _| Value::Float(f32::from_bits(rng.u32(..) & 0x80ff_ffff >> rng.u8(..2))));

/// A table of one column, to which rows of a key and a value come and go.
struct Subject {
    keys: Domain,
    values: Domain,
    spread: Distribution,
    rows: i32,
    /// A walk gives the members of each order.
    walks_members: bool,
}

impl Subject {
    fn new(keys: Domain, values: Domain, rows: i32) -> Subject {
        Subject { keys, values, spread: Distribution::Unknown, rows, walks_members: false }
    }

    fn key(&self) -> Vec<Expr> {
        Vec::from_iter((self.keys.0() != tuple_type([])).then(|| var("key".into(), self.keys.0())))
    }

    fn cell(&self) -> Cell {
        cell("table".into(), "column".into(), self.key())
    }

    fn value(&self) -> Expr {
        var("value".into(), self.values.0())
    }

    fn other(&self) -> Expr {
        var("other".into(), self.values.0())
    }

    /// The members of a `Ranked` column that have an order.
    fn tied(&self, order: Expr) -> Expr {
        let tied = cell("table".into(), "column".into(), self.key().into_iter().chain([order]));
        members(tied, collection_type(Kind::Bag, self.values.0()))
    }

    fn size(&self) -> Expr {
        between(self.cell(), unbounded(), unbounded(), int_type())
    }

    fn program(&self, column: Column, changes: &[Change], reads: &[Expr]) -> List<Item> {
        let params = [("key", self.keys), ("value", self.values), ("other", self.values)];
        let method = |name: Name, effect, output, body| {
            let params = params.map(|(name, domain)| param(name.into(), domain.0()));
            function(name, "".into(), Access::Public, effect, params, output, body)
        };
        let ops = ["add", "remove"].into_iter().zip(changes).map(|(name, change)| {
            method(name.into(), Effect::Writes, no_output(), update("table".into(), self.key(), [*change]))
        });
        let queries = reads.iter().zip(0..).map(|(&read, serial)| {
            let name = Name::numbered("read", serial);
            let CollectionType(_, row) = type_of(read).view() else {
                return method(name, Effect::Reads, returns(type_of(read)), return_(Some(read)));
            };
            let (mut given, mut body) = (row, yield_(var("row".into(), row)));
            if self.walks_members && matches!(read.view(), Walk(..)) {
                let order = get_part(var("row".into(), row), 0);
                let pair = make_tuple([order, var("member".into(), self.values.0())]);
                (given, body) = (type_of(pair), for_each("member".into(), self.tied(order), yield_(pair)));
            }
            method(name, Effect::Reads, yields(given), for_each("row".into(), read, body))
        });
        let key_types = self.key().into_iter().map(type_of);
        [table("table".into(), "".into(), key_types, self.spread, [column])]
            .into_iter()
            .chain(ops)
            .chain(queries)
            .collect()
    }

    /// `changes` add a row and, if there are two, remove one.
    fn check(&self, target: Capabilities, column: Column, changes: &[Change], reads: &[Expr]) {
        let before = self.program(column, changes, reads);
        let after = Session::default().run(&containers::passes(target, Default::default()), before).unwrap();
        let programs = [any::of(before), any::of(after)].map(|items| Program::new(items, Rules::Total));
        let mut machines = programs.each_ref().map(Machine::new);
        let mut call =
            |name: Name, arguments: &[Value]| machines.each_mut().map(|m| m.call(name, arguments).unwrap());

        let (mut rng, mut live, mut made) = (Rng::with_seed(7), Vec::<[Value; 3]>::new(), 0);
        for step in 0..5 * self.rows {
            let mut row = [self.keys, self.values, self.values].map(|domain| domain.1(&mut rng, made));
            let adds = [true, step % 2 == 0, step % 8 == 0, step % 8 == 0, true][(step / self.rows) as usize];
            if adds || live.is_empty() || changes.len() == 1 {
                if !matches!(column.view(), Flag(_)) || live.iter().all(|old| old[0] != row[0]) {
                    call("add".into(), &row);
                    live.push(row.clone());
                }
                made += 1;
            } else {
                row = live.remove(if rng.bool() { 0 } else { rng.usize(..live.len()) });
                call("remove".into(), &row);
            }
            match rng.u8(..3) {
                0 if !live.is_empty() => row = live[rng.usize(..live.len())].clone(),
                1 => row[0] = self.keys.1(&mut rng, made),
                _ => {}
            }
            let serial = rng.usize(..reads.len());
            let answers = call(Name::numbered("read", serial as u32), &row);
            let is_bag = matches!(reads[serial].view(), Members(..))
                || self.walks_members && matches!(reads[serial].view(), Walk(..));
            let [expected, actual] =
                answers.map(|answer| if is_bag { answer.as_kind(Kind::Bag) } else { answer });
            assert_eq!(actual, expected, "{:?} of {row:?} at step {step}, for {target:?}", reads[serial]);
        }
    }

    fn totals(&self, target: Capabilities, column: Column, amount: Expr) {
        let changes = [Sign::Plus, Sign::Minus].map(|sign| adjust("column".into(), sign, amount));
        self.check(target, column, &changes, &[lookup(self.cell(), type_of(amount))]);
    }

    fn groups(&self, target: Capabilities, spread: Distribution) {
        let (name, member) = ("column".into(), self.value());
        let all = members(self.cell(), collection_type(Kind::Bag, type_of(member)));
        let changes = [enter(name, member), leave(name, member)];
        let column = group(name, type_of(member), spread);
        self.check(target, column, &changes, &[all, length(all), length(all)]);
        self.check(target, column, &changes, &[contains(self.cell(), member)]);
    }

    fn counts(&self, target: Capabilities, signs: &[Sign], reads: &[Expr]) {
        let changes =
            signs.iter().map(|&sign| shift("column".into(), self.value(), sign, int(1))).collect_vec();
        self.check(target, ordered("column".into(), self.values.0(), int_type()), &changes, reads);
    }

    fn ranks(&self, target: Capabilities, reads: &[Expr]) {
        let changes =
            [Sign::Plus, Sign::Minus].map(|sign| shift("column".into(), self.value(), sign, self.other()));
        self.check(target, ranked("column".into(), self.values.0(), self.values.0()), &changes, reads);
    }

    fn ends(&self) -> [Expr; 2] {
        [End::Least, End::Greatest].map(|end| extreme(self.cell(), end, self.values.0()))
    }

    fn ranges(&self) -> impl Iterator<Item = (Bound, Bound)> {
        let bounds = |order| [unbounded(), inclusive(order), exclusive(order)];
        bounds(self.value()).into_iter().cartesian_product(bounds(self.other()))
    }
}

#[test]
fn tables_find_keys_of_every_pattern() {
    for target in [VECTORS, SCALAR, BOXED, NATIVE] {
        for keys in [RISING, FALLING, WRAPPING, STRIDED, SPARSE, LONGS, STRINGS, PAIRS] {
            let subject = Subject::new(keys, FEW, 400);
            subject.totals(target, flag("column".into()), int(1));
            subject.totals(target, total("column".into(), int_type()), subject.value());
        }
    }
}

#[test]
fn small_keys_index_arrays_and_some_targets_use_their_dicts() {
    let column = total("column".into(), int_type());
    let rows = Subject { spread: Distribution::RowNumber, ..Subject::new(RISING, FEW, 100) };
    for subject in
        [rows, Subject::new(BOOLS, FEW, 20), Subject::new(NOTHING, FEW, 20), Subject::new(STRINGS, FEW, 100)]
    {
        subject.totals(DICT, column, subject.value());
    }
    let pairs = Subject::new(PAIRS, FEW, 100);
    pairs.totals(INTERPRETED, column, pairs.value());
}

#[test]
fn groups_keep_their_members_at_every_size() {
    for (keys, members) in [(NOTHING, RISING), (FEW, REPEATED), (REPEATED, STRINGS), (SPARSE, PAIRS)] {
        for spread in
            [Distribution::Unknown, Distribution::MostlyUnique, Distribution::Unique, Distribution::Distinct]
        {
            Subject::new(keys, members, 250).groups(VECTORS, spread);
        }
    }
    for keys in [FEW, BOOLS] {
        Subject::new(keys, RISING, 250).groups(SCALAR, Distribution::RowNumber);
    }
}

#[test]
fn large_sets_find_their_members() {
    for (keys, members) in [(NOTHING, STRIDED), (FEW, RISING), (BOOLS, LONGS)] {
        for target in [VECTORS, BOXED, INTERPRETED, NATIVE, PACKING] {
            Subject::new(keys, members, 600).groups(target, Distribution::Distinct);
        }
    }
}

#[test]
fn an_interpreters_groups_keep_their_members_and_repeats() {
    for (keys, members) in
        [(NOTHING, REPEATED), (FEW, STRINGS), (FEW, PAIRS), (BOOLS, FRACTIONS), (REPEATED, FEW)]
    {
        for spread in [Distribution::Unknown, Distribution::MostlyUnique] {
            Subject::new(keys, members, 250).groups(INTERPRETED, spread);
            Subject::new(keys, members, 250).groups(NATIVE, spread);
        }
        Subject::new(keys, members, 250).groups(NATIVE, Distribution::Unique);
    }
    Subject::new(FEW, RISING, 250).groups(INTERPRETED, Distribution::RowNumber);
}

#[test]
fn trees_sum_rank_and_walk() {
    let cases = [
        (NOTHING, RISING),
        (NOTHING, FALLING),
        (NOTHING, SPARSE),
        (FEW, FLOATS),
        (NOTHING, PAIRS),
        (NOTHING, STRINGS),
        (REPEATED, REPEATED),
        (FEW, LONGS),
        (REPEATED, SPARSE),
    ];
    for (target, (keys, orders)) in [VECTORS, VECTORS, SCALAR]
        .into_iter()
        .cycle()
        .zip(cases)
        .chain([(VECTORS, cases[2])])
        .chain(cases.map(|case| (INTERPRETED, case)))
    {
        let subject = Subject::new(keys, orders, 500);
        let (cell, order) = (subject.cell(), orders.0());
        let entries = collection_type(Kind::List, tuple_type([order, int_type()]));
        let mut reads = subject.ends().to_vec();
        for ((low, high), end) in subject.ranges().zip([End::Least, End::Greatest].into_iter().cycle()) {
            let count = between(cell, low, high, int_type());
            let position = binary(BinOp::Sub, count, int(1));
            reads.extend([
                count,
                nth(cell, count, order),
                nth(cell, position, order),
                walk(cell, low, high, end, entries),
            ]);
        }
        subject.counts(target, &[Sign::Plus, Sign::Minus], &reads);
    }
}

#[test]
fn wide_trees_split_and_lose_their_branches() {
    for orders in [RISING, SPARSE] {
        let subject = Subject::new(NOTHING, orders, 3000);
        let count =
            between(subject.cell(), inclusive(subject.value()), inclusive(subject.other()), int_type());
        let rank = between(subject.cell(), unbounded(), exclusive(subject.value()), int_type());
        subject.counts(
            INTERPRETED,
            &[Sign::Plus, Sign::Minus],
            &[count, nth(subject.cell(), rank, int_type())],
        );
    }
}

#[test]
fn ends_are_kept_with_and_without_removal() {
    for (keys, orders) in [
        (NOTHING, SPARSE),
        (NOTHING, RISING),
        (NOTHING, REPEATED),
        (BOOLS, STRINGS),
        (REPEATED, FLOATS),
        (FEW, PAIRS),
        (FEW, REPEATED),
    ] {
        let subject = Subject::new(keys, orders, 300);
        let [least, greatest] = subject.ends();
        let all = [least, greatest, subject.size()];
        subject.counts(VECTORS, &[Sign::Plus], &all);
        for reads in [&[least, subject.size()][..], &[greatest]] {
            subject.counts(VECTORS, &[Sign::Plus, Sign::Minus], reads);
            subject.counts(INTERPRETED, &[Sign::Plus, Sign::Minus], reads);
        }
        for target in [SCALAR, BOXED, IMMUTABLE, NATIVE] {
            subject.counts(target, &[Sign::Plus, Sign::Minus], &all);
        }
    }
}

/// Each has more leaves than `buffered_tree.low` takes for few.
#[test]
fn changes_that_wait_leave_the_ends_right() {
    let both = Subject::new(NOTHING, SPARSE, 4000);
    both.counts(VECTORS, &[Sign::Plus, Sign::Minus], &both.ends());
    for (keys, orders, end) in [(NOTHING, JITTERED, 0), (FEW, SPARSE, 1)] {
        let subject = Subject::new(keys, orders, 4000);
        let end = subject.ends()[end];
        subject.ranks(VECTORS, &[end, subject.tied(end), subject.size()]);
    }
}

#[test]
fn exact_sums_round_once() {
    for (keys, amounts) in [(REPEATED, FLOATS), (FEW, FRACTIONS), (REPEATED, TINY)] {
        let subject = Subject::new(keys, amounts, 100);
        subject.totals(VECTORS, total("column".into(), exact_type()), subject.value());
    }
    let (subject, name) = (Subject::new(NOTHING, FRACTIONS, 100), "column".into());
    let changes = [Sign::Plus, Sign::Minus].map(|sign| shift(name, subject.value(), sign, subject.other()));
    let reads =
        subject.ranges().map(|(low, high)| between(subject.cell(), low, high, float_type())).collect_vec();
    for target in [VECTORS, BOXED, INTERPRETED] {
        subject.check(target, ordered(name, float_type(), exact_type()), &changes, &reads);
    }
}

#[test]
fn ranked_trees_keep_the_rows_that_tie() {
    for (target, keys, orders) in [
        (VECTORS, NOTHING, SPARSE),
        (VECTORS, NOTHING, FEW),
        (VECTORS, NOTHING, REPEATED),
        (VECTORS, REPEATED, FEW),
        (SCALAR, FEW, REPEATED),
        (SCALAR, BOOLS, STRINGS),
        (INTERPRETED, NOTHING, SPARSE),
        (INTERPRETED, FEW, REPEATED),
        (IMMUTABLE, FEW, REPEATED),
        (NATIVE, NOTHING, FEW),
        (NATIVE, NOTHING, CLUMPED),
        (NATIVE, BOOLS, CLUMPED_STRINGS),
    ] {
        // Its leaves are wide.
        let mut subject = Subject::new(keys, orders, if target == NATIVE { 2500 } else { 300 });
        let (cell, order, tied) = (subject.cell(), orders.0(), subject.tied(subject.value()));
        let Members(group, _) = tied.view() else { unreachable!() };
        let mut reads = subject.ends().to_vec();
        reads.extend(subject.ends().map(|end| subject.tied(end)));
        reads.extend([tied, length(tied), contains(group, subject.other())]);
        subject.ranks(target, &reads);

        let (low, high) = (exclusive(subject.value()), inclusive(subject.other()));
        let entries = collection_type(Kind::List, tuple_type([order, int_type()]));
        let rank = between(cell, unbounded(), inclusive(subject.value()), int_type());
        reads.extend([rank, between(cell, low, high, int_type()), nth(cell, rank, order)]);
        reads.extend([End::Least, End::Greatest].map(|end| walk(cell, low, high, end, entries)));
        subject.ranks(target, &reads);
        subject.walks_members = true;
        subject.ranks(target, &reads[reads.len() - 2..]);
    }
}

#[test]
fn taking_what_is_absent_does_no_harm() {
    let (subject, name) = (Subject::new(FEW, REPEATED, 0), "column".into());
    let (cell, value, int_) = (subject.cell(), subject.value(), int_type());
    let shifts = |amount| [Sign::Plus, Sign::Minus].map(|sign| shift(name, value, sign, amount));
    let (least, ranks) = (extreme(cell, End::Least, int_), nth(cell, value, int_));
    let lone = Subject::new(NOTHING, REPEATED, 0);
    let programs = [
        subject.program(
            flag(name),
            &[Sign::Plus, Sign::Minus].map(|sign| adjust(name, sign, int(1))),
            &[lookup(cell, int_)],
        ),
        subject.program(
            group(name, int_, Distribution::RowNumber),
            &[enter(name, value), leave(name, value)],
            &[contains(cell, value)],
        ),
        subject.program(
            group(name, int_, Distribution::MostlyUnique),
            &[enter(name, value), leave(name, value)],
            &[contains(cell, value)],
        ),
        subject.program(
            group(name, int_, Distribution::Distinct),
            &[enter(name, value), leave(name, value)],
            &[contains(cell, value)],
        ),
        subject.program(
            group(name, int_, Distribution::Unique),
            &[enter(name, value), leave(name, value)],
            &[contains(cell, value)],
        ),
        subject.program(ordered(name, int_, int_), &shifts(int(1)), &[ranks]),
        subject.program(
            ranked(name, int_, int_),
            &shifts(subject.other()),
            &[binary(BinOp::Add, least, ranks)],
        ),
        subject.program(ordered(name, int_, int_), &shifts(int(1)), &[least]),
        lone.program(ordered(name, int_, int_), &shifts(int(1)), &[extreme(lone.cell(), End::Least, int_)]),
    ];
    for (items, target) in programs.into_iter().cartesian_product([VECTORS, INTERPRETED, NATIVE]) {
        let items = Session::default().run(&containers::passes(target, Default::default()), items).unwrap();
        let program = Program::new(items, Rules::Total);
        let (mut machine, mut rng) = (Machine::new(&program), Rng::with_seed(7));
        machine.fuel = 1_000_000;
        for step in 0..1200 {
            let adds = rng.u8(..4) < [3, 1, 2][step / 400];
            let row = [FEW, REPEATED, FEW].map(|domain| domain.1(&mut rng, 0));
            for method in [if adds { "add" } else { "remove" }, "read"] {
                // An index out of range is a fault, and so is a loop that does not end.
                machine.call(method.into(), &row).unwrap();
            }
        }
    }
}

#[test]
fn a_list_keeps_its_order_as_both_ends_move() {
    let spec = "S: state l : List<Int>
        op pushFront(x : Int) l.add_front(x);  op pushBack(x : Int) l.add_back(x);
        op popFront(x : Int) l.remove_front();  op popBack(x : Int) l.remove_back();  op drop(x : Int) l.remove(x);
        query everything(x : Int) l  query at(x : Int) l[x]  query size(x : Int) len l";
    let typed = Session::default()
        .run(&passmill_passes::front::passes(), passmill_passes::front::parse(spec).items)
        .unwrap();
    let programs = [
        Program::new(typed, Rules::Total),
        Program::new(
            any::of(lower(spec, false, VECTORS)),
            Rules::Target { null: true, native_tuples: false },
        ),
        Program::new(lower(spec, true, VECTORS), Rules::Target { null: true, native_tuples: false }),
    ];
    // The optimizer gives an index to a List that loses elements by value.
    assert!(exists!(any::of(lower(spec, true, VECTORS)), any { State(name, _) => name.as_str() == "l_gap" }));
    let (mut machines, mut rng) = (programs.each_ref().map(Machine::new), Rng::with_seed(7));
    let phases: [&[&str]; 5] = [
        &["pushFront"],
        &["pushBack", "popFront"],
        &["pushFront", "popBack"],
        &["pushFront", "pushBack", "drop"],
        &["popFront", "popFront", "popBack"],
    ];
    for ops in phases.into_iter().flat_map(|ops| [ops; 150]) {
        for method in [ops[rng.usize(..ops.len())], ["everything", "at", "size"][rng.usize(..3)]] {
            let argument = [Value::Int(rng.i32(-2..200))];
            let [expected, actual @ ..] =
                machines.each_mut().map(|m| m.call(method.into(), &argument).unwrap());
            assert_eq!(actual, [expected.clone(), expected], "{method}");
        }
    }
}

#[test]
fn rows_that_are_ranked_need_no_hash_table() {
    let hashes = |queries: &str| {
        let spec = format!(
            "S: handletype Job = {{ due : Int }} state jobs : Set<Job>
            op add(j : Job) assume not (j in jobs); jobs.add(j);  op remove(j : Job) assume j in jobs; jobs.remove(j);
            query overdue(now : Int) [j | j <- jobs, j.val.due < now] {queries}"
        );
        exists!(any::of(lower(&spec, false, VECTORS)), any { Matches(..) => true })
    };
    assert!(!hashes(""));
    assert!(hashes("query dueAt(now : Int) [j | j <- jobs, j.val.due == now]"), "a lookup stays O(1)");
}
