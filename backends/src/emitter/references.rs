//! For an interpreter, which finds an inner array anew at each mention: a variable that refers to it. A write
//! through that would be no write in the IR, so this is a way to spell and not a pass.
//!
//! ```text
//! n = len(items[slot]); items[slot][at] = items[slot][n - 1]   =>   own = items[slot]; n = len(own); own[at] = own[n - 1]
//! ```

use passmill_framework::{Branch, Has, Name, cases, collect, exists, rewrite, uses};
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, Effect, type_of};

use super::{Declarations, Definition};

/// With fewer mentions, the variable saves nothing.
const OFTEN: usize = 3;

/// A container's method, with such variables.
pub fn with_references(program: &Declarations, function: Definition) -> Definition {
    match function.container {
        Some(_) => Definition { body: named(program, function.body, u32::MAX), ..function },
        None => function,
    }
}

fn named(program: &Declarations, stmt: Stmt, serial: u32) -> Stmt {
    let inner = |stmt| named(program, stmt, serial);
    for path in found_first(stmt) {
        let Element(array, index) = path.view() else { continue };
        let FieldOf(_, field, _) = array.view() else { continue };
        let name =
            Name::numbered(&format!("own_{}", field.as_str().rsplit('_').next().unwrap_or_default()), serial);
        let reference = Reference { program, array, index, variable: var(name, type_of(path)) };
        let scope = reference.used_in(stmt, &mut true);
        if uses(scope, name) >= OFTEN {
            return bind(name, path, named(program, scope, serial - 1));
        }
    }
    cases!(stmt, low {
        Block([first, rest @ ..]) => block([inner(first), inner(block(rest))]),
        Block(_) => stmt,
        _ => rewrite!(stmt, low { before Stmt(body) if body != stmt => inner(body) }),
    })
}

/// The inner arrays and dicts that a statement is sure to find, before it writes.
fn found_first(stmt: Stmt) -> Vec<Expr> {
    cases!(stmt, low {
        Block([first, ..]) => found_first(first),
        Bind(_, value, _) | Declare(_, value, _) | If(value, ..) => found_in(value),
        While(..) | ForEach(..) | ForRange(..) => Vec::new(),
        _ => found_in(stmt),
    })
}

fn found_in(code: impl Branch<Lang = Lang>) -> Vec<Expr> {
    let found = collect!(code, low {
        stop Cond(test, ..) | Binary(BinOp::And | BinOp::Or, test, _) => found_in(test),
        Element(FieldOf(..), Var(..)) if matches!(type_of(this).view(), ArrayType(_) | CollectionType(..) | DictType(..)) => vec![this],
    });
    found.concat()
}

struct Reference<'a> {
    program: &'a Declarations,
    array: Expr,
    index: Expr,
    variable: Expr,
}

impl Reference<'_> {
    /// The statement, with the variable for its path for as long as it `holds`.
    fn used_in(&self, stmt: Stmt, holds: &mut bool) -> Stmt {
        match stmt.view() {
            _ if !*holds => stmt,
            _ if !self.is_broken_by(stmt) => self.replaced(stmt),
            Block(stmts) => block(stmts.iter().map(|stmt| self.used_in(stmt, holds)).collect::<Vec<_>>()),
            Bind(name, value, scope) | Declare(name, value, scope)
                if !self.is_broken_by(value) && uses(self.index, name) == 0 =>
            {
                let binder: fn(Name, Expr, Stmt) -> Stmt =
                    if let Bind(..) = stmt.view() { bind } else { declare };
                binder(name, self.replaced(value), self.used_in(scope, holds))
            }
            If(test, yes, no) if !self.is_broken_by(test) => {
                *holds = false;
                if_(self.replaced(test), self.used_in(yes, &mut true), self.used_in(no, &mut true))
            }
            _ => {
                *holds = false;
                stmt
            }
        }
    }

    fn replaced<C: Branch<Lang = Lang>>(&self, code: C) -> C
    where
        Lang: Has<C::Shape, Field = C>,
    {
        rewrite!(code, low { before Element(array, index) if (array, index) == (self.array, self.index) => self.variable })
    }

    /// Whether the path may then lead to another object.
    fn is_broken_by(&self, code: impl Branch<Lang = Lang>) -> bool {
        exists!(code, low {
            Assign(Element(whole, _), _) | InsertAt(whole, ..) | DeleteAt(whole, _) | DeleteBack(whole) => whole == self.array,
            Assign(place, _) => place == self.array || place == self.index,
            Bind(name, ..) | Declare(name, ..) | ForEach(name, ..) | ForRange(name, ..) => uses(self.index, name) > 0,
            Invoke(name, ..) => self.program.function(name).effect == Effect::Writes,
            Take(_) => true,
        })
    }
}
