//! Turns a delta query, the rows by which a view changes, into statements. It is planned like any query, which may
//! call for simpler auxiliary views, with deltas of their own.

use std::sync::Arc;

use passmill_framework::{Name, freshen, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind, Kind, Sign, type_of};

use super::catalog::{Catalog, MaterializedView};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::planner::{Consumer, Planner, Purpose};
use crate::analysis::terms::*;
use crate::analysis::views::ViewDefinition;
use crate::analysis::write_summary::WriteSummary;

pub struct Delta<'a> {
    pub kept: &'a MaterializedView,
    pub summary: &'a Arc<WriteSummary>,
    pub tables: &'a mut Catalog,
    pub sign: Sign,
}

impl Delta<'_> {
    /// Adds or removes the rows of a nest, whose head is as the view's.
    pub fn statement(&mut self, nest: &LoopNest, times: Expr) -> Stmt {
        let rows = freshen(self.summed(nest).rows());
        let rows = rewrite!(rows, viewed {
            before View(..) => this,
            Defined(view, keys) => {
                let kept = self.tables.shared(view);
                cell(kept.table, kept.column, keys)
            }
        });
        let rows = Planner::new(self.summary, Purpose::Delta).rows(rows, Consumer::AnyOrder);
        let rows = rewrite!(rows, viewed {
            before View(..) => this,
            Defined(view, keys) => {
                let kept = self.tables.auxiliary(view);
                cell(kept.table, kept.column, keys)
            }
        });
        self.each(repeat(times, rows), int(1))
    }

    fn definition(&self, nest: LoopNest) -> ViewDefinition {
        let View(column_kind, _) = self.kept.view.view();
        ViewDefinition::of_nest(column_kind, nest)
    }

    /// Sums, in place of looping, over the sources that the keys do not depend on.
    fn summed(&self, nest: &LoopNest) -> LoopNest {
        let ViewDefinition { column_kind, keys, order, value, .. } = self.definition(nest.clone());
        let address = make_tuple(keys.iter().copied().chain(order));
        let apart = nest.components(&[value]).into_iter().filter(|names| !mentions(address, names));
        let summed: Vec<Name> = apart.flatten().collect();
        // A Float sum would round, and then not cancel when its rows leave one by one.
        if column_kind == ColumnKind::Group
            || summed.is_empty()
            || !is_integer(type_of(value))
            || nest.has_extern()
        {
            return nest.clone();
        }
        let (inside, outside) =
            if mentions(value, &summed) { (value, None) } else { (number(type_of(value), 1), Some(value)) };
        let total = sum(nest.restricted_to(&summed, inside).rows());
        let (name, amount) = variable("amount", type_of(value));
        let scaled = outside.map_or(amount, |factor| binary(BinOp::Mul, factor, amount));
        let row = one(make_tuple(keys.into_iter().chain(order).chain([scaled])));
        LoopNest {
            sources: nest.sources.iter().filter(|source| !summed.contains(&source.name)).copied().collect(),
            conditions: nest
                .conditions
                .iter()
                .filter(|condition| !mentions(**condition, &summed))
                .copied()
                .collect(),
            tail: with(name, total, when(non_zero(amount), row)),
        }
    }

    /// The update for each row, which stands for `times` equal ones.
    fn each(&self, rows: Rows, times: Expr) -> Stmt {
        match rows.view() {
            NoRows(_) => block([]),
            One(row) => self.update(row, times),
            Both(first, second) => block([self.each(first, times), self.each(second, times)]),
            For(name, source, rest) => for_each(name, source, self.each(rest, times)),
            When(test, rest) => if_(test, self.each(rest, times), block([])),
            With(name, value, rest) => bind(name, value, self.each(rest, times)),
            Repeat(more, rest) => {
                let unless_none = |copies| {
                    if_(non_zero(copies), self.each(rest, binary(BinOp::Mul, times, copies)), block([]))
                };
                if let Var(..) = more.view() {
                    return unless_none(more);
                }
                let (name, copies) = variable("copies", int_type());
                bind(name, more, unless_none(copies))
            }
        }
    }

    fn update(&self, row: Expr, times: Expr) -> Stmt {
        let MaterializedView { table, column, .. } = *self.kept;
        let ViewDefinition { column_kind, keys, order, value, .. } = self.definition(LoopNest::of(one(row)));
        let scales = column_kind != ColumnKind::Group && is_integer(type_of(value));
        let value = match type_of(value).view() {
            IntType if scales => binary(BinOp::Mul, times, value),
            LongType if scales => binary(BinOp::Mul, widen(times), value),
            _ => value,
        };
        let change = match (column_kind, order, self.sign) {
            (ColumnKind::Group, _, Sign::Plus) => enter(column, value),
            (ColumnKind::Group, _, Sign::Minus) => leave(column, value),
            (_, Some(order), sign) => shift(column, order, sign, value),
            (_, None, sign) => adjust(column, sign, value),
        };
        let once = update(table, keys, [change]);
        if scales || times == int(1) {
            return once;
        }
        for_each(passmill_framework::fresh("copy"), collect(Kind::Bag, repeat(times, one(int(0)))), once)
    }
}
