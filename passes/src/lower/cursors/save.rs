//! Moves into the cursor each variable that lives across a `Yield`. The only loop that still yields is `While`.
//!
//! ```text
//! let row = rows[f(k)]; for x in row { yield x }
//!     =>   c.at = f(k); c.i = 0; while c.i < len(rows[c.at]) { let x = rows[c.at][c.i]; c.i = c.i + 1; yield x }
//! ```

use std::cell::RefCell;

use passmill_framework::{Name, cases, exists, fresh, substitute, uses};
use passmill_ir::analysis::{Root, fields_read, is_lvalue, paths_of, root_of, written_lvalues};
use passmill_ir::build::*;
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, Capabilities, Cursor, given_parts, type_of};

use crate::analysis::aliasing::is_shared;
use crate::analysis::control::leaves;
use crate::lower::owners::pinned;

pub fn yields(stmt: Stmt) -> bool {
    exists!(stmt, low { Yield(_) => true })
}

/// Whether the statement is over once it has yielded, so that nothing resumes within it.
pub fn yields_last(stmt: Stmt) -> bool {
    match stmt.view() {
        Yield(_) => true,
        Bind(.., scope) | Declare(.., scope) => yields_last(scope),
        If(_, yes, no) => yields_last(yes) && yields_last(no),
        Block(stmts) => stmts
            .iter()
            .rev()
            .enumerate()
            .all(|(after, stmt)| !yields(stmt) || after == 0 && yields_last(stmt)),
        _ => !yields(stmt),
    }
}

/// A cursor's fields, as they are found to be needed.
pub struct Fields {
    pub cursor: Cursor,
    pub target: Capabilities,
    found: RefCell<Vec<(Name, Type)>>,
}

impl Fields {
    pub fn new(cursor: Cursor, target: Capabilities) -> Fields {
        Fields { cursor, target, found: RefCell::default() }
    }

    pub fn receiver(&self) -> Expr {
        var(self.cursor.parameter(), container_type(self.cursor.container()))
    }

    pub fn parameter(&self) -> Param {
        param(self.cursor.parameter(), type_of(self.receiver()))
    }

    pub fn add(&self, text: &str, ty: Type) -> Expr {
        let mut found = self.found.borrow_mut();
        let name = self.cursor.field(text, found.len() as u32 + 1);
        found.push((name, ty));
        field_of(self.receiver(), name, ty)
    }

    /// They are found from the inside out, and listed from the outside in.
    pub fn all(&self) -> Vec<(Name, Type)> {
        self.found.borrow().iter().rev().copied().collect()
    }

    /// Takes a body in which no two variables share a name.
    pub fn save(&self, body: Stmt) -> Stmt {
        self.within(body, true)
    }

    /// What `opens` the body is to run when the walk starts, so even its last use of a variable comes later.
    fn within(&self, stmt: Stmt, opens: bool) -> Stmt {
        let inner = |stmt| self.within(stmt, false);
        match stmt.view() {
            _ if !yields(stmt) => stmt,
            Block(stmts) => {
                let first = stmts.iter().position(yields);
                block(
                    stmts.iter().enumerate().map(|(at, stmt)| self.within(stmt, opens && first == Some(at))),
                )
            }
            Bind(name, _, scope) | Declare(name, _, scope) => {
                let scope = statements(self.within(scope, opens));
                let (live, dead) = scope.split_at(
                    scope.iter().rposition(|&stmt| uses(stmt, name) > 0).map_or(0, |last| last + 1),
                );
                let live = block(live.iter().copied());
                let is_local = !yields(live) || !opens && yields_last(live);
                block([self.rescoped(stmt, live, is_local), block(dead.iter().copied())])
            }
            If(test, yes, no) => if_(test, inner(yes), inner(no)),
            While(test, body) => while_(test, inner(body)),
            ForRange(name, from, to, body) => {
                let limit = fresh(&format!("{}_end", name.as_str().trim_matches('_')));
                inner(binding(limit, to, |to| self.counted(name, from, to, inner(body))))
            }
            // The length is read in each round, since a client may write a handle's `val` between two.
            ForEach(name, source, body) => inner(binding(fresh("items"), source, |items| {
                let at = fresh("at");
                self.counted(
                    at,
                    int(0),
                    length(items),
                    inner(bind(name, element(items, var(at, int_type())), body)),
                )
            })),
            _ => stmt,
        }
    }

