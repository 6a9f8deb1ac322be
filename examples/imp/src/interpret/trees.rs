//! Runs the languages of expressions. False and void are 0, and true is 1.

use std::collections::HashMap;

use passmill_framework::{List, Name, cases, rewrite};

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

pub fn run(program: List<Item>, meter: Meter) -> Result<i64> {
    let functions = program.iter().map(|item| item.view()).map(|source::Define(f, xs, body)| (f, (xs, body)));
    Evaluator { functions: functions.collect(), meter }.call("main".into(), Vec::new())
}

struct Evaluator<'a> {
    functions: HashMap<Name, (List<Name>, Expr)>,
    meter: Meter<'a>,
}

type Variables = HashMap<Name, i64>;

impl Evaluator<'_> {
    fn call(&mut self, f: Name, arguments: Vec<i64>) -> Result<i64> {
        self.meter.enter()?;
        let (params, body) = *defined(self.functions.get(&f), f)?;
        self.eval(body, &mut bind(params, arguments)?).inspect(|_| self.meter.depth -= 1)
    }

    fn eval(&mut self, e: Expr, vars: &mut Variables) -> Result<i64> {
        crate::stack::with_stack(|| {
            Ok(cases!(e, source {
                At(_, e) => self.eval(e, vars)?,
                Int(n) => n,
                Bool(b) => b.into(),
                Var(x) => *defined(vars.get(&x), x)?,
                Neg(a) => self.eval(a, vars)?.wrapping_neg(),
                Arith(op, a, b) => apply(op, self.eval(a, vars)?, self.eval(b, vars)?),
                Compare(cond, a, b) => holds(cond, self.eval(a, vars)?, self.eval(b, vars)?).into(),
                Not(a) => (self.eval(a, vars)? == 0).into(),
                And(a, b) => (self.eval(a, vars)? != 0 && self.eval(b, vars)? != 0).into(),
                Or(a, b) => (self.eval(a, vars)? != 0 || self.eval(b, vars)? != 0).into(),
                If(test, yes, no) => {
                    let branch = if self.eval(test, vars)? != 0 { yes } else { no };
                    self.eval(branch, vars)?
                }
                Let(x, value, body) => {
                    let value = self.eval(value, vars)?;
                    let hidden = vars.insert(x, value);
                    let result = self.eval(body, vars)?;
                    vars.remove(&x);
                    vars.extend(hidden.map(|value| (x, value)));
                    result
                }
                Set(x, value) => {
                    *defined(vars.get_mut(&x), x)? = self.eval(value, vars)?;
                    0
                }
                Begin(effects, last) => effects.iter().chain([last]).try_fold(0, |_, e| self.eval(e, vars))?,
                While(test, body) => {
                    while self.eval(test, vars)? != 0 {
                        self.eval(body, vars)?;
                        self.meter.fuel.burn()?;
                    }
                    0
                }
                Call(f, arguments) => {
                    let arguments = arguments.iter().map(|e| self.eval(e, vars)).collect::<Result<_>>()?;
                    self.call(f, arguments)?
                }
            }))
        })
    }
}
