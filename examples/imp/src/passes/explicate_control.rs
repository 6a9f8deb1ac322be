//! Takes expressions whose variables have names of their own. Leaves statements, labels and jumps.

use passmill_framework::{List, Name, assigned_names, cases, fresh, pass};

use crate::languages::{anf, flat, flat::*};

/// What becomes of an expression's value.
#[derive(Clone, Copy)]
enum Use {
    Returned,
    Dropped,
    AssignedTo(Name),
    TestedElse(Name),
}

fn explicate(e: anf::Expr, used: Use, code: &mut Vec<Stmt>) {
    let void = anf::Expr::from(anf::int(0));
    crate::stack::with_stack(|| {
        cases!(e, anf {
            Let(x, value, body) => {
                explicate(value, Use::AssignedTo(x), code);
                explicate(body, used, code);
            }
            Set(x, value) => explicate(anf::let_(x, value, void), used, code), // Here, to bind is to assign.
            Begin(effects, last) => {
                effects.iter().for_each(|effect| explicate(effect, Use::Dropped, code));
                explicate(last, used, code);
            }
            If(test, yes, no) => {
                let (other, end) = (fresh("else"), fresh("end"));
                explicate(test, Use::TestedElse(other), code);
                explicate(yes, used, code);
                code.extend([goto(end), label(other)]);
                explicate(no, used, code);
                code.push(label(end));
            }
            While(test, body) => {
                let (top, end) = (fresh("loop"), fresh("end"));
                code.push(label(top));
                explicate(test, Use::TestedElse(end), code);
                explicate(body, Use::Dropped, code);
                code.extend([goto(top), label(end)]);
                explicate(void, used, code);
            }
            _ => code.extend(match used {
                Use::Returned => Some(return_(flat::of(e))),
                Use::AssignedTo(x) => Some(assign(x, flat::of(e))),
                Use::TestedElse(other) => Some(unless(flat::of(e), other)),
                // A call stays, since it may never return.
                Use::Dropped => matches!(e.view(), anf::Call(..)).then(|| assign(fresh("_"), flat::of(e))),
            }),
        })
    })
}

pass! {
    /// Says in what order things are done.
    pub fn explicate_control: anf -> flat {
        before Define(f, params, body) => {
            let mut code = Vec::new();
            explicate(body, Use::Returned, &mut code);
            let assigned = assigned_names(List::from_iter(code.clone()));
            function(f, params, assigned.into_iter().filter(|&x| params.iter().all(|param| param != x)), code)
        }
    }
}
