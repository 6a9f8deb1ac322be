//! Takes out of a loop each scan that does not depend on it.
//!
//! `[x | x <- xs, x > sum ys]` becomes `let {total = sum ys} in [x | x <- xs, x > total]`.

use crate::analysis::rules::fired;
use passmill_framework::{Name, any_free, exists, fresh, pass, rewrite};
use passmill_ir::indexed::{self, *};
use passmill_ir::type_of;

pass! {
    /// Takes out of a loop each scan that does not depend on it.
    pub fn hoist_scans: indexed, optional {
        For(name, source, body) => hoist(name, source, body),
    }
}

fn hoist(element: Name, source: Expr, body: Rows) -> Option<Rows> {
    let (body, hoisted) = rewrite!(body, indexed, giving [(Name, Expr)] {
        before Sum(_) | Exists(_) | First(_) | Best(..) | Distinct(..) | Sorted(..) | SortedRows(..) | Reach(..) | Without(..)
            if !any_free(this, |name| name == element || env.binds(name))
                // Opaque text may fail outside its conditions.
                && !exists!(this, indexed { CallExtern(..) => true }) =>
        {
            let name = fresh("once");
            (var(name, type_of(this)), [(name, this)])
        }
    });
    (!hoisted.is_empty()).then(|| {
        fired("hoist-scan");
        hoisted.into_iter().fold(for_(element, source, body), |rows, (name, scan)| with(name, scan, rows))
    })
}
