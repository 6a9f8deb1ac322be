//! The transformer: a record of hooks, with identity defaults.

use std::cell::RefCell;
use std::marker::PhantomData;

use super::answer::{elements, in_place_of};
use super::env::scoping;
use crate::store::{Child, LIST, Nodes, Words, descend, grow};
use crate::{Binder, Branch, Env, FormSet, Has, In, Lang, Name, Node, Raw};

type NoBefore<From, To, T> = fn(Raw, u16, &[u32], &Env<T>, &Walk<'_, From, To>) -> Option<Raw>;
type NoAfter<T> = fn(Raw, u16, &[u32], &Env<T>) -> Option<Raw>;

/// Rewrites a tree of `From` as one of `To`. [`rewrite!`](crate::rewrite) fills it in from typed cases.
///
/// A hook has a node, its tag and its words, and may give a replacement. Subtrees that hold none of the
/// hooks' forms are shared with the result, unvisited.
pub struct Transformer<From, To, T, Bind, Before, After, const SPLICES: bool = false> {
    env: Env<T>,
    bind: Option<Bind>,
    before: (FormSet, Before),
    after: (FormSet, RefCell<After>),
    languages: PhantomData<(From, To)>,
}

/// Lets a `before` case go on into the children that it chooses.
pub struct Walk<'a, From, To> {
    visit: &'a dyn Fn(Raw) -> Raw,
    languages: PhantomData<(From, To)>,
}

impl<From, To> Walk<'_, From, To> {
    /// Rewrites a node or list of the source language.
    pub fn go<F: Branch<Lang = From>>(&self, node: F) -> In<To, F>
    where
        To: Has<F::Shape>,
    {
        Branch::from_raw((self.visit)(node.raw()))
    }
}

impl<From, To, T, Bind: Fn(Name, Binder) -> T>
    Transformer<From, To, T, Bind, NoBefore<From, To, T>, NoAfter<T>>
{
    /// The identity. With `bind`, it threads an environment.
    #[inline]
    pub fn new(bind: Option<Bind>) -> Self {
        Transformer {
            env: Env::default(),
            bind,
            before: (FormSet::EMPTY, |_, _, _, _, _| None),
            after: (FormSet::EMPTY, RefCell::new(|_, _, _, _| None)),
            languages: PhantomData,
        }
    }
}

