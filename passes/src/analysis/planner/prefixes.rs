//! The Strings that start with an argument are a range, and those that it starts with are its prefixes.

use passmill_framework::{any_free, cases, collect, exists, freshen};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, Kind, Primitive};

use super::comparison::is_constant;
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// The expression in two cases, since the range has no end if the prefix is empty or all of the last character.
pub fn by_prefix_range(expr: Expr) -> Option<Expr> {
    let tests = collect!(expr, viewed {
        stop View(..),
        Builtin(Primitive::StartsWith, [text, prefix])
            if any_free(text, |name| env.binds(name)) && !any_free(prefix, |name| env.binds(name)) => (this, text, prefix),
    });
    let is_given =
        |prefix: Expr| exists!(prefix, viewed { Var(..) | StateVar(..) => true }) && !has_extern(prefix);
    let &(.., prefix) = tests.iter().find(|&&(_, text, prefix)| is_given(prefix) && !has_extern(text))?;
    fired("prefix-range");
    let (name, after) = variable("after", string_type());
    let case = |has_end: bool| {
        let range = |text| {
            all_of(
                [binary(BinOp::Ge, text, prefix)]
                    .into_iter()
                    .chain(has_end.then(|| binary(BinOp::Lt, text, after))),
            )
        };
        let own = tests.iter().filter(|&&(_, text, own)| own == prefix && !has_extern(text));
        freshen(replace(expr, &own.map(|&(test, text, _)| (test, range(text))).collect::<Vec<_>>()))
    };
    let cases = cond(non_zero(after), case(true), case(false));
    Some(let_(name, builtin(Primitive::AfterPrefix, [prefix]), cases))
}

/// `p.starts_with(x.name)` as a lookup of the prefix of each length that some name has, and likewise for suffixes.
/// To try every length would take quadratic time in a long `p`.
pub fn by_each_prefix(nest: &LoopNest) -> Option<Rows> {
    let [source] = nest.sources[..] else { return None };
    let (at, test, whole, part) = (0..).zip(&nest.conditions).find_map(|(at, &condition)| cases!(condition, viewed {
        Builtin(test @ (Primitive::StartsWith | Primitive::EndsWith), [whole, part])
            if !mentions(whole, &[source.name]) && !is_constant(whole) && !nest.reads_list() => Some((at, test, whole, part)),
        _ => None,
    }))?;
    let [own, all] = [part, whole].map(|text| builtin(Primitive::Length, [text]));
    let longest = |most: Expr| {
        let shorter = LoopNest { conditions: vec![binary(BinOp::Le, own, most)], ..nest.giving(int(1)) };
        collect(Kind::List, when(exists(shorter.rows()), one(shorter.farthest(End::Greatest, own))))
    };
    let (name, size) = variable("size", int_type());
    let collection = reach(name, longest(all), longest(binary(BinOp::Sub, size, int(1))));
    let [from, to] =
        if test == Primitive::StartsWith { [int(0), size] } else { [binary(BinOp::Sub, all, size), all] };
    let mut nest = nest.swapping(at, [equal(part, builtin(Primitive::Substring, [whole, from, to]))]);
    nest.sources.insert(0, Source { name, collection });
    Some(nest.rows())
}
