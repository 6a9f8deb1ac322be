//! The conditions that an index can serve, and the ranges that they come to.

use passmill_framework::{Name, exists};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, type_of};

use crate::analysis::terms::mentions;

/// An inner expression, as written and as a view holds it.
#[derive(Clone, Copy)]
pub struct IndexKey {
    pub written: Expr,
    pub stored: Expr,
}

/// A condition `inner op outer`, which an index on `inner` can serve.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub op: BinOp,
    pub inner: Expr,
    pub outer: Expr,
}

impl Comparison {
    /// Reads a condition that compares something of the variables with something that has none of them.
    pub fn of(condition: Expr, names: &[Name]) -> Option<Comparison> {
        let Binary(op, left, right) = condition.view() else { return None };
        let found = match (op.is_comparison(), mentions(left, names), mentions(right, names)) {
            (true, true, false) => Comparison { op, inner: left, outer: right },
            (true, false, true) => Comparison { op: op.mirrored(), inner: right, outer: left },
            _ => return None,
        };
        Some(match found.op == BinOp::Ne && type_of(left) == bool_type() {
            true => Comparison { op: BinOp::Eq, outer: not(found.outer), ..found },
            false => found,
        })
    }

    /// Likewise an equality, which a Bool of the variables is too.
    pub fn equality(condition: Expr, names: &[Name]) -> Option<Comparison> {
        let (inner, value) = match condition.view() {
            Binary(..) => return Comparison::of(condition, names).filter(|it| it.op == BinOp::Eq),
            Not(inner) => (inner, false),
            _ => (condition, true),
        };
        mentions(inner, names).then_some(Comparison { op: BinOp::Eq, inner, outer: bool(value) })
    }

    /// Whether the outer side is the same in every call, which makes the condition a filter.
    pub fn is_constant(self) -> bool {
        is_constant(self.outer)
    }

    pub fn is_lower(self) -> bool {
        matches!(self.op, BinOp::Gt | BinOp::Ge)
    }

    pub fn is_bound(self) -> bool {
        !matches!(self.op, BinOp::Eq | BinOp::Ne)
    }

    pub fn is_strict(self) -> bool {
        matches!(self.op, BinOp::Gt | BinOp::Lt)
    }
}

pub fn is_constant(value: Expr) -> bool {
    !exists!(value, viewed { Var(..) | StateVar(..) | Call(..) => true, Defined(..) | Cell(..) => true })
}

/// A condition that bounds something which an index can hold.
#[derive(Clone, Copy)]
pub struct Limit {
    pub condition: Expr,
    /// Its outer side is planned.
    pub comparison: Comparison,
    pub order: IndexKey,
}

#[derive(Clone, Copy)]
pub struct Range {
    pub order: IndexKey,
    pub lower: Bound,
    pub upper: Bound,
}
