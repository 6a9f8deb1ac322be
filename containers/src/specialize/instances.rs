//! Chooses templates, and makes instances of them.

use std::rc::Rc;

use heck::{ToSnakeCase, ToUpperCamelCase};
use itertools::Itertools;
use passmill_framework::{List, Name, Text};
use passmill_ir::loops::*;

use super::model::{Frame, Instance, Member, Slots, Specializer, as_type, is_unit_type};
use super::properties::title;
use crate::template::syntax::{self, Named, Nesting, Parameter, ParameterKind, Requirement};
use crate::template::{Outcome, Template, fault};

/// All that an instance is, but for its template.
#[derive(Clone)]
pub struct Placement {
    pub owner: Type,
    pub slots: Option<Rc<Slots>>,
    pub prefix: String,
    pub arguments: Vec<(Name, Expr)>,
    pub parent: Option<usize>,
}

impl Specializer {
    pub fn template(&self, name: Name) -> Option<&Rc<Template>> {
        self.catalog.templates.iter().find(|template| template.name == name)
    }

    pub fn new_slots(&self, prefix: &str, is_keyed: Option<bool>) -> Rc<Slots> {
        let (record, cells, witnesses, trimmed) = Default::default();
        let array = Name::numbered(&format!("{prefix}slots"), self.new_serial());
        Rc::new(Slots { is_keyed, array, record, cells, witnesses, trimmed })
    }

    pub fn instance(&self, template: &Rc<Template>, placement: Placement) -> Rc<Instance> {
        let Placement { owner, slots, prefix, arguments, parent } = placement;
        let (template, serial, position) =
            (Rc::clone(template), self.new_serial(), self.instances.borrow().len());
        let members = Default::default();
        let instance = Rc::new(Instance {
            template,
            owner,
            slots,
            prefix,
            serial,
            arguments,
            parent,
            position,
            members,
        });
        self.instances.borrow_mut().push(Rc::clone(&instance));
        instance
    }

    /// The first requirement of a template that an instance of it, or of its interface, does not meet.
    pub fn unmet(&self, template: &Template, instance: &Rc<Instance>) -> Outcome<Option<Requirement>> {
        for requirement in template.requirements {
            let Requirement(span, test) = requirement.view();
            if !self.static_frame(instance, span).decide(test)? {
                return Ok(Some(requirement));
            }
        }
        Ok(None)
    }

    /// An instance of a template; or, of an interface, of the first template that applies.
    pub fn choose(&self, wanted: &Rc<Template>, placement: Placement) -> Outcome<Rc<Instance>> {
        let general = self.instance(wanted, placement.clone());
        if !wanted.is_interface || self.oracle.is_some() {
            return Ok(general);
        }
        for template in &self.catalog.templates {
            let implements = template.interface.as_ref().is_some_and(|own| own.name == wanted.name);
            if implements && self.unmet(template, &general)?.is_none() {
                return Ok(self.instance(template, placement));
            }
        }
        fault(wanted.span, format!("no template of `{}` applies", wanted.name))
    }

    /// The container that a template is for these arguments. It is made once.
    pub fn container(&self, wanted: &Rc<Template>, arguments: Vec<(Name, Expr)>) -> Outcome<Rc<Instance>> {
        let identity = (wanted.name, arguments.iter().map(|(_, value)| *value).collect_vec());
        if let Some(known) = self.shared.borrow().get(&identity) {
            return Ok(Rc::clone(known));
        }
        let subject = arguments.iter().find_map(|(_, value)| as_type(*value));
        let subject = subject.map(|ty| title(ty, &self.aliases)).unwrap_or_default();
        let mut placement =
            Placement { owner: object_type(), slots: None, prefix: String::new(), arguments, parent: None };
        let template = Rc::clone(&self.choose(wanted, placement.clone())?.template);

        // One that would have the name of another is called by the flags in which they differ.
        let mut text = format!("{subject}{}", template.name);
        let has_name = |other: &&Rc<Instance>| matches!(other.owner.view(), ContainerType(name) if name.as_str() == text);
        if let Some(other) = self.shared.borrow().values().find(has_name) {
            let flags = placement.arguments.iter().zip(&other.arguments).filter_map(|(own, other)| match own
                .1
                .view()
            {
                Bool(is_set) if own != other => {
                    Some(format!("{}{}", if is_set { "" } else { "un" }, own.0.as_str().to_snake_case()))
                }
                _ => None,
            });
            text = flags.chain([text.to_snake_case()]).join("_").to_upper_camel_case();
        }
        placement.owner = container_type(Name::numbered(&text, self.new_serial()));
        let instance = self.instance(&template, placement);
        self.lay_out(&instance)?;
        self.add_container(instance.owner, template.doc);
        self.shared.borrow_mut().insert(identity, Rc::clone(&instance));
        Ok(instance)
    }

