//! Drops the tests of membership that an op's assumptions answer. Of an op's assumptions it keeps only
//! those that say that an argument is a member.
//!
//! `assume not (x in xs); if not (x in xs) { xs.insert(x); }` becomes `xs.insert(x);`.

use passmill_framework::{
    Name, Text, canonical, cases, collect, free_names, pass, rewrite, substitute, uses,
};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, type_of};

use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::{all_of, as_membership, operands, variable};
use passmill_ir::analysis::{state_of, written_lvalues};

pass! {
    /// Drops the tests of membership that an op's assumptions answer.
    pub fn trust_assumptions: viewed {
        Op(name, doc, access, params, assumptions, body) => {
            let conjuncts = |Assume(text, condition)| {
                operands(BinOp::And, condition).into_iter().map(move |part| (text, part))
            };
            let assumed: Vec<(Text, Expr)> =
                assumptions.iter().map(Assumption::view).flat_map(conjuncts).collect();
            let trusted = simplify(body, &mut assumed.iter().map(|(_, fact)| *fact).collect());
            let memberships = assumed.into_iter().filter(|(_, fact)| {
                as_membership(*fact).is_some_and(|(collection, value)| {
                    matches!((collection.view(), value.view()), (StateVar(..), Var(..)))
                })
            });
            op(name, doc, access, params, memberships.map(|(text, fact)| assume(text, fact)), trusted)
        }
    }
}

/// Goes through a statement in order, forgetting each fact at the first write that could change it.
fn simplify(stmt: Stmt, facts: &mut Vec<Expr>) -> Stmt {
    cases!(stmt, viewed {
        _ if facts.is_empty() => stmt,
        Block(stmts) => block(stmts.iter().map(|stmt| simplify(stmt, facts))),
        Bind(name, value, body) => {
            *facts = facts.iter().filter_map(|fact| under_binding(*fact, name, value)).collect();
            let body = simplify(body, facts);
            facts.retain(|fact| uses(*fact, name) == 0);
            bind(name, value, body)
        }
        Declare(name, value, body) => {
            facts.retain(|fact| uses(*fact, name) == 0);
            declare(name, value, simplify(body, facts))
        }
        Returning(ty, body) => returning(ty, simplify(body, facts)),
        Labelled(label, body) => labelled(label, simplify(body, facts)),
        // A check of the assumptions must not be answered by them.
        If(_, Fail(_), _) | If(_, _, Fail(_)) => stmt,
        If(test, yes, no) => {
            let test = rewrite!(test, viewed {
                before Exists(_) => {
                    let is_hidden = free_names(this).iter().any(|name| env.binds(*name));
                    if is_hidden { this } else { decide(this, facts).unwrap_or(this) }
                }
            });
            let mut otherwise = facts.clone();
            let (yes, no) = (simplify(yes, facts), simplify(no, &mut otherwise));
            facts.retain(|fact| otherwise.contains(fact));
            if_(test, yes, no)
        }
        _ => {
            let written: Vec<_> = written_lvalues(stmt).into_iter().map(state_of).collect();
            facts.retain(|fact| {
                let read = collect!(*fact, viewed { StateVar(name, _) => Some(name), Deref(..) | CallExtern(..) => None });
                !read.iter().any(|name| written.contains(name))
            });
            stmt
        }
    })
}

/// A fact in the scope of `let name = value`. A Set argument's name is bound again, to the same Set.
fn under_binding(fact: Expr, name: Name, value: Expr) -> Option<Expr> {
    let (standing_in, stand_in) = variable("bound", type_of(value));
    let fact =
        rewrite!(fact, viewed { before Distinct(..) if canonical(this) == canonical(value) => stand_in });
    (uses(fact, name) == 0).then(|| substitute(fact, standing_in, var(name, type_of(value))))
}

fn decide(test: Expr, facts: &[Expr]) -> Option<Expr> {
    let (membership, plain) = (as_membership(test), canonical(test));
    let answer = facts.iter().find_map(|fact| match (fact.view(), membership) {
        _ if canonical(*fact) == plain => Some(true),
        (Not(denied), _) if canonical(denied) == plain => Some(false),
        (Not(denied), Some((collection, value))) => would_match(denied, collection, value).then_some(false),
        _ => (as_membership(*fact)? == membership?).then_some(true),
    })?;
    fired("trust-assumption");
    Some(bool(answer))
}

/// Whether `exists [.. | x <- collection, ..]` would plainly hold if the value were in the collection.
fn would_match(test: Expr, collection: Expr, value: Expr) -> bool {
    let Exists(rows) = test.view() else { return false };
    let nest = LoopNest::of(rows);
    matches!(nest.sources[..], [only] if only.collection == collection
        && nest.head().is_some()
        && substitute(all_of(nest.conditions.iter().copied()), only.name, value) == bool(true))
}
