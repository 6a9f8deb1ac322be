//! Has the ops apply a subquery's extern, and keep the rows that pass, so that views can be built on those. Opaque text
//! may fail on a row that no query would give it, so a row waits for as long as the query cannot get to the subquery.
//!
//! In `[len [o | o <- orders, odd(o.note), o.by == c] | c <- customers]`, `o` comes to run over `orders_passed`, and
//! `orders.add(o);` gains `if exists customers { if odd(o.note) { orders_passed.add(o); } } else { orders_waiting.add(o); }`.

mod contexts;

use itertools::Itertools;
use passmill_framework::{List, Name, collect, exists, freshen, pass, rewrite, substitute, with_own_names};
use passmill_ir::analysis::{Code, state_of, written_lvalues};
use passmill_ir::viewed::{self, *};
use passmill_ir::{Access, Kind, element_type, type_of};

use super::normalize::normalized;
use super::number_lists::{can_number, declarations};
use crate::analysis::planner::{Planner, Purpose};
use crate::analysis::terms::*;
use crate::analysis::write_summary::WriteSummary;
use contexts::{Filter, filters_in};

pass! {
    /// Has the ops apply a subquery's extern to each row, as soon as the query could.
    pub fn sieve_externs: viewed, with sieves = sieves_of, optional {
        before State(name, ty) => {
            let own = sieves.iter().filter(|sieve| sieve.source() == state_var(name, ty));
            [this].into_iter().chain(own.flat_map(|sieve| declarations(&[sieve.passed, sieve.waiting]))).collect_vec()
        }
        before Query(name, doc, access, params, assumptions, body) if !sieves.is_empty() && has_extern(body) => {
            query(name, doc, access, params, assumptions, normalized(sieved(freshen(body), &sieves)))
        }
        before Op(name, doc, access, params, assumptions, body) => {
            op(name, doc, access, params, assumptions, sieves.iter().fold(body, |so_far, sieve| sieve.kept_by(so_far, body)))
        }
        before Item(_) => this,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sieve {
    /// The rows that pass.
    filter: Rows,
    /// Whether the query gets to the filter, through so many steps. While it does, no row waits.
    guard: Expr,
    depth: usize,
    passed: Expr,
    waiting: Expr,
}

fn sieves_of(program: List<Item>) -> Vec<Sieve> {
    let bodies = collect!(program, viewed {
        stop Query(_, _, Access::Public, _, [], body) if has_extern(body) => body,
        stop Item(_),
    });
    let filters = bodies.into_iter().flat_map(|body| with_own_names(body, || filters_in(freshen(body))));
    let usable = |filter: Filter| {
        let (summary, guard) = (WriteSummary::of(program), filter.guard(filter.depth())?);
        let is_plain = mentions_only(guard, &[])
            && !exists!(guard, viewed { CallExtern(..) | Deref(..) | Call(..) => true })
            && !with_own_names(guard, || {
                has_loop(Planner::new(&summary, Purpose::Query).expr(freshen(guard)))
            });
        // The waiting rows are let in at the end of an op, which a `return` would skip.
        let concerned = [states_in(guard), states_in(filter.source)].concat();
        let returns =
            |item: Item| writes_any(item, &concerned) && exists!(item, viewed { Return(_) => true });
        let fits = filter.depth() > 0 && summary.is_relation(filter.source) && can_number(filter.source);
        (fits && is_plain && !program.iter().any(returns))
            .then(|| (filter.identity(), guard, filter.depth(), filter.source))
    };
    let sieve = |((filter, guard, depth, source), serial): ((Rows, Expr, usize, Expr), u32)| {
        let bag = collection_type(Kind::Bag, element_type(type_of(source)));
        let named = |suffix| {
            state_var(Name::numbered(&format!("{}_{suffix}", name_hint(source)), 2 * serial + 1), bag)
        };
        Sieve { filter, guard, depth, passed: named("passed"), waiting: named("waiting") }
    };
    filters.filter_map(usable).unique().zip(0..).map(sieve).collect()
}

fn states_in(expr: Expr) -> Vec<Name> {
    collect!(expr, viewed { StateVar(name, _) => name })
}

fn writes_any(node: impl Code, states: &[Name]) -> bool {
    written_lvalues(node).into_iter().filter_map(state_of).any(|name| states.contains(&name))
}

/// Has each filter that is reached only while a sieve's guard holds run over that sieve's rows.
fn sieved(body: Expr, sieves: &[Sieve]) -> Expr {
    let filters = filters_in(body);
    rewrite!(body, viewed {
        For(name, _, rest) => {
            let filter = filters.iter().find(|filter| filter.variable == name)?;
            let sieve = sieves.iter().find(|it| it.filter == filter.identity() && filter.guard(it.depth) == Some(it.guard))?;
            let after = |rows: Rows, _| if let When(_, rest) = rows.view() { rest } else { rows };
            for_(name, sieve.passed, filter.tests.iter().fold(rest, after))
        }
    })
}

impl Sieve {
    fn source(self) -> Expr {
        let For(_, source, _) = self.filter.view() else { unreachable!("a filter is a loop") };
        source
    }

    fn if_passes(self, row: Expr, then: Stmt) -> Stmt {
        let For(name, _, tests) = self.filter.view() else { unreachable!("a filter is a loop") };
        if_(viewed::exists(substitute(freshen(tests), name, row)), then, block([]))
    }

    /// An op's body, with this sieve kept in step. `written` is that body before any sieve was added.
    fn kept_by(self, body: Stmt, written: Stmt) -> Stmt {
        let (source, guard) = (self.source(), freshen(self.guard));
        let moves_guard = writes_any(written, &states_in(guard));
        // After an op's only write, the state is one that a query can meet.
        let is_only_write = !moves_guard
            && written_lvalues(written).len() == 1
            && !exists!(written, viewed { ForEach(..) | While(..) => true });
        let any_waits = || viewed::exists(ones(rows_of(self.waiting)));
        let followed = rewrite!(body, viewed {
            Insert(lvalue, row) if lvalue == source => {
                let at_once = if is_only_write { guard } else { bool(false) };
                block([this, if_(at_once, self.if_passes(row, insert(self.passed, row)), insert(self.waiting, row))])
            }
            Delete(lvalue, row) if lvalue == source => {
                let waits = all_of([any_waits(), membership(row, self.waiting)]);
                block([this, if_(waits, delete(self.waiting, row), self.if_passes(row, delete(self.passed, row)))])
            }
        });
        if !moves_guard && (is_only_write || followed == body) {
            return followed;
        }
        let (name, row) = variable("row", element_type(type_of(source)));
        let admit = block([delete(self.waiting, row), self.if_passes(row, insert(self.passed, row))]);
        block([followed, if_(all_of([any_waits(), guard]), for_each(name, self.waiting, admit), block([]))])
    }
}
