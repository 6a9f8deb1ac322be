//! Seeded random specs and traces, to test passes and back ends with.
//!
//! A spec is text, so the front end is tested too. It passes the checks, and each of its queries has one
//! right answer: ties are never shown, no Bag is put in order, every loop ends, and Floats and Doubles stay small
//! enough to add exactly.

mod collections;
mod control;
mod crowds;
mod grammar;
mod keys;
mod ledgers;
mod ops;
mod optionals;
mod queries;
mod reports;
mod scalars;
mod schema;
mod selection;
mod strings;
mod traces;
mod writer;

pub use crowds::crowded_trace;
pub use traces::{hostile_trace, trace};

/// A spec that depends only on the seed.
pub fn spec(seed: u64) -> String {
    if seed % 4 == 3 {
        return reports::spec(seed);
    }
    if seed % 8 == 5 {
        return ledgers::spec(seed);
    }
    let mut writer = writer::Writer::new(seed);
    writer.schema();
    writer.queries();
    writer.ops();
    writer.finish()
}
