//! Takes loops that make a new row with Strings for each callback. Leaves one row that is filled again and again, whose
//! Strings keep their memory.
//!
//! ```text
//! for .. { yield (name, n); }   =>   var row = zero; for .. { row.0 = name; row.1 = n; yield row; }
//! ```

use passmill_framework::{exists, fresh, pass, rewrite};
use passmill_ir::low::{self, *};
use passmill_ir::{direct_parts, given_parts};

pass! {
    /// Fills one row for all of a query's callbacks.
    pub fn refill_rows: low, optional {
        before Function(name, doc, access, effect, params, output @ Yields(ty), body) if can_refill(ty) => {
            let row = fresh("row");
            let refilled = rewrite!(body, low {
                before ForRange(..) | ForEach(..) | While(..) => refill(this, var(row, ty)),
            });
            (refilled != body).then(|| function(name, doc, access, effect, params, output, declare(row, zero(ty), refilled)))
        }
        before Item(_) => this,
    }
}

/// A client's own type need not have a default, or be assignable.
fn can_refill(ty: Type) -> bool {
    exists!(ty, low { StringType => true }) && !exists!(ty, low { NativeType(_) => true })
}

fn refill(stmt: Stmt, row: Expr) -> Stmt {
    rewrite!(stmt, low {
        Yield(value) => {
            let fills = direct_parts(row)?.into_iter().zip(given_parts(value)?).map(|(place, part)| assign(place, part));
            Some(block(fills.chain([yield_(row)])))
        }
    })
}
