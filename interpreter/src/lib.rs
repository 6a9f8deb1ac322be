//! Runs a program in any of the spec compiler's typed languages. Also traces of calls, and random specs.

mod evaluate;
pub mod random;
pub mod trace;

pub use evaluate::*;
