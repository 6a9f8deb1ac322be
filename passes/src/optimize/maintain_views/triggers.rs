//! Gives one view a trigger at each write that it reads, which applies the view's delta. For a row that is added or
//! removed, that is the row's own matches. At any other write, the rows that can see it leave the view, and then enter again.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::{List, Name, cases, collect, exists, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, Kind, Sign, type_of};

use super::catalog::{Catalog, MaterializedView};
use super::delta::{Delta, with_row};
use super::handle_writes::handle_written;
use super::multiplicities::Multiplicity;
use super::row_writes::around_row_write;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::planner::Comparison;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::views::{ViewDefinition, views_in};
use crate::analysis::write_summary::{WriteSummary, handle_reads};

pub struct Maintainer<'a> {
    pub kept: &'a MaterializedView,
    summary: &'a Arc<WriteSummary>,
    tables: &'a mut Catalog,
    /// The views that the definition reads, by their columns.
    pub nested: Vec<(Name, View)>,
    /// The definition, with variables that no statement has.
    nest: LoopNest,
    /// Those of the current op.
    multiplicities: Vec<Multiplicity>,
}

impl<'a> Maintainer<'a> {
    pub fn new(
        kept: &'a MaterializedView,
        summary: &'a Arc<WriteSummary>,
        tables: &'a mut Catalog,
    ) -> Maintainer<'a> {
        let View(_, rows) = kept.view.view();
        let nested: Vec<_> =
            views_in(rows).into_iter().unique().map(|view| (tables.shared(view).column, view)).collect();
        Maintainer {
            kept,
            summary,
            tables,
            nested,
            nest: ViewDefinition::freshened(kept.view).nest,
            multiplicities: Vec::new(),
        }
    }

    /// A statement of an op that has those counts, with the view's updates.
    pub fn add_triggers(&mut self, mut stmt: Stmt, multiplicities: &[Multiplicity]) -> Stmt {
        self.multiplicities = multiplicities.to_vec();
        if !self.nested.is_empty() {
            stmt = rewrite!(stmt, viewed {
                Update(_, keys, [Adjust(column, sign, amount), ..]) => self.total_write(this, &keys.to_vec(), (column, sign, amount)),
                Update(_, keys, [Shift(column, order, ..), ..]) => self.order_write(this, keys, column, order),
            });
        }
        rewrite!(stmt, viewed {
            Insert(lvalue, _) | InsertFront(lvalue, _) | Delete(lvalue, _) | DeleteFront(lvalue) | DeleteBack(lvalue) if self.summary.is_relation(lvalue) => {
                around_row_write(this, |relation, row, sign| self.row_delta(relation, row, sign))
            }
            Assign(..) | Insert(..) | InsertFront(..) | Delete(..) | DeleteFront(_) | DeleteBack(_) => self.handle_write(this),
        })
    }

    /// Adds or removes the rows of each nest, so many times. `changing` is the collection that gains or
    /// loses a row, if one does.
    fn update(&mut self, nests: Vec<(LoopNest, Expr)>, sign: Sign, changing: Option<Expr>) -> Stmt {
        let _origin = self.kept.origin.enter();
        let mut delta = Delta { kept: self.kept, summary: self.summary, tables: Some(self.tables), sign };
        let stmt = delta.statements(&nests);
        self.note_presence(stmt, changing);
        stmt
    }

    /// A total for each row of a Set changes either while that row is out of the Set, or while it is in.
    fn note_presence(&mut self, stmt: Stmt, changing: Option<Expr>) {
        let ViewDefinition { nest, keys, .. } = ViewDefinition::of(self.kept.view);
        let (root, others) = (nest.sources[0], &nest.sources[1..]);
        let is_set =
            matches!(root.collection.view(), StateVar(..)) && kind_of(root.collection) == Some(Kind::Set);
        if !is_set
            || keys != [root.variable()]
            || others.iter().any(|other| other.collection == root.collection)
        {
            return;
        }
        let count = int((changing != Some(root.collection)).into());
        for (write, keys) in collect!(stmt, viewed { Update(_, keys, _) => (this, keys) }) {
            let presence =
                keys.get(0).map(|handle| Multiplicity { collection: root.collection, handle, count });
            let known = self.tables.presence.entry(write).or_insert(presence);
            known.take_if(|known| Some(*known) != presence);
        }
    }

    fn row_delta(&mut self, relation: Expr, row: Expr, sign: Sign) -> Option<Stmt> {
        let nests = with_row(&self.nest, relation, row);
        (!nests.is_empty()).then(|| self.update(nests, sign, Some(relation)))
    }

    fn handle_write(&mut self, write: Stmt) -> Option<Stmt> {
        let (target, part) = handle_written(write)?;
        let nest = self.nest.clone();
        let reads = handle_reads(nest.rows()).into_iter().filter(|(_, read)| read.overlaps(part));
        let handles: Vec<Vec<Expr>> = reads.map(|(handle, _)| vec![handle]).collect();
        if let [_] = handles[..]
            && let Some(stmt) = self.element_write(write, &handles, target)
        {
            return Some(stmt);
        }
        let handles = handles.into_iter().unique().collect_vec();
        let (leave, enter) = self.leave_and_enter(&nest, &handles, &[target], [&[], &[]])?;
        fired("handle-write");
        Some(block([leave, write, enter]))
    }

    /// Where the view's one read of a handle's collection is a loop over it, only the rows of the element change.
    fn element_write(&mut self, write: Stmt, handles: &[Vec<Expr>], target: Expr) -> Option<Stmt> {
        let (lvalue, element, sign) = cases!(write, viewed {
            Insert(lvalue, element) | InsertFront(lvalue, element) => (lvalue, element, Sign::Plus),
            Delete(lvalue, element) => (lvalue, element, Sign::Minus),
            _ => return None,
        });
        let read = replace(lvalue, &[(target, handles[0][0])]);
        let is_read = |collection: Expr| {
            cases!(collection, viewed {
                // A Set is known to lack what is added, but a client may have put in twice what is removed.
                Distinct(_, For(name, all, One(Var(name, _)))) => (all, kind_of(all), sign) == (read, Some(Kind::Set), Sign::Plus),
                _ => collection == read,
            })
        };
        let is_plain = !exists!(lvalue, viewed { stop Deref(..), Index(..) => true })
            && handle_reads(element).is_empty();
        let source =
            self.nest.sources.iter().find(|source| is_read(source.collection)).filter(|_| is_plain)?;
        let nest = self.nest.fixing(source.name, element);
        let (leave, enter) = self.leave_and_enter(&nest, handles, &[target], [&[], &[]])?;
        fired("element-write");
        Some(match sign {
            Sign::Plus => block([write, if_(non_zero(target), enter, block([]))]),
            Sign::Minus => block([if_(membership(element, lvalue), leave, block([])), write]),
        })
    }

    /// A write to a total that the definition looks up, or whose keys it runs over.
    fn total_write(
        &mut self,
        write: Stmt,
        keys: &[Expr],
        (column, sign, amount): (Name, Sign, Expr),
    ) -> Option<Stmt> {
        let &(_, nested) = self.nested.iter().find(|(own, _)| *own == column)?;
        let stored =
            lookup(cell(self.tables.shared(nested).table, column, keys.iter().copied()), type_of(amount));
        let nest = self.nest.clone();
        let key_set =
            nest.sources.iter().map(|source| source.collection).find(|set| is_key_set(*set, nested));
        // The rows that look this key up leave and enter around the write, even if it makes or ends them.
        let others = || nest.and(keys_looked_up(&nest, nested).iter().map(|read| not(same_keys(read, keys))));
        let crossing = key_set.map(|set| self.update(with_row(&others(), set, pack(keys)), sign, Some(set)));
        // The op's own counts are bound around its writes through handles, and this write may be elsewhere.
        let presence = Vec::from_iter(self.tables.presence.get(&write).copied().flatten());
        let own = std::mem::replace(&mut self.multiplicities, presence);
        let write = self.around_lookups(write, &nest, nested, stored, (sign, amount));
        self.multiplicities = own;
        let Some(crossing) = crossing else { return Some(write) };
        let crossing = if_(all_of([non_zero(amount), not(non_zero(stored))]), crossing, block([]));
        Some(block(if sign == Sign::Plus { [crossing, write] } else { [write, crossing] }))
    }

    /// A write to an order whose least or greatest the definition reads.
    fn order_write(&mut self, write: Stmt, keys: List<Expr>, column: Name, order: Expr) -> Option<Stmt> {
        let &(_, nested) = self.nested.iter().find(|(own, _)| *own == column)?;
        let nest = self.nest.clone();
        let reads = collect!(nest.rows(), viewed {
            stop View(..),
            Extreme(Defined(view, keys), end, _) if view == nested => (keys.to_vec(), end),
        });
        let reads = reads.into_iter().unique().collect_vec();
        let stored = cell(self.tables.shared(nested).table, column, keys);
        (!reads.is_empty()).then(|| fired("nested-extreme"))?;
        if let [(read, end)] = &reads[..] {
            let ends = [defined(nested, read.iter().copied()), stored]
                .map(|cell| extreme(cell, *end, type_of(order)));
            if let Some(stmt) = self.between_ends(&nest.and([same_keys(read, &keys.to_vec())]), ends, write) {
                return Some(stmt);
            }
        }
        let own = std::mem::take(&mut self.multiplicities);
        let read_keys = reads.iter().map(|(keys, _)| keys.clone()).unique().collect_vec();
        let around = self.leave_and_enter(&nest, &read_keys, &keys.to_vec(), [&[], &[]]);
        self.multiplicities = own;
        // A write behind the end changes nothing. The end of an empty order is the default.
        let moves = |end: End| {
            let (name, best) = variable("best", type_of(order));
            let is_ahead = binary(if end == End::Least { BinOp::Le } else { BinOp::Ge }, order, best);
            let_(
                name,
                extreme(stored, end, type_of(order)),
                any_of([is_ahead, equal(best, zero(type_of(order)))]),
            )
        };
        Some(around_if(any_of(reads.iter().map(|(_, end)| *end).unique().map(moves)), around?, write))
    }

    /// Where the end of an order only bounds the rows, those between its old and its new place are all that change.
    fn between_ends(&mut self, nest: &LoopNest, [read, stored]: [Expr; 2], write: Stmt) -> Option<Stmt> {
        let [(old_name, old), (new_name, new)] = ["old", "new"].map(|hint| variable(hint, type_of(read)));
        let [before, after] = [old, new].map(|value| nest.replacing(&[(read, value)]));
        let tests = before.conditions.iter().copied().zip(after.conditions.iter().copied());
        let (at, (was, is)) = tests.enumerate().filter(|(_, (was, is))| was != is).exactly_one().ok()?;
        // A row that meets another side of an `or` is in either way.
        let sides = operands(BinOp::Or, was).into_iter().zip(operands(BinOp::Or, is));
        let (others, own): (Vec<_>, Vec<_>) = sides.partition(|(was, is)| was == is);
        let [(was, is)] = own[..] else { return None };
        let is_bound = Comparison::of(was, &nest.names()).is_some_and(Comparison::is_bound);
        let is_only_test = (before.tail, &before.sources) == (after.tail, &after.sources);
        (is_bound && is_only_test && !nest.has_extern()).then_some(())?;
        let crossing = |passes: Expr, fails: Expr| {
            let tests = others.iter().map(|(other, _)| negation(*other)).chain([passes, negation(fails)]);
            vec![(before.swapping(at, tests), int(1))]
        };
        let leave = self.update(crossing(was, is), Sign::Minus, None);
        let enter = self.update(crossing(is, was), Sign::Plus, None);
        let changes = if_(binary(BinOp::Ne, old, new), block([leave, enter]), block([]));
        Some(bind(old_name, stored, block([write, bind(new_name, stored, changes)])))
    }

    fn around_lookups(
        &mut self,
        write: Stmt,
        nest: &LoopNest,
        nested: View,
        stored: Expr,
        (sign, amount): (Sign, Expr),
    ) -> Stmt {
        let reads = keys_looked_up(nest, nested);
        let written = cases!(stored, viewed { Lookup(Cell { key, .. }, _) => key, _ => return write });
        // If the total is only compared with constants, most writes change no row.
        let tests = collect!(nest.rows(), viewed {
            stop View(..),
            Binary(op, Lookup(Defined(view, _), _), limit @ (Int(_) | Long(_))) if op.is_comparison() && view == nested => (op, limit),
        });
        let makes_rows = nest.sources.iter().any(|source| is_key_set(source.collection, nested));
        let is_only_tested = !makes_rows && tests.len() == reads.len();
        let (definition, nothing) = (ViewDefinition::of(nested), zero(type_of(stored)));
        // Inside an `or`, a known test would leave another condition, which might ask for indexes of its own.
        let tests_presence = |condition: &&Expr| {
            cases!(**condition, viewed {
                Binary(BinOp::Eq | BinOp::Ne, Lookup(Defined(view, _), _), limit) => (view, limit) == (nested, nothing),
                _ => false,
            })
        };
        let is_presence = is_only_tested
            && definition.value == number(type_of(stored), 1)
            && nest.conditions.iter().filter(tests_presence).count() == tests.len();
        // A flag is known on both sides of the write. So is whether a count is 0, if the write changes that.
        let read = lookup(defined(nested, written), type_of(stored));
        let [before, after] = [sign == Sign::Minus, sign == Sign::Plus].map(|raised| {
            match (definition.is_flag(), is_presence) {
                (true, _) => vec![(read, int(raised.into()))],
                (_, true) => vec![(non_zero(read), bool(raised)), (equal(read, nothing), bool(!raised))],
                _ => Vec::new(),
            }
        });
        let distinct = reads.iter().cloned().unique().collect_vec();
        let Some((leave, enter)) =
            self.leave_and_enter(nest, &distinct, &written.to_vec(), [&before, &after])
        else {
            return write;
        };
        if definition.is_flag() || !is_presence && (!is_only_tested || !has_loop(leave)) {
            return block([leave, write, enter]);
        }
        let after = binary(if sign == Sign::Plus { BinOp::Add } else { BinOp::Sub }, stored, amount);
        let flips = |(op, limit)| binary(BinOp::Ne, binary(op, stored, limit), binary(op, after, limit));
        let matters = match is_presence {
            true => {
                all_of([non_zero(amount), equal(stored, if sign == Sign::Plus { nothing } else { amount })])
            }
            false => any_of(tests.into_iter().unique().map(flips)),
        };
        around_if(matters, (leave, enter), write)
    }

    /// The updates before and after a write at a key, for the rows in which one of the reads has that key.
    /// `before` and `after` are the values that are known on each side.
    fn leave_and_enter(
        &mut self,
        nest: &LoopNest,
        reads: &[Vec<Expr>],
        written: &[Expr],
        [before, after]: [&[(Expr, Expr)]; 2],
    ) -> Option<(Stmt, Stmt)> {
        let sees = |read: &Vec<Expr>| same_keys(read, written);
        let affected = |(at, read): (usize, &Vec<Expr>)| {
            let known: Vec<(Expr, Expr)> = read
                .iter()
                .copied()
                .zip(written.iter().copied())
                .filter(|(own, _)| mentions(*own, &nest.names()))
                .collect();
            // A row with two such reads is counted at the first.
            let mut rows = nest.and(reads[..at].iter().map(|earlier| not(sees(earlier)))).replacing(&known);
            rows.conditions.splice(..0, operands(BinOp::And, sees(read)));
            let counted =
                nest.sources.iter().filter(|source| read[..] == [source.variable()]).find_map(|source| {
                    let is_it =
                        |own: &&Multiplicity| (own.collection, own.handle) == (source.collection, written[0]);
                    Some((
                        rows.fixing(source.name, written[0]),
                        self.multiplicities.iter().find(is_it)?.count,
                        source.collection,
                    ))
                });
            match counted {
                Some((mut rows, count, set)) if kind_of(set) == Some(Kind::Set) => {
                    rows.conditions.insert(0, non_zero(count));
                    (rows, int(1))
                }
                Some((rows, count, _)) => (rows, count),
                None => (rows, int(1)),
            }
        };
        let nests: Vec<(LoopNest, Expr)> = reads.iter().enumerate().map(affected).collect();
        let knowing = |values| nests.iter().map(|(nest, times)| (nest.replacing(values), *times)).collect();
        (!nests.is_empty()).then(|| {
            (self.update(knowing(before), Sign::Minus, None), self.update(knowing(after), Sign::Plus, None))
        })
    }
}

/// The write, between the updates if a test before it says that it matters.
fn around_if(test: Expr, (leave, enter): (Stmt, Stmt), write: Stmt) -> Stmt {
    let (name, matters) = variable("matters", bool_type());
    bind(name, test, block([if_(matters, leave, block([])), write, if_(matters, enter, block([]))]))
}

fn is_key_set(set: Expr, of: View) -> bool {
    matches!(set.view(), KeysOf(view, _) if view == of)
}

/// The keys of each lookup of a view.
fn keys_looked_up(nest: &LoopNest, of: View) -> Vec<Vec<Expr>> {
    collect!(nest.rows(), viewed { stop View(..), Lookup(Defined(view, keys), _) if view == of => keys.to_vec() })
}

fn same_keys(left: &[Expr], right: &[Expr]) -> Expr {
    all_of(left.iter().zip(right).map(|(left, right)| equal(*left, *right)))
}
