//! Lazy answers: each query that yields also gives a dispenser, which wraps its cursor, and a `Seq.t` of that.

use passmill_framework::emit::Code;
use passmill_ir::low::*;

use super::spellings::field;
use crate::emitter::functional::applied;
use crate::emitter::{Emitter, Lazy, Role};

/// No name of the spec has an apostrophe, so this clashes with none.
fn dispenser(e: &Emitter, lazy: Lazy) -> String {
    format!("{}'dispenser", e.program.function_name(lazy.query.name))
}

/// The name, result and documentation of both forms.
pub fn signatures(e: &Emitter, lazy: Lazy) -> [[String; 3]; 2] {
    let (query, item) = (e.program.function_name(lazy.query.name), e.ty(lazy.element));
    // A type of the spec may hide the module.
    let seq = if e.program.has_type_or_case("Seq") { "Stdlib.Seq" } else { "Seq" };
    [
        [
            lazy.name.to_owned(),
            format!("{item} {seq}.t"),
            format!("The items of [{query}], on demand. A step fails if an op ran since the first."),
        ],
        [
            dispenser(e, lazy),
            format!("(unit -> {item} option)"),
            format!("The same, from a function that gives the next, which is quicker than [{}].", lazy.name),
        ],
    ]
}

pub fn define(e: &mut Emitter, lazy: Lazy) {
    let (program, opened) = (e.program, e.locals.open());
    let params = lazy.query.params.iter().map(Param::view);
    let params = Vec::from_iter(params.map(|Param(name, _)| Code::atom(e.declare(name))));
    let [cursor, over] = ["cursor", "over"].map(|name| e.locals.claim(name));
    let [start, advance] = [lazy.start, lazy.advance]
        .map(|name| applied(program.function_name(name), ["self", &cursor].map(Code::atom)).to_string());
    let item = field(program, lazy.ty, Code::atom(&cursor), program.name(Role::State, lazy.item));
    let dispenser = applied(dispenser(e, lazy), [Code::atom("self")].into_iter().chain(params.clone()));
    e.page.gap();
    e.line(format_args!("let {dispenser} ="));
    e.nested(|e| {
        e.line(format_args!("let {cursor} = {}.create () in", program.type_name(lazy.ty)));
        e.line(format_args!("let {over} = Stdlib.ref false in"));
        // A `;` after one whose assumption always fails would be a warning.
        e.line(format_args!("let () = {} in", applied(start, params.clone())));
        e.line("fun () ->");
        e.nested(|e| {
            e.line(format_args!("if not !{over} && {advance} then Some {item}"));
            e.line(format_args!("else ({over} := true; None)"));
        });
    });
    e.page.gap();
    let sequence = applied(program.reworded("first_step_of"), [dispenser]);
    e.line(format_args!("let {} () = {sequence}", applied(format!("{} self", lazy.name), params)));
    e.locals.close(opened);
}
