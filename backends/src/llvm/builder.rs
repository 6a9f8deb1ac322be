//! Writes the instructions of one function, and names their results, blocks and stack slots.

use std::fmt::{self, Display};

use passmill_framework::Name;
use passmill_ir::low::*;

use super::types::{holds_memory, tag};
use crate::emitter::Emitter;

/// What ends the name of a variable that is a stack slot, rather than a value.
pub const SLOT: &str = ".addr";

/// An operand, which is displayed after its type.
#[derive(Clone)]
pub struct Value {
    pub ty: String,
    pub text: String,
}

impl Value {
    pub fn new(ty: impl Into<String>, text: impl Display) -> Value {
        Value { ty: ty.into(), text: text.to_string() }
    }

    fn pointee(&self) -> &str {
        self.ty.strip_suffix('*').expect("a pointer")
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.text)
    }
}

pub enum Variable {
    Value(Value),
    Slot(Value),
}

pub struct Builder<'e, 'a> {
    pub e: &'e mut Emitter<'a>,
    /// The function's global name.
    pub symbol: String,
    /// The constants and callbacks that go before the function.
    pub globals: String,
    /// The block after each loop that is open.
    pub exits: Vec<String>,
    /// Whether the current block has yet to end.
    pub is_open: bool,
    slots: Vec<String>,
    count: usize,
}

impl<'e, 'a> Builder<'e, 'a> {
    /// Writes a function, whose instructions `body` writes. If they do not end it, `last` does.
    pub fn define(
        e: &'e mut Emitter<'a>,
        symbol: &str,
        heading: &str,
        last: &str,
        body: impl FnOnce(&mut Builder),
    ) {
        let (before, depth) = (e.page.take(), std::mem::take(&mut e.page.depth));
        let (globals, exits, slots) = Default::default();
        let mut b = Builder { e, symbol: symbol.into(), globals, exits, is_open: true, slots, count: 0 };
        body(&mut b);
        b.end(last);
        let instructions = b.e.page.replace(before);
        b.e.page.verbatim(&b.globals);
        b.e.page.verbatim(&format!("{heading} {{\nentry.0:\n{}{instructions}}}\n", b.slots.concat()));
        b.e.page.depth = depth;
    }

    /// A name that nothing else has. No user's name has a dot.
    pub fn fresh(&mut self, hint: &str) -> String {
        self.count += 1;
        format!("{hint}.{}", self.count)
    }

    pub fn line(&mut self, instruction: impl Display) {
        self.e.line(format_args!("  {instruction}"));
    }

    /// An instruction that gives a value of that type.
    pub fn op(&mut self, ty: impl Into<String>, instruction: impl Display) -> Value {
        let result = Value::new(ty, self.fresh("%t"));
        self.line(format_args!("{} = {instruction}", result.text));
        result
    }

    pub fn cast(&mut self, how: &str, value: &Value, to: &str) -> Value {
        self.op(to, format_args!("{how} {value} to {to}"))
    }

    /// Ends the current block, unless it has ended.
    pub fn end(&mut self, instruction: impl Display) {
        if std::mem::take(&mut self.is_open) {
            self.line(instruction);
        }
    }

    pub fn jump(&mut self, label: &str) {
        self.end(format_args!("br label %{label}"));
    }

    /// Starts a block, into which the current one falls.
    pub fn start(&mut self, label: &str) {
        self.jump(label);
        self.e.line(format_args!("{label}:"));
        self.is_open = true;
    }

    pub fn slot(&mut self, hint: &str, ty: &str) -> Value {
        let slot = Value::new(format!("{ty}*"), format!("%{}{SLOT}", self.fresh(hint)));
        self.slots.push(format!("  {} = alloca {ty}\n", slot.text));
        slot
    }

    /// A stack slot that holds the value.
    pub fn spill(&mut self, hint: &str, value: &Value) -> Value {
        let slot = self.slot(hint, &value.ty);
        self.store(value, &slot);
        slot
    }

    pub fn load(&mut self, address: &Value) -> Value {
        self.op(address.pointee(), format_args!("load {}, {address}", address.pointee()))
    }

    pub fn store(&mut self, value: &Value, address: &Value) {
        self.line(format_args!("store {value}, {address}"));
    }

    /// The address of a field, which has that type.
    pub fn field(&mut self, address: &Value, at: usize, ty: &str) -> Value {
        self.op(
            format!("{ty}*"),
            format_args!("getelementptr {}, {address}, i32 0, i32 {at}", address.pointee()),
        )
    }

    pub fn offset(&mut self, first: &Value, at: &Value) -> Value {
        self.op(&first.ty, format_args!("getelementptr inbounds {}, {first}, {at}", first.pointee()))
    }

    pub fn extract(&mut self, whole: &Value, at: usize, ty: &str) -> Value {
        self.op(ty, format_args!("extractvalue {whole}, {at}"))
    }

    pub fn assemble(&mut self, ty: &str, parts: &[Value]) -> Value {
        let insert = |whole, (at, part)| self.op(ty, format_args!("insertvalue {whole}, {part}, {at}"));
        parts.iter().enumerate().fold(Value::new(ty, "undef"), insert)
    }

    /// Runs `scope` with a variable that stands for a value or a slot.
    pub fn with(&mut self, name: Name, meaning: &Value, scope: impl FnOnce(&mut Self)) {
        self.e.locals.bind(name, meaning.text.clone());
        scope(self);
        self.e.locals.unbind(name);
    }

    pub fn variable(&mut self, name: Name, ty: Type) -> Variable {
        let ty = self.e.ty(ty);
        let text = self.e.locals.mention(name).unwrap_or_else(|| panic!("`{name}` is not in scope"));
        if text.ends_with(SLOT) {
            Variable::Slot(Value::new(ty + "*", text))
        } else {
            Variable::Value(Value::new(ty, text))
        }
    }

    /// The function that does something to a type. The module defines those that are named.
    pub fn helper(&self, verb: &str, ty: Type) -> String {
        format!("@{verb}.{}", tag(self.e.program, ty))
    }

    /// A value that shares no memory with this one.
    pub fn copy(&mut self, value: Value, ty: Type) -> Value {
        match holds_memory(ty) {
            true => {
                self.op(&value.ty, format_args!("call {} {}({value})", value.ty, self.helper("copy", ty)))
            }
            false => value,
        }
    }

    pub fn drop(&mut self, value: &Value, ty: Type) {
        if holds_memory(ty) {
            self.line(format_args!("call void {}({value})", self.helper("drop", ty)));
        }
    }
}
