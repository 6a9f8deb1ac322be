//! No call's work grows faster than `explain` says. The interpreter counts the rounds of loops in the lowered program,
//! where a sort or a search is a loop too, on n rows and on ten times as many.

use passmill::framework::{Branch, Lang, List, Name};
use passmill::interpreter::random;
use passmill::interpreter::{Machine, Program, Rules, Value};
use passmill::ir::{any, loops, typed};
use passmill::passes::optimize::{self, Amount, Unit};
use passmill::workbench::Workbench;
use passmill::{Compiler, Options, Settings, Source};

use crate::support::examples;

const ROWS: [usize; 2] = [24, 240];
/// A call may take so many steps for each that is claimed, however that came about.
const SMALL_FACTOR: f64 = 20.0;
/// Past that, the factor may grow so much by chance. An unclaimed scan makes it ten.
const CHANCE: f64 = 3.0;
/// What building the state, or one call, may take.
const FUEL: u64 = 200_000;

fn compiler(simple: bool) -> Compiler {
    Compiler::new(Settings {
        options: Options { simple, no_checks: true, ..Options::default() },
        ..Settings::default()
    })
}

fn lowered(compiler: &mut Compiler, spec: &Source) -> Program {
    let passes = compiler.passes(None).unwrap();
    let last = passes.iter().position(|pass| pass.target == loops::Lang::LANGUAGE).unwrap();
    Program::new(List::<any::Item>::from_raw(compiler.run(spec, &passes[..=last]).unwrap()), Rules::Total)
}

fn elements(value: &Value) -> usize {
    match value {
        Value::Parts(parts) => parts.iter().map(elements).sum(),
        Value::Collection(_, all) => all.len() + all.iter().map(elements).sum::<usize>(),
        _ => 0,
    }
}

/// For each method, the most steps that a call takes for each that is claimed; of an amortized claim, the mean.
fn factors(
    spec: List<typed::Item>,
    program: &Program,
    claims: &[(Name, Amount)],
    seed: u64,
    rows: usize,
) -> Option<Vec<f64>> {
    let trace = random::crowded_trace(spec, seed, rows, rows / 6);
    let build = || {
        let mut machine = Machine::new(program);
        trace.handles.iter().for_each(|handle| _ = machine.new_handle(handle.val.clone()));
        machine.fuel = FUEL;
        machine.construct(&trace.init.as_ref()?.state).ok().map(|()| machine)
    };
    let mut built = build()?;
    let factor = |(method, claim): &(Name, Amount)| {
        let calls = trace.calls.iter().filter(|call| call.method == *method);
        // Each call of a scan shows about as much as the last.
        let calls = Vec::from_iter(calls.take(if claim.is_linear() { 3 } else { rows }));
        let mut copy = trace.interface.methods[method].is_op.then(build).flatten();
        let machine = copy.as_mut().unwrap_or(&mut built);
        let mut factors = Vec::new();
        for call in &calls {
            machine.fuel = FUEL;
            let Ok(answer) = machine.call(*method, &call.arguments) else {
                factors.extend(
                    (machine.fuel == 0 && !claim.has(Unit::Round))
                        .then(|| FUEL as f64 / claim.at(rows as f64, |_| rows as f64)),
                );
                break;
            };
            let count = |unit| match unit {
                Unit::Output => elements(&answer) as f64,
                Unit::Element(_) => call.arguments.iter().map(elements).sum::<usize>() as f64,
                Unit::Removed => rows as f64 / calls.len() as f64,
                Unit::Round | Unit::Step => rows as f64,
            };
            factors.push((FUEL - machine.fuel) as f64 / claim.at(rows as f64, count));
        }
        match claim.has(Unit::Removed) {
            true => factors.iter().sum::<f64>() / factors.len().max(1) as f64,
            false => factors.into_iter().fold(0.0, f64::max),
        }
    };
    Some(claims.iter().map(factor).collect())
}

/// How many methods were measured, and a line for each whose work outgrows its cost. With `simple`, the costs are held
/// against code that has no indexes.
fn false_claims(spec: &Source, seed: u64, simple: bool) -> (usize, Vec<String>) {
    let mut optimizer = compiler(false);
    let costs = optimize::costs(optimizer.optimize(spec).unwrap());
    let claims = Vec::from_iter(costs.into_iter().map(|(name, cost)| (name, cost.steps)));
    let typed = optimizer.check(spec).unwrap();
    let program = lowered(&mut if simple { compiler(true) } else { optimizer }, spec);
    let [Some(few), Some(many)] = ROWS.map(|rows| factors(typed, &program, &claims, seed, rows)) else {
        return (0, Vec::new());
    };
    let outgrown =
        claims.iter().zip(few).zip(many).filter(|((_, few), many)| *many > SMALL_FACTOR.max(few * CHANCE));
    let line = |(((name, claim), few), many): ((&(Name, Amount), f64), f64)| {
        format!(
            "{}: `{name}` is said to cost {claim}, but takes {few:.0} and then {many:.0} times that",
            spec.name
        )
    };
    (claims.len(), outgrown.map(line).collect())
}

fn random_spec(seed: u64) -> Source {
    Source::new(format!("seed {seed}"), &random::spec(seed))
}

#[track_caller]
fn assert_true_claims(specs: impl Iterator<Item = Source>, least: usize) {
    let (counts, lines): (Vec<_>, Vec<_>) =
        specs.zip(0..).map(|(spec, seed)| false_claims(&spec, seed, false)).unzip();
    assert!(lines.concat().is_empty(), "{}", lines.concat().join("\n"));
    assert!(counts.iter().sum::<usize>() >= least, "too few methods could be measured: {counts:?}");
}

/// `PASSMILL_COST_SPECS` asks for more.
#[test]
fn random_specs_cost_no_more_than_is_said() {
    let count = std::env::var("PASSMILL_COST_SPECS").map_or(30, |count| count.parse().unwrap());
    assert_true_claims((0..count).map(random_spec), 200);
}

#[test]
fn the_examples_cost_no_more_than_is_said() {
    assert_true_claims(examples(), 30);
}

#[test]
fn code_without_indexes_is_found_out() {
    let spec = "Ids: state xs : Bag<Int>  query count(k : Int) len [x | x <- xs, x == k]
        query above(k : Int) len [x | x <- xs, x > k]  query odd(k : Int) len [x | x <- xs, x % k == 1]";
    let spec = Source::new("ids.ds", spec);
    assert_eq!(false_claims(&spec, 0, false), (3, Vec::new()));
    let (_, lines) = false_claims(&spec, 0, true);
    assert!(
        matches!(&lines[..], [count, above] if count.contains("O(1)") && above.contains("O(log n)")),
        "{lines:?}"
    );
    assert!((0..4).any(|seed| !false_claims(&random_spec(seed), seed, true).1.is_empty()));
}
