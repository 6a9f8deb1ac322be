//! The C header. Every name in it starts with the class's.

use itertools::Itertools;
use passmill_framework::emit::{Code, Comments, Names};
use passmill_ir::low::*;
use passmill_ir::{Access, Effect};

use super::cursors::exported;
use super::natives::native;
use super::types::{holds_memory, is_struct, item_type, tag};
use crate::emitter::{Declarations, Definition, Emitter, Role};

fn api(program: &Declarations) -> impl Iterator<Item = Definition> {
    let functions = program.items.iter().filter_map(Definition::of);
    functions.filter(|function| matches!(function.access, Access::Public | Access::Constructor))
}

/// The types of results and `val`s that hold memory.
pub fn freed_by_clients(program: &Declarations) -> Vec<Type> {
    let results =
        api(program).filter_map(|f| if let Returns(ty) = f.output.view() { Some(ty) } else { None });
    let types = results.chain(program.handles().map(|(_, val)| val)).filter(|&ty| holds_memory(ty));
    types.unique_by(|&ty| tag(program, ty)).collect()
}

pub fn write(e: &mut Emitter) -> String {
    let (program, class) = (e.program, &e.program.class);
    let (opening, closing) = include_str!("frame.h.in").split_once("$DECLARATIONS\n").expect("a hole");
    e.page.verbatim(&opening.replace("$CLASS", class));
    Comments::STARRED.write(&mut e.page, program.doc);
    e.line(format_args!("typedef struct {class} {class};"));
    types(e);
    e.page.gap();
    e.line(format_args!("{class} *{class}_new(void);"));
    e.line(format_args!("void {class}_free({class} *self);"));
    for ty in freed_by_clients(program) {
        e.line(format_args!(
            "void {class}_free_{}({});",
            tag(program, ty),
            declarator(program, ty, "*value")
        ));
    }
    api(program).for_each(|function| prototype(e, function));
    e.page.gap();
    e.page.take() + closing
}

/// Declares the name, which may start with stars, to have the type.
fn declarator(program: &Declarations, ty: Type, name: &str) -> String {
    match ty.view() {
        BoolType => format!("bool {name}"),
        IntType => format!("int32_t {name}"),
        LongType => format!("int64_t {name}"),
        _ if let Some(scalar) = native(ty) => format!("{} {name}", scalar.c).replace("* ", "*"),
        FloatType => format!("float {name}"),
        DoubleType => format!("double {name}"),
        ByteType => format!("const char {name}"),
        HandleType(_) => format!("{}_{} *{name}", program.class, tag(program, ty)),
        _ => format!("{}_{} {name}", program.class, tag(program, ty)),
    }
}

fn parameter(program: &Declarations, ty: Type, name: &str) -> String {
    match is_struct(ty) {
        true => format!("const {}", declarator(program, ty, &format!("*{name}"))),
        false => declarator(program, ty, name),
    }
}

/// The types that a client meets, each after its parts.
fn types(e: &mut Emitter) {
    let (program, class) = (e.program, &e.program.class);
    let declared = program.aliases().filter(|(name, _)| name.serial() == 0);
    let is_declared = |&ty: &Type| is_struct(ty) || matches!(ty.view(), EnumType(_));
    let met = program.public_types().filter(is_declared);
    let ordered = met.map(|ty| (tag(program, ty), ty)).unique_by(|(name, _)| name.clone());

    program
        .handles()
        .for_each(|(name, _)| e.line(format_args!("typedef struct {class}_{name} {class}_{name};")));
    for (name, ty) in ordered {
        let (keyword, members) = match (item_type(ty), ty.view()) {
            (Some(item), _) => {
                ("struct", vec![declarator(program, item, "*data;"), "int32_t length, capacity;".into()])
            }
            (_, RecordType(fields)) if fields.is_empty() => ("struct", vec!["char unused;".into()]),
            (_, EnumType(cases)) => (
                "enum",
                cases.iter().map(|case| format!("{class}_{},", program.case_name(ty, case))).collect(),
            ),
            _ => (
                "struct",
                program
                    .fields(ty)
                    .into_iter()
                    .map(|(field, ty)| declarator(program, ty, field) + ";")
                    .collect(),
            ),
        };
        e.page.gap();
        e.line(format_args!("typedef {keyword} {{"));
        e.nested(|e| members.iter().for_each(|member| e.line(member)));
        e.line(format_args!("}} {class}_{name};"));
    }
    e.page.gap();
    for (name, ty) in declared.filter(|&(name, ty)| !program.defines(name, ty)) {
        e.line(format_args!(
            "typedef {};",
            declarator(program, ty, &format!("{class}_{}", program.name(Role::Type, name)))
        ));
    }
    for (name, val) in program.handles() {
        e.line(format_args!("struct {class}_{name} {{ {}; }};", declarator(program, val, "val")));
    }
}

fn prototype(e: &mut Emitter, function: Definition) {
    let (program, class) = (e.program, &e.program.class);
    let mut names =
        Names::new(e.syntax.reserved.split_ascii_whitespace().chain(["callback"]), e.syntax.is_reserved);
    names.claim(class);
    let mut params = Vec::new();
    if function.access == Access::Public {
        params
            .push(format!("{}{class} *self", if function.effect == Effect::Writes { "" } else { "const " }));
    }
    for Param(name, ty) in function.params.iter().map(Param::view) {
        params.push(parameter(program, ty, &names.claim(&e.target.name(Role::Local, name.as_str()))));
    }
    let given = Code::list(params.iter().map(Code::atom));
    let name = || format!("{class}_{}", program.function_name(function.name));
    let head = match function.output.view() {
        _ if function.access == Access::Constructor => format!("{class} *{class}_from_state"),
        Returns(ty) if !is_struct(ty) => declarator(program, ty, &name()),
        _ => format!("void {}", name()),
    };
    match function.output.view() {
        Returns(ty) if is_struct(ty) => params.push(declarator(program, ty, "*result")),
        Yields(ty) => params.extend([
            format!("void (*callback)(void *context, {})", parameter(program, ty, "item")),
            "void *context".into(),
        ]),
        _ => {}
    }
    e.page.gap();
    Comments::STARRED.write(&mut e.page, function.doc.as_str());
    e.line(format_args!("{head}({});", Code::list(params.into_iter().map(Code::atom))));
    if let Some(lazy) = program.lazy(function.name) {
        let [cursor, begin, next, end] =
            ["cursor", "begin", "next", "end"].map(|suffix| exported(program, lazy, suffix));
        e.line(format_args!("typedef struct {cursor} {cursor};"));
        e.line(format_args!("{cursor} *{begin}({given});"));
        e.line(format_args!(
            "bool {next}({cursor} *cursor, {});",
            declarator(program, lazy.element, "*item")
        ));
        e.line(format_args!("void {end}({cursor} *cursor);"));
    }
}
