//! What a spec may not exceed. Each is far above real specs, and keeps a refusal quick.

use passmill_framework::{Branch, collect};
use passmill_ir::any::{self, Type};

/// The bytes of a spec.
pub const SPEC_BYTES: usize = 4 << 20;
/// How deep expressions, statements and types nest, counting through calls. Each operator of a chain,
/// clause of a comprehension and `let` is a level.
pub const NESTING: usize = 500;
/// The parts of one type, with its aliases written out.
pub const TYPE_PARTS: usize = 2_000;
/// How deep collections, tuples and records lie in each other, in one type. A handle ends the count.
pub const TYPE_DEPTH: usize = 64;
/// The types, externs, state variables, invariants and methods of a spec.
pub const DECLARATIONS: usize = 20_000;
/// The tokens of one declaration.
pub const DECLARATION_TOKENS: usize = 200_000;
/// The expressions of one method, with the queries that it calls written out.
pub const METHOD_PARTS: usize = 50_000;
/// Likewise, of the whole spec.
pub const SPEC_PARTS: usize = 1_000_000;
/// The errors that are shown in one run.
pub const ERRORS_SHOWN: usize = 50;

/// Says which limit a type is past, if any.
pub(super) fn excess_of_type(ty: impl Branch<Shape = any::forms::TypeShape>) -> Option<String> {
    fn is_deeper_than(ty: Type, levels: usize) -> bool {
        let parts = || collect!(ty, any { stop Type(part) if part != ty => part });
        ty.raw().is_larger_than(levels)
            && parts().into_iter().any(|part| levels == 0 || is_deeper_than(part, levels - 1))
    }
    match ty.raw().is_larger_than(TYPE_PARTS) {
        true => Some(format!("has over {TYPE_PARTS} parts")),
        false => {
            is_deeper_than(any::of(ty), TYPE_DEPTH).then(|| format!("nests over {TYPE_DEPTH} levels deep"))
        }
    }
}

/// Runs one level of a recursion that [`NESTING`] bounds, on a thread with any size of stack.
pub(super) fn with_stack<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
