//! Where an op makes a Map's entry of what it has read from that entry, this says so. Later passes then see which
//! fields stay as they are, and which collections only gain or lose an element.
//!
//! `let u = m[k]; m[k] = {u with n : 1};` becomes `let u = m[k]; m[k] = {n : 1, name : m[k].name};`.

use itertools::Itertools;
use passmill_framework::{any_free, exists, pass, rewrite};
use passmill_ir::given_parts;
use passmill_ir::viewed::{self, *};

use super::drop_unused_values::without_unused;
use super::map_forms::{as_write, value_at, write_at};
use crate::analysis::facts::{Facts, with_facts};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

pass! {
    /// Has a write to a Map's entry read the fields that it keeps from that entry.
    pub fn kept_fields: viewed, optional {
        before Stmt(body) => match exists!(body, viewed { Bind(..) => as_write(this).is_some() }) {
            true => without_unused(with_facts(body, &Facts::default(), &with_kept)),
            false => body,
        },
    }
}

fn with_kept(write: Stmt, facts: &Facts) -> Option<Stmt> {
    let (map, key, new) = as_write(write).filter(|(_, key, _)| !has_loop(facts.spelled_out(*key)))?;
    let fields =
        leaves(value_at(map, key)).into_iter().map(|old| (facts.spelled_out(old), old)).collect_vec();
    let of_the_entry = |part: Expr| {
        rewrite!(part, viewed {
            before Var(..) | GetField(..) | GetPart(..) if !has_loop(this) && !any_free(this, |name| env.binds(name)) => {
                let source = facts.spelled_out(this);
                fields.iter().find(|(own, _)| *own == source).map(|(_, old)| *old)
            }
        })
    };
    let kept = leaves(new).into_iter().map(of_the_entry).collect_vec();
    // To take apart what a search gives would repeat it.
    (kept != leaves(new) && (given_parts(new).is_some() || parts(new).is_none() || !has_loop(new))).then(
        || {
            fired("kept-field");
            write_at(map, key, assemble(new, &mut kept.into_iter()))
        },
    )
}
