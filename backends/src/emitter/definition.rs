//! A function, as back ends see it, and the roles of names.

use passmill_framework::{List, Name, Text, exists};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Effect, container_of, is_container};

/// What a name names, so that a target can style it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The class.
    Class,
    /// A public method.
    Method,
    /// A private method, or a container's.
    Helper,
    /// A function that needs no object: a private one that is pure, or the driver's.
    Function,
    /// A type.
    Type,
    /// A case of an enum.
    Case,
    /// A field of a record or tuple.
    Field,
    /// A state variable, or a field of a container.
    State,
    /// A named number.
    Constant,
    /// A parameter or variable.
    Local,
}

impl Role {
    /// Whether no client sees such a name, so that a target may restyle it freely.
    pub fn is_internal(self) -> bool {
        matches!(self, Role::Helper | Role::Function | Role::State | Role::Constant)
    }
}

/// The fields of a `Function` item.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Definition {
    pub name: Name,
    pub doc: Text,
    pub access: Access,
    pub effect: Effect,
    /// The container whose method it is. The parameter that stands for that is not among `params`.
    pub container: Option<Name>,
    /// The name of that parameter.
    pub receiver: Option<Name>,
    pub params: List<Param>,
    pub output: Output,
    pub body: Stmt,
}

impl Definition {
    /// The item, if it is a function.
    pub fn of(item: Item) -> Option<Definition> {
        let Function(name, doc, access, effect, params, output, body) = item.view() else { return None };
        let container = container_of(item);
        let receiver = container.and(params.get(0)).map(Param::view).map(|Param(name, _)| name);
        let params = if container.is_some() { params.iter().skip(1).collect() } else { params };
        Some(Definition { name, doc, access, effect, container, receiver, params, output, body })
    }

    /// `Method`, `Helper` or `Function`; for the constructor, `Class`.
    pub fn role(self) -> Role {
        match (self.access, self.effect) {
            _ if self.container.is_some() => Role::Helper,
            (Access::Constructor, _) => Role::Class,
            (Access::Public, _) => Role::Method,
            (Access::Driver, _) | (Access::Private, Effect::Pure) => Role::Function,
            (Access::Private | Access::Cursor, _) => Role::Helper,
        }
    }

    /// Whether it is a method of the class, rather than of a container or of nothing.
    pub fn takes_object(self) -> bool {
        self.container.is_none() && self.role() != Role::Function
    }

    /// A container's usual paths are straight-line code, and those that reorganize it are loops.
    pub fn inlining(self) -> Inlining {
        match exists!(self.body, low { While(..) | ForRange(..) | ForEach(..) | Label(..) => true }) {
            _ if self.access != Access::Private => Inlining::Default,
            false => Inlining::Always,
            true if self.effect == Effect::Writes => Inlining::Never,
            true => Inlining::Default,
        }
    }
}

/// What a target's compiler should be told about inlining a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inlining {
    /// Inline it.
    Always,
    /// Keep it out of its callers.
    Never,
    /// Nothing.
    Default,
}

/// The container whose method an `Invoke` calls, or whose field a `FieldOf` is.
pub fn receiver(expr: Expr) -> Option<Expr> {
    match expr.view() {
        Invoke(_, arguments, _) => arguments.get(0).filter(|&first| is_container(first)),
        FieldOf(container, ..) => Some(container),
        _ => None,
    }
}

/// Whether that container is the one whose method is being written.
pub fn is_own_member(expr: Expr) -> bool {
    receiver(expr).is_some_and(|container| matches!(container.view(), Var(..)) && is_container(container))
}
