//! Takes loops over collections that are described rather than stored, and leaves nests of loops that
//! store nothing. Where such a collection is needed whole, a loop fills it.
//!
//! ```text
//! for y in [x + 1 | x <- xs, x > 0] { yield y }   =>   for x in xs { if x > 0 { yield x + 1 } }
//! ```
//!
//! No loop's body may change what its source reads.

use passmill_framework::{
    Name, Walk as Walker, cases, collect, exists, forall, fresh, freshen, pass, substitute, uses,
};
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::lowering::foldless;
use passmill_ir::lowering::fused::{self, *};
use passmill_ir::{Kind, type_of};

use super::windows::{Window, is_stream};

/// A body with more statements is not written twice: the rows that it would serve are stored instead.
const SHORT: usize = 24;

pass! {
    /// Runs each loop's body where the elements are made.
    pub fn fuse_loops: foldless -> fused {
        before ForEach(name, source, body) => Consumer { name, body: walk.go(body), walk }.elements(source),
        before Length(Members(cell, ty)) => length(members(walk.go(cell), walk.go(ty))),
        before Collect(..) | Reversed(_) | Slice(..) | Members(..) | Walk(..) => {
            computing(fresh("items"), zero(walk.go(type_of(this))), |items| {
                let name = fresh("x");
                let body = insert(items, var(name, passmill_ir::element_type(type_of(items))));
                Consumer { name, body, walk }.elements(this)
            })
        }
    }
}

/// A body, already fused, to run with `name` as each element.
struct Consumer<'a> {
    name: Name,
    body: Stmt,
    walk: &'a Walker<'a, foldless::Lang, Lang>,
}

impl Consumer<'_> {
    fn elements(&self, source: foldless::Expr) -> Stmt {
        let go = |value: foldless::Expr| self.walk.go(value);
        cases!(source, foldless {
            Collect(_, rows) => self.rows(freshen(rows)),
            Members(cell, ty) => self.over(members(self.walk.go(cell), self.walk.go(ty))),
            Walk(cell, low, high, end, ty) => {
                self.over(walk(self.walk.go(cell), self.walk.go(low), self.walk.go(high), end, self.walk.go(ty)))
            }
            Let(..) if let foldless::Let(name, value, rest) = freshen(source).view() => {
                bind(name, go(value), self.elements(rest))
            }
            Cond(test, yes, no) if self.is_short() => if_(go(test), self.elements(yes), self.elements(no)),
            Slice(xs, from, to) if is_stream(xs) => self.between(xs, from.map(go), to.map(go)),
            Reversed(_) | Slice(..) => {
                let window = Window::of(source, &go);
                window.around_stmt(counting(fresh("i"), int(0), window.count, |i| self.once(window.at(i))))
            }
            _ => self.over(go(source)),
        })
    }

    /// Counts the elements as they come, and leaves after the last that is wanted.
    fn between(&self, xs: foldless::Expr, from: Option<Expr>, to: Option<Expr>) -> Stmt {
        let label = fresh("enough");
        naming("from", from.unwrap_or(int(0)), |from| {
            naming("to", to.unwrap_or(int(i32::MAX)), |to| {
                declaring(fresh("position"), int(0), |position| {
                    let body = block([
                        if from == int(0) { self.body } else { provided(position.op(Ge, from), self.body) },
                        increase(position, 1),
                        provided(position.op(Ge, to), exit(label)),
                    ]);
                    provided(to.op(Gt, int(0)), labelled(label, Consumer { body, ..*self }.elements(xs)))
                })
            })
        })
    }

    fn rows(&self, rows: foldless::Rows) -> Stmt {
        let walk = self.walk;
        cases!(rows, foldless {
            NoRows(_) => block([]),
            One(row) => self.once(walk.go(row)),
            When(test, rest) => only_when(walk.go(test), self.rows(rest)),
            With(name, value, rest) => Consumer { name, body: self.rows(rest), walk }.once(walk.go(value)),
            For(name, source, rest) => Consumer { name, body: self.rows(rest), walk }.elements(source),
            Repeat(times, rest) => for_range(fresh("i"), int(0), walk.go(times), self.rows(rest)),
            Both(first, second) if self.is_short() => block([self.rows(first), self.rows(second)]),
            Both(..) => self.over(walk.go(foldless::collect(Kind::List, rows))),
        })
    }

    fn over(&self, source: Expr) -> Stmt {
        for_each(self.name, source, self.body)
    }

    fn once(&self, value: Expr) -> Stmt {
        put(self.name, value, self.body)
    }

    fn is_short(&self) -> bool {
        collect!(self.body, fused { Stmt(_) => () }).len() <= SHORT
    }
}

/// Runs `body` with `name` as the value, which is written in place where that repeats no work.
fn put(name: Name, value: Expr, body: Stmt) -> Stmt {
    let taken_apart = || {
        forall!(body, fused {
            stop GetPart(Var(..), _) | GetField(Var(..), _) => true,
            Var(used, _) => used != name,
        })
    };
    let repeats = || exists!(body, fused { ForEach(..) | ForRange(..) | While(..) => true });
    match value.view() {
        MakeTuple(_) | MakeRecord(_) if taken_apart() => {
            let parts = parts(value).unwrap_or_default();
            let names: Vec<Name> = parts.iter().map(|_| fresh("part")).collect();
            let named = parts.iter().zip(&names).map(|(&part, &name)| var(name, type_of(part)));
            let body = substitute(body, name, assemble(value, named));
            names.into_iter().zip(parts).rfold(body, |body, (name, part)| put(name, part, body))
        }
        Var(..) | Int(_) => substitute(body, name, value),
        _ if (value.is_cheap() || uses(body, name) <= 1) && !repeats() => substitute(body, name, value),
        _ => bind(name, value, body),
    }
}

/// Joins again the conditions that rows keep apart.
fn only_when(test: Expr, body: Stmt) -> Stmt {
    match body.view() {
        If(more, yes, no) if no == block([]) => provided(test.op(And, more), yes),
        _ => provided(test, body),
    }
}
