//! Lazy answers: each query that yields has an overload with no callback, which wraps its cursor.

use passmill_framework::emit::Code;
use passmill_ir::low::*;

use super::api::{self, Conversion};
use crate::emitter::{Emitter, Lazy, Role};

const TYPES: &str = include_str!("answer.java.in");

/// The overloads, and then the types that they share.
pub fn declare_all(e: &mut Emitter) {
    let program = e.program;
    if program.cursors().next().is_none() {
        return;
    }
    // The spec's own types choose their names first.
    let [answer, walk] = ["Answer", "Walk"].map(|name| e.locals.claim(name));
    for lazy in program.cursors() {
        let opened = e.locals.open();
        overload(e, lazy, &answer, &walk);
        e.locals.close(opened);
    }
    e.page.gap();
    e.page.lines(&TYPES.replace("$Answer", &answer).replace("$Walk", &walk));
}

/// With no arguments, `clear` resets the object.
pub fn method_name(e: &Emitter, lazy: Lazy) -> String {
    let mut name = lazy.name.to_owned();
    while lazy.name == "clear" && lazy.query.params.is_empty() && e.program.has_method(&name) {
        name.push('_');
    }
    name
}

fn overload(e: &mut Emitter, lazy: Lazy, answer: &str, walk: &str) {
    let params = || lazy.query.params.iter().map(Param::view);
    let given: Vec<String> = params().map(|Param(name, _)| e.declare(name)).collect();
    let declared =
        params().zip(&given).map(|(Param(_, ty), name)| format!("{} {name}", api::parameter_type(e, ty)));
    let (declared, element) = (Code::list(declared.map(Code::atom)), api::object_type(e, lazy.element));
    e.page.gap();
    e.comment(&format!("The answer of `{}`, whose items are found as they are asked for.", lazy.name));
    e.line(format_args!("public {answer}<{element}> {}({declared}) {{", method_name(e, lazy)));
    e.nested(|e| {
        for (Param(name, ty), given) in params().zip(&given) {
            if api::is_converted(e, ty) {
                api::receive(e, name, ty, given);
            }
        }
        let cursor = e.locals.claim("cursor");
        let arguments = params().map(|Param(name, ty)| e.expr(var(name, ty)));
        let arguments = Code::list([Code::atom(&cursor)].into_iter().chain(arguments));
        let [start, advance] = [lazy.start, lazy.advance].map(|name| e.program.function_name(name));
        let mut item = format!("{cursor}.{}", e.program.name(Role::State, lazy.item));
        if api::has_api_type(lazy.element) {
            item = api::convert(e, Conversion::Outside, lazy.element, &item);
        }
        e.line("return () -> {");
        e.nested(|e| {
            e.line(format_args!("var {cursor} = new {}();", e.ty(lazy.ty)));
            e.line(format_args!("{start}({arguments});"));
            e.line(format_args!("return new {walk}<>() {{"));
            e.nested(|e| {
                e.line(format_args!("@Override boolean step() {{ return {advance}({cursor}); }}"));
                e.line(format_args!("@Override {element} item() {{ return {item}; }}"));
            });
            e.line("};");
        });
        e.line("};");
    });
    e.line("}");
}
