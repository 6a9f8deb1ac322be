//! What each method costs at its worst, and where it scans. It reads the loops, lookups and updates of the optimized
//! program, and knows no plan by name, so it cannot claim what the code does not do.
//!
//! Hashing, comparing or moving one element is one step, and the growth of a table is amortized.

mod amortized;
mod amount;
mod blame;
mod matches;
mod meter;
mod scan;
mod statements;
mod streams;
mod values;

use std::fmt;

use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name};
use passmill_ir::Access;
use passmill_ir::indexed::*;

pub use amount::{Amount, Unit};
use meter::{Declarations, Meter, Want};
pub use scan::Scan;

/// What a call costs. It displays as its steps.
pub struct Cost {
    pub steps: Amount,
    /// Where it visits rows that it neither gives nor removes.
    pub scans: Vec<Scan>,
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.fmt(out)
    }
}

/// The cost of each public method.
pub fn costs(program: List<Item>) -> Vec<(Name, Cost)> {
    let declarations = Declarations::of(program);
    let cost = |item: Item| {
        let mut meter = Meter::new(&declarations);
        let (name, steps) = match item.view() {
            Query(name, _, Access::Public, _, _, body) => (name, meter.value(body, Want::ANSWER).work),
            Op(name, _, Access::Public, _, _, body) => (name, meter.statement(body)),
            _ => return None,
        };
        let scans = meter.scans.into_iter().map(|scan| scan.within(Origin::of(item))).unique().collect();
        Some((name, Cost { steps, scans }))
    };
    program.iter().filter_map(cost).collect()
}

/// Whether a value costs O(log n) or less, beside a pass over an argument.
pub fn is_logarithmic(value: Expr) -> bool {
    let work = Meter::new(&Declarations::default()).value(value, Want::Value).work;
    work.is_within(passmill_ir::Growth::Logarithmic)
}
