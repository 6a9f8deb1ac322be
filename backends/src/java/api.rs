//! The types that clients see, and the copies that carry values between those and the ones inside.

use passmill_framework::emit::Code;
use passmill_framework::{List, Name, exists};
use passmill_ir::low::{self, *};
use passmill_ir::{Kind, type_of};
use rustc_hash::FxHashSet;

use crate::emitter::Emitter;

/// Java as a target.
pub struct Java {
    /// Whether the API gives numbers and Bools as objects. Inside the class they never are.
    pub boxed: bool,
    /// The functions that hash a Native, which are never static.
    pub hashers: FxHashSet<Name>,
}

#[derive(Clone, Copy)]
pub struct Primitive {
    pub name: &'static str,
    pub boxed: &'static str,
    pub zero: &'static str,
}

pub const PRIMITIVES: [Primitive; 8] = [
    Primitive { name: "boolean", boxed: "Boolean", zero: "false" },
    Primitive { name: "byte", boxed: "Byte", zero: "(byte) 0" },
    Primitive { name: "char", boxed: "Character", zero: "(char) 0" },
    Primitive { name: "double", boxed: "Double", zero: "0.0" },
    Primitive { name: "float", boxed: "Float", zero: "0f" },
    Primitive { name: "int", boxed: "Integer", zero: "0" },
    Primitive { name: "long", boxed: "Long", zero: "0L" },
    Primitive { name: "short", boxed: "Short", zero: "(short) 0" },
];

pub fn primitive(ty: Type) -> Option<Primitive> {
    let name = match ty.view() {
        BoolType => "boolean",
        IntType | ByteType => "int",
        LongType => "long",
        FloatType => "float",
        NativeType(text) => text.as_str().trim(),
        _ => return None,
    };
    PRIMITIVES.into_iter().find(|primitive| primitive.name == name)
}

pub fn is_collection(ty: Type) -> bool {
    matches!(ty.view(), CollectionType(..))
}

/// Whether a value can change, and so must be copied on its way in or out.
pub fn holds_collection(ty: Type) -> bool {
    exists!(ty, low { CollectionType(..) => true })
}

/// Whether it is a record that a handle's class extends, as in Cozy. Such a handle can be passed as its `val`.
pub fn is_extended(e: &Emitter, ty: Type) -> bool {
    let leaves_room = |(field, _): &(&str, Type)| !field.trim_end_matches('_').eq_ignore_ascii_case("val");
    matches!(ty.view(), RecordType(fields) if !fields.is_empty())
        && e.program.handles().any(|(_, val)| val == ty)
        && e.program.fields(ty).iter().all(leaves_room)
}

/// Whether what a client gives may change later.
pub fn may_change(e: &Emitter, ty: Type) -> bool {
    is_collection(ty) || is_extended(e, ty)
}

/// What is kept of a value that a client gives.
pub fn taken_in(e: &Emitter, ty: Type, given: &str) -> String {
    match is_collection(ty) {
        true => convert(e, Conversion::Inside, ty, given),
        false if is_extended(e, ty) => format!("{given}.snapshot()"),
        false => given.to_owned(),
    }
}

/// The type as an object that a client is given.
pub fn object_type(e: &Emitter, ty: Type) -> String {
    match ty.view() {
        CollectionType(kind, element) => format!("java.util.{}<{}>", class_of(kind), object_type(e, element)),
        _ => primitive(ty).map_or_else(|| e.ty(ty), |primitive| primitive.boxed.into()),
    }
}

pub fn result_type(e: &Emitter, java: &Java, ty: Type) -> String {
    if java.boxed || is_collection(ty) { object_type(e, ty) } else { e.ty(ty) }
}

pub fn parameter_type(e: &Emitter, ty: Type) -> String {
    match ty.view() {
        CollectionType(_, element) if is_collection(element) => {
            format!("java.util.Collection<? extends {}>", parameter_type(e, element))
        }
        CollectionType(_, element) => format!("java.util.Collection<{}>", object_type(e, element)),
        _ => e.ty(ty),
    }
}

fn class_of(kind: Kind) -> &'static str {
    if kind == Kind::Set { "HashSet" } else { "ArrayList" }
}

/// What a value is turned into.
#[derive(Clone, Copy, PartialEq)]
pub enum Conversion {
    /// The class's own copy of what a client gave.
    Inside,
    /// A client's copy.
    Outside,
    /// An object whose `equals` and `hashCode` agree with the spec's `==`.
    Comparable,
}

pub fn convert(e: &Emitter, conversion: Conversion, ty: Type, value: &str) -> String {
    let CollectionType(kind, element) = ty.view() else {
        return match conversion {
            Conversion::Comparable if ty == float_type() => format!("{value} + 0f"),
            Conversion::Inside | Conversion::Outside if holds_collection(ty) => format!("{value}.copy()"),
            Conversion::Inside => taken_in(e, ty, value),
            _ => value.to_owned(),
        };
    };
    // No name from a spec starts so, and none of an enclosing lambda has this depth.
    let item = format!("_x{}", passmill_framework::collect!(element, low { CollectionType(..) => () }).len());
    let each = format!("{item} -> {}", convert(e, conversion, element, &item));
    let [copy_into, tally_of] = ["copyInto", "tallyOf"].map(|helper| e.program.reworded(helper));
    match conversion {
        Conversion::Inside if primitive(element).is_some() => format!("new {}({value})", e.ty(ty)),
        Conversion::Inside => format!("{copy_into}(new {}(), {value}, {each})", e.ty(ty)),
        Conversion::Outside => format!("{copy_into}(new {}(), {value}, {each})", object_type(e, ty)),
        Conversion::Comparable if kind == Kind::List => {
            format!("{copy_into}(new java.util.ArrayList<Object>(), {value}, {each})")
        }
        Conversion::Comparable => format!("{tally_of}({value}, {each})"),
    }
}

/// An argument of a client's callback, or of a public method. Only a collection changes its type.
pub fn give(e: &mut Emitter, value: Expr) -> Code {
    match value.view() {
        _ if !is_collection(type_of(value)) => e.expr(value),
        Duplicate(original) => give(e, original),
        _ => {
            let code = e.expr(value).to_string();
            Code::atom(convert(e, Conversion::Outside, type_of(value), &code))
        }
    }
}

pub fn give_all(e: &mut Emitter, values: List<Expr>) -> Code {
    Code::list(values.iter().map(|value| give(e, value)))
}

/// Declares a variable that holds what came through the API.
pub fn receive(e: &mut Emitter, name: Name, ty: Type, given: &str) {
    let (value, own) = (taken_in(e, ty, given), e.declare(name));
    e.line(format!("{} {own} = {value};", e.ty(ty)));
}
