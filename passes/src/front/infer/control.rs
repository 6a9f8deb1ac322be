//! Loops, jumps, and the calls and results of ops.

use std::iter::successors;

use passmill_framework::{Diagnostic, Name, Span, cases, collect, exists, fresh, rewrite};
use passmill_ir::inferring::{self, *};
use passmill_ir::surface;

use super::checker::{Checker, Typed, declared};

impl Checker<'_> {
    pub(super) fn op_body(&mut self, body: surface::Stmt) -> Stmt {
        let surface::Returning(ty, body) = body.view() else {
            self.result = tuple_type([]);
            return self.statement(body);
        };
        self.result = declared(ty);
        let inferred = returning(self.result, self.statement(body));
        if can_end(body) {
            let error =
                Diagnostic::new(format!("this op can end without giving its `{}`", self.spell(self.result)));
            self.errors.push(error.at(self.own_span(), "").help("end every path with `return e;`"));
        }
        inferred
    }

    /// The whole value of a statement, which may be the call of an op.
    pub(super) fn whole(&mut self, value: surface::Expr, hint: Option<Type>) -> Typed {
        let (annotation, call) = cases!(value, surface {
            At(_, Annotated(call, ty)) => (Some(declared(ty)), call),
            _ => (None, value),
        });
        self.whole_value = cases!(call, surface { At(span, Apply(..)) => Some(span), _ => None });
        let value = self.infer(call, annotation.or(hint));
        if value.ty == tuple_type([]) {
            let error = Diagnostic::new("this op has no result").at(value.span, "");
            let (expr, ty) = self.refuse(error.help("give it one: `op f() : Int`"));
            return Typed { expr, ty, ..value };
        }
        annotation.map_or(value, |ty| Typed { expr: self.coerce_to(value, ty), ty, ..value })
    }

    /// The test of an `if` or a `while`, which may be the call of an op, or `not` that.
    pub(super) fn condition(&mut self, test: surface::Expr) -> Expr {
        self.whole_value = cases!(test, surface {
            At(span, Apply(..)) | At(_, Not(At(span, Apply(..)))) => Some(span),
            _ => None,
        });
        self.check(test, bool_type())
    }

    pub(super) fn perform(&mut self, call: surface::Expr) -> Stmt {
        let op = cases!(call, surface {
            At(span, Apply(name, arguments)) if let Some(&op) = self.scope.ops.get(&name) => Some((span, name, op, arguments)),
            _ => None,
        });
        let Some((span, name, op, arguments)) = op else {
            let (errors, value) = (self.errors.len(), self.infer(call, None));
            if self.errors.len() == errors {
                let error = Diagnostic::new("this call changes nothing, and its value is not used")
                    .at(value.span, "");
                self.errors.push(error.help("only an op can be called as a statement"));
            }
            return block([]);
        };
        if self.scope.functions.contains_key(&name) {
            let error = Diagnostic::new(format!("`{name}` is both an op and a function")).at(span, "");
            self.errors.push(error.help("rename one of them"));
        }
        let (expr, ty) = self.call_of(name, op, arguments, span);
        self.annotate(span, surface::apply(name, arguments), ty);
        perform(at(span, expr))
    }

    pub(super) fn return_(&mut self, value: Option<surface::Expr>, span: Span) -> Stmt {
        match (value, self.result != tuple_type([])) {
            (None, false) => {}
            (Some(value), true) => {
                let value = self.whole(value, Some(self.result));
                let value = self.coerce_to(value, self.result);
                let given = |value| return_(Some(value));
                return if is_call(value) { given(value) } else { after_call(value, given) };
            }
            (None, true) => {
                let error = Diagnostic::new(format!("this op must give a `{}`", self.spell(self.result)));
                self.errors.push(error.at(span, "").help("write `return e;`"));
            }
            (Some(_), false) => {
                let error = Diagnostic::new("this op has no result").at(span, "");
                self.errors.push(error.help("declare its type after the parameters: `op f() : Int`"));
            }
        }
        return_(None)
    }

    pub(super) fn for_each(&mut self, name: Name, source: surface::Expr, body: surface::Stmt) -> Stmt {
        let source = self.whole(source, None);
        let source = self.listed(source);
        let (_, element) = self.source(source);
        // Unlike a `let`, the parts of a pattern have no span around them.
        let variables = successors(
            Some((name, body)),
            |(_, body)| cases!(*body, surface { Bind(part, _, rest) => Some((part, rest)), _ => None }),
        );
        self.errors.extend(variables.filter_map(|(variable, scope)| lost_write(variable, scope)));
        let body = self.with_local(name, element, |checker| checker.loop_body(body));
        after_call(source.expr, |source| for_each(name, source, body))
    }

    pub(super) fn while_(&mut self, test: surface::Expr, body: surface::Stmt) -> Stmt {
        let (test, body) = (self.condition(test), self.loop_body(body));
        match call_in(test) {
            Some(_) => while_(bool(true), after_call(test, |test| if_(test, body, break_()))),
            None => while_(test, body),
        }
    }

    fn loop_body(&mut self, body: surface::Stmt) -> Stmt {
        self.loops += 1;
        let body = self.statement(body);
        self.loops -= 1;
        body
    }

    pub(super) fn jump(&mut self, jump: Stmt, word: &str, span: Span) -> Stmt {
        if self.loops == 0 {
            let error = Diagnostic::new(format!("this `{word}` is in no loop")).at(span, "");
            self.errors.push(error.help("to leave the op, write `return`"));
        }
        jump
    }
}

