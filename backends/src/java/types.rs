//! The nested classes: enums, records that never change, and handles.

use itertools::Itertools;
use passmill_framework::emit::{Code, Names};
use passmill_ir::low::*;

use super::Java;
use super::api::{self, Conversion, convert, has_api_type, holds_collection, is_extended, taken_in};
use super::saving::serial_version;
use super::split::{MOST_SLOTS, slots};
use crate::emitter::Emitter;

const SERIALIZABLE: &str = "implements java.io.Serializable";

type Fields<'a> = [(&'a str, Type)];

pub fn has_fields(ty: Type) -> bool {
    matches!(ty.view(), RecordType(_) | TupleType(_))
}

pub fn declare_all(e: &mut Emitter, java: &Java) {
    let program = e.program;
    for ty in program.defined_types() {
        let (name, access) =
            (program.type_name(ty), if program.is_public(ty) { "public" } else { "private" });
        let EnumType(cases) = ty.view() else {
            let kind = if is_extended(e, ty) { "class" } else { "final class" };
            class(e, format!("{access} static {kind} {name} {SERIALIZABLE}"), |e| record(e, java, name, ty));
            continue;
        };
        e.page.gap();
        let cases = Code::list(cases.iter().map(|case| Code::atom(program.case_name(ty, case))));
        e.line(format_args!("{access} enum {name} {{ {cases} }}"));
    }
    for (name, val) in program.handles() {
        let above = if is_extended(e, val) { format!("extends {}", e.ty(val)) } else { SERIALIZABLE.into() };
        class(e, format!("public static class {name} {above}"), |e| handle(e, java, name, val));
    }
}

fn class(e: &mut Emitter, heading: String, members: impl FnOnce(&mut Emitter)) {
    e.page.gap();
    e.line(format_args!("{heading} {{"));
    let members = e.aside(|e| e.nested(members));
    e.nested(|e| e.line(serial_version([&*members])));
    e.page.verbatim(&members);
    e.line("}");
}

fn method(e: &mut Emitter, signature: String, body: impl IntoIterator<Item = String>) {
    e.page.gap();
    e.line(format_args!("{signature} {{"));
    e.nested(|e| body.into_iter().for_each(|line| e.line(line)));
    e.line("}");
}

fn list(fields: &Fields, spell: impl Fn(&str, Type) -> String) -> Code {
    Code::list(fields.iter().map(|&(field, ty)| Code::atom(spell(field, ty))))
}

fn assignments(fields: &Fields, value: impl Fn(&str, Type) -> String) -> Vec<String> {
    fields.iter().map(|&(field, ty)| format!("this.{field} = {};", value(field, ty))).collect()
}

