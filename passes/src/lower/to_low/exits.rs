//! Takes labelled exits, and leaves returns where only a return follows, and otherwise breaks and flags.
//!
//! ```text
//! done: { for x in xs { if p { found = true; exit done } } } return found
//!     =>   for x in xs { if p { return true } } return found
//! ```

use passmill_framework::{Diagnostic, Name, collect, exists, fresh, pass, rewrite, substitute, uses};
use passmill_ir::analysis::{Root, writes};
use passmill_ir::build::*;
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::{low, type_of};

pass! {
    /// Turns labelled exits into returns, breaks and flags.
    pub fn remove_labels: scalar_ops -> low {
        before Function { body, .. } if exists!(body, scalar_ops { Labelled(..) => true }) => {
            walk.go(with_body(this, with_flags(with_returns(body))))
        }
        Labelled(_, body) => body,
        Exit(label) => Err(Diagnostic::new(format!("an `Exit` is outside its label `{label}`"))),
    }
}

fn with_returns(body: Stmt) -> Stmt {
    rewrite!(body, scalar_ops {
        Declare(name, start, Block([Labelled(label, body), Return(Some(result))])) => {
            return_early((name, start), label, body, result)
        }
    })
}

fn with_flags(body: Stmt) -> Stmt {
    rewrite!(body, scalar_ops {
        before Declare(name, Bool(false), Block([Labelled(label, body), rest @ ..])) if raised_by_exits(name, label, body) => {
            declaring(name, bool(false), |flag| {
                block([Exits { label, flag, raised: true }.leave(walk.go(body), false), walk.go(block(rest))])
            })
        }
        Labelled(label, body) => declaring(fresh(label.as_str()), bool(false), |flag| {
            Exits { label, flag, raised: false }.leave(body, false)
        }),
    })
}

/// A search whose result is all that the function has left to use needs no variable.
fn return_early((name, start): (Name, Expr), label: Name, body: Stmt, result: Expr) -> Option<Stmt> {
    let variable = var(name, type_of(start));
    (start == zero(type_of(start)) && (result == variable || result == not(variable))).then_some(())?;
    let give = |value| substitute(return_(Some(result)), name, value);
    let body = rewrite!(body, scalar_ops {
        Block([first @ .., Assign(lvalue, value), Exit(to)]) if lvalue == variable && to == label => {
            block(first.iter().chain([give(value)]))
        }
    });
    (uses(body, name) == 0 && !exits(body, label)).then(|| block([body, give(start)]))
}

/// Whether `flag` is set at each exit, and nowhere else.
fn raised_by_exits(flag: Name, label: Name, body: Stmt) -> bool {
    let raising = collect!(body, scalar_ops {
        Block([.., Assign(Var(name, _), Bool(true)), Exit(to)]) if name == flag && to == label => (),
    });
    let assignments = writes(body).iter().filter(|path| path.root == Root::Local(flag)).count();
    raising.len() == assignments
        && raising.len() == collect!(body, scalar_ops { Exit(to) if to == label => () }).len()
}

fn exits(stmt: Stmt, label: Name) -> bool {
    exists!(stmt, scalar_ops { Exit(to) => to == label })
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
        rewrite!(stmt, scalar_ops {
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
            before Stmt(other) if !exits(other, self.label) => other,
        })
    }
}
