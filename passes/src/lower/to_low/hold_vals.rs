//! Takes methods that often read through a handle which they are given, and leaves its `val` in a variable,
//! so that an interpreter tests for null and follows the handle once, and again only after a write.
//!
//! ```text
//! op f(j) { a = j.val.x; j.val.y = 0; b = j.val.x }
//!     =>   op f(j) { var held = j.val; a = held.x; if j != null { held = { x : held.x, y : 0 }; j.val = held }; b = held.x }
//! ```

use itertools::Itertools;
use passmill_framework::{collect, exists, fresh, pass, rewrite};
use passmill_ir::analysis::{overlap, paths_of};
use passmill_ir::build::{Operand, declaring, provided, whole_write, with_body};
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::{Access, BinOp, type_of};

use crate::analysis::aliasing::{Referents, Writers, writers};

/// With fewer reads, the variable saves nothing.
const OFTEN: usize = 3;

pass! {
    /// Reads the `val` of a handle argument once.
    pub fn hold_vals: scalar_ops, with ref writers = writers, optional {
        before Function { access: Access::Public, params, body, .. } => {
            with_body(this, params.iter().fold(body, |body, given| hold_val(given, body, writers).unwrap_or(body)))
        }
    }
}

fn hold_val(given: Param, body: Stmt, writers: &Writers) -> Option<Stmt> {
    let Param(name, ty) = given.view();
    let handle = var(name, ty);
    let reads = collect!(body, scalar_ops { Deref(through, _) if through == handle => this });
    let val = *reads.get(OFTEN - 1)?;
    let paths = paths_of(val);
    // A collection changes in place, and so would be copied.
    let is_plain = !exists!(type_of(val), scalar_ops { CollectionType(..) => true });
    let is_hidden = exists!(body, scalar_ops { Var(..) => this == handle && env.binds(name) });
    let referents = Referents { paths: &paths, writers };
    (is_plain && !is_hidden && !referents.changed_by_calls(body)).then_some(())?;

    Some(declaring(fresh(&format!("{}_val", name.as_str())), val, |held| {
        let body = rewrite!(body, scalar_ops {
            before Deref(..) if this == val => held,
            before Assign(lvalue, value) if overlap(&paths_of(lvalue), &paths) => {
                let (whole, value) = whole_write(lvalue, value);
                let value = walk.go(value);
                match whole == val {
                    true => provided(handle.op(BinOp::Ne, zero(ty)), block([assign(held, value), assign(val, held)])),
                    false => block([assign(whole, value), assign(held, val)]),
                }
            }
        });
        if exists!(body, scalar_ops { Assign(lvalue, _) => lvalue == held }) {
            body
        } else {
            hold_fields(held, body)
        }
    }))
}

/// Names the fields of an unchanging record that are often read.
fn hold_fields(record: Expr, body: Stmt) -> Stmt {
    let reads = collect!(body, scalar_ops { GetField(whole, field) if whole == record => (field, this) });
    let counts = reads.iter().counts();
    let often = reads.iter().unique().filter(|read| counts[read] >= OFTEN);
    let named = often.map(|&(field, read)| (fresh(field.as_str()), read)).collect_vec();
    let body = rewrite!(body, scalar_ops {
        before GetField(..) => named.iter().find(|(_, read)| *read == this).map(|&(name, _)| var(name, type_of(this))),
    });
    named.iter().rfold(body, |body, &(name, read)| bind(name, read, body))
}
