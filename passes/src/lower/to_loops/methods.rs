//! Takes queries and ops, and leaves functions. A query that gives a collection yields its elements.
//!
//! ```text
//! query evens() [x | x <- xs, even(x)]   =>   fn evens() yields { for x in [..] { yield x } }
//! ```

use passmill_framework::{Diagnostic, fresh, pass};
use passmill_ir::build::{provided, visiting};
use passmill_ir::imperative::{self, *};
use passmill_ir::{Effect, indexed, op_result, type_of};

pass! {
    /// Makes queries and ops functions.
    pub fn methods_to_functions: indexed -> imperative {
        before Invariant(..) | IsMap(..) | CostLimit(..) | Covers(..) => [],
        // A target cannot always tell that the end is never reached.
        Returning(ty, body) => block([body, return_(Some(zero(ty)))]),
        before Op(name, doc, access, params, _, body) => {
            let output = op_result(body).map_or(no_output(), |ty| returns(walk.go(ty)));
            function(name, doc, access, Effect::Writes, walk.go(params), output, walk.go(body))
        }
        before Query(name, doc, access, params, _, answer) => {
            let ty: Type = walk.go(type_of(answer));
            let output = if let CollectionType(_, element) = ty.view() { yields(element) } else { returns(ty) };
            function(name, doc, access, Effect::Reads, walk.go(params), output, give(answer, &|part| walk.go(part)))
        }
        before Require(..) => Err(Diagnostic::new("a `Require` must be around the whole body of a query")),
        Call(name, arguments, ty) => invoke(name, arguments, ty),
    }
}

fn give(answer: indexed::Expr, translate: &dyn Fn(indexed::Expr) -> Expr) -> Stmt {
    match (answer.view(), type_of(answer).view()) {
        (indexed::Require(test, message, rest), _) => {
            block([provided(not(translate(test)), fail(message)), give(rest, translate)])
        }
        (_, indexed::CollectionType(..)) => visiting(fresh("x"), translate(answer), yield_),
        _ => return_(Some(translate(answer))),
    }
}
