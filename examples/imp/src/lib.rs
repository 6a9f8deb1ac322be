//! A compiler from a small imperative language to x86-64. `docs/imp.md` walks through it.

pub mod emit;
mod hints;
pub mod interpret;
pub mod languages;
pub mod parse;
pub mod passes;
pub mod pipeline;
mod stack;
pub mod unparse;

use passmill_framework::Pipeline;
use passmill_workbench::Driver;

use crate::languages::{source, x86};

/// The command `imp`, with these passes.
pub fn driver(passes: Pipeline<source::Item, x86::Item>) -> Driver<source::Item, x86::Item> {
    Driver::new("imp", |text| parse::parse(text).map_err(|fault| vec![fault]), passes, emit::emit)
        .interpreter(interpret::interpret)
        .unparser(unparse::unparse)
        .hints(hints::hints())
}
