//! Takes queries that call others, none of them itself. Leaves each call written out, but for those that
//! `shared_queries` spares.
//!
//! ```text
//! private query above(y) [x | x <- xs, x > y]     query rank(x) len above(x + 1)
//! query rank(x) len (let {y = x + 1} in [x | x <- xs, x > y])
//! ```

use passmill_framework::{List, Map, Name, collect, fresh, pass, rewrite, substitute_all};
use passmill_ir::analysis::{called_methods, callees, reachable};
use passmill_ir::desugaring::spanless::{self, *};
use rustc_hash::FxHashMap;

use crate::analysis::shared_queries::methods_and_bodies;

type Queries = Map<Name, spanless::Item>;

pass! {
    /// Writes each query out where it is called.
    pub fn inline_queries: spanless, with callees in with_callees {
        let mut inliner = Inliner { callees, done: FxHashMap::default() };
        Call(name, arguments, _) => inliner.call(name, arguments),
    }
}

/// Each item that stays, with the queries that it reaches.
fn with_callees(program: List<spanless::Item>) -> Vec<(spanless::Item, Queries)> {
    let called = List::from_iter(called_methods(program));
    let queries = Queries::from_iter(collect!(called, spanless { stop Query { name, .. } => (name, this) }));
    let called = |item: Item| callees(item).into_iter().filter(|name| queries.contains_key(name));
    let reached = |item| reachable(called(item), |name| called(queries[&name]));
    let callees = |item| reached(item).into_iter().map(|name| (name, queries[&name])).collect();
    methods_and_bodies(program, &queries).into_iter().map(|item| (item, callees(item))).collect()
}

struct Inliner {
    callees: Queries,
    done: FxHashMap<Name, Item>,
}

impl Inliner {
    fn call(&mut self, name: Name, arguments: List<Expr>) -> Option<Expr> {
        let written = *self.callees.get(&name)?;
        let callee = self.done.get(&name).copied().unwrap_or_else(
            || rewrite!(written, spanless { Call(name, arguments, _) => self.call(name, arguments) }),
        );
        self.done.insert(name, callee);
        let Query(.., params, _, body) = callee.view() else { unreachable!("only queries are called") };

        // A variable is put in as it is. Any other argument gets a fresh name, which the next cannot capture.
        let mut bindings = Vec::new();
        let values = params.iter().map(Param::view).zip(arguments).map(|(Param(name, ty), argument)| {
            if let Var(..) = argument.view() {
                return (name, argument);
            }
            let own = fresh(name.as_str());
            bindings.push((own, argument));
            (name, var(own, ty))
        });
        let body = substitute_all(body, values);
        Some(bindings.into_iter().rfold(body, |body, (name, value)| let_(name, value, body)))
    }
}
