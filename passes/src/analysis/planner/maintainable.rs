//! Which expressions a view can hold: those that can be maintained incrementally.

use passmill_framework::{List, Name, collect, exists, forall, free_names, freshen, rewrite, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{Kind, element_type, row_type, type_of};

use super::quantifiers::by_extremes;
use super::{Planner, Purpose};
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::write_summary::handle_reads;

/// Where in a view an expression would stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// A key, an order or a source.
    Key,
    /// A filter, an amount or a member.
    Value,
}

impl Planner<'_> {
    /// The expression as a view over `sources` would hold it, if one can.
    pub(super) fn in_view(&self, expr: Expr, sources: &[Source], position: Position) -> Option<Expr> {
        let names: Vec<Name> = sources.iter().map(|source| source.name).collect();
        if !mentions_only(expr, &names) {
            return None;
        }
        if self.purpose == Purpose::Delta {
            let reads_written = || handle_reads(expr).iter().any(|(_, part)| self.summary.is_written(*part));
            let simple = !exists!(expr, viewed { Lookup(..) | Extreme(..) => true })
                && (position == Position::Key || !reads_written());
            return (simple && self.is_maintainable(expr, &names)).then_some(expr);
        }
        let maintainable = |planned: Expr| {
            (self.is_affordable([planned]) && self.is_maintainable(planned, &names)).then_some(planned)
        };
        self.guarding(|| {
            maintainable(self.expr(expr))
                .or_else(|| maintainable(self.expr(by_extremes(expr)?)))
                .or_else(|| maintainable(self.expr(self.cache_per_row(expr, sources)?)))
        })
    }

    /// Whether an op may call a comprehension's externs on each row that gets past its filters. A query must be
    /// able to meet that row just as it is then, so nothing else may stand in the way, or still be about to change.
    pub(super) fn may_call_early(&self, nest: &LoopNest) -> bool {
        let rows = nest.rows();
        let relations =
            collect!(rows, viewed { stop View(..), StateVar(..) | KeysOf(..) | Lookup(..) => this });
        !self.guarded.get()
            && !relations.iter().any(|read| self.summary.has_transient_rows(*read))
            && relations
                .iter()
                .filter(|read| self.summary.is_relation(**read) || matches!(read.view(), Lookup(..)))
                .count()
                == 1
            && handle_reads(rows).iter().all(|(_, part)| !self.summary.is_written_midway(*part))
    }

    /// Whether, for each write that changes the expression, the rows affected can be found by a key.
    fn is_maintainable(&self, expr: Expr, names: &[Name]) -> bool {
        let of_the_row = |key: Expr| mentions_only(key, names);
        let lead_to_rows = |keys: List<Expr>| {
            !has_extern(keys) && keys.iter().all(of_the_row) && keys.iter().any(|key| mentions(key, names))
        };
        handle_reads(expr).iter().all(|&(handle, part)| !self.summary.is_written(part) || of_the_row(handle))
            && forall!(expr, viewed {
                stop View(..),
                // A pool's row does not change while its number is in use.
                stop Element(_, number) => self.is_maintainable(number, names),
                StateVar(..) | KeysOf(..) | Members(..) | Between(..) | Walk(..) | Peak(..) | Nth(..) | Call(..) => false,
                Lookup(Defined(_, keys) | Cell(_, _, keys), _) | Extreme(Defined(_, keys) | Cell(_, _, keys), ..) => lead_to_rows(keys),
                // Opaque text can read whatever its arguments reach.
                CallExtern(_, arguments, _) => {
                    let reaches_handles = |argument| exists!(type_of(argument), viewed { HandleType(_) => true });
                    !self.summary.writes_handles() || !arguments.iter().any(reaches_handles)
                }
            })
    }

    /// Has each count over a row's own collections kept in a view, with the row as its key.
    fn cache_per_row(&self, expr: Expr, sources: &[Source]) -> Option<Expr> {
        let cached = |rows: Rows| {
            let root = sources.iter().find(|source| free_names(rows).iter().eq([&source.name]))?;
            let own = LoopNest::of(freshen(rows));
            let only_own = own.sources.iter().all(|source| !self.summary.is_relation(source.collection));
            if !self.summary.is_relation(root.collection) || !only_own || !is_integer(row_type(rows)) {
                return None;
            }
            let once_each = match kind_of(root.collection) {
                Some(Kind::Set) => root.collection,
                _ => self.key_set_of(*root),
            };
            let (name, key) = variable("row", element_type(type_of(once_each)));
            let count = leaves(root.variable()).len();
            let parts = if once_each == root.collection { leaves(key) } else { unpack(key, count) };
            let row = if once_each == root.collection {
                key
            } else {
                assemble(root.variable(), &mut parts.iter().copied())
            };
            let same_row =
                all_of(parts.into_iter().zip(leaves(root.variable())).map(|(own, other)| equal(own, other)));
            self.one_total(&LoopNest::of(for_(
                name,
                once_each,
                when(same_row, substitute(own.rows(), root.name, row)),
            )))
        };
        let names: Vec<Name> = sources.iter().map(|source| source.name).collect();
        let changed = rewrite!(expr, viewed {
            before Sum(_) | Exists(_) if mentions_only(this, &names) && self.is_maintainable(self.expr(this), &names) => this,
            before Sum(rows) => cached(rows),
            before Exists(rows) => cached(ones(rows)).map(non_zero),
        });
        (changed != expr).then(|| {
            fired("cache-per-row");
            changed
        })
    }
}
