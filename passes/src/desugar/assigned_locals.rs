//! Takes ops that write to a parameter, a `let` or a loop's variable. Leaves each of those declared as a variable. But a
//! collection that may be searched again and again is state of its own, which can be indexed, and is empty between calls.
//!
//! ```text
//! op f()  let n = 1; if c { n = 2; }          =>   op f()  var n = 1; if c { n = 2; }
//! op f()  let s : Set<Int> = []; s.add(x);    =>   state f.s     op f()  f.s = []; f.s.add(x); f.s = [];
//! ```

use passmill_framework::{Name, collect, exists, fresh, pass, rewrite, substitute, uses};
use passmill_ir::analysis::{root_of, written_lvalue};
use passmill_ir::build::binding;
use passmill_ir::kernel::{self, *};
use passmill_ir::{Access, Kind, element_type, op_result, type_of};

pass! {
    /// Declares the locals that an op writes, or makes state of them.
    pub fn assigned_locals: kernel {
        before Op(method, doc, access @ (Access::Public | Access::Private), params, assumptions, body) => {
            let mut states = Vec::new();
            let mut variable = |name: Name, value: Expr, body: Stmt| {
                let ty = type_of(value);
                is_written(name, body).then(|| match is_searched(name, ty, body) {
                    true => {
                        // No name has a dot, so no other op can make this one.
                        let own = fresh(&format!("{method}.{}", name.as_str()));
                        states.push((own, ty));
                        block([assign(state_var(own, ty), value), substitute(body, name, state_var(own, ty))])
                    }
                    // A name of its own, so that no assumption seems to be about it.
                    false => {
                        let own = fresh(name.as_str());
                        declare(own, value, substitute(body, name, var(own, ty)))
                    }
                })
            };
            let body = rewrite!(body, kernel {
                Bind(name, value, body) => variable(name, value, body),
                ForEach(name, xs, body) => for_each(name, xs, variable(name, var(name, element_type(type_of(xs))), body)?),
            });
            let body = (params.iter().map(Param::view))
                .fold(body, |body, Param(name, ty)| variable(name, var(name, ty), body).unwrap_or(body));
            let body = if states.is_empty() { body } else { emptying(&states, body) };
            states.into_iter().map(|(name, ty)| state(name, ty)).chain([op(method, doc, access, params, assumptions, body)])
        }
    }
}

fn is_written(local: Name, body: Stmt) -> bool {
    exists!(body, kernel {
        Stmt(stmt) if let Some(root) = written_lvalue(stmt).and_then(root_of) => {
            matches!(root.view(), Var(name, _) if name == local) && !env.binds(local)
        }
    })
}

/// Whether it holds a Set, or is a collection to which a loop does more than add.
fn is_searched(local: Name, ty: Type, body: Stmt) -> bool {
    let only_adds = |repeated: Stmt| {
        uses(repeated, local)
            <= collect!(repeated, kernel { Insert(Var(name, _), _) if name == local => () }).len()
    };
    exists!(ty, kernel {
        CollectionType(kind, _) => {
            kind == Kind::Set || exists!(body, kernel { stop While(..) => !only_adds(this), stop ForEach(_, _, round) => !only_adds(round) })
        }
    })
}

/// The statements, which empty that state however they end.
fn emptying(states: &[(Name, Type)], body: Stmt) -> Stmt {
    let empty = block(states.iter().map(|&(name, ty)| assign(state_var(name, ty), zero(ty))));
    let body = rewrite!(body, kernel {
        Return(Some(value)) => binding(fresh("result"), value, |result: Expr| block([empty, return_(Some(result))])),
        Return(None) => block([empty, this]),
    });
    if op_result(body).is_some() { body } else { block([body, empty]) }
}
