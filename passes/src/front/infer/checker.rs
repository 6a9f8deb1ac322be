//! The state of inference, and the types of an item's parts.

use ena::unify::InPlaceUnificationTable;
use passmill_framework::{Diagnostic, Diagnostics, List, Name, Span, exists, rewrite};
use passmill_ir::inferring::{self, *};
use passmill_ir::{Access, any, surface, typed};
use rustc_hash::FxHashMap;

use super::scope::Scope;
use super::variables::Variable;
use crate::front::limits::{NESTING, with_stack};
use crate::front::span_of;

/// An expression and its type.
#[derive(Clone, Copy)]
pub struct Typed {
    pub expr: Expr,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Signature {
    pub params: List<Param>,
    pub result: Type,
    pub is_opaque: bool,
    /// What writing it out adds to a caller's nesting.
    pub depth: usize,
    /// Whether it calls, by any route, the item that is being inferred.
    pub calls_back: bool,
}

/// An expression with its type, for an editor.
pub struct Annotation {
    pub span: Span,
    pub form: surface::Expr,
    pub ty: Type,
    /// The parameters and other locals that it can see, outermost first.
    pub locals: Vec<(Name, Type)>,
}

/// Infers one item.
pub struct Checker<'a> {
    pub item: surface::Item,
    /// The method or constant whose job this is, which `item` is or is called by; and whether `item` calls it.
    pub root: surface::Item,
    pub calls_back: bool,
    pub scope: &'a Scope,
    /// Of the functions met so far; `None` while one is being inferred.
    pub signatures: &'a mut FxHashMap<surface::Item, Option<Signature>>,
    pub variables: InPlaceUnificationTable<Variable>,
    pub locals: Vec<(Name, Type)>,
    /// The names of the `let` expressions that have ended.
    pub ended_lets: Vec<Name>,
    pub errors: Diagnostics,
    /// The type of the item's result. That of an op with none is the empty tuple.
    pub result: Type,
    /// How many loops are around this statement.
    pub loops: usize,
    /// The span of the call that may be of an op, as it is the whole value of a statement.
    pub whole_value: Option<Span>,
    /// Whether this is a key or a part of a key's tuple, where `desc` may stand.
    pub in_key: bool,
    /// The nesting here, and its greatest so far, both counted through calls.
    pub depth: usize,
    pub deepest: usize,
    /// Kept only for an editor.
    pub annotations: Option<Vec<Annotation>>,
}

impl<'a> Checker<'a> {
    pub fn new(
        item: surface::Item,
        scope: &'a Scope,
        signatures: &'a mut FxHashMap<surface::Item, Option<Signature>>,
        depth: usize,
    ) -> Self {
        Checker {
            item,
            root: item,
            calls_back: false,
            scope,
            signatures,
            variables: InPlaceUnificationTable::new(),
            locals: Vec::new(),
            ended_lets: Vec::new(),
            errors: Vec::new(),
            result: wrong(),
            loops: 0,
            whole_value: None,
            in_key: false,
            depth,
            deepest: depth,
            annotations: None,
        }
    }

    pub fn item(&mut self) -> Item {
        self.signatures.insert(self.item, None);
        let item = match self.item.view() {
            surface::CostLimit(method, line, most) => cost_limit(method, line, most),
            surface::Const(name, value) => {
                let value = self.infer(value, None);
                self.result = self.known(value);
                self.require_constant(value);
                query(name, "".into(), Access::Private, [], [], value.expr)
            }
            surface::Class(name, doc, header, footer) => class(name, doc, header, footer),
            surface::Alias(name, ty) => alias(name, declared(ty)),
            surface::HandleDef(name, ty) => handle_def(name, declared(ty)),
            surface::State(name, ty) => state(name, declared(ty)),
            surface::Invariant(name, condition) => invariant(name, self.check(condition, bool_type())),
            surface::Extern(name, params, result, spellings) => {
                self.result = declared(result);
                match self.portable_body(params, spellings) {
                    Some(body) => query(name, "".into(), Access::Private, self.enter(params), [], body),
                    None => extern_(name, self.enter(params), self.result, inferring::of(spellings)),
                }
            }
            surface::Query(name, doc, access, params, assumptions, body) => {
                let (params, assumptions) = (self.enter(params), self.assumptions(assumptions));
                let body = self.infer(body, None);
                self.result = self.known(body);
                query(name, doc, access, params, assumptions, body.expr)
            }
            surface::Op(name, doc, access, params, assumptions, body) => {
                op(name, doc, access, self.enter(params), self.assumptions(assumptions), self.op_body(body))
            }
        };
        if self.deepest > NESTING {
            let error =
                Diagnostic::new(format!("this nests over {NESTING} levels deep")).at(self.own_span(), "");
            self.errors = vec![
                error.note("each operator of a chain is a level, and the queries that it calls count too"),
            ];
        }
        item
    }

