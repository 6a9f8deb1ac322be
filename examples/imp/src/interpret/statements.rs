//! Runs the language of statements.

use std::collections::HashMap;

use passmill_framework::flow::Graph;
use passmill_framework::{List, Name, cases};

use super::runtime::{Meter, Result, apply, bind, defined, holds};
use crate::languages::flat::{self, Atom, Item};
use passmill_workbench::Stop;

pub fn run(program: List<Item>, mut meter: Meter) -> Result<i64> {
    let function = |flat::Function(f, params, _, code)| (f, (params, code, Graph::new(code)));
    let functions: HashMap<_, _> = program.iter().map(|item| function(item.view())).collect();
    let enter = |f: Name, arguments, meter: &mut Meter| -> Result<_> {
        meter.enter()?;
        let (params, code, graph) = defined(functions.get(&f), f)?;
        Ok((f, code, graph, bind(*params, arguments)?, 0))
    };
    // A statement with a call runs twice: to enter the callee, and with what that returned.
    let (mut frames, mut returned) = (vec![enter("main".into(), Vec::new(), &mut meter)?], None);
    while let Some((f, code, graph, vars, at)) = frames.last_mut() {
        let stmt = code.get(*at).ok_or_else(|| Stop::Fault(format!("`{f}` runs off its end")))?;
        let read =
            |atom: Atom| cases!(atom, flat { Int(n) => Ok(n), Var(x) => defined(vars.get(&x).copied(), x) });
        let value = cases!(stmt, flat {
            Return(e) | Assign(_, e) | Unless(e, _) => cases!(e, flat {
                Atom(a) => read(a)?,
                Arith(op, a, b) => apply(op, read(a)?, read(b)?),
                Compare(cond, a, b) => holds(cond, read(a)?, read(b)?).into(),
                Call(f, arguments) => {
                    let Some(value) = returned.take() else {
                        let arguments = arguments.iter().map(read).collect::<Result<_>>()?;
                        frames.push(enter(f, arguments, &mut meter)?);
                        continue;
                    };
                    value
                }
            }),
            Label(_) | Goto(_) => 0,
        });
        let target = cases!(stmt, flat {
            Return(_) => {
                (returned, meter.depth) = (Some(value), meter.depth - 1);
                frames.pop();
                continue;
            }
            Assign(x, _) => {
                vars.insert(x, value);
                None
            }
            Label(_) => None,
            Goto(label) => Some(label),
            Unless(_, label) => (value == 0).then_some(label),
        });
        *at = meter.step(*at, target, graph)?;
    }
    Ok(returned.expect("`main` has returned"))
}
