//! The class's own types: each container, after the records that it holds.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::emit::Code;
use passmill_framework::{Name, collect};
use passmill_ir::container_of;
use passmill_ir::low::{self, *};
use rustc_hash::FxHashMap;

use super::templates::{self, Class, Member, Template};
use super::{ranges, records};
use crate::emitter::{Definition, Emitter, Members, Role, is_own_member};

/// All that the types depend on besides the declarations: the containers' methods, and which members are public.
pub fn depend_on(e: &Emitter) -> impl PartialEq + Send + use<> {
    let methods = e.written.iter().filter(|(function, _)| function.container.is_some());
    (methods.map(|(_, text)| Arc::clone(text)).collect_vec(), e.program.foreign_uses())
}

pub fn internal_types(e: &mut Emitter) {
    let program = e.program;
    let items = || program.items.iter().enumerate();
    let ends: FxHashMap<Name, usize> =
        items().filter_map(|(at, item)| Some((container_of(item)?, at))).collect();
    let mut written = 0;
    let mut records_before = |e: &mut Emitter, end: usize| {
        for (_, item) in items().take(end).skip(written) {
            if let Alias(alias, ty) = item.view()
                && !records::is_public(program, alias, ty)
            {
                records::define(e, alias, ty);
            }
        }
        written = written.max(end);
    };
    let containers = || program.containers().filter(|&(name, _)| program.lazy(name).is_none());
    let public = program.exposed_members();
    let methods = e.written.iter().cloned().into_group_map_by(|(function, _)| function.container);
    let class = |(name, doc): (Name, &'static str)| {
        let methods = methods.get(&Some(name)).into_iter().flatten();
        let methods = methods.map(|(function, text)| method(e, *function, text, &public)).collect_vec();
        let members = fields(e, name, &public).into_iter().chain(methods).collect();
        Class { name: program.name(Role::Type, name).to_owned(), doc: doc.lines().collect(), members }
    };
    let mut classes = containers().map(class).collect_vec();
    let templates = templates::extract(e, &mut classes);
    let users = templates.iter().flat_map(|it| it.users.iter().map(move |(at, given)| (*at, (it, given))));
    let bases: FxHashMap<_, _> = users.collect();
    for (at, ((name, _), class)) in containers().zip(&classes).enumerate() {
        records_before(e, ends.get(&name).copied().unwrap_or(0));
        match bases.get(&at) {
            Some(&(base, arguments)) => derived(e, class, base, arguments, base.users[0].0 == at),
            None => write(e, class, &format!("class {}", class.name), "private:"),
        }
    }
    records_before(e, usize::MAX);
    for (name, doc) in program.containers() {
        program.lazy(name).into_iter().for_each(|lazy| ranges::cursor(e, lazy, doc));
    }
}

fn fields<'a>(e: &mut Emitter<'a>, container: Name, public: &Members) -> Vec<Member<'a>> {
    let program = e.program;
    let depth = std::mem::take(&mut e.page.depth);
    let member = |field: Expr| {
        let FieldOf(_, own, _) = field.view() else { return None };
        let text = e.aside(|e| e.container_fields_where(container, |name| name == own, records::field));
        let name = program.name(Role::State, own);
        let is_public = public.contains(&(Some(container), name));
        Some(Member { name, part: own.serial(), is_field: true, is_public, text, uses: Vec::new() })
    };
    let members = program.fields_of(Some(container)).into_iter().filter_map(member).collect();
    e.page.depth = depth;
    members
}

fn method<'a>(e: &Emitter<'a>, function: Definition, text: &str, public: &Members) -> Member<'a> {
    let (program, name) = (e.program, e.program.name(Role::Helper, function.name));
    let used = collect!(function.body, low { FieldOf(..) | Invoke(..) if is_own_member(this) => this });
    let uses = used.into_iter().unique().filter_map(|used| Some(program.member(used)?.1)).collect();
    let is_public = public.contains(&(function.container, name));
    Member { name, part: function.name.serial(), is_field: false, is_public, text: text.to_owned(), uses }
}

/// A container that has some or all of its members from a template, which goes before its first user.
fn derived(e: &mut Emitter, class: &Class, base: &Template, arguments: &[String], is_first: bool) {
    let list = |words: &[String], prefix: &str| {
        Code::list(words.iter().map(|word| Code::atom(format!("{prefix}{word}"))))
    };
    let (name, parameters) = (&base.class.name, list(&base.parameters, "class "));
    let (heading, applied) = match arguments {
        [] => (format!("class {name}"), name.clone()),
        _ => (format!("template <{parameters}> class {name}"), format!("{name}<{}>", list(arguments, ""))),
    };
    if is_first {
        write(e, &base.class, &heading, "protected:");
    }
    if class.members.is_empty() {
        e.page.gap();
        e.comment(&class.doc.join("\n"));
        e.line(format_args!("using {} = {applied};", class.name));
    } else {
        write(e, class, &format!("class {} : public {applied}", class.name), "private:");
    }
}

fn write(e: &mut Emitter, class: &Class, heading: &str, hidden: &str) {
    e.page.gap();
    e.comment(&class.doc.join("\n"));
    e.line(format_args!("{heading} {{"));
    let mut is_first = true;
    for (label, is_public) in [("public:", true), (hidden, false)] {
        let mut last: Option<&Member> = None;
        for member in class.members.iter().filter(|member| member.is_public == is_public) {
            // Fields have no gaps between them, and nor do methods of one line.
            let is_short = |member: &Member| !member.is_field && member.text.lines().nth(1).is_none();
            let is_joined = last.is_some_and(|last| member.is_field || is_short(last) && is_short(member));
            if !is_first && !is_joined {
                e.page.gap();
            }
            if last.is_none() {
                e.line(label);
            }
            e.nested(|e| e.page.lines(&member.text));
            (last, is_first) = (Some(member), false);
        }
    }
    e.line("};");
}
