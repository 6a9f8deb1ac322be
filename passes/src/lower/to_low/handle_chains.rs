//! Takes reads through a chain of handles, and leaves a call for each link, which tests for null just once.
//!
//! ```text
//! p.val.team.val.site.val.city   =>   cityOfSite(siteOfTeam(teamOfPerson(p)))
//! ```

use passmill_framework::{Pass, rewrite};
use passmill_ir::loops::{self, *};
use passmill_ir::type_of;

use crate::lower::helpers::{Helpers, pass_with_helpers};

pub fn name_handle_chains() -> Pass<Item, Item> {
    pass_with_helpers(
        "name-handle-chains",
        "Reads each link of a chain of handles by a call.",
        |item, helpers| {
            if !passmill_framework::exists!(item, loops { Deref(handle, _) => last_link(handle).is_some() }) {
                return item;
            }
            rewrite!(item, loops {
                before Assign(place, value) => assign(place, walk.go(value)),
                before Deref(..) | GetField(..) | GetPart(..) => {
                    let (handle, _) = last_link(this)?;
                    last_link(handle).and_then(|_| by_calls(this, helpers))
                }
            })
        },
    )
    .optional()
}

/// The handle that a path last goes through, and the fields after it.
fn last_link(path: Expr) -> Option<(Expr, Vec<String>)> {
    let (whole, field) = match path.view() {
        Deref(handle, _) => return Some((handle, Vec::new())),
        GetField(record, name) => (record, name.as_str().to_owned()),
        GetPart(tuple, at) => (tuple, format!("part{at}")),
        _ => return None,
    };
    let (handle, mut fields) = last_link(whole)?;
    fields.push(field);
    Some((handle, fields))
}

/// Only a value that costs nothing to return is read by a call.
fn by_calls(path: Expr, helpers: &Helpers) -> Option<Expr> {
    let (handle, fields) = last_link(path)?;
    let through = |other: Expr| rewrite!(path, loops { before Deref(_, ty) => deref(other, ty) });
    let earlier = by_calls(handle, helpers).unwrap_or(handle);
    let is_light = matches!(
        type_of(path).view(),
        BoolType | IntType | LongType | FloatType | EnumType(_) | HandleType(_)
    );
    if !is_light || fields.is_empty() {
        return Some(through(earlier));
    }
    let verb = fields.join(".") + "Of";
    Some(helpers.call((&verb, &[type_of(handle)]), [("handle", earlier)], type_of(path), |[handle]| {
        return_(Some(through(handle)))
    }))
}
