//! Plans the other spellings of an expression whose plain plan wastes work, and takes the cheapest.

use passmill_framework::freshen;
use passmill_ir::viewed::*;

use super::Planner;
use super::choices::{outer_choice, row_choice};
use super::lookups::by_least_match;
use super::waste::{cost, waste};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// Each choice that is taken apart doubles the code, and the time to plan it.
pub const MOST_CHOICES: usize = 3;
const MOST_COPIED: usize = 400;

impl Planner<'_> {
    pub(super) fn cheapest(&self, expr: Expr, choices: usize) -> Expr {
        let before = self.progress();
        let mut best = self.plan(expr);
        let mut consider = |rule: &'static str, plan: &dyn Fn() -> Option<Expr>| {
            if waste(best) == 0 {
                return;
            }
            let after = self.progress();
            self.go_back_to(&before);
            match plan().filter(|other| cost(*other) < cost(best)) {
                Some(better) => {
                    fired(rule);
                    best = better;
                }
                None => self.go_back_to(&after),
            }
        };
        consider("held-lookup", &|| Some(self.cheapest(freshen(by_least_match(expr)?), choices)));
        if choices > 0 && !larger_than(expr, MOST_COPIED) && !has_extern(expr) {
            let case = |expr| self.cheapest(freshen(expr), choices - 1);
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
