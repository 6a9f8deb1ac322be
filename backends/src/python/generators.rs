//! A query that yields does at the call what precedes its first item, and leaves the rest to a private generator.
//! So it takes its arguments and fails its assumptions at once, as any other method does.

use itertools::Itertools;
use passmill_framework::{cases, collect, exists};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Misuse};

use super::module;
use crate::emitter::{Definition, Emitter};

/// Writes the query, which ends in a `Jump` to its generator, and after `between` that generator.
pub fn write(e: &mut Emitter, query: Definition, name: &str, between: impl FnOnce()) {
    // No other name starts with two underscores.
    let (own_name, opened) = (format!("__{name}_items"), e.locals.open());
    // An op may come between the call and the first item.
    let guard = collect!(query.body, low { If(_, Refuse(Misuse::ChangedInCallback), _) => this }).pop();
    let mut generator = Definition { doc: "".into(), access: Access::Cursor, ..query };
    let body = before_items(query.body, &mut |rest| {
        generator.body = block(guard.into_iter().chain([rest]));
        let free = collect!(generator.body, low { Var(name, ty) if !env.binds(name) => (name, ty) });
        generator.params = free.iter().unique().map(|&(name, ty)| param(name, ty)).collect();
        jump(own_name.as_str().into(), free.iter().unique().map(|&(name, ty)| var(name, ty)))
    });
    module::function(e, Definition { body, ..query }, name);
    e.locals.close(opened);
    e.page.gap();
    between();
    module::function(e, generator, &own_name);
    if !exists!(generator.body, low { Yield(_) => true }) {
        e.nested(|e| e.line("yield from ()"));
    }
}

fn before_items(stmt: Stmt, defer: &mut dyn FnMut(Stmt) -> Stmt) -> Stmt {
    let suspends = |stmt: Stmt| exists!(stmt, low { Yield(_) | Return(_) => true });
    cases!(stmt, low {
        Bind(name, value, scope) => bind(name, value, before_items(scope, defer)),
        Declare(name, value, scope) => declare(name, value, before_items(scope, defer)),
        Block([first, rest @ ..]) if !suspends(first) => block([first, before_items(block(rest), defer)]),
        _ if !suspends(stmt) => block([stmt, defer(block([]))]),
        _ => defer(stmt),
    })
}
