//! Turns a delta query, the rows by which a view changes, into statements. It is planned like any query, which may
//! call for simpler auxiliary views, with deltas of their own.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::{Name, cases, free_names, freshen, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind, Kind, Sign, given_parts, type_of};

use super::catalog::{Catalog, MaterializedView};
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::planner::{Comparison, Consumer, Planner, Purpose};
use crate::analysis::terms::*;
use crate::analysis::views::{ViewDefinition, views_in};
use crate::analysis::write_summary::WriteSummary;

pub struct Delta<'a> {
    pub kept: &'a MaterializedView,
    pub summary: &'a Arc<WriteSummary>,
    /// The delta of a simple view reads none.
    pub tables: Option<&'a mut Catalog>,
    pub sign: Sign,
}

impl Delta<'_> {
    /// Adds or removes the rows of each nest, so many times. Their heads are as the view's.
    pub fn statements(&mut self, nests: &[(LoopNest, Expr)]) -> Stmt {
        let terms =
            nests.iter().map(|(nest, times)| (self.summed(&with_known_keys(nest)), *times)).collect_vec();
        match self.added_up(&terms) {
            Some(rows) => self.statement(rows, int(1)),
            None => block(terms.iter().map(|(nest, times)| self.statement(nest.rows(), *times))),
        }
    }

    /// The terms of a self-join as one change, if each is at most one, and all are to the same total.
    fn added_up(&self, terms: &[(LoopNest, Expr)]) -> Option<Rows> {
        let [(first, _), _, ..] = terms else { return None };
        let part = |(nest, times): &(LoopNest, Expr)| {
            (nest.sources.is_empty() && *times == int(1) && nest.conditions == first.conditions)
                .then_some(())?;
            let (row, scope) = cases!(nest.tail, viewed {
                With(name, total, When(_, One(row))) => (row, Some((name, total))),
                One(row) => (row, None),
                _ => return None,
            });
            let mut address = given_parts(row)?;
            let amount = address.pop().filter(|amount| is_integer(type_of(*amount)))?;
            Some((address, scope.map_or(amount, |(name, total)| let_(name, total, amount))))
        };
        let (addresses, amounts): (Vec<_>, Vec<_>) = terms.iter().map(part).collect::<Option<_>>()?;
        let address = addresses.into_iter().all_equal_value().ok()?;
        let total = amounts.into_iter().reduce(|all, next| binary(BinOp::Add, all, next))?;
        let row = make_tuple(address.into_iter().chain([total]));
        matches!(self.kept.view.view(), View(ColumnKind::Total, _)).then(|| first.giving(row).rows())
    }

    fn statement(&mut self, rows: Rows, times: Expr) -> Stmt {
        let rows = freshen(rows);
        let rows = rewrite!(rows, viewed {
            before View(..) => this,
            Defined(view, keys) => {
                let kept = self.tables().shared(view);
                cell(kept.table, kept.column, keys)
            }
        });
        let rows = Planner::new(self.summary, Purpose::Delta).rows(rows, Consumer::AnyOrder);
        let rows = rewrite!(rows, viewed {
            before View(..) => this,
            Defined(view, keys) => {
                let kept = self.tables().auxiliary(view);
                cell(kept.table, kept.column, keys)
            }
        });
        self.each(repeat(times, rows), int(1))
    }

    fn tables(&mut self) -> &mut Catalog {
        self.tables.as_deref_mut().expect("a delta with no collection in it asks for no view")
    }

    fn definition(&self, nest: LoopNest) -> ViewDefinition {
        let View(column_kind, _) = self.kept.view.view();
        ViewDefinition::of_nest(column_kind, nest)
    }

    /// Sums, in place of looping, over the sources that do not lead to a key. Each branch of the join that they
    /// make up becomes a view of its own, so that the views form a tree.
    fn summed(&self, nest: &LoopNest) -> LoopNest {
        let ViewDefinition { column_kind, keys, order, value, .. } = self.definition(nest.clone());
        let summed = off_the_paths(nest, make_tuple(keys.iter().copied().chain(order)));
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
        let branches = nest.restricted_to(&summed, inside);
        let total = sum(branches.rows());
        let (name, amount) = variable("amount", type_of(value));
        let scaled = outside.map_or(amount, |factor| binary(BinOp::Mul, factor, amount));
        let row = one(make_tuple(keys.into_iter().chain(order).chain([scaled])));
        let mut paths = without(nest, &summed);
        // A branch with no rows spares the loops after it.
        let last = paths.sources.last().map(|source| source.name);
        let counts = branches.components(&[]).into_iter().filter(|names| !mentions(value, names));
        let counts =
            counts.map(|names| sum(freshen(nest.restricted_to(&names, number(type_of(value), 1)).rows())));
        let spares =
            |count: &Expr| last.is_some_and(|last| paths.sources.len() > 1 || !mentions(*count, &[last]));
        let tests: Vec<Expr> = counts.filter(spares).map(non_zero).collect();
        paths.conditions.extend(tests);
        LoopNest { tail: with(name, total, when(non_zero(amount), row)), ..paths }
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

/// The delta queries of one row, on the state without it. In a self-join it can stand for any of the sources.
pub fn with_row(nest: &LoopNest, relation: Expr, row: Expr) -> Vec<(LoopNest, Expr)> {
    let sources = nest.sources.iter().filter(|source| source.collection == relation);
    let fixing = |fixed: Vec<&Source>| {
        let (first, rest) = fixed.split_first()?;
        Some((
            rest.iter().fold(nest.fixing(first.name, row), |nest, source| nest.fixing(source.name, row)),
            int(1),
        ))
    };
    sources.powerset().filter_map(fixing).collect()
}

/// Takes a key from the changed row, where the conditions say that the two are equal.
fn with_known_keys(nest: &LoopNest) -> LoopNest {
    let names = nest.names();
    let known = nest.conditions.iter().filter_map(|condition| Comparison::of(*condition, &names));
    let known =
        known.filter(|it| it.op == BinOp::Eq && !has_extern(it.outer) && views_in(it.outer).is_empty());
    let known: Vec<(Expr, Expr)> = known.map(|it| (it.inner, it.outer)).collect();
    LoopNest { tail: replace(nest.tail, &known), ..nest.clone() }
}

/// The nest with neither those sources nor the conditions on them.
fn without(nest: &LoopNest, names: &[Name]) -> LoopNest {
    let mut rest = nest.clone();
    rest.sources.retain(|source| !names.contains(&source.name));
    rest.conditions.retain(|condition| !mentions(*condition, names));
    rest
}

/// The sources that a delta can do without, on its way from the changed row to the keys: the parts of the join that
/// hold no key, and the branches that hang from one source.
fn off_the_paths(nest: &LoopNest, keys: Expr) -> Vec<Name> {
    let names = nest.names();
    let apart = nest.components(&[]).into_iter().filter(|names| !mentions(keys, names));
    let mut summed: Vec<Name> = apart.flatten().collect();
    loop {
        let paths = without(nest, &summed);
        let is_leaf = |name: &Name| {
            let owner =
                paths.sources.iter().filter(|source| source.name == *name).map(|source| &source.collection);
            let ties =
                paths.conditions.iter().filter(|condition| mentions(**condition, &[*name])).chain(owner);
            // The changed row counts as one source, whatever names it goes by.
            let others = ties.flat_map(|tie| free_names(*tie)).filter(|other| other != name);
            others.map(|other| names.contains(&other).then_some(other)).all_equal()
                && !mentions(keys, &[*name])
                && !paths.sources.iter().any(|source| mentions(source.collection, &[*name]))
        };
        let Some(leaf) = paths.names().into_iter().rfind(is_leaf) else { return summed };
        summed.push(leaf);
    }
}
