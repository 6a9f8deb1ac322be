//! The collector: one hook, a default, and a way to compose.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::env::scoping;
use crate::store::{Entry, on_new_stack};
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
        let root = Entry::of(node.raw());
        if !root.holds(&sought) {
            return default;
        }
        let (env, mut total) = (Env::default(), default);
        let step = |raw: Raw, tag: u16, words: &[u32]| match hook(raw, tag, words, &env) {
            Some(Found { value, stop }) => {
                value.map_or(ControlFlow::Continue(()), |value| compose(&mut total, value).flow())?;
                ControlFlow::Continue(stop)
            }
            None => ControlFlow::Continue(false),
        };
        let special = if bind.is_some() { forms.union(L::SCOPING_FORMS) } else { forms };
        let _ =
            Scan { env: &env, bind, forms, sought, special, step, language: PhantomData::<L> }.visit(root);
        total
    }
}

/// `step` says whether to stop at a node, or breaks to end the walk.
struct Scan<'a, L, T, Bind, Step> {
    env: &'a Env<T>,
    bind: Option<Bind>,
    forms: FormSet,
    sought: FormSet,
    /// The forms at which there is more to do than to go on.
    special: FormSet,
    step: Step,
    language: PhantomData<L>,
}

impl<L: Lang, T, Bind, Step> Scan<'_, L, T, Bind, Step>
where
    Bind: Fn(Name, Binder) -> T,
    Step: FnMut(Raw, u16, &[u32]) -> ControlFlow<(), bool>,
{
    /// It goes on to the last child without a call.
    fn visit(&mut self, mut entry: Entry) -> ControlFlow<()> {
        loop {
            let Some(node) = entry.open(&self.sought) else { return self.visit_large(entry) };
            let words = node.inline_words();
            if self.special.has_of::<L>(node.tag()) {
                if self.stops_at(entry.raw, &node, node.unpadded(&words))? {
                    return ControlFlow::Continue(());
                }
                if self.bind.is_some() && L::SCOPING_FORMS.has_of::<L>(node.tag()) {
                    return self.visit_fields(entry.raw, node, &{ words });
                }
            }
            let mut next = self.wanted(&node, 0);
            if let Some(child) = self.wanted(&node, 1)
                && let Some(earlier) = next.replace(child)
            {
                self.visit(earlier)?;
            }
            if let Some(child) = self.wanted(&node, 2)
                && let Some(earlier) = next.replace(child)
            {
                self.visit(earlier)?;
            }
            let Some(last) = next else { return ControlFlow::Continue(()) };
            entry = last;
        }
    }

    #[inline(always)]
    fn wanted(&self, node: &Node, at: usize) -> Option<Entry> {
        node.child(at).filter(|child| child.holds_of::<L>(&self.sought))
    }

    #[inline(never)]
    fn visit_large(&mut self, entry: Entry) -> ControlFlow<()> {
        if !entry.can_descend(&self.sought) {
            return on_new_stack(|| self.visit_large(entry));
        }
        let node = entry.node();
        let words = node.all_words();
        if self.stops_at(entry.raw, &node, &words)? {
            return ControlFlow::Continue(());
        }
        self.visit_fields(entry.raw, node, &words)
    }

    #[inline(never)]
    fn visit_fields(&mut self, raw: Raw, node: Node, words: &[u32]) -> ControlFlow<()> {
        let env = self.env;
        for at in node.child_fields() {
            let child = Entry::of(Raw::from_word(words[at]));
            if child.holds_of::<L>(&self.sought) {
                let outer =
                    env.enter_field::<L>(scoping::<L, _>(self.bind.as_ref(), &node), (raw, words, at));
                self.visit(child)?;
                env.leave(outer);
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn stops_at(&mut self, raw: Raw, node: &Node, words: &[u32]) -> ControlFlow<(), bool> {
        match self.forms.has_of::<L>(node.tag()) {
            true => (self.step)(raw, node.tag(), words),
            false => ControlFlow::Continue(false),
        }
    }
}
