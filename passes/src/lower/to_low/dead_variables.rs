//! Takes variables that nothing reads, which targets warn about, and leaves only the effects of their values.
//!
//! ```text
//! var done = false; for x in xs { .. done = true; break }   =>   for x in xs { .. break }
//! ```

use passmill_framework::{Branch, Name, Pass, exists, rewrite};
use passmill_ir::low::{self, *};

pub fn drop_dead_variables() -> Pass<Item, Item> {
    Pass::each_item(
        "drop-dead-variables",
        "Removes the variables that nothing reads.",
        without_dead_variables,
    )
}

pub fn without_dead_variables(mut item: Item) -> Item {
    loop {
        let next = rewrite!(item, low {
            Bind(name, value, scope) | Declare(name, value, scope) if !is_read(name, scope) => {
                block([effects(value), without_writes(scope, name, var(name, passmill_ir::type_of(value)))])
            }
        });
        if std::mem::replace(&mut item, next) == next {
            return item;
        }
    }
}

/// A variable that hides this one counts as it, which only keeps more.
fn is_read(name: Name, scope: Stmt) -> bool {
    exists!(scope, low {
        stop Assign(place, value) if let Var(..) = place.view() => mentions(value, name),
        Var(used, _) => used == name,
    })
}

fn mentions(code: impl Branch<Lang = Lang>, name: Name) -> bool {
    exists!(code, low { Var(used, _) => used == name })
}

fn without_writes(scope: Stmt, name: Name, variable: Expr) -> Stmt {
    rewrite!(scope, low { Assign(place, _) if place == variable && !env.binds(name) => block([]) })
}

/// A call stays, since it may write.
fn effects(value: Expr) -> Stmt {
    match value.view() {
        Invoke(..) | CallMethod(..) | ReadLong => perform(value),
        _ => block([]),
    }
}
