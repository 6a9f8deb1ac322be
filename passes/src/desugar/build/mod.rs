//! Code that several of these passes write.

pub mod lvalues;
pub mod repeats;
pub mod rows;
