//! Functions and their calls, by one convention that C can follow: the object, then the arguments, with each
//! struct by its address; then the address for a result that is a struct, or a callback and its context.

use itertools::Itertools;
use passmill_framework::{List, Name, collect, free_names};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, type_of};

use super::builder::{Builder, SLOT, Value};
use super::cursors;
use super::symbols::symbol;
use super::types::{extension, is_cursor, is_struct, passed};
use crate::emitter::{Definition, Emitter, Inlining, receiver};

/// The type of `%self`, if the function has one.
fn own_type(e: &Emitter, function: Definition) -> Option<String> {
    match function.container {
        Some(container) => Some(e.ty(container_type(container)) + "*"),
        None => function.takes_object().then(|| e.ty(object_type())),
    }
}

/// The type of what comes back in a register.
fn returned(e: &Emitter, function: Definition) -> String {
    match function.output.view() {
        Returns(ty) if !is_struct(ty) => format!("{}{}", extension(ty), e.ty(ty)),
        _ => "void".into(),
    }
}

fn parameter(e: &Emitter, ty: Type, name: &str) -> String {
    format!("{} {}{name}", passed(e.program, ty), extension(ty))
}

fn callback_type(e: &Emitter, item: Type) -> String {
    format!("void (i8*, {})*", passed(e.program, item))
}

pub fn define(e: &mut Emitter, function: Definition) {
    let (program, object) = (e.program, e.ty(object_type()));
    let params = function.params.iter().map(Param::view);
    // A cursor is passed by its address, and stays where it is.
    let mark = |ty| if is_cursor(ty) { SLOT } else { "" };
    let params =
        params.map(|Param(name, ty)| (name, ty, format!("%{}{}", e.declare(name), mark(ty)))).collect_vec();
    let own = params.iter().map(|(_, ty, text)| parameter(e, *ty, text)).collect_vec();
    // A callback can reach the object by another pointer, and the query must see what it does.
    let aliasing = if let Yields(_) = function.output.view() { "" } else { " noalias" };
    let mut declared = Vec::from_iter(own_type(e, function).map(|own| format!("{own}{aliasing} %self")));
    declared.extend(own.iter().cloned());
    match function.output.view() {
        Returns(ty) if is_struct(ty) => declared.push(parameter(e, ty, "%result")),
        Yields(ty) => {
            e.callback = e.locals.claim("callback");
            declared.push(format!("{} %{}, i8* %context", callback_type(e, ty), e.callback));
        }
        _ => {}
    }
    let (symbol, linkage) =
        (symbol(program, function), if function.access == Access::Public { "" } else { "internal " });
    let inlining = match function.inlining() {
        _ if function.access == Access::Cursor => " alwaysinline",
        Inlining::Always => " alwaysinline",
        Inlining::Never => " noinline",
        Inlining::Default => "",
    };
    let heading =
        format!("define {linkage}{} {symbol}({}){inlining}", returned(e, function), declared.join(", "));
    let heading = e.aside(|e| e.comment(function.doc.as_str())) + &heading;
    let last = if let Returns(_) = function.output.view() { "unreachable" } else { "ret void" };
    Builder::define(e, &symbol, &heading, last, |b| {
        params.iter().for_each(|(name, ty, text)| b.accept(*name, *ty, text));
        b.stmt(function.body);
    });
    if let Some(lazy) = program.lazy(function.name).filter(|_| function.access == Access::Public) {
        cursors::define(e, lazy, &own);
    }
    if function.access == Access::Constructor {
        let (class, own) = (&program.class, own.join(", "));
        e.page.gap();
        Builder::define(
            e,
            "",
            &format!("define {object} @{class}_from_state({own})"),
            &format!("ret {object} %self"),
            |b| {
                b.line(format_args!("%self = call {object} @{class}_new()"));
                b.line(format_args!("call void {symbol}({object} %self, {own})"));
            },
        );
    }
}

impl Builder<'_, '_> {
    /// Brings a parameter into scope.
    fn accept(&mut self, name: Name, ty: Type, text: &str) {
        let given = Value::new(passed(self.e.program, ty), text);
        let value = if is_struct(ty) { self.load(&given) } else { given };
        self.e.locals.bind(name, value.text);
    }

