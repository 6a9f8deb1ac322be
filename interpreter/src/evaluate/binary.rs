//! Binary operators, as code.

use std::cmp::Ordering;

use passmill_ir::BinOp;
use passmill_ir::any::Expr;

use super::Value::{self, *};
use super::fault::undefined;
use super::operators::arithmetic;
use super::rules::Rules;
use super::scope::{Code, Scope, code};

impl Scope<'_> {
    pub(super) fn operator(&mut self, op: BinOp, a: Expr, b: Expr) -> Code {
        let on_target = self.program.rules.is_target();
        let takes_tuples = matches!(self.program.rules, Rules::Target { native_tuples: true, .. });
        match op {
            BinOp::And | BinOp::Or => {
                let (a, b, decides) = (self.expression(a), self.expression(b), op == BinOp::Or);
                code(move |m| if a(m)?.is_true() == decides { Ok(Bool(decides)) } else { b(m) })
            }
            _ if op.is_comparison() && on_target => self.binary(a, b, move |a, b| match (&a, &b) {
                _ if is_nan(&a) || is_nan(&b) => Ok(Bool(op == BinOp::Ne)),
                (Parts(_), _) if takes_tuples => Ok(compare(op, a.cmp(&b))),
                (Parts(_) | Collection(..), _) => undefined("compares compound values by an operator"),
                _ => Ok(compare(op, a.cmp(&b))),
            }),
            _ if op.is_comparison() => self.binary(a, b, move |a, b| Ok(compare(op, a.cmp(&b)))),
            BinOp::Div | BinOp::Rem if on_target => self.binary(a, b, move |a, b| match b {
                Int(0 | -1) | Long(0 | -1) | Float(0.0) | Double(0.0) => undefined("divides by 0 or -1"),
                _ => Ok(arithmetic(op, &a, &b)),
            }),
            _ => self.binary(a, b, move |a, b| Ok(arithmetic(op, &a, &b))),
        }
    }
}

#[inline]
fn compare(op: BinOp, order: Ordering) -> Value {
    Bool(op.holds(order) == Some(true))
}

fn is_nan(value: &Value) -> bool {
    matches!(*value, Float(x) if x.is_nan()) || matches!(*value, Double(x) if x.is_nan())
}
