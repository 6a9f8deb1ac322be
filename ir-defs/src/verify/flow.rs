//! A method as a whole: what it gives, where it jumps, and what it writes to.

use crate::analysis::{root_of, written_lvalue};
use crate::any::{self, *};
use crate::{container_of, is_container, low, op_result};
use passmill_framework::{Lang as _, Language, List, Name, collect, exists};

use super::checks::{Verdict, ensure, has_type, have_types, within};

pub(super) fn method(item: Item, language: &Language) -> Verdict {
    let tests = collect!(item, any { stop Assume(_, test) => test, stop Invariant(_, test) => test });
    tests.into_iter().try_for_each(|test| has_type(test, bool_type()).map_err(within(test)))?;
    let (output, body) = match item.view() {
        Function(.., output, body) => (output, body),
        Op(.., body) => (op_result(body).map_or(no_output(), returns), body),
        _ => return Ok(()),
    };
    let reads_state = container_of(item).is_some() && exists!(body, any { StateVar(..) => true });
    ensure(!reads_state, "a container's method uses the class's state")?;

    for stmt in collect!(body, any { Return(_) | Yield(_) => this }) {
        let verdict = match (stmt.view(), output.view()) {
            (Return(Some(value)), Returns(ty)) | (Yield(value), Yields(ty)) => has_type(value, ty),
            (Return(None), NoOutput | Yields(_)) => Ok(()),
            _ => Err(format!("the function's output is {output:?}")),
        };
        verdict.map_err(within(stmt))?;
    }
    let breaks = exists!(body, any { stop While(..) | ForEach(..) | ForRange(..), Break | Continue => true });
    ensure(!breaks, "a `Break` is in no loop")?;
    ensure(open_exits(body).is_empty(), "an `Exit` is outside its label")?;

    for (jump, parameters) in collect!(body, any { Jump(label, _) => (this, label_parameters(body, label)) })
    {
        let Jump(_, arguments) = jump.view() else { continue };
        let types = parameters.map(|parameters| parameters.iter().map(Param::view).map(|Param(_, ty)| ty));
        types
            .map_or(Err("there is no such label".into()), |types| have_types(arguments, types))
            .map_err(within(jump))?;
    }

    // An op may assign any variable.
    if let Op(..) = item.view() {
        return Ok(());
    }
    let assigned = collect!(item, any {
        bind(_, binder) => matches!(binder.get::<Stmt>().map(Stmt::view), Some(Declare(..)))
            || matches!(binder.get::<Expr>().map(Expr::view), Some(Compute(..))),
        Stmt(stmt) if let Some(lvalue) = written_lvalue(stmt) => {
            // Where loops became calls, no variable is assigned, but the collection in one may still change.
            let in_collection = !matches!(this.view(), Assign(..)) || exists!(lvalue, any { Element(..) => true });
            let any_variable = in_collection && language == low::Lang::LANGUAGE;
            let root = root_of(lvalue).filter(|&root| !is_container(root));
            (this, root.is_some_and(|root| !matches!(root.view(), Var(name, _) if !any_variable && env.get(name) != Some(true))))
        }
    });
    assigned
        .into_iter()
        .try_for_each(|(stmt, can)| ensure(can, "this cannot be assigned").map_err(within(stmt)))
}

fn label_parameters(body: Stmt, label: Name) -> Option<List<Param>> {
    collect!(body, any { Label(name, parameters, _, _) if name == label => parameters }).pop()
}

fn open_exits(body: Stmt) -> Vec<Name> {
    let exits = collect!(body, any {
        Exit(label) => vec![label],
        stop Labelled(label, inner) => open_exits(inner).into_iter().filter(|left| *left != label).collect(),
    });
    exits.concat()
}
