//! Chooses the target's name for each declared thing. The API's names have first choice, and among them
//! those that the target takes as they are written.

use std::borrow::Cow;
use std::sync::Arc;

use heck::{ToSnakeCase, ToUpperCamelCase};
use itertools::Itertools;
use passmill_framework::emit::{Names, respelled, words};
use passmill_framework::{List, Name, Text};
use passmill_ir::low::*;
use passmill_ir::{Cursor, container_of};

use super::declarations::parts;
use super::{Declarations, Role, Target, lazy};

impl Declarations {
    pub(super) fn choose_names(&mut self, target: &dyn Target, wanted: &[(Role, Name)], natives: &[Text]) {
        let of_role = |chosen| wanted.iter().copied().filter(move |&(role, _)| role == chosen).collect_vec();
        let mut fields = own_namespace(target, Role::Field).unwrap_or_else(|| self.globals.clone());
        let mut methods = own_namespace(target, Role::Method);
        let mut before_runtime = self.globals.clone();

        self.globals.reserve(self.runtime.names());
        self.claim(target, wanted, &[Role::Class]);
        for key in of_role(Role::Class) {
            self.class = fields.claim(&self.names[&key]);
            before_runtime.claim(&self.names[&key]);
        }
        let method_names =
            claim_all(target, methods.as_mut().unwrap_or(&mut before_runtime), &of_role(Role::Method));
        if methods.is_none() {
            method_names.iter().for_each(|name| self.globals.take(name));
        }
        // Foreign text must still see what it names.
        self.globals.reserve(natives.iter().flat_map(|text| words(text.as_str())));
        self.name_types(target, of_role(Role::Type));
        self.types_and_cases = self.names.values().chain(self.cases.values()).cloned().collect();
        for name in &method_names {
            self.globals.take(name);
            // An unused variable gets an underscore, and must not then hide a method.
            name.strip_prefix('_').into_iter().for_each(|variable| self.globals.take(variable));
        }
        self.globals.reserve(self.externs.values().flat_map(|(params, text)| foreign_words(*params, text)));
        if target.methods_hide_runtime() {
            self.rename_runtime(&method_names);
        }
        self.names.extend(of_role(Role::Method).into_iter().zip(method_names));
        if let Some(mut state) = own_namespace(target, Role::State) {
            let keys = of_role(Role::State);
            state.reserve(self.externs.values().flat_map(|(params, text)| foreign_words(*params, text)));
            self.names.extend(keys.iter().copied().zip(claim_all(target, &mut state, &keys)));
        }
        self.claim(target, wanted, &[Role::State, Role::Helper, Role::Function]);

        of_role(Role::Type).iter().for_each(|key| fields.take(&self.names[key]));
        let keys = self.defined_types().flat_map(parts).map(|(name, _)| (Role::Field, name));
        let keys = keys.unique().collect_vec();
        self.names.extend(keys.iter().copied().zip(claim_all(target, &mut fields, &keys)));
    }

    pub(super) fn name_constants(&mut self, target: &dyn Target, constants: &[Expr]) {
        for &constant in constants {
            if let NamedConstant(name, _) = constant.view() {
                self.constants.insert(constant, self.globals.claim(&styled(target, Role::Constant, name)));
            }
        }
    }

    /// A container's members may hide the class's, which its methods never use.
    pub(super) fn name_members(&mut self, target: &dyn Target, natives: &[Text]) {
        let members = self.items.iter().filter_map(|item| match item.view() {
            ContainerField(name, container, ..) => Some((container, (Role::State, name))),
            Function(name, ..) => Some((container_of(item)?, (Role::Helper, name))),
            _ => None,
        });
        if target.qualifies_members() {
            for (container, (role, name)) in members {
                let owner = self.names[&(Role::Type, container)].to_snake_case();
                let wanted = target.name(role, &format!("{owner}_{}", spaceless(name)));
                self.names.insert((role, name), self.globals.claim(&wanted));
            }
            return;
        }
        let members = members.into_group_map();
        if members.is_empty() {
            return;
        }
        let syntax = target.syntax();
        let mut visible = Names::new(syntax.reserved.split_ascii_whitespace(), syntax.is_reserved);
        visible.reserve(self.runtime.names().chain(natives.iter().flat_map(|text| words(text.as_str()))));
        let is_visible = |role: &Role| matches!(role, Role::Class | Role::Type | Role::Function);
        let declared = self.names.iter().filter(|((role, _), _)| is_visible(role)).map(|(_, name)| name);
        declared
            .chain(self.cases.values())
            .chain(self.constants.values())
            .for_each(|name| visible.take(name));
        let visible = Arc::new(visible);
        for (container, members) in members {
            let mut scope = Names::within(&visible);
            for role in [Role::State, Role::Helper] {
                let mut own = own_namespace(target, Role::Helper).and_then(|_| own_namespace(target, role));
                for &(_, name) in members.iter().filter(|member| member.0 == role) {
                    let text =
                        own.as_mut().unwrap_or(&mut scope).claim(&target.member_name(role, &spaceless(name)));
                    self.names.insert((role, name), text);
                }
            }
            self.scopes.insert(container, scope);
        }
    }

