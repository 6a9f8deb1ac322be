//! The lvalues that statements write.

use passmill_framework::fresh;
use passmill_ir::build::binding;
use passmill_ir::desugaring::inlined::*;

/// Whether a change to a collection leaves the value alone, unless it is that collection or holds it.
fn is_steady(value: Expr) -> bool {
    match value.view() {
        GetField(whole, _) | GetPart(whole, _) | Deref(whole, _) => is_steady(whole),
        other => matches!(other, Var(..) | StateVar(..) | Int(_) | Long(_) | Str(_) | Bool(_) | EnumCase(..)),
    }
}

/// Gives `inside` the lvalue in a form that stays the same lvalue while the collection there changes.
pub fn pinned(lvalue: Expr, inside: &dyn Fn(Expr) -> Stmt) -> Stmt {
    match lvalue.view() {
        GetField(whole, name) => pinned(whole, &|whole| inside(get_field(whole, name))),
        GetPart(whole, at) => pinned(whole, &|whole| inside(get_part(whole, at))),
        Index(whole, at) => binding(fresh("at"), at, |at| pinned(whole, &|whole| inside(index(whole, at)))),
        Deref(handle, ty) if !is_steady(handle) => {
            binding(fresh("handle"), handle, |handle| inside(deref(handle, ty)))
        }
        _ => inside(lvalue),
    }
}
