//! Each back end's precedence table, against the interpreter.

use fastrand::Rng;
use passmill::backends::{Backend, registry};
use passmill::framework::emit::Memo;
use passmill::framework::registry::Toolchain;
use passmill::framework::{List, Session};
use passmill::interpreter::{Machine, Program, Rules};
use passmill::ir::loops::*;
use passmill::ir::{Access, BinOp, BitOp, Effect};
use passmill::passes::pipeline;
use passmill::{Emitted, Options, toolchain};

use crate::support::{monte, runnable_backends};

const TREES: usize = 240;
const DEPTH: u32 = 4;
const INPUTS: [i64; 4] = [7, -3, 0x7fff_ffff, -0x1234_5678_9abc];

/// Values that come from the input, so that no pass and no target's compiler can fold them.
fn input(at: usize) -> Expr {
    var(format!("n{at}").as_str().into(), long_type())
}

fn tree(rng: &mut Rng, ty: Type, depth: u32) -> Expr {
    if depth == 0 {
        return leaf(rng, ty);
    }
    let (choice, number) = (rng.usize(..), [int_type(), long_type(), float_type()][rng.usize(..3)]);
    let pick = |ops: &[BinOp]| ops[choice / 16 % ops.len()];
    let mut part = |ty| tree(rng, ty, depth - 1);
    use BinOp::*;
    match (ty.view(), choice % 16) {
        (_, 0..2) => cond(part(bool_type()), part(ty), part(ty)),
        (BoolType, 2..4) => not(part(ty)),
        (BoolType, 4..10) => binary(pick(&[And, Or, And, Or, Eq, Ne]), part(ty), part(ty)),
        (BoolType, _) => binary(pick(&[Eq, Ne, Lt, Le, Gt, Ge]), part(number), part(number)),
        (_, 2..4) => negate(part(ty)),
        (FloatType, _) => binary(pick(&[Add, Sub, Mul, Div]), part(ty), part(ty)),
        (_, 4..10) => binary(pick(&[Add, Sub, Mul, Div, Rem]), part(ty), part(ty)),
        (_, 10..14) => bits([BitOp::And, BitOp::Or, BitOp::Xor][choice / 16 % 3], part(ty), part(ty)),
        (_, 14) => {
            let shift = [BitOp::ShiftLeft, BitOp::ShiftRight][choice / 16 % 2];
            bits(shift, part(ty), bits(BitOp::And, part(int_type()), int(15)))
        }
        (IntType, _) => convert(part(long_type()), ty),
        _ => widen(part(int_type())),
    }
}

fn leaf(rng: &mut Rng, ty: Type) -> Expr {
    let (read, small) = (input(rng.usize(..INPUTS.len())), rng.i32(-3..4));
    let is_literal = rng.usize(..4) == 0;
    match ty.view() {
        BoolType => binary(BinOp::Lt, read, long(small.into())),
        IntType if is_literal => int(small),
        IntType => convert(read, ty),
        LongType if is_literal => long(small.into()),
        LongType => read,
        _ if is_literal => float(small as f32 * 0.1),
        // Between 2 and 4, so that no NaN, whose bits differ between targets, comes of it.
        _ => convert(
            bits(BitOp::Or, bits(BitOp::And, convert(read, int_type()), int(0x7f_ffff)), int(1 << 30)),
            ty,
        ),
    }
}

/// A driver that reads the inputs, and prints each value on a line.
fn printing(values: impl IntoIterator<Item = Expr>) -> List<Item> {
    let printable = |value: Expr| match passmill::ir::type_of(value).view() {
        BoolType => cond(value, int(1), int(0)),
        // The sum has no -0.
        FloatType => convert(binary(BinOp::Add, value, float(0.0)), int_type()),
        _ => value,
    };
    let prints =
        block(values.into_iter().flat_map(|value| [print(printable(value)), print(str("\n".into()))]));
    let body = (0..INPUTS.len())
        .rev()
        .fold(prints, |rest, at| bind(format!("n{at}").as_str().into(), read_long(), rest));
    let main = function("main".into(), "".into(), Access::Driver, Effect::Writes, [], no_output(), body);
    [class("Trees".into(), "".into(), "".into(), "".into()), main].into()
}

fn emit(backend: &Backend, program: List<Item>) -> Emitted {
    let passes = pipeline::to_low(Options::default(), backend.capabilities).then((backend.passes)());
    backend.emit(Session::default().run(&passes, program).unwrap(), &mut Memo::default()).unwrap()
}

#[test]
fn every_target_computes_what_random_trees_mean() {
    compute_random_trees(runnable_backends());
}

#[test]
#[ignore = "needs Typhon, named by PASSMILL_MONTE"]
fn monte_computes_what_random_trees_mean() {
    compute_random_trees(monte());
}

fn compute_random_trees(targets: Vec<(Backend, Toolchain)>) {
    let rng = &mut Rng::with_seed(1);
    let types = [bool_type(), int_type(), long_type(), float_type()];
    let trees: Vec<Expr> = (0..TREES).map(|at| tree(rng, types[at % 4], 1 + at as u32 / 4 % DEPTH)).collect();
    let program = printing(trees.iter().copied());
    let interpreted = Program::new(program, Rules::Total);
    let mut machine = Machine::new(&interpreted);
    machine.input = Vec::from(INPUTS).into_iter();
    machine.call("main".into(), &[]).unwrap();
    let input: String = INPUTS.map(|value| format!("{value}\n")).concat();
    for (backend, tools) in targets {
        let printed = toolchain::run(&tools, &emit(&backend, program), &input, false);
        let printed = printed.unwrap_or_else(|error| panic!("{}: {error}", backend.name));
        assert_eq!(printed.lines().count(), TREES, "{}", backend.name);
        for ((got, wanted), tree) in printed.lines().zip(machine.output.lines()).zip(&trees) {
            assert_eq!(got, wanted, "{}: {tree:?}", backend.name);
        }
    }
}

#[test]
fn a_chain_of_one_operator_gets_no_brackets() {
    for backend in registry().iter() {
        // TypeScript casts, in brackets, a value that is tested for equality twice.
        let op = if backend.name == "typescript" { BinOp::Lt } else { BinOp::Eq };
        let tests = |count: i64| (0..count).map(move |at| binary(op, input(0), long(at)));
        let brackets = |chain: Option<Expr>| emit(backend, printing(chain)).text.matches('(').count();
        let leftwards = |count| brackets(tests(count).reduce(|all, test| binary(BinOp::And, all, test)));
        let rightwards = |count| brackets(tests(count).reduce(|all, test| binary(BinOp::And, test, all)));
        assert!(leftwards(9) == leftwards(2) || rightwards(9) == rightwards(2), "{}", backend.name);
    }
}
