//! Takes tests that repeat the one just before, and leaves one test, if what it guards cannot change its answer.
//!
//! ```text
//! if p { count += 1 } if p { total += x }   =>   if p { count += 1; total += x }
//! ```

use itertools::Itertools;
use passmill_framework::pass;
use passmill_ir::analysis::{overlap, reads, writes};
use passmill_ir::build::statements;
use passmill_ir::imperative::{self, *};

pass! {
    /// Joins neighbouring statements that have the same test.
    pub fn merge_tests: imperative {
        Block(stmts) => {
            let merged = merged(stmts);
            (merged.len() < stmts.len()).then(|| block(merged))
        }
    }
}

fn merged(stmts: impl IntoIterator<Item = Stmt>) -> Vec<Stmt> {
    stmts.into_iter().coalesce(|first, second| merge(first, second).ok_or((first, second))).collect()
}

fn merge(first: Stmt, second: Stmt) -> Option<Stmt> {
    let (If(test, yes, no), If(again, also_yes, also_no)) = (first.view(), second.view()) else {
        return None;
    };
    let both = |first, second| block(merged(statements(block([first, second]))));
    (test == again && !overlap(&writes(first), &reads(test)))
        .then(|| if_(test, both(yes, also_yes), both(no, also_no)))
}
