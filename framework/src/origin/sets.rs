//! Sets of spans, each stored once.

use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Span;

/// The spans that a node came from. It means something only within its [`trace`](super::trace).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(pub(super) u32);

impl Origin {
    /// No span, as of a runtime's helper, or of anything outside a trace.
    pub const NONE: Origin = Origin(0);

    /// False for an item's, which its nodes share unless they have one of their own.
    pub(super) fn is_exact(self) -> bool {
        self.0 % 2 == 1
    }

    pub(super) fn if_exact(self) -> Origin {
        if self.is_exact() { self } else { Origin::NONE }
    }

    pub(super) fn as_items(self) -> Origin {
        Origin(self.0 & !1)
    }
}

/// The position of an item in the source, and a span's number. So the spans of one item sort together.
type Member = (u32, u32);
type Members = SmallVec<[Member; 2]>;

pub(super) struct Sets {
    /// Each with the item that it was first met in.
    spans: IndexMap<Span, u32, FxBuildHasher>,
    known: RefCell<Known>,
}

struct Known {
    heads: FxHashSet<u32>,
    sets: IndexSet<Members, FxBuildHasher>,
    unions: FxHashMap<[Origin; 2], Origin>,
    inlinings: FxHashMap<[Origin; 3], Origin>,
    reorderings: FxHashMap<[Origin; 2], Origin>,
}

impl Known {
    fn members(&self, origin: Origin) -> &[Member] {
        self.sets.get_index(origin.0 as usize / 2).map_or(&[], |members| members)
    }

    fn has_item(&self, origin: Origin, item: u32) -> bool {
        self.members(origin).iter().any(|member| member.0 == item)
    }

    fn intern(&mut self, members: Members, is_exact: bool) -> Origin {
        Origin(2 * self.sets.insert_full(members).0 as u32 + u32::from(is_exact))
    }

    fn intern_sorted(&mut self, mut members: Members, is_exact: bool) -> Origin {
        members.sort_unstable();
        // An item's head sorts first, and says nothing more once the set has a span within the item.
        members.dedup_by(|next, last| {
            let replaces = next.0 == last.0 && self.heads.contains(&last.1);
            *last = if replaces { *next } else { *last };
            next == last
        });
        self.intern(members, is_exact)
    }
}

impl Sets {
    pub(super) fn new() -> Sets {
        let (spans, heads, unions, inlinings, reorderings) = Default::default();
        let sets = IndexSet::from_iter([Members::new()]);
        Sets { spans, known: RefCell::new(Known { heads, sets, unions, inlinings, reorderings }) }
    }

    /// Just that span. If it is new, it is of the source's item at that position.
    pub(super) fn single(&mut self, item: usize, span: Span) -> Origin {
        let entry = self.spans.entry(span);
        let (number, item) = (entry.index() as u32, *entry.or_insert(item as u32));
        self.known.get_mut().intern([(item, number)].into_iter().collect(), true)
    }

    /// That of an item as a whole.
    pub(super) fn head(&mut self, item: usize, span: Span) -> Origin {
        let origin = self.single(item, span);
        self.known.get_mut().heads.extend(self.spans.get_index_of(&span).map(|number| number as u32));
        origin.as_items()
    }

    /// Whether one item has a span in both.
    pub(super) fn meet(&self, a: Origin, b: Origin) -> bool {
        let known = self.known.borrow();
        known.members(a).iter().any(|(item, _)| known.has_item(b, *item))
    }

    pub(super) fn spans(&self, origin: Origin) -> Vec<Span> {
        let span = |member: &Member| self.spans.get_index(member.1 as usize).map(|(span, _)| *span);
        self.known.borrow().members(origin).iter().filter_map(span).collect()
    }

    pub(super) fn union(&self, a: Origin, b: Origin) -> Origin {
        if a == b || a == Origin::NONE || b == Origin::NONE {
            return Origin(a.0 | b.0);
        }
        let known = &mut *self.known.borrow_mut();
        known.unions.get(&[a, b]).copied().unwrap_or_else(|| {
            let members = known.members(a).iter().chain(known.members(b)).copied().collect();
            let union = known.intern_sorted(members, a.is_exact() || b.is_exact());
            *known.unions.entry([a, b]).or_insert(union)
        })
    }

    /// `inner`, and for each of the `home` items that it has no span in, those that `outer` has there. So what is
    /// inlined comes from the call too.
    pub(super) fn inlined(&self, inner: Origin, outer: Origin, home: Origin) -> Origin {
        let known = &mut *self.known.borrow_mut();
        if matches!(known.members(home), [(item, _)] if known.has_item(inner, *item)) {
            return inner;
        }
        known.inlinings.get(&[inner, outer, home]).copied().unwrap_or_else(|| {
            let is_lacking =
                |(item, _): &&Member| known.has_item(home, *item) && !known.has_item(inner, *item);
            let members = known.members(outer).iter().filter(is_lacking).chain(known.members(inner));
            let whole = known.intern_sorted(members.copied().collect(), true);
            *known.inlinings.entry([inner, outer, home]).or_insert(whole)
        })
    }

    /// The same spans, with those of the `home` items first, and heads after the others.
    pub(super) fn home_first(&self, origin: Origin, home: Origin) -> Origin {
        let known = &mut *self.known.borrow_mut();
        if known.members(origin).len() < 2 {
            return origin;
        }
        known.reorderings.get(&[origin, home]).copied().unwrap_or_else(|| {
            let mut members = Members::from_slice(known.members(origin));
            members.sort_by_key(|(item, span)| (!known.has_item(home, *item), known.heads.contains(span)));
            let ordered = known.intern(members, origin.is_exact());
            *known.reorderings.entry([origin, home]).or_insert(ordered)
        })
    }
}
