//! Index scans and index nested-loop joins: lists a comprehension's rows from an index on one of its collections,
//! and plans the residual for each.

use itertools::{Itertools, izip};
use passmill_framework::{Name, collect, freshen, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind, End, Kind, build, row_type, type_of};

use super::access_path::AccessPath;
use super::comparison::{Comparison, IndexKey};
use super::joins::is_equijoin;
use super::{Consumer, Planner, Purpose};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use passmill_ir::spell_expr;

/// Each side that may lead a join has a copy of the loops.
pub const MOST_SIDES: usize = 4;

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
        Some(self.index_rows(self.access(nest, &[root.name])?, consumer))
    }

    pub(super) fn index_scan(&self, nest: &LoopNest, consumer: Consumer) -> Option<Rows> {
        // There are no statistics, so a key is taken as more selective than a range, and a range than a filter.
        let selectivity = |access: &AccessPath| {
            (!access.keys.is_empty(), access.range.is_some(), !access.indexed.conditions.is_empty())
        };
        let accesses =
            self.roots(nest).into_iter().filter_map(|root| self.access_from(nest, root)).collect_vec();
        if let Some(either) = self.led_by_smallest(nest, &accesses, consumer) {
            return Some(either);
        }
        let mut access = accesses.into_iter().rev().max_by_key(selectivity)?;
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
                .fold(self.index_rows(access, consumer), |rows, found| when(found, rows)),
        )
    }

    /// Where each side of a join has keys, their sizes at run time decide which one drives it.
    fn led_by_smallest(&self, nest: &LoopNest, sides: &[AccessPath], consumer: Consumer) -> Option<Rows> {
        let is_keyed = |access: &AccessPath| !access.keys.is_empty() && access.range.is_none();
        let applies =
            (2..=MOST_SIDES).contains(&sides.len()) && sides.iter().all(is_keyed) && is_equijoin(nest);
        (applies && self.purpose == Purpose::Query && !nest.has_extern() && self.may_split(nest))
            .then_some(())?;
        let led_by = |side: &AccessPath| {
            (
                lookup(side.cell(ColumnKind::Total, None, int(1)), int_type()),
                self.index_rows(side.clone(), consumer),
            )
        };
        by_smallest(sides.iter().map(led_by).collect())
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
        let tests = others.map(|names| exists(freshen(nest.restricted_to(&names, int(1)).rows())));
        tests
            .filter(|test| !has_extern(*test))
            .map(|test| self.expr(test))
            .filter(|test| !has_loop(*test))
            .collect()
    }

    fn index_rows(&self, access: AccessPath, consumer: Consumer) -> Rows {
        match access.most_bounded(|_| true) {
            Some(order) if self.purpose == Purpose::Query => {
                self.range_scan(access.sifted(order), End::Least, consumer)
            }
            _ => self.range_scan(access, End::Least, consumer),
        }
    }

    /// The rows of an access, from one end of its range if it has one.
    pub(super) fn range_scan(&self, mut access: AccessPath, from: End, consumer: Consumer) -> Rows {
        let Some(range) = access.range.take() else { return self.probe(access, None, consumer) };
        fired("range");
        let cell = access.ordered(range.order.stored);
        let (name, entry) = variable("entry", entry_type(range.order.stored));
        access.keys.extend(keys_in(range.order, get_part(entry, 0)));
        access.keys.sort_by_cached_key(|(key, _)| spell_expr(key.stored));
        for_(
            name,
            entries(cell, (range.lower, range.upper), from, range.order.stored),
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
        let mut residual = access.residual.replacing(&known);
        // What the keys alone decide is tested once for the whole group.
        let names = [access.indexed.names(), residual.names()].concat();
        let early = residual.conditions.extract_if(.., |test| {
            !mentions(*test, &names) && !has_extern(*test) && !self.reads_relation(*test)
        });
        let early = all_of(early);
        when(early, self.rows_at_keys(access, residual.rows(), &known, count, consumer))
    }

    fn rows_at_keys(
        &self,
        access: AccessPath,
        mut rest: Rows,
        known: &[(Expr, Expr)],
        count: Option<Expr>,
        consumer: Consumer,
    ) -> Rows {
        for source in &access.indexed.sources {
            let row = source.variable();
            let is_known =
                |part: &Expr| leaves(*part).iter().all(|leaf| known.iter().any(|(key, _)| key == leaf));
            let fields = parts(row).unwrap_or(vec![row]);
            // A group need not hold what its keys give. That saves half of a pair, or a copy of a String.
            let is_saving = fields
                .iter()
                .any(|field| is_known(field) && (fields.len() == 2 || type_of(*field) == string_type()));
            if is_saving || fields.iter().all(is_known) {
                let given =
                    |leaf: Expr| known.iter().find(|(key, _)| *key == leaf).map_or(leaf, |(_, outer)| *outer);
                let field = |field: &Expr| {
                    if is_known(field) {
                        assemble(*field, &mut leaves(*field).into_iter().map(given))
                    } else {
                        *field
                    }
                };
                let whole = if fields == [row] {
                    field(&row)
                } else {
                    build::assemble(row, fields.iter().map(field))
                };
                rest = substitute(rest, source.name, whole);
            }
        }
        let needed: Vec<Expr> =
            access.indexed.sources.iter().flat_map(|source| needed_parts(source.variable(), rest)).collect();
        if needed.is_empty() {
            let is_flag = access.definition(ColumnKind::Total, None, int(1)).is_flag();
            let rest = self.guarded_rows(rest, consumer);
            return match count {
                // A walk meets no order without a row.
                Some(_) if is_flag || consumer.ignores_repeats() => rest,
                Some(count) => repeated(count, false, rest, consumer),
                None => repeated(
                    lookup(access.cell(ColumnKind::Total, None, int(1)), int_type()),
                    is_flag,
                    rest,
                    consumer,
                ),
            };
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

/// Of several ways to find the same rows, the one whose size is least just then.
pub fn by_smallest(ways: Vec<(Expr, Rows)>) -> Option<Rows> {
    fired("smaller-side");
    let sizes = ways.iter().map(|_| variable("size", int_type())).collect_vec();
    let taken = |(at, &(_, rows)): (usize, &(Expr, Rows))| {
        let op = |other| if other < at { BinOp::Lt } else { BinOp::Le };
        let is_least =
            all_of(sizes.iter().enumerate().map(|(other, size)| binary(op(other), sizes[at].1, size.1)));
        when(is_least, freshen(rows))
    };
    let rows = ways.iter().enumerate().map(taken).reduce(both)?;
    Some(izip!(sizes, ways).rev().fold(rows, |rows, ((name, _), (size, _))| with(name, size, rows)))
}

/// The parts of an order that vary, each with its place in a value of the order.
fn keys_in(order: IndexKey, value: Expr) -> Vec<(IndexKey, Expr)> {
    match (order.written.view(), order.stored.view()) {
        (Int(_), _) => Vec::new(),
        (MakeTuple(written), MakeTuple(stored)) => izip!(written, stored, 0..)
            .flat_map(|(written, stored, at)| keys_in(IndexKey { written, stored }, get_part(value, at)))
            .unique_by(|(key, _)| key.written)
            .collect(),
        _ => vec![(order, value)],
    }
}

/// The value; or, of a record that is not used whole, what is needed of each of its fields.
fn needed_parts(value: Expr, rest: Rows) -> Vec<Expr> {
    let fields = collect!(rest, viewed { stop View(..), GetField(whole, _) | GetPart(whole, _) if whole == value => this });
    let reads =
        collect!(rest, viewed { stop View(..), Var(..) | GetField(..) | GetPart(..) if this == value => () });
    if reads.len() > fields.len() {
        return vec![value];
    }
    let all = parts(value).unwrap_or_default();
    let needed = all
        .iter()
        .filter(|part| fields.contains(part))
        .flat_map(|part| needed_parts(*part, rest))
        .collect_vec();
    if needed == all && !needed.is_empty() { vec![value] } else { needed }
}

fn repeated(count: Expr, is_flag: bool, rows: Rows, consumer: Consumer) -> Rows {
    let is_integer_sum = consumer == Consumer::Sum && is_integer(row_type(rows));
    if is_integer_sum && !has_loop(rows) && !has_extern(rows) {
        one(binary(BinOp::Mul, scaled_to(row_type(rows), count), sum(rows)))
    } else if is_flag || consumer.ignores_repeats() {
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
