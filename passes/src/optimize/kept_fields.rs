//! Where an op writes back a field that it has read from the same entry of a Map, this says so. Later passes then see
//! that the field stays as it is.
//!
//! `let u = m[k]; m[k] = {u with n : 1};` becomes `let u = m[k]; m[k] = {n : 1, name : m[k].name};`.

use itertools::Itertools;
use passmill_framework::{exists, pass};
use passmill_ir::viewed::{self, *};

use super::map_forms::{as_write, value_at, write_at};
use crate::analysis::facts::{Facts, with_facts};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

pass! {
    /// Has a write to a Map's entry read the fields that it keeps from that entry.
    pub fn kept_fields: viewed, optional {
        before Stmt(body) => match exists!(body, viewed { Bind(..) => as_write(this).is_some() }) {
            true => with_facts(body, &Facts::default(), &with_kept),
            false => body,
        },
    }
}

fn with_kept(write: Stmt, facts: &Facts) -> Option<Stmt> {
    let (map, key, new) = as_write(write).filter(|(_, key, _)| !has_loop(facts.spelled_out(*key)))?;
    let is_kept = |new: Expr, old: Expr| !has_loop(new) && facts.spelled_out(new) == facts.spelled_out(old);
    let fields = leaves(new).into_iter().zip(leaves(value_at(map, key)));
    let kept = fields.map(|(new, old)| if is_kept(new, old) { old } else { new }).collect_vec();
    (kept != leaves(new)).then(|| {
        fired("kept-field");
        write_at(map, key, assemble(new, &mut kept.into_iter()))
    })
}