    fn name_types(&mut self, target: &dyn Target, types: Vec<(Role, Name)>) {
        let (mut shared, mut shared_cases) = (types.clone(), Vec::new());
        for ty in Vec::from_iter(self.defined_types()) {
            let EnumType(cases) = ty.view() else { continue };
            let (keys, cases) =
                (cases.iter().map(|case| (Role::Case, case)), cases.iter().map(|case| (ty, case)));
            match own_namespace(target, Role::Case) {
                Some(mut own) => {
                    self.cases.extend(cases.zip(claim_all(target, &mut own, &keys.collect_vec())))
                }
                None => {
                    shared.extend(keys);
                    shared_cases.extend(cases);
                }
            }
        }
        let mut names = claim_all(target, &mut self.globals, &shared).into_iter();
        self.names.extend(types.into_iter().zip(names.by_ref()));
        self.cases.extend(shared_cases.into_iter().zip(names));
    }

    fn rename_runtime(&mut self, methods: &[String]) {
        let hidden = self.runtime.names().filter(|helper| methods.iter().any(|method| method == helper));
        self.renamed = hidden.map(|helper| (helper, self.globals.claim(helper))).collect();
        self.runtime.text = self.reworded(self.runtime.text);
    }

    /// A spelling, with the new name of each function of the runtime that gave way to a method.
    pub fn reworded<'a>(&self, spelling: &'a str) -> &'a str {
        if self.renamed.is_empty() || !self.renamed.keys().any(|name| spelling.contains(name)) {
            return spelling;
        }
        Text::new(&respelled(spelling, |word| self.renamed.get(word).map(String::as_str))).as_str()
    }

    fn claim(&mut self, target: &dyn Target, wanted: &[(Role, Name)], roles: &[Role]) {
        for &(role, name) in wanted.iter().filter(|(role, _)| roles.contains(role)) {
            self.names.entry((role, name)).or_insert_with(|| self.globals.claim(&styled(target, role, name)));
        }
    }
}

fn own_namespace(target: &dyn Target, role: Role) -> Option<Names> {
    Some(Names::new(target.own_namespace(role)?.split_ascii_whitespace(), target.syntax().is_reserved))
}

/// A name for each. The spec's go first to those that need no change, and then to those that need only the
/// target's style, so none that is renamed takes the name of another.
fn claim_all(target: &dyn Target, names: &mut Names, wanted: &[(Role, Name)]) -> Vec<String> {
    let rank = |name: Name, text: &str| match names.is_free(text) && name.serial() == 0 {
        true => u8::from(text != name.as_str()),
        false => 2,
    };
    let mut texts = wanted.iter().map(|&(role, name)| styled(target, role, name)).collect_vec();
    let mut order = (0..wanted.len()).map(|at| (rank(wanted[at].1, &texts[at]), at)).collect_vec();
    order.sort_unstable();
    let mut clashing = Vec::new();
    for (_, at) in order {
        if names.is_free(&texts[at]) { names.take(&texts[at]) } else { clashing.push(at) }
    }
    clashing.into_iter().for_each(|at| texts[at] = names.claim(&texts[at]));
    texts
}

/// A name in the target's style.
pub(super) fn styled(target: &dyn Target, role: Role, name: Name) -> String {
    let text = &*spaceless(name);
    match role {
        Role::Method if let Some(lazy) = lazy::wanted_name(target, name) => target.name(role, &lazy),
        Role::Type if name.serial() != 0 => target.name(role, &text.to_upper_camel_case()),
        Role::Method | Role::Field | Role::Type | Role::Case
            if is_underscored(text) && target.keeps_underscores(role, text) =>
        {
            text.to_owned()
        }
        _ => target.name(role, text),
    }
}

/// The compiler's own names may hold a space, so that they are no spec's.
fn spaceless(name: Name) -> Cow<'static, str> {
    match name.as_str() {
        text if !text.contains(' ') => text.into(),
        _ => Cursor::own_text(name).replace(' ', "_").into(),
    }
}

/// The name in snake case, which most are in already.
pub fn snake_case(name: &str) -> Cow<'_, str> {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    if name.split('_').all(is_word) { name.into() } else { name.to_snake_case().into() }
}

/// Whether underscores come before its first letter. Many targets have their own use for a `__name__`.
fn is_underscored(name: &str) -> bool {
    name.starts_with('_')
        && name.trim_start_matches('_').starts_with(|c: char| c.is_ascii_alphabetic())
        && !name.ends_with("__")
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
