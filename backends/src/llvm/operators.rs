//! Arithmetic, conversions and comparisons, as instructions.

use itertools::Itertools;
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, Primitive, type_of};

use super::builder::{Builder, Value};
use super::natives::{Scalar, native};

impl Builder<'_, '_> {
    pub fn arithmetic(&mut self, expr: Expr, ty: &str, operands: &[Value]) -> Value {
        let (for_integers, for_floats) = match expr.view() {
            Binary(BinOp::Add, ..) => ("add", "fadd"),
            Binary(BinOp::Sub, ..) => ("sub", "fsub"),
            Binary(BinOp::Mul, ..) => ("mul", "fmul"),
            Binary(BinOp::Div, ..) | Unwrapped(BinOp::Div, ..) => ("sdiv", "fdiv"),
            Unwrapped(BinOp::Add, ..) => ("add nsw", ""),
            Unwrapped(BinOp::Sub, ..) => ("sub nsw", ""),
            Unwrapped(BinOp::Mul, ..) => ("mul nsw", ""),
            Bits(BitOp::And, ..) => ("and", ""),
            Bits(BitOp::Or, ..) => ("or", ""),
            Bits(BitOp::Xor, ..) => ("xor", ""),
            Bits(BitOp::ShiftLeft, ..) => ("shl", ""),
            Bits(BitOp::ShiftRight, ..) => ("lshr", ""),
            _ => ("srem", "frem"),
        };
        // The count of a shift is an Int, whatever is shifted.
        let right =
            if operands[1].ty == ty { operands[1].clone() } else { self.cast("zext", &operands[1], ty) };
        if !matches!(ty, "float" | "double") {
            return self.op(ty, format_args!("{for_integers} {}, {}", operands[0], right.text));
        }
        let (left, right) = (self.fenced(&operands[0]), self.fenced(&right));
        let result = self.op(ty, format_args!("{for_floats} {left}, {}", right.text));
        self.fenced(&result)
    }

    /// Under `-ffp-contract=fast`, LLVM fuses even the instructions that have no flags, but not across this.
    fn fenced(&mut self, real: &Value) -> Value {
        let width = if real.ty == "float" { "f32" } else { "f64" };
        self.op(&real.ty, format_args!("call {} @llvm.arithmetic.fence.{width}({real})", real.ty))
    }

    pub fn builtin(&mut self, primitive: Primitive, ty: &str, operands: &[Value]) -> Option<Value> {
        let helper = match primitive {
            Primitive::DoubleOfLong => return Some(self.cast("sitofp", &operands[0], ty)),
            Primitive::DoubleOfFloat => return Some(self.cast("fpext", &operands[0], ty)),
            Primitive::FloatOfDouble => return Some(self.cast("fptrunc", &operands[0], ty)),
            Primitive::LongOfDouble => return Some(self.cast("fptosi", &operands[0], ty)),
            Primitive::Concat => "concat_strings",
            Primitive::Length => "utf8_length",
            Primitive::Substring => "utf8_slice",
            Primitive::StartsWith => "string_starts_with",
            Primitive::EndsWith => "string_ends_with",
            Primitive::Contains => "string_contains",
            Primitive::AsciiLower => "string_to_lower",
            Primitive::CodePoints => "utf8_decode",
            Primitive::Character => "utf8_encode",
            _ => return None,
        };
        Some(self.op(ty, format_args!("call {ty} @{helper}({})", operands.iter().format(", "))))
    }

    pub fn unary(&mut self, expr: Expr, ty: &str, operand: &Value) -> Value {
        match (expr.view(), operand.ty.as_str()) {
            (Negate(_), "float" | "double") => self.op(ty, format_args!("fneg {operand}")),
            (Negate(_), _) => self.op(ty, format_args!("sub {ty} 0, {}", operand.text)),
            (TrailingZeros(_), width) => {
                self.op(ty, format_args!("call i32 @trailing_zeros_{width}({operand})"))
            }
            (HashOf(_), "%string") => self.op(ty, format_args!("call i64 @hash_string({operand})")),
            (_, same) if same == ty => operand.clone(),
            (HashOf(_), real @ ("float" | "double")) => {
                // The two zeros are equal, and this makes them one.
                let sum = self.op(real, format_args!("fadd {operand}, 0.0"));
                let bits = self.cast("bitcast", &sum, if real == "float" { "i32" } else { "i64" });
                self.unary(expr, ty, &bits)
            }
            (HashOf(_), pointer) if pointer.ends_with('*') => self.cast("ptrtoint", operand, ty),
            (Widen(_) | HashOf(_), _) => self.cast("sext", operand, ty),
            (_, "i64") if ty != "double" => self.cast("trunc", operand, ty),
            _ => self.cast("bitcast", operand, ty),
        }
    }

    /// A Bool, as an `i1`.
    pub fn test(&mut self, expr: Expr) -> Value {
        match expr.view() {
            Not(opposite) => {
                let opposite = self.test(opposite);
                self.op("i1", format_args!("xor {opposite}, true"))
            }
            Binary(op, a, b) if op.is_comparison() => {
                let is_unsigned = native(type_of(a)).is_some_and(Scalar::is_unsigned);
                self.lend(&[a, b], |b, sides| b.compare(op, is_unsigned, &sides[0], &sides[1]))
            }
            _ => {
                let value = self.value(expr);
                self.op("i1", format_args!("icmp ne {value}, 0"))
            }
        }
    }

    fn compare(&mut self, op: BinOp, is_unsigned: bool, left: &Value, right: &Value) -> Value {
        let (for_integers, for_floats) = match op {
            BinOp::Eq => ("eq", "oeq"),
            BinOp::Ne => ("ne", "une"),
            BinOp::Lt => ("slt", "olt"),
            BinOp::Le => ("sle", "ole"),
            BinOp::Gt => ("sgt", "ogt"),
            _ => ("sge", "oge"),
        };
        let for_integers = for_integers.replace('s', if is_unsigned { "u" } else { "s" });
        match left.ty.as_str() {
            "float" | "double" => self.op("i1", format_args!("fcmp {for_floats} {left}, {}", right.text)),
            "%string" => {
                let verb =
                    if matches!(op, BinOp::Eq | BinOp::Ne) { "strings_differ" } else { "compare_strings" };
                let order = self.op("i32", format_args!("call i32 @{verb}({left}, {right})"));
                self.compare(op, false, &order, &Value::new("i32", 0))
            }
            _ => self.op("i1", format_args!("icmp {for_integers} {left}, {}", right.text)),
        }
    }
}
