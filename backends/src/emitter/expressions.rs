//! Fills the holes of an expression's spelling.

use passmill_framework::emit::{Code, Pattern};
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, element_type, is_container, type_of};

use super::{Emitter, Role, receiver};

/// A comparison, as most languages spell it.
pub fn comparison(op: BinOp) -> &'static str {
    match op {
        BinOp::Eq => "$0 == $1",
        BinOp::Ne => "$0 != $1",
        BinOp::Lt => "$0 < $1",
        BinOp::Le => "$0 <= $1",
        BinOp::Gt => "$0 > $1",
        BinOp::Ge => "$0 >= $1",
        _ => panic!("{op:?} is no comparison"),
    }
}

/// Whether the expression is an Int or a Long.
pub fn is_integer(expr: Expr) -> bool {
    matches!(type_of(expr).view(), IntType | LongType)
}

/// Whether a value of the type can change in place, so that two places may not share one.
pub fn is_mutable(ty: Type) -> bool {
    match ty.view() {
        OptionType(held) => is_mutable(held),
        other => {
            matches!(other, RecordType(_) | TupleType(_) | CollectionType(..) | ArrayType(_) | DictType(..))
        }
    }
}

impl Emitter<'_> {
    /// An expression.
    pub fn expr(&mut self, expr: Expr) -> Code {
        self.target.expr(self, expr)
    }

    /// An expression whose value is kept.
    pub fn stored(&mut self, expr: Expr) -> Code {
        self.target.stored(self, expr)
    }

    /// An expression that is passed.
    pub fn argument(&mut self, expr: Expr) -> Code {
        self.target.argument(self, expr)
    }

    /// Arguments with commas between them.
    pub fn arguments(&mut self, arguments: impl IntoIterator<Item = Expr>) -> Code {
        Code::list(arguments.into_iter().map(|argument| self.argument(argument)))
    }

    /// An expression, by that spelling of its outermost form.
    pub fn spell(&mut self, spelling: Pattern, expr: Expr) -> Code {
        spelling.reworded(|text| self.program.reworded(text)).fill(|hole| match (hole, expr.view()) {
            ('0', NewHandle(val, _) | Filled(val)) => self.stored(val),
            ('0', Bits(BitOp::And | BitOp::Or | BitOp::Xor, mask, _))
            | ('1', Bits(BitOp::And | BitOp::Or | BitOp::Xor, _, mask)) => self.mask(mask),
            ('*', Invoke(_, arguments, _)) => {
                self.arguments(arguments.iter().filter(|&value| !is_container(value)))
            }
            ('0'..='2', _) => self.expr(operand(expr, hole as usize - '0' as usize)),
            ('*', MakeTuple(parts)) => Code::list(parts.iter().map(|part| self.stored(part))),
            ('*', MakeRecord(fields)) => Code::list(fields.iter().map(|field| {
                let FieldValue(_, value) = field.view();
                self.stored(value)
            })),
            ('*', CallMethod(_, _, arguments, _) | Construct(arguments)) => self.arguments(arguments),
            ('S', _) => Code::atom(self.ty(type_of(operand(expr, 0)))),
            ('N', _) => self.own_text(expr),
            _ => self.shared_hole(hole, || type_of(expr)),
        })
    }

    /// An expression whose bits matter, so that a literal is in hex.
    pub fn mask(&mut self, expr: Expr) -> Code {
        self.in_hex = matches!(expr.view(), Int(_) | Long(_));
        let code = self.expr(expr);
        self.in_hex = false;
        code
    }

    fn integer(&self, value: i64) -> Code {
        let sign = if value < 0 { "-" } else { "" };
        let is_mask = self.in_hex && !(-0xffff..=9).contains(&value);
        number(match value.unsigned_abs() {
            magnitude if is_mask || is_bit_pattern(magnitude) => format!("{sign}{magnitude:#x}"),
            _ => value.to_string(),
        })
    }

    /// The holes that mean the same in expressions and statements.
    pub(super) fn shared_hole(&mut self, hole: char, ty: impl FnOnce() -> Type) -> Code {
        match hole {
            'T' => Code::atom(self.ty(ty())),
            'E' => Code::atom(self.ty(element_type(ty()))),
            'Z' => self.stored(zero(element_type(ty()))),
            'C' => Code::atom(&self.callback),
            'V' => Code::atom(self.locals.claim("each")),
            _ => panic!("this form has no `${hole}`"),
        }
    }

    fn own_text(&mut self, expr: Expr) -> Code {
        let program = self.program;
        Code::atom(match expr.view() {
            Var(name, _) => {
                self.locals.mention(name).unwrap_or_else(|| panic!("`{name}` is not in scope")).to_owned()
            }
            StateVar(name, _) | FieldOf(_, name, _) => program.name(Role::State, name).to_owned(),
            EnumCase(name, ty) => program.case_name(ty, name).to_owned(),
            GetField(_, name) => program.name(Role::Field, name).to_owned(),
            GetPart(_, at) => program.part_name(at as usize).to_owned(),
            Invoke(name, ..) | CallMethod(_, name, ..) => program.function_name(name).to_owned(),
            CallExtern(name, arguments, _) => return self.extern_call(name, arguments),
            Str(text) => self.syntax.quotes.literal(text.as_str()),
            Bool(value) => value.to_string(),
            Int(value) => return self.integer(value.into()),
            Long(value) => return self.integer(value),
            NamedConstant(..) => program.constants[&expr].clone(),
            Float(value) => return number(format!("{value:?}")),
            Double(value) => return number(format!("{value:?}")),
            _ => panic!("{expr:?} has no `$N`"),
        })
    }
}

/// Whether a number is not round in decimal, and is either round in binary or too large to be a quantity.
fn is_bit_pattern(magnitude: u64) -> bool {
    let is_round = magnitude.trailing_zeros().max(magnitude.trailing_ones()) >= 20;
    magnitude >= 0xfffff && (is_round || magnitude >> 56 != 0) && !matches!(magnitude % 1000, 0 | 999)
}

/// A sign is an operator, which binds less tightly than a call does.
fn number(text: String) -> Code {
    if text.starts_with('-') { Code::new(u8::MAX - 1, text) } else { Code::atom(text) }
}

pub(crate) fn operand(expr: Expr, at: usize) -> Expr {
    match expr.view() {
        Cond(a, b, c) | Replaced(a, b, c) | DictGet(a, b, c) | Matches(a, b, c) | CountBelow(a, b, c) => {
            [a, b, c][at]
        }
        Invoke(..) | FieldOf(..) if let Some(container) = receiver(expr) => container,
        OnArray(_, operands) | OnDict(_, operands) | Builtin(_, operands)
            if let Some(operand) = operands.get(at) =>
        {
            operand
        }
        Binary(_, a, b)
        | Unwrapped(_, a, b)
        | Bits(_, a, b)
        | Element(a, b)
        | UnitAt(a, b)
        | Pushed(a, b)
        | Extended(a, b) => [a, b][at],
        Popped(a) | Not(a) | Negate(a) | Widen(a) | Length(a) | Take(a) | TrailingZeros(a) | HashOf(a)
        | UnitCount(a) | Duplicate(a) | Admitted(a) | IsHeld(a) | Filled(a) | IsPresent(a) | Contents(a) => a,
        GetPart(a, _) | GetField(a, _) | Deref(a, _) | NewArray(a, _) | Convert(a, _) | CallMethod(a, ..) => {
            a
        }
        _ => panic!("{expr:?} has no `${at}`"),
    }
}
