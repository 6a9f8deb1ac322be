//! In `low`, a `Bind` may refer to the array that it was given, and a write to an element then shows
//! there. Values here never alias, so such a name is replaced by its lvalue.
//!
//! ```text
//! let a = slots; a[i] = 0   =>   slots[i] = 0
//! ```

use passmill_framework::{exists, rewrite, substitute};
use passmill_ir::any::{self, *};

pub(super) fn write_in_place(body: Stmt) -> Stmt {
    rewrite!(body, any {
        Bind(name, value, scope) => {
            let is_bound = |lvalue| root(lvalue).is_some_and(|root| matches!(root.view(), Var(own, _) if own == name));
            let is_written = || exists!(scope, any { Assign(lvalue, _) => is_bound(lvalue) });
            (root(value).is_some() && is_written()).then(|| substitute(scope, name, value))
        }
    })
}

/// The variable or `val` of which an lvalue is a part.
fn root(lvalue: Expr) -> Option<Expr> {
    match lvalue.view() {
        Element(whole, _) | GetField(whole, _) | GetPart(whole, _) => root(whole),
        other => matches!(other, Var(..) | StateVar(..) | FieldOf(..) | Deref(..)).then_some(lvalue),
    }
}
