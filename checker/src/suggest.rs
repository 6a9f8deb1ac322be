//! The `assume` that a method lacks, where that is evident. A guess is offered only if, with it,
//! the search finds calls and no counterexample.

use passmill_framework::{Name, collect, exists, free_names, rewrite, substitute, substitute_all};
use passmill_ir::typed::{self, *};
use passmill_ir::{BinOp, Keyword, Mutation, any, type_of};

use super::problem::Problem;
use super::search::{Found, search};
use super::syntax::{contract, without_span};
use super::trial::Failure;
use passmill_interpreter::Cause;
use passmill_ir::try_spell_expr;

const MOST_GUESSES: usize = 6;

pub fn missing_assumption(problem: &Problem, failure: &Failure) -> Option<String> {
    let guesses = match failure {
        Failure::Fault(fault) => {
            Vec::from_iter(problem.written_at(fault.span).and_then(|site| guard(site, &fault.cause, problem)))
        }
        Failure::Breaks(invariant) => {
            let writes = collect!(problem.subject, typed { Assign(..) | Mutate(..) => this });
            writes.into_iter().flat_map(|write| preconditions(*invariant, write)).collect()
        }
    };
    let in_scope = |guess: &Expr| free_names(*guess).iter().all(|name| problem.parameters.contains_key(name));
    let mends = |guess: &Expr| {
        let mut mended = problem.clone();
        mended.assumptions.push(*guess);
        if let Failure::Breaks(invariant) = failure {
            mended.at_risk = vec![*invariant];
        }
        matches!(search(&mended), Found::Nothing)
    };
    // Without spans in the way, the smart constructors simplify `(a, b).0` and the like.
    let guesses = guesses.into_iter().map(|guess| rewrite!(guess, typed { At(_, inner) => inner }));
    // They may also find that a comprehension has no rows, which the language cannot spell.
    let guesses = guesses.filter(|guess| !exists!(any::of(*guess), any { NoRows(_) => true }));
    guesses.filter(in_scope).take(MOST_GUESSES).filter(mends).find_map(try_spell_expr)
}

fn opposite(condition: Expr) -> Expr {
    match without_span(condition).view() {
        Binary(BinOp::Or, a, b) => binary(BinOp::And, opposite(a), opposite(b)),
        _ => not(without_span(condition)),
    }
}

fn guard(site: Expr, cause: &Cause, problem: &Problem) -> Option<Expr> {
    Some(match (site.view(), cause) {
        (Prefix(Keyword::The, xs), _) => binary(BinOp::Le, prefix(Keyword::Len, xs), int(1)),
        (Prefix(_, xs) | ArgBest(_, _, xs, _), _) => prefix(Keyword::Exists, xs),
        (Call(name, arguments, _) | CallOp(name, arguments, _), Cause::Assumption { position, .. }) => {
            let (parameters, assumptions) = contract(problem.queries[&name]);
            substitute_all(*assumptions.get(*position)?, parameters.into_iter().zip(arguments))
        }
        _ => return None,
    })
}

/// Conditions under which a write might keep an invariant, the most readable first.
fn preconditions(invariant: Expr, write: Stmt) -> Vec<Expr> {
    let with =
        |name: Name, value: Expr| rewrite!(invariant, typed { StateVar(it, _) if it == name => value });
    match write.view() {
        Assign(lvalue, value) => match without_span(lvalue).view() {
            StateVar(name, _) => vec![with(name, value)],
            // The write is harmless if the handle is in none of the collections that the invariant reads.
            _ => {
                let handles = collect!(lvalue, typed { stop Deref(handle, _) => handle });
                let collections = collect!(invariant, typed { For(_, xs, _) => xs });
                let pairs = itertools::iproduct!(handles, collections);
                let typed_alike =
                    pairs.filter(|(handle, xs)| type_of(*handle) == passmill_ir::element_type(type_of(*xs)));
                typed_alike.map(|(handle, xs)| not(member(handle, xs))).collect()
            }
        },
        Mutate(Mutation::Add | Mutation::AddBack | Mutation::AddFront, lvalue, Some(added)) => {
            let StateVar(name, _) = without_span(lvalue).view() else { return Vec::new() };
            let joined = join(lvalue, comprehension(one(added)));
            of_new_element(invariant, without_span(lvalue), added)
                .into_iter()
                .chain([with(name, joined)])
                .collect()
        }
        Mutate(Mutation::Remove, lvalue, Some(gone)) => match without_span(lvalue).view() {
            StateVar(name, ty) if matches!(ty.view(), CollectionType(..)) => {
                vec![with(name, without(lvalue, comprehension(one(gone))))]
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// What an invariant about each element of `collection` asks of one more.
fn of_new_element(invariant: Expr, collection: Expr, added: Expr) -> Option<Expr> {
    let (keyword, elements) = match without_span(invariant).view() {
        Prefix(keyword, elements) => (keyword, elements),
        Binary(BinOp::Eq, count, zero) if without_span(zero) == int(0) => match without_span(count).view() {
            Prefix(Keyword::Len | Keyword::Sum, elements) => (Keyword::Empty, elements),
            _ => return None,
        },
        _ => return None,
    };
    if without_span(elements) == collection {
        return (keyword == Keyword::Unique).then(|| not(member(added, elements)));
    }
    let Comprehension(rows) = without_span(elements).view() else { return None };
    let For(name, source, rest) = rows.view() else { return None };
    (without_span(source) == collection).then_some(())?;
    let rest = substitute(rest, name, added);
    Some(match (keyword, rest.view()) {
        (Keyword::Unique, One(key)) => not(member(key, elements)),
        (Keyword::All, One(holds)) => holds,
        (Keyword::Empty, When(test, row)) if matches!(row.view(), One(_)) => opposite(test),
        _ => prefix(keyword, comprehension(rest)),
    })
}
