//! The transformer: a record of hooks, with identity defaults.

use std::cell::RefCell;
use std::hint::cold_path;
use std::marker::PhantomData;

use smallvec::{SmallVec, smallvec};

use super::answer::{elements, in_place_of};
use super::env::scoping;
use crate::store::{Digest, Entry, Fields, LIST, Words, assemble, grow, on_new_stack};
use crate::{Binder, Branch, Env, FormSet, Has, In, Lang, Name, Node, Raw, origin};

type NoBefore<From, To, T> = fn(Raw, u16, &[u32], &Env<T>, &Walk<'_, From, To>) -> Option<Raw>;
type NoAfter<T> = fn(Raw, u16, &[u32], &Env<T>) -> Option<Raw>;

/// Rewrites a tree of `From` as one of `To`. [`rewrite!`](crate::rewrite) fills it in from typed cases.
///
/// A hook has a node, its tag and its words, which may be padded, and may give a replacement. Subtrees that hold none of the
/// hooks' forms are shared with the result, unvisited.
pub struct Transformer<From, To, T, Bind, Before, After, const SPLICES: bool = false> {
    env: Env<T>,
    bind: Option<Bind>,
    /// Those of both hooks.
    sought: FormSet,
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
            sought: FormSet::EMPTY,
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
        Transformer { env, bind, sought: forms.union(after.0), before: (forms, hook), after, languages }
    }

    /// Sets the hook that sees `forms` once their children are rewritten.
    #[inline]
    pub fn after<Hook>(self, forms: FormSet, hook: Hook) -> Transformer<From, To, T, Bind, Before, Hook>
    where
        Hook: FnMut(Raw, u16, &[u32], &Env<T>) -> Option<Raw>,
    {
        let Transformer { env, bind, before, languages, .. } = self;
        Transformer {
            env,
            bind,
            sought: forms.union(before.0),
            before,
            after: (forms, RefCell::new(hook)),
            languages,
        }
    }

    /// Lets the hooks give a list for an element of a list, which takes in its elements.
    #[inline]
    pub fn splicing(self) -> Transformer<From, To, T, Bind, Before, After, true> {
        let Transformer { env, bind, sought, before, after, languages } = self;
        Transformer { env, bind, sought, before, after, languages }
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
        let root = Entry::of(node.raw());
        Branch::from_raw(if root.holds_of::<From>(&self.sought) { self.start(root) } else { root.raw })
    }

    /// Rewrites an item, which may become any number, without making a list of it.
    #[inline]
    pub fn run_item<F: Branch<Lang = From>>(&self, item: F) -> SmallVec<[In<To, F>; 4]>
    where
        To: Has<F::Shape>,
    {
        let root = Entry::of(item.raw());
        match if root.holds_of::<From>(&self.sought) { self.visit_part(root) } else { root.raw } {
            new if new.node().tag() == LIST => elements(new).map(Branch::from_raw).collect(),
            new => smallvec![Branch::from_raw(new)],
        }
    }

    #[inline(always)]
    fn start(&self, root: Entry) -> Raw {
        let new = self.visit_part(root);
        if SPLICES { in_place_of(root.raw, new) } else { new }
    }

    /// A trace never takes the quick ways, which therefore know nothing of origins.
    #[inline(always)]
    fn visit_part(&self, entry: Entry) -> Raw {
        if !origin::is_tracing() {
            return if From::IS_SMALL { self.visit_by_shape(entry).raw() } else { self.visit(entry) };
        }
        origin::rewriting((From::LANGUAGE, To::LANGUAGE), entry.raw, &move || self.visit_any(entry))
    }

    /// Whether there is no more to do at the node than to ask the hooks and visit the children.
    #[inline(always)]
    fn is_plain(&self, node: &Node) -> bool {
        let opens_scope = self.bind.is_some() && From::SCOPING_FORMS.has_of::<From>(node.tag());
        !(opens_scope || SPLICES && node.tag() == LIST)
    }

    /// The quick way in a large language, which has too many traversals for each to have much code.
    fn visit(&self, entry: Entry) -> Raw {
        let Some(node) = entry.open(&self.sought).filter(|node| self.is_plain(node)) else {
            return self.visit_any(entry);
        };
        let old = node.inline_words();
        if let Some(replacement) = self.ask_before(entry.raw, &node, &old) {
            return replacement;
        }
        // All the children are read before any is visited, so that the waits for them overlap.
        let (a, b, c) = (self.read(&node, 0), self.read(&node, 1), self.read(&node, 2));
        let words = [self.visited(a), self.visited(b), self.visited(c)];
        match self.ask_after(entry.raw, &node, &{ words }) {
            Some(replacement) => replacement,
            None if node.has_words(words) => entry.raw,
            None => rebuild::<From, To>(node, &{ words }[..node.len()]),
        }
    }

    /// A field that stays as it is, or else the child that must be visited.
    #[inline(always)]
    fn read(&self, node: &Node, at: usize) -> Result<u32, Entry> {
        match node.child(at) {
            Some(child) if child.holds_of::<From>(&self.sought) => Err(child),
            _ => Ok(node.inline_words()[at]),
        }
    }

    #[inline(always)]
    fn visited(&self, field: Result<u32, Entry>) -> u32 {
        field.unwrap_or_else(|child| self.visit(child).word())
    }

    /// The quick way in a small language has a copy for each choice of fields that are children. It is
    /// chosen bit by bit, since the processor foresees those tests far better than a jump through a table.
    #[inline(always)]
    fn visit_by_shape(&self, entry: Entry) -> Digest {
        match entry.shape() {
            [false, false, false] => self.visit_shape::<0>(entry),
            [true, false, false] => self.visit_shape::<1>(entry),
            [false, true, false] => self.visit_shape::<2>(entry),
            [true, true, false] => self.visit_shape::<3>(entry),
            [false, false, true] => self.visit_shape::<4>(entry),
            [true, false, true] => self.visit_shape::<5>(entry),
            [false, true, true] => self.visit_shape::<6>(entry),
            [true, true, true] => self.visit_shape::<7>(entry),
        }
    }

    /// Each node is looked up once, and its parent is built from what was found.
    #[inline(never)]
    fn visit_shape<const CHILDREN: u8>(&self, entry: Entry) -> Digest {
        let node = if CHILDREN == 0 { entry.inline_node() } else { entry.open(&self.sought) };
        let Some(node) = node.filter(|node| self.is_plain(node)) else {
            cold_path();
            return self.visit_any(entry).digest();
        };
        let old = node.inline_words();
        if let Some(replacement) = self.ask_before(entry.raw, &node, &old) {
            return replacement.digest();
        }
        let a = self.field(entry, CHILDREN & 1 != 0, old[0]);
        let b = self.field(entry, CHILDREN & 2 != 0, old[1]);
        let c = self.field(entry, CHILDREN & 4 != 0, old[2]);
        let (words, fields) = ([a.raw().word(), b.raw().word(), c.raw().word()], Fields::of([a, b, c]));
        match self.ask_after(entry.raw, &node, &{ words }) {
            Some(replacement) => replacement.digest(),
            None if node.has_words(words) => entry.digest(),
            None if From::SMART_FORMS.has_of::<From>(node.tag()) || fields.hold_later_forms() => {
                cold_path();
                rebuild::<From, To>(node, &{ words }[..node.len()]).digest()
            }
            None => assemble(node.with_inline_words(words), fields),
        }
    }

    #[inline(always)]
    fn field(&self, parent: Entry, is_child: bool, word: u32) -> Digest {
        if !is_child {
            return Digest::of_word(word);
        }
        let child = parent.child(word);
        if child.holds_of::<From>(&self.sought) { self.visit_by_shape(child) } else { child.digest() }
    }

    #[inline(never)]
    fn visit_any(&self, entry: Entry) -> Raw {
        if !entry.can_descend(&self.sought) {
            return on_new_stack(|| self.visit_any(entry));
        }
        let (raw, node) = (entry.raw, entry.node());
        let (mut words, mut changed) = (node.all_words(), false);
        let words = &mut words[..];
        if let Some(replacement) = self.ask_before(raw, &node, words) {
            return replacement;
        }
        let scoping = scoping::<From, _>(self.bind.as_ref(), &node);
        for at in node.child_fields() {
            let child = Entry::of(Raw::from_word(words[at]));
            if child.holds_of::<From>(&self.sought) {
                words[at] =
                    self.env.at_field::<From, _>(scoping, (raw, words, at), || self.visit_part(child)).word();
                changed |= words[at] != child.raw.word();
            }
        }
        let rebuilt = || {
            let flat = if SPLICES && node.tag() == LIST { spliced(&node, words) } else { None };
            flat.unwrap_or_else(|| rebuild::<From, To>(node, words))
        };
        let new = self.ask_after(raw, &node, words).or_else(|| changed.then(rebuilt));
        new.unwrap_or(raw)
    }

    #[inline(always)]
    fn ask_before(&self, raw: Raw, node: &Node, words: &[u32]) -> Option<Raw> {
        if !self.before.0.has_of::<From>(node.tag()) {
            return None;
        }
        let visit = |child: Raw| match Entry::of(child) {
            child if child.holds_of::<From>(&self.sought) => grow(|| self.start(child)),
            _ => child,
        };
        (self.before.1)(raw, node.tag(), words, &self.env, &Walk { visit: &visit, languages: PhantomData })
    }

    #[inline(always)]
    fn ask_after(&self, raw: Raw, node: &Node, words: &[u32]) -> Option<Raw> {
        if !self.after.0.has_of::<From>(node.tag()) {
            return None;
        }
        (self.after.1.borrow_mut())(raw, node.tag(), words, &self.env)
    }
}

/// The children are in the target language by now, and so is the form unless its sort is gone.
#[inline(never)]
fn rebuild<From: Lang, To: Lang>(old: Node, words: &[u32]) -> Raw {
    let Some(form) = From::LANGUAGE.form(&old).filter(|form| form.smart.is_some()) else {
        return old.relist(words);
    };
    if To::LANGUAGE.has(form) { To::LANGUAGE } else { From::LANGUAGE }.build(form, words)
}

/// The list, if one of its nodes has become a list.
fn spliced(old: &Node, words: &[u32]) -> Option<Raw> {
    let is_list = |word| Raw::from_word(word).node().tag() == LIST;
    let has_grown = |at| words[at] != old.word(at) && is_list(words[at]) && !is_list(old.word(at));
    let flat =
        || Words::from_iter(words.iter().flat_map(|&word| elements(Raw::from_word(word))).map(Raw::word));
    (0..words.len()).any(has_grown).then(|| Raw::list_of_nodes(&flat()))
}
