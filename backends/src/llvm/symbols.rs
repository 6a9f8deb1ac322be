//! The module's global names.

use passmill_ir::Access;

use crate::cxx;
use crate::emitter::{Declarations, Definition};

pub const RUNTIME: &str = concat!(include_str!("runtime.ll"), include_str!("strings.ll"));

/// The function's global name.
pub fn symbol(program: &Declarations, function: Definition) -> String {
    match function.access {
        Access::Public => format!("@{}_{}", program.class, program.function_name(function.name)),
        Access::Constructor => format!("@{}.from_state", program.class),
        _ => format!("@{}.{}", program.class, program.function_name(function.name)),
    }
}

/// Whether the C library or the module's own helpers have the name.
pub fn is_taken(name: &str) -> bool {
    cxx::reserved::is_global(name) || cxx::reserved::is_macro(name) || RUNTIME.contains(&format!("@{name}("))
}
