//! Edits a world so that a false condition comes true, by following the condition back to the values that it reads.
//!
//! To make `all [c.post in [p.id | p <- posts] | c <- comments]` true, a repair adds the missing post, or points the
//! comment at another, or removes the comment. It chooses at random, and may break other conditions. So of several
//! repairs an [`Attempt`] keeps the one that breaks least, and a chain of constraints is settled link by link.

mod attempt;
mod collections;
mod conditions;
mod edits;
mod history;
mod repairer;
mod resolve;
mod terms;
mod values;

pub use attempt::Attempt;
pub use repairer::Repairer;
