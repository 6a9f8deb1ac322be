//! A query that yields does at the call what precedes its first item, and leaves the rest to an inner generator.
//! So it takes its arguments and fails its assumptions at once, as any other method does.

use passmill_framework::{cases, collect, exists};
use passmill_ir::Misuse;
use passmill_ir::low::{self, *};

use crate::emitter::Emitter;

/// The body, with a `Label` around the part that waits.
pub fn deferring(body: Stmt) -> Stmt {
    // An op may come between the call and the first item.
    let guard = collect!(body, low { If(_, Refuse(Misuse::ChangedInCallback), _) => this }).pop();
    split(body, block(guard))
}

fn split(stmt: Stmt, guard: Stmt) -> Stmt {
    let suspends = |stmt: &Stmt| exists!(*stmt, low { Yield(_) | Return(_) => true });
    let waiting = |rest| label("walk".into(), [], block([guard, rest]), jump("walk".into(), []));
    cases!(stmt, low {
        Bind(name, value, scope) => bind(name, value, split(scope, guard)),
        Declare(name, value, scope) => match split(scope, guard) {
            scope if exists!(scope, low { Label(_, _, walk, _) => exists!(walk, low { Assign(Var(own, _), _) => own == name }) }) => waiting(stmt),
            scope => declare(name, value, scope),
        },
        Block([first, rest @ ..]) if !suspends(&first) => block([first, split(block(rest), guard)]),
        _ if !suspends(&stmt) => block([stmt, waiting(block([]))]),
        _ => waiting(stmt),
    })
}

/// Writes that `Label`.
pub fn write(e: &mut Emitter, walk: Stmt, result: &str) {
    let name = e.locals.claim("walk");
    e.page.gap();
    e.line(format_args!("def {name}() -> {result}:"));
    e.nested(|e| {
        e.stmt(walk);
        if !exists!(walk, low { Yield(_) => true }) {
            e.line("yield from ()");
        }
    });
    e.page.gap();
    e.line(format_args!("return {name}()"));
}
