//! Counts how often the handle of a write is in each collection, once, before any view's trigger runs.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::{Name, collect, exists, fresh, rewrite, uses};
use passmill_ir::viewed::{self, *};
use passmill_ir::{Kind, type_of};

use crate::analysis::planner::{Planner, Purpose};
use crate::analysis::terms::*;
use crate::analysis::views::ViewDefinition;
use crate::analysis::write_summary::{HandleField, WriteSummary, enclosing_read, handle_read, handle_reads};
use passmill_ir::analysis::{overlap, reads, writes, written_lvalue};
use passmill_ir::build::statements;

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

/// The handle and the part that a statement writes.
pub fn handle_written(write: Stmt) -> Option<(Expr, HandleField)> {
    handle_read(enclosing_read(written_lvalue(write)?)?)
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
    let body = rewrite!(body, viewed {
        before Stmt(_) if !exists!(this, viewed { Deref(..) => true }) => this,
        Block(stmts) => block(stmts.iter().coalesce(|first, second| side_by_side(first, second, &is_count).ok_or((first, second)))),
    });
    CountedOp { op: op(name, doc, access, params, [], body), multiplicities }
}

/// Two writes through one handle under one set of names. A row then need not enter a view after the first, only to
/// leave it before the second.
fn side_by_side(first: Stmt, second: Stmt, is_count: &dyn Fn(Name) -> bool) -> Option<Stmt> {
    let [(mut names, earlier), (more, later)] = [first, second].map(under_names);
    let mut handles =
        statements(earlier).into_iter().chain([later]).map(|write| Some(handle_written(write)?.0));
    let handle = handles.all_equal_value().ok()??;
    let is_free = |name: Name| uses(second, name) > 0;
    (matches!(handle.view(), Var(..)) && !names.iter().any(|(name, _)| is_free(*name))).then_some(())?;
    for (name, value) in more {
        let reads_more = exists!(value, viewed { StateVar(..) | CallExtern(..) => true, View(..) => true });
        let can_rise = is_count(name) || !reads_more && !overlap(&reads(value), &writes(earlier));
        if !(is_count(name) && names.contains(&(name, value))) {
            let is_taken = uses(first, name) > 0 || names.iter().any(|(own, _)| *own == name);
            (can_rise && !is_taken).then(|| names.push((name, value)))?;
        }
    }
    Some(names.into_iter().rfold(block([earlier, later]), |scope, (name, value)| bind(name, value, scope)))
}

fn under_names(mut stmt: Stmt) -> (Vec<(Name, Expr)>, Stmt) {
    let mut names = Vec::new();
    while let Bind(name, value, scope) = stmt.view() {
        names.push((name, value));
        stmt = scope;
    }
    (names, stmt)
}
