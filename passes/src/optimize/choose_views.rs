//! Answers each read of a state collection from views. The planner has the rules.
//!
//! `sum [e.size | e <- entries, e.owner == p]` becomes a lookup of `p` in the view
//! `[(e.owner, e.size) | e <- entries]`.

use passmill_framework::{freshen, pass};
use passmill_ir::viewed::{self, *};

use super::facts::Facts;
use super::plan::{Planner, Purpose};

pass! {
    /// Answers each read of a state collection from views: totals, groups and orders.
    pub fn choose_views: viewed, with facts = Facts::of {
        let planner = Planner::new(&facts, Purpose::Query);
        let plan = |expr: Expr| planner.within_budget(freshen(expr));
        // A collection that is written is not read.
        let place = |place: Expr| if facts.is_relation(place) { place } else { plan(place) };
        before Assume(..) => this,
        before Insert(target, value) => insert(place(target), plan(value)),
        before InsertFront(target, value) => insert_front(place(target), plan(value)),
        before Delete(target, value) => delete(place(target), plan(value)),
        before DeleteFront(target) => delete_front(place(target)),
        before DeleteBack(target) => delete_back(place(target)),
        before If(test, yes, no) => {
            let [yes, no] = planner.guarding(|| [walk.go(yes), walk.go(no)]);
            if_(plan(test), yes, no)
        }
        before ForEach(name, source, body) => for_each(name, plan(source), planner.guarding(|| walk.go(body))),
        before Expr(expr) => plan(expr),
    }
}
