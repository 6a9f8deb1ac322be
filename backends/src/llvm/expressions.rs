//! Expressions, as instructions. The value of a place is borrowed; any other is owned, and is either kept
//! or dropped by whatever it is an operand of.

use itertools::Itertools;
use passmill_framework::emit::Pattern;
use passmill_framework::{List, Name};
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, type_of};

use super::builder::{Builder, Value};
use super::natives::{Scalar, native};
use super::types::{item_type, size_of};
use crate::emitter::is_place;

/// Whether evaluating it makes memory that must be dropped.
fn is_temporary(expr: Expr) -> bool {
    !is_place(expr) && !matches!(expr.view(), Str(_) | Zero(_))
}

/// A record or tuple, and the position of the part that the expression takes from it.
fn projection(expr: Expr) -> Option<(Expr, usize)> {
    match expr.view() {
        GetPart(tuple, at) => Some((tuple, at as usize)),
        GetField(record, name) if let RecordType(fields) = type_of(record).view() => {
            Some((record, fields.iter().map(FieldType::view).position(|FieldType(own, _)| own == name)?))
        }
        _ => None,
    }
}

impl Builder<'_, '_> {
    /// The value, as one that nothing else has.
    pub fn owned(&mut self, expr: Expr) -> Value {
        let value = self.value(expr);
        if is_place(expr) { self.copy(value, type_of(expr)) } else { value }
    }

    /// Lends values to `user`, and then drops those that were made for it.
    pub fn lend<R>(&mut self, operands: &[Expr], user: impl FnOnce(&mut Self, &[Value]) -> R) -> R {
        let values = operands.iter().map(|&operand| self.value(operand)).collect_vec();
        let result = user(self, &values);
        for (value, &operand) in values.iter().zip(operands).filter(|(_, operand)| is_temporary(**operand)) {
            self.drop(value, type_of(operand));
        }
        result
    }

    /// Where a place is, unless it is only a value.
    pub fn address(&mut self, place: Expr) -> Option<Value> {
        let ty = self.e.ty(type_of(place));
        match place.view() {
            Var(name, ty) => self.variable(name, ty).err(),
            StateVar(name, _) => Some(self.field(&self.receiver(), self.e.program.state_position(name), &ty)),
            Deref(handle, _) => {
                let handle = self.value(handle);
                Some(self.field(&handle, 0, &ty))
            }
            Element(list, at) if is_place(list) => {
                let (at, first) = (self.value(at), self.part(list, 0, &self.pointer_type(list)));
                Some(self.offset(&first, &at))
            }
            _ => {
                let (whole, at) = projection(place)?;
                let whole = self.address(whole)?;
                Some(self.field(&whole, at, &ty))
            }
        }
    }

    pub fn receiver(&self) -> Value {
        Value::new(self.e.ty(object_type()), "%self")
    }

    pub fn pointer_type(&self, list: Expr) -> String {
        self.e.ty(item_type(type_of(list)).expect("a list")) + "*"
    }

    /// One field of a place.
    fn part(&mut self, whole: Expr, at: usize, ty: &str) -> Value {
        match self.address(whole) {
            Some(whole) => {
                let field = self.field(&whole, at, ty);
                self.load(&field)
            }
            None => self.lend(&[whole], |b, whole| b.extract(&whole[0], at, ty)),
        }
    }

