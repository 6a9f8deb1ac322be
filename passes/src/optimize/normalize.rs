//! Brings the spellings of one meaning to one form, so that the rules meet only that.
//!
//! `let {ys = [x | x <- xs, not (x > n or p)]} in len ys > 0`
//! becomes `exists [1 | x <- xs, x <= n, not p]`.

use passmill_framework::{Branch, Has, Name, Pass, cases, exists, freshen, rewrite, substitute, uses};
use passmill_ir::analysis::written_lvalues;
use passmill_ir::build::Operand;
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, Kind, element_type, given_parts, has_value, held_type, row_type, type_of};

use crate::analysis::loop_nest::LoopNest;
use crate::analysis::terms::*;

/// The largest value that is copied to each of its uses.
const SMALL: usize = 60;
/// The most that a value's copies come to. Without it, each `let` of a chain could double the rest.
const ALL_COPIES: usize = 8 * SMALL;

pub fn normalize() -> Pass<Item, Item> {
    let description = "Inlines names for small values, pushes `not` inwards, and spells each test of emptiness as `exists`.";
    Pass::each_item("normalize", description, normalized::<Item>)
}

pub fn normalized<B: Branch<Lang = Lang>>(node: B) -> B
where
    Lang: Has<B::Shape, Field = B>,
{
    rewrite!(node, viewed {
        // The rules for a sorted or distinct collection need to see it where it is used.
        Let(name, value, body) => inlined::<Expr>(name, value, body, let_).map(|it| if has_rules(value) { normalized::<Expr>(it) } else { it }),
        With(name, value, rows) => inlined::<Rows>(name, value, rows, with).map(|it| if has_rules(value) { normalized::<Rows>(it) } else { it }),
        Binary(BinOp::Or, left, right) => factored(left, right),
        Not(condition) => negation(condition),
        Binary(op, left, right) if let Some(each) = by_each(op, left, right).or_else(|| by_each(op.mirrored(), right, left)) => each,
        Binary(op @ (BinOp::Eq | BinOp::Ne), xs, Zero(CollectionType(..)))
        | Binary(op @ (BinOp::Eq | BinOp::Ne), Zero(CollectionType(..)), xs) => {
            let any = exists(ones(rows_of(xs)));
            if op == BinOp::Ne { any } else { not(any) }
        }
        Binary(op @ (BinOp::Eq | BinOp::Ne), value, Zero(ty)) if held_type(ty).is_some() => {
            if op == BinOp::Ne { has_value(value) } else { not(has_value(value)) }
        }
        // Repeats make no difference to a search, unless each has an aggregate of state to keep.
        Exists(For(name, Distinct(_, rows), rest)) if !aggregates_state(rows, rest) => exists(ones(for_(name, collect(Kind::List, rows), rest))),
        Exists(For(name, Without(left, right), rest)) if kind_of(left) == Some(Kind::Set) && right.is_cheap() => {
            let is_kept = not(membership(var(name, element_type(type_of(left))), right));
            normalized::<Expr>(exists(for_(name, left, when(is_kept, rest))))
        }
        Exists(rows) => exists(ones(rows)),
        Binary(op, Sum(rows), Int(bound)) => emptiness(op, rows, bound),
        Binary(op, Int(bound), Sum(rows)) => emptiness(op.mirrored(), rows, bound),
        Sum(rows) => sum(conditions_from_head(rows)),
        Index(Reversed(list @ (Var(..) | StateVar(..))), position) => index(list, binary(BinOp::Sub, last_index(list), position)),
        Reversed(Sorted(ascending, elements)) => sorted(not(ascending), elements),
        Reversed(SortedRows(end, pairs)) if LoopNest::of(pairs).has_no_order() => sorted_rows(end.opposite(), pairs),
        Index(Sorted(Bool(ascending), elements), Int(0)) => {
            let (name, value) = variable("element", element_type(type_of(elements)));
            let pairs = for_(name, elements, one(make_tuple([value, value])));
            normalized::<Expr>(best(if ascending { End::Least } else { End::Greatest }, pairs))
        }
        Bind(name, value, body) if is_read_in_place(name, value, body) => normalized::<Stmt>(substitute(body, name, value)),
        Index(SortedRows(end, pairs), Int(0)) => best(end, pairs),
        Best(end, pairs) => best(end, with_tie_breaker(end, pairs)?),
        SortedRows(end, pairs) => sorted_rows(end, with_tie_breaker(end, pairs)?),
        First(For(name, SortedRows(end, pairs), One(row))) if LoopNest::of(pairs).has_no_order() => {
            normalized::<Expr>(best(end, mapped(name, pairs, |place| make_tuple([place, row]))))
        }
        Reversed(Collect(Kind::List, For(name, SortedRows(end, pairs), row @ One(_)))) if LoopNest::of(pairs).has_no_order() => {
            collect(Kind::List, for_(name, sorted_rows(end.opposite(), pairs), row))
        }
        Distinct(Kind::List, For(name, Sorted(ascending, all), One(Var(name, _)))) => sorted(ascending, distinct(Kind::Bag, rows_of(all))),
        // An entry of a `group`.
        First(For(name, keys @ Distinct(..), When(Binary(BinOp::Eq, Var(name, _), key), One(value))))
            if !mentions(key, &[name]) && !has_loop(key) && !has_extern(key) =>
        {
            normalized::<Expr>(cond(membership(key, keys), substitute(value, name, key), zero(type_of(value))))
        }
        // Rows are sifted before they are sorted, and cut before they are mapped.
        For(name, SortedRows(end, pairs), When(test, rest)) if !has_extern(test) => {
            let (own, pair) = variable("pair", row_type(pairs));
            let kept = when(substitute(test, name, get_part(pair, 1)), one(pair));
            normalized::<Rows>(for_(name, sorted_rows(end, for_(own, collect(Kind::List, pairs), kept)), rest))
        }
        For(name, Sorted(ascending, elements), When(test, rest)) if !has_extern(test) => {
            let kept = for_(name, elements, when(test, one(var(name, element_type(type_of(elements))))));
            normalized::<Rows>(for_(name, sorted(ascending, collect(Kind::List, freshen(kept))), rest))
        }
        // A group is not built only to be counted or added up, nor a row held only for its key.
        For(name, SortedRows(end, pairs), One(row)) if builds_groups(pairs, name, row) || shows_only_key(pairs, name, row) => {
            rows_of(normalized::<Expr>(sorted_rows(end, mapped(name, pairs, |place| make_tuple([place, row])))))
        }
        For(name, Slice(SortedRows(end, pairs), from, to), One(row)) if shows_only_key(pairs, name, row) => {
            let sorted = normalized::<Expr>(sorted_rows(end, mapped(name, pairs, |place| make_tuple([place, row]))));
            rows_of(slice(sorted, from, to))
        }
        Slice(Collect(Kind::List, For(name, list @ (Sorted(..) | SortedRows(..)), row @ One(_))), from, to) => {
            collect(Kind::List, for_(name, slice(list, from, to), row))
        }
        For(name, Cond(test, yes, no), rows) if !larger_than(rows, SMALL) => {
            both(when(test, for_(name, yes, rows)), when(negation(test), for_(name, no, rows)))
        }
    })
}

