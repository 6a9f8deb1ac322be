//! Lazy answers: each query that yields is also a `Seq.t`, which wraps its cursor.

use passmill_framework::emit::Code;
use passmill_ir::low::*;

use super::spellings::field;
use crate::emitter::functional::applied;
use crate::emitter::{Declarations, Emitter, Lazy, Role};

/// The module of sequences, which a type of the spec may hide.
fn module(program: &Declarations) -> &'static str {
    if program.has_type_or_case("Seq") { "Stdlib.Seq" } else { "Seq" }
}

pub fn ty(e: &Emitter, lazy: Lazy) -> String {
    format!("{} {}.t", e.ty(lazy.element), module(e.program))
}

pub fn define(e: &mut Emitter, lazy: Lazy) {
    let (program, seq, opened) = (e.program, module(e.program), e.locals.open());
    let params = lazy.query.params.iter().map(Param::view);
    let params = Vec::from_iter(params.map(|Param(name, _)| Code::atom(e.declare(name))));
    let [cursor, taken, step, at] = ["cursor", "taken", "step", "at"].map(|name| e.locals.claim(name));
    let [start, advance] = [lazy.start, lazy.advance]
        .map(|name| applied(program.function_name(name), ["self", &cursor].map(Code::atom)).to_string());
    let item = field(program, lazy.ty, Code::atom(&cursor), program.name(Role::State, lazy.item));
    e.page.gap();
    e.line(format_args!("let {} () =", applied(format!("{} self", lazy.name), params.clone())));
    e.nested(|e| {
        e.line(format_args!("let {cursor} = {}.create () in", program.type_name(lazy.ty)));
        e.line(format_args!("let {taken} = {} () in", program.reworded("no_steps_taken")));
        e.line(format_args!("let rec {step} {at} ="));
        e.nested(|e| {
            e.line(format_args!("{} {taken} {at};", program.reworded("take_step_once")));
            e.line(format_args!("if {advance} then"));
            e.nested(|e| e.line(format_args!("{seq}.Cons ({item}, fun () -> {step} ({at} + 1))")));
            e.line(format_args!("else {seq}.Nil"));
        });
        e.line("in");
        e.line(format_args!("{};", applied(start, params)));
        e.line(format_args!("{step} 0"));
    });
    e.locals.close(opened);
}
