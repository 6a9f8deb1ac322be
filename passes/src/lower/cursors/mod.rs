//! Takes public functions that yield, and adds to each a cursor, a function that starts it and one that advances it.
//! A back end wraps these as its own iterator.
//!
//! ```text
//! fn onShelf(k) yields Book { let slot = find(k); for at in 0..size(slot) { yield member(slot, at) } }
//!     =>   fn start(c, k) { c.slot = find(k); c.at = 0; c.end = size(c.slot) }
//!          fn advance(c) { if c.at < c.end { let at = c.at; c.at = at + 1; c.item = member(c.slot, at); return true } return false }
//! ```

mod resume;
mod save;

use passmill_framework::{List, Name, collect, exists, freshen, pass, rewrite, substitute_all, uses};
use passmill_ir::analysis::{Root, is_lvalue, paths_of};
use passmill_ir::build::*;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp, BitOp, Capabilities, Cursor, Effect, type_of};

use super::helpers::{Helpers, helped};
use super::last_uses::with_moves;
use super::to_low::copy_by_levels;
use super::type_names::aliases;
use crate::analysis::aliasing::is_shared;
use save::{Fields, yields};

// It follows the scheduler, so that what a loop does not depend on is computed once for the walk.
pass! {
    /// Adds a cursor to each query that yields, and has the driver use it for every other call.
    pub fn derive_cursors(target: Capabilities): low, with ref aliases = aliases, sharing {
        before Function { access: Access::Public, output: Yields(element), .. }
            if let Function(name, _, _, _, params, _, body) = freshen(this).view() => {
            let fields = Fields::new(Cursor { query: name }, target);
            let (items, helpers): (_, Vec<Item>) = helped(aliases, |helpers| derive(&fields, params, element, body, helpers));
            [vec![this], helpers, items].concat()
        }
        before Function { access: Access::Driver, body, .. } => with_body(this, alternating(body)),
    }
}

fn derive(
    fields: &Fields,
    params: List<Param>,
    element: Type,
    body: Stmt,
    helpers: &Helpers<Item>,
) -> Vec<Item> {
    let Fields { cursor, target, .. } = *fields;
    let body = statements(fields.save(body));
    let suspends = |stmt: &Stmt| yields(*stmt) || exists!(*stmt, low { Return(_) => true });
    let (opening, rest) = body.split_at(body.iter().position(suspends).unwrap_or(body.len()));
    let (opening, rest) = (block(opening.iter().copied()), block(rest.iter().copied()));

    // Without owners, a field may come to refer to any collection that the opening reads.
    let is_kept = |name, ty| {
        uses(rest, name) > 0 || !target.ownership && is_shared(ty, target) && uses(opening, name) > 0
    };
    let kept = params.iter().map(Param::view).filter(|&Param(name, ty)| is_kept(name, ty));
    let kept: Vec<_> = kept.map(|Param(name, ty)| (name, fields.add(name.as_str(), ty))).collect();
    let copies =
        kept.iter().map(|&(name, field)| assign(field, copy(var(name, type_of(field)), target, helpers)));
    let start = block(copies.chain([substitute_all(opening, kept.clone())]));

    let (rest, item) = (substitute_all(rest, kept), field_of(fields.receiver(), cursor.item(), element));
    let advance = resume::advance(start, rest, fields, &|value| assign(item, handed(value, rest, fields)));
    let advance = if target.ownership { with_moves(advance, [], target) } else { advance };

    let method = |name, params: Vec<Param>, output, body| {
        let params = [fields.parameter()].into_iter().chain(params);
        function(name, "".into(), Access::Cursor, Effect::Reads, params, output, body)
    };
    let doc = format!("How far a walk of `{}` has come.", cursor.query.as_str());
    let declared = fields.all().into_iter().chain([(cursor.item(), element)]);
    let mut items = vec![container(cursor.container(), doc.as_str().into())];
    items.extend(declared.map(|(name, ty)| container_field(name, cursor.container(), "".into(), ty)));
    items.push(method(cursor.start(), params.to_vec(), no_output(), start));
    items.push(method(cursor.advance(), Vec::new(), returns(bool_type()), advance));
    items
}

/// An argument, as a value that outlives the call and that the client cannot change.
fn copy(argument: Expr, target: Capabilities, helpers: &Helpers<Item>) -> Expr {
    match argument {
        _ if target.immutable_values || !is_shared(type_of(argument), target) => argument,
        _ if target.ownership => duplicate(argument),
        _ => copy_by_levels("keep", argument, helpers),
    }
}

/// What was lent to a callback, as a value that the cursor can hold. Under a borrow checker it can hold a reference.
fn handed(item: Expr, body: Stmt, fields: &Fields) -> Expr {
    let target = fields.target;
    let is_lent = target.ownership && is_shared(type_of(item), target) && !paths_of(item).is_empty();
    if is_lent && !(target.borrow_checker && outlives_the_walk(item, body, fields)) {
        duplicate(item)
    } else {
        item
    }
}

fn outlives_the_walk(value: Expr, body: Stmt, fields: &Fields) -> bool {
    let referent =
        |variable: Name| collect!(body, low { Bind(name, value, _) if name == variable => value }).pop();
    is_lvalue(value)
        && paths_of(value).iter().all(|path| match path.root {
            Root::Local(name) => referent(name).is_some_and(|value| outlives_the_walk(value, body, fields)),
            Root::Member(name) => fields.all().iter().all(|&(field, _)| field != name),
            Root::Val(_) | Root::Column(..) => true,
        })
}

/// In the driver's loop over the calls, the odd rounds receive from a cursor.
fn alternating(body: Stmt) -> Stmt {
    rewrite!(body, low {
        before ForRange(round, from, to, calls) => {
            let is_even = bits(BitOp::And, var(round, int_type()), int(1)).op(BinOp::Eq, int(0));
            for_range(round, from, to, rewrite!(calls, low {
                Receive(object, query, arguments, each, body) => {
                    if_(is_even, this, receive(object, Cursor { query }.start(), arguments, each, body))
                }
            }))
        }
    })
}
