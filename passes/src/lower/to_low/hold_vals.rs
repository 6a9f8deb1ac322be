//! Takes methods that often read through a handle which they are given, and leaves its `val` in a variable,
//! so that an interpreter tests for null and follows the handle once, and again only after a write.
//!
//! ```text
//! op f(j) { a = j.val.x; j.val.y = 0; b = j.val.x }
//!     =>   op f(j) { var held = j.val; a = held.x; j.val = { x : held.x, y : 0 }; held = j.val; b = held.x }
//! ```

use itertools::Itertools;
use passmill_framework::{List, Pass, collect, exists, fresh, rewrite};
use passmill_ir::loops::{self, *};
use passmill_ir::{Access, any, type_of};

use super::aliasing::{Referents, outline};
use super::rebuild_records::replace;
use crate::lower::build::{declaring, narrow};
use crate::lower::footprint::{overlap, places};

/// With fewer reads, the variable saves nothing.
const OFTEN: usize = 3;

pub fn hold_vals() -> Pass<Item, Item> {
    let summarize = |program: List<Item>| narrow::<List<Item>>(outline(any::of(program)));
    let run = |item: Item, outline: List<Item>| {
        Ok([rewrite!(item, loops {
            before Function(name, doc, Access::Public, effect, params, output, body) => {
                let handles = params.iter().map(Param::view).map(|Param(name, ty)| var(name, ty));
                let body = handles.fold(body, |body, handle| hold(handle, body, outline).unwrap_or(body));
                function(name, doc, Access::Public, effect, params, output, body)
            }
        })])
    };
    Pass::with_context("hold-vals", "Reads the `val` of a handle argument once.", summarize, run).optional()
}

fn hold(handle: Expr, body: Stmt, outline: List<Item>) -> Option<Stmt> {
    let Var(name, _) = handle.view() else { return None };
    let reads = collect!(body, loops { Deref(through, _) if through == handle => this });
    let val = *reads.get(OFTEN - 1)?;
    let paths = places(any::of(val));
    // A collection changes in place, and so would be copied.
    let is_plain = !exists!(type_of(val), loops { CollectionType(..) => true });
    let is_hidden = exists!(body, loops { Var(..) => this == handle && env.binds(name) });
    let referents = Referents { paths: &paths, outline: any::of(outline) };
    (is_plain && !is_hidden && !referents.changed_by_calls(any::of(body))).then_some(())?;

    Some(declaring(fresh(&format!("{}_val", name.as_str())), val, |held| {
        let body = rewrite!(body, loops {
            before Deref(..) if this == val => held,
            before Assign(place, value) if overlap(&places(any::of(place)), &paths) => {
                let Assign(whole, value) = narrow::<Stmt>(replace(narrow(place), narrow(value))).view() else { return None };
                Some(block([assign(whole, walk.go(value)), assign(held, val)]))
            }
        });
        if exists!(body, loops { Assign(place, _) => place == held }) {
            body
        } else {
            hold_fields(held, body)
        }
    }))
}

/// Names the fields of an unchanging record that are often read.
fn hold_fields(record: Expr, body: Stmt) -> Stmt {
    let reads = collect!(body, loops { GetField(whole, field) if whole == record => (field, this) });
    let counts = reads.iter().counts();
    let often = reads.iter().unique().filter(|read| counts[read] >= OFTEN);
    let named = often.map(|&(field, read)| (fresh(field.as_str()), read)).collect_vec();
    let body = rewrite!(body, loops {
        before GetField(..) => named.iter().find(|(_, read)| *read == this).map(|&(name, _)| var(name, type_of(this))),
    });
    named.iter().rfold(body, |body, &(name, read)| bind(name, read, body))
}