/// Pairs that come in the order of a number, with that number in their keys, so that they may come in any order.
fn with_tie_breaker(end: End, pairs: Rows) -> Option<Rows> {
    cases!(pairs, viewed {
        For(name, SortedRows(from, ranked), One(MakeTuple([key, value]))) if key != value && LoopNest::of(ranked).has_no_order() => {
            let ty = type_of(get_part(LoopNest::of(ranked).head()?, 0));
            let earliest = |place| if from == end { place } else { binary(BinOp::Sub, number(ty, -1), place) };
            is_integer(ty).then(|| normalized::<Rows>(mapped(name, ranked, |place| make_tuple([make_tuple([key, earliest(place)]), value]))))
        }
        _ => None,
    })
}

fn aggregates_state(rows: Rows, rest: Rows) -> bool {
    exists!(rows, viewed { StateVar(..) => true }) && exists!(rest, viewed { Sum(_) | Best(..) => true })
}

fn builds_groups(pairs: Rows, name: Name, row: Expr) -> bool {
    let builds = |pair: Expr| exists!(get_part(pair, 1), viewed { stop Sum(_) | Exists(_) | Best(..), Collect(..) => true });
    !matches!(row.view(), Var(own, _) if own == name)
        && !has_extern(row)
        && LoopNest::of(pairs).head().is_some_and(builds)
}

/// Whether `row` takes less than the value of each pair, and nothing in which ties can differ.
fn shows_only_key(pairs: Rows, name: Name, row: Expr) -> bool {
    let nest = LoopNest::of(pairs);
    // The passes that choose how to hold a List go by the spelling of its reads.
    nest.head().filter(|_| nest.has_no_order()).is_some_and(|pair| {
        let in_key =
            leaves(get_part(pair, 0)).into_iter().map(|part| ascending(part, part).0).collect::<Vec<_>>();
        let shown = leaves(substitute(row, name, get_part(pair, 1)));
        mentions_only(row, &[name])
            && shown.len() < leaves(get_part(pair, 1)).len()
            && shown.iter().all(|part| in_key.contains(part))
    })
}

/// What `row` makes of the key of each pair, with a name for its value.
fn mapped(name: Name, pairs: Rows, row: impl FnOnce(Expr) -> Expr) -> Rows {
    let (own, pair) = variable("pair", row_type(pairs));
    for_(own, collect(Kind::List, pairs), substitute(one(row(get_part(pair, 0))), name, get_part(pair, 1)))
}

