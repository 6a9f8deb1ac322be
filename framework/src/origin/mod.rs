//! Where in the source each node came from.
//!
//! No node holds its origin, so equality, sharing and salsa's cut-off never see one. They are in a table by
//! node id, which only a [`trace`] fills: there, a node gets the origin that is current when it is built, and
//! a case makes current that of what it matched. Outside a trace, each function here does nothing.
//!
//! ```
//! use passmill_framework::origin::{self, Origin};
//! use passmill_framework::{Branch, Lang as _, List, Span, rewrite};
//! mod calc {
//!     use passmill_framework::{Span, language};
//!     language! { Calc { Expr { At(Span, Expr), Num(i32), Neg(Expr), Sub(Expr, Expr) } } }
//! }
//! use calc::*;
//!
//! fn main() {
//!     let span = Span { item: "file".into(), first: 4, last: 6 };
//!     let parsed = List::from([at(span, neg(num(1)))]);
//!     origin::trace(|| {
//!         let program = List::<Expr>::from_raw(origin::seeded(Lang::LANGUAGE, parsed.raw(), |_| None));
//!         let lowered = rewrite!(program, calc { At(_, e) => e, Neg(e) => sub(num(0), e) });
//!         assert_eq!(Origin::of(lowered.get(0).unwrap()).spans(), [span]);
//!     });
//! }
//! ```

mod inference;
mod items;
mod marks;
mod part;
mod printed;
mod sets;
mod tracer;

use std::ops::{BitOr, BitOrAssign};

pub(crate) use self::inference::infer;
pub use self::items::seeded;
pub(crate) use self::items::{first_span, merge_equal, settle};
pub(crate) use self::marks::{absorb_marks, mark_since};
pub use self::marks::{marked, unmarked, writing};
pub use self::printed::of_lines;
pub use self::sets::Origin;
use self::tracer::{Context, with_tracer};
pub use self::tracer::{Scope, trace};
pub use crate::store::is_tracing;
use crate::{Branch, Diagnostic, Lang, Language, Raw, Span};

/// An error points at no more than so many of an origin's spans.
const MOST_LABELS: usize = 3;

impl Origin {
    /// That of what is built now.
    #[inline]
    pub fn current() -> Origin {
        with_tracer(|tracer| tracer.context.origin)
    }

    /// That of a node. A type has none, as equal ones are passed all over a program.
    #[inline]
    pub fn of<B: Branch>(node: B) -> Origin {
        Origin::of_any(<B::Lang as Lang>::LANGUAGE, node.raw())
    }

    /// Likewise, for a language that is chosen at run time.
    #[inline]
    pub fn of_any(language: &'static Language, node: Raw) -> Origin {
        with_tracer(|tracer| tracer.origin_of(language, node))
    }

    /// Those of a node and of all that it holds.
    #[inline]
    pub fn within<B: Branch>(node: B) -> Origin {
        Origin::within_any(<B::Lang as Lang>::LANGUAGE, node.raw())
    }

    /// Likewise, for a language that is chosen at run time.
    #[inline]
    pub fn within_any(language: &'static Language, node: Raw) -> Origin {
        with_tracer(|tracer| {
            let (own, inner) = (tracer.origin_of(language, node), tracer.beneath(language, node, None));
            tracer.sets.union(own, inner)
        })
    }

    /// Makes this the origin of what is built, until the result is dropped. A traversal and `cases!` do that
    /// for each node that they match.
    #[inline]
    pub fn enter(self) -> Scope {
        match self {
            Origin::NONE => Scope::default(),
            _ => with_tracer(|tracer| tracer.switch(tracer.context.inside(self, &tracer.sets))),
        }
    }

    /// A node like that one, all of which comes from here. It is for what is derived from several others.
    #[inline]
    pub fn give_to<B: Branch>(self, node: B) -> B {
        if self == Origin::NONE {
            return node;
        }
        let copy = items::without_origins(node.raw());
        with_tracer(|tracer| tracer.assign(copy, self));
        B::from_raw(copy)
    }

    /// Its spans. Code that was inlined or derived has several.
    pub fn spans(self) -> Vec<Span> {
        with_tracer(|tracer| tracer.sets.spans(self))
    }

    /// Points an error that has no span at these.
    pub fn blame(self, error: Diagnostic) -> Diagnostic {
        match error.labels.is_empty() {
            true => self.spans().into_iter().take(MOST_LABELS).fold(error, |error, span| error.at(span, "")),
            false => error,
        }
    }
}

impl BitOr for Origin {
    type Output = Origin;

    #[inline]
    fn bitor(self, other: Origin) -> Origin {
        with_tracer(|tracer| tracer.sets.union(self, other))
    }
}

impl BitOrAssign for Origin {
    #[inline]
    fn bitor_assign(&mut self, other: Origin) {
        *self = *self | other;
    }
}

/// The union. Outside a trace, the iterator is not run.
impl FromIterator<Origin> for Origin {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Origin>>(origins: I) -> Origin {
        if is_tracing() { origins.into_iter().fold(Origin::NONE, Origin::bitor) } else { Origin::NONE }
    }
}

/// Makes a node's origin the current one.
#[inline(always)]
#[doc(hidden)]
pub fn matching(language: &'static Language, node: Raw) -> Scope {
    if is_tracing() { enter_node(language, node) } else { Scope::default() }
}

#[cold]
fn enter_node(language: &'static Language, node: Raw) -> Scope {
    with_tracer(|tracer| {
        let context = tracer.inside_current(language, node);
        tracer.switch(context)
    })
}

/// What is built until the result is dropped has no origin. It is for a cache, whose nodes outlast the running case.
#[inline]
pub fn apart() -> Scope {
    with_tracer(|tracer| tracer.switch(Context::default()))
}

/// Rewrites a node with its origin as the current one. If that gives another item's own node, such as a body to
/// inline, the result is a copy that comes from both.
#[cold]
pub(crate) fn rewriting(
    (from, to): (&'static Language, &'static Language),
    matched: Raw,
    rewrite: &dyn Fn() -> Raw,
) -> Raw {
    let _origin = enter_node(from, matched);
    let node = rewrite();
    let (own, here) = with_tracer(|tracer| {
        let own = tracer.origin_of(to, node);
        (own, tracer.context.inside(own, &tracer.sets).origin)
    });
    let is_foreign = own.is_exact() && own != here && node.word() != matched.word();
    if is_foreign { copied(node, &node.node().all_words(), here) } else { node }
}

/// A node like that one with other words, from the same origin.
#[inline]
pub(crate) fn relisted(node: Raw, words: &[u32]) -> Raw {
    copied(node, words, with_tracer(|tracer| tracer.recorded(node)))
}

fn copied(node: Raw, words: &[u32], origin: Origin) -> Raw {
    let copy = node.node().relist(words);
    with_tracer(|tracer| tracer.assign(copy, origin));
    copy
}
