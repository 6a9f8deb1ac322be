//! The types that a spec declares or implies: enums, records, tuples and handles.

use itertools::Itertools;
use passmill_framework::emit::{Code, Pattern};
use passmill_framework::{Name, exists};
use passmill_ir::low::{self, *};

use super::spellings::{AND, holds_object, is_heavy};
use super::statements::on_one_line;
use crate::emitter::{Declarations, Emitter, Role, is_mutable};

/// A handle's `val` may hold any type, and any type may point to a handle.
pub fn public_types(e: &mut Emitter) {
    let program = e.program;
    program.handles().for_each(|(name, _)| e.line(format_args!("struct {name};")));
    for (alias, ty) in program.aliases().filter(|&(alias, ty)| is_public(program, alias, ty)) {
        define(e, alias, ty);
    }
    for (name, val) in program.handles() {
        let has_own_default = holds_object(val) && matches!(val.view(), RecordType(_) | TupleType(_));
        e.line(format!("struct {name} {{ {} val{}; }};", e.ty(val), if has_own_default { "" } else { "{}" }));
    }
}

/// Whether a client can meet the alias.
pub fn is_public(program: &Declarations, alias: Name, ty: Type) -> bool {
    program.is_public(ty) && (alias.serial() == 0 || program.defines(alias, ty))
}

/// Whether a record is one of the class's own that needs no constructor.
pub fn is_aggregate(program: &Declarations, ty: Type) -> bool {
    !program.is_public(ty) && !holds_object(ty)
}

pub fn define(e: &mut Emitter, alias: Name, ty: Type) {
    let (program, name) = (e.program, e.program.name(Role::Type, alias));
    match ty.view() {
        _ if !program.defines(alias, ty) => e.line(format!("using {name} = {};", e.ty(ty))),
        EnumType(cases) => {
            let cases = Code::list(cases.iter().map(|case| Code::atom(program.case_name(ty, case))));
            e.line(format_args!("enum {name} {{ {cases} }};"));
        }
        _ => record(e, name, ty, alias.serial() == 0),
    }
}

fn record(e: &mut Emitter, name: &str, ty: Type, is_declared: bool) {
    let fields = e.program.fields(ty);
    e.page.gap();
    e.line(format_args!("struct {name} {{"));
    e.nested(|e| {
        for &(field, ty) in &fields {
            // No parameter below may hide it.
            e.locals.claim(field);
            e.line(format!("{} {field};", e.ty(ty)));
        }
        if fields.is_empty() || is_aggregate(e.program, ty) {
            return;
        }
        default_constructor(e, name, &fields);
        constructor(e, name, &fields, is_declared);
        let is_scalar = |ty: Type| !is_mutable(ty) && !exists!(ty, low { NativeType(_) => true });
        if is_declared && fields.iter().all(|&(_, ty)| is_scalar(ty)) {
            equality(e, name, &fields);
        }
    });
    e.line("};");
    e.page.gap();
}

type Fields<'a> = [(&'a str, Type)];

fn initializing(e: &mut Emitter, heading: String, initializers: impl Iterator<Item = String>) {
    let parts = [Code::atom(heading), Code::list(initializers.map(Code::atom))];
    e.line(Pattern::operator(0, "$0 : $1 {}").apply(parts));
}

/// As a template, it asks a Native for its default only if it is called.
fn default_constructor(e: &mut Emitter, name: &str, fields: &Fields) {
    if fields.iter().any(|&(_, ty)| holds_object(ty)) {
        e.line("template <class... NoArguments>");
    }
    let default = |&(field, ty): &(&str, Type)| {
        format!("{field}({})", if holds_object(ty) { "NoArguments()..." } else { "" })
    };
    initializing(e, format!("{name}()"), fields.iter().map(default));
}

fn constructor(e: &mut Emitter, name: &str, fields: &Fields, is_declared: bool) {
    let (mut types, mut params, mut initializers) = (Vec::new(), Vec::new(), Vec::new());
    for &(field, ty) in fields {
        let given = e.locals.claim(&match field.trim_matches('_') {
            position if position.starts_with(|c: char| c.is_ascii_digit()) => format!("part{position}"),
            word => format!("{word}_"),
        });
        // A string is made in place, from whatever is given. With one field, that would catch copies too.
        let (spelled, value) = match is_heavy(ty) {
            _ if is_declared && ty == string_type() && fields.len() > 1 => {
                types.push(format!("class Given_{field} = std::string"));
                (format!("Given_{field}&&"), format!("std::forward<Given_{field}>({given})"))
            }
            true => (e.ty(ty), format!("std::move({given})")),
            false => (e.ty(ty), given.clone()),
        };
        params.push(Code::atom(format!("{spelled} {given}")));
        initializers.push(format!("{field}({value})"));
    }
    if !types.is_empty() {
        e.line(format!("template <{}> [[gnu::flatten]]", types.iter().join(", ")));
    }
    initializing(e, format!("{name}({})", Code::list(params)), initializers.into_iter());
}

fn equality(e: &mut Emitter, name: &str, fields: &Fields) {
    let [a, b] = ["a", "b"].map(|side| e.locals.claim(side));
    let same = fields.iter().map(|(field, _)| Code::new(AND + 1, format!("{a}.{field} == {b}.{field}")));
    let all = same.reduce(|all, next| Pattern::left(AND, "$0 && $1").apply([all, next])).expect("a field");
    let block = e.aside(|e| {
        e.line(format_args!("friend bool operator==(const {name}& {a}, const {name}& {b}) {{"));
        e.nested(|e| e.line(format_args!("return {all};")));
        e.line("}");
    });
    on_one_line(e, &block, ["{ ", " }"]);
}

/// A member that starts as its type's default.
pub fn field(e: &mut Emitter, name: &str, ty: Type) {
    let start = match ty.view() {
        IntType | LongType => " = 0",
        ArrayType(_) | CollectionType(..) | StringType | ContainerType(_) => "",
        _ => "{}",
    };
    e.line(format!("{} {name}{start};", e.ty(ty)));
}