    /// Where it can, the loop counts before its body, so that to resume is only to enter it again.
    fn counted(&self, name: Name, from: Expr, to: Expr, body: Stmt) -> Stmt {
        let counter = self.add(name.as_str(), int_type());
        let step = |from| match self.target.container_types || self.target.interpreted {
            true => assign(counter, unwrapped(BinOp::Add, from, int(1))),
            false => assign(counter, from.plus(1)),
        };
        let round = match (yields_last(body), uses(body, name) > 0) {
            (true, true) => binding(name, counter, |at| block([step(at), body])),
            (true, false) => block([step(counter), body]),
            _ if leaves(body) => substitute(body, name, counter),
            _ => block([substitute(body, name, counter), step(counter)]),
        };
        block([assign(counter, from), while_(counter.op(BinOp::Lt, to), round)])
    }

    /// A `Bind` or a `Declare` around another scope.
    fn rescoped(&self, binder: Stmt, scope: Stmt, is_local: bool) -> Stmt {
        let saved = |name: Name, value| {
            let field = self.add(name.as_str(), type_of(value));
            block([assign(field, value), substitute(scope, name, field)])
        };
        let is_steady = |value: Expr| {
            let whole = cases!(value, low { GetField(whole, _) | GetPart(whole, _) if type_of(value) == int_type() => whole, _ => value });
            matches!(whole.view(), Int(_) | Var(..))
                && !written_lvalues(scope).into_iter().any(|lvalue| root_of(lvalue) == Some(whole))
        };
        match binder.view() {
            Declare(name, value, _) if is_local => declare(name, value, scope),
            Bind(name, value, _) if is_local => bind(name, value, scope),
            Bind(name, value, _) if is_steady(value) => substitute(scope, name, value),
            // A record would be allocated in each round.
            Bind(name, value, _) if let Some(parts) = self.scalar_parts(name, value, scope) => {
                let field = |(at, &part)| self.add(&format!("{}_{at}", name.as_str()), type_of(part));
                let fields = Vec::from_iter(parts.iter().enumerate().map(field));
                let writes = fields.iter().zip(parts).map(|(&field, part)| assign(field, part));
                block(writes.chain([substitute(scope, name, assemble(value, fields.clone()))]))
            }
            Bind(name, value, _) if self.is_reference(value) => match may_vanish(value) {
                true => saved(name, duplicate(value)),
                false => self.within(
                    pinned(value, &|step| !is_steady(step), |lvalue| substitute(scope, name, lvalue)),
                    false,
                ),
            },
            Bind(name, value, _) | Declare(name, value, _) => saved(name, value),
            _ => binder,
        }
    }

    /// The parts of a new record, if they are scalars and the scope reads only them.
    fn scalar_parts(&self, name: Name, value: Expr, scope: Stmt) -> Option<Vec<Expr>> {
        let is_scalar = |&part: &Expr| !is_compound(part) && !is_shared(type_of(part), self.target);
        given_parts(value).filter(|parts| parts.iter().all(is_scalar) && fields_read(name, scope).is_some())
    }

    /// Where values have owners, a field cannot refer to one. It holds the way there.
    fn is_reference(&self, value: Expr) -> bool {
        self.target.ownership && is_shared(type_of(value), self.target) && is_lvalue(value)
    }
}

/// Whether it is within an element or an optional in a handle's `val`, which a client can remove without an op.
fn may_vanish(lvalue: Expr) -> bool {
    match lvalue.view() {
        Element(whole, _) | Contents(whole) => {
            paths_of(whole).iter().any(|path| matches!(path.root, Root::Val(_)))
        }
        Cond(_, yes, no) => may_vanish(yes) || may_vanish(no),
        _ => whole_of(lvalue).is_some_and(may_vanish),
    }
}
