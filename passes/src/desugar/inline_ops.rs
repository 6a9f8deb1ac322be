//! Takes ops that call others, none of them itself. Leaves each call written out, and no private op.
//!
//! ```text
//! private op take() : Int  return n;      op f()  let y = take(); ...
//! op f()  let result = 0; take: { result = n; break take; } let y = result; ...
//! ```

use passmill_framework::{
    Diagnostic, List, Map, Name, cases, collect, exists, fresh, pass, rewrite, substitute_all,
};
use passmill_ir::analysis::{called_methods, callees, reachable};
use passmill_ir::build::binding;
use passmill_ir::desugaring::flat_ops;
use passmill_ir::desugaring::ungrouped::{self, *};
use passmill_ir::{Access, type_of};

type Ops = Map<Name, Item>;

pass! {
    /// Writes each op out where it is called.
    pub fn inline_ops: ungrouped -> flat_ops, with ops in with_called_ops {
        before Op(name, doc, access, params, assumptions, body) if !ops.is_empty() => {
            op(name, doc, access, walk.go(params), walk.go(assumptions), walk.go(without_calls(body, &ops)))
        }
        CallOp(name, ..) => Err(Diagnostic::new(format!("the call of `{name}` is not the whole value of a statement"))),
    }
}

/// Each item that stays, with the ops that it reaches.
fn with_called_ops(program: List<Item>) -> Vec<(Item, Ops)> {
    let ops = Ops::from_iter(
        collect!(List::from_iter(called_methods(program)), ungrouped { stop Op { name, .. } => (name, this) }),
    );
    let called = |item: Item| match exists!(item, ungrouped { CallOp(..) => true }) {
        true => callees(item).into_iter().filter(|name| ops.contains_key(name)).collect(),
        false => Vec::new(),
    };
    let reached =
        |item| reachable(called(item), |name| called(ops[&name])).into_iter().map(|name| (name, ops[&name]));
    let kept = program.iter().filter(|item| !matches!(item.view(), Op(_, _, Access::Private, ..)));
    kept.map(|item| (item, reached(item).collect())).collect()
}

fn without_calls(body: Stmt, ops: &Ops) -> Stmt {
    rewrite!(body, ungrouped {
        Return(Some(CallOp(name, arguments, _))) => written_out(ops[&name], arguments, ops),
        Perform(CallOp(name, arguments, _)) => returning_to(name, None, written_out(ops[&name], arguments, ops)),
        Bind(own, CallOp(name, arguments, ty), rest) => binding(fresh("result"), zero(ty), |result: Expr| {
            block([returning_to(name, Some(result), written_out(ops[&name], arguments, ops)), bind(own, result, rest)])
        }),
    })
}

/// The callee's statements. Each argument gets a fresh name, which the next cannot capture.
fn written_out(callee: Item, arguments: List<Expr>, ops: &Ops) -> Stmt {
    let (params, body) = cases!(callee, ungrouped {
        Op { params, body: Returning(_, body), .. } | Op { params, body, .. } => (params, body),
        _ => return block([]),
    });
    let names: Vec<(Name, Name, Expr)> = params
        .iter()
        .map(Param::view)
        .zip(arguments)
        .map(|(Param(name, _), value)| (name, fresh(name.as_str()), value))
        .collect();
    let body = substitute_all(
        without_calls(body, ops),
        names.iter().map(|&(name, own, value)| (name, var(own, type_of(value)))),
    );
    names.iter().rfold(body, |body, &(_, own, value)| bind(own, value, body))
}

/// The statements, with each `return` as a jump to their end, which leaves its value in `result`.
fn returning_to(callee: Name, result: Option<Expr>, body: Stmt) -> Stmt {
    let label = fresh(callee.as_str());
    let jumping = rewrite!(body, ungrouped {
        Return(value) => block(result.zip(value).map(|(result, value)| assign(result, value)).into_iter().chain([exit(label)])),
    });
    crate::desugar::build::labels::labelled_if_left(label, jumping)
}