impl<From: Lang, To: Lang, T, Bind, Before, After> Transformer<From, To, T, Bind, Before, After>
where
    Bind: Fn(Name, Binder) -> T,
    Before: Fn(Raw, u16, &[u32], &Env<T>, &Walk<'_, From, To>) -> Option<Raw>,
    After: FnMut(Raw, u16, &[u32], &Env<T>) -> Option<Raw>,
{
    /// Sets the hook that sees `forms` first. If it answers, the descent stops there.
    #[inline]
    pub fn before<Hook>(self, forms: FormSet, hook: Hook) -> Transformer<From, To, T, Bind, Hook, After>
    where
        Hook: Fn(Raw, u16, &[u32], &Env<T>, &Walk<'_, From, To>) -> Option<Raw>,
    {
        let Transformer { env, bind, after, languages, .. } = self;
        Transformer { env, bind, before: (forms, hook), after, languages }
    }

    /// Sets the hook that sees `forms` once their children are rewritten.
    #[inline]
    pub fn after<Hook>(self, forms: FormSet, hook: Hook) -> Transformer<From, To, T, Bind, Before, Hook>
    where
        Hook: FnMut(Raw, u16, &[u32], &Env<T>) -> Option<Raw>,
    {
        let Transformer { env, bind, before, languages, .. } = self;
        Transformer { env, bind, before, after: (forms, RefCell::new(hook)), languages }
    }

    /// Lets the hooks give a list for an element of a list, which takes in its elements.
    #[inline]
    pub fn splicing(self) -> Transformer<From, To, T, Bind, Before, After, true> {
        let Transformer { env, bind, before, after, languages } = self;
        Transformer { env, bind, before, after, languages }
    }
}

impl<From: Lang, To: Lang, T, Bind, Before, After, const SPLICES: bool>
    Transformer<From, To, T, Bind, Before, After, SPLICES>
where
    Bind: Fn(Name, Binder) -> T,
    Before: Fn(Raw, u16, &[u32], &Env<T>, &Walk<'_, From, To>) -> Option<Raw>,
    After: FnMut(Raw, u16, &[u32], &Env<T>) -> Option<Raw>,
{
    /// Rewrites a node or list.
    #[inline]
    pub fn run<F: Branch<Lang = From>>(&self, node: F) -> In<To, F>
    where
        To: Has<F::Shape>,
    {
        let root = node.raw();
        Branch::from_raw(match root.may_hold(self.forms()) {
            true => Nodes::with(|nodes| self.start(nodes, root, 0)),
            false => root,
        })
    }

    #[inline(always)]
    fn start(&self, nodes: Nodes<'_>, raw: Raw, depth: u32) -> Raw {
        let new = self.visit(nodes, raw, depth);
        if SPLICES { in_place_of(raw, new) } else { new }
    }

    fn visit(&self, nodes: Nodes<'_>, raw: Raw, depth: u32) -> Raw {
        let Some((node, wanted)) = nodes.open(raw, self.forms(), depth) else {
            return descend(depth, move || self.visit_any(nodes, raw, depth));
        };
        let mut words = node.inline_words();
        if let Some(outcome) = self.apply_hooks(nodes, (raw, &node), &mut words, wanted, depth) {
            outcome
        } else if let Some(form) = From::LANGUAGE.form(&node).filter(|form| form.smart.is_some()) {
            Self::rebuild(&nodes.get(raw), &words[..form.fields.len()])
        } else {
            nodes.like(&node, words)
        }
    }

    #[inline(never)]
    fn visit_any(&self, nodes: Nodes<'_>, raw: Raw, depth: u32) -> Raw {
        let node = nodes.get(raw);
        let mut words = node.all_words();
        let wanted = nodes.wanted(node, self.forms());
        self.apply_hooks(nodes, (raw, &node), &mut words, wanted, depth)
            .unwrap_or_else(|| Self::rebuild(&node, &words))
    }

    /// The children are in the target language by now, and so is the form unless its sort is gone.
    fn rebuild(old: &Node, words: &[u32]) -> Raw {
        let is_kept = From::LANGUAGE.form(old).is_some_and(|form| To::LANGUAGE.has(form));
        if is_kept { To::LANGUAGE } else { From::LANGUAGE }.rebuild(old, words)
    }

    #[inline(always)]
    fn forms(&self) -> FormSet {
        self.before.0.union(self.after.0)
    }

    /// What the node becomes, unless it is to be rebuilt from `words`.
    #[inline(always)]
    fn apply_hooks(
        &self,
        nodes: Nodes<'_>,
        (raw, node): (Raw, &Node),
        words: &mut [u32],
        wanted: impl Iterator<Item = Child>,
        depth: u32,
    ) -> Option<Raw> {
        if self.before.0.has(node.tag()) {
            let visit = |child: Raw| match child.may_hold(self.forms()) {
                true => grow(|| self.start(nodes, child, depth + 1)),
                false => child,
            };
            let walk = Walk { visit: &visit, languages: PhantomData };
            if let Some(replacement) =
                (self.before.1)(raw, node.tag(), node.unpadded(words), &self.env, &walk)
            {
                return Some(replacement);
            }
        }
        let mut changed = false;
        let scoping = scoping::<From, _>(self.bind.as_ref(), node);
        for (at, child) in wanted {
            let visit = move || self.visit(nodes, child, depth + 1);
            words[at] = self.env.at_field::<From, _>(scoping, (raw, words, at), visit).word();
            changed |= words[at] != child.word();
        }
        if self.after.0.has(node.tag())
            && let Some(replacement) =
                (self.after.1.borrow_mut())(raw, node.tag(), node.unpadded(words), &self.env)
        {
            return Some(replacement);
        }
        if SPLICES && changed && node.tag() == LIST {
            return spliced(node, node.unpadded(words));
        }
        (!changed).then_some(raw)
    }
}

/// The list, if one of its nodes has become a list.
fn spliced(old: &Node, words: &[u32]) -> Option<Raw> {
    let is_list = |word| Raw::from_word(word).node().tag() == LIST;
    let has_grown = |at| words[at] != old.word(at) && is_list(words[at]) && !is_list(old.word(at));
    let flat =
        || Words::from_iter(words.iter().flat_map(|&word| elements(Raw::from_word(word))).map(Raw::word));
    (0..words.len()).any(has_grown).then(|| Raw::list_of_nodes(&flat()))
}
