//! Makes one write of those in a row to one entry of a Map, so that its views move the entry once.
//!
//! `m[k].x += dx; m[k].y += dy;` becomes `m[k] = { m[k] with x : m[k].x + dx, y : m[k].y + dy };`.

use itertools::Itertools;
use passmill_framework::{exists, freshen, pass, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{given_parts, type_of};

use super::map_forms::{as_write, with_old, write_at};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// A field that a later write reads twice is copied, so a chain of those would double.
const LARGEST: usize = 1000;

pass! {
    /// Makes one write of those in a row to one entry of a Map.
    pub fn merge_writes: viewed, optional {
        Block(stmts) => {
            let writes = stmts.iter().coalesce(|first, second| merged(first, second).ok_or((first, second))).collect_vec();
            (writes.len() < stmts.len()).then(|| block(writes))
        }
    }
}

fn merged(first: Stmt, second: Stmt) -> Option<Stmt> {
    let ((map, key, earlier), (same_map, same_key, later)) = (as_write(first)?, as_write(second)?);
    ((map, key) == (same_map, same_key) && given_parts(earlier).is_some()).then_some(())?;
    let (name, old) = variable("old", type_of(earlier));
    let later = with_old(later, map, key, old);
    // Another read of the Map may be of the same entry.
    let reads_map = [key, later].iter().any(|value| exists!(*value, viewed { StateVar(..) => this == map }));
    let both = substitute(later, name, earlier);
    (!reads_map && !has_extern(earlier) && !larger_than(both, LARGEST)).then(|| {
        fired("merge-writes");
        write_at(map, key, freshen(both))
    })
}
