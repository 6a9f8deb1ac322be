//! What a form's nodes are, as far as origins go.

use std::rc::Rc;

use crate::{Form, Kind, Language, Node};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// It only holds nodes.
    List,
    /// A type, or a form without fields. One node serves the whole program, so it has no origin.
    Shared,
    /// A name and its type. Passes keep such nodes in tables, so its origin counts only within its own item.
    Reference,
    /// A form of a sort that has variables, such as an expression.
    Value,
    /// A statement with a scope, which may hold all the rest of its function.
    Binding,
    /// Any other, such as a statement.
    Step,
}

impl Part {
    /// By tag.
    pub fn of_forms(language: &Language) -> Rc<[Part]> {
        let types = language.annotation_sorts();
        let is_type = |kind: &Kind| kind.sort().is_some_and(|sort| types.contains(&sort));
        let variables = Vec::from_iter(language.own_forms().filter(|form| form.is_variable));
        let is_value =
            |form: &Form| variables.iter().any(|variable| language.is_within(variable.sort, form.sort));
        let part = |form: &&Form| match form.fields {
            [] => Part::Shared,
            _ if types.contains(&form.sort) => Part::Shared,
            _ if !is_value(form) && form.scoped != 0 => Part::Binding,
            _ if !is_value(form) => Part::Step,
            [name, rest @ ..] if name.is_name() && rest.iter().all(is_type) => Part::Reference,
            _ => Part::Value,
        };
        language.forms.iter().map(part).collect()
    }

    pub fn of(parts: &[Part], node: &Node) -> Part {
        parts.get(usize::from(node.tag())).copied().unwrap_or(Part::List)
    }
}
