//! The cost by which plans are compared: how many rows they touch that are not output.

use itertools::Itertools;
use passmill_framework::{Branch, cases, collect};
use passmill_ir::viewed::{self, *};

use crate::analysis::terms::mentions;
use crate::analysis::views::views_in;

/// There are no statistics. The rows at a key are taken to be few, and those in a range to be most of them.
pub const ALL_ROWS: u32 = 256;
const ROWS_AT_A_KEY: u32 = 16;

/// Those that a write moves in a view that looks its key up.
const ROWS_THAT_LOOK: u32 = 64;

/// A plan's waste, and the rows that writes must move to keep its views.
pub fn cost(plan: Expr) -> u32 {
    let held = |view: View| {
        let View(_, rows) = view.view();
        views_in(rows)
    };
    let looked_up = collect!(plan, viewed { View(..) => this }).into_iter().unique().flat_map(held);
    waste(plan) + ROWS_THAT_LOOK * looked_up.unique().count() as u32
}

/// About how many rows a plan visits only to test, add or sort them.
pub fn waste(plan: Expr) -> u32 {
    wasted(plan, false)
}

/// `is_folded` says that the rows are not themselves the answer.
fn wasted(plan: impl Branch<Lang = Lang>, is_folded: bool) -> u32 {
    let parts = collect!(plan, viewed {
        stop View(..),
        stop Sum(rows) | Best(_, rows) | SortedRows(_, rows) | Distinct(_, rows) => wasted(rows, true),
        stop Sorted(_, elements) => wasted(elements, true),
        stop First(rows) | Exists(rows) => wasted(rows, false),
        stop Slice(list, _, Some(_)) => wasted(list, false),
        stop Cond(test, yes, no) => wasted(test, false) + (wasted(yes, is_folded) + wasted(no, is_folded)).div_ceil(2),
        For(name, source, rest) => {
            let is_tested = collect!(rest, viewed { stop Expr(_), When(test, _) => test }).iter().any(|test| mentions(*test, &[name]));
            if is_folded || is_tested { size(source) } else { 0 }
        }
    });
    parts.into_iter().sum()
}

fn size(source: Expr) -> u32 {
    cases!(source, viewed {
        Members(Defined(_, keys), _) | Walk(Defined(_, keys), ..) if !keys.is_empty() => ROWS_AT_A_KEY,
        Members(..) | Walk(..) | StateVar(..) => ALL_ROWS,
        _ => 0,
    })
}
