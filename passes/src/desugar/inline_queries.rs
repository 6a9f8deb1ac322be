//! Takes queries that call others, none of them itself. Leaves each call written out, but for those that
//! `shared_queries` spares.
//!
//! ```text
//! private query above(y) [x | x <- xs, x > y]     query rank(x) len above(x + 1)
//! query rank(x) len (let {y = x + 1} in [x | x <- xs, x > y])
//! ```

use indexmap::IndexSet;
use passmill_framework::{List, Name, Pass, collect, fresh, rewrite, substitute_all};
use passmill_ir::desugaring::{inlined, unplaced};
use rustc_hash::FxHashMap;

use super::shared_queries::methods_and_bodies;

pub fn inline_queries() -> Pass<unplaced::Item, inlined::Item> {
    Pass::jobs(
        "inline-queries",
        "Writes each query out where it is called.",
        with_callees,
        |item, callees| {
            let mut inliner = Inliner { callees: by_name(callees), done: FxHashMap::default() };
            Ok([inliner.item(item)])
        },
    )
}

fn by_name(items: List<unplaced::Item>) -> FxHashMap<Name, unplaced::Item> {
    let named = |item: unplaced::Item| {
        if let unplaced::Query(name, ..) = item.view() { Some((name, item)) } else { None }
    };
    items.iter().filter_map(named).collect()
}

/// Each item that stays, with the queries that it reaches.
fn with_callees(program: List<unplaced::Item>) -> Vec<(unplaced::Item, List<unplaced::Item>)> {
    let queries = by_name(program);
    let called = |item: unplaced::Item| {
        collect!(item, unplaced { Call(name, ..) => queries.get(&name).copied() }).into_iter().flatten()
    };
    let callees = |item| {
        let (mut reached, mut next) = (IndexSet::<_>::from_iter(called(item)), 0);
        while let Some(&callee) = reached.get_index(next) {
            reached.extend(called(callee));
            next += 1;
        }
        reached.into_iter().collect()
    };
    methods_and_bodies(program, &queries).into_iter().map(|item| (item, callees(item))).collect()
}

struct Inliner {
    callees: FxHashMap<Name, unplaced::Item>,
    done: FxHashMap<Name, inlined::Item>,
}

impl Inliner {
    fn item(&mut self, item: unplaced::Item) -> inlined::Item {
        rewrite!(item, unplaced -> inlined { Call(name, arguments, _) if self.callees.contains_key(&name) => self.call(name, arguments) })
    }

    fn call(&mut self, name: Name, arguments: List<inlined::Expr>) -> inlined::Expr {
        use inlined::*;
        let callee = self.done.get(&name).copied().unwrap_or_else(|| self.item(self.callees[&name]));
        self.done.insert(name, callee);
        let Query(_, _, _, params, _, body) = callee.view() else { unreachable!("only queries are called") };

        // Fresh names keep one argument from seeing the parameter before it.
        let renamed: Vec<_> =
            params.iter().map(Param::view).map(|Param(old, ty)| (old, fresh(old.as_str()), ty)).collect();
        let body = substitute_all(body, renamed.iter().map(|&(old, new, ty)| (old, var(new, ty))));
        renamed.iter().zip(arguments).rfold(body, |body, (&(_, new, _), argument)| let_(new, argument, body))
    }
}
