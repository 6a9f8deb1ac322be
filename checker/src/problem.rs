//! What there is to show of one method or invariant, and the part of the spec that bears on it.

use indexmap::IndexMap;
use passmill_framework::{Branch, List, Name, Span, collect, exists, remembered};
use passmill_ir::analysis::called_methods;
use passmill_ir::typed::{self, *};
use passmill_ir::{Access, Keyword};

use super::footprint::Footprint;
use super::syntax::{
    Queries, callees, callees_among, conditions, contract, declared, queries_in, without_span,
};

/// The declarations that every method shares, and the queries that one can reach.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Context {
    shared: List<Item>,
    callees: List<Item>,
}

#[derive(Clone)]
pub struct Problem {
    /// The method, or an invariant whose own `the`, `min` and calls are in question.
    pub subject: Item,
    pub name: Name,
    /// The subject, and the callees whose faults count as its own.
    pub own_code: List<Item>,
    /// The state variables that matter: first the `focus`, then those that invariants tie to them.
    pub state: IndexMap<Name, Type>,
    /// How many of those the subject and the invariants at risk use.
    pub focus: usize,
    pub parameters: IndexMap<Name, Type>,
    pub handles: IndexMap<Name, Type>,
    pub queries: Queries,
    /// The invariants that hold at the start.
    pub given: Vec<Expr>,
    pub assumptions: Vec<Expr>,
    pub body: Body,
    /// The invariants that read what the body writes.
    pub at_risk: Vec<Expr>,
}

#[derive(Clone, Copy)]
pub enum Body {
    Value(Expr),
    Effect(Stmt),
}

/// Each item with just what it depends on, so that an edit to one method checks only it and its callers.
pub fn jobs(program: List<Item>) -> Vec<(Item, Context)> {
    let queries = queries_in(called_methods(program));
    let is_shared = |item: &Item| matches!(item.view(), State(..) | HandleDef(..) | Invariant(..));
    let declared: List<Item> = program.iter().filter(is_shared).collect();
    let shared: List<Item> =
        passmill_framework::first_equal(declared.iter().chain(callees(declared, &queries)).collect());
    let none = List::from([]);
    let context = |item: Item| match item.view() {
        Query(..) | Op(..) | Invariant(..) if !exists!(item, typed { Call(..) | CallOp(..) => true }) => {
            Context { shared, callees: none }
        }
        Query(..) | Op(..) | Invariant(..) => {
            Context { shared, callees: callees(item, &queries).into_iter().collect() }
        }
        _ => Context { shared: none, callees: none },
    };
    program.iter().map(|item| (item, context(item))).collect()
}

/// A private method has no problem of its own: it is judged where it is called.
fn is_private(item: Item) -> bool {
    matches!(item.view(), Query(_, _, Access::Private, ..) | Op(_, _, Access::Private, ..))
}

/// An item, and the callees that it answers for. An op may call while invariants are broken, so it answers for all.
fn own_code(item: Item, queries: &Queries) -> List<Item> {
    let callees = callees_among(item, queries, if let Op(..) = item.view() { |_| true } else { is_private });
    [item].into_iter().chain(callees).collect()
}

fn can_fault(node: impl Branch<Lang = Lang>, queries: &Queries) -> bool {
    exists!(node, typed {
        Prefix(Keyword::The | Keyword::Min | Keyword::Max, _) | ArgBest(..) => true,
        Call(name, ..) | CallOp(name, ..) => !contract(queries[&name]).1.is_empty(),
    })
}

/// What all of a spec's problems need of its declarations.
#[derive(Default)]
struct Shared {
    state: IndexMap<Name, Type>,
    handles: IndexMap<Name, Type>,
    queries: Queries,
    invariants: Vec<(Item, Expr, Footprint)>,
}

impl Shared {
    fn new(items: List<Item>) -> Shared {
        let mut shared = Shared { queries: queries_in(items), ..Shared::default() };
        for item in items {
            match item.view() {
                State(name, ty) => _ = shared.state.insert(name, ty),
                HandleDef(name, val) => _ = shared.handles.insert(name, val),
                Invariant(_, holds) => {
                    shared.invariants.push((item, holds, Footprint::read_by(holds, &shared.queries)))
                }
                _ => {}
            }
        }
        shared
    }
}

