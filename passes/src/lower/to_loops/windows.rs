//! Slices and reversals of a stored List, as arithmetic on its indexes.

use passmill_framework::{Name, fresh};
use passmill_ir::BinOp::{self, *};
use passmill_ir::any::generic::*;
use passmill_ir::any::{self, ExprView::*};
use passmill_ir::build::Operand;
use passmill_ir::type_of;

/// Whether the elements come one by one, so that none can be reached by its position.
pub fn is_stream(xs: impl Operand) -> bool {
    match any::of(xs).view() {
        Slice(inner, ..) => is_stream(inner),
        other => matches!(other, Collect(..) | Walk(..)),
    }
}

/// `count` elements of a stored collection, from `start` on, or from just before it backwards.
pub struct Window<E> {
    stored: E,
    start: E,
    pub count: E,
    backwards: bool,
    /// The values that the other fields name.
    names: Vec<(Name, E)>,
}

impl<E: Operand> Window<E> {
    /// Each part of `xs` that is not a slice or a reversal goes through `translate`.
    pub fn of<Source: Operand>(xs: Source, translate: &dyn Fn(Source) -> E) -> Window<E> {
        Window::new(any::of(xs), &|part| translate(passmill_framework::convert(part)))
    }

    fn new(xs: any::Expr, translate: &dyn Fn(any::Expr) -> E) -> Window<E> {
        match xs.view() {
            Reversed(inner) => {
                let inner = Window::new(inner, translate);
                Window { start: inner.offset(inner.count), backwards: !inner.backwards, ..inner }
            }
            Slice(inner, from, to) if !is_stream(inner) => {
                let mut inner = Window::new(inner, translate);
                let from = from.map_or(int(0), |from| inner.clamp("from", translate(from), int(0)));
                let to = to.map_or(inner.count, |to| inner.clamp("to", translate(to), from));
                Window { start: inner.offset(from), count: to.op(Sub, from), ..inner }
            }
            _ => {
                let list = translate(xs);
                let mut whole =
                    Window { stored: list, start: int(0), count: list, backwards: false, names: Vec::new() };
                let stored = whole.name("list", list);
                Window { stored, count: length(stored), ..whole }
            }
        }
    }

    /// The element at a position that is in range.
    pub fn at(&self, position: E) -> E {
        element(self.stored, self.offset(if self.backwards { position.plus(1) } else { position }))
    }

    pub fn around_expr(&self, body: E) -> E {
        self.names.iter().rfold(body, |body, &(name, value)| let_(name, value, body))
    }

    pub fn around_stmt(&self, body: E::Stmt) -> E::Stmt {
        self.names.iter().rfold(body, |body, &(name, value)| bind(name, value, body))
    }

    fn offset(&self, distance: E) -> E {
        self.start.op(if self.backwards { Sub } else { Add }, distance)
    }

    fn name(&mut self, hint: &str, value: E) -> E {
        if value.is_cheap() {
            return value;
        }
        let name = fresh(hint);
        self.names.push((name, value));
        var(name, type_of(value))
    }

    fn clamp(&mut self, hint: &str, bound: E, least: E) -> E {
        let bound = self.name("bound", bound);
        let unless = |op: BinOp, limit, otherwise| cond(bound.op(op, limit), limit, otherwise);
        self.name(hint, unless(Le, least, unless(Gt, self.count, bound)))
    }
}
