//! Index scans and index nested-loop joins: lists a comprehension's rows from an index on one of its collections,
//! and plans the residual for each.

use itertools::Itertools;
use passmill_framework::{Name, collect, substitute, uses};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind, End, Kind, row_type, type_of};

use super::access_path::{AccessPath, Comparison};
use super::{Consumer, Planner};
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use passmill_ir::spell_expr;

impl Planner<'_> {
    /// Where the conditions name the very row, its count is all that is needed.
    pub(super) fn point_lookup(&self, nest: &LoopNest, consumer: Consumer) -> Option<Rows> {
        let names = nest.names();
        let is_key = |key: &Comparison| key.op == BinOp::Eq && !key.is_constant();
        let keys: Vec<Expr> = nest
            .conditions
            .iter()
            .filter_map(|it| Comparison::of(*it, &names).filter(is_key))
            .map(|key| key.inner)
            .collect();
        let root = nest.sources.iter().find(|source| {
            self.summary.is_relation(source.collection)
                && leaves(source.variable()).iter().all(|leaf| keys.contains(leaf))
        })?;
        Some(self.range_scan(self.access(nest, &[root.name])?, consumer))
    }

    pub(super) fn index_scan(&self, nest: &LoopNest, consumer: Consumer) -> Option<Rows> {
        let roots = nest.sources.iter().filter(|source| self.summary.is_relation(source.collection));
        // There are no statistics, so a key is taken as more selective than a range, and a range than a filter.
        let selectivity = |access: &AccessPath| {
            (!access.keys.is_empty(), access.range.is_some(), !access.indexed.conditions.is_empty())
        };
        let mut access =
            roots.rev().filter_map(|root| self.access_from(nest, root.name)).max_by_key(selectivity)?;
        if selectivity(&access) == (false, false, false)
            && kind_of(access.indexed.sources[0].collection) == Some(Kind::List)
        {
            return None;
        }
        if access.keys.is_empty() {
            access.indexed.conditions.extend(self.semi_join_filter(nest, &access.indexed.names()));
        }
        if access.residual.sources.iter().any(|source| self.summary.is_relation(source.collection)) {
            fired("join");
        }
        let root = access.indexed.sources[0].name;
        Some(
            self.others_not_empty(nest, root)
                .into_iter()
                .fold(self.range_scan(access, consumer), |rows, found| when(found, rows)),
        )
    }

    /// The access to a collection's rows; with their own elements too, if those hold a key.
    fn access_from(&self, nest: &LoopNest, root: Name) -> Option<AccessPath> {
        let owned = nest.owned_by(root);
        let keyed_by_elements = |access: &AccessPath| {
            let keys = access.keys.iter().map(|(key, _)| *key).chain(access.range.map(|range| range.order));
            keys.into_iter().any(|key| mentions(key.written, &owned[1..]))
        };
        let with_elements = (owned.len() > 1).then(|| self.access(nest, &owned)).flatten();
        with_elements.filter(keyed_by_elements).or_else(|| self.access(nest, &[root]))
    }

    /// In a product, tests that spare the loop over one factor when another has no rows.
    fn others_not_empty(&self, nest: &LoopNest, root: Name) -> Vec<Expr> {
        let others = nest.components(&[]).into_iter().filter(|names| !names.contains(&root));
        let tests = others
            .map(|names| exists(passmill_framework::freshen(nest.restricted_to(&names, int(1)).rows())));
        tests
            .filter(|test| !has_extern(*test))
            .map(|test| self.expr(test))
            .filter(|test| !has_loop(*test))
            .collect()
    }

    fn range_scan(&self, mut access: AccessPath, consumer: Consumer) -> Rows {
        let Some(range) = access.range.take() else { return self.probe(access, None, consumer) };
        fired("range");
        let cell = access.ordered(range.order.stored);
        let (name, entry) = variable("entry", entry_type(range.order.stored));
        access.keys.push((range.order, get_part(entry, 0)));
        access.keys.sort_by_cached_key(|(key, _)| spell_expr(key.stored));
        for_(
            name,
            entries(cell, (range.lower, range.upper), End::Least, range.order.stored),
            self.probe(access, Some(get_part(entry, 1)), consumer),
        )
    }

    /// The rest, for each held row at the keys. The index stores just what the rest needs of a row.
    fn probe(&self, access: AccessPath, count: Option<Expr>, consumer: Consumer) -> Rows {
        if !access.keys.is_empty() {
            fired("lookup");
        }
        let known: Vec<(Expr, Expr)> = access
            .keys
            .iter()
            .filter(|(_, outer)| !has_loop(*outer) && !has_extern(*outer))
            .map(|(key, outer)| (key.written, *outer))
            .collect();
        let mut rest = access.residual.replacing(&known).rows();
        for source in &access.indexed.sources {
            let values = leaves(source.variable())
                .into_iter()
                .map(|leaf| known.iter().find(|(key, _)| *key == leaf).map(|(_, outer)| *outer));
            if let Some(values) = values.collect::<Option<Vec<_>>>() {
                rest = substitute(rest, source.name, assemble(source.variable(), &mut values.into_iter()));
            }
        }
        let needed: Vec<Expr> =
            access.indexed.sources.iter().flat_map(|source| needed_parts(*source, rest)).collect();
        if needed.is_empty() {
            let is_flag = access.definition(ColumnKind::Total, None, int(1)).is_flag();
            let count =
                count.unwrap_or_else(|| lookup(access.cell(ColumnKind::Total, None, int(1)), int_type()));
            return repeated(count, is_flag, self.guarded_rows(rest, consumer), consumer);
        }
        let stored = pack(&needed);
        let word = match stored.view() {
            GetPart(..) if let HandleType(ty) = type_of(stored).view() => ty.as_str().to_lowercase(),
            _ if needed.len() == 1 => name_hint(stored),
            _ => "row".to_owned(),
        };
        let (name, member) = variable(&word, type_of(stored));
        let rest =
            replace(rest, &needed.iter().copied().zip(unpack(member, needed.len())).collect::<Vec<_>>());
        let group = members(
            access.cell(ColumnKind::Group, None, stored),
            collection_type(Kind::Bag, type_of(stored)),
        );
        for_(name, group, self.guarded_rows(rest, consumer))
    }
}

