//! The table from ids to origins.
//!
//! Ids rise in the order of building, so no constructor has a hook: each time that the current origin changes,
//! the ids that were given out since the last time get the old one.

use std::cell::RefCell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::part::Part;
use super::sets::{Origin, Sets};
use crate::store::{is_tracing, next_id, with_distinct_nodes};
use crate::{Kind, Language, Raw};

/// What is being worked on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Context {
    /// That of the nodes that are built.
    pub origin: Origin,
    /// That of the item, or of the outermost node that was matched.
    pub home: Origin,
    /// That of a node which has only the item's: the nearest around it, but for those of bindings.
    pub fallback: Origin,
    /// That of the lines that are written.
    pub line: Origin,
}

impl Context {
    pub fn of_item(origin: Origin) -> Context {
        Context { origin, home: origin, fallback: origin, line: origin }
    }

    /// The context for a node of that origin. Unless that is its own, it is that of what is around it.
    pub fn inside(self, origin: Origin, sets: &Sets) -> Context {
        let origin = match self.origin {
            _ if origin == Origin::NONE => return self,
            Origin::NONE => return Context { line: self.line, ..Context::of_item(origin) },
            _ if origin == self.origin => origin,
            _ if origin.is_exact() => sets.inlined(origin, self.origin, self.home),
            _ if origin == self.home => self.fallback,
            _ => return self,
        };
        Context { origin, fallback: origin, ..self }
    }
}

pub(super) struct Tracer {
    pub sets: Sets,
    pub context: Context,
    /// The origin of each id from `first` on. Those past its end have the current one.
    origins: Vec<Origin>,
    first: u32,
    /// Those of the forms of each language that it has met.
    parts: Vec<(&'static Language, Rc<[Part]>)>,
}

thread_local! {
    static TRACER: RefCell<Option<Tracer>> = const { RefCell::new(None) };
}

/// Runs `work` on this thread alone, recording origins from the [`seeded`](super::seeded) program on.
///
/// Its nodes are in a [`Store`](crate::Store) of their own, which is freed afterwards. So it needs a
/// [`Session`](crate::Session) of its own too.
pub fn trace<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Tracer>);
    impl Drop for Restore {
        fn drop(&mut self) {
            TRACER.set(self.0.take());
        }
    }
    with_distinct_nodes(|| {
        let (context, origins, parts) = Default::default();
        let first = Raw::list(&Kind::Sort(""), &[]).word();
        let _even_on_a_panic =
            Restore(TRACER.replace(Some(Tracer { sets: Sets::new(), context, origins, first, parts })));
        work()
    })
}

/// Outside a trace, it gives the default.
#[inline(always)]
pub(super) fn with_tracer<R: Default>(access: impl FnOnce(&mut Tracer) -> R) -> R {
    #[cold]
    fn run<R: Default>(access: impl FnOnce(&mut Tracer) -> R) -> R {
        TRACER.with_borrow_mut(|tracer| tracer.as_mut().map(access).unwrap_or_default())
    }
    if is_tracing() { run(access) } else { R::default() }
}

/// Brings back the origin that was current, when it is dropped.
#[derive(Default)]
#[must_use = "the origin is current only while this lasts"]
pub struct Scope(Option<Context>);

impl Drop for Scope {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(outer) = self.0 {
            with_tracer(|tracer| tracer.make_current(outer));
        }
    }
}

impl Tracer {
    pub fn switch(&mut self, context: Context) -> Scope {
        let outer = Some(self.context).filter(|outer| *outer != context);
        self.make_current(context);
        Scope(outer)
    }

    fn make_current(&mut self, context: Context) {
        if context.origin != self.context.origin {
            self.catch_up();
        }
        self.context = context;
    }

    fn catch_up(&mut self) {
        self.origins.resize(self.position(next_id()).max(self.origins.len()), self.context.origin);
    }

    /// That of an id from before the trace is past all others.
    pub fn position(&self, id: u32) -> usize {
        id.wrapping_sub(self.first) as usize
    }

    pub fn recorded(&self, node: Raw) -> Origin {
        let at = self.position(node.word());
        let is_recent = || at < self.position(next_id());
        self.origins
            .get(at)
            .copied()
            .unwrap_or_else(|| if is_recent() { self.context.origin } else { Origin::NONE })
    }

    pub fn assign(&mut self, node: Raw, origin: Origin) {
        self.catch_up();
        let at = self.position(node.word());
        self.origins.get_mut(at).into_iter().for_each(|recorded| *recorded = origin);
    }

    pub fn parts(&mut self, language: &'static Language) -> Rc<[Part]> {
        let known =
            self.parts.iter().rfind(|(known, _)| *known == language).map(|(_, parts)| Rc::clone(parts));
        known.unwrap_or_else(|| {
            let parts = Part::of_forms(language);
            self.parts.push((language, Rc::clone(&parts)));
            parts
        })
    }

    pub fn origin_of(&mut self, language: &'static Language, raw: Raw) -> Origin {
        let part = Part::of(&self.parts(language), &raw.node());
        self.origin_as(part, raw)
    }

    /// The context for a node, given that around it.
    pub fn inside(&self, outer: Context, part: Part, raw: Raw) -> Context {
        let inner = outer.inside(self.origin_as(part, raw), &self.sets);
        let is_passed_over = part == Part::Binding && outer.origin != Origin::NONE;
        if is_passed_over { Context { fallback: outer.fallback, ..inner } } else { inner }
    }

    pub fn inside_current(&mut self, language: &'static Language, raw: Raw) -> Context {
        let part = Part::of(&self.parts(language), &raw.node());
        self.inside(self.context, part, raw)
    }

    pub fn origin_as(&self, part: Part, raw: Raw) -> Origin {
        match (part, self.recorded(raw), self.context.home) {
            (Part::List | Part::Shared, ..) => Origin::NONE,
            (Part::Reference, origin, home) if home != Origin::NONE && !self.sets.meet(origin, home) => {
                Origin::NONE
            }
            (_, origin, _) => origin,
        }
    }

    /// The exact origins of what a node holds, but for the nodes of one sort and all that those hold.
    pub fn beneath(&mut self, language: &'static Language, root: Raw, except: Option<&str>) -> Origin {
        let (parts, mut all) = (self.parts(language), Origin::NONE);
        let mut pending = SmallVec::<[Raw; 32]>::from_iter(root.node().children());
        while let Some(raw) = pending.pop() {
            let node = raw.node();
            let part = Part::of(&parts, &node);
            if part != Part::Shared && language.form(&node).is_none_or(|form| except != Some(form.sort)) {
                all = self.sets.union(all, self.origin_as(part, raw).if_exact());
                pending.extend(node.children());
            }
        }
        all
    }
}
