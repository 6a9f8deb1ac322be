//! Whether testing an assumption costs O(log n) or less: both its lookups, and the maintenance of
//! their views by every op. It asks the planner, so it cannot promise what the optimizer will not give.

use std::cell::OnceCell;
use std::sync::Arc;

use passmill_framework::{List, Name, collect, exists, freshen, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{indexed, kernel};

use crate::analysis::cost::is_logarithmic;
use crate::analysis::planner::{Planner, Purpose};
use crate::analysis::views::ViewDefinition;
use crate::analysis::write_summary::{WriteSummary, handle_reads};
use crate::optimize::normalize::normalized;
use crate::optimize::split_state::{Records, records_around_collections, with_parts};

pub struct CheckCosts<'a> {
    spec: &'a Spec,
    method: Item,
    /// The costly maintenance that the method's own body calls for.
    paid_for: OnceCell<Vec<Expr>>,
}

/// What the costs depend on, outside the method.
#[derive(PartialEq, Eq, Hash)]
pub struct Spec {
    summary: Arc<WriteSummary>,
    records: Records,
    /// The externs that some target has no text for.
    partial_externs: Vec<Name>,
}

impl Spec {
    pub fn of(program: List<kernel::Item>) -> Spec {
        let program = of(program);
        let records = records_around_collections(program);
        let partial_externs = collect!(program, viewed {
            Extern { name, spellings, .. } if !exists!(spellings, viewed { Spelling(None, _) => true }) => name,
        });
        Spec { summary: WriteSummary::of(with_parts(program, &records)), records, partial_externs }
    }
}

impl CheckCosts<'_> {
    pub fn new(method: Item, spec: &Spec) -> CheckCosts<'_> {
        CheckCosts { spec, method, paid_for: OnceCell::new() }
    }

    pub fn is_cheap(&self, test: Expr) -> bool {
        if exists!(test, viewed { CallExtern(name, ..) => self.spec.partial_externs.contains(&name) }) {
            return false;
        }
        let planned = self.planned(test);
        // What a read costs does not depend on which table it will have.
        let reads = rewrite!(planned, viewed { before Defined(_, keys) => cell("".into(), "".into(), walk.go(keys)) });
        is_logarithmic(indexed::of(reads))
            && self.costly_maintenance(planned).iter().all(|part| self.paid_for().contains(part))
    }

    fn planned(&self, expr: Expr) -> Expr {
        let Spec { summary, records, .. } = self.spec;
        Planner::new(summary, Purpose::Query).expr(freshen(normalized(with_parts(expr, records))))
    }

    fn paid_for(&self) -> &[Expr] {
        self.paid_for.get_or_init(|| {
            let read = collect!(self.method, viewed { stop Assume(..), stop Expr(expr) => expr });
            read.into_iter().flat_map(|expr| self.costly_maintenance(self.planned(expr))).collect()
        })
    }

    /// What lets one write change many rows of the views that an expression reads: a join, a lookup in
    /// another view, or a read of what ops write, unless that is one value of the row's own handle.
    fn costly_maintenance(&self, planned: Expr) -> Vec<Expr> {
        let summary = &self.spec.summary;
        let of_view = |view: View| {
            let (View(_, rows), nest) = (view.view(), ViewDefinition::of(view).nest);
            let row = nest.sources[0].variable();
            let is_written =
                |expr: Expr| handle_reads(expr).iter().any(|(_, part)| summary.is_written(*part));
            let mut others = nest.sources[1..].iter().map(|source| source.collection);
            let joins = others.any(|source| summary.is_relation(source) || is_written(source));
            let shared = handle_reads(rows)
                .into_iter()
                .filter(|(handle, part)| *handle != row && summary.is_written(*part));
            (collect!(rows, viewed { stop View(..), stop Lookup(..) | Extreme(..) => this }).into_iter())
                .chain(shared.map(|(handle, _)| handle))
                .chain(joins.then(|| exists(nest.giving(int(1)).rows())))
                .chain(self.costly_maintenance(nest.sources[0].collection))
                .collect::<Vec<_>>()
        };
        collect!(planned, viewed { stop View(..) => of_view(this) }).concat()
    }
}