/// The row; or, of a record that is not used whole, the fields that are.
fn needed_parts(source: Source, rest: Rows) -> Vec<Expr> {
    let row = source.variable();
    let used = collect!(rest, viewed { stop View(..), GetField(whole, _) | GetPart(whole, _) if whole == row => this });
    match parts(row) {
        _ if uses(rest, source.name) > used.len() => vec![row],
        Some(parts) if parts.len() == used.iter().unique().count() => vec![row],
        parts => parts.into_iter().flatten().filter(|part| used.contains(part)).collect(),
    }
}

fn repeated(count: Expr, is_flag: bool, rows: Rows, consumer: Consumer) -> Rows {
    let is_integer_sum = consumer == Consumer::Sum && is_integer(row_type(rows));
    if is_integer_sum && !has_loop(rows) && !has_extern(rows) {
        one(binary(BinOp::Mul, scaled_to(row_type(rows), count), sum(rows)))
    } else if is_flag || matches!(consumer, Consumer::Exists | Consumer::First | Consumer::Best(_)) {
        when(non_zero(count), rows)
    } else {
        repeat(count, rows)
    }
}

/// An Int count as a number of the type.
fn scaled_to(ty: Type, count: Expr) -> Expr {
    if ty == long_type() { widen(count) } else { count }
}

/// The type of an order with its count.
pub fn entry_type(order: Expr) -> Type {
    tuple_type([type_of(order), int_type()])
}

/// A cell's orders, each with its count.
pub fn entries(cell: Cell, (lower, upper): (Bound, Bound), from: End, order: Expr) -> Expr {
    walk(cell, lower, upper, from, collection_type(Kind::List, entry_type(order)))
}
