//! Takes loops of every kind, and leaves `While`.
//!
//! ```text
//! for x in xs { .. }   =>   var at = 0; while at < len xs { let x = xs[at]; ..; at += 1 }
//! ```

use passmill_framework::{Name, fresh, pass};
use passmill_ir::build::*;
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, Capabilities};

pass! {
    /// Writes every loop as a `while`.
    pub fn only_while(target: Capabilities): low {
        ForRange(name, from, to, body) => count(target, name, from, to, |_| body),
        ForEach(name, source, body) => binding(fresh("items"), source, |items| {
            count(target, fresh("at"), int(0), length(items), |at| bind(name, element(items, at), body))
        }),
    }
}

fn count(target: Capabilities, name: Name, from: Expr, to: Expr, body: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let add = if target.container_types { unwrapped } else { binary };
    let up_to = |limit| {
        declaring(name, from, |at| {
            while_(at.op(BinOp::Lt, limit), block([body(at), assign(at, add(BinOp::Add, at, int(1)))]))
        })
    };
    if is_literal(to) { up_to(to) } else { binding(fresh("limit"), to, up_to) }
}
