//! Takes variables that nothing reads, which targets warn about, and leaves only the effects of their values.
//!
//! ```text
//! var done = false; for x in xs { .. done = true; break }   =>   for x in xs { .. break }
//! ```

use passmill_framework::{Branch, Name, exists, pass, rewrite};
use passmill_ir::low::{self, *};

pass! {
    /// Removes the variables that nothing reads.
    pub fn drop_dead_variables: low {
        before Stmt(body) => without_dead_variables(body),
    }
}

pub fn without_dead_variables(body: Stmt) -> Stmt {
    rewrite!(body, low, until_fixed {
        Bind(name, value, scope) | Declare(name, value, scope) if !is_read(name, scope) => {
            block([effects(value), without_writes(scope, name, var(name, passmill_ir::type_of(value)))])
        }
    })
}

/// To read it only for its own next value does not count. A variable that hides this one counts as it, which only
/// keeps more.
fn is_read(name: Name, scope: Stmt) -> bool {
    let is_hidden = || exists!(scope, low { Declare(inner, ..) => inner == name });
    exists!(scope, low {
        stop Assign(Var(assigned, _), value) => {
            mentions(value, name) && (assigned != name || is_hidden() || exists!(value, low { Invoke(..) | CallMethod(..) | Take(_) => true }))
        }
        Var(used, _) => used == name,
    })
}

fn mentions(code: impl Branch<Lang = Lang>, name: Name) -> bool {
    exists!(code, low { Var(used, _) => used == name })
}

fn without_writes(scope: Stmt, name: Name, variable: Expr) -> Stmt {
    rewrite!(scope, low { Assign(lvalue, _) if lvalue == variable && !env.binds(name) => block([]) })
}

/// A call stays, since it may write.
fn effects(value: Expr) -> Stmt {
    match value.view() {
        Invoke(..) | CallMethod(..) | ReadLong => perform(value),
        _ => block([]),
    }
}
