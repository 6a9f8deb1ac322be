//! Statements, and the lvalues that they write.

use passmill_framework::{Diagnostic, Span};
use passmill_ir::inferring::*;
use passmill_ir::{Mutation, surface};

use super::checker::{Checker, Typed};
use super::control::{after_call, bound};

impl Checker<'_> {
    pub(super) fn statement(&mut self, stmt: surface::Stmt) -> Stmt {
        match stmt.view() {
            surface::StmtAt(span, inner) => {
                stmt_at(span, self.nested(|checker| checker.placed(inner, span)).unwrap_or_else(|| block([])))
            }
            _ => self.placed(stmt, self.own_span()),
        }
    }

    fn placed(&mut self, stmt: surface::Stmt, span: Span) -> Stmt {
        match stmt.view() {
            surface::StmtAt(..) => self.statement(stmt),
            surface::Block(stmts) => block(stmts.iter().map(|stmt| self.statement(stmt))),
            surface::Bind(name, value, body) => {
                let value = self.whole(value, None);
                let body = self.with_local(name, value.ty, |checker| checker.statement(body));
                bound(name, value.expr, body)
            }
            surface::If(test, yes, no) => {
                after_call(self.condition(test), |test| if_(test, self.statement(yes), self.statement(no)))
            }
            surface::IfLet(name, optional, yes, no) => self.if_let(name, optional, yes, no),
            surface::ForEach(name, source, body) => self.for_each(name, source, body),
            surface::While(test, body) => self.while_(test, body),
            surface::Break => self.jump(break_(), "break", span),
            surface::Continue => self.jump(continue_(), "continue", span),
            surface::Return(value) => self.return_(value, span),
            surface::Returning(..) => self.op_body(stmt),
            surface::Perform(call) => self.perform(call),
            surface::Assign(target, value) => {
                let target = self.lvalue(target);
                let value = self.whole(value, Some(target.ty));
                after_call(self.coerce_to(value, target.ty), |value| assign(target.expr, value))
            }
            surface::Mutate(mutation, target, argument) => {
                let target = self.lvalue(target);
                mutate(mutation, target.expr, self.argument(mutation, target, argument))
            }
        }
    }

    fn argument(
        &mut self,
        mutation: Mutation,
        target: Typed,
        argument: Option<surface::Expr>,
    ) -> Option<Expr> {
        let element = match (mutation, self.resolved(target.ty).view()) {
            (Mutation::Remove, MapType(key, _)) => key,
            (_, MapType(..)) => {
                let error = Diagnostic::new("a Map has only the method `remove`").at(target.span, "");
                self.refuse(error.help("to add an entry, write `m[key] = value;`")).1
            }
            (Mutation::Add | Mutation::Remove | Mutation::AddAll | Mutation::RemoveAll, _) => {
                self.collection(target).1
            }
            _ => self.list(target, "be changed at its front or back"),
        };
        argument.map(|argument| match mutation {
            Mutation::AddAll | Mutation::RemoveAll if element != wrong() => {
                self.elements_for(argument, target.ty)
            }
            _ => self.check(argument, element),
        })
    }

    fn lvalue(&mut self, target: surface::Expr) -> Typed {
        let target = self.infer(target, None);
        if target.ty != wrong() && !is_lvalue(target.expr) {
            let error = Diagnostic::new("this cannot be changed").at(target.span, "");
            self.errors
                .push(error.note("a statement changes a variable, a handle's `.val`, or a part of one"));
        }
        target
    }
}

fn is_lvalue(expr: Expr) -> bool {
    match expr.view() {
        At(_, whole) | GetField(whole, _) | GetPart(whole, _) | Index(whole, _) => is_lvalue(whole),
        other => matches!(other, Var(..) | StateVar(..) | Deref(..)),
    }
}