    /// Declares a container, once those that it holds have been.
    pub fn add_container(&self, ty: Type, doc: Text) {
        self.containers.borrow_mut().push((ty, doc));
    }

    /// Makes an instance's cells, and the instances that it holds.
    pub fn lay_out(&self, instance: &Rc<Instance>) -> Outcome<()> {
        let inherited = instance.template.interface.as_ref().map(|it| it.definitions()).transpose()?;
        for definition in
            instance.template.definitions()?.all.iter().chain(inherited.iter().flat_map(|it| &it.all))
        {
            let syntax::Definition(name, _, span, _, meaning) = definition.view();
            if let syntax::CellField(_) | syntax::Nested(..) = meaning.view() {
                self.static_frame(instance, span).member(name)?;
            }
        }
        Ok(())
    }

    /// Likewise, for one of a table's columns.
    pub fn lay_out_column(&self, column: &Rc<Instance>, is_trimmed: bool) -> Outcome<()> {
        let Some(slots) = &column.slots else { return Ok(()) };
        let first = slots.cells.borrow().len();
        self.lay_out(column)?;
        slots.witnesses.borrow_mut().extend(slots.cells.borrow().get(first));
        slots.trimmed.borrow_mut().extend(is_trimmed.then_some(column.position));
        Ok(())
    }

    /// Makes the record of some slots, once they have all their cells. Its widest fields are first, so that none is padded.
    pub fn seal(&self, slots: &Slots, title: &str) {
        let cells = slots.cells.borrow();
        let is_narrow =
            |(_, ty): &&(Name, Type)| matches!(ty.view(), IntType | FloatType | BoolType | EnumType(_));
        let record =
            record_type(cells.iter().sorted_by_key(is_narrow).map(|&(name, ty)| field_type(name, ty)));
        self.stock
            .name_type(*slots.record.get_or_init(|| record), Name::numbered(title, slots.array.serial()));
    }
}

impl Frame<'_> {
    /// What `uses`, `part` or `column` defines.
    pub(super) fn nested(
        &self,
        name: Name,
        nesting: Nesting,
        wanted: Name,
        given: List<Named>,
    ) -> Outcome<Member> {
        let (cx, own) = (self.cx, &self.instance);
        let Some(template) = cx.template(wanted) else {
            return self.fail(format!("there is no template called `{wanted}`"));
        };
        let mut arguments = Vec::new();
        for Named(parameter, value) in given.iter().map(Named::view) {
            let Some(kind) = template.parameter(parameter) else {
                return self.fail(format!("`{wanted}` has no parameter `{parameter}`"));
            };
            arguments.push((parameter, self.argument(parameter, kind, self.term(value)?)?));
        }
        let is_shared = nesting == Nesting::Uses && cx.oracle.is_none();
        let mut all = Vec::new();
        for Parameter(parameter, kind) in template.parameters.iter().map(Parameter::view) {
            match arguments.iter().find(|(given, _)| *given == parameter) {
                Some(given) => all.push(*given),
                // A check branches on an argument only once it matters.
                None if !is_shared && own.template.parameter(parameter) == Some(kind) => {}
                None => all
                    .push((parameter, self.argument(parameter, kind, self.term(syntax::word(parameter))?)?)),
            }
        }
        let field = (nesting == Nesting::Uses).then(|| own.name(name.as_str()));
        if is_shared {
            return Ok(Member::Nested(cx.container(template, all)?, field));
        }
        let prefix =
            if nesting == Nesting::Column { format!("{}{name}_", own.prefix) } else { own.prefix.clone() };
        let slots = match nesting {
            Nesting::Uses => None,
            Nesting::Part => own.slots.clone(),
            Nesting::Column => Some(cx.new_slots(&prefix, Some(true))),
        };
        let placement =
            Placement { owner: own.owner, slots, prefix, arguments: all, parent: Some(own.position) };
        let instance = cx.choose(template, placement)?;
        if cx.oracle.is_none() {
            cx.lay_out(&instance)?;
            if let (Nesting::Column, Some(slots)) = (nesting, &instance.slots) {
                cx.seal(slots, &format!("{}Slot", name.as_str().to_upper_camel_case()));
            }
        }
        Ok(Member::Nested(instance, field))
    }

    fn argument(&self, name: Name, kind: ParameterKind, value: Expr) -> Outcome<Expr> {
        match kind {
            ParameterKind::Flag => self.settle(value).map(bool),
            ParameterKind::Number => self.fit(value, int_type()),
            ParameterKind::Type if as_type(value).is_some_and(|ty| !is_unit_type(ty)) => Ok(value),
            ParameterKind::Type => self.fail(format!("`{name}` must be a type other than `()`")),
        }
    }
}

impl Instance {
    /// The program's name for one of its members.
    pub(super) fn name(&self, text: &str) -> Name {
        match self.prefix.is_empty() {
            true => Name::numbered(text, self.serial),
            false => Name::numbered(&[&self.prefix, text].concat(), self.serial),
        }
    }
}
