//! Takes reads through a chain of handles, and leaves a call for each link, which tests for null just once.
//!
//! ```text
//! p.val.team.val.site.val.city   =>   cityOfSite(siteOfTeam(teamOfPerson(p)))
//! ```

use passmill_framework::{exists, pass, rewrite};
use passmill_ir::loops::{self, *};
use passmill_ir::type_of;

use crate::lower::helpers::{Helpers, with_helpers};
use crate::lower::type_names::aliases;

pass! {
    /// Reads each link of a chain of handles by a call.
    pub fn name_handle_chains: loops, with aliases = aliases, sharing, optional {
        before Function { body, .. } if exists!(body, loops { Deref(handle, _) => last_link(handle).is_some() }) => {
            with_helpers(this, &aliases, |helpers| rewrite!(body, loops {
                before Assign(place, value) => assign(place, walk.go(value)),
                before Deref(..) | GetField(..) | GetPart(..) if is_chain(this) => by_calls(this, helpers),
            }))
        }
    }
}

fn is_chain(path: Expr) -> bool {
    last_link(path).is_some_and(|(handle, _)| last_link(handle).is_some())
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
fn by_calls(path: Expr, helpers: &Helpers) -> Expr {
    let Some((handle, fields)) = last_link(path) else { return path };
    let through = |other: Expr| rewrite!(path, loops { before Deref(_, ty) => deref(other, ty) });
    let earlier = by_calls(handle, helpers);
    let is_light = matches!(
        type_of(path).view(),
        BoolType | IntType | LongType | FloatType | EnumType(_) | HandleType(_)
    );
    if !is_light || fields.is_empty() {
        return through(earlier);
    }
    let verb = fields.join(".") + "Of";
    helpers.call((&verb, &[type_of(handle)]), [("handle", earlier)], type_of(path), |[handle]| {
        return_(Some(through(handle)))
    })
}
