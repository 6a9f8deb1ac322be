//! Takes `break` and `continue`. Leaves jumps that name what they leave, so that later passes may put loops in a loop.
//! A loop that always ends in its first round needs only the first element.
//!
//! ```text
//! for x in xs { if p { continue; } s }   =>   for x in xs { round: { if p { break round; } s } }
//! ```

use passmill_framework::{Name, cases, fresh, pass, rewrite};
use passmill_ir::Keyword;
use passmill_ir::desugaring::flat_ops::{self, *};
use passmill_ir::desugaring::inlined;

use crate::desugar::build::labels::labelled_if_left;
use crate::desugar::build::rows::rows_of;

pass! {
    /// Has each jump in a loop name what it leaves.
    pub fn label_loop_jumps: flat_ops -> inlined {
        before While(test, body) => with_labels(body, |body| inlined::while_(walk.go(test), walk.go(body))),
        before ForEach(name, xs, body) => with_labels(body, |body| match always_leaves(body) {
            true => {
                let (xs, body) = (walk.go(xs), walk.go(body));
                if_(prefix(Keyword::Exists, xs), bind(name, first(rows_of(xs)), body), block([]))
            }
            false => inlined::for_each(name, walk.go(xs), walk.go(body)),
        }),
        Continue => Err(passmill_framework::Diagnostic::new("a `Continue` is in no loop")),
    }
}

fn with_labels(body: Stmt, looped: impl FnOnce(Stmt) -> inlined::Stmt) -> inlined::Stmt {
    let (whole, round): (Name, Name) = (fresh("loop"), fresh("round"));
    let body = rewrite!(body, flat_ops { before While(..) | ForEach(..) => this, Break => exit(whole), Continue => exit(round) });
    labelled_if_left(whole, looped(labelled_if_left(round, body)))
}

fn always_leaves(stmt: Stmt) -> bool {
    cases!(stmt, flat_ops {
        Return(_) | Exit(_) => true,
        Block([.., last]) | Bind(_, _, last) => always_leaves(last),
        If(_, yes, no) => always_leaves(yes) && always_leaves(no),
        _ => false,
    })
}
