//! Takes calls of small private functions, and leaves their bodies, for targets where a call is dear.
//!
//! ```text
//! fn size(slot) { return slot < 0 ? 0 : counts[slot] }   return size(find(k))
//!     =>   let slot = find(k); return slot < 0 ? 0 : counts[slot]
//! ```

use passmill_framework::{
    List, Name, cases, collect, exists, freshen, pass, rewrite, substitute, substitute_all, uses,
};
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::{Access, Capabilities, Effect, is_container};
use rustc_hash::FxHashMap;

use passmill_ir::analysis::{callees, overlap, paths_of, reachable, writes};
use passmill_ir::build::{Operand, with_body};

/// The most expressions and statements that a function with no loop may have, and still be written out at each call.
const SMALL: usize = 48;

pass! {
    /// Writes out the calls of small functions.
    pub fn inline_calls(target: Capabilities): scalar_ops, with callees in with_small_callees, optional {
        before Function { access, body, .. } => {
            // A constructor runs once, and reads better with its calls.
            let open_fields = target.open_fields && access != Access::Constructor;
            with_body(this, inline(body, callees, Capabilities { open_fields, ..target }))
        }
    }
}

/// Each function of the class, with the small functions that it reaches.
fn with_small_callees(program: List<Item>) -> Vec<(Item, List<Item>)> {
    let small = |item: Item| {
        let Function(name, _, Access::Private, .., body) = item.view() else { return None };
        is_small(body).then_some((name, item))
    };
    let small: FxHashMap<Name, Item> = program.iter().filter_map(small).collect();
    let called = |caller: Item| callees(caller).into_iter().filter_map(|name| small.get(&name).copied());
    program.iter().map(|item| (item, reachable(called(item), called).into_iter().collect())).collect()
}

fn is_small(body: Stmt) -> bool {
    let mut size = 0;
    !exists!(body, scalar_ops {
        While(..) | ForRange(..) | ForEach(..) => true,
        Expr(_) => { size += 1; size > SMALL },
        Stmt(_) => { size += 1; false },
    })
}

fn inline(body: Stmt, callees: List<Item>, target: Capabilities) -> Stmt {
    let callee = |call: Expr| Callee::of(call, callees, target);
    rewrite!(body, scalar_ops {
        before Invoke(name, arguments, ty) => {
            let call = invoke(name, walk.go(arguments), ty);
            callee(call).and_then(Callee::into_expression).unwrap_or(call)
        }
        Return(Some(Binary(op, call, other))) if op.is_comparison() && is_atom(other) => {
            callee(call)?.followed_by(|result| Some(return_(Some(binary(op, result?, other)))))
        }
        Return(Some(call)) => callee(call).map(|callee| callee.around(callee.body)),
        If(Binary(op, call, other), yes, no) if op.is_comparison() && is_atom(other) => {
            callee(call)?.followed_by(|result| Some(if_(binary(op, result?, other), yes, no)))
        }
        If(Not(call), yes, no) => callee(call)?.followed_by(|result| Some(if_(not(result?), yes, no))),
        If(call, yes, no) => callee(call)?.followed_by(|result| Some(if_(result?, yes, no))),
        Perform(call) => callee(call)?.followed_by(|result| result.is_none().then(|| block([]))),
        Bind(name, value, scope) => match callee(value) {
            Some(callee) => callee.followed_by(|result| Some(bind_unless_named(name, result?, scope))),
            None => Some(bind_unless_named(name, value, scope)),
        }
    })
}

/// A variable that does not change needs no second name.
fn bind_unless_named(name: Name, value: Expr, scope: Stmt) -> Stmt {
    let is_steady = matches!(value.view(), Var(..)) && !overlap(&writes(scope), &paths_of(value));
    if is_steady { substitute(scope, name, value) } else { bind(name, value, scope) }
}

/// A call, and the function that it calls with new names, and with its own calls written out.
struct Callee {
    arguments: Vec<(Name, Expr)>,
    body: Stmt,
}

