//! The class's own types: each container, after the records that it holds.

use passmill_framework::Name;
use passmill_ir::container_of;
use passmill_ir::low::*;
use rustc_hash::FxHashMap;

use super::{ranges, records};
use crate::emitter::{Emitter, Members, Role};

pub fn internal_types(e: &mut Emitter) {
    let program = e.program;
    let items = || program.items.iter().enumerate();
    let ends: FxHashMap<Name, usize> =
        items().filter_map(|(at, item)| Some((container_of(item)?, at))).collect();
    let public = program.exposed_members();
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
    for (name, doc) in program.containers() {
        if program.lazy(name).is_none() {
            records_before(e, ends.get(&name).copied().unwrap_or(0));
            container(e, name, doc, &public);
        }
    }
    records_before(e, usize::MAX);
    for (name, doc) in program.containers() {
        program.lazy(name).into_iter().for_each(|lazy| ranges::cursor(e, lazy, doc));
    }
}

fn container(e: &mut Emitter, name: Name, doc: &str, public: &Members) {
    e.page.gap();
    e.comment(doc);
    e.line(format_args!("class {} {{", e.program.name(Role::Type, name)));
    for (label, is_public) in [("public:", true), ("private:", false)] {
        let program = e.program;
        let is_chosen =
            |role, member| public.contains(&(Some(name), program.name(role, member))) == is_public;
        let members = e.aside(|e| {
            e.nested(|e| {
                e.container_fields_where(name, |member| is_chosen(Role::State, member), records::field);
                e.functions(|function| {
                    function.container == Some(name) && is_chosen(Role::Helper, function.name)
                });
            })
        });
        if !members.is_empty() {
            if !is_public {
                e.page.gap();
            }
            e.line(label);
            e.page.verbatim(&members);
        }
    }
    e.line("};");
}
