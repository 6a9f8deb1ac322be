//! The types of operands, and the operators. An Int widens to a Long where it meets one.

use passmill_framework::exists;
use passmill_ir::loops::{self, *};
use passmill_ir::{BinOp, BitOp, element_type, is_floating, type_of};

use super::model::{Frame, as_type, is_unit, type_value};

use crate::template::Outcome;

fn literal(value: Expr) -> Option<i64> {
    match value.view() {
        Int(value) => Some(value.into()),
        Long(value) => Some(value),
        NamedConstant(_, value) => literal(value),
        _ => None,
    }
}

impl Frame<'_> {
    /// A type as a message has it. One that is a parameter goes by its name.
    pub(super) fn spelled(&self, ty: Type) -> String {
        match ty.view() {
            NativeType(name) => format!("`{name}`"),
            ArrayType(element) => format!("`Array({})`", self.spelled(element).trim_matches('`')),
            _ => format!("`{}`", passmill_framework::print(ty).replace("Type", "")),
        }
    }

    fn mismatch<T>(&self, wanted: &str, found: Expr) -> Outcome<T> {
        self.fail(format!("expected {wanted}, found {}", self.spelled(type_of(found))))
    }

    pub(super) fn value(&self, value: Expr) -> Outcome<Expr> {
        if as_type(value).is_some() && !is_unit(value) {
            self.fail("expected a value, found a type")
        } else {
            Ok(value)
        }
    }

    pub fn fit(&self, value: Expr, wanted: Type) -> Outcome<Expr> {
        match type_of(self.value(value)?) {
            found if found == wanted => Ok(value),
            found if found == int_type() && wanted == long_type() => Ok(widen(value)),
            _ => self.mismatch(&self.spelled(wanted), value),
        }
    }

    pub(super) fn alike(&self, left: Expr, right: Expr) -> Outcome<(Expr, Expr)> {
        let ty = type_of(self.value(left)?);
        match self.fit(right, ty) {
            Err(_) if ty == int_type() && type_of(self.value(right)?) == long_type() => {
                Ok((widen(left), right))
            }
            right => Ok((left, right?)),
        }
    }

    pub(super) fn integer(&self, value: Expr) -> Outcome<Expr> {
        match type_of(self.value(value)?).view() {
            IntType | LongType => Ok(value),
            _ => self.mismatch("an Int or a Long", value),
        }
    }

    pub(super) fn number(&self, value: Expr) -> Outcome<Expr> {
        if is_floating(type_of(self.value(value)?)) { Ok(value) } else { self.integer(value) }
    }

    /// The type of the elements of an array or a collection.
    pub(super) fn elements(&self, all: Expr) -> Outcome<Type> {
        let ty = type_of(self.value(all)?);
        match ty.view() {
            ArrayType(_) | CollectionType(..) => Ok(element_type(ty)),
            _ => self.mismatch("an array or a collection", all),
        }
    }

    /// A value that can be compared and hashed.
    pub(super) fn comparable(&self, value: Expr) -> Outcome<Expr> {
        let is_storage = exists!(type_of(self.value(value)?), loops { ArrayType(_) | DictType(..) => true });
        if is_storage || is_unit(value) {
            self.mismatch("a value that can be compared", value)
        } else {
            Ok(value)
        }
    }

    pub(super) fn infix(&self, op: BinOp, left: Expr, right: Expr) -> Outcome<Expr> {
        if let (BinOp::Eq | BinOp::Ne, Some(left), Some(right)) = (op, as_type(left), as_type(right)) {
            return Ok(bool(self.is_same_type(left, right) == (op == BinOp::Eq)));
        }
        let (left, right) = self.alike(left, right)?;
        Ok(match (op.is_comparison(), literal(left).zip(literal(right))) {
            (true, Some((left, right))) => binary(op, long(left), long(right)),
            (true, None) => binary(op, self.comparable(left)?, right),
            (false, _) => binary(op, self.number(left)?, right),
        })
    }

    fn is_same_type(&self, left: Type, right: Type) -> bool {
        let is_concrete = |ty: Type| !exists!(ty, loops { NativeType(_) => true });
        match (&self.cx.oracle, left.view(), right.view()) {
            (Some(oracle), NativeType(_), _) if is_concrete(right) => {
                oracle.ask(binary(BinOp::Eq, type_value(left), type_value(right)))
            }
            (Some(_), _, NativeType(_)) if is_concrete(left) => self.is_same_type(right, left),
            _ => left == right,
        }
    }

    /// A target that has no spelling for it wraps, which comes to the same.
    pub(super) fn exact(&self, op: BinOp, left: Expr, right: Expr) -> Outcome<Expr> {
        let (left, right) = self.alike(self.integer(left)?, right)?;
        let target = self.cx.target;
        Ok(match literal(right) {
            Some(divisor @ 2..)
                if op == BinOp::Div
                    && divisor.count_ones() == 1
                    && !target.interpreted
                    && !target.container_types =>
            {
                return self.bitwise(BitOp::ShiftRight, left, int(divisor.trailing_zeros() as i32));
            }
            Some(1..) => unwrapped(op, left, right),
            _ if op == BinOp::Div => return self.fail("`/` takes a known positive divisor; `/%` takes any"),
            _ => unwrapped(op, left, right),
        })
    }

    pub(super) fn bitwise(&self, op: BitOp, left: Expr, right: Expr) -> Outcome<Expr> {
        let (left, right) = match op {
            BitOp::ShiftLeft | BitOp::ShiftRight => (self.integer(left)?, self.fit(right, int_type())?),
            _ => self.alike(self.integer(left)?, right)?,
        };
        let folded = match (op, left.view(), right.view()) {
            (BitOp::ShiftLeft | BitOp::ShiftRight, _, Int(0)) => left,
            (BitOp::ShiftLeft, Int(value), Int(count @ 0..32)) => int(value << count),
            (BitOp::ShiftRight, Int(value @ 0..), Int(count @ 0..32)) => int(value >> count),
            _ => bits(op, left, right),
        };
        Ok(folded)
    }

    pub(super) fn convert(&self, value: Expr, to: Type) -> Outcome<Expr> {
        Ok(match (type_of(self.value(value)?).view(), to.view()) {
            (BoolType, IntType) => cond(value, int(1), int(0)),
            (IntType, FloatType | DoubleType) if value == int(0) => zero(to),
            (LongType | FloatType, IntType) | (IntType, FloatType) => convert(value, to),
            (DoubleType, LongType) | (LongType, DoubleType) => convert(value, to),
            _ => self.fit(value, to)?,
        })
    }
}
