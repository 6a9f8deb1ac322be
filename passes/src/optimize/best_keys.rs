//! Has the best of a Map's entries found by its key, so that their order holds no copy of their other fields, and
//! need not follow the writes to those.
//!
//! `argmin {e -> e.1.used} m` becomes `let {k = argmin {k -> m[k].used} keys} in (k, m[k])`.

use std::cell::RefCell;

use passmill_framework::{Name, exists, freshen, pass, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{End, type_of};

use super::map_forms::{as_removal, field_read, remove_at, value_at};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::write_summary::WriteSummary;

/// What it costs to hold a String, say, beside a number.
const HEAVY: usize = 8;

pass! {
    /// Has the best of a Map's entries found by its key.
    pub fn best_keys: viewed, with ref summary = WriteSummary::of, optional {
        // A view can follow the best for each of its rows, but not a lookup of that as well.
        let rows: RefCell<Vec<Name>> = RefCell::default();
        // A removal has its key twice, and is known by that.
        before Delete(..) if let Some((map, key)) = as_removal(this) && exists!(key, viewed { Best(..) => true }) => {
            remove_at(map, walk.go(key))
        }
        before For(name, source, rest) => {
            let source = walk.go(source);
            rows.borrow_mut().push(name);
            let rest = walk.go(rest);
            rows.borrow_mut().pop();
            for_(name, source, rest)
        }
        before GetField(..) | GetPart(..) | Best(..)
            if let (whole, read) = field_read(this) && let Best(end, pairs) = whole.view() && !mentions(whole, &rows.borrow()) =>
        {
            by_key(end, pairs, &read, summary)
        }
    }
}

/// What `read` takes of the best value. Whatever that is, a tie goes to the same entry.
fn by_key(end: End, pairs: Rows, read: &dyn Fn(Expr) -> Expr, summary: &WriteSummary) -> Option<Expr> {
    let nest = LoopNest::of(pairs);
    let ([entries], pair) = (&nest.sources[..], nest.head()?) else { return None };
    let (key, [order, value]) = (get_part(entries.variable(), 0), [0, 1].map(|at| get_part(pair, at)));
    let weight = |whole: Expr| -> usize {
        let is_heavy =
            |part: Expr| !can_rank(type_of(part)) || exists!(type_of(part), viewed { StringType => true });
        let carried = leaves(whole).into_iter().filter(|part| !leaves(order).contains(part));
        carried.map(|part| if is_heavy(part) { HEAVY } else { 1 }).sum()
    };
    let applies = summary.is_map(entries.collection) && can_rank(type_of(key)) && !nest.has_extern();
    (applies && weight(value) > weight(key)).then(|| fired("best-key"))?;

    let (name, best_key) = variable("key", type_of(key));
    let entry = make_tuple([best_key, value_at(entries.collection, best_key)]);
    let found = substitute(read(value), entries.name, entry);
    let any = viewed::exists(nest.giving(int(1)).rows());
    let found = if found == best_key { found } else { cond(any, found, zero(type_of(found))) };
    Some(freshen(let_(name, best(end, nest.giving(make_tuple([order, key])).rows()), found)))
}
