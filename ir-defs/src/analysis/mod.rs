//! What passes, the checker, the interpreter and back ends all ask of code, in any typed language.

mod calls;
mod footprint;
mod handle_uses;
mod indexed_vals;
mod lvalues;

pub use crate::build::whole_of;
pub use calls::{called_methods, callees, reachable};
pub use footprint::{Path, Root, changed_column, overlap, paths_of, reads, writes};
pub use handle_uses::{HandleUse, HandleUses};
pub use indexed_vals::IndexedVals;
pub use lvalues::{Code, fields_read, is_lvalue, root_of, state_of, written_lvalue, written_lvalues};
