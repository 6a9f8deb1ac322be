//! Takes labelled exits, and leaves returns where only a return follows, and otherwise breaks and flags.
//!
//! ```text
//! done: { for x in xs { if p { found = true; exit done } } } return found
//!     =>   for x in xs { if p { return true } } return found
//! ```

use passmill_framework::{Name, Pass, collect, exists, fresh, rewrite, substitute};
use passmill_ir::loops::{self, *};
use passmill_ir::{any, low};

use crate::lower::build::*;
use crate::lower::footprint::targets;

pub fn remove_labels() -> Pass<Item, low::Item> {
    Pass::each_item("remove-labels", "Turns labelled exits into returns, breaks and flags.", |item: Item| {
        if !exists!(item, loops { Labelled(..) => true }) {
            return low::of(item);
        }
        let returning =
            rewrite!(item, loops { Declare(name, start, scope) => return_early(name, start, scope) });
        low::of(rewrite!(returning, loops {
            before Declare(name, start, scope) if start == bool(false) => {
                let (label, body, rest) = leading_label(scope)?;
                let flag = var(name, bool_type());
                let body = raised_by_exits(flag, label, body).then(|| walk.go(body))?;
                Some(declare(name, start, block([Exits { label, flag, raised: true }.leave(body, false), walk.go(rest)])))
            }
            Labelled(label, body) => declaring(fresh(label.as_str()), bool(false), |flag| {
                Exits { label, flag, raised: false }.leave(body, false)
            }),
        }))
    })
}

/// The label, body and sequel of a statement that starts with a `Labelled`.
fn leading_label(stmt: Stmt) -> Option<(Name, Stmt, Stmt)> {
    let Block(stmts) = stmt.view() else { return None };
    let Labelled(label, body) = stmts.get(0)?.view() else { return None };
    Some((label, body, block(stmts.iter().skip(1))))
}

/// What the statements before an exit to `label` assign to `variable`, and those statements without it.
fn assigned_on_exit(stmts: &[Stmt], variable: Expr, label: Name) -> Option<(Vec<Stmt>, Expr)> {
    let [before @ .., assignment, last] = stmts else { return None };
    let Assign(place, value) = assignment.view() else { return None };
    (place == variable && *last == exit(label)).then(|| (before.to_vec(), value))
}

/// A search whose result is all that the function has left to use needs no variable.
fn return_early(name: Name, start: Expr, scope: Stmt) -> Option<Stmt> {
    let (label, body, rest) = leading_label(scope)?;
    let variable = var(name, passmill_ir::type_of(start));
    let Return(Some(result)) = rest.view() else { return None };
    let is_search = result == variable || result == not(variable);
    let give = |value| substitute(rest, name, value);
    let body = is_search.then(|| {
        rewrite!(body, loops {
            Block(stmts) => {
                let (before, value) = assigned_on_exit(&stmts.to_vec(), variable, label)?;
                Some(block(before.into_iter().chain([give(value)])))
            }
        })
    })?;
    let is_done = passmill_framework::uses(body, name) == 0 && !exits(body, label);
    (is_done && start == zero(passmill_ir::type_of(start))).then(|| block([body, give(start)]))
}

/// Whether `flag` is set at each exit, and nowhere else.
fn raised_by_exits(flag: Expr, label: Name, body: Stmt) -> bool {
    let count = |found: Vec<bool>| found.into_iter().filter(|&is| is).count();
    let raising = count(collect!(body, loops {
        Block(stmts) => assigned_on_exit(&stmts.to_vec(), flag, label).is_some_and(|(_, value)| value == bool(true)),
    }));
    let assignments = targets(any::of(body)).into_iter().filter(|&place| place == any::of(flag)).count();
    raising == assignments && raising == count(collect!(body, loops { Exit(to) => to == label }))
}

fn exits(stmt: Stmt, label: Name) -> bool {
    exists!(stmt, loops { Exit(to) => to == label })
}

struct Exits {
    label: Name,
    flag: Expr,
    /// Whether the code sets the flag already.
    raised: bool,
}

impl Exits {
    fn leave(&self, stmt: Stmt, in_loop: bool) -> Stmt {
        let stop = if in_loop { break_() } else { block([]) };
        let then_stop = |inner| block([inner, provided(self.flag, stop)]);
        rewrite!(stmt, loops {
            before Stmt(other) if !exits(other, self.label) => other,
            before Exit(to) if to == self.label => match self.raised {
                true => stop,
                false => block([assign(self.flag, bool(true)), stop]),
            },
            before ForEach(name, source, body) if exits(body, self.label) => then_stop(for_each(name, source, self.leave(body, true))),
            before ForRange(name, from, to, body) if exits(body, self.label) => then_stop(for_range(name, from, to, self.leave(body, true))),
            before While(test, body) if exits(body, self.label) => then_stop(while_(test, self.leave(body, true))),
            // Outside a loop there is nothing to break from, so what follows an exit is skipped.
            before Block(stmts) if !in_loop => stmts.iter().rfold(block([]), |rest, first| {
                let rest = if exits(first, self.label) { provided(not(self.flag), rest) } else { rest };
                block([walk.go(first), rest])
            }),
        })
    }
}
