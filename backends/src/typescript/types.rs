//! The types: how each is spelled, and the declarations of records and enums.

use itertools::Itertools;
use passmill_framework::emit::{Code, Pattern};
use passmill_ir::low::*;

use super::dialect::TypeScript;
use crate::emitter::objects::{Copies, dotted};
use crate::emitter::{Declarations, Emitter, Role, is_mutable};

pub const COPIES: Copies = Copies {
    changes: is_mutable,
    shallow: |ty| Pattern::atom(if let OptionType(_) = ty.view() { "($0 && $1)" } else { "$0.slice()" }),
    each: Pattern::atom("$0.map(($1) => ($2))"),
    record: literal,
    field,
};

pub struct TypedArray {
    class: &'static str,
    /// They are slow to make, so all that are empty are one.
    pub empty: &'static str,
}

pub fn typed_array(ty: Type) -> Option<TypedArray> {
    let ArrayType(element) = ty.view() else { return None };
    let (class, empty) = match element.view() {
        ByteType => ("Uint8Array", "NO_BYTES"),
        IntType => ("Int32Array", "NO_INTS"),
        LongType => ("BigInt64Array", "NO_LONGS"),
        FloatType => ("Float32Array", "NO_FLOATS"),
        DoubleType => ("Float64Array", "NO_DOUBLES"),
        _ => return None,
    };
    Some(TypedArray { class, empty })
}

/// Null is `none`, so it cannot be the default too.
pub fn native_default(text: &str) -> &'static str {
    match text.trim() {
        "boolean" => "false",
        "number" => "0",
        "bigint" => "0n",
        "string" => "\"\"",
        _ => "undefined",
    }
}

pub fn spell(e: &Emitter, ty: Type) -> Option<String> {
    Some(match ty.view() {
        BoolType => "boolean".into(),
        ByteType | IntType | FloatType | DoubleType => "number".into(),
        LongType => "bigint".into(),
        StringType => "string".into(),
        _ if let Some(array) = typed_array(ty) => array.class.into(),
        CollectionType(_, element) | ArrayType(element) => grouped(e.ty(element)) + "[]",
        DictType(key, value) => format!("Map<{}, {}>", e.ty(key), e.ty(value)),
        HandleType(_) => format!("{} | null", e.program.type_name(ty)),
        OptionType(held) => format!("{} | null", grouped(e.ty(held))),
        _ => return None,
    })
}

/// The type of what a method only reads.
pub fn read_only(e: &Emitter, ty: Type) -> String {
    match ty.view() {
        CollectionType(_, element) => format!("readonly {}[]", grouped(read_only(e, element))),
        OptionType(held) => format!("{} | null", grouped(read_only(e, held))),
        _ => e.ty(ty),
    }
}

fn grouped(ty: String) -> String {
    if ty.contains([' ', '|', '&', '=']) { format!("({ty})") } else { ty }
}

/// A client's tuples are arrays. Others are objects, which are smaller.
pub fn is_array(program: &Declarations, ty: Type) -> bool {
    matches!(ty.view(), TupleType(_)) && program.is_public(ty)
}

/// A record or a tuple, from its parts.
pub fn literal(program: &Declarations, ty: Type, parts: Vec<Code>) -> Code {
    let named = |((name, _), part)| Code::atom(format!("{name}: {part}"));
    Code::atom(match is_array(program, ty) {
        true => format!("[{}]", Code::list(parts)),
        false if parts.is_empty() => "{}".into(),
        false => format!("{{ {} }}", Code::list(program.fields(ty).into_iter().zip(parts).map(named))),
    })
}

pub fn field(program: &Declarations, ty: Type, whole: Code, name: &str) -> Code {
    match program.fields(ty).iter().position(|(own, _)| *own == name) {
        Some(at) if is_array(program, ty) => {
            Pattern::atom("$0[$1]").apply([whole, Code::atom(at.to_string())])
        }
        _ => dotted(program, ty, whole, name),
    }
}

/// Declares the types that a client can meet, or else the others.
pub fn declare(e: &mut Emitter, target: TypeScript, is_public: bool) {
    let (program, export) = (e.program, if is_public { "export " } else { "" });
    for (alias, ty) in program.aliases().filter(|&(_, ty)| program.is_public(ty) == is_public) {
        let (name, defines) = (program.name(Role::Type, alias), program.defines(alias, ty));
        e.page.gap();
        if let EnumType(cases) = ty.view() {
            let numbered = |(at, case)| Code::atom(format!("{}: {at}", program.case_name(ty, case)));
            let cases = Code::list(cases.iter().enumerate().map(numbered));
            e.line(format_args!("{export}const {name} = {{ {cases} }}{};", target.code("« as const»")));
        }
        let fields = if defines { program.fields(ty) } else { Vec::new() };
        match ty.view() {
            _ if !target.has_types => {}
            EnumType(_) => {
                e.line(format_args!("{export}type {name} = (typeof {name})[keyof typeof {name}];"))
            }
            _ if !defines => e.line(format!("{export}type {name} = {};", e.ty(ty))),
            _ if is_array(program, ty) => {
                let parts = fields.iter().map(|&(_, part)| e.ty(part)).join(", ");
                e.line(format_args!("{export}type {name} = readonly [{parts}];"));
            }
            _ => {
                e.line(format_args!("{export}interface {name} {{"));
                fields.iter().for_each(|&(field, ty)| e.line(format!("  readonly {field}: {};", e.ty(ty))));
                e.line("}");
            }
        }
    }
}
