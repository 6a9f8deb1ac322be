//! One point of a flow graph.

use std::marker::PhantomData;

use crate::{
    Binder, Field, Form, Kind, Lang, Language, Name, Namespace, Raw, Role, Sort, assigned_names, read_names,
};

/// An instruction, or the head of a block, in a list of the sort `B`.
#[derive(Clone, Copy)]
pub struct Step<B> {
    /// Its number. Steps count from 0, in the order that they are written.
    pub index: usize,
    pub(super) raw: Raw,
    /// Whether it declares a label, so that the nodes in its fields are steps of their own.
    pub(super) is_head: bool,
    pub(super) sort: PhantomData<fn() -> B>,
}

impl<B: Sort> Step<B> {
    pub(super) const LANGUAGE: &'static Language = <B::Lang as Lang>::LANGUAGE;

    /// Its node, if that is of the sort `S`. The head of a block gives the whole block.
    pub fn get<S: Sort<Lang = B::Lang>>(self) -> Option<S> {
        Self::LANGUAGE.is_of_sort(self.raw, S::KIND.sort()?).then(|| S::from_raw(self.raw))
    }

    /// The variables that it reads.
    pub fn reads(self) -> Vec<Name> {
        if self.is_head { Vec::new() } else { Vec::from_iter(read_names(self.as_branch())) }
    }

    /// The variables that it may assign, or declares. The head of a block assigns the block's parameters.
    pub fn assigns(self) -> Vec<Name> {
        let mut names = Vec::new();
        let mut declare = |space, name, _| names.extend((space == Namespace::Variables).then_some(name));
        if self.is_head {
            // The nodes in its other fields are steps, which declare their own names.
            let form = self.form();
            for (at, field) in form.fields.iter().enumerate() {
                field.each_leaf(form.roles[at], self.raw.node().word(at), &mut |role, kind, word| match (
                    role, kind,
                ) {
                    (Role::Bind, Kind::Sort(_)) => {
                        Self::LANGUAGE.each_exported(Raw::from_word(word), &mut declare)
                    }
                    (Role::Bind | Role::Def, Kind::Terminal(_)) => {
                        declare(Namespace::Variables, Name::decode(word), Binder(self.raw))
                    }
                    _ => {}
                });
            }
        } else {
            Self::LANGUAGE.each_exported(self.raw, declare);
            names.extend(assigned_names(self.as_branch()));
        }
        names
    }

    /// For the walks over names, which take the language from the type and the sort from the node.
    pub(super) fn as_branch(self) -> B {
        B::from_raw(self.raw)
    }

    pub(super) fn form(self) -> &'static Form {
        Self::LANGUAGE.form(&self.raw.node()).expect("a step is a node")
    }
}
