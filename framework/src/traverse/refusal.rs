//! How a case's `?` ends a rewrite.
//!
//! It unwinds, in silence, as salsa does to cancel a query. So a walk that cannot fail pays nothing,
//! and `walk.go` needs no `?`, even within an iterator.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::origin::Origin;
use crate::{Branch, Diagnostic, Diagnostics};

/// A rule that moves a form down a tree needs a round for each level.
const MOST_ROUNDS: usize = 1000;
/// A tree may grow to so many times its size, or to the size of a large one.
const MOST_GROWTH: usize = 100;
const LARGE: usize = 1_000_000;

struct Refused(Diagnostics);

#[diagnostic::on_unimplemented(message = "a pass fails with a `Diagnostic`, or several, not with `{Self}`")]
pub trait Reason {
    fn diagnostics(self) -> Diagnostics;
}

impl Reason for Diagnostic {
    fn diagnostics(self) -> Diagnostics {
        vec![self]
    }
}

impl Reason for Diagnostics {
    fn diagnostics(self) -> Diagnostics {
        self
    }
}

#[cold]
pub fn refuse(why: impl Reason) -> ! {
    let errors = why.diagnostics().into_iter().map(|error| Origin::current().blame(error));
    resume_unwind(Box::new(Refused(errors.collect())))
}

pub fn refusable<R>(rewrite: impl FnOnce() -> R) -> Result<R, Diagnostics> {
    catch_unwind(AssertUnwindSafe(rewrite))
        .map_err(|panic| panic.downcast::<Refused>().unwrap_or_else(|other| resume_unwind(other)).0)
}

/// `?` where there is no generated case to fall back on.
#[diagnostic::on_unimplemented(
    message = "`?` here takes a `Result` with a `Diagnostic`, not `{Self}`",
    note = "on an `Option`, it leaves the node to the generated case, and here there is none"
)]
pub trait Insist<T> {
    fn insist(self) -> T;
}

impl<T, Why: Reason> Insist<T> for Result<T, Why> {
    #[inline]
    fn insist(self) -> T {
        self.unwrap_or_else(|why| refuse(why))
    }
}

/// `?` where there is one.
#[diagnostic::on_unimplemented(
    message = "`?` here takes an `Option`, or a `Result` with a `Diagnostic`, not `{Self}`"
)]
pub trait Attempt<T> {
    fn attempt(self) -> Option<T>;
}

impl<T> Attempt<T> for Option<T> {
    #[inline]
    fn attempt(self) -> Option<T> {
        self
    }
}

impl<T, Why: Reason> Attempt<T> for Result<T, Why> {
    #[inline]
    fn attempt(self) -> Option<T> {
        Some(self.insist())
    }
}

/// Rewrites a node until it stays the same. It gives up on cases that undo each other, or never end.
pub fn until_fixed<B: Branch>(mut node: B, rewrite: impl Fn(B) -> B) -> Result<B, Diagnostic> {
    let most_nodes = LARGE.max(node.raw().size().saturating_mul(MOST_GROWTH));
    // A cycle comes back to the tree of the last round whose number was a power of two.
    let mut landmark = node;
    for round in 1..=MOST_ROUNDS {
        let next = rewrite(node);
        if next.raw() == node.raw() {
            return Ok(node);
        } else if next.raw() == landmark.raw() {
            return Err(Diagnostic::new("the cases reach no fixed point: they undo each other"));
        } else if next.raw().is_larger_than(most_nodes) {
            return Err(Diagnostic::new(format!("the cases reach no fixed point within {most_nodes} nodes")));
        }
        (node, landmark) = (next, if round.is_power_of_two() { next } else { landmark });
    }
    Err(Diagnostic::new(format!("the cases reach no fixed point in {MOST_ROUNDS} rounds")))
}

#[track_caller]
pub fn fixed_or_panic<B>(reached: Result<B, Diagnostic>) -> B {
    match reached {
        Ok(node) => node,
        Err(why) => panic!("{}", why.message),
    }
}