    pub fn value(&mut self, expr: Expr) -> Value {
        let (source_type, ty) = (type_of(expr), self.e.ty(type_of(expr)));
        match expr.view() {
            Bool(value) => Value::new(ty, u8::from(value)),
            Int(value) => Value::new(ty, value),
            Long(value) => Value::new(ty, value),
            Float(value) => Value::new(ty, format_args!("0x{:016X}", f64::from(value).to_bits())),
            Str(text) => self.string(text.as_str()),
            EnumCase(case, cases) if let EnumType(cases) = cases.view() => {
                Value::new(ty, cases.iter().take_while(|&other| other != case).count())
            }
            Zero(_) if ty.ends_with('*') => Value::new(ty, "null"),
            Zero(_) | EnumCase(..) => Value::new(ty, "zeroinitializer"),
            Var(name, _) => self.variable(name, source_type).unwrap_or_else(|slot| self.load(&slot)),
            StateVar(..) | Deref(..) | GetPart(..) | GetField(..) | Element(..) => {
                let value = self.read(expr, &ty);
                if value.ty == ty { value } else { self.cast("zext", &value, &ty) }
            }
            Length(list) => self.part(list, 1, &ty),
            Take(place) => {
                let address = self.address(place).expect("a place that can be written");
                let value = self.load(&address);
                self.store(&Value::new(&value.ty, "zeroinitializer"), &address);
                value
            }
            Pushed(..) | Popped(_) | Replaced(..) => unreachable!("collections change in place"),
            Duplicate(original) => self.owned(original),
            MakeTuple(parts) => self.aggregate(&ty, parts),
            MakeRecord(fields) => {
                self.aggregate(&ty, fields.iter().map(FieldValue::view).map(|FieldValue(_, value)| value))
            }
            NewArray(length, _) => {
                let length = self.value(length);
                self.op(&ty, format_args!("call {ty} {}({length})", self.helper("zeros", source_type)))
            }
            NewHandle(val, _) => {
                let memory = self
                    .op("i8*", format_args!("call i8* @new_handle(i64 {})", size_of(&ty[..ty.len() - 1])));
                let (handle, val) = (self.cast("bitcast", &memory, &ty), self.owned(val));
                let field = self.field(&handle, 0, &val.ty);
                self.store(&val, &field);
                handle
            }
            Cond(test, yes, no) => self.choose(test, &ty, |b, chosen| {
                let branch = if chosen { yes } else { no };
                if is_place(expr) { b.value(branch) } else { b.owned(branch) }
            }),
            Binary(BinOp::And | BinOp::Or, ..) => {
                self.choose(expr, &ty, |_, holds| Value::new("i8", u8::from(holds)))
            }
            Not(_) | Binary(..) if source_type == bool_type() => {
                let holds = self.test(expr);
                self.cast("zext", &holds, &ty)
            }
            Invoke(..) | CallMethod(..) | Construct(_) => self.call(expr),
            CallExtern(name, arguments, _) => self.foreign(name, arguments, source_type),
            Matches(array, at, value) | CountBelow(array, at, value) => {
                let (first, value) = (self.address(element(array, at)).expect("an array"), self.value(value));
                let verb = if let Matches(..) = expr.view() { "matches16" } else { "count_below16" };
                self.op(&ty, format_args!("call i32 @{verb}_{}({first}, {value})", value.ty))
            }
            ReadLong => self.op(ty, "call i64 @read_long()"),
            Binary(_, a, b) | Bits(_, a, b) => {
                self.lend(&[a, b], |b, operands| b.arithmetic(expr, &ty, operands))
            }
            Not(a) | Negate(a) | Widen(a) | Convert(a, _) | TrailingZeros(a) | HashOf(a) => {
                self.lend(&[a], |b, operand| b.unary(expr, &ty, &operand[0]))
            }
            DictGet(..) | Unwrapped(..) | OnArray(..) => {
                unreachable!("LLVM IR asks for no dicts, and is compiled")
            }
        }
    }

    fn read(&mut self, expr: Expr, ty: &str) -> Value {
        if let Some(address) = self.address(expr) {
            return self.load(&address);
        }
        let whole = match (expr.view(), projection(expr)) {
            (Element(whole, _), _) | (_, Some((whole, _))) => whole,
            _ => unreachable!("state and `val`s have addresses"),
        };
        self.lend(&[whole], |b, values| {
            let part = if let Element(_, at) = expr.view() {
                let (at, first) = (b.value(at), b.extract(&values[0], 0, &b.pointer_type(whole)));
                let address = b.offset(&first, &at);
                b.load(&address)
            } else {
                b.extract(&values[0], projection(expr).map_or(0, |(_, at)| at), ty)
            };
            if is_place(whole) { part } else { b.copy(part, type_of(expr)) }
        })
    }

    fn aggregate(&mut self, ty: &str, parts: impl IntoIterator<Item = Expr>) -> Value {
        let parts = parts.into_iter().map(|part| self.owned(part)).collect_vec();
        self.assemble(ty, &parts)
    }

