//! Calls. A query's type is that of its body, so a callee is inferred when it is first met.

use passmill_framework::{Diagnostic, List, Name, Span};
use passmill_ir::inferring::*;
use passmill_ir::surface;

use super::checker::{Checker, Signature, faulty};

use crate::front::span_of;
use passmill_framework::near_miss::suggest;

impl Checker<'_> {
    pub(super) fn call(&mut self, name: Name, arguments: List<surface::Expr>, span: Span) -> (Expr, Type) {
        let Some(&callee) = self.scope.functions.get(&name) else {
            return self.refuse(self.unknown_function(name, Span { last: span.first, ..span }));
        };
        let signature = self.signature(name, callee);
        if signature.is_none_or(|signature| signature.calls_back) {
            self.calls_back |= name == self.root || signature.is_some();
            let error =
                Diagnostic::new("a query cannot call itself, directly or through others").at(span, "");
            return match self.item.view() {
                surface::Query(own, ..) if own == self.root => {
                    self.refuse(error.help("say it with a comprehension"))
                }
                _ => faulty(),
            };
        }
        let Some(Signature { params, result, is_opaque, depth, .. }) = signature else {
            return faulty();
        };
        self.deepest = self.deepest.max(self.depth + depth);

        if params.len() != arguments.len() {
            let plural = if params.len() == 1 { "" } else { "s" };
            let message =
                format!("`{name}` takes {} argument{plural}, not {}", params.len(), arguments.len());
            return self.refuse(Diagnostic::new(message).at(span, "").at(span_of(callee), "declared here"));
        }
        let types = params.iter().map(Param::view).map(|Param(_, ty)| ty);
        let arguments: Vec<_> =
            arguments.iter().zip(types).map(|(argument, ty)| self.check(argument, ty)).collect();
        (if is_opaque { call_extern(name, arguments, result) } else { call(name, arguments, result) }, result)
    }

    /// `None`, for a query that is still being inferred. The callee's errors are left to its own job.
    fn signature(&mut self, name: Name, callee: surface::Item) -> Option<Signature> {
        if let Some(known) = self.signatures.get(&name) {
            return *known;
        }
        let mut checker =
            Checker { root: self.root, ..Checker::new(callee, self.scope, self.signatures, self.depth) };
        let item = checker.item();
        let (Query(_, _, _, params, ..) | Extern(_, params, ..)) = item.view() else { return None };
        let signature = Signature {
            params,
            result: checker.result,
            is_opaque: matches!(item.view(), Extern(..)),
            depth: checker.deepest - self.depth,

            calls_back: checker.calls_back,
        };
        self.signatures.insert(name, Some(signature));
        Some(signature)
    }

    fn unknown_function(&self, name: Name, span: Span) -> Diagnostic {
        let error = Diagnostic::new(format!("there is no query or extern `{name}`")).at(span, "");
        if self.scope.ops.contains(&name) {
            return error.note(format!("`{name}` is an op, which only the client can call"));
        }
        if self.variable(name).is_some() {
            return error
                .help(format!("`{name}` is a variable: leave out the brackets, or index it with `[ ]`"));
        }
        suggest(error, name.as_str(), self.scope.functions.keys().map(|known| known.as_str()))
    }
}