/// `taken` are the names that no getter may have.
fn getters(e: &mut Emitter, java: &Java, fields: &Fields, taken: &[&'static str]) {
    let mut names = Names::new(taken.iter().copied(), |_| false);
    e.page.gap();
    for &(field, ty) in fields {
        let (first, rest) = field.trim_end_matches('_').split_at(1);
        let name = names.claim(&format!("get{}{rest}", first.to_uppercase()));
        let (result, value) = (api::result_type(e, java, ty), convert(e, Conversion::Outside, ty, field));
        e.line(format_args!("public {result} {name}() {{ return {value}; }}"));
    }
}

fn record(e: &mut Emitter, java: &Java, name: &str, own: Type) {
    let (program, extended) = (e.program, is_extended(e, own));
    let fields = &program.fields(own);
    for &(field, ty) in fields {
        let access = match holds_collection(ty) || has_api_type(ty) {
            _ if extended => "private ",
            true => "private final ",
            false => "public final ",
        };
        e.line(format!("{access}{} {field};", e.ty(ty)));
    }
    if extended {
        e.page.gap();
        e.line(format_args!("private {name}() {{}}"));
        e.page.gap();
        e.comment("This value, which is copied if it is a handle's and so may change.");
        e.line(format_args!("{name} snapshot() {{ return this; }}"));
    }
    let parameters = list(fields, |field, ty| format!("{} {field}", api::parameter_type(e, ty)));
    let body = assignments(fields, |field, ty| taken_in(e, ty, field));
    method(e, format!("public {name}({parameters})"), body);
    if fields.iter().any(|&(_, ty)| has_api_type(ty)) {
        let parameters = list(fields, |field, ty| format!("{} {field}", e.ty(ty)));
        method(e, format!("private {name}({parameters})"), assignments(fields, |field, _| field.to_owned()));
    }
    getters(e, java, fields, &["getClass"]);
    if fields.iter().any(|&(_, ty)| holds_collection(ty)) {
        let copies = list(fields, |field, ty| convert(e, Conversion::Again, ty, field));
        method(e, format!("private {name} copy()"), [format!("return new {name}({copies});")]);
    }

    let comparable =
        |owner: &str, field: &str, ty| convert(e, Conversion::Comparable, ty, &format!("{owner}{field}"));
    let same = fields.iter().map(|&(field, ty)| match ty.view() {
        BoolType | IntType | LongType | EnumType(_) | HandleType(_) => {
            format!("    && {field} == _that.{field}")
        }
        _ => format!(
            "    && java.util.Objects.equals({}, {})",
            comparable("", field, ty),
            comparable("_that.", field, ty)
        ),
    });
    let is_no_handle = extended.then(|| format!("    && _that.getClass() == {name}.class"));
    let test = [format!("return _other instanceof {name} _that")]
        .into_iter()
        .chain(is_no_handle)
        .chain(same)
        .join("\n")
        + ";";
    let hash =
        format!("return java.util.Objects.hash({});", list(fields, |field, ty| comparable("", field, ty)));
    method(e, "@Override public boolean equals(Object _other)".into(), test.lines().map(str::to_owned));
    method(e, "@Override public int hashCode()".into(), [hash]);
}

/// The fields of a record or tuple `val` lie in the handle itself.
fn handle(e: &mut Emitter, java: &Java, name: &str, val: Type) {
    let program = e.program;
    let fields = if has_fields(val) { program.fields(val) } else { vec![("val", val)] };
    e.comment("It starts anywhere, so that new handles do not repeat the hashes of those that were loaded.");
    e.line("private static int _made = new java.util.Random().nextInt();");
    e.comment("Unlike an identity hash, this survives serialization.");
    e.line("private final int _hash = ++_made;");
    // A private field is not inherited.
    let this = if is_extended(e, val) { format!("(({}) this)", e.ty(val)) } else { "this".to_owned() };
    if !is_extended(e, val) {
        fields.iter().for_each(|&(field, ty)| e.line(format!("private {} {field};", e.ty(ty))));
    }

    let (mut parameters, mut names) = (Vec::new(), Names::new([], |_| false));
    let mut flattened = |&(field, ty): &(&str, Type)| {
        format!("{this}.{field} = {};", flatten(e, field, ty, &mut names, &mut parameters))
    };
    let body: Vec<String> = fields.iter().map(&mut flattened).collect();
    if slots(passmill_ir::parts(zero(val)).into_iter().map(passmill_ir::type_of)) <= MOST_SLOTS {
        method(e, format!("public {name}({})", Code::list(parameters)), body);
    }
    if has_fields(val) {
        let (ty, own) = (e.ty(val), convert(e, Conversion::Inside, val, "_val"));
        let (whole, copy) = (
            list(&fields, |field, _| format!("{this}.{field}")),
            convert(e, Conversion::Outside, val, "value()"),
        );
        method(e, format!("public {name}({ty} _val)"), [format!("assign({own});")]);
        if is_extended(e, val) {
            e.page.gap();
            e.line("@Override public boolean equals(Object _other) { return this == _other; }");
            e.line("@Override public int hashCode() { return System.identityHashCode(this); }");
            e.line(format_args!("@Override {ty} snapshot() {{ return getVal(); }}"));
        } else {
            getters(e, java, &fields, &["getClass", "getVal"]);
        }
        e.line(format_args!("public {ty} getVal() {{ return {copy}; }}"));
        method(e, format!("private {ty} value()"), [format!("return new {ty}({whole});")]);
        method(
            e,
            format!("private void assign({ty} _val)"),
            fields.iter().map(|(field, _)| format!("{this}.{field} = _val.{field};")),
        );
    } else {
        getters(e, java, &fields, &[]);
    }
    method(
        e,
        format!("private static long hashOf({name} _handle)"),
        ["return _handle == null ? 0 : _handle._hash;".into()],
    );
}

/// A value made of parameters, one for each of its innermost parts, as Cozy's handles take them.
fn flatten(e: &Emitter, hint: &str, ty: Type, names: &mut Names, parameters: &mut Vec<Code>) -> String {
    if has_fields(ty) {
        let mut part = |(field, ty): (&str, Type)| {
            Code::atom(flatten(
                e,
                &format!("{hint}_{}", field.trim_start_matches('_')),
                ty,
                names,
                parameters,
            ))
        };
        return format!("new {}({})", e.ty(ty), Code::list(e.program.fields(ty).into_iter().map(&mut part)));
    }
    let name = names.claim(hint);
    parameters.push(Code::atom(format!("{} {name}", api::parameter_type(e, ty))));
    convert(e, Conversion::Inside, ty, &name)
}
