//! Takes copies of variables that are not used again, and leaves moves. Without owners, a move is just a read.
//!
//! ```text
//! let items = ..; xs = copy(items)   =>   var items = ..; xs = take(items)
//! ```

use passmill_framework::{Name, exists, fresh, pass, rewrite, uses};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Capabilities, Effect, type_of};

use crate::analysis::aliasing::is_shared;
use passmill_ir::analysis::{Root, paths_of};
use passmill_ir::build::{counting, with_body};

pass! {
    /// Moves a value that would be copied and then dropped.
    pub fn move_last_uses(target: Capabilities): low {
        let shared = |value: Expr| is_shared(type_of(value), target);
        before Function { body, .. } => with_body(this, walk.go(with_moves(body, target))),
        Take(lvalue) if !(target.ownership && shared(lvalue)) => lvalue,
        Return(Some(Take(variable @ Var(..)))) => return_(Some(variable)),
    }
}

pass! {
    /// Moves an argument that would be copied and then dropped.
    pub fn move_parameters(target: Capabilities): low {
        let can_own = |ty: Type| exists!(ty, low { NativeType(text) => target.movable_natives.is_some_and(|is| is(text.as_str())) });
        before Function { access: Access::Public | Access::Constructor, effect: Effect::Writes, params, body, .. } => {
            let owned = params.iter().map(Param::view).filter(|Param(_, ty)| can_own(*ty));
            with_body(this, owned.fold(body, |body, Param(name, ty)| {
                Owner { drains: true, ..Owner::new(name, var(name, ty)) }.spend(body)
            }))
        }
    }
}

fn with_moves(body: Stmt, target: Capabilities) -> Stmt {
    let shared = |value: Expr| is_shared(type_of(value), target);
    rewrite!(body, low {
        Declare(name, value, scope) if shared(value) => declare(name, value, Owner::new(name, value).spend(scope)),
        Bind(name, value, scope) if shared(value) && paths_of(value).is_empty() => {
            let spent = Owner::new(name, value).spend(scope);
            (spent != scope).then(|| if target.ownership { declare(name, value, spent) } else { bind(name, value, spent) })
        }
    })
}

/// A variable that holds a value of its own.
#[derive(Clone, Copy)]
struct Owner {
    name: Name,
    variable: Expr,
    /// Whether a last loop over it may move each element out.
    drains: bool,
}

impl Owner {
    fn new(name: Name, value: Expr) -> Owner {
        Owner { name, variable: var(name, type_of(value)), drains: false }
    }

    /// Moves at the last use, on each path through a statement after which the variable is dead.
    fn spend(self, stmt: Stmt) -> Stmt {
        match stmt.view() {
            Block(stmts) => {
                let last = stmts.iter().rposition(|stmt| uses(stmt, self.name) > 0);
                block(
                    stmts
                        .iter()
                        .enumerate()
                        .map(|(at, stmt)| if Some(at) == last { self.spend(stmt) } else { stmt }),
                )
            }
            If(test, yes, no) => if_(test, self.spend(yes), self.spend(no)),
            Bind(inner, ..) | Declare(inner, ..) if inner == self.name => stmt,
            Bind(.., scope) | Declare(.., scope) if uses(scope, self.name) == 0 => self.last_use(stmt),
            Bind(inner, value, scope) if !self.is_lent_to(value) => bind(inner, value, self.spend(scope)),
            Declare(inner, value, scope) => declare(inner, value, self.spend(scope)),
            ForEach(inner, source, body)
                if self.drains && self.holds(source) && uses(body, self.name) == 0 =>
            {
                let spent = Owner::new(inner, element(source, int(0))).spend(body);
                if spent == body {
                    return stmt;
                }
                counting(fresh("at"), int(0), length(source), |at| {
                    declare(inner, take(element(source, at)), spent)
                })
            }
            Assign(..) | Insert(..) | DictSet(..) | Return(_) | Yield(_) => self.last_use(stmt),
            _ => stmt,
        }
    }

    /// Moves the variable or a field of it, if the step has no other use for it.
    fn last_use(self, step: Stmt) -> Stmt {
        match uses(step, self.name) {
            1 => rewrite!(step, low { Duplicate(value) if self.holds(value) => take(value) }),
            _ => step,
        }
    }

    fn holds(self, lvalue: Expr) -> bool {
        match lvalue.view() {
            GetField(whole, _) | GetPart(whole, _) => self.holds(whole),
            _ => lvalue == self.variable,
        }
    }

    fn is_lent_to(self, value: Expr) -> bool {
        paths_of(value).iter().any(|path| path.root == Root::Local(self.name))
    }
}
