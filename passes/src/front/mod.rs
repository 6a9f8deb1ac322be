//! From text to `typed`: parse, resolve types, infer. Also how errors are shown.

pub mod editor;
mod expansion;
mod infer;
pub mod limits;
mod parse;
mod resolve_types;
mod source;
mod spans;

use passmill_framework::Pipeline;
use passmill_ir::{surface, typed};

pub use parse::{Parsed, keywords, parse, parse_edited, soft_keywords};
pub use source::Source;
pub use spans::{Spans, span_of};

/// The passes that follow the parser.
pub fn passes() -> Pipeline<surface::Item, typed::Item> {
    resolve_types::resolve_types().then(infer::infer_types())
}
