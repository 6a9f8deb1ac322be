//! Other spellings of `any` and `all`, where the search depends on both the row and the arguments.

use passmill_framework::{Name, exists, freshen, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{End, Kind, type_of};

use super::comparison::Comparison;
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::terms::*;

/// A condition `exists rows`, or its opposite, on the rows of one collection.
struct Search {
    at: usize,
    is_negated: bool,
    root: Source,
    matches: LoopNest,
}

fn searches(nest: &LoopNest) -> impl Iterator<Item = Search> {
    let names = nest.names();
    nest.conditions.iter().enumerate().filter_map(move |(at, &condition)| {
        let (rows, is_negated) = match condition.view() {
            Exists(rows) => (rows, false),
            Not(search) if let Exists(rows) = search.view() => (rows, true),
            _ => return None,
        };
        let read: Vec<&Source> =
            nest.sources.iter().filter(|source| mentions(condition, &[source.name])).collect();
        let [&root] = read[..] else { return None };
        let matches = LoopNest::of(rows);
        let is_state = matches!(root.collection.view(), StateVar(..));
        (is_state && !mentions_only(condition, &names) && matches.head().is_some()).then_some(Search {
            at,
            is_negated,
            root,
            matches,
        })
    })
}

/// With the searches within it as more sources.
fn flattened(mut nest: LoopNest) -> LoopNest {
    let inner =
        |condition: &Expr| if let Exists(rows) = condition.view() { Some(LoopNest::of(rows)) } else { None };
    while let Some((at, own)) = (0..)
        .zip(&nest.conditions)
        .find_map(|(at, it)| Some((at, inner(it).filter(|own| own.head().is_some())?)))
    {
        nest = nest.swapping(at, own.conditions);
        nest.sources.extend(own.sources);
    }
    nest
}

/// "Some match is beyond `p`" as "the farthest match is", which is a range of a value that each row has.
pub fn by_farthest_match(nest: &LoopNest) -> Option<Rows> {
    searches(nest).find_map(|Search { at, is_negated, root, mut matches }| {
        let own = matches.names();
        let known: Vec<Name> = own.iter().copied().chain([root.name]).collect();
        let [given] =
            matches.conditions.extract_if(.., |it| !mentions_only(*it, &known)).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let bound =
            Comparison::of(given, &known).filter(|it| it.is_bound() && can_rank(type_of(it.inner)))?;
        // The first part puts a row with no match on the side that fails.
        let (end, is_present) = if bound.is_lower() { (End::Greatest, true) } else { (End::Least, false) };
        let farthest = best(end, matches.giving(make_tuple([bound.inner; 2])).rows());
        let any = exists(matches.rows());
        let order = make_tuple([if is_present { any } else { not(any) }, farthest]);
        let test = binary(bound.op, order, make_tuple([bool(is_present), bound.outer]));
        Some(nest.swapping(at, [if is_negated { negation(test) } else { test }]).rows())
    })
}

/// The rows that have a match, as the distinct rows of a join, which the other side can lead.
pub fn by_distinct_join(nest: &LoopNest) -> Option<Rows> {
    let Search { at, root, matches, .. } = searches(nest).find(|search| !search.is_negated)?;
    let row = root.variable();
    (!nest.reads_list() && !exists!(type_of(row), viewed { NativeType(_) => true })).then_some(())?;
    let mut join = flattened(matches).giving(row);
    join.sources.insert(0, root);
    let (name, matched) = variable(root.name.as_str(), type_of(row));
    let source = Source { name, collection: distinct(Kind::Set, freshen(join.rows())) };
    let rest = nest.swapping(at, []);
    let mut rest = match kind_of(root.collection) {
        Some(Kind::Set) => rest.fixing(root.name, matched),
        _ => rest.and([equal(row, matched)]),
    };
    rest.sources.insert(0, source);
    Some(rest.rows())
}

/// The rows that pass a test for all the elements of an argument are among those that pass for the rarest.
pub fn by_rarest_element(nest: &LoopNest) -> Option<Rows> {
    searches(nest).filter(|search| search.is_negated).find_map(|Search { at, root, matches, .. }| {
        let [given] = matches.sources[..] else { return None };
        (is_plain(given.collection) && !mentions(given.collection, &nest.names())).then_some(())?;
        let passes = negation(all_of(matches.conditions));
        let count = sum(for_(root.name, root.collection, when(passes, one(int(1)))));
        let rarest =
            best(End::Least, for_(given.name, given.collection, one(make_tuple([count, given.variable()]))));
        let (name, lead) = variable("rarest", type_of(rarest));
        let mut led = nest.clone();
        led.conditions.insert(0, substitute(passes, given.name, lead));
        let any = exists(ones(rows_of(given.collection)));
        Some(both(when(any, with(name, rarest, led.rows())), when(not(any), nest.swapping(at, []).rows())))
    })
}
