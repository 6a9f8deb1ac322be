//! Runs the language of statements.

use std::collections::HashMap;

use passmill_framework::flow::Graph;
use passmill_framework::{List, Name, cases};

use super::runtime::{Meter, Result, apply, bind, defined, holds};
use crate::languages::flat::{self, Atom, Expr, Item, Stmt};
use passmill_workbench::Stop;

type Functions = HashMap<Name, (List<Name>, List<Stmt>, Graph<Stmt>)>;

pub fn run(program: List<Item>, mut meter: Meter) -> Result<i64> {
    let function = |flat::Function(f, params, _, code)| (f, (params, code, Graph::new(code)));
    call(&program.iter().map(|item| function(item.view())).collect(), "main".into(), Vec::new(), &mut meter)
}

fn call(functions: &Functions, f: Name, arguments: Vec<i64>, meter: &mut Meter) -> Result<i64> {
    meter.enter()?;
    let (params, code, graph) = defined(functions.get(&f), f)?;
    let (mut vars, mut at) = (bind(*params, arguments)?, 0);
    while let Some(stmt) = code.get(at) {
        let target = cases!(stmt, flat {
            Return(e) => return eval(functions, e, &vars, meter).inspect(|_| meter.depth -= 1),
            Assign(x, e) => {
                vars.insert(x, eval(functions, e, &vars, meter)?);
                None
            }
            Label(_) => None,
            Goto(label) => Some(label),
            Unless(test, label) => (eval(functions, test, &vars, meter)? == 0).then_some(label),
        });
        at = meter.step(at, target, graph)?;
    }
    Err(Stop::Fault(format!("`{f}` runs off its end")))
}

fn eval(functions: &Functions, e: Expr, vars: &HashMap<Name, i64>, meter: &mut Meter) -> Result<i64> {
    let value =
        |atom: Atom| cases!(atom, flat { Int(n) => Ok(n), Var(x) => defined(vars.get(&x).copied(), x) });
    cases!(e, flat {
        Atom(a) => value(a),
        Arith(op, a, b) => Ok(apply(op, value(a)?, value(b)?)),
        Compare(cond, a, b) => Ok(holds(cond, value(a)?, value(b)?).into()),
        Call(f, arguments) => {
            let arguments = arguments.iter().map(value).collect::<Result<_>>()?;
            crate::stack::with_stack(|| call(functions, f, arguments, meter))
        }
    })
}
