//! Whether testing an assumption costs O(log n) or less: both its lookups, and what every op must do to keep
//! their views right. It asks the planner, so it cannot promise what the optimizer will not give.

use std::cell::OnceCell;

use passmill_framework::{List, collect, exists, freshen, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{indexed, kernel};

use super::cost::is_logarithmic;
use super::facts::{Facts, handle_reads};
use super::normalize::normalized;
use super::plan::{Planner, Purpose};
use super::split_state::{records_around_collections, with_parts};
use super::view::Definition;

pub struct CheckCosts {
    facts: Facts,
    records: List<Expr>,
    /// The externs that some target has no text for.
    partial_externs: List<Expr>,
    method: Item,
    /// The costly upkeep that the method's own body calls for.
    paid_for: OnceCell<Vec<Expr>>,
}

impl CheckCosts {
    /// What `new` needs of the program, as a pass's context.
    pub fn summarize(program: List<kernel::Item>) -> List<List<kernel::Expr>> {
        let program = of(program);
        let records = records_around_collections(program);
        let is_for_all = |spelling: Spelling| matches!(spelling.view(), Spelling(None, _));
        let partial_externs = program.iter().filter_map(|item| match item.view() {
            Extern(name, _, ty, spellings) if !spellings.iter().any(is_for_all) => {
                Some(call_extern(name, [], ty))
            }
            _ => None,
        });
        let facts = Facts::summarize(with_parts(program, records));
        kernel::of(List::from([facts, records, partial_externs.collect()]))
    }

    pub fn new(summary: List<List<kernel::Expr>>, method: kernel::Item) -> CheckCosts {
        let [facts, records, partial_externs] = of(summary).to_vec()[..] else {
            unreachable!("the summary has three lists")
        };
        CheckCosts {
            facts: Facts::new(facts),
            records,
            partial_externs,
            method: of(method),
            paid_for: OnceCell::new(),
        }
    }

    pub fn is_cheap(&self, test: Expr) -> bool {
        let is_partial = |name| {
            self.partial_externs.iter().any(|it| matches!(it.view(), CallExtern(own, ..) if own == name))
        };
        if exists!(test, viewed { CallExtern(name, ..) => is_partial(name) }) {
            return false;
        }
        let planned = self.planned(test);
        // What a read costs does not depend on which table it will have.
        let reads = rewrite!(planned, viewed { before Defined(_, keys) => cell("".into(), "".into(), walk.go(keys)) });
        is_logarithmic(indexed::of(reads))
            && self.costly_upkeep(planned).iter().all(|part| self.paid_for().contains(part))
    }

    fn planned(&self, expr: Expr) -> Expr {
        Planner::new(&self.facts, Purpose::Query).expr(freshen(normalized(with_parts(expr, self.records))))
    }

    fn paid_for(&self) -> &[Expr] {
        self.paid_for.get_or_init(|| {
            let read = collect!(self.method, viewed { stop Assume(..), stop Expr(expr) => expr });
            read.into_iter().flat_map(|expr| self.costly_upkeep(self.planned(expr))).collect()
        })
    }

    /// What lets one write change many rows of the views that an expression reads: a join, a lookup in
    /// another view, or a read of what ops write, unless that is one value of the row's own handle.
    fn costly_upkeep(&self, planned: Expr) -> Vec<Expr> {
        let of_view = |view: View| {
            let (View(_, rows), nest) = (view.view(), Definition::as_written(view).nest);
            let row = nest.sources[0].variable();
            let is_written =
                |expr: Expr| handle_reads(expr).iter().any(|(_, part)| self.facts.is_written(*part));
            let mut others = nest.sources[1..].iter().map(|source| source.collection);
            let joins = others.any(|source| self.facts.is_relation(source) || is_written(source));
            let shared = handle_reads(rows)
                .into_iter()
                .filter(|(handle, part)| *handle != row && self.facts.is_written(*part));
            (collect!(rows, viewed { stop View(..), stop Lookup(..) => this }).into_iter())
                .chain(shared.map(|(handle, _)| handle))
                .chain(joins.then(|| exists(nest.giving(int(1)).rows())))
                .chain(self.costly_upkeep(nest.sources[0].collection))
                .collect::<Vec<_>>()
        };
        collect!(planned, viewed { stop View(..) => of_view(this) }).concat()
    }
}
