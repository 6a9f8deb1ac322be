//! Expressions, as instructions. The value of a place is borrowed; any other is owned, and is either kept
//! or dropped by whatever it is an operand of.

use itertools::Itertools;
use passmill_framework::emit::Pattern;
use passmill_framework::{List, Name};
use passmill_ir::analysis::is_lvalue;
use passmill_ir::low::*;
use passmill_ir::{BinOp, field_position, given_parts, is_container, type_of};

use super::builder::{Builder, Value, Variable};
use super::types::{item_type, size_of};
use crate::emitter::unspelled;

/// Whether evaluating it makes memory that must be dropped.
fn is_temporary(expr: Expr) -> bool {
    !is_lvalue(expr) && !matches!(expr.view(), Str(_) | Zero(_))
}

/// A record or tuple, and the position of the part that the expression takes from it.
fn projection(expr: Expr) -> Option<(Expr, usize)> {
    match expr.view() {
        GetPart(tuple, at) => Some((tuple, at as usize)),
        GetField(record, name) => Some((record, field_position(record, name)?)),
        _ => None,
    }
}

impl Builder<'_, '_> {
    /// The value, as one that nothing else has.
    pub fn owned(&mut self, expr: Expr) -> Value {
        let value = self.value(expr);
        if is_lvalue(expr) { self.copy(value, type_of(expr)) } else { value }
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
            Var(..) if is_container(place) => Some(Value::new(ty + "*", "%self")),
            FieldOf(container, name, _) => {
                let container = self.address(container)?;
                Some(self.field(&container, self.e.program.state_position(name), &ty))
            }
            Var(name, ty) => match self.variable(name, ty) {
                Variable::Slot(slot) => Some(slot),
                Variable::Value(_) => None,
            },
            StateVar(name, _) => Some(self.field(&self.receiver(), self.e.program.state_position(name), &ty)),
            Deref(handle, _) => {
                let handle = self.value(handle);
                Some(self.field(&handle, 0, &ty))
            }
            Element(list, at) if is_lvalue(list) => {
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
            Double(value) => Value::new(ty, format_args!("0x{:016X}", value.to_bits())),
            Str(text) => self.string(text.as_str()),
            EnumCase(case, cases) if let EnumType(cases) = cases.view() => {
                Value::new(ty, cases.iter().take_while(|&other| other != case).count())
            }
            Zero(_) if ty.ends_with('*') => Value::new(ty, "null"),
            Zero(_) | EnumCase(..) => Value::new(ty, "zeroinitializer"),
            Var(name, _) => match self.variable(name, source_type) {
                Variable::Slot(slot) => self.load(&slot),
                Variable::Value(value) => value,
            },
            NamedConstant(_, value) => self.value(value),
            StateVar(..) | FieldOf(..) | Deref(..) | GetPart(..) | GetField(..) | Element(..) => {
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
            Duplicate(original) => self.owned(original),
            MakeTuple(_) | MakeRecord(_) => {
                let parts =
                    given_parts(expr).into_iter().flatten().map(|part| self.owned(part)).collect_vec();
                self.assemble(&ty, &parts)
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
                if is_lvalue(expr) { b.value(branch) } else { b.owned(branch) }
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
            Builtin(primitive, operands) => self.lend(&operands.to_vec(), |b, operands| {
                b.builtin(primitive, &ty, operands).unwrap_or_else(|| unspelled(expr))
            }),
            ReadLong => self.op(ty, "call i64 @read_long()"),
            Entropy => self.op(ty, "call i64 @entropy()"),
            UnitCount(text) => {
                self.lend(&[text], |b, text| b.op(&ty, format_args!("extractvalue {}, 1", text[0])))
            }
            UnitAt(text, at) => self.lend(&[text, at], |b, operands| {
                b.op(&ty, format_args!("call i32 @unit_at({}, {})", operands[0], operands[1]))
            }),
            Binary(_, a, b) | Unwrapped(_, a, b) | Bits(_, a, b) => {
                self.lend(&[a, b], |b, operands| b.arithmetic(expr, &ty, operands))
            }
            Not(a) | Negate(a) | Widen(a) | Convert(a, _) | TrailingZeros(a) | HashOf(a) => {
                self.lend(&[a], |b, operand| b.unary(expr, &ty, &operand[0]))
            }
            _ => unspelled(expr),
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
            if is_lvalue(whole) { part } else { b.copy(part, type_of(expr)) }
        })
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
}
