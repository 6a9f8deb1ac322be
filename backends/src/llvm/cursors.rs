//! The three functions by which a client walks a query's answer: `begin`, `next` and `end`.
//!
//! A walk lies on the heap. It is the object's address, which is null once the items are over, and the query's cursor.

use itertools::Itertools;
use passmill_framework::List;
use passmill_ir::low::*;

use super::builder::{Builder, Value};
use super::symbols::{is_taken, symbol};
use super::types::size_of;
use crate::emitter::{Declarations, Emitter, Lazy};

/// The name in the header of one of those functions, or of the walk's type.
pub fn exported(program: &Declarations, lazy: Lazy, suffix: &str) -> String {
    let whole = |name: &str| format!("{}_{name}", program.class);
    let mut name = format!("{}_{suffix}", lazy.name);
    while program.has_method(&name) || program.has_type_or_case(&name) || is_taken(&whole(&name)) {
        name.push('_');
    }
    whole(&name)
}

/// Takes the declarations of the query's parameters.
pub fn define(e: &mut Emitter, lazy: Lazy, params: &[String]) {
    let program = e.program;
    let (object, cursor, item) = (e.ty(object_type()), e.ty(lazy.ty), e.ty(lazy.element));
    let [begin, next, end] = ["begin", "next", "end"].map(|suffix| exported(program, lazy, suffix));
    let [start, advance] = [lazy.start, lazy.advance].map(|name| symbol(program, program.function(name)));
    let (walk, memory) = (format!("{{ {object}, {cursor} }}"), Value::new("i8*", "%context"));
    let fields = |b: &mut Builder| {
        let whole = b.cast("bitcast", &memory, &format!("{walk}*"));
        (b.field(&whole, 0, &object), b.field(&whole, 1, &cursor))
    };
    let params = params.iter().map(|param| format!(", {param}")).join("");

    e.page.gap();
    Builder::define(
        e,
        "",
        &format!("define i8* @{begin}({object} %self{params})"),
        "ret i8* %context",
        |b| {
            b.line(format_args!("%context = call i8* @allocate_zeros(i64 {})", size_of(&walk)));
            let (owner, cursor) = fields(b);
            b.store(&b.receiver(), &owner);
            b.line(format_args!("call void {start}({object} %self, {cursor}{params})"));
        },
    );
    e.page.gap();
    Builder::define(
        e,
        "",
        &format!("define zeroext i8 @{next}({memory}, {item}* %result)"),
        "ret i8 0",
        |b| {
            let (owner, cursor) = fields(b);
            let own = b.load(&owner);
            b.unless_zero(&own, "null", "over");
            let found = b.op("i8", format_args!("call zeroext i8 {advance}({own}, {cursor})"));
            b.unless_zero(&found, "0", "over");
            let address = b.field(&cursor, program.state_position(lazy.item), &item);
            let lent = b.load(&address);
            b.store(&lent, &Value::new(address.ty, "%result"));
            b.end("ret i8 1");
            b.start("over");
            b.store(&Value::new(&object, "null"), &owner);
        },
    );
    e.page.gap();
    Builder::define(e, "", &format!("define void @{end}({memory})"), "ret void", |b| {
        b.unless_zero(&memory, "null", "ended");
        let (_, cursor) = fields(b);
        let held = b.load(&cursor);
        b.drop(&held, lazy.ty);
        b.line(format_args!("call void @free({memory})"));
        b.jump("ended");
        b.start("ended");
    });
}

impl Builder<'_, '_> {
    /// Goes on in a new block, or jumps to the label if the value is that zero.
    fn unless_zero(&mut self, value: &Value, zero: &str, label: &str) {
        let (is_zero, more) = (self.op("i1", format_args!("icmp eq {value}, {zero}")), self.fresh("more"));
        self.end(format_args!("br {is_zero}, label %{label}, label %{more}"));
        self.start(&more);
    }

    /// Runs the body for each item, as a client's loop would.
    pub fn walk(&mut self, lazy: Lazy, object: Expr, arguments: List<Expr>, param: Param, body: Stmt) {
        let [begin, next, end] =
            ["begin", "next", "end"].map(|suffix| exported(self.e.program, lazy, suffix));
        let (Param(name, ty), object) = (param.view(), self.value(object));
        let walk = self.apply(&format!("i8* @{begin}"), Some(object), arguments, None, Some("i8*".into()));
        let item = self.slot("item", &self.e.ty(ty));
        let test = |b: &mut Self, more: &str, done: &str| {
            let found = b.op("i8", format_args!("call zeroext i8 @{next}({walk}, {item})"));
            b.unless_zero(&found, "0", done);
            b.jump(more);
        };
        self.repeat(test, |b| {
            let item = b.load(&item);
            b.with(name, &item, |b| b.stmt(body));
        });
        self.line(format_args!("call void @{end}({walk})"));
    }
}