    pub fn string(&mut self, text: &str) -> Value {
        let escape = |byte: u8| match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
            _ => format!("\\{byte:02X}"),
        };
        let (length, bytes) = (text.len(), text.bytes().map(escape).join(""));
        let (name, array) = (self.fresh(&format!("{}.text", self.symbol)), format!("[{length} x i8]"));
        self.globals += &format!("{name} = private unnamed_addr constant {array} c\"{bytes}\"\n");
        Value::new("%string", format_args!("{{ i8* bitcast ({array}* {name} to i8*), i32 {length}, i32 0 }}"))
    }

    /// An extern's text is one instruction.
    fn foreign(&mut self, name: Name, arguments: List<Expr>, ty: Type) -> Value {
        self.lend(&arguments.to_vec(), |b, values| {
            let names = (1..=values.len() as u32).map(|at| Name::numbered("#", at)).collect_vec();
            names.iter().zip(values).for_each(|(&name, value)| b.e.locals.bind(name, value.text.clone()));
            let call =
                call_extern(name, names.iter().zip(arguments).map(|(&name, of)| var(name, type_of(of))), ty);
            let instruction = b.e.spell(Pattern::atom("$N"), call);
            names.iter().for_each(|&name| _ = b.e.locals.unbind(name));
            b.op(b.e.ty(ty), instruction)
        })
    }

    fn arithmetic(&mut self, expr: Expr, ty: &str, operands: &[Value]) -> Value {
        let (for_integers, for_floats) = match expr.view() {
            Binary(BinOp::Add, ..) => ("add", "fadd"),
            Binary(BinOp::Sub, ..) => ("sub", "fsub"),
            Binary(BinOp::Mul, ..) => ("mul", "fmul"),
            Binary(BinOp::Div, ..) => ("sdiv", "fdiv"),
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
        let name = if ty == "float" { for_floats } else { for_integers };
        self.op(ty, format_args!("{name} {}, {}", operands[0], right.text))
    }

    fn unary(&mut self, expr: Expr, ty: &str, operand: &Value) -> Value {
        match (expr.view(), operand.ty.as_str()) {
            (Negate(_), "float") => self.op(ty, format_args!("fneg {operand}")),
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
            (_, "i64") => self.cast("trunc", operand, ty),
            _ => self.cast("bitcast", operand, ty),
        }
    }

    /// A Bool, as an `i1`.
    fn test(&mut self, expr: Expr) -> Value {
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

    /// Ends the block with a jump to one of two.
    pub fn branch(&mut self, test: Expr, yes: &str, no: &str) {
        match test.view() {
            Bool(holds) => self.jump(if holds { yes } else { no }),
            Not(opposite) => self.branch(opposite, no, yes),
            Binary(op @ (BinOp::And | BinOp::Or), first, second) => {
                let next = self.fresh(if op == BinOp::And { "and" } else { "or" });
                if op == BinOp::And {
                    self.branch(first, &next, no)
                } else {
                    self.branch(first, yes, &next)
                }
                self.start(&next);
                self.branch(second, yes, no);
            }
            _ => {
                let holds = self.test(test);
                self.end(format_args!("br {holds}, label %{yes}, label %{no}"));
            }
        }
    }

    /// Writes two branches, which `side` fills, given whether the test held.
    pub fn fork(&mut self, test: Expr, mut side: impl FnMut(&mut Self, bool)) {
        let [yes, no, end] = ["then", "else", "end"].map(|hint| self.fresh(hint));
        self.branch(test, &yes, &no);
        for (label, holds) in [(yes, true), (no, false)] {
            self.start(&label);
            side(self, holds);
            self.jump(&end);
        }
        self.start(&end);
    }

    fn choose(&mut self, test: Expr, ty: &str, mut side: impl FnMut(&mut Self, bool) -> Value) -> Value {
        let slot = self.slot("chosen", ty);
        self.fork(test, |b, holds| {
            let value = side(b, holds);
            b.store(&value, &slot);
        });
        self.load(&slot)
    }
}
