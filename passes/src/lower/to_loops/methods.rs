//! Takes queries and ops, and leaves functions. A query that gives a collection yields its elements.
//!
//! ```text
//! query evens() [x | x <- xs, even(x)]   =>   fn evens() yields { for x in [..] { yield x } }
//! ```

use passmill_framework::{Branch, Has, Pass, fresh, rewrite};
use passmill_ir::imperative::{self, *};
use passmill_ir::{Effect, indexed, type_of};

use crate::lower::build::{provided, visiting};

pub fn methods_to_functions() -> Pass<indexed::Item, Item> {
    let run = |item: indexed::Item, _| {
        let needed = !matches!(item.view(), indexed::Invariant(..));
        Ok(needed.then(|| to_function(item)))
    };
    let nothing = |_| passmill_framework::List::<indexed::Item>::from([]);
    Pass::with_context("methods-to-functions", "Makes queries and ops functions.", nothing, run)
}

fn to_function(item: indexed::Item) -> Item {
    match item.view() {
        indexed::Op(name, doc, access, params, _, body) => {
            function(name, doc, access, Effect::Writes, of(params), no_output(), invoking(body))
        }
        indexed::Query(name, doc, access, params, _, answer) => {
            let output = match type_of(answer).view() {
                indexed::CollectionType(_, element) => yields(of(element)),
                _ => returns(of(type_of(answer))),
            };
            function(name, doc, access, Effect::Reads, of(params), output, give(answer))
        }
        _ => invoking(item),
    }
}

fn give(answer: indexed::Expr) -> Stmt {
    match (answer.view(), type_of(answer).view()) {
        (indexed::Require(test, message, rest), _) => {
            block([provided(not(invoking(test)), fail(message)), give(rest)])
        }
        (_, indexed::CollectionType(..)) => visiting(fresh("x"), invoking(answer), yield_),
        _ => return_(Some(invoking(answer))),
    }
}

fn invoking<B: Branch<Lang = indexed::Lang>>(node: B) -> <Lang as Has<B::Shape>>::Field
where
    Lang: Has<B::Shape>,
{
    rewrite!(node, indexed -> imperative {
        before Invariant(..) | Query(..) | Op(..) => unreachable!("methods are taken apart, and invariants dropped"),
        before Require(..) => unreachable!("a requirement is only around a query's body"),
        Call(name, arguments, ty) => invoke(name, arguments, ty),
    })
}
