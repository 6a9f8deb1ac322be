//! Checks the scopes and types of a program in any typed language.
//!
//! `type_of` believes what a leaf says of itself. So each node is checked against its children, from
//! the leaves up, and then each variable against its binder.

mod checks;
mod declarations;
mod expressions;
mod flow;
mod statements;

use crate::any::{self, *};
use crate::{element_type, surface, type_of};
use passmill_framework::{Binder, Branch, Lang as _, Language, List, Raw, collect};

use checks::{Verdict, has_type, within};
use declarations::Declarations;

enum Node {
    Expr(Expr),
    Variable(Expr, Option<Binder>),
    Rows(Rows),
    Stmt(Stmt),
}

/// Finds the first fault in a program of that language. One without types has none.
pub fn verify(language: &Language, program: Raw) -> Verdict {
    if language == surface::Lang::LANGUAGE {
        return Ok(());
    }
    let items = List::<Item>::from_raw(program);
    let declarations = Declarations::of(items)?;
    items.iter().try_for_each(|item| {
        declarations.item(item).and_then(|()| flow::method(item, language)).map_err(|fault| {
            match language.item_name(item.raw()) {
                Some(name) => format!("in `{name}`, {fault}"),
                None => fault,
            }
        })
    })
}

impl Declarations {
    fn item(&self, item: Item) -> Verdict {
        let nodes = collect!(item, any {
            bind(_, binder) => binder,
            Var(name, _) => Node::Variable(this, env.get(name)),
            Expr(expr) => Node::Expr(expr),
            Rows(rows) => Node::Rows(rows),
            Stmt(stmt) => Node::Stmt(stmt),
        });
        nodes.iter().rev().try_for_each(|node| match *node {
            Node::Expr(expr) => self.expression(expr).map_err(within(expr)),
            Node::Rows(rows) => expressions::rows(rows).map_err(within(rows)),
            Node::Stmt(stmt) => self.statement(stmt).map_err(within(stmt)),
            Node::Variable(..) => Ok(()),
        })?;
        nodes.iter().try_for_each(|node| match *node {
            Node::Variable(variable, binder) => {
                let declared = binder.and_then(bound_type).ok_or("it is not in scope".to_owned());
                declared.and_then(|ty| has_type(variable, ty)).map_err(within(variable))
            }
            _ => Ok(()),
        })
    }
}

fn bound_type(binder: Binder) -> Option<Type> {
    let each = |collection| element_type(type_of(collection));
    let in_expr = || match binder.get::<Expr>()?.view() {
        Let(_, value, _) | Compute(_, value, _) => Some(type_of(value)),
        ArgBest(_, _, collection, _) | TryArgBest(_, _, collection, _) => Some(each(collection)),
        SortedBy(_, collection, _) | GroupBy(_, collection, _) | Reach(_, collection, _) => {
            Some(each(collection))
        }
        _ => None,
    };
    let in_rows = || match binder.get::<Rows>()?.view() {
        With(_, value, _) => Some(type_of(value)),
        For(_, collection, _) => Some(each(collection)),
        _ => None,
    };
    let in_stmt = || match binder.get::<Stmt>()?.view() {
        Bind(_, value, _) | Declare(_, value, _) => Some(type_of(value)),
        ForEach(_, collection, _) => Some(each(collection)),
        ForRange(..) => Some(int_type()),
        _ => None,
    };
    binder
        .get::<Param>()
        .map(Param::view)
        .map(|Param(_, ty)| ty)
        .or_else(in_expr)
        .or_else(in_rows)
        .or_else(in_stmt)
}
