//! Statements, as instructions. An earlier pass has said where each variable is dropped.

use passmill_framework::origin;
use passmill_ir::low::*;
use passmill_ir::{element_type, type_of};

use super::builder::{Builder, Value};
use super::types::{holds_memory, is_struct};
use crate::emitter::is_empty;
use crate::emitter::unspelled;

impl Builder<'_, '_> {
    pub fn stmt(&mut self, stmt: Stmt) {
        let _origin = origin::writing(stmt);
        match stmt.view() {
            _ if !self.is_open => {}
            Block(stmts) => stmts.iter().for_each(|stmt| self.stmt(stmt)),
            Bind(name, value, scope) => {
                let value = self.value(value);
                self.with(name, &value, |b| b.stmt(scope));
            }
            Declare(name, value, scope) => {
                let (hint, value) = (self.e.locals.claim(name.as_str()), self.owned(value));
                let slot = self.spill(&hint, &value);
                self.with(name, &slot, |b| b.stmt(scope));
            }
            Assign(place, value) => self.assign(place, value),
            Insert(list, item) => {
                let (item, address) = (self.owned(item), self.place(list));
                self.line(format_args!(
                    "call void {}({address}, {item})",
                    self.helper("push", type_of(list))
                ));
            }
            DeleteBack(list) => {
                let (address, ty) = (self.place(list), element_type(type_of(list)));
                let call = format!("call {} {}({address})", self.e.ty(ty), self.helper("pop", type_of(list)));
                let last = self.op(self.e.ty(ty), call);
                self.drop(&last, ty);
            }
            If(test, yes, no) if is_empty(no) => {
                let [then, end] = ["then", "end"].map(|hint| self.fresh(hint));
                self.branch(test, &then, &end);
                self.start(&then);
                self.stmt(yes);
                self.start(&end);
            }
            If(test, yes, no) => self.fork(test, |b, holds| b.stmt(if holds { yes } else { no })),
            While(test, body) => self.repeat(|b, more, done| b.branch(test, more, done), |b| b.stmt(body)),
            ForRange(name, from, to, body) => {
                let (from, to) = (self.value(from), self.value(to));
                self.count(&from, &to, |b, at| b.with(name, at, |b| b.stmt(body)));
            }
            ForEach(name, source, body) => {
                let list = self.value(source);
                self.each(&list, &self.pointer_type(source), |b, address| {
                    let item = b.load(address);
                    b.with(name, &item, |b| b.stmt(body));
                });
            }
            Break => self.jump(&self.exits.last().expect("a loop").clone()),
            Return(None) => self.end("ret void"),
            Return(Some(value)) => {
                let result = self.owned(value);
                if is_struct(type_of(value)) {
                    self.store(&result, &Value::new(result.ty.clone() + "*", "%result"));
                    self.end("ret void");
                }
                self.end(format_args!("ret {result}"));
            }
            Yield(value) => self.lend(&[value], |b, item| {
                let item = b.argument(&item[0], type_of(value));
                b.line(format_args!("call void %{}(i8* %context, {item})", b.e.callback.clone()));
            }),
            Receive(object, _, arguments, param, body) if let Some(lazy) = self.e.program.walked(stmt) => {
                self.walk(lazy, object, arguments, param, body)
            }
            Receive(object, method, arguments, param, body) => {
                self.receive(object, method, arguments, param, body)
            }
            Perform(value) => self.lend(&[value], |_, _| {}),
            Prefetch(place) => {
                let address = self.place(place);
                let byte = self.cast("bitcast", &address, "i8*");
                self.line(format_args!("call void @prefetch({byte})"));
            }
            Print(value) => self.lend(&[value], |b, value| {
                b.line(format_args!(
                    "call void @print_{}({})",
                    value[0].ty.trim_start_matches('%'),
                    value[0]
                ));
            }),
            Refuse(why) => self.stmt(fail(why.message().into())),
            Fail(message) => {
                let message = self.string(message.as_str());
                self.line(format_args!("call void @fail_with({message})"));
                self.end("unreachable");
            }
            _ => unspelled(stmt),
        }
    }

    fn place(&mut self, place: Expr) -> Value {
        self.address(place).unwrap_or_else(|| panic!("{place:?} cannot be written"))
    }

    fn assign(&mut self, place: Expr, value: Expr) {
        let (mut new, address) = (self.owned(value), self.place(place));
        if holds_memory(type_of(place)) {
            let old = self.load(&address);
            self.drop(&old, type_of(place));
        } else if address.ty == "i8*" && new.ty == "i32" {
            new = self.cast("trunc", &new, "i8");
        }
        self.store(&new, &address);
    }
}
