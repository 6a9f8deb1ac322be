//! The collector: one hook, a default, and a way to compose.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::env::scoping;
use crate::store::{Child, Nodes, descend};
use crate::{Binder, Branch, Env, FormSet, Lang, Name, Node, Raw};

/// Gathers a value from a tree of `L`. [`fold!`](crate::fold) fills it in from typed cases.
pub struct Collector<L, T, Bind, Hook> {
    bind: Option<Bind>,
    forms: FormSet,
    sought: FormSet,
    hook: Hook,
    marker: PhantomData<(L, T)>,
}

/// What a collector's hook says of a node.
pub struct Found<V> {
    /// What to compose into the total.
    pub value: Option<V>,
    /// Whether to skip the children.
    pub stop: bool,
}

/// What composing may return: nothing, or whether the answer is now known.
pub trait Flow {
    /// `Break` ends the walk.
    fn flow(self) -> ControlFlow<()>;
}

impl Flow for () {
    #[inline]
    fn flow(self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Flow for ControlFlow<()> {
    #[inline]
    fn flow(self) -> ControlFlow<()> {
        self
    }
}

impl<L: Lang, T, V, Bind, Hook> Collector<L, T, Bind, Hook>
where
    Bind: Fn(Name, Binder) -> T,
    Hook: FnMut(Raw, u16, &[u32], &Env<T>) -> Option<Found<V>>,
{
    /// A collector whose hook sees `forms`. With `bind`, it threads an environment.
    #[inline]
    pub fn new(bind: Option<Bind>, forms: FormSet, hook: Hook) -> Self {
        Collector { bind, forms, sought: forms, hook, marker: PhantomData }
    }

    /// Says that only these forms give values, so that a subtree without them is skipped.
    #[inline]
    pub fn seeking(self, sought: FormSet) -> Self {
        Collector { sought, ..self }
    }

    /// Composes into `default` the values under a node or list, parents first.
    #[inline]
    pub fn run<R, F: Flow>(
        self,
        node: impl Branch<Lang = L>,
        default: R,
        mut compose: impl FnMut(&mut R, V) -> F,
    ) -> R {
        let Collector { bind, forms, sought, mut hook, .. } = self;
        if !node.raw().may_hold(sought) {
            return default;
        }
        let (env, mut total) = (Env::default(), default);
        let mut step = |raw: Raw, tag: u16, words: &[u32]| match hook(raw, tag, words, &env) {
            Some(Found { value, stop }) => {
                value.map_or(ControlFlow::Continue(()), |value| compose(&mut total, value).flow())?;
                ControlFlow::Continue(stop)
            }
            None => ControlFlow::Continue(false),
        };
        let _ = Nodes::with(|nodes| {
            Scan { nodes, env: &env, bind, forms, sought, language: PhantomData::<L> }.visit(
                node.raw(),
                0,
                &mut step,
            )
        });
        total
    }
}

struct Scan<'a, L, T, Bind> {
    nodes: Nodes<'a>,
    env: &'a Env<T>,
    bind: Option<Bind>,
    forms: FormSet,
    sought: FormSet,
    language: PhantomData<L>,
}

impl<L: Lang, T, Bind: Fn(Name, Binder) -> T> Scan<'_, L, T, Bind> {
    /// `step` says whether to stop at this branch, or breaks to end the walk.
    fn visit(
        &self,
        raw: Raw,
        depth: u32,
        step: &mut impl FnMut(Raw, u16, &[u32]) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        let Some((node, wanted)) = self.nodes.open(raw, self.sought, depth) else {
            return descend(depth, move || self.visit_any(raw, depth, step));
        };
        self.visit_fields((raw, &node), &node.inline_words(), wanted, depth, step)
    }

    #[inline(never)]
    fn visit_any(
        &self,
        raw: Raw,
        depth: u32,
        step: &mut impl FnMut(Raw, u16, &[u32]) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        let node = self.nodes.get(raw);
        self.visit_fields((raw, &node), &node.all_words(), self.nodes.wanted(node, self.sought), depth, step)
    }

    #[inline(always)]
    fn visit_fields(
        &self,
        (raw, node): (Raw, &Node),
        words: &[u32],
        wanted: impl Iterator<Item = Child>,
        depth: u32,
        step: &mut impl FnMut(Raw, u16, &[u32]) -> ControlFlow<(), bool>,
    ) -> ControlFlow<()> {
        if self.forms.has(node.tag()) && step(raw, node.tag(), node.unpadded(words))? {
            return ControlFlow::Continue(());
        }
        let scoping = scoping::<L, _>(self.bind.as_ref(), node);
        for (at, child) in wanted {
            let step = &mut *step;
            let visit = move || self.visit(child, depth + 1, step);
            self.env.at_field::<L, _>(scoping, (raw, words, at), visit)?;
        }
        ControlFlow::Continue(())
    }
}
