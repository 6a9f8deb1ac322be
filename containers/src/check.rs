//! Checks a template in every branch, whatever its arguments and the target.
//!
//! Each definition is specialized with types that are opaque. Whenever it asks something new, such as a flag or
//! whether a type is `Int`, the answer is no, and it is specialized again later with yes. The templates that it holds
//! by their interfaces stand for any that implement those.

use std::rc::Rc;

use itertools::Itertools;
use passmill_framework::{Diagnostic, Diagnostics, List, Store};
use passmill_ir::loops::*;
use passmill_ir::{BinOp, Capabilities, Effect};

use crate::library::{Catalog, Library};
use crate::specialize::{Frame, Instance, Member, Oracle, Placement, Specializer, Stance, as_type, unit};
use crate::template::syntax::{self, Definition, Requirement, RoutineKind};
use crate::template::{File, Outcome, Template};

impl Library {
    /// This library with one more template, which is checked. Where its requirements hold, it is chosen before the others.
    pub fn with(self, file: File) -> Result<Library, Diagnostics> {
        let library = Library { added: [self.added, &[file]].concat().leak() };
        library.check_where(|position, _| position == 0).map(|()| library)
    }

    /// Checks each template whose name passes a test. The built-in ones are not checked as they are used.
    pub fn check(self, is_wanted: impl Fn(&str) -> bool) -> Result<(), Diagnostics> {
        self.check_where(|_, template| is_wanted(template.name.as_str()))
    }

    fn check_where(self, is_wanted: impl Fn(usize, &Template) -> bool) -> Outcome<()> {
        Store::default().enter(|| {
            let catalog = self.catalog()?;
            let wanted = catalog
                .templates
                .iter()
                .enumerate()
                .filter(|(position, template)| is_wanted(*position, template));
            let errors = wanted.flat_map(|(_, template)| check_template(&catalog, template)).collect_vec();
            if errors.is_empty() { Ok(()) } else { Err(errors) }
        })
    }
}

/// Errors in templates, each as `file:line: message`.
pub fn describe(errors: &[Diagnostic]) -> String {
    let lines = errors.iter().flat_map(|error| {
        let places =
            error.labels.iter().enumerate().unique_by(|(_, label)| label.span).map(|(position, label)| {
                let (indent, text) = if position == 0 { ("", &error.message) } else { ("  ", &label.text) };
                format!("{indent}{}:{}: {text}\n", label.span.item, label.span.first)
            });
        places.chain(error.notes.iter().map(|note| format!("  {note}\n")))
    });
    lines.collect()
}

fn check_template(catalog: &Rc<Catalog>, template: &Rc<Template>) -> Diagnostics {
    let (own, declared) = match (
        template.definitions(),
        template.interface.as_deref().map(Template::definitions).transpose(),
    ) {
        (Ok(own), Ok(interface)) => (&own.all, interface.into_iter().flat_map(|interface| &interface.all)),
        (Err(errors), _) | (_, Err(errors)) => return errors,
    };
    let each = |definition: &Definition, check: fn(&Frame, Definition) -> Outcome<()>| {
        let Definition(_, _, span, condition, _) = definition.view();
        explore(catalog, template, &|cx, instance| {
            let frame = cx.static_frame(instance, span);
            if frame.decide(condition)? { check(&frame, *definition) } else { Ok(()) }
        })
    };
    let heading = explore(catalog, template, &|cx, instance| is_possible(cx, instance).map(drop));
    if let Err(errors) = heading {
        return errors;
    }
    let outcomes = own
        .iter()
        .map(|own| each(own, check_definition))
        .chain(declared.map(|declared| each(declared, check_conformance)));
    outcomes
        .filter_map(Result::err)
        .flatten()
        .unique_by(|error| (error.message.clone(), error.labels.first().map(|label| label.span)))
        .collect()
}

fn is_possible(cx: &Specializer, instance: &Rc<Instance>) -> Outcome<bool> {
    let template = &instance.template;
    let general = template.interface.as_deref().map(|interface| cx.unmet(interface, instance)).transpose()?;
    Ok(general.flatten().is_none() && cx.unmet(template, instance)?.is_none())
}

/// Runs a check for every set of answers to what it asks, up to the first error.
fn explore(
    catalog: &Rc<Catalog>,
    template: &Rc<Template>,
    check: &dyn Fn(&Specializer, &Rc<Instance>) -> Outcome<()>,
) -> Outcome<()> {
    // The requirements would multiply the branches, so they are looked at only where there is an error without them.
    let mut pending = vec![(Vec::new(), false)];
    while let Some((given, heeds_requirements)) = pending.pop() {
        let mut cx = Specializer::new(Rc::clone(catalog), Capabilities::COLLECTED, List::from([]));
        let known = given.len();
        cx.oracle = Some(Oracle { answers: given.into() });
        let is_table = template.interface.as_ref().unwrap_or(template).name.as_str() == "Table";
        let slots = Some(cx.new_slots("", is_table.then_some(true)));
        let owner = container_type(template.name);
        let instance = cx.instance(
            template,
            Placement { owner, slots, prefix: String::new(), arguments: Vec::new(), parent: None },
        );
        let outcome =
            if heeds_requirements && !is_possible(&cx, &instance)? { Ok(()) } else { check(&cx, &instance) };

        let answers = cx.oracle.take().unwrap_or_default().answers.into_inner();
        for position in known..answers.len() {
            pending
                .push(([&answers[..position], &[(answers[position].0, true)]].concat(), heeds_requirements));
        }
        match outcome {
            Err(errors) if heeds_requirements => {
                return Err(errors.into_iter().map(|error| in_branch(error, &answers)).collect());
            }
            Err(_) => pending.push((answers, true)),
            Ok(()) => {}
        }
    }
    Ok(())
}

