//! Reads expressions, of which types are a kind.

use passmill_framework::Name;
use passmill_ir::loops::*;
use passmill_ir::{BinOp, BitOp, type_of};

use super::{Reader, Value};

#[derive(Clone, Copy)]
pub(super) enum Operator {
    Binary(BinOp),
    Bits(BitOp),
    Unwrapped(BinOp),
}

/// An operator, and how tightly it binds.
pub(super) fn operator(token: &str) -> Option<(Operator, u8)> {
    use Operator::{Binary, Bits, Unwrapped};
    Some(match token {
        "||" => (Binary(BinOp::Or), 1),
        "&&" => (Binary(BinOp::And), 2),
        "==" => (Binary(BinOp::Eq), 3),
        "!=" => (Binary(BinOp::Ne), 3),
        "<" => (Binary(BinOp::Lt), 3),
        "<=" => (Binary(BinOp::Le), 3),
        ">" => (Binary(BinOp::Gt), 3),
        ">=" => (Binary(BinOp::Ge), 3),
        "|" => (Bits(BitOp::Or), 4),
        "^" => (Bits(BitOp::Xor), 5),
        "&" => (Bits(BitOp::And), 6),
        "<<" => (Bits(BitOp::ShiftLeft), 7),
        ">>>" => (Bits(BitOp::ShiftRight), 7),
        "+" => (Binary(BinOp::Add), 8),
        "-" => (Binary(BinOp::Sub), 8),
        "*" => (Binary(BinOp::Mul), 9),
        "/" => (Binary(BinOp::Div), 9),
        "+!" => (Unwrapped(BinOp::Add), 8),
        "-!" => (Unwrapped(BinOp::Sub), 8),
        "*!" => (Unwrapped(BinOp::Mul), 9),
        "/!" => (Unwrapped(BinOp::Div), 9),
        _ => return None,
    })
}

impl Operator {
    pub(super) fn apply(self, left: Expr, right: Expr) -> Expr {
        let (left, right) = match (self, type_of(left).view(), type_of(right).view()) {
            (Operator::Bits(BitOp::ShiftLeft | BitOp::ShiftRight), ..) => (left, right),
            (_, LongType, IntType) => (left, widen(right)),
            (_, IntType, LongType) => (widen(left), right),
            _ => (left, right),
        };
        match self {
            Operator::Bits(op) => bits(op, left, right),
            Operator::Unwrapped(op) => unwrapped(op, left, right),
            Operator::Binary(op) => binary(op, left, right),
        }
    }
}

/// Widens an Int that meets a Long.
pub(super) fn as_wide_as(other: Expr, value: Expr) -> Expr {
    if matches!((type_of(other).view(), type_of(value).view()), (LongType, IntType)) {
        widen(value)
    } else {
        value
    }
}

const ENDS: [&str; 5] = [";", ",", "{", ":", ".."];

impl Reader<'_> {
    pub(super) fn expr(&mut self) -> Expr {
        self.value().expr()
    }

    pub(super) fn value(&mut self) -> Value {
        let test = self.operation(1);
        if !self.eat("?") {
            return test;
        }
        let known = if let Bool(known) = test.expr().view() { Some(known) } else { None };
        let yes = self.unless(known == Some(false), &[":"]);
        self.expect(":");
        let no = self.unless(known == Some(true), &ENDS[..3]);
        match (yes, no) {
            (Some(yes), Some(no)) => cond(test.expr(), yes.expr(), no.expr()).into(),
            (yes, no) => yes.or(no).expect("one arm is read"),
        }
    }

    fn unless(&mut self, skipped: bool, ends: &[&str]) -> Option<Value> {
        if skipped {
            self.skip_to(ends);
        }
        (!skipped).then(|| self.value())
    }

    fn operation(&mut self, loosest: u8) -> Value {
        let mut left = self.prefixed();
        while let Some((op, level)) = operator(self.peek()).filter(|(_, level)| *level >= loosest) {
            let token = self.next();
            if let Value::Type(ty) = left {
                left = ((ty == self.prefixed().ty()) == (token == "==")).into();
            } else if let ("&&", Bool(false)) | ("||", Bool(true)) = (token, left.expr().view()) {
                self.skip_to(&[&ENDS[..], &["?", "||"]].concat());
            } else {
                left = op.apply(left.expr(), self.operation(level + 1).expr()).into();
            }
        }
        left
    }

    fn record(&mut self) -> Type {
        let fields = self.typed_names().into_iter().filter(|(_, ty)| *ty != tuple_type([]));
        record_type(fields.map(|(name, ty)| field_type(Name::numbered(name, 1), ty)))
    }

    /// Reads `(name: Type, ..)`.
    pub(super) fn typed_names(&mut self) -> Vec<(&'static str, Type)> {
        self.expect("(");
        self.list(|reader| {
            let name = reader.next();
            reader.expect(":");
            (name, reader.value().ty())
        })
        .into_vec()
    }

    fn prefixed(&mut self) -> Value {
        let mut value = match self.next() {
            "!" => return not(self.prefixed().expr()).into(),
            "-" => return negate(self.prefixed().expr()).into(),
            "~" => return Operator::Bits(BitOp::Xor).apply(self.prefixed().expr(), int(-1)).into(),
            "(" => match &self.list(Self::value)[..] {
                [only] => only.clone(),
                parts @ [Value::Type(_), ..] => tuple_type(parts.iter().map(Value::ty)).into(),
                parts => make_tuple(parts.iter().map(Value::expr)).into(),
            },
            "record" => self.record().into(),
            digits if digits.starts_with(|first: char| first.is_ascii_digit()) => literal(digits).into(),
            name => match self.scope.iter().rfind(|(local, _)| *local == name) {
                Some((_, value)) => value.clone(),
                None => self.instance.get(name),
            },
        };
        loop {
            value = if self.eat("(") {
                self.instance.apply(&value, &self.list(Self::value))
            } else if self.eat("[") {
                let index = self.value();
                self.expect("]");
                match value {
                    Value::Expr(array) => element(array, index.expr()).into(),
                    cell => self.instance.apply(&cell, &[index]),
                }
            } else if self.eat(".") {
                let part = self.next();
                let field = |_| get_field(value.expr(), Name::numbered(part, 1));
                part.parse().map_or_else(field, |at| get_part(value.expr(), at)).into()
            } else {
                return value;
            };
        }
    }
}

fn literal(text: &str) -> Expr {
    let digits = text.trim_end_matches('L');
    let parsed = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16));
    let value = parsed.unwrap_or_else(|_| panic!("`{text}` in a container is not a number"));
    if digits == text { int(value as i32) } else { long(value as i64) }
}
