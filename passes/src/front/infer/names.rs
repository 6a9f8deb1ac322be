//! What a name means: a local, else state or a constant, else an enum's case, else `none`; and the fields of records and handles.

use itertools::Itertools;
use passmill_framework::{Diagnostic, List, Name, Span, collect};
use passmill_ir::inferring::*;
use passmill_ir::surface;

use super::checker::{Checker, Typed, declared, faulty};
use super::optional_types::held_type;
use super::optionals::HOW_TO_OPEN;
use super::unify::{field_named, fields};
use crate::front::parse::foreign;
use passmill_framework::near_miss::suggest;

impl Checker<'_> {
    pub(super) fn name(&mut self, name: Name, span: Span, hint: Option<Type>) -> (Expr, Type) {
        if let Some(found) = self.variable(name) {
            return found;
        }
        if let Some(&constant) = self.scope.constants.get(&name) {
            return self.call_of(name, constant, [].into(), span);
        }
        // Enums may share a case. As in Cozy, the last one has it, unless another is wanted here.
        let mut owners = self.scope.types.cases.get(&name).into_iter().flatten().map(|ty| declared(*ty));
        match owners.clone().find(|ty| Some(*ty) == hint).or(owners.next_back()) {
            Some(ty) => (enum_case(name, ty), ty),
            None if name.as_str() == "none" => self.none(hint),
            None => self.refuse(self.unknown_name(name, span)),
        }
    }

    pub(super) fn variable(&self, name: Name) -> Option<(Expr, Type)> {
        let local = self.locals.iter().rfind(|local| local.0 == name).map(|&(_, ty)| (var(name, ty), ty));
        local.or_else(|| {
            self.scope.states.get(&name).map(|ty| declared(*ty)).map(|ty| (state_var(name, ty), ty))
        })
    }

    fn unknown_name(&self, name: Name, span: Span) -> Diagnostic {
        let error = Diagnostic::new(format!("there is no `{name}` here")).at(span, "");
        if self.ended_lets.contains(&name) {
            return error.help(format!(
                "a `let` ends at the first operator, so bracket its body: `let {{{name} = ...}} in (...)`"
            ));
        }
        if let Some(help) = foreign::for_name(name.as_str()) {
            return error.help(help);
        }
        if self.scope.types.aliases.iter().any(|(alias, _)| *alias == name) {
            return error
                .help(format!("`{name}` is a type; an enum's case and a record are written without one"));
        }
        if let Some(help) = self.meant_to_bind(name) {
            return error.help(help);
        }
        if name.as_str() == "desc" {
            return error.help("put the key in brackets: `desc (...)`");
        }
        if self.scope.functions.contains_key(&name) {
            return error.help(format!("to call it, write `{name}(...)`"));
        }
        let locals = self.locals.iter().rev().map(|local| local.0);
        let known = locals.chain(
            self.scope
                .states
                .keys()
                .chain(self.scope.constants.keys())
                .chain(self.scope.types.cases.keys())
                .copied(),
        );
        suggest(error, name.as_str(), known.map(Name::as_str).chain(["true", "false", "none"]))
    }

    /// What to write, if a clause that is only a condition seems meant to bind the name.
    fn meant_to_bind(&self, name: Name) -> Option<String> {
        collect!(self.item, surface {
            When(At(_, Member(At(_, Ident(tested)), _)), _) if tested == name => format!("to draw from a collection, write `{name} <- xs`"),
            When(At(_, Ident(tested)), For(..)) if tested == name => format!("put a pattern in brackets: `({name}, value) <- m`"),
        })
        .pop()
    }

    /// The type of the `val` of a handle type.
    pub(super) fn val_type(&self, handle: Name) -> Type {
        self.scope.types.handles.get(&handle).copied().map_or_else(wrong, declared)
    }

    pub(super) fn field(&mut self, whole: Typed, name: Name, span: Span) -> (Expr, Type) {
        let shape = self.shape(whole);
        match shape.view() {
            HandleType(handle) if name.as_str() == "val" => {
                (deref(whole.expr, self.val_type(handle)), self.val_type(handle))
            }
            RecordType(all) if let (None, Some(ty)) = (held_type(shape), field_named(all, name)) => {
                (get_field(whole.expr, name), ty)
            }
            _ => self.no_such_field(shape, name.as_str(), span),
        }
    }

    pub(super) fn part(&mut self, whole: Typed, position: u32, span: Span) -> (Expr, Type) {
        let shape = self.shape(whole);
        match shape.view() {
            TupleType(parts) if let Some(ty) = parts.get(position as usize) => {
                (get_part(whole.expr, position), ty)
            }
            _ => self.no_such_field(shape, &position.to_string(), span),
        }
    }

    /// A part of what a pattern takes apart.
    pub(super) fn matched(&mut self, tuple: surface::Expr, at: u32, count: u32, span: Span) -> (Expr, Type) {
        let tuple = self.infer(tuple, None);
        let shape = self.shape(Typed { span, ..tuple });
        match shape.view() {
            TupleType(parts) if parts.len() == count as usize => self.part(tuple, at, span),
            Wrong => faulty(),
            _ => {
                let error = Diagnostic::new(format!(
                    "this pattern takes a tuple of {count}, not `{}`",
                    self.spell(shape)
                ));
                self.refuse(error.at(span, ""))
            }
        }
    }

    /// `{ r with f : e }`
    pub(super) fn updated(
        &mut self,
        record: surface::Expr,
        fields: List<surface::FieldValue>,
        span: Span,
        hint: Option<Type>,
    ) -> (Expr, Type) {
        let record = self.infer(record, hint);
        let ty = self.shape(record);
        let all = match ty.view() {
            RecordType(all) if held_type(ty).is_none() => all,
            Wrong => return faulty(),
            form => {
                let error = Diagnostic::new(format!("`with` takes a record, not `{}`", self.spell(ty)))
                    .at(record.span, "");
                return self.refuse(match form {
                    HandleType(_) => error.help("a handle's value is its `.val`"),
                    RecordType(_) => error.help(HOW_TO_OPEN),
                    _ => error,
                });
            }
        };
        let field = |surface::FieldValue(name, value): surface::FieldValueView| match field_named(all, name) {
            Some(wanted) => field_value(name, self.check(value, wanted)),
            None => {
                let last = if let surface::At(own, _) = value.view() {
                    own.first.saturating_sub(2)
                } else {
                    span.last
                };
                field_value(name, self.no_such_field(ty, name.as_str(), Span { last, ..span }).0)
            }
        };
        (updated(record.expr, fields.iter().map(surface::FieldValue::view).map(field).collect_vec()), ty)
    }

    /// A value's type, of which the outermost form must be known by now.
    pub(super) fn shape(&mut self, value: Typed) -> Type {
        let ty = self.resolved(value.ty);
        if let Unknown(_) = ty.view() { self.known(value) } else { ty }
    }

    fn no_such_field(&mut self, ty: Type, name: &str, span: Span) -> (Expr, Type) {
        let error = Diagnostic::new(format!("`{}` has no field `{name}`", self.spell(ty)));
        let error = error.at(Span { first: span.last, ..span }, "");
        self.refuse(match ty.view() {
            Wrong => return faulty(),
            HandleType(_) if name == "value" => error.help("a handle's value is its `.val`"),
            HandleType(_) => error.help(format!("a handle's fields are in its value: write `.val.{name}`")),
            _ if held_type(ty).is_some() => error.help(HOW_TO_OPEN),
            RecordType(all) => {
                let names = fields(all).map(|(field, _)| field.as_str());
                suggest(error.help(format!("its fields are {}", names.clone().join(", "))), name, names)
            }
            TupleType(parts) if !parts.is_empty() => {
                error.help(format!("its fields are `.0` to `.{}`", parts.len() - 1))
            }
            CollectionType(..) | MapType(..) | StringType
                if let Some(help) = foreign::for_operation(name) =>
            {
                error.help(help)
            }
            _ => error,
        })
    }
}
