//! Lazy answers: each query that yields also gives an action for its next item, which wraps its cursor.

use itertools::Itertools;
use passmill_framework::emit::Code;
use passmill_ir::low::*;

use super::spellings::{maker, reader, unbracketed};
use crate::emitter::functional::applied;
use crate::emitter::{Emitter, Lazy, Role};

pub fn define(e: &mut Emitter, lazy: Lazy) {
    let (program, name, opened) = (e.program, lazy.name, e.locals.open());
    let params = || lazy.query.params.iter().map(Param::view);
    let takes = params().map(|Param(_, ty)| unbracketed(e.ty(ty)) + " -> ").join("");
    let params = params().map(|Param(name, _)| Code::atom(e.declare(name))).collect_vec();
    let cursor = Code::atom(e.locals.claim("cursor"));
    let [start, advance] = [lazy.start, lazy.advance]
        .map(|name| applied(program.function_name(name), [Code::atom("self"), cursor.clone()]));
    let item = applied(program.name(Role::State, lazy.item), [cursor.clone()]);
    let item = applied(reader(program, lazy.element), [item]);
    e.page.gap();
    e.line(format_args!(
        "-- | Gives an action for the next item of '{}', which fails if an op has run since.",
        program.function_name(lazy.query.name)
    ));
    e.line(format_args!("{name} :: {} -> {takes}IO (IO (Maybe {}))", program.class, e.ty(lazy.element)));
    e.line(format_args!("{} = do", applied(format!("{name} self"), params.clone())));
    e.nested(|e| {
        e.line(format_args!("{cursor} <- {}", maker(program, lazy.ty)));
        e.line(applied(start.to_string(), params));
        e.line(applied(program.reworded("streamOfCursor"), [advance, item]));
    });
    e.locals.close(opened);
}
