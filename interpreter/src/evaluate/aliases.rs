//! In `low`, a `Bind` may refer to the array that it was given, and a write to an element then shows
//! there. Values here never alias, so such a name is replaced by its lvalue.
//!
//! ```text
//! let a = slots; a[i] = 0   =>   slots[i] = 0
//! ```

use passmill_framework::{exists, rewrite, substitute};
use passmill_ir::analysis::root_of;
use passmill_ir::any::{self, *};

pub(super) fn write_in_place(body: Stmt) -> Stmt {
    rewrite!(body, any {
        Bind(name, value, scope) => {
            let is_bound = |lvalue: Expr| root_of(lvalue).is_some_and(|root| matches!(root.view(), Var(own, _) if own == name));
            let is_written = || exists!(scope, any { Assign(lvalue, _) => is_bound(lvalue) });
            (root_of(value).is_some() && is_written()).then(|| substitute(scope, name, value))
        }
    })
}
