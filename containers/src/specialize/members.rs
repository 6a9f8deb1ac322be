//! What a name means in an instance: a parameter, or a definition of its template, of its interface or of the prelude.

use std::rc::Rc;

use heck::ToSnakeCase;
use passmill_framework::{Name, Text, origin};
use passmill_ir::loops::*;
use passmill_ir::{BinOp, container_name, type_of};

use super::model::{Declared, Frame, Member, Routine, Slots, Source, as_type, is_unit_type, type_value};
use super::properties::title;
use crate::template::syntax::{self, Definition, ParameterKind, RoutineKind};
use crate::template::{Outcome, fault};

impl Frame<'_> {
    pub fn member(&self, name: Name) -> Outcome<Member> {
        if let Some(known) = self.instance.members.borrow().get(&name) {
            return Ok(known.clone());
        }
        let _origin = origin::apart();
        let member = self.deeper(name, || self.find(name))?;
        self.instance.members.borrow_mut().insert(name, member.clone());
        Ok(member)
    }

    fn find(&self, name: Name) -> Outcome<Member> {
        let own = &self.instance.template;
        if let Some(kind) = own.parameter(name) {
            return self.parameter(name, kind);
        }
        let layers = [Some(own), own.interface.as_ref(), Some(&self.cx.catalog.prelude)];
        for (layer, template) in layers.into_iter().enumerate() {
            let Some(definitions) = template.map(|template| template.definitions()).transpose()? else {
                continue;
            };
            for &position in definitions.named.get(&name).into_iter().flatten() {
                let definition = definitions.all[position];
                let Definition(_, _, span, condition, _) = definition.view();
                let frame = self.cx.static_frame(&self.instance, span);
                if frame.decide(condition)? {
                    // What an interface defines goes before its template's own.
                    return frame.define(definition, position + if layer == 0 { 1000 } else { 0 });
                }
            }
        }
        Ok(match name.as_str() {
            "true" | "false" => Member::Known(bool(name.as_str() == "true")),
            "Bool" => Member::Known(type_value(bool_type())),
            "Byte" => Member::Known(type_value(byte_type())),
            "Int" => Member::Known(type_value(int_type())),
            "Long" => Member::Known(type_value(long_type())),
            "Float" => Member::Known(type_value(float_type())),
            "Double" => Member::Known(type_value(double_type())),
            "String" => Member::Known(type_value(string_type())),
            "target" => Member::Target,
            "KEYED" => Member::Known(bool(self.is_keyed()?)),
            "Slot" => Member::Known(type_value(self.slot_type()?)),
            "slots" => self.field(self.slots()?.array, "".into(), array_type(self.slot_type()?), 0),
            _ => Member::Undefined,
        })
    }

    fn parameter(&self, name: Name, kind: ParameterKind) -> Outcome<Member> {
        if let Some((_, value)) = self.instance.arguments.iter().find(|(own, _)| *own == name) {
            return Ok(Member::Known(*value));
        }
        if let Some(parent) = self.instance.parent {
            let parent = Rc::clone(&self.cx.instances.borrow()[parent]);
            return self.cx.static_frame(&parent, self.span.get()).member(name);
        }
        let Some(oracle) = &self.cx.oracle else {
            return self.fail(format!("`{name}` was given no argument"));
        };
        Ok(Member::Known(match kind {
            ParameterKind::Flag => bool(oracle.ask(var(name, bool_type()))),
            ParameterKind::Number => var(name, int_type()),
            // It is opaque, unless it was compared with a type and the answer is to be yes.
            ParameterKind::Type => {
                let opaque = type_value(native_type(name.as_str().into()));
                let known =
                    oracle.answers.borrow().iter().find_map(|&(question, answer)| match question.view() {
                        Binary(BinOp::Eq, asked, other) if answer && asked == opaque => Some(other),
                        _ => None,
                    });
                known.unwrap_or(opaque)
            }
        }))
    }

    /// What a definition makes, whether or not it is the one that its name means.
    pub fn define(&self, definition: Definition, position: usize) -> Outcome<Member> {
        let Definition(name, doc, span, _, meaning) = definition.view();
        let own = &self.instance;
        Ok(match meaning.view() {
            syntax::StateField(ty) => {
                self.field(own.name(name.as_str()), doc, self.stored_type(ty)?, position)
            }
            syntax::CellField(ty) => {
                let (slots, ty, mut field) = (self.slots()?, self.stored_type(ty)?, own.name(name.as_str()));
                if slots.is_keyed == Some(false) {
                    self.field(field, doc, ty, position);
                } else {
                    // The serial marks the record as the compiler's own.
                    field = Name::numbered(field.as_str(), 1);
                    while slots.cells.borrow().iter().any(|(other, _)| *other == field) {
                        field = Name::numbered(field.as_str(), field.serial() + 1);
                    }
                }
                slots.cells.borrow_mut().push((field, ty));
                Member::CellField(field, ty)
            }
            syntax::Constant(value) => match self.term(value)? {
                value if matches!(value.view(), Int(_) | Long(_)) => {
                    Member::Known(named_constant(Name::numbered(name.as_str(), 1), value))
                }
                _ => return self.fail("a `const` must be a known Int or Long"),
            },
            syntax::Static(term) => {
                let value = self.term(term)?;
                match (as_type(value), term.view()) {
                    (Some(ty), syntax::Record(_) | syntax::Tuple(_)) if !is_unit_type(ty) => {
                        self.cx.stock.name_type(ty, Name::numbered(name.as_str(), own.serial))
                    }
                    (None, _) if type_of(value) == bool_type() => {
                        return Ok(Member::Known(bool(self.settle(value)?)));
                    }
                    _ => {}
                }
                Member::Known(value)
            }
            syntax::Nested(nesting, template, arguments) => {
                let nested = self.nested(name, nesting, template, arguments)?;
                if let Member::Nested(instance, Some(field)) = &nested {
                    self.field(*field, doc, instance.owner, position);
                }
                nested
            }
            syntax::Routine(kind, variables, results, body) => {
                if body == syntax::required() && !own.template.is_interface {
                    return fault(
                        own.template.span,
                        format!("`{}` does not define `{name}`", own.template.name),
                    );
                }
                let is_function = !matches!(kind, RoutineKind::Macro | RoutineKind::Iterator);
                let in_program = if is_function { self.function_name(name, kind)? } else { name };
                let signature = Default::default();
                let routine = Rc::new(Routine {
                    written: name,
                    name: in_program,
                    doc,
                    span,
                    kind,
                    variables,
                    results,
                    body,
                    signature,
                });
                if is_function {
                    self.declare(in_program, position, Source::Pending(Rc::clone(own), Rc::clone(&routine)));
                }
                Member::Callable(routine)
            }
        })
    }

    fn function_name(&self, name: Name, kind: RoutineKind) -> Outcome<Name> {
        let own = &self.instance;
        // A function that needs no container is called after the type that it serves.
        let subject =
            own.arguments.iter().find_map(|(_, value)| as_type(*value)).filter(|_| kind == RoutineKind::Fn);
        if let Some(ty) = subject {
            return Ok(own.name(&format!("{}_{name}", title(ty, &self.cx.aliases).to_snake_case())));
        }
        // A column's read takes a slot, and its table may have one of that name which takes a key.
        let is_in_table = own.slots.as_ref().is_some_and(|slots| slots.is_keyed == Some(true));
        let is_read = match &own.template.interface {
            Some(interface)
                if is_in_table && kind == RoutineKind::Query && interface.name.as_str() != "Table" =>
            {
                !name.as_str().contains("peer_") && interface.definitions()?.named.contains_key(&name)
            }
            _ => false,
        };
        Ok(if is_read { own.name(&format!("{name}_at")) } else { own.name(name.as_str()) })
    }

    fn declare(&self, name: Name, position: usize, source: Source) {
        if self.cx.oracle.is_none() {
            let declared = Declared { owner: self.instance.owner, rank: (name.serial(), position), source };
            self.cx.declared.borrow_mut().insert(name, declared);
        }
    }

    fn field(&self, name: Name, doc: Text, ty: Type, position: usize) -> Member {
        if let Some(container) = container_name(self.instance.owner) {
            self.declare(name, position, Source::Made(container_field(name, container, doc, ty)));
        }
        Member::Field(name, ty)
    }

    fn stored_type(&self, term: syntax::Term) -> Outcome<Type> {
        let ty = self.ty(term)?;
        if is_unit_type(ty) {
            self.fail("a field cannot have the type `()`; put it under `when`")
        } else {
            Ok(ty)
        }
    }

    pub(super) fn slots(&self) -> Outcome<&Slots> {
        self.instance.slots.as_deref().map_or_else(|| self.fail("only a table or a column has slots"), Ok)
    }

    pub(super) fn is_keyed(&self) -> Outcome<bool> {
        let ask =
            || self.cx.oracle.as_ref().is_some_and(|oracle| oracle.ask(var("KEYED".into(), bool_type())));
        Ok(self.slots()?.is_keyed.unwrap_or_else(ask))
    }

    fn slot_type(&self) -> Outcome<Type> {
        let slots = self.slots()?;
        if !self.is_keyed()? {
            return self.fail("there are slots only if the table is `KEYED`");
        } else if let Some(&record) = slots.record.get() {
            return Ok(record);
        } else if self.cx.oracle.is_none() {
            return self.fail("a cell's type cannot depend on `Slot`");
        }
        // A table sees its own cells in a slot, and no column sees any.
        let mut fields = vec![field_type("other cells".into(), int_type())];
        if self
            .instance
            .template
            .interface
            .as_ref()
            .is_some_and(|interface| interface.name.as_str() == "Table")
        {
            self.cx.lay_out(&self.instance)?;
            fields.extend(slots.cells.borrow().iter().map(|&(name, ty)| field_type(name, ty)));
        }
        Ok(record_type(fields))
    }
}
