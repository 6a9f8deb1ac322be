//! Slices and reversals of a stored List, as arithmetic on its indexes.

use passmill_framework::{Name, fresh};
use passmill_ir::BinOp::{self, *};
use passmill_ir::imperative::*;
use passmill_ir::type_of;

use passmill_ir::build::Operand;

/// Whether the elements come one by one, so that none can be reached by its position.
pub fn is_stream(xs: Expr) -> bool {
    match xs.view() {
        Slice(inner, ..) => is_stream(inner),
        other => matches!(other, Collect(..) | Walk(..)),
    }
}

/// `count` elements of a stored collection, from `start` on, or from just before it backwards.
pub struct Window {
    stored: Expr,
    start: Expr,
    pub count: Expr,
    backwards: bool,
    /// The values that the other fields name.
    names: Vec<(Name, Expr)>,
}

impl Window {
    /// Each part of `xs` that is not a slice or a reversal goes through `translate`.
    pub fn of(xs: Expr, translate: &dyn Fn(Expr) -> Expr) -> Window {
        match xs.view() {
            Reversed(inner) => {
                let inner = Window::of(inner, translate);
                Window { start: inner.offset(inner.count), backwards: !inner.backwards, ..inner }
            }
            Slice(inner, from, to) if !is_stream(inner) => {
                let mut inner = Window::of(inner, translate);
                let from = from.map_or(int(0), |from| inner.clamp("from", translate(from), int(0)));
                let to = to.map_or(inner.count, |to| inner.clamp("to", translate(to), from));
                Window { start: inner.offset(from), count: to.op(Sub, from), ..inner }
            }
            _ => {
                let mut whole =
                    Window { stored: xs, start: int(0), count: xs, backwards: false, names: Vec::new() };
                let stored = whole.name("list", translate(xs));
                Window { stored, count: length(stored), ..whole }
            }
        }
    }

    /// The element at a position that is in range.
    pub fn at(&self, position: Expr) -> Expr {
        element(self.stored, self.offset(if self.backwards { position.plus(1) } else { position }))
    }

    pub fn around_expr(&self, body: Expr) -> Expr {
        self.names.iter().rfold(body, |body, &(name, value)| let_(name, value, body))
    }

    pub fn around_stmt(&self, body: Stmt) -> Stmt {
        self.names.iter().rfold(body, |body, &(name, value)| bind(name, value, body))
    }

    fn offset(&self, distance: Expr) -> Expr {
        self.start.op(if self.backwards { Sub } else { Add }, distance)
    }

    fn name(&mut self, hint: &str, value: Expr) -> Expr {
        if value.is_cheap() {
            return value;
        }
        let name = fresh(hint);
        self.names.push((name, value));
        var(name, type_of(value))
    }

    fn clamp(&mut self, hint: &str, bound: Expr, least: Expr) -> Expr {
        let bound = self.name("bound", bound);
        let unless = |op: BinOp, limit, otherwise| cond(bound.op(op, limit), limit, otherwise);
        self.name(hint, unless(Le, least, unless(Gt, self.count, bound)))
    }
}
