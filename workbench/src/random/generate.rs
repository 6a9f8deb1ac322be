//! Small random trees, whose sorts and scopes are right.

use fastrand::Rng;
use itertools::Itertools;
use passmill_framework::{Field, Form, Kind, Name, Raw, Role};

use super::Grammar;
use super::grammar::{arguments, is_name};
use super::sites::{Known, Scope};

const VARIABLES: [&str; 8] = ["x", "y", "z", "w", "a", "b", "c", "d"];
const LENGTHS: [usize; 10] = [0, 1, 1, 1, 2, 2, 2, 3, 3, 6];

pub(super) struct Generator<'a> {
    pub grammar: &'a Grammar,
    pub rng: Rng,
    /// The name to refer to, more often than not, wherever it fits.
    pub favourite: Option<Name>,
    /// How many definitions and labels have been named.
    named: usize,
}

impl<'a> Generator<'a> {
    pub fn new(grammar: &'a Grammar, seed: u64) -> Self {
        Generator { grammar, rng: Rng::with_seed(seed), favourite: None, named: 0 }
    }

    /// A position below `length`, by preference an early one. It is drawn alike on every machine.
    pub fn early(&mut self, length: usize) -> usize {
        self.below(length).min(self.below(length))
    }

    pub fn below(&mut self, length: usize) -> usize {
        self.rng.u32(..length.max(1) as u32) as usize
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).copied()
    }

    pub fn weighted<T: Copy>(&mut self, choices: &[(T, u32)]) -> Option<T> {
        let mut left = self.below(choices.iter().map(|(_, weight)| *weight as usize).sum());
        let is_reached =
            |(_, weight): &&(T, u32)| left.checked_sub(*weight as usize).map(|rest| left = rest).is_none();
        choices.iter().find(is_reached).map(|(choice, _)| *choice)
    }

    /// A node about that high, or as low as the sort allows.
    pub fn node(&mut self, sort: &str, height: usize, scope: &Scope) -> Option<u32> {
        // In many languages a function is no value.
        let takes_functions = self.below(8) == 0;
        let can_refer = |form: &Form| {
            let mut references =
                form.fields.iter().zip(form.roles).filter(|(kind, role)| is_name(kind) && role.refers());
            let is_called = arguments(form).is_some();
            let suits = |known: &Known| is_called || known.arity.is_none() || takes_functions;
            references.all(|(_, role)| candidates(*role, scope, is_called).iter().any(suits))
        };
        let forms = self.grammar.forms(sort).filter(|(form, _)| can_refer(form)).collect_vec();
        let most = forms.iter().map(|(_, height)| *height).min()?.max(height);
        // Constants fold away, so variables make the better tests.
        let weight =
            |form: &Form| self.grammar.weight(form).saturating_mul(if form.uses != 0 { 3 } else { 1 });
        let forms = forms.iter().filter(|(_, height)| *height <= most).map(|&(form, _)| (form, weight(form)));
        let form = self.weighted(&forms.collect_vec())?;
        self.of_form(form, height, scope)
    }

    pub fn of_form(&mut self, form: &Form, height: usize, scope: &Scope) -> Option<u32> {
        let (language, height) = (self.grammar.language, height.saturating_sub(1));
        let (mut words, mut inner, mut arity) = (vec![0; form.fields.len()], scope.to_vec(), None);
        // Names come first, since one may be a callee's, and the fields that see the binders come last.
        let order =
            (0..words.len()).sorted_by_key(|&at| (!is_name(&form.fields[at]), form.roles[at] == Role::In));
        for at in order {
            let (kind, role) = (&form.fields[at], form.roles[at]);
            words[at] = match (kind, arity) {
                _ if is_name(kind)
                    && at == 0
                    && matches!(role, Role::Plain | Role::DefLabel)
                    && self.grammar.is_only_item(form) =>
                {
                    self.new_name("f")
                }
                _ if is_name(kind) && (role.refers() || role == Role::Plain) => {
                    let known = self.reference(role, scope, arguments(form).is_some())?;
                    arity = known.arity;
                    known.name.encode()
                }
                (Kind::List(element), Some(length)) if arguments(form) == Some(at) => {
                    kind.with_words(&self.elements(element, role, length, height, scope)?).word()
                }
                _ if role == Role::In => self.field(kind, role, height, &inner.as_slice().into())?,
                _ => self.field(kind, role, height, scope)?,
            };
            kind.each_leaf(role, words[at], &mut |role, kind, word| match (role, kind) {
                (Role::Bind | Role::Rec, Kind::Sort(_)) => {
                    language.each_exported(Raw::from_word(word), |namespace, name, binder| {
                        inner.push(Known::declared(language, namespace, name, binder));
                    });
                }
                (Role::Bind | Role::BindLabel, _) => {
                    inner.push(Known {
                        namespace: Some(role.namespace()),
                        name: Name::decode(word),
                        arity: None,
                    });
                }
                _ => {}
            });
        }
        Some(form.with_words(&words).word())
    }

    pub fn field(&mut self, kind: &Kind, role: Role, height: usize, scope: &Scope) -> Option<u32> {
        let words = match kind {
            Kind::Sort(sort) => {
                let height = height - self.early(height);
                return self.node(sort, height, scope);
            }
            _ if is_name(kind) => return self.name(role, scope),
            Kind::Terminal(terminal) => {
                let words = self.grammar.literals(terminal);
                let at = if terminal.cases > 0 || words.len() <= 2 {
                    self.below(words.len())
                } else {
                    self.early(words.len())
                };
                return words.get(at).copied();
            }
            Kind::List(element) | Kind::Optional(element) => {
                let length = if let Kind::List(_) = kind { self.one_of(&LENGTHS)? } else { self.below(2) };
                let has_room = height > 0 || matches!(element, Kind::Terminal(_)) || role == Role::Bind;
                self.elements(element, role, if has_room { length } else { 0 }, height, scope)
                    .unwrap_or_default()
            }
            Kind::Tuple(parts) => {
                let part = |at: usize| self.field(&parts[at].1, kind.part(role, at).0, height, scope);
                (0..parts.len()).map(part).collect::<Option<_>>()?
            }
        };
        Some(kind.with_words(&words).word())
    }

    fn elements(
        &mut self,
        kind: &Kind,
        role: Role,
        length: usize,
        height: usize,
        scope: &Scope,
    ) -> Option<Vec<u32>> {
        if is_name(kind) && role == Role::Bind {
            let first = self.early(VARIABLES.len() + 1 - length);
            return Some(VARIABLES[first..][..length].iter().map(|name| Name::new(name).encode()).collect());
        }
        (0..length).map(|_| self.field(kind, role, height, scope)).collect()
    }

    fn name(&mut self, role: Role, scope: &Scope) -> Option<u32> {
        Some(match role {
            Role::Def => self.new_name("f"),
            Role::DefLabel | Role::BindLabel => self.new_name("l"),
            Role::Bind | Role::Rec => {
                let mut names =
                    candidates(Role::Set, scope, false).iter().map(|known| known.name).collect_vec();
                names.push(Name::new(VARIABLES[self.early(VARIABLES.len())]));
                // Shadowing is where passes go wrong.
                let at = if self.below(2) == 0 { self.early(names.len()) } else { names.len() - 1 };
                names[at].encode()
            }
            _ => self.reference(role, scope, false)?.name.encode(),
        })
    }

    fn new_name(&mut self, prefix: &str) -> u32 {
        self.named += 1;
        Name::new(&format!("{prefix}{}", self.named)).encode()
    }

    fn reference(&mut self, role: Role, scope: &Scope, is_called: bool) -> Option<Known> {
        let mut choices = candidates(role, scope, is_called);
        if !role.refers() && (choices.is_empty() || !is_called && self.below(4) == 0) {
            // It may be a field's name, or a tag.
            choices = VARIABLES[..2]
                .iter()
                .map(|name| Known { namespace: None, name: Name::new(name), arity: None })
                .collect();
        }
        let favourite = choices.iter().position(|known| Some(known.name) == self.favourite);
        let at = favourite.filter(|_| self.below(4) > 0).unwrap_or_else(|| self.early(choices.len()));
        let known = *choices.get(at)?;
        self.favourite.get_or_insert(known.name);
        Some(known)
    }
}

/// The names that a field can hold, innermost first. Calls take functions, and other forms take the rest if there are any.
pub(super) fn candidates(role: Role, scope: &[Known], is_called: bool) -> Vec<Known> {
    let namespace = role.refers().then(|| role.namespace());
    let visible =
        scope.iter().rev().filter(|known| known.namespace == namespace).unique_by(|known| known.name);
    let (fitting, others): (Vec<_>, _) = visible.partition(|known| known.arity.is_some() == is_called);
    if fitting.is_empty() && (is_called || role != Role::Set) { others } else { fitting }
}
