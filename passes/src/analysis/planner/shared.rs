//! Plans that all methods and passes share. The same small count or test, such as `x in xs`, is met in many methods,
//! and an assumption is met both when its cost is judged and when its views are chosen.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::{
    Name, collect, exists, remembered, rename_binders, rewrite, substitute_all, with_own_names,
};
use passmill_ir::viewed::{self, *};

use super::{Planner, Purpose};
use crate::analysis::write_summary::WriteSummary;

/// The most expressions in what is looked up. A larger one seldom comes twice.
const SMALL: usize = 16;

impl Planner<'_> {
    /// The plan of a small `Sum` or `Exists`, if it is just lookups.
    pub(super) fn shared_plan(&self, expr: Expr) -> Option<Expr> {
        let mut size = 0;
        let is_unfit = exists!(expr, viewed {
            CallExtern(..) => true,
            View(..) => true,
            Expr(_) => {
                size += 1;
                size > SMALL
            }
        });
        (self.purpose == Purpose::Query && !is_unfit && self.reads_relation(expr)).then_some(())?;
        let free = collect!(expr, viewed { Var(name, ty) if !env.binds(name) => (name, ty) });
        let free = free.into_iter().unique().collect_vec();
        let numbered =
            free.iter().zip(1..).map(|(&(name, ty), at)| (name, var(Name::numbered("outer", at), ty)));
        let mut serials = 1..;
        let shape = rename_binders(substitute_all(expr, numbered), |_| {
            Name::numbered("row", serials.next().unwrap_or(0))
        });
        let (planned, splits) =
            (*remembered((Arc::clone(self.summary), self.most_updates, shape), plan_alone))?;
        self.splits_left.set(self.splits_left.get().checked_sub(splits)?);
        Some(rewrite!(planned, viewed {
            before View(..) => this,
            Var(name, ty) => var(free[name.serial() as usize - 1].0, ty),
        }))
    }
}

/// The plan and the splits that it took, unless it binds a variable, whose name would not be a job's.
fn plan_alone((summary, most_updates, expr): (Arc<WriteSummary>, usize, Expr)) -> Option<(Expr, usize)> {
    let planner = Planner { most_updates, ..Planner::new(&summary, Purpose::Query) };
    let splits = planner.splits_left.get();
    let planned = with_own_names(expr, || planner.aggregation(expr));
    let binds = exists!(planned, viewed { stop View(..), Rows(_) => true, Let(..) => true });
    (!binds).then(|| (planned, splits - planner.splits_left.get()))
}
