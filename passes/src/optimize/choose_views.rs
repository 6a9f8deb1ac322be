//! Answers each read of a state collection from views. The planner has the rules.
//!
//! `sum [e.size | e <- entries, e.owner == p]` becomes a lookup of `p` in the view
//! `[(e.owner, e.size) | e <- entries]`.

use passmill_framework::{cases, exists, pass};
use passmill_ir::viewed::{self, *};

use crate::analysis::planner::{Planner, Purpose};
use crate::analysis::write_summary::WriteSummary;

pass! {
    /// Answers each read of a state collection from views: totals, groups and orders.
    pub fn choose_views: viewed, with ref summary = WriteSummary::of {
        let planner = Planner::new(summary, Purpose::Query);
        let plan = |expr: Expr| planner.within_budget(expr);
        // A collection that is written is not read.
        let lvalue = |lvalue: Expr| if summary.is_relation(lvalue) { lvalue } else { plan(lvalue) };
        before Query(name, doc, access, params, assumptions, body) => {
            let answer = |answer| match assumptions.iter().any(rules_out_states) {
                true => planner.guarding(|| plan(answer)),
                false => plan(answer),
            };
            query(name, doc, access, params, [], after_checks(body, &plan, &answer))
        }
        before Assume(..) => this,
        before Insert(target, value) => insert(lvalue(target), plan(value)),
        before InsertFront(target, value) => insert_front(lvalue(target), plan(value)),
        before Delete(target, value) => delete(lvalue(target), plan(value)),
        before DeleteFront(target) => delete_front(lvalue(target)),
        before DeleteBack(target) => delete_back(lvalue(target)),
        before If(test, yes, no) => {
            let [yes, no] = planner.guarding(|| [walk.go(yes), walk.go(no)]);
            if_(plan(test), yes, no)
        }
        before ForEach(name, source, body) => for_each(name, plan(source), planner.guarding(|| walk.go(body))),
        before While(test, body) => while_(plan(test), planner.guarding(|| walk.go(body))),
        // What follows a jump runs only under a condition.
        before Block(stmts) if exists!(this, viewed { Return(_) | Exit(_) => true }) => block(planner.guarding(|| walk.go(stmts))),
        before Expr(expr) => plan(expr),
    }
}

/// Whether a query that assumes this may count on something about the rows.
fn rules_out_states(assumption: Assumption) -> bool {
    cases!(assumption, viewed {
        Assume(_, Exists(For(_, _, One(_)))) => false,
        Assume(_, test) => exists!(test, viewed { StateVar(..) => true }),
    })
}

fn after_checks(body: Expr, test: &dyn Fn(Expr) -> Expr, answer: &dyn Fn(Expr) -> Expr) -> Expr {
    cases!(body, viewed {
        Require(condition, message, rest) => require(test(condition), message, after_checks(rest, test, answer)),
        _ => answer(body),
    })
}