    /// A value as it is passed.
    pub fn argument(&mut self, value: &Value, ty: Type) -> String {
        let given = if is_struct(ty) { self.spill("argument", value) } else { value.clone() };
        parameter(self.e, ty, &given.text)
    }

    pub fn call(&mut self, call: Expr) -> Value {
        let class = &self.e.program.class;
        let (callee, object, arguments) = match call.view() {
            Invoke(name, arguments, _) if let Some(container) = receiver(call) => {
                (name, self.address(container).expect("a container"), arguments.iter().skip(1).collect())
            }
            Invoke(name, arguments, _) => (name, self.receiver(), arguments),
            CallMethod(object, name, arguments, _) => (name, self.value(object), arguments),
            Construct(arguments) => {
                let verb = if arguments.is_empty() { "new" } else { "from_state" };
                return self.apply(
                    &format!("%{class}* @{class}_{verb}"),
                    None,
                    arguments,
                    None,
                    Some(self.e.ty(object_type())),
                );
            }
            _ => unreachable!("only these forms are calls"),
        };
        let (function, ty) = (self.e.program.function(callee), type_of(call));
        let head = format!("{} {}", returned(self.e, function), symbol(self.e.program, function));
        let object = own_type(self.e, function).map(|_| object);
        match function.output.view() {
            Returns(_) if is_struct(ty) => {
                let result = self.slot("result", &self.e.ty(ty));
                self.apply(&head, object, arguments, Some(result.to_string()), None);
                self.load(&result)
            }
            Returns(_) => self.apply(&head, object, arguments, None, Some(self.e.ty(ty))),
            _ => self.apply(&head, object, arguments, None, None),
        }
    }

    /// Calls a function, which `head` names after its type, with the arguments between `first` and `last`.
    pub fn apply(
        &mut self,
        head: &str,
        first: Option<Value>,
        arguments: List<Expr>,
        last: Option<String>,
        result: Option<String>,
    ) -> Value {
        self.lend(&arguments.to_vec(), |b, values| {
            let given = values.iter().zip(arguments).map(|(value, of)| b.argument(value, type_of(of)));
            let call = format!(
                "call {head}({})",
                first.iter().map(Value::to_string).chain(given).chain(last).join(", ")
            );
            match result {
                Some(ty) => b.op(ty, call),
                None => {
                    b.line(call);
                    Value::new("{}", "undef")
                }
            }
        })
    }

    /// The body becomes a function, whose context holds the variables that it reads.
    pub fn receive(&mut self, object: Expr, method: Name, arguments: List<Expr>, param: Param, body: Stmt) {
        let (Param(item, ty), free) = (param.view(), free_names(body));
        let captured =
            collect!(body, low { Var(name, _) if name != item && free.contains(&name) => (name, this) });
        let captured = captured.into_iter().unique().collect_vec();
        let values = captured.iter().map(|&(_, variable)| self.value(variable)).collect_vec();
        let context_type = format!("{{ {} }}", values.iter().map(|value| &value.ty).join(", "));
        let context = self.assemble(&context_type, &values);
        let context = self.spill("context", &context);
        let context = self.cast("bitcast", &context, "i8*");

        let callback = self.fresh(&format!("{}.callback", self.symbol));
        let heading =
            format!("define internal void {callback}(i8* %context, {})", parameter(self.e, ty, "%item"));
        self.globals += &self.e.aside(|e| {
            Builder::define(e, &callback, &heading, "ret void", |b| {
                let context = b.cast("bitcast", &Value::new("i8*", "%context"), &format!("{context_type}*"));
                let context = b.load(&context);
                for (at, (&(name, _), value)) in captured.iter().zip(&values).enumerate() {
                    let value = b.extract(&context, at, &value.ty);
                    b.e.locals.bind(name, value.text);
                }
                b.accept(item, ty, "%item");
                b.stmt(body);
            });
        });
        captured.iter().map(|&(name, _)| name).chain([item]).for_each(|name| _ = self.e.locals.unbind(name));

        let head = format!("void {}", symbol(self.e.program, self.e.program.function(method)));
        let (object, last) =
            (self.value(object), format!("{} {callback}, {context}", callback_type(self.e, ty)));
        self.apply(&head, Some(object), arguments, Some(last), None);
    }
}
