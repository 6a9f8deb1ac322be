//! Which functions are the methods of containers.

use passmill_framework::{Branch, Name};

use crate::any::*;
use crate::{Access, Cursor, type_of};

/// The container whose method an item is, or whose field.
pub fn container_of(item: impl Branch<Shape = forms::ItemShape>) -> Option<Name> {
    match of(item).view() {
        Function(_, _, access, _, params, ..) if access != Access::Cursor => {
            params.get(0).map(Param::view).and_then(|Param(_, ty)| container_name(ty))
        }
        ContainerField(_, container, ..) => Some(container),
        _ => None,
    }
}

/// The container that a type is.
pub fn container_name(ty: impl Branch<Shape = forms::TypeShape>) -> Option<Name> {
    if let ContainerType(name) = of(ty).view() { Some(name) } else { None }
}

/// Whether an expression is a container, and no cursor. As the first argument of an `Invoke`, it is the method's receiver.
pub fn is_container(expr: impl Branch<Shape = forms::ExprShape>) -> bool {
    let expr = of(expr);
    matches!(expr.view(), Var(..) | StateVar(..) | FieldOf(..))
        && container_name(type_of(expr)).is_some_and(|name| !Cursor::is_container(name))
}

/// The type of a handle whose own type a container forgets. It has no `val`, and no item declares it.
pub fn any_handle<T: Branch<Shape = forms::TypeShape>>() -> T {
    passmill_framework::convert(handle_type(Name::numbered("Handle", 1)))
}
