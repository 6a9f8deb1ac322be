//! The origins of a whole program: as it is parsed, and as each pass leaves it.

use std::cell::LazyCell;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sets::Origin;
use super::tracer::{Tracer, with_tracer};
use crate::store::{grow, is_tracing};
use crate::{Field, Form, Kind, Language, Raw, Span};

/// In a trace, a copy of a parsed program in which each node comes from the nearest [`Span`] field around it.
///
/// An item comes from the span that `head` gives, or else from the first that it holds.
pub fn seeded(language: &'static Language, program: Raw, head: impl Fn(Raw) -> Option<Span>) -> Raw {
    if !is_tracing() {
        return program;
    }
    let item = |(at, item): (usize, Raw)| {
        let (span, copy) = (head(item).or_else(|| first_span(language, item)), copy_of(item));
        with_tracer(|tracer| {
            let origin = span.map_or(Origin::NONE, |span| tracer.sets.head(at, span));
            follow_spans(tracer, language, at, copy, Origin::NONE);
            tracer.assign(copy, origin);
        });
        copy.word()
    };
    program.node().relist(&Vec::from_iter(language.items(program).enumerate().map(item)))
}

fn copy_of(raw: Raw) -> Raw {
    with_children(raw, Origin::NONE, |_, child| copy_of(child))
}

fn span_field(form: &Form) -> Option<usize> {
    form.fields.iter().position(|kind| matches!(kind, Kind::Terminal(terminal) if terminal.name == "Span"))
}

fn own_span(language: &Language, raw: Raw) -> Option<Span> {
    Some(Span::decode(raw.node().word(span_field(language.form(&raw.node())?)?)))
}

pub(crate) fn first_span(language: &Language, raw: Raw) -> Option<Span> {
    own_span(language, raw)
        .or_else(|| raw.node().children().find_map(|child| grow(|| first_span(language, child))))
}

/// Gives each node that has no origin of its own the nearest span around it.
fn follow_spans(tracer: &mut Tracer, language: &Language, item: usize, raw: Raw, outer: Origin) {
    let origin = own_span(language, raw).map_or(outer, |span| tracer.sets.single(item, span));
    if origin != Origin::NONE && !tracer.recorded(raw).is_exact() {
        tracer.assign(raw, origin);
    }
    raw.node().children().for_each(|child| grow(|| follow_spans(tracer, language, item, child, origin)));
}

/// A copy of a node from that origin, with a new child for each position and child.
fn with_children(raw: Raw, origin: Origin, new: impl Fn(usize, Raw) -> Raw) -> Raw {
    let (node, mut words) = (raw.node(), raw.node().all_words());
    node.child_fields().for_each(|at| words[at] = grow(|| new(at, Raw::from_word(words[at]))).word());
    let copy = node.relist(&words);
    with_tracer(|tracer| tracer.assign(copy, origin));
    copy
}

/// Has one item stand for each class of equal ones. It comes from them all, and its nodes keep only the origins on
/// which those agree, so that a helper which is inlined comes from that one call.
#[cold]
pub(crate) fn merge_equal(items: &[Raw]) -> Vec<Raw> {
    let mut classes = IndexMap::<Raw, Vec<Raw>, FxBuildHasher>::default();
    items.iter().for_each(|&item| classes.entry(item).or_default().push(item));
    let merge = |equal: Vec<Raw>| {
        let item = merged(&equal);
        with_tracer(|tracer| {
            let all =
                equal.iter().fold(Origin::NONE, |all, &one| tracer.sets.union(all, tracer.recorded(one)));
            tracer.assign(item, all);
        });
        item
    };
    classes.into_values().map(merge).collect()
}

fn merged(equal: &[Raw]) -> Raw {
    if equal.iter().all(|other| other.word() == equal[0].word()) {
        return equal[0];
    }
    let agreed = with_tracer(|tracer| {
        Some(tracer.recorded(equal[0]))
            .filter(|first| equal.iter().all(|&one| tracer.recorded(one) == *first))
    });
    with_children(equal[0], agreed.unwrap_or_default(), |at, _| {
        merged(&Vec::from_iter(equal.iter().map(|one| Raw::from_word(one.node().word(at)))))
    })
}

/// A node like that one, none of whose parts has an origin of its own.
pub(super) fn without_origins(raw: Raw) -> Raw {
    fn has_origins(tracer: &Tracer, raw: Raw) -> bool {
        tracer.recorded(raw).is_exact()
            || raw.node().children().any(|child| grow(|| has_origins(tracer, child)))
    }
    let has_origins = |child| with_tracer(|tracer| has_origins(tracer, child));
    with_children(raw, Origin::NONE, |_, child| if has_origins(child) { copy_of(child) } else { child })
}

/// After a pass: an item that was built outside any case comes from the one of its name that the pass was given, or
/// else from its nodes. A node comes from a span that is still around it.
#[cold]
pub(crate) fn settle((source, input): (&Language, Raw), (target, output): (&'static Language, Raw)) {
    let namesakes = LazyCell::new(|| {
        let named = source.items(input).filter_map(|item| Some((source.item_name(item)?, item)));
        let keys = |(name, item): (_, Raw)| [((name, Some(item.node().tag())), item), ((name, None), item)];
        FxHashMap::from_iter(named.flat_map(keys))
    });
    let namesake = |item: Raw| {
        let name = target.item_name(item)?;
        [Some(item.node().tag()), None].into_iter().find_map(|tag| namesakes.get(&(name, tag)).copied())
    };
    let has_spans = target.own_forms().any(|form| span_field(form).is_some());
    with_tracer(|tracer| {
        for (at, item) in target.items(output).enumerate() {
            if has_spans {
                follow_spans(tracer, target, at, item, Origin::NONE);
            }
            let mut origin = tracer.recorded(item);
            if origin == Origin::NONE {
                let named = namesake(item).map(|other| tracer.recorded(other));
                origin = named.unwrap_or_else(|| tracer.beneath(target, item, None));
            }
            tracer.assign(item, origin.as_items());
        }
    });
}
