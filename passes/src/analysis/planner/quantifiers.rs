//! Other spellings of `any` and `all`, where the search depends on both the row and the arguments.

use passmill_framework::{cases, exists, fresh, freshen, rewrite, substitute};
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

/// The rows of `exists rows` or of its opposite, and whether it is the opposite.
fn as_search(condition: Expr) -> Option<(Rows, bool)> {
    cases!(condition, viewed { Exists(rows) => Some((rows, false)), Not(Exists(rows)) => Some((rows, true)), _ => None })
}

fn searches(nest: &LoopNest) -> impl Iterator<Item = Search> {
    let names = nest.names();
    nest.conditions.iter().enumerate().filter_map(move |(at, &condition)| {
        let (rows, is_negated) = as_search(condition)?;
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

/// A search for a row that is beyond a bound.
struct Beyond {
    /// The rows, without that bound.
    matches: LoopNest,
    bound: Comparison,
}

impl Beyond {
    fn of(mut matches: LoopNest, read: impl Fn(Expr) -> Option<Comparison>) -> Option<Beyond> {
        let is_bound = |it: &Comparison| it.is_bound() && !it.is_constant();
        let (at, bound) =
            (0..).zip(&matches.conditions).find_map(|(at, it)| Some((at, read(*it).filter(is_bound)?)))?;
        matches.conditions.remove(at);
        matches.head().is_some().then_some(Beyond { matches, bound })
    }

    fn of_rows(rows: Rows) -> Option<Beyond> {
        let matches = LoopNest::unnamed(rows).filter(|nest| !nest.has_extern())?;
        let names = matches.names();
        Beyond::of(matches, |it| Comparison::of(it, &names))
    }

    fn any(&self) -> Expr {
        exists(self.matches.rows())
    }

    fn farthest(&self) -> Expr {
        let end = if self.bound.is_lower() { End::Greatest } else { End::Least };
        self.matches.farthest(end, self.bound.inner)
    }

    /// There is a match, and the farthest is beyond the bound.
    fn as_two_tests(&self) -> Expr {
        all_of([self.any(), binary(self.bound.op, self.farthest(), self.bound.outer)])
    }

    /// The same as one comparison, whose opposite is one too. Its first part puts no match on the side that fails.
    fn as_one_test(&self) -> Option<Expr> {
        let missing = int(if self.bound.is_lower() { -1 } else { 1 });
        let order = make_tuple([cond(self.any(), int(0), missing), self.farthest()]);
        can_rank(type_of(order)).then(|| binary(self.bound.op, order, make_tuple([int(0), self.bound.outer])))
    }
}

/// Says each "some row is beyond this bound" by the farthest row, which a view can follow.
pub fn by_extremes(expr: Expr) -> Option<Expr> {
    let changed = rewrite!(expr, viewed { before View(..) => this, Exists(rows) => Beyond::of_rows(rows).map(|it| it.as_two_tests()) });
    (changed != expr).then_some(changed)
}

/// Where every row is compared with the same rows, the farthest of those is a bound like any other.
pub fn by_farthest_of_all(nest: &LoopNest) -> Option<Rows> {
    let names = nest.names();
    (0..).zip(&nest.conditions).find_map(|(at, &condition)| {
        let (rows, is_negated) = as_search(condition).filter(|_| mentions(condition, &names))?;
        let beyond =
            Beyond::of_rows(rows).filter(|it| !mentions(make_tuple([it.any(), it.bound.inner]), &names))?;
        let test = if is_negated { negation(beyond.as_one_test()?) } else { beyond.as_two_tests() };
        Some(nest.swapping(at, [test]).rows())
    })
}

/// Where each row has matches of its own, the farthest of them is a value of that row, and an argument bounds it.
pub fn by_farthest_match(nest: &LoopNest) -> Option<Rows> {
    searches(nest).find_map(|Search { at, is_negated, root, matches }| {
        let known = [matches.names(), vec![root.name]].concat();
        let beyond = Beyond::of(matches, |it| Comparison::of(it, &known))?;
        let test = beyond.as_one_test().filter(|_| mentions_only(beyond.any(), &known))?;
        Some(nest.swapping(at, [if is_negated { negation(test) } else { test }]).rows())
    })
}

/// Has the other side lead a search.
pub fn by_distinct_join(nest: &LoopNest) -> Option<Rows> {
    (!nest.reads_list()).then_some(())?;
    let Search { at, root, matches, .. } = searches(nest).find(|search| !search.is_negated)?;
    let matches = flattened(matches);
    let is_own = matches.sources.iter().any(|source| mentions(source.collection, &[root.name]));
    let (source, mut rest) =
        if is_own { by_rows(nest, at, root, matches)? } else { by_keys(nest, at, root, matches)? };
    rest.sources.insert(0, source);
    Some(rest.rows())
}

fn reads_state(source: &Source) -> bool {
    exists!(source.collection, viewed { StateVar(..) => true })
}

/// The distinct rows whose own collections have a match, and the rest of the nest for each.
fn by_rows(nest: &LoopNest, at: usize, root: Source, matches: LoopNest) -> Option<(Source, LoopNest)> {
    let row = root.variable();
    let joins_state =
        matches.sources.iter().any(|it| reads_state(it) && !mentions(it.collection, &[root.name]));
    (!joins_state && !exists!(type_of(row), viewed { NativeType(_) => true })).then_some(())?;
    let mut join = matches.giving(row);
    join.sources.insert(0, root);
    let (name, matched) = variable(root.name.as_str(), type_of(row));
    let rest = match kind_of(root.collection) {
        Some(Kind::Set) => nest.swapping(at, []).fixing(root.name, matched),
        _ => nest.swapping(at, [equal(row, matched)]),
    };
    Some((Source { name, collection: distinct(Kind::Set, freshen(join.rows())) }, rest))
}

/// The distinct keys that the matches have, and the nest for the rows at each. A join would meet every pair.
fn by_keys(nest: &LoopNest, at: usize, root: Source, mut matches: LoopNest) -> Option<(Source, LoopNest)> {
    let own = matches.names();
    let tie =
        |condition| Comparison::equality(condition, &own).filter(|it| !mentions(it.inner, &[root.name]));
    let ties = matches.conditions.extract_if(.., |it| mentions(*it, &[root.name])).map(tie);
    let ties = ties.collect::<Option<Vec<_>>>().filter(|ties| !ties.is_empty())?;
    let given: Vec<Source> =
        matches.sources.extract_if(.., |it| !reads_state(it) && !mentions(it.collection, &own)).collect();
    // Those for one element of an argument are the keys of a count.
    let keys =
        distinct(Kind::Set, matches.giving(pack(&Vec::from_iter(ties.iter().map(|it| it.inner)))).rows());
    let all = LoopNest { sources: given.clone(), conditions: Vec::new(), tail: rows_of(keys) };
    let collection = if given.is_empty() { keys } else { distinct(Kind::Set, all.rows()) };
    let source = Source { name: fresh("key"), collection };
    let equalities =
        unpack(source.variable(), ties.len()).into_iter().zip(ties).map(|(key, tie)| equal(tie.outer, key));
    Some((source, nest.swapping(at, equalities)))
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
