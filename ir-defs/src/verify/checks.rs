//! The checks that every form is made of.

use passmill_framework::List;

use crate::any::*;
use crate::{element_type, type_of};

/// Nothing, or what is wrong.
pub type Verdict<T = ()> = Result<T, String>;

/// Adds to a fault the start of the node that has it.
pub fn within(node: impl std::fmt::Debug) -> impl FnOnce(String) -> String {
    move |fault| {
        format!("{fault}: {:.300}", format!("{node:?}").split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

pub fn ensure(holds: bool, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(fault.into()) }
}

pub fn same(found: Type, wanted: Type) -> Verdict {
    if found == wanted { Ok(()) } else { Err(format!("{wanted:?} was expected, but {found:?} found")) }
}

pub fn has_type(expr: Expr, wanted: Type) -> Verdict {
    same(type_of(expr), wanted)
}

pub fn have_types(values: List<Expr>, wanted: impl ExactSizeIterator<Item = Type>) -> Verdict {
    ensure(values.len() == wanted.len(), "the number of operands is wrong")?;
    values.iter().zip(wanted).try_for_each(|(value, ty)| has_type(value, ty))
}

/// The type of the elements of a collection, map or array.
pub fn elements(collection: Expr) -> Verdict<Type> {
    let ty = type_of(collection);
    ensure(
        matches!(ty.view(), CollectionType(..) | MapType(..) | ArrayType(_)),
        "a collection was expected",
    )?;
    Ok(element_type(ty))
}

/// What `in` and `remove` take: a Map's key, or else an element.
pub fn sought(collection: Expr) -> Verdict<Type> {
    if let MapType(key, _) = type_of(collection).view() { Ok(key) } else { elements(collection) }
}

/// The types of a dict's keys and values.
pub fn entries(dict: Expr) -> Verdict<(Type, Type)> {
    let DictType(key, value) = type_of(dict).view() else { return Err("a dict was expected".into()) };
    Ok((key, value))
}