/// The error for a write to a loop's variable that nothing can read afterwards, as it was meant for the collection.
fn lost_write(variable: Name, body: surface::Stmt) -> Option<Diagnostic> {
    let writes = collect!(body, surface {
        stop While(..) | ForEach(..) => None,
        StmtAt(span, Assign(target, _) | Mutate(_, target, _)) if !env.binds(variable) && lies_in(target, variable) => Some(span),
    });
    let last = writes.into_iter().flatten().max_by_key(|span| span.last)?;
    let is_read =
        exists!(body, surface { At(span, Ident(name)) => name == variable && span.first > last.last });
    let error = Diagnostic::new(format!("this changes only `{variable}`, which is a copy")).at(last, "");
    (!is_read).then(|| {
        error.help("write to the collection: `m[key] = ...;`, or remove the element and add its new value")
    })
}

/// Whether an lvalue is the variable or a part of it. A `val` may be a handle's, which is not.
fn lies_in(lvalue: surface::Expr, variable: Name) -> bool {
    cases!(lvalue, surface {
        GetField(_, field) if field.as_str() == "val" => false,
        At(_, whole) | GetField(whole, _) | GetPart(whole, _) | Index(whole, _) => lies_in(whole, variable),
        Ident(name) => name == variable,
        _ => false,
    })
}

/// Whether control can reach the end of a statement.
fn can_end(stmt: surface::Stmt) -> bool {
    cases!(stmt, surface {
        Return(_) | Break | Continue => false,
        StmtAt(_, inner) | Bind(_, _, inner) => can_end(inner),
        Block(stmts) => stmts.iter().all(can_end),
        If(_, yes, no) | IfLet(_, _, yes, no) => can_end(yes) || can_end(no),
        While(At(_, Bool(true)), body) => exists!(body, surface { stop While(..) | ForEach(..), Break => true }),
        _ => true,
    })
}

/// The statement that takes a value. A call of an op in it comes first, as the whole value of a `let` of its own.
pub fn after_call(value: Expr, statement: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let Some((call, ty)) = call_in(value) else { return statement(value) };
    let name = fresh("result");
    bind(name, call, statement(rewrite!(value, inferring { before At(_, CallOp(..)) => var(name, ty) })))
}

/// A `let`, whose value may be the call of an op with a conversion around it.
pub fn bound(name: Name, value: Expr, body: Stmt) -> Stmt {
    if is_call(value) { bind(name, value, body) } else { after_call(value, |value| bind(name, value, body)) }
}

fn is_call(value: Expr) -> bool {
    cases!(value, inferring { At(_, CallOp(..)) => true, _ => false })
}

fn call_in(value: Expr) -> Option<(Expr, Type)> {
    collect!(value, inferring { stop At(_, CallOp(.., ty)) => (this, ty) }).pop()
}
