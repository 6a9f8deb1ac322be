//! The types that clients see, and the copies that carry values between those and the ones inside.

use passmill_framework::emit::{Code, Pattern};
use passmill_framework::{Branch, List, Name, collect, exists};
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
        DoubleType => "double",
        NativeType(text) => text.as_str().trim(),
        _ => return None,
    };
    PRIMITIVES.into_iter().find(|primitive| primitive.name == name)
}

pub fn is_collection(ty: Type) -> bool {
    matches!(ty.view(), CollectionType(..))
}

/// Whether a client meets it as another type than the class does.
pub fn has_api_type(ty: Type) -> bool {
    matches!(ty.view(), CollectionType(..) | OptionType(_))
}

/// How many collections and optionals lie in some types.
pub fn levels(types: impl Branch<Lang = Lang>) -> usize {
    collect!(types, low { CollectionType(..) | OptionType(_) => () }).len()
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

/// Whether what a client gives has another type, or may change later.
pub fn is_converted(e: &Emitter, ty: Type) -> bool {
    has_api_type(ty) || is_extended(e, ty)
}

/// What is kept of a value that a client gives.
pub fn taken_in(e: &Emitter, ty: Type, given: &str) -> String {
    match has_api_type(ty) {
        true => convert(e, Conversion::Inside, ty, given),
        false if is_extended(e, ty) => format!("{given}.snapshot()"),
        false => given.to_owned(),
    }
}

/// The type as an object that a client is given.
pub fn object_type(e: &Emitter, ty: Type) -> String {
    match ty.view() {
        CollectionType(kind, element) => format!("java.util.{}<{}>", class_of(kind), object_type(e, element)),
        OptionType(held) => format!("java.util.Optional<{}>", object_type(e, held)),
        _ => primitive(ty).map_or_else(|| e.ty(ty), |primitive| primitive.boxed.into()),
    }
}

pub fn result_type(e: &Emitter, java: &Java, ty: Type) -> String {
    if java.boxed || has_api_type(ty) { object_type(e, ty) } else { e.ty(ty) }
}

pub fn parameter_type(e: &Emitter, ty: Type) -> String {
    let (class, part) = match ty.view() {
        CollectionType(_, element) => ("Collection", element),
        OptionType(held) => ("Optional", held),
        _ => return e.ty(ty),
    };
    match part.view() {
        CollectionType(..) | OptionType(_) if holds_collection(part) => {
            format!("java.util.{class}<? extends {}>", parameter_type(e, part))
        }
        _ => format!("java.util.{class}<{}>", object_type(e, part)),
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
    /// The class's own copy of what it has already.
    Again,
    /// A client's copy.
    Outside,
    /// An object whose `equals` and `hashCode` agree with the spec's `==`.
    Comparable,
}

/// On its way in or out, `value` is read once.
pub fn convert(e: &Emitter, conversion: Conversion, ty: Type, value: &str) -> String {
    match (ty.view(), conversion) {
        (CollectionType(kind, element), _) => convert_collection(e, conversion, kind, element, value),
        (OptionType(held), _) => convert_optional(e, conversion, held, value),
        (FloatType, Conversion::Comparable) => format!("{value} + 0f"),
        (DoubleType, Conversion::Comparable) => format!("{value} + 0.0"),
        (_, Conversion::Comparable) => value.to_owned(),
        _ if holds_collection(ty) => format!("{value}.copy()"),
        (_, Conversion::Inside) => taken_in(e, ty, value),
        _ => value.to_owned(),
    }
}

/// A lambda's parameter. No name from a spec starts so, and none of an enclosing lambda has this depth.
fn item_name(ty: Type) -> String {
    format!("_x{}", levels(ty))
}

fn convert_collection(e: &Emitter, conversion: Conversion, kind: Kind, element: Type, value: &str) -> String {
    let (ty, item) = (collection_type(kind, element), item_name(element));
    let each = format!("{item} -> {}", convert(e, conversion, element, &item));
    let [copy_into, tally_of] = ["copyInto", "tallyOf"].map(|helper| e.program.reworded(helper));
    match conversion {
        Conversion::Inside | Conversion::Again if primitive(element).is_some() => {
            format!("new {}({value})", e.ty(ty))
        }
        Conversion::Inside | Conversion::Again => format!("{copy_into}(new {}(), {value}, {each})", e.ty(ty)),
        Conversion::Outside => format!("{copy_into}(new {}(), {value}, {each})", object_type(e, ty)),
        Conversion::Comparable if kind == Kind::List => {
            format!("{copy_into}(new java.util.ArrayList<Object>(), {value}, {each})")
        }
        Conversion::Comparable => format!("{tally_of}({value}, {each})"),
    }
}

fn convert_optional(e: &Emitter, conversion: Conversion, held: Type, value: &str) -> String {
    let item = item_name(held);
    let each = convert(e, conversion, held, &item);
    let mapped = if each == item { String::new() } else { format!(".map({item} -> {each})") };
    match conversion {
        Conversion::Inside => format!("{value}{mapped}.orElse(null)"),
        Conversion::Outside => format!("java.util.Optional.ofNullable({value}){mapped}"),
        _ if mapped.is_empty() => value.to_owned(),
        _ => format!("{value} == null ? null : {}", convert(e, conversion, held, value)),
    }
}

/// A result, or an argument of a client's callback or of a public method.
pub fn give(e: &mut Emitter, value: Expr) -> Code {
    let ty = type_of(value);
    match value.view() {
        _ if !has_api_type(ty) => e.expr(value),
        Duplicate(original) => give(e, original),
        Zero(_) if !is_collection(ty) => Code::atom("java.util.Optional.empty()"),
        // A Native may be null.
        Filled(held) if !matches!(type_of(held).view(), NativeType(_)) => {
            Pattern::atom("java.util.Optional.of($0)").apply([give(e, held)])
        }
        _ => {
            let code = e.expr(value).to_string();
            Code::atom(convert(e, Conversion::Outside, ty, &code))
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