    fn require_constant(&mut self, value: Typed) {
        let varies = exists!(value.expr, inferring {
            StateVar(..) => true,
            Call(name, ..) => self.scope.functions.get(&name).is_some_and(|callee| matches!(callee.view(), surface::Query(..))),
        });
        if varies {
            let error = Diagnostic::new("a constant cannot read state, or call a query").at(value.span, "");
            self.errors.push(error.help("make it a `private query`"));
        }
    }

    /// Brings parameters into scope.
    pub fn enter(&mut self, params: List<surface::Param>) -> Vec<Param> {
        self.locals = params
            .iter()
            .map(surface::Param::view)
            .map(|surface::Param(name, ty)| (name, declared(ty)))
            .collect();
        self.locals.iter().map(|&(name, ty)| param(name, ty)).collect()
    }

    pub fn assumptions(&mut self, assumptions: List<surface::Assumption>) -> Vec<Assumption> {
        let views = assumptions.iter().map(surface::Assumption::view);
        views
            .map(|surface::Assume(text, condition)| assume(text, self.check(condition, bool_type())))
            .collect()
    }

    /// Runs `inside` with one more local.
    pub fn with_local<R>(&mut self, name: Name, ty: Type, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.locals.push((name, ty));
        let result = inside(self);
        self.locals.pop();
        result
    }

    /// Runs `inside` one level deeper, unless that is past the limit.
    pub fn nested<R>(&mut self, inside: impl FnOnce(&mut Self) -> R) -> Option<R> {
        self.depth += 1;

        self.deepest = self.deepest.max(self.depth);
        let result = (self.depth <= NESTING).then(|| with_stack(|| inside(self)));
        self.depth -= 1;
        result
    }

    pub fn own_span(&self) -> Span {
        span_of(self.item)
    }

    /// Keeps an error, and gives what stands for the faulty expression.
    pub fn refuse(&mut self, error: Diagnostic) -> (Expr, Type) {
        self.errors.push(error);
        faulty()
    }

    /// Puts in the types that were worked out. One that nothing constrains is never seen, so any will do.
    pub fn finish(&mut self, item: Item) -> typed::Item {
        let any_type = typed::int_type();
        rewrite!(item, inferring -> typed {
            Unknown(_) => rewrite!(self.resolved(this), inferring -> typed { Unknown(_) | Wrong => any_type }),
            // A callee is at fault, and its own job says so.
            Wrong => any_type,
        })
    }
}

/// What stands for an expression that has been reported. Its type agrees with every other.
pub fn faulty() -> (Expr, Type) {
    (int(0), wrong())
}

/// A type that `resolve-types` left, as inference has it.
pub fn declared(ty: surface::Type) -> Type {
    inferring::of(rewrite!(any::of(ty), any {
        Named(_, _, [key, value]) => any::map_type(key, value),
        Named(_, name, _) => any::handle_type(name),
    }))
}

/// Likewise, the declaration of a type.
pub fn declared_item(item: surface::Item) -> Option<Item> {
    match item.view() {
        surface::Alias(name, ty) => Some(alias(name, declared(ty))),
        surface::HandleDef(name, ty) => Some(handle_def(name, declared(ty))),
        _ => None,
    }
}
