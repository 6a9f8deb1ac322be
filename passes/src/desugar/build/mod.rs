//! Code that several of these passes write.

pub mod copies;
pub mod labels;
pub mod lvalues;
pub mod repeats;
pub mod rows;