/// Whether an op names some rows of state only to read them once or twice, before it writes anything.
fn is_read_in_place(name: Name, value: Expr, scope: Stmt) -> bool {
    let is_own = |lvalue: &Expr| matches!(lvalue.view(), Var(own, _) if uses(value, own) == 0);
    matches!(value.view(), Collect(..) | SortedRows(..))
        && !has_extern(value)
        && should_inline(name, value, scope)
        && (matches!(scope.view(), Assign(lvalue, _) if matches!(lvalue.view(), StateVar(..)))
            || written_lvalues(scope).iter().all(is_own))
        && !exists!(scope, viewed { ForEach(..) | While(..) => true, For(_, _, rest) => uses(rest, name) > 0 })
}

fn has_rules(value: Expr) -> bool {
    matches!(value.view(), Sorted(..) | SortedRows(..) | Distinct(..))
        || given_parts(value).is_some_and(|parts| parts.into_iter().any(has_rules))
}

/// A record that is too large to copy may have parts that are not.
fn inlined<B: Branch<Lang = Lang>>(
    name: Name,
    value: Expr,
    scope: B,
    bind: fn(Name, Expr, B) -> B,
) -> Option<B>
where
    Lang: Has<B::Shape, Field = B>,
{
    if should_inline(name, value, scope) {
        return Some(substitute(scope, name, value));
    }
    given_parts(value).filter(|_| !has_extern(value))?;
    let parts: Vec<_> =
        leaves(value).into_iter().map(|part| (variable(name.as_str(), type_of(part)), part)).collect();
    (parts.len() <= SMALL).then_some(())?;
    let whole = assemble(value, &mut parts.iter().map(|((_, variable), _)| *variable));
    Some(parts.into_iter().rev().fold(substitute(scope, name, whole), |scope, ((name, _), part)| {
        if should_inline(name, part, scope) { substitute(scope, name, part) } else { bind(name, part, scope) }
    }))
}

/// `(a and b) or (a and c)` as `a and (b or c)`, where `a` may be a key.
fn factored(left: Expr, right: Expr) -> Option<Expr> {
    let [left, right] = [left, right].map(|side| operands(BinOp::And, side));
    let (common, left): (Vec<Expr>, Vec<Expr>) = left.into_iter().partition(|part| right.contains(part));
    (!common.is_empty() && !left.iter().chain(&right).any(|part| has_extern(*part))).then(|| {
        let right = all_of(right.into_iter().filter(|part| !common.contains(part)));
        all_of([all_of(common), any_of([all_of(left), right])])
    })
}

/// `max(a, b) < c` as `a < c and b < c`, and its kin.
fn by_each(op: BinOp, extreme: Expr, bound: Expr) -> Option<Expr> {
    let (is_greatest, sides) = cases!(extreme, viewed {
        Cond(Binary(own @ (BinOp::Lt | BinOp::Gt), a, b), a, b) => (own == BinOp::Gt, [a, b]),
        _ => return None,
    });
    let needs_both = match op {
        BinOp::Lt | BinOp::Le => is_greatest,
        BinOp::Gt | BinOp::Ge => !is_greatest,
        _ => false,
    };
    let is_cheap = |part: Expr| !has_loop(part) && !has_extern(part) && !larger_than(part, SMALL);
    (needs_both && is_cheap(extreme) && is_cheap(bound))
        .then(|| all_of(sides.map(|side| normalized::<Expr>(binary(op, side, bound)))))
}

fn should_inline(name: Name, value: Expr, scope: impl Branch) -> bool {
    match uses(scope, name) {
        0 | 1 => true,
        // A collection's uses become lookups. A scan that stays is better named than repeated.
        copies => {
            !larger_than(value, SMALL.min(ALL_COPIES / copies))
                && !has_extern(value)
                && (kind_of(value).is_some() || !has_loop(value))
        }
    }
}

/// `len xs > 0` and its kin, where the count is of one collection and so cannot wrap.
fn emptiness(op: BinOp, rows: Rows, bound: i32) -> Option<Expr> {
    let nest = LoopNest::of(rows);
    if nest.sources.len() != 1 || nest.head()? != int(1) {
        return None;
    }
    match (op, bound) {
        (BinOp::Gt | BinOp::Ne, 0) | (BinOp::Ge, 1) => Some(exists(rows)),
        (BinOp::Le | BinOp::Eq, 0) | (BinOp::Lt, 1) => Some(not(exists(rows))),
        _ => None,
    }
}

/// `sum [c ? n : 0 | ..]` as `sum [n | .., c]`.
fn conditions_from_head(rows: Rows) -> Rows {
    if as_guarded(&LoopNest::of(rows)).is_none() {
        return rows;
    }
    // Conditions move between the loops, so no variable may hide another.
    as_guarded(&LoopNest::of(freshen(rows))).map_or(rows, |nest| conditions_from_head(nest.rows()))
}

fn as_guarded(nest: &LoopNest) -> Option<LoopNest> {
    let nothing = zero(row_type(nest.tail));
    match nest.head()?.view() {
        Cond(test, yes, no) if no == nothing => Some(nest.giving(yes).and([test])),
        Cond(test, yes, no) if yes == nothing => Some(nest.giving(no).and([negation(test)])),
        _ => None,
    }
}
