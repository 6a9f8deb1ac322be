//! The walks over a node's own fields that follow from their roles.

use crate::role::positions;
use crate::store::Words;
use crate::{Binder, Field, Form, Kind, Language, Name, Namespace, Raw, Role};

impl Kind {
    /// Calls `found` on each node and terminal in a field, through its lists, options and tuples.
    pub fn each_leaf(&self, role: Role, word: u32, found: &mut impl FnMut(Role, &Kind, u32)) {
        match self {
            Kind::Sort(_) | Kind::Terminal(_) => found(role, self, word),
            _ => {
                let holder = Raw::from_word(word).node();
                for at in 0..holder.len() {
                    let (role, kind) = self.part(role, at);
                    kind.each_leaf(role, holder.word(at), found);
                }
            }
        }
    }

    /// The field with each of those replaced by the word that `change` gives.
    pub fn map_leaves(&self, role: Role, word: u32, change: &mut impl FnMut(Role, &Kind, u32) -> u32) -> u32 {
        if let Kind::Sort(_) | Kind::Terminal(_) = self {
            return change(role, self, word);
        }
        let holder = Raw::from_word(word).node();
        let (mut words, mut changed): (Words, bool) = (holder.all_words(), false);
        for (at, word) in words.iter_mut().enumerate() {
            let (role, kind) = self.part(role, at);
            let new = kind.map_leaves(role, *word, change);
            changed |= std::mem::replace(word, new) != new;
        }
        if changed { holder.relist(&words).word() } else { word }
    }

    /// What a list, an option or a tuple holds at a position.
    #[inline]
    pub fn part(&self, role: Role, at: usize) -> (Role, &Kind) {
        match self {
            Kind::List(element) | Kind::Optional(element) => (role, element),
            Kind::Tuple(parts) => (role.of_part(parts[at].0), &parts[at].1),
            Kind::Sort(_) | Kind::Terminal(_) => (role, self),
        }
    }
}

impl Form {
    /// Calls `found` on each variable and label that a node's own fields refer to, with `Use`, `Set` or `Jump`.
    #[inline]
    pub fn each_reference(&self, words: &[u32], mut found: impl FnMut(Role, Name)) {
        for at in positions(self.uses | self.jumps) {
            self.fields[at].each_leaf(self.roles[at], words[at], &mut |role, _, word| {
                if role.refers() {
                    found(role, Name::decode(word));
                }
            });
        }
    }

    /// The fields that declare names for the form's own scope, or (`is_held`) for the form that holds it
    /// in a declaring field. With them, whether those are its `def` fields.
    #[inline]
    pub(crate) fn declaring(&self, is_held: bool) -> (u8, bool) {
        match is_held && (self.defines | self.scoped) != 0 {
            true => (self.defines, true),
            false => (self.binds | self.labels, false),
        }
    }
}

impl Language {
    /// Calls `found` on each name that a node's `in` and `rec` fields see, with the node that declares it.
    pub fn each_declared(&self, node: Raw, mut found: impl FnMut(Namespace, Name, Binder)) {
        self.declared(node, false, &mut found);
    }

    /// Calls `found` on each name that a node declares when it is in a field marked `bind`, `def` or
    /// `rec`, or is an item of a program.
    pub fn each_exported(&self, node: Raw, mut found: impl FnMut(Namespace, Name, Binder)) {
        self.declared(node, true, &mut found);
    }

    fn declared<F: FnMut(Namespace, Name, Binder)>(&self, raw: Raw, is_held: bool, found: &mut F) {
        let node = raw.node();
        let Some(form) = self.form(&node) else { return };
        let (fields, is_outward) = form.declaring(is_held);
        for at in positions(fields) {
            form.fields[at].each_leaf(form.roles[at], node.word(at), &mut |role, kind, word| match kind {
                _ if !role.declares(is_outward) => {}
                Kind::Sort(_) => self.declared(Raw::from_word(word), true, found),
                _ => found(role.namespace(), Name::decode(word), Binder(raw)),
            });
        }
    }
}