impl Problem {
    /// None, if nothing in the item can go wrong.
    pub fn new(subject: Item, context: Context) -> Option<Problem> {
        let (name, parameters, assumptions, body) = match subject.view() {
            Query(name, _, _, inputs, assumed, value) if !is_private(subject) => {
                (name, declared(inputs), conditions(assumed), Body::Value(value))
            }
            Op(name, _, _, inputs, assumed, body) if !is_private(subject) => {
                (name, declared(inputs), conditions(assumed), Body::Effect(body))
            }
            Invariant(name, holds) => (name, IndexMap::new(), Vec::new(), Body::Value(holds)),
            _ => return None,
        };
        let shared = remembered(context.shared, Shared::new);
        let mut queries = shared.queries.clone();
        queries.extend(queries_in(context.callees));
        let Shared { state, handles, .. } = &*shared;
        let own = shared.invariants.iter().position(|(item, ..)| *item == subject);
        // Two invariants that can fault must not excuse each other.
        let is_given = |at: usize, item| {
            own.is_none_or(|own| at < own || at > own && !can_fault(own_code(item, &queries), &queries))
        };
        let mut invariants: Vec<(Expr, &Footprint)> = (shared.invariants.iter().enumerate())
            .filter_map(|(at, (item, holds, read))| is_given(at, *item).then_some((*holds, read)))
            .collect();

        let written = Footprint::written_by(subject, &queries);
        let at_risk: Vec<_> = invariants.iter().filter(|(_, read)| read.meets(&written)).collect();
        let own_code = own_code(subject, &queries);
        if at_risk.is_empty() && !can_fault(own_code, &queries) {
            return None;
        }

        let mut involved = Footprint::read_by(subject, &queries).state;
        involved.extend(at_risk.iter().flat_map(|(_, read)| &read.state));
        let focus = involved.len();
        let at_risk = at_risk.iter().map(|(holds, _)| *holds).collect();
        let mut given = Vec::new();
        while let Some(tied) = invariants.iter().position(|(_, read)| !read.state.is_disjoint(&involved)) {
            let (holds, read) = invariants.remove(tied);
            involved.extend(&read.state);
            given.push(holds);
        }
        let state = involved.iter().map(|name| (*name, state[name])).collect();
        Some(Problem {
            subject,
            name,
            own_code,
            state,
            focus,
            parameters,
            handles: handles.clone(),
            queries,
            given,
            assumptions,
            body,
            at_risk,
        })
    }

    /// Whether an op's body, or a query that the op calls, has anything that can fault.
    pub fn effect_can_fault(&self) -> bool {
        let in_body = matches!(self.body, Body::Effect(body) if can_fault(body, &self.queries));
        in_body || self.own_code.iter().skip(1).any(|query| can_fault(query, &self.queries))
    }

    /// Whether to look for faults inside a callee.
    pub fn answers_for(&self, query: Item) -> bool {
        matches!(self.body, Body::Effect(_))
            || is_private(query) && can_fault(own_code(query, &self.queries), &self.queries)
    }

    /// The state variables, then the parameters.
    pub fn inputs(&self) -> impl Iterator<Item = (Name, Type)> {
        self.state.iter().chain(&self.parameters).map(|(name, ty)| (*name, *ty))
    }

    /// What is written at a span of its code.
    pub fn written_at(&self, span: Option<Span>) -> Option<Expr> {
        collect!(self.code(), typed { At(at, inner) if Some(at) == span => without_span(inner) }).pop()
    }

    /// All the code that bears on the problem.
    pub fn code(&self) -> List<Item> {
        let invariants = self.given.iter().map(|holds| invariant(self.name, *holds));
        let direct: List<Item> = invariants.chain([self.subject]).collect();
        direct.iter().chain(callees(direct, &self.queries)).collect()
    }
}