impl Callee {
    fn of(call: Expr, callees: List<Item>, target: Capabilities) -> Option<Callee> {
        let Invoke(name, arguments, _) = call.view() else { return None };
        // From outside a container, each of its fields may take a call.
        let is_foreign = |value: Expr| is_container(value) && !matches!(value.view(), Var(..));
        if !target.open_fields && arguments.iter().any(is_foreign) {
            return None;
        }
        let item = callees.iter().find(|item| matches!(item.view(), Function(own, ..) if own == name))?;
        let Function(.., params, _, body) = freshen(item).view() else { return None };
        let names = params.iter().map(Param::view).map(|Param(name, _)| name);
        // Leaving the function out ends any recursion. What it calls to write, under a test, is its rare case.
        let usual = collect!(body, scalar_ops { stop If(..), Invoke(name, ..) => name });
        let is_rare = |other: Item| matches!(other.view(), Function(name, _, _, Effect::Writes, ..) if !usual.contains(&name));
        let others = callees.iter().filter(|&other| other != item && !is_rare(other)).collect();
        let body = inline(body, others, target);
        // The class's own methods should still read as what they do.
        let fits = !arguments.iter().any(is_foreign) || is_small(body);
        fits.then(|| Callee { arguments: names.zip(arguments).collect(), body })
    }

    fn into_expression(self) -> Option<Expr> {
        let result = result_of(self.body)?;
        let is_free = |&(name, value): &(Name, Expr)| is_atom(value) || uses(result, name) <= 1;
        let moves = exists!(result, scalar_ops { Take(_) => true });
        (!moves && self.arguments.iter().all(is_free)).then(|| substitute_all(result, self.arguments))
    }

    fn around(&self, body: Stmt) -> Stmt {
        self.arguments.iter().rfold(body, |body, &(name, value)| match value.view() {
            // The callee cannot write its caller's variables, and is done with them before the caller goes on.
            Var(..) | Int(_) | Long(_) | Bool(_) => substitute(body, name, value),
            _ if is_container(value) => substitute(body, name, value),
            _ => bind(name, value, body),
        })
    }

    /// The body, with `sequel` in the place of its one way out.
    fn followed_by(self, sequel: impl FnOnce(Option<Expr>) -> Option<Stmt>) -> Option<Stmt> {
        let body = match result_of(self.body) {
            Some(result) => sequel(Some(result))?,
            None => at_end(self.body, sequel)?,
        };
        Some(self.around(body))
    }
}

fn is_atom(value: Expr) -> bool {
    value.is_cheap() && !matches!(value.view(), Element(..) | Deref(..))
}

/// What a body gives, if it only tests and returns.
fn result_of(body: Stmt) -> Option<Expr> {
    cases!(body, scalar_ops {
        // A call may write, and must then stay the whole of its value.
        Return(Some(Invoke(..))) => None,
        Return(result) => result,
        If(test, yes, no) => Some(cond(test, result_of(yes)?, result_of(no)?)),
        Block([If(test, yes, Block([])), rest @ ..]) => Some(cond(test, result_of(yes)?, result_of(block(rest))?)),
        _ => None,
    })
}

fn at_end(body: Stmt, sequel: impl FnOnce(Option<Expr>) -> Option<Stmt>) -> Option<Stmt> {
    let returns = |stmt: Stmt| exists!(stmt, scalar_ops { Return(_) => true });
    cases!(body, scalar_ops {
        Return(result) => sequel(result),
        _ if !returns(body) => Some(block([body, sequel(None)?])),
        Bind(name, value, scope) => Some(bind(name, value, at_end(scope, sequel)?)),
        Declare(name, value, scope) => Some(declare(name, value, at_end(scope, sequel)?)),
        Block([first @ .., last]) if !returns(block(first)) => Some(block([block(first), at_end(last, sequel)?])),
        _ => None,
    })
}
