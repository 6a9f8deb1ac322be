//! A function's heading, around its body.

use itertools::Itertools;
use passmill_framework::emit::Code;
use passmill_framework::{exists, uses};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Effect};

use super::spellings::{allocates, holds_object, is_heavy};
use super::{floats, ranges, references, statements};
use crate::emitter::{Definition, Emitter, Inlining, Parameter, Role};

/// Clang's pragma goes in the body, and gives way to `-ffp-contract=fast`.
const UNFUSED: [&str; 2] = [
    "#ifndef __clang__\n[[gnu::noclone, gnu::flatten, gnu::optimize(\"fp-contract=off\")]]\n#endif\n",
    "#ifdef __clang__\n#pragma clang fp contract(off)\n#endif\n",
];

/// The lines of a body that compilers inline unasked.
const SHORT: usize = 4;

pub fn define(e: &mut Emitter, function: Definition) {
    e.page.margin += usize::from(function.container.is_some());
    let (params, body) = e.body(function);
    write(e, function, &params, &body);
    if let Some(lazy) = e.program.lazy(function.name).filter(|_| function.access == Access::Public) {
        let passed = params.into_iter().map(|param| Parameter { used: true, ..param }).collect_vec();
        let declared = passed.iter().zip(function.params);
        let declared = declared
            .map(|(param, source)| (&*param.name, parameter(e, param, is_lent(function, source))))
            .collect_vec();
        ranges::overload(e, lazy, &declared);
    }
}

fn write(e: &mut Emitter, function: Definition, params: &[Parameter], body: &str) {
    let params = params.iter().zip(function.params);
    let mut params = params
        .map(|(param, source)| Code::atom(parameter(e, param, is_lent(function, source))))
        .collect_vec();
    if function.access == Access::Cursor
        && e.program.lazy(function.name).is_some_and(|lazy| ranges::is_generic(e, lazy))
    {
        e.line("template <class AnyCursor>");
    }
    e.comment(function.doc.as_str());
    let result = match function.output.view() {
        Returns(ty) if references::returns_a_reference(function) => format!("const {}&", e.ty(ty)),
        Returns(ty) => e.ty(ty),
        NoOutput => "void".into(),
        Yields(_) => {
            let unused = if exists!(function.body, low { Yield(_) => true }) { "" } else { e.syntax.unused };
            params.push(Code::atom(format!("{unused}Callback&& {}", e.callback)));
            "template <class Callback> void".into()
        }
    };
    let (program, params) = (e.program, Code::list(params));
    let name = || program.function_name(function.name);
    if floats::isolates_an_extern(function) {
        e.page.lines(UNFUSED[0]);
        e.line(format_args!("[[gnu::noinline]] static {result} {}({params}) {{", name()));
        e.page.lines(UNFUSED[1]);
        e.page.verbatim(body);
        return e.line("}");
    }
    let heading = match function.role() {
        Role::Class => format!("explicit {}({params}) {{", program.class),
        Role::Function => format!("static {result} {}({params}) {{", name()),
        _ => {
            let constness = if function.effect == Effect::Writes { "" } else { " const" };
            format!("{}{result} {}({params}){constness} {{", hint(e, function, body), name())
        }
    };
    let block = e.aside(|e| {
        e.line(heading);
        e.page.verbatim(body);
        e.line("}");
    });
    statements::on_one_line(e, &block, ["{ ", " }"]);
}

/// A short body needs no hint, unless what it calls may make it long.
fn hint(e: &Emitter, function: Definition, body: &str) -> &'static str {
    let may_grow = || exists!(function.body, low { Invoke(callee, ..) => e.program.function(callee).effect == Effect::Writes });
    match function.inlining() {
        // The cursor can then stay in registers.
        _ if function.access == Access::Cursor => "[[gnu::always_inline]] ",
        Inlining::Always if body.lines().nth(SHORT).is_some() || may_grow() => "[[gnu::always_inline]] ",
        Inlining::Never => "[[gnu::noinline]] ",
        Inlining::Always | Inlining::Default => "",
    }
}

/// A client passes a Native by value, as in Cozy, and anything that holds one if the method moves from it.
fn is_lent(function: Definition, param: Param) -> bool {
    let Param(name, ty) = param.view();
    let is_moved = || exists!(function.body, low { Take(place) => uses(place, name) > 0 });
    match function.access {
        Access::Public | Access::Constructor => allocates(ty) && !(holds_object(ty) && is_moved()),
        _ => is_heavy(ty),
    }
}

fn parameter(e: &Emitter, Parameter { name, ty, used }: &Parameter, is_lent: bool) -> String {
    let (unused, spelled) = (if *used { "" } else { e.syntax.unused }, e.ty(*ty));
    match ty.view() {
        ContainerType(cursor) if e.program.lazy(cursor).is_some_and(|lazy| ranges::is_generic(e, lazy)) => {
            format!("{unused}AnyCursor& {name}")
        }
        ObjectType | ContainerType(_) => format!("{unused}{spelled}& {name}"),
        _ if is_lent => format!("{unused}const {spelled}& {name}"),
        _ => format!("{unused}{spelled} {name}"),
    }
}
