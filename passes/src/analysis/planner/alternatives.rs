//! Plans the other spellings of an expression whose plain plan wastes work, and takes the cheapest.

use itertools::Itertools;
use passmill_framework::{freshen, rewrite};
use passmill_ir::viewed::{self, *};

use super::Planner;
use super::choices::{outer_choice, row_choice};
use super::lookups::by_aggregates;
use super::prefixes::by_each_prefix;
use super::quantifiers::{by_distinct_join, by_farthest_match, by_farthest_of_all, by_rarest_element};
use super::waste::{ALL_ROWS, cost, waste};
use super::wrapping::by_spans_of_rows;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// Each choice that is taken apart doubles the code, and the time to plan it.
pub const MOST_CHOICES: usize = 3;
const MOST_COPIED: usize = 400;

/// A rule, and another spelling of a comprehension if it applies.
type Respelling = (&'static str, fn(&LoopNest) -> Option<Rows>);

pub const RESPELLINGS: &[Respelling] = &[
    ("spans-of-rows", by_spans_of_rows),
    ("each-prefix", by_each_prefix),
    ("rarest-element", by_rarest_element),
    ("farthest-of-all", by_farthest_of_all),
    ("farthest-match", by_farthest_match),
];

impl Planner<'_> {
    pub(super) fn cheapest(&self, expr: Expr, respellings: &[Respelling], choices: usize) -> Expr {
        let before = self.progress();
        let mut best = self.plan(expr);
        let wasted = waste(best);
        if wasted == 0 {
            return best;
        }
        let mut is_wasteful = true;
        let mut consider = |rule: &'static str, plan: &dyn Fn() -> Option<Expr>| {
            if !is_wasteful {
                return;
            }
            let after = self.progress();
            self.go_back_to(&before);
            match plan().filter(|other| cost(*other) < cost(best)) {
                Some(better) => {
                    fired(rule);
                    (best, is_wasteful) = (better, waste(better) > 0);
                }
                None => self.go_back_to(&after),
            }
        };
        // A test that has become a search can be harder to hold, as under an `or`, so orders are tried too.
        let [totals, orders] =
            [true, false].map(|counts| by_aggregates(expr, &|map| counts && self.summary.is_map(map)));
        for held in totals.into_iter().chain(orders).dedup() {
            consider("held-lookup", &|| Some(self.cheapest(freshen(held), respellings, choices)));
        }
        if choices > 0 && !larger_than(expr, MOST_COPIED) && !has_extern(expr) {
            for (at, &(rule, respell)) in respellings.iter().enumerate() {
                consider(rule, &|| {
                    let other = respelled(expr, Loops::All, respell)?;
                    Some(self.cheapest(other, &respellings[at + 1..], choices - 1))
                });
            }
            // To collect what is distinct costs more than it saves where the rows have a key already.
            if wasted >= ALL_ROWS / 2 {
                consider("distinct-join", &|| {
                    Some(self.cheapest(respelled(expr, Loops::Complete, by_distinct_join)?, &[], choices - 1))
                });
            }
            let case = |expr| self.cheapest(freshen(expr), respellings, choices - 1);
            match outer_choice(expr) {
                Some(test) => consider("outer-choice", &|| {
                    let [yes, no] = [true, false].map(|value| case(replace(expr, &[(test, bool(value))])));
                    Some(cond(test, yes, no))
                }),
                None => consider("row-choice", &|| row_choice(expr).map(case)),
            }
        }
        best
    }

    /// What a plan leaves behind, which one that is not taken must not.
    fn progress(&self) -> (usize, Vec<View>) {
        (self.splits_left.get(), self.listed.borrow().clone())
    }

    fn go_back_to(&self, (splits, listed): &(usize, Vec<View>)) {
        self.splits_left.set(*splits);
        self.listed.replace(listed.clone());
    }
}

#[derive(PartialEq)]
enum Loops {
    All,
    /// Not those that may stop early.
    Complete,
}

/// Copies of one comprehension are spelled alike, so that where any row will do they find the same.
fn respelled(expr: Expr, loops: Loops, respell: fn(&LoopNest) -> Option<Rows>) -> Option<Expr> {
    let changed = rewrite!(expr, viewed {
        before View(..) => this,
        before Exists(_) | First(_) | Slice(_, _, Some(_)) if loops == Loops::Complete => this,
        before For(..) => respell(&LoopNest::unnamed(this)?),
    });
    (changed != expr).then(|| freshen(changed))
}
