//! Calls. A query's type is that of its body, so a callee is inferred when it is first met.

use passmill_framework::{Diagnostic, List, Name, Span};
use passmill_ir::inferring::*;
use passmill_ir::surface;

use super::built_in::{FUNCTIONS, miscounted};
use super::checker::{Checker, Signature, faulty};
use crate::front::parse::foreign;
use crate::front::span_of;
use passmill_framework::near_miss::suggest;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        name: Name,
        arguments: List<surface::Expr>,
        span: Span,
        hint: Option<Type>,
    ) -> (Expr, Type) {
        let here = Span { last: span.first, ..span };
        match (self.scope.functions.get(&name), self.scope.ops.get(&name)) {
            (Some(&callee), _) => self.call_of(name, callee, arguments, span),
            (_, Some(&op)) if self.whole_value == Some(span) => self.call_of(name, op, arguments, span),
            (_, Some(_)) => {
                let error = Diagnostic::new(format!("`{name}` is an op, so an expression cannot call it"))
                    .at(here, "");
                self.refuse(match self.item.view() {
                    surface::Op(..) => error.help(format!("write `let result = {name}(...);` first")),
                    _ => error.note("only a client or another op can call an op"),
                })
            }
            _ => self
                .built_in_function(name, arguments, span, hint)
                .unwrap_or_else(|| self.refuse(self.unknown_function(name, here))),
        }
    }

    /// Also of a constant, which is given no arguments.
    pub(super) fn call_of(
        &mut self,
        name: Name,
        callee: surface::Item,
        arguments: List<surface::Expr>,
        span: Span,
    ) -> (Expr, Type) {
        let signature = self.signature(callee);
        if signature.is_none_or(|signature| signature.calls_back) {
            self.calls_back |= callee == self.root || signature.is_some();
            let (message, help) = match self.item.view() {
                _ if self.item != self.root => return faulty(),
                surface::Op(..) => (
                    "an op cannot call itself",
                    "write a loop: `while c { ... }`, or `for x in reach {x -> next} xs { ... }`",
                ),
                surface::Const(..) => ("a constant cannot use itself", "give it a value that does not"),
                _ => (
                    "a query cannot call itself",
                    "to follow links as far as they go, write `reach {x -> next} xs`",
                ),
            };
            return self.refuse(
                Diagnostic::new(format!("{message}, directly or through others")).at(span, "").help(help),
            );
        }
        let Some(Signature { params, result, is_opaque, depth, .. }) = signature else {
            return faulty();
        };
        self.deepest = self.deepest.max(self.depth + depth);

        if let Some(error) = miscounted(name, params.len(), arguments.len(), span) {
            return self.refuse(error.at(span_of(callee), "declared here"));
        }
        let types = params.iter().map(Param::view).map(|Param(_, ty)| ty);
        let arguments: Vec<_> =
            arguments.iter().zip(types).map(|(argument, ty)| self.check(argument, ty)).collect();
        let form = match callee.view() {
            surface::Op(..) => call_op(name, arguments, result),
            _ if is_opaque => call_extern(name, arguments, result),
            _ => call(name, arguments, result),
        };
        (form, result)
    }

    /// `None`, for one that is still being inferred. The callee's errors are left to its own job.
    fn signature(&mut self, callee: surface::Item) -> Option<Signature> {
        if let Some(known) = self.signatures.get(&callee) {
            return *known;
        }
        let mut checker =
            Checker { root: self.root, ..Checker::new(callee, self.scope, self.signatures, self.depth) };
        let item = checker.item();
        let (Query(_, _, _, params, ..) | Op(_, _, _, params, ..) | Extern(_, params, ..)) = item.view()
        else {
            return None;
        };
        let signature = Signature {
            params,
            result: checker.result,
            is_opaque: matches!(item.view(), Extern(..)),
            depth: checker.deepest - self.depth,

            calls_back: checker.calls_back,
        };
        self.signatures.insert(callee, Some(signature));
        Some(signature)
    }

    fn unknown_function(&self, name: Name, span: Span) -> Diagnostic {
        let error = Diagnostic::new(format!("there is no query or extern `{name}`")).at(span, "");
        if let Some(help) = foreign::for_operation(name.as_str()) {
            return error.help(help);
        }
        if self.variable(name).is_some() {
            return error
                .help(format!("`{name}` is a variable: leave out the brackets, or index it with `[ ]`"));
        }
        let declared = self.scope.functions.keys().chain(self.scope.ops.keys()).map(|known| known.as_str());
        suggest(error, name.as_str(), declared.chain(FUNCTIONS.map(|(name, _)| name)))
    }
}
