//! The environment that a traversal threads through declared binders.

use std::cell::RefCell;

use crate::{Field, Form, Kind, Lang, Language, Name, Namespace, Node, Raw, Sort};

/// What the names in scope stand for.
pub struct Env<T> {
    scopes: RefCell<Scopes<T>>,
}

const BUCKETS: usize = 128;
const NONE: u32 = u32::MAX;

/// A stack of bindings, chained by bucket, so that leaving a scope is a pop.
struct Scopes<T> {
    bindings: Vec<Binding<T>>,
    /// Empty until a name is bound, which in most traversals is never.
    innermost: Vec<u32>,
}

struct Binding<T> {
    name: Name,
    value: T,
    /// The binding before this in its bucket.
    outer: u32,
}

#[inline]
fn bucket(name: Name) -> usize {
    (name.encode().wrapping_mul(0x9e37_79b1) >> (u32::BITS - BUCKETS.ilog2())) as usize
}

impl<T> Scopes<T> {
    #[cold]
    fn with_room() -> Self {
        Scopes { bindings: Vec::with_capacity(16), innermost: vec![NONE; BUCKETS] }
    }

    #[inline]
    fn find(&self, name: Name) -> Option<&T> {
        let mut binding = self.bindings.get(*self.innermost.get(bucket(name))? as usize)?;
        while binding.name != name {
            binding = self.bindings.get(binding.outer as usize)?;
        }
        Some(&binding.value)
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Some(Binding { name, outer, .. }) = self.bindings.pop() {
            self.innermost[bucket(name)] = outer;
        }
    }
}

impl<T> Default for Env<T> {
    #[inline]
    fn default() -> Self {
        Env { scopes: RefCell::new(Scopes { bindings: Vec::new(), innermost: Vec::new() }) }
    }
}

impl<T> Env<T> {
    /// The value of the innermost binding of a name.
    #[inline]
    pub fn get(&self, name: Name) -> Option<T>
    where
        T: Clone,
    {
        self.scopes.borrow().find(name).cloned()
    }

    /// Whether the name is bound between the traversal's start and here.
    #[inline]
    pub fn binds(&self, name: Name) -> bool {
        self.scopes.borrow().find(name).is_some()
    }

    /// Runs `inside` with one more binding. A `before` case uses it to enter a scope of its own form.
    pub fn with<R>(&self, name: Name, value: T, inside: impl FnOnce() -> R) -> R {
        self.scope(|| {
            self.push(name, value);
            inside()
        })
    }

    #[inline]
    pub(crate) fn push(&self, name: Name, value: T) {
        let scopes = &mut *self.scopes.borrow_mut();
        if scopes.innermost.is_empty() {
            *scopes = Scopes::with_room();
        }
        let outer = std::mem::replace(&mut scopes.innermost[bucket(name)], scopes.bindings.len() as u32);
        scopes.bindings.push(Binding { name, value, outer });
    }

    /// Runs `inside`, then undoes what it pushed.
    #[inline(always)]
    pub(crate) fn scope<R>(&self, inside: impl FnOnce() -> R) -> R {
        let depth = self.scopes.borrow().bindings.len();
        let result = inside();
        self.leave(Some(depth));
        result
    }

    /// Runs `inside` with more bindings, each in the environment of its namespace.
    #[inline(always)]
    pub(crate) fn with_all<R>(
        envs: &[Env<T>; 2],
        bindings: impl Iterator<Item = (Namespace, Name, T)>,
        inside: impl FnOnce() -> R,
    ) -> R {
        envs[0].scope(|| {
            envs[1].scope(|| {
                bindings.for_each(|(namespace, name, value)| envs[namespace as usize].push(name, value));
                inside()
            })
        })
    }

    /// Runs `visit` on field `at` of a node of `L`, with the names that the field sees.
    #[inline(always)]
    pub(crate) fn at_field<L: Lang, R>(
        &self,
        scoping: Option<(&impl Fn(Name, Binder) -> T, &Form)>,
        field: (Raw, &[u32], usize),
        visit: impl FnOnce() -> R,
    ) -> R {
        let outer = self.enter_field::<L>(scoping, field);
        let result = visit();
        self.leave(outer);
        result
    }

    /// Binds the names that the field sees, if there are any, and gives the number of bindings before.
    #[inline(always)]
    pub(super) fn enter_field<L: Lang>(
        &self,
        scoping: Option<(&impl Fn(Name, Binder) -> T, &Form)>,
        (raw, words, at): (Raw, &[u32], usize),
    ) -> Option<usize> {
        let (bind, form) = scoping.filter(|(_, form)| form.scoped >> (at % 8) & 1 == 1)?;
        let outer = self.scopes.borrow().bindings.len();
        let declares_one_name = form.binds.is_power_of_two() && form.binds & form.children == 0;
        if declares_one_name {
            let name = Name::decode(words[form.binds.trailing_zeros() as usize]);
            self.push(name, bind(name, Binder(raw)));
        } else {
            push_declared(self, L::LANGUAGE, raw, bind);
        }
        Some(outer)
    }

    #[inline(always)]
    pub(super) fn leave(&self, outer: Option<usize>) {
        let Some(outer) = outer else { return };
        let scopes = &mut *self.scopes.borrow_mut();
        while scopes.bindings.len() > outer {
            scopes.pop();
        }
    }
}

/// If an environment is threaded, the hook that binds names, and the node's form.
#[inline(always)]
pub(crate) fn scoping<'a, L: Lang, Bind>(
    bind: Option<&'a Bind>,
    node: &Node,
) -> Option<(&'a Bind, &'a Form)> {
    Some((bind?, L::LANGUAGE.form(node)?))
}

/// The node that declares a name.
#[derive(Clone, Copy)]
pub struct Binder(pub(crate) Raw);

impl Binder {
    /// That node, if it is of the sort `S`.
    pub fn get<S: Sort>(self) -> Option<S> {
        let language = <S::Lang as Lang>::LANGUAGE;
        matches!(S::KIND, Kind::Sort(sort) if language.is_of_sort(self.0, sort)).then(|| S::from_raw(self.0))
    }

    /// That node, without its type.
    pub fn raw(self) -> Raw {
        self.0
    }
}

/// Binds the variables that a node declares for its scope.
#[inline(never)]
fn push_declared<T>(env: &Env<T>, language: &Language, raw: Raw, bind: &impl Fn(Name, Binder) -> T) {
    language.each_declared(raw, |namespace, name, binder| {
        if namespace == Namespace::Variables {
            env.push(name, bind(name, binder));
        }
    });
}
