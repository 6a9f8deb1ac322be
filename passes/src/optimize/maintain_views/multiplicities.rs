//! Counts how often the handle of a write is in each collection, once, before any view's trigger runs.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::{Name, collect, exists, fresh, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{Kind, type_of};

use super::handle_writes::{handle_written, join_handle_writes};
use crate::analysis::planner::{Planner, Purpose};
use crate::analysis::terms::*;
use crate::analysis::views::ViewDefinition;
use crate::analysis::write_summary::{HandleField, WriteSummary, handle_reads};

/// An op, and for the handles that it writes through, their multiplicities in collections.
pub struct CountedOp {
    pub op: Item,
    pub multiplicities: Vec<Multiplicity>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Multiplicity {
    pub collection: Expr,
    pub handle: Expr,
    /// A constant, or a variable that is bound around the writes through the handle.
    pub count: Expr,
}

/// The collections whose rows are handles that a view reads, each with the part that is read.
pub fn rows_read(views: &[View]) -> Vec<(Expr, HandleField)> {
    let of_view = |view: &View| {
        let nest = ViewDefinition::of(*view).nest;
        let own = |(handle, part): (Expr, HandleField)| {
            let source = nest.sources.iter().find(|source| source.variable() == handle)?;
            matches!(source.collection.view(), StateVar(..)).then_some((source.collection, part))
        };
        let View(_, rows) = view.view();
        handle_reads(rows).into_iter().filter_map(own).collect_vec()
    };
    views.iter().flat_map(of_view).unique().collect()
}

pub fn count_multiplicities(
    item: Item,
    read: &[(Expr, HandleField)],
    summary: &Arc<WriteSummary>,
) -> CountedOp {
    let Op(name, doc, access, params, assumptions, body) = item.view() else {
        return CountedOp { op: item, multiplicities: Vec::new() };
    };
    let removed_from = collect!(body, viewed { Delete(collection, _) => collection });
    let assumed = |(collection, handle): (Expr, Expr)| {
        // A parameter's name could be bound again.
        let Var(param, _) = handle.view() else { return None };
        let rebound = exists!(body, viewed { Bind(name, ..) | ForEach(name, ..) => name == param });
        (kind_of(collection) == Some(Kind::Set) && !removed_from.contains(&collection) && !rebound)
            .then_some(Multiplicity { collection, handle, count: int(1) })
    };
    let memberships = collect!(assumptions, viewed { stop Assume(_, fact) => as_membership(fact) });
    let mut multiplicities: Vec<Multiplicity> =
        memberships.into_iter().flatten().filter_map(assumed).collect();
    let planner = Planner::new(summary, Purpose::Query);
    let mut counted = |collection: Expr, handle: Expr| -> Option<(Name, Expr)> {
        let known =
            multiplicities.iter().find(|own| (own.collection, own.handle) == (collection, handle)).copied();
        let own = known.unwrap_or_else(|| Multiplicity {
            collection,
            handle,
            count: var(fresh("copies"), int_type()),
        });
        multiplicities.extend(known.is_none().then_some(own));
        let Var(name, _) = own.count.view() else { return None };
        let (row, element) = variable("row", type_of(handle));
        Some((name, planner.expr(sum(for_(row, collection, when(equal(element, handle), one(int(1))))))))
    };
    let body = rewrite!(body, viewed {
        Assign(..) | Insert(..) | InsertFront(..) | Delete(..) | DeleteFront(_) | DeleteBack(_) => {
            let (handle, part) = handle_written(this)?;
            let collections = read.iter().filter(|(_, read)| read.overlaps(part)).map(|(collection, _)| *collection);
            let counts = collections.unique().filter_map(|collection| counted(collection, handle));
            Some(counts.fold(this, |write, (name, count)| bind(name, count, write)))
        }
    });
    let is_count = |name: Name| multiplicities.iter().any(|own| own.count == var(name, int_type()));
    let body = join_handle_writes(body, &is_count);
    CountedOp { op: op(name, doc, access, params, [], body), multiplicities }
}
