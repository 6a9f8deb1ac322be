//! `-` and `==` on collections, at the cost of the side that is not state.

use passmill_framework::freshen;
use passmill_ir::viewed::*;
use passmill_ir::{Kind, element_type, type_of};

use super::Planner;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

impl Planner<'_> {
    /// Looks each element on the left up on the right, if that takes no scan.
    pub(super) fn difference(&self, left: Expr, right: Expr) -> Option<Expr> {
        let kind = kind_of(left)?;
        (kind == Kind::Set || !self.reads_relation(left)).then_some(())?;
        let absent = self.absent(left, right)?;
        fired("difference");
        if kind == Kind::Set {
            return Some(self.expr(collect(kind, absent)));
        }
        let ((all_name, all), ty) = (variable("elements", type_of(left)), element_type(type_of(left)));
        let [(name, element), (other_name, other)] = ["element", "other"].map(|hint| variable(hint, ty));
        let matches = for_(other_name, right, when(equal(other, element), one(element)));
        let met = collect(Kind::Bag, for_(name, distinct(Kind::Set, rows_of(all)), matches));
        Some(let_(all_name, left, without(all, self.expr(met))))
    }

    /// Collections of different sizes differ, and a Set of the same size need only be contained.
    pub(super) fn same_elements(&self, left: Expr, right: Expr) -> Option<Expr> {
        let (left, right) = if self.reads_relation(right) { (left, right) } else { (right, left) };
        let sizes = [left, right].map(|side| self.expr(freshen(length(side))));
        (!has_loop(sizes[1]) && !has_extern(left) && !has_extern(right)).then_some(())?;
        fired("same-size");
        let are_sets = [left, right].map(kind_of) == [Some(Kind::Set); 2];
        let contained = are_sets
            .then(|| self.absent(left, right))
            .flatten()
            .map(|absent| self.expr(not(exists(ones(absent)))));
        Some(all_of([
            equal(sizes[0], sizes[1]),
            contained.unwrap_or_else(|| equal(self.expr(left), self.expr(right))),
        ]))
    }

    /// The rows of `left` that `right` lacks, if an index can tell.
    fn absent(&self, left: Expr, right: Expr) -> Option<Rows> {
        let (name, element) = variable("element", element_type(type_of(left)));
        let is_there = || freshen(membership(element, right));
        (self.reads_relation(right) && !has_extern(right) && !has_loop(self.expr(is_there())))
            .then(|| for_(name, left, when(not(is_there()), one(element))))
    }
}