fn in_branch(error: Diagnostic, answers: &[(Expr, bool)]) -> Diagnostic {
    let spelled = |value: Expr| match as_type(value).map(|ty| (ty, ty.view())) {
        Some((_, NativeType(name))) => name.to_string(),
        Some((ty, _)) => passmill_framework::print(ty).replace("Type", ""),
        None => passmill_framework::print(value),
    };
    let holding = answers.iter().filter(|(_, answer)| *answer).map(|(question, _)| match question.view() {
        Var(name, _) => name.to_string(),
        Invoke(name, of, _) => format!("{name}({})", of.iter().map(spelled).join(", ")),
        Binary(BinOp::Eq, left, right) => format!("{} == {}", spelled(left), spelled(right)),
        _ => spelled(*question),
    });
    match holding.format(" && ").to_string() {
        branch if branch.is_empty() => error,
        branch => error.note(format!("when {branch}")),
    }
}

fn check_definition(frame: &Frame, definition: Definition) -> Outcome<()> {
    let cx = frame.cx;
    match frame.define(definition, 0)? {
        Member::Nested(inner, _) => {
            for template in inner.template.interface.iter().chain([&inner.template]) {
                if let Some(Requirement(span, _)) = cx.unmet(template, &inner)?.map(Requirement::view) {
                    let error = Diagnostic::new(format!("a requirement of `{}` may not hold", template.name));
                    return Err(vec![error.at(frame.span.get(), "").at(span, "it is this one")]);
                }
            }
            Ok(())
        }
        Member::Callable(routine) => {
            let signature = cx.signature(&frame.instance, &routine)?;
            match (routine.effect(), routine.body.view()) {
                (_, syntax::Required) => Ok(()),
                (Some(_), _) => cx.function(&frame.instance, &routine).map(drop),
                // A macro with a parameter of any type is checked where it is used.
                _ if signature.parameters.iter().any(|(_, ty)| ty.is_none()) => Ok(()),
                _ => {
                    let user =
                        cx.frame(&frame.instance, var("self".into(), frame.instance.owner), Effect::Writes);
                    user.span.set(routine.span);
                    // Each argument is a field, since a macro may assign to it.
                    let any = |&(name, ty): &(_, Option<Type>)| {
                        ty.filter(|ty| *ty != tuple_type([]))
                            .map_or_else(unit, |ty| field_of(user.receiver, name, ty))
                    };
                    let arguments = signature.parameters.iter().map(any).collect_vec();
                    match routine.kind {
                        RoutineKind::Iterator => user
                            .iterate(&user.instance, user.receiver, &routine, &arguments, &|_| Ok(block([])))
                            .map(drop),
                        _ => user
                            .call(&user.instance, user.receiver, &routine, &arguments, Stance::Alone)
                            .map(drop),
                    }
                }
            }
        }
        _ => Ok(()),
    }
}

/// Uses a template's routine as its interface declares it.
fn check_conformance(frame: &Frame, declaration: Definition) -> Outcome<()> {
    let (cx, instance) = (frame.cx, &frame.instance);
    let Definition(name, _, span, _, meaning) = declaration.view();
    let syntax::Routine(kind, variables, results, body) = meaning.view() else { return Ok(()) };
    let is_its_own = instance.template.definitions()?.named.contains_key(&name);
    let types = variables
        .iter()
        .map(syntax::Variable::view)
        .map(|syntax::Variable(_, ty)| ty)
        .collect::<Option<Vec<_>>>();
    let Some(types) = types.filter(|_| is_its_own || body == syntax::required()) else { return Ok(()) };

    let effect = if kind == RoutineKind::Query { Effect::Reads } else { Effect::Writes };
    let user = cx.frame(instance, var("self".into(), instance.owner), effect);
    let own = user.routine(name.as_str())?;
    user.span.set(own.span);
    let any = |ty: Type| if ty == tuple_type([]) { unit() } else { var("argument".into(), ty) };
    let values = |types: Vec<syntax::Term>| {
        types.into_iter().map(|ty| frame.ty(ty).map(any)).collect::<Outcome<Vec<_>>>()
    };
    let (arguments, results) = (values(types)?, values(results.to_vec())?);
    let agree = |found: &[Expr]| match found
        .iter()
        .copied()
        .map(passmill_ir::type_of)
        .eq(results.iter().copied().map(passmill_ir::type_of))
    {
        true => Ok(block([])),
        false => user.fail(format!("`{name}` does not give what its interface says")),
    };
    let used = match kind {
        RoutineKind::Iterator => user.each(name.as_str(), &arguments, &agree),
        _ => user.invoke(name.as_str(), &arguments, Stance::Alone).and_then(|code| match kind {
            RoutineKind::Macro => Ok(block([])),
            _ if results.is_empty() => user.statement(code),
            _ => agree(&[user.value_of(code)?]),
        }),
    };
    used.map(drop).map_err(|errors| {
        errors.into_iter().map(|error| error.at(span, "the interface declares it here")).collect()
    })
}
