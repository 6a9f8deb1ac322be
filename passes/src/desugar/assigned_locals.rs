//! Takes ops that write to a parameter or a `let`. Leaves only state and handles written: such a local
//! is state of its own, which is at its default between calls.
//!
//! ```text
//! op f()  let n = 1; if c { n = 2; } total = n;
//! state f.n     op f()  f.n = 1; if c { f.n = 2; } total = f.n; f.n = 0;
//! ```

use passmill_framework::{Name, exists, fresh, pass, rewrite, substitute};
use passmill_ir::analysis::{root_of, written_lvalue};
use passmill_ir::kernel::{self, *};
use passmill_ir::{Access, type_of};

pass! {
    /// Makes state of the locals that an op writes.
    pub fn assigned_locals: kernel {
        before Op(method, doc, access @ (Access::Public | Access::Private), params, assumptions, body) => {
            let mut states = Vec::new();
            let mut promote = |name: Name, value: Expr, body: Stmt| {
                is_written(name, body).then(|| {
                    // No name has a dot, so no other op can make this one.
                    let (own, ty) = (fresh(&format!("{method}.{}", name.as_str())), type_of(value));
                    states.push(state(own, ty));
                    let lvalue = state_var(own, ty);
                    block([assign(lvalue, value), substitute(body, name, lvalue), assign(lvalue, zero(ty))])
                })
            };
            let body = rewrite!(body, kernel { Bind(name, value, body) => promote(name, value, body) });
            let body = (params.iter().map(Param::view))
                .fold(body, |body, Param(name, ty)| promote(name, var(name, ty), body).unwrap_or(body));
            states.into_iter().chain([op(method, doc, access, params, assumptions, body)])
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
