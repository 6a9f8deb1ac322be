//! Takes handles whose `val` a client made, so that a Set in it may have repeats, and a Map a key in several pairs.
//! Leaves each read without them, unless it only searches, and each write of a kind that they could outlast.
//!
//! ```text
//! len h.val.tags           =>   len Distinct(Set, h.val.tags)
//! h.val.tags.remove(t);    =>   h.val.tags = Distinct(Set, h.val.tags); h.val.tags.remove(t);
//! ```

use passmill_framework::{List, cases, pass};
use passmill_ir::analysis::root_of;
use passmill_ir::desugaring::inlined::{self, *};
use passmill_ir::{Keyword, Mutation, element_type, type_of};

use crate::desugar::build::repeats::{can_repeat, without_repeats};

pass! {
    /// Drops the repeats from the Sets and Maps that are read through handles.
    pub fn distinct_vals: inlined, with is_needed = any_val_can_repeat {
        before Item(_) if !is_needed => this,
        before Member(x, xs) if is_flat(xs) => member(walk.go(x), on_the_way(xs, &|part| walk.go(part))),
        before Prefix(keyword @ (Keyword::Exists | Keyword::Empty), xs) if is_flat(xs) => {
            prefix(keyword, on_the_way(xs, &|part| walk.go(part)))
        }
        before Deref(..) | GetField(..) | GetPart(..) if is_in_val(this) => {
            without_repeats(on_the_way(this, &|part| walk.go(part)), type_of(this))
        }
        before Assign(lvalue, value) => {
            let lvalue = on_the_way(lvalue, &|part| walk.go(part));
            after_cleaning(enclosing_map(lvalue), assign(lvalue, walk.go(value)))
        }
        before Mutate(how, lvalue, value) => {
            let lvalue = on_the_way(lvalue, &|part| walk.go(part));
            let removes = matches!(how, Mutation::Remove | Mutation::RemoveAll);
            after_cleaning(enclosing_map(lvalue).or(removes.then_some(lvalue)), mutate(how, lvalue, value.map(|value| walk.go(value))))
        }
    }
}

fn any_val_can_repeat(program: List<Item>) -> bool {
    program.iter().any(|item| matches!(item.view(), HandleDef(_, val) if can_repeat(val)))
}

fn is_in_val(lvalue: Expr) -> bool {
    cases!(lvalue, inlined {
        GetField(whole, _) | GetPart(whole, _) => is_in_val(whole),
        Deref(..) => true,
        _ => false,
    })
}

fn is_flat(collection: Expr) -> bool {
    is_in_val(collection) && !can_repeat(element_type(type_of(collection)))
}

/// The lvalue, with `read` of its handle and its indexes.
fn on_the_way(lvalue: Expr, read: &dyn Fn(Expr) -> Expr) -> Expr {
    cases!(lvalue, inlined {
        GetField(whole, name) => get_field(on_the_way(whole, read), name),
        GetPart(whole, at) => get_part(on_the_way(whole, read), at),
        Index(whole, at) => index(on_the_way(whole, read), read(at)),
        Deref(handle, ty) => deref(read(handle), ty),
        _ => lvalue,
    })
}

/// The outermost Map that the lvalue lies in.
fn enclosing_map(lvalue: Expr) -> Option<Expr> {
    cases!(lvalue, inlined {
        Index(whole, _) => enclosing_map(whole).or(passmill_ir::is_map(whole).then_some(whole)),
        GetField(whole, _) | GetPart(whole, _) => enclosing_map(whole),
        _ => None,
    })
}

fn after_cleaning(collection: Option<Expr>, write: Stmt) -> Stmt {
    let is_behind_handle = |lvalue: Expr| matches!(root_of(lvalue).map(Expr::view), Some(Deref(..)));
    let unclean = collection.filter(|it| is_behind_handle(*it) && can_repeat(type_of(*it)));
    block(unclean.map(|it| assign(it, without_repeats(it, type_of(it)))).into_iter().chain([write]))
}
