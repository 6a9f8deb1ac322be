//! Runs the languages of expressions. False and void are 0, and true is 1.

use std::collections::HashMap;

use passmill_framework::{List, Name, cases, rewrite};

use self::Task::*;
use super::runtime::{Meter, Result, apply, bind, defined, holds};
use crate::languages::anf;
use crate::languages::source::{self, Expr, Item};

/// The same program, in the language that `run` reads.
pub fn nested(program: List<anf::Item>) -> List<Item> {
    rewrite!(program, anf -> source, Atom -> Expr {
        Int(n) => source::int(n),
        Var(x) => source::var(x),
        Arith(op, a, b) => source::arith(op, a, b),
        Compare(cond, a, b) => source::compare(cond, a, b),
        Call(f, arguments) => source::call(f, arguments),
    })
}

/// What is left to do. It is kept on the heap, where a deep recursion takes far less room than on the stack.
enum Task {
    /// Pushes the expression's value.
    Start(Expr),
    /// Likewise, once the values of its operands are on top.
    Finish(Expr),
    /// Calls a function on so many values.
    Enter(Name, usize),
    Discard,
    Restore(Name, Option<i64>),
    Return(HashMap<Name, i64>),
}

pub fn run(program: List<Item>, mut meter: Meter) -> Result<i64> {
    let functions = program.iter().map(|item| item.view()).map(|source::Define(f, xs, body)| (f, (xs, body)));
    let functions: HashMap<_, _> = functions.collect();
    let (mut tasks, mut values) = (vec![Enter("main".into(), 0)], Vec::new());
    let mut vars = HashMap::new();
    while let Some(task) = tasks.pop() {
        match task {
            Start(e) => cases!(e, source {
                At(_, e) => tasks.push(Start(e)),
                Int(n) => values.push(n),
                Bool(b) => values.push(b.into()),
                Var(x) => values.push(*defined(vars.get(&x), x)?),
                Neg(a) | Not(a) | And(a, _) | Or(a, _) | If(a, ..) | Let(_, a, _) | Set(_, a) | While(a, _) => {
                    tasks.extend([Finish(e), Start(a)])
                }
                Arith(_, a, b) | Compare(_, a, b) => tasks.extend([Finish(e), Start(b), Start(a)]),
                Begin(effects, last) => {
                    tasks.push(Start(last));
                    tasks.extend(effects.iter().rev().flat_map(|effect| [Discard, Start(effect)]))
                }
                Call(f, arguments) => {
                    tasks.push(Enter(f, arguments.len()));
                    tasks.extend(arguments.iter().rev().map(Start))
                }
            }),
            Finish(e) => {
                let top = values.pop().expect("an operand has run");
                cases!(e, source {
                    Neg(_) => values.push(top.wrapping_neg()),
                    Not(_) => values.push((top == 0).into()),
                    Arith(op, ..) => replace_top(&mut values, |a| apply(op, a, top)),
                    Compare(cond, ..) => replace_top(&mut values, |a| holds(cond, a, top).into()),
                    And(..) | While(..) if top == 0 => values.push(0),
                    Or(..) if top != 0 => values.push(1),
                    And(_, b) | Or(_, b) => tasks.push(Start(b)),
                    If(_, yes, no) => tasks.push(Start(if top != 0 { yes } else { no })),
                    Let(x, _, body) => tasks.extend([Restore(x, vars.insert(x, top)), Start(body)]),
                    Set(x, _) => {
                        *defined(vars.get_mut(&x), x)? = top;
                        values.push(0)
                    }
                    While(_, body) => {
                        meter.fuel.burn()?;
                        tasks.extend([Start(e), Discard, Start(body)])
                    }
                    _ => unreachable!("it has no last operand"),
                })
            }
            Enter(f, count) => {
                meter.enter()?;
                let (params, body) = *defined(functions.get(&f), f)?;
                let callee = bind(params, values.split_off(values.len() - count))?;
                tasks.extend([Return(std::mem::replace(&mut vars, callee)), Start(body)]);
            }
            Discard => _ = values.pop(),
            Restore(x, Some(hidden)) => _ = vars.insert(x, hidden),
            Restore(x, None) => _ = vars.remove(&x),
            Return(caller) => (vars, meter.depth) = (caller, meter.depth - 1),
        }
    }
    Ok(values[0])
}

fn replace_top(values: &mut [i64], change: impl FnOnce(i64) -> i64) {
    let top = values.last_mut().expect("an operand has run");
    *top = change(*top);
}
