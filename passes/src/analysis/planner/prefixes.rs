//! The Strings that start with an argument are a range.

use passmill_framework::{any_free, collect, exists, freshen};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, Primitive};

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
