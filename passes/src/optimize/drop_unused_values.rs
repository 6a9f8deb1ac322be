//! Drops the names that nothing reads or that only repeat another, and the fields of a named value that nothing reads.
//!
//! `let old = first(for x in xs yield x); f(old.n)` becomes `let old = first(for x in xs yield x.n); f(old)`.

use itertools::Itertools;
use passmill_framework::{Name, cases, exists, fresh, pass, rewrite, substitute, uses};
use passmill_ir::analysis::{fields_read, overlap, reads, writes};
use passmill_ir::viewed::{self, *};
use passmill_ir::{build, direct_parts, given_parts, indexed, type_of};

use super::map_forms::as_write;
use crate::analysis::terms::{has_extern, is_plain, leaves, pack};

pass! {
    /// Drops the names and the fields that nothing needs.
    pub fn drop_unused_values: indexed, optional {
        before Stmt(body) => indexed::of(without_unused(viewed::of(body))),
    }
}

pub fn without_unused(stmt: Stmt) -> Stmt {
    rewrite!(stmt, viewed {
        // Opaque text is called as the spec says, and a write to a Map keeps its form.
        Bind(name, value, body) if !has_extern(value) && as_write(this).is_none() => match value.view() {
            _ if uses(body, name) == 0 => Some(body),
            Var(..) => (!overlap(&reads(value), &writes(body))).then(|| substitute(body, name, value)),
            _ => narrowed(name, value, body),
        },
        // A row that is put together from a group's member is only taken apart again.
        ForEach(name, Collect(_, For(member, group @ Members(..), One(row))), body) => {
            let is_made = given_parts(row).is_some() && leaves(row).into_iter().all(is_plain);
            let is_taken_apart = fields_read(name, body).is_some();
            (is_made && is_taken_apart && uses(body, member) == 0 && !overlap(&reads(row), &writes(body)))
                .then(|| for_each(member, group, substitute(body, name, row)))
        }
    })
}

fn narrowed(name: Name, value: Expr, body: Stmt) -> Option<Stmt> {
    let variable = var(name, type_of(value));
    let fields = direct_parts(variable).filter(|_| exists!(value, viewed { Rows(_) => true }))?;
    let read = fields_read(name, body)?;
    let kept = (0..fields.len()).filter(|at| read.contains(at)).collect_vec();
    (kept.len() < fields.len()).then_some(())?;
    let kept_of = |parts: Vec<Expr>| pack(&kept.iter().map(|at| parts[*at]).collect_vec());
    let narrow = cases!(value, viewed {
        First(For(row, source, One(found))) => first(for_(row, source, one(kept_of(direct_parts(found)?)))),
        _ => kept_of(given_parts(value)?),
    });
    let own = fresh(name.as_str());
    let part = |(at, field): (usize, &Expr)| match kept.iter().position(|own| *own == at) {
        Some(_) if kept.len() == 1 => var(own, type_of(narrow)),
        Some(position) => get_part(var(own, type_of(narrow)), position as u32),
        None => zero(type_of(*field)),
    };
    Some(bind(
        own,
        narrow,
        substitute(body, name, build::assemble(variable, fields.iter().enumerate().map(part))),
    ))
}
