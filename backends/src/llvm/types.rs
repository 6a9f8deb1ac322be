//! How each type is laid out.
//!
//! A string, collection or array is a pointer, a length and a capacity. Memory with no capacity is
//! borrowed, and never freed. A copy of just those three words is how a value is lent.

use passmill_framework::{collect, exists};
use passmill_ir::low::{self, *};

use super::natives::native;
use crate::emitter::Declarations;

/// The type's name, as part of other names.
pub fn tag(program: &Declarations, ty: Type) -> String {
    match ty.view() {
        BoolType => "bool".into(),
        ByteType => "byte".into(),
        IntType => "int".into(),
        LongType => "long".into(),
        _ if let Some(scalar) = native(ty) => scalar.tag.into(),
        FloatType => "float".into(),
        DoubleType => "double".into(),
        StringType => "string".into(),
        TupleType(parts) if parts.is_empty() => "void".into(),
        CollectionType(_, element) | ArrayType(element) => format!("list_of_{}", tag(program, element)),
        _ => program.type_name(ty).into(),
    }
}

pub fn spelled(program: &Declarations, ty: Type) -> String {
    match ty.view() {
        BoolType | ByteType => "i8".into(),
        IntType | EnumType(_) => "i32".into(),
        LongType => "i64".into(),
        _ if let Some(scalar) = native(ty) => scalar.ir.into(),
        FloatType => "float".into(),
        DoubleType => "double".into(),
        TupleType(parts) if parts.is_empty() => "{}".into(),
        HandleType(_) | ObjectType => format!("%{}*", tag(program, ty)),
        _ => format!("%{}", tag(program, ty)),
    }
}

/// What a string, collection or array holds.
pub fn item_type(ty: Type) -> Option<Type> {
    match ty.view() {
        StringType => Some(byte_type()),
        CollectionType(_, element) | ArrayType(element) => Some(element),
        _ => None,
    }
}

/// The types of the fields of a record, a tuple, a container or the class.
pub fn field_types(program: &Declarations, ty: Type) -> Vec<Type> {
    match ty.view() {
        ObjectType => collect!(program.items, low { stop State(_, ty) => ty, stop Function(..) }),
        ContainerType(name) => {
            collect!(program.items, low { stop ContainerField(_, owner, _, ty) if owner == name => ty, stop Function(..) })
        }
        _ => program.fields(ty).into_iter().map(|(_, ty)| ty).collect(),
    }
}

/// Whether a value must be dropped.
pub fn holds_memory(ty: Type) -> bool {
    exists!(ty, low { StringType | CollectionType(..) | ArrayType(_) | ObjectType | ContainerType(_) => true })
}

/// Whether a call passes it by its address. How C passes a struct by value depends on the machine.
pub fn is_struct(ty: Type) -> bool {
    item_type(ty).is_some() || matches!(ty.view(), RecordType(_) | TupleType(_))
}

/// Whether it is a query's cursor. A parameter is no other container.
pub fn is_cursor(ty: Type) -> bool {
    matches!(ty.view(), ContainerType(_))
}

/// The type of a parameter.
pub fn passed(program: &Declarations, ty: Type) -> String {
    spelled(program, ty) + if is_struct(ty) || is_cursor(ty) { "*" } else { "" }
}

/// C may count on a `bool` or a small number to fill its register.
pub fn extension(ty: Type) -> &'static str {
    match native(ty).filter(|scalar| matches!(scalar.ir, "i8" | "i16")) {
        Some(scalar) if !scalar.is_unsigned() => "signext ",
        small if small.is_some() || ty == bool_type() => "zeroext ",
        _ => "",
    }
}

/// The size of a type that is spelled so, as a constant.
pub fn size_of(spelled: &str) -> String {
    format!("ptrtoint ({spelled}* getelementptr ({spelled}, {spelled}* null, i32 1) to i64)")
}
