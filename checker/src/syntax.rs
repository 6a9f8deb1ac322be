//! Taking queries and conditions apart.

use indexmap::{IndexMap, IndexSet};
use passmill_framework::{List, Name, remembered, rewrite};
use passmill_ir::analysis::{self, Code, reachable};
use passmill_ir::build::Operand;
use passmill_ir::typed::*;
use passmill_ir::{BinOp, any};

/// The methods that can be called. An op that shares a private query's name cannot.
pub type Queries = IndexMap<Name, Item>;

pub fn queries_in(items: impl IntoIterator<Item = Item>) -> Queries {
    let mut methods = Queries::new();
    for item in items {
        match item.view() {
            Query(name, ..) => _ = methods.insert(name, item),
            Op(name, ..) => _ = methods.entry(name).or_insert(item),
            _ => {}
        }
    }
    methods
}

/// The methods that a node calls, directly or not.
pub fn callees(node: impl Code, queries: &Queries) -> IndexSet<Item> {
    callees_among(node, queries, |_| true)
}

pub fn callees_among(node: impl Code, queries: &Queries, wanted: fn(Item) -> bool) -> IndexSet<Item> {
    let named =
        |names: Vec<Name>| names.into_iter().map(|name| queries[&name]).filter(|&query| wanted(query));
    reachable(named(analysis::callees(node)), |query| named(analysis::callees(query))).into_iter().collect()
}

/// A query's parameters, assumptions and value.
pub fn query_parts(query: Item) -> (Vec<Name>, Vec<Expr>, Expr) {
    let Query(.., parameters, assumptions, value) = query.view() else {
        unreachable!("only queries are called")
    };
    (declared(parameters).into_keys().collect(), conditions(assumptions), value)
}

/// An op's parameters, assumptions and statements.
pub fn op_parts(op: Item) -> (Vec<Name>, Vec<Expr>, Stmt) {
    let Op(.., parameters, assumptions, body) = op.view() else { unreachable!("a `CallOp` names an op") };
    (declared(parameters).into_keys().collect(), conditions(assumptions), body)
}

/// A method's parameters and assumptions.
pub fn contract(method: Item) -> (Vec<Name>, Vec<Expr>) {
    let (Query(.., parameters, assumptions, _) | Op(.., parameters, assumptions, _)) = method.view() else {
        unreachable!("only methods are called")
    };
    (declared(parameters).into_keys().collect(), conditions(assumptions))
}

pub fn declared(parameters: List<Param>) -> IndexMap<Name, Type> {
    parameters.iter().map(Param::view).map(|Param(name, ty)| (name, ty)).collect()
}

pub fn conditions(assumptions: List<Assumption>) -> Vec<Expr> {
    assumptions.iter().map(Assumption::view).map(|Assume(_, holds)| holds).collect()
}

/// An expression without its span.
pub fn without_span(expr: Expr) -> Expr {
    if let At(_, inner) = expr.view() { without_span(inner) } else { expr }
}

/// The sides of each `and`, so that the search can tell when it is getting closer.
pub fn conjuncts(condition: Expr) -> Vec<Expr> {
    match without_span(condition).view() {
        Binary(BinOp::And, a, b) => [conjuncts(a), conjuncts(b)].concat(),
        _ => vec![condition],
    }
}

/// An expression without any spans, so that smart constructors simplify it. That may take forms which specs lack.
pub fn spanless(expr: impl Operand) -> any::Expr {
    *remembered(any::of(expr), |expr| rewrite!(expr, any { At(_, inner) => inner }))
}
