//! Logic, comparison and arithmetic.

use passmill_framework::{Diagnostic, Span, collect};
use passmill_ir::inferring::{self, *};
use passmill_ir::{BinOp, Kind, Primitive, surface};

use super::checker::Checker;
use super::optional_types::held_type;
use super::optionals::HOW_TO_OPEN;

impl Checker<'_> {
    pub(super) fn negation(&mut self, operand: surface::Expr) -> (Expr, Type) {
        let operand = self.infer(operand, None);
        if self.unify(operand.ty, bool_type()) {
            return (not(operand.expr), bool_type());
        }
        let error = Diagnostic::new(format!("`not` takes a `Bool`, not `{}`", self.spell(operand.ty)));
        let help = "`not` binds tightly, so bracket what it negates: `not (a == b)`, `not (x in xs)`";
        self.refuse(error.at(operand.span, "").help(help))
    }

    pub(super) fn binary(
        &mut self,
        op: BinOp,
        left: surface::Expr,
        right: surface::Expr,
        span: Span,
        hint: Option<Type>,
    ) -> (Expr, Type) {
        if let BinOp::And | BinOp::Or = op {
            return (binary(op, self.check(left, bool_type()), self.check(right, bool_type())), bool_type());
        }
        if op.is_comparison() {
            let (left, right) = self.infer_pair(left, right, None);
            let (left, right, ty) = self.alike(left, right, "compare");
            if !matches!(op, BinOp::Eq | BinOp::Ne) {
                self.ordered(ty, span);
            }
            return (binary(op, left, right), bool_type());
        }
        // Whether `1 / 2` is 0 does not depend on where it stands.
        let left = self.infer(left, hint.filter(|ty| *ty != double_type()));
        if let (BinOp::Add | BinOp::Sub, CollectionType(..)) = (op, self.resolved(left.ty).view()) {
            let right = self.elements_for(right, left.ty);
            return (
                if op == BinOp::Add { join(left.expr, right) } else { without(left.expr, right) },
                left.ty,
            );
        }
        if op == BinOp::Add && self.resolved(left.ty) == string_type() {
            return (
                builtin(Primitive::Concat, [left.expr, self.check(right, string_type())]),
                string_type(),
            );
        }
        let (sign, verb) = match op {
            BinOp::Add => ("+", "add"),
            BinOp::Sub => ("-", "subtract"),
            BinOp::Mul => ("*", "multiply"),
            BinOp::Div => ("/", "divide"),
            _ => ("%", "divide"),
        };
        let right = self.infer(right, None);
        let is_wrong = left.ty == wrong();
        let (left, right, ty) = self.alike(left, right, verb);
        let ty = self.number(if is_wrong { wrong() } else { ty }, span, sign);
        if op == BinOp::Rem && matches!(ty.view(), FloatType | DoubleType) {
            let error = Diagnostic::new(format!("`%` takes integers, not `{}`", self.spell(ty)));
            return self.refuse(error.at(span, ""));
        }
        (binary(op, left, right), ty)
    }

    /// The type, which `user` needs to be a number. One that is still unknown becomes Int.
    pub(super) fn number(&mut self, ty: Type, span: Span, user: &str) -> Type {
        let ty = self.resolved(ty);
        if matches!(ty.view(), LongType | FloatType | DoubleType) || self.unify(ty, int_type()) {
            return self.resolved(ty);
        }
        let error = Diagnostic::new(format!("`{user}` takes numbers, not `{}`", self.spell(ty))).at(span, "");
        let error = match ty.view() {
            HandleType(_) => error.help("a handle's value is its `.val`"),
            _ if held_type(ty).is_some() => error.help(HOW_TO_OPEN),
            StringType if user == "-" => error.help("for a key in the opposite order, write `desc key`"),
            _ => error,
        };
        self.refuse(error).1
    }

    /// Requires that values of the type have an order.
    pub(super) fn ordered(&mut self, ty: Type, span: Span) {
        let unordered = collect!(self.resolved(ty), inferring {
            HandleType(_) | MapType(..) | CollectionType(Kind::Bag | Kind::Set, _) | Unknown(_) => this,
        });
        for part in unordered {
            if !self.unify(part, int_type()) {
                let error = Diagnostic::new(format!("`{}` has no order", self.spell(part))).at(span, "");
                self.errors.push(match part.view() {
                    HandleType(_) => error.help("order by something in its `.val`"),
                    _ => error.help("order by its `len`, or sort it into a List"),
                });
                return;
            }
        }
    }
}
