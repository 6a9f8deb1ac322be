//! Chooses the target's name for each declared thing. Fields have a namespace of their own, and all else
//! shares one, where the API's names have first choice.

use heck::ToUpperCamelCase;
use passmill_framework::emit::words;
use passmill_framework::{List, Name, Text};
use passmill_ir::low::*;

use super::declarations::parts;
use super::{Declarations, Role, Target};

impl Declarations {
    pub(super) fn choose_names(&mut self, target: &dyn Target, wanted: &[(Role, Name)], natives: &[Text]) {
        let mut fields = self.globals.clone();
        self.globals.reserve(target.syntax().runtime.names());
        self.claim(target, wanted, &[Role::Class]);
        self.claim(target, wanted, &[Role::Method]);
        // Foreign text must still see what it names.
        self.globals.reserve(natives.iter().flat_map(|text| words(text.as_str())));
        self.claim(target, wanted, &[Role::Type]);
        for ty in self.defined_types() {
            let EnumType(cases) = ty.view() else { continue };
            for case in cases {
                self.cases.insert((ty, case), self.globals.claim(&styled(target, Role::Case, case)));
            }
        }
        self.globals.reserve(self.externs.values().flat_map(|(params, text)| foreign_words(*params, text)));
        self.claim(target, wanted, &[Role::State, Role::Helper, Role::Function]);

        for key @ (role, _) in wanted {
            match role {
                Role::Class => self.class = fields.claim(&self.names[key]),
                Role::Type => drop(fields.claim(&self.names[key])),
                _ => {}
            }
        }
        for (name, _) in self.defined_types().into_iter().flat_map(parts) {
            let claim = || fields.claim(&styled(target, Role::Field, name));
            self.names.entry((Role::Field, name)).or_insert_with(claim);
        }
    }

    fn claim(&mut self, target: &dyn Target, wanted: &[(Role, Name)], roles: &[Role]) {
        for &(role, name) in wanted.iter().filter(|(role, _)| roles.contains(role)) {
            self.names.insert((role, name), self.globals.claim(&styled(target, role, name)));
        }
    }
}

/// A name in the target's style.
pub(super) fn styled(target: &dyn Target, role: Role, name: Name) -> String {
    match role {
        Role::Type if name.serial() != 0 => target.name(role, &name.as_str().to_upper_camel_case()),
        _ => target.name(role, name.as_str()),
    }
}

/// The words of an extern's text, but for those that only name its parameters.
fn foreign_words(params: List<Param>, text: &'static str) -> impl Iterator<Item = &'static str> {
    let is_param =
        move |word: &str| params.iter().map(Param::view).any(|Param(name, _)| name.as_str() == word);
    text.split('{')
        .map(move |piece| {
            piece.split_once('}').filter(|(word, _)| is_param(word)).map_or(piece, |(_, rest)| rest)
        })
        .flat_map(words)
}
