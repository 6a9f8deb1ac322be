//! A walk that knows which variables and labels are in scope, and the check that rests on it.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use crate::store::grow;
use crate::{Env, Field, Form, FormSet, Kind, Language, Name, Namespace, Raw, Role};

/// What the walk comes upon.
pub(super) enum Event<'a> {
    /// A scope that declares these.
    Scope(&'a [(Namespace, Name)]),
    /// A form that refers to a name which is not in scope.
    Free(&'a Form, Role, Name),
}

pub(super) struct Scopes<'a, F> {
    language: &'a Language,
    forms: FormSet,
    /// By namespace.
    envs: &'a [Env<()>; 2],
    found: F,
}

impl<'a, B, F: FnMut(Event) -> ControlFlow<B>> Scopes<'a, F> {
    /// It skips the subtrees that hold none of `forms`.
    pub(super) fn new(language: &'a Language, forms: FormSet, envs: &'a [Env<()>; 2], found: F) -> Self {
        Scopes { language, forms, envs, found }
    }

    pub(super) fn field(
        &mut self,
        holder: Option<&Form>,
        (role, kind): (Role, &Kind),
        word: u32,
    ) -> ControlFlow<B> {
        let mut flow = ControlFlow::Continue(());
        kind.each_leaf(role, word, &mut |role, kind, word| match (kind, holder) {
            _ if flow.is_break() => {}
            (Kind::Sort(_), _) if Raw::from_word(word).may_hold(self.forms) => {
                flow = grow(|| self.node(Raw::from_word(word)))
            }
            (_, Some(form))
                if role.refers() && !self.envs[role.namespace() as usize].binds(Name::decode(word)) =>
            {
                flow = (self.found)(Event::Free(form, role, Name::decode(word)));
            }
            _ => {}
        });
        flow
    }

    fn node(&mut self, raw: Raw) -> ControlFlow<B> {
        let (node, mut declared) = (raw.node(), Vec::new());
        let form = self.language.form(&node).unwrap_or_else(|| self.language.refuse(node.tag()));
        if form.scoped != 0 {
            self.language.each_declared(raw, |namespace, name, _| declared.push((namespace, name)));
            (self.found)(Event::Scope(&declared))?;
        }
        (0..form.fields.len()).try_for_each(|at| {
            let seen = if form.scoped >> at & 1 == 1 { &declared[..] } else { &[] };
            let seen = seen.iter().map(|&(namespace, name)| (namespace, name, ()));
            Env::with_all(self.envs, seen, || {
                self.field(Some(form), (form.roles[at], &form.fields[at]), node.word(at))
            })
        })
    }
}

impl Language {
    /// Fails if a program reads or assigns a variable, or jumps to a label, that is not in scope, or if one
    /// scope declares a name twice. Every item sees the names that items mark `def`.
    pub fn check_scopes(&self, program: Raw) -> Result<(), String> {
        self.check_scopes_given(program, &[])
    }

    /// Likewise, with these names in scope everywhere.
    pub fn check_scopes_given(&self, program: Raw, given: &[(Namespace, Name)]) -> Result<(), String> {
        self.walk_scopes(program, |event| match event {
            Event::Free(_, role, name) if given.contains(&(role.namespace(), name)) => {
                ControlFlow::Continue(())
            }
            event => fault(event),
        })
    }

    /// The variables and labels that a program refers to where they are not in scope.
    pub fn unbound_names(&self, program: Raw) -> Vec<(Namespace, Name)> {
        let mut unbound = indexmap::IndexSet::new();
        let _ = self.walk_scopes(program, |event| {
            if let Event::Free(_, role, name) = event {
                unbound.insert((role.namespace(), name));
            }
            ControlFlow::Continue(())
        });
        unbound.into_iter().collect()
    }

    fn walk_scopes(
        &self,
        program: Raw,
        mut found: impl FnMut(Event) -> ControlFlow<String>,
    ) -> Result<(), String> {
        let (envs, mut declared) = (Default::default(), Vec::new());
        self.items(program)
            .for_each(|item| self.each_exported(item, |namespace, name, _| declared.push((namespace, name))));
        found(Event::Scope(&declared)).break_value().map_or(Ok(()), Err)?;
        let mut scopes =
            Scopes::new(self, self.variables.union(self.jumps).union(self.binders), &envs, found);
        Env::with_all(&envs, declared.iter().map(|&(namespace, name)| (namespace, name, ())), || {
            self.items(program).try_for_each(|item| {
                let flow = scopes.field(None, (Role::Plain, &Kind::Sort(self.item_sort())), item.word());
                flow.break_value().map_or(Ok(()), |why| Err(self.blame_item(item, why)))
            })
        })
    }
}

fn fault(event: Event) -> ControlFlow<String> {
    match event {
        Event::Scope([] | [_]) => ControlFlow::Continue(()),
        Event::Scope(declared) => {
            let mut seen = FxHashSet::default();
            match declared.iter().find(|declaration| !seen.insert(**declaration)) {
                Some((_, name)) => ControlFlow::Break(format!("`{name}` is declared twice in one scope")),
                None => ControlFlow::Continue(()),
            }
        }
        Event::Free(form, role, name) => {
            let verb = match role {
                Role::Set => "assigns",
                Role::Jump => "jumps to",
                _ => "reads",
            };
            ControlFlow::Break(format!("`{}` {verb} `{name}`, which is not in scope", form.name))
        }
    }
}
