//! The module: the types that a client meets, the spec's class, and then what it keeps to itself.

use itertools::Itertools;
use passmill_framework::emit::Code;
use passmill_framework::registry::Emitted;
use passmill_framework::{Name, collect};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, type_of};

use super::dialect::TypeScript;
use super::{handles, spellings, types};
use crate::emitter::{Definition, Emitter, Lazy, Parameter, Role};

pub fn function(e: &mut Emitter, target: TypeScript, function: Definition) {
    let role = function.role();
    e.page.margin = usize::from(role != Role::Function);
    let (params, body) = e.body(function);
    let name = || e.program.function_name(function.name);
    let opening = match role {
        Role::Class => "constructor".to_owned(),
        // A declared function could be assigned, so V8 would test it at each call.
        Role::Function => format!("const {} = ", name()),
        Role::Helper if function.container.is_none() => format!("#{}", name()),
        _ => name().to_owned(),
    };
    let heading = |params: &[String], last: Option<String>, result: &str| {
        let call = format!("{opening}({})", Code::list(params.iter().cloned().chain(last).map(Code::atom)));
        if role == Role::Class { call } else { target.annotated(call, result) }
    };
    // A client sees only the signatures that come first, which promise to leave its arrays alone.
    let mark = if role == Role::Class { "?" } else { "" };
    let lent = params.iter().map(|param| format!("{}{mark}: {}", param.name, types::read_only(e, param.ty)));
    let lent = Vec::from_iter(lent);
    let lends = params.iter().any(|param| types::read_only(e, param.ty) != e.ty(param.ty));
    let declared = Vec::from_iter(params.iter().map(|param| {
        let declared = target.annotated(&param.name, e.ty(param.ty));
        if role == Role::Class { format!("{declared} = {}", e.stored(zero(param.ty))) } else { declared }
    }));
    let lazy = e.program.lazy(function.name).filter(|_| role == Role::Method);
    let (signatures, own) = match function.output.view() {
        Yields(item) => {
            let (name, item) = (&e.callback, e.ty(item));
            let callback =
                |mark| Some(target.annotated(format!("{name}{mark}"), format!("(item: {item}) => void")));
            let items = format!("IterableIterator<{item}>");
            match lazy {
                Some(_) => (
                    vec![heading(&lent, None, &items), heading(&lent, callback("".into()), "void")],
                    heading(&declared, callback(target.code("«?»")), &format!("{items} | void")),
                ),
                None => (Vec::new(), heading(&declared, callback("".into()), "void")),
            }
        }
        output => {
            let result = if let Returns(ty) = output { e.ty(ty) } else { "void".into() };
            let is_overloaded = lends && matches!(role, Role::Class | Role::Method);
            (
                Vec::from_iter(is_overloaded.then(|| heading(&lent, None, &result))),
                heading(&declared, None, &result),
            )
        }
    };
    e.comment(function.doc.as_str());
    signatures.iter().filter(|_| target.has_types).for_each(|signature| e.line(format_args!("{signature};")));
    let (arrow, end) = if role == Role::Function { (" =>", "};") } else { ("", "}") };
    e.line(format_args!("{own}{arrow} {{"));
    if let Some(lazy) = lazy {
        e.nested(|e| lazy_form(e, lazy, &params));
    }
    e.page.verbatim(&body);
    e.line(end);
}

/// With no callback, a query gives an iterator, with a closure of its own so that the JIT compiler inlines its steps.
/// That holds nothing from outside this block, not even `this`, which would slow every call.
fn lazy_form(e: &mut Emitter, lazy: Lazy, params: &[Parameter]) {
    let (program, [cursor, owner, done]) =
        (e.program, ["cursor", "owner", "done"].map(|name| e.locals.claim(name)));
    let [start, advance] = [lazy.start, lazy.advance].map(|name| program.function_name(name));
    let arguments =
        Code::list([&cursor].into_iter().chain(params.iter().map(|param| &param.name)).map(Code::atom));
    e.line(format!("if ({} === undefined) {{", e.callback));
    e.nested(|e| {
        e.line(format!("const [{owner}, {cursor}] = [this, new {}()];", e.ty(lazy.ty)));
        e.line(format_args!("this.#{start}({arguments});"));
        let item = program.name(Role::State, lazy.item);
        e.line(format_args!("let {done} = false;"));
        let step = format!("stepOf(({done} ||= !{owner}.#{advance}({cursor})), {cursor}.{item})");
        e.line(format_args!("return walked(() => {step});"));
    });
    e.line("}");
}

pub fn file(e: &mut Emitter, target: TypeScript) -> Emitted {
    let program = e.program;
    types::declare(e, target, true);
    program.handles().for_each(|(name, val)| handles::class(e, target, name, val));
    class(e, target, None, program.doc);
    types::declare(e, target, false);
    e.page.gap();
    constants(e, target);
    program.containers().for_each(|(name, doc)| class(e, target, Some(name), doc));
    e.functions(|function| function.role() == Role::Function);
    let code = e.page.take();

    e.line("// Generated by passmill. Do not edit.");
    e.foreign_code(program.header);
    e.page.gap();
    e.page.verbatim(code.trim_start());
    let ending = program.main.map(|main| format!("await replay({});", program.function_name(main)));
    for section in program.runtime.needed_by([&*code].into_iter().chain(ending.as_deref())) {
        e.page.gap();
        e.page.lines(&target.code(section));
    }
    if let Some(ending) = ending {
        e.page.gap();
        e.line(ending);
    }
    e.foreign_code(program.footer);
    Emitted { file_name: format!("{}.mts", program.class), text: e.page.take(), companions: Vec::new() }
}

fn constants(e: &mut Emitter, target: TypeScript) {
    let program = e.program;
    e.constants(|e, name, _, value| {
        // A spelling may have had no need of it.
        if e.written.iter().any(|(_, text)| text.contains(name)) {
            e.line(format_args!("const {name} = {value};"));
        }
    });
    let blanks = collect!(program.items, low {
        Assign(_, value) if let Some(name) = spellings::shared_default(program, this) => (name, value),
    });
    for (name, value) in blanks.into_iter().unique() {
        let (name, value) = (target.annotated(name, e.ty(type_of(value))), e.stored(value));
        e.line(format_args!("const {name} = {value};"));
    }
}

/// The spec's class, whose fields are private, or a container's, which is not exported.
fn class(e: &mut Emitter, target: TypeScript, container: Option<Name>, doc: &str) {
    let (export, private) = if container.is_none() { ("export ", "#") } else { ("", "") };
    e.page.gap();
    e.comment(doc);
    e.line(format!("{export}class {} {{", e.ty(container.map_or(object_type(), container_type))));
    e.nested(|e| {
        e.fields(container, |e, name, ty| {
            let (field, default) = (target.annotated(name, e.ty(ty)), e.stored(zero(ty)));
            e.line(format_args!("{private}{field} = {default};"));
        });
        for access in [Access::Constructor, Access::Public, Access::Private, Access::Cursor] {
            e.functions(|own| {
                own.access == access && own.container == container && own.role() != Role::Function
            });
        }
    });
    e.line("}");
}
