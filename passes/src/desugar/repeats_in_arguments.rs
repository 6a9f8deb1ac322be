//! Takes methods whose Set arguments may arrive with repeats, and whose Maps with a key in several pairs. Leaves
//! them without, unless the method only searches them.
//!
//! ```text
//! query count(s : Set<Int>)  len s
//! query count(s : Set<Int>)  let {s = Distinct(Set, s)} in len s
//! ```

use passmill_framework::{Branch, List, Name, cases, collect, fresh, pass, rewrite, uses};
use passmill_ir::desugaring::inlined::{self, *};
use passmill_ir::{Access, Keyword};

use crate::desugar::build::repeats::{can_repeat, without_repeats};

pass! {
    /// Drops the repeats from Set and Map arguments, and from what externs give.
    pub fn distinct_set_arguments: inlined {
        CallExtern(name, arguments, ty) if can_repeat(ty) => {
            let result = fresh("result");
            let_(result, call_extern(name, arguments, ty), without_repeats(var(result, ty), ty))
        }
        Query(name, doc, access, params, assumptions, body) => {
            let body = cleaned(params, body).into_iter().fold(body, |body, (name, value)| let_(name, value, body));
            query(name, doc, access, params, assumptions.iter().map(|each| assumption(params, each)), body)
        }
        // It uses each argument once.
        Op(name, doc, Access::Constructor, params, assumptions, body) => {
            let body = rewrite!(body, inlined { Var(_, ty) => without_repeats(this, ty) });
            op(name, doc, Access::Constructor, params, assumptions, body)
        }
        Op(name, doc, access, params, assumptions, body) => {
            let body = cleaned(params, body).into_iter().fold(body, |body, (name, value)| bind(name, value, body));
            op(name, doc, access, params, assumptions.iter().map(|each| assumption(params, each)), body)
        }
    }
}

fn assumption(params: List<Param>, assumption: Assumption) -> Assumption {
    let Assume(text, test) = assumption.view();
    assume(text, cleaned(params, test).into_iter().fold(test, |test, (name, value)| let_(name, value, test)))
}

/// The parameters whose repeats `body` could notice, each with its value without them.
fn cleaned(params: List<Param>, body: impl Branch<Lang = Lang>) -> Vec<(Name, Expr)> {
    let needs_it = |name: Name, ty: Type| match ty.view() {
        _ if !can_repeat(ty) => false,
        CollectionType(_, element) if !can_repeat(element) => is_used_beyond_search(name, body),
        _ => uses(body, name) > 0,
    };
    let params = params.iter().map(Param::view).filter(|&Param(name, ty)| needs_it(name, ty));
    params.map(|Param(name, ty)| (name, without_repeats(var(name, ty), ty))).collect()
}

fn is_used_beyond_search(name: Name, body: impl Branch<Lang = Lang>) -> bool {
    let is_argument = |xs: Expr| {
        cases!(xs, inlined {
            Var(used, _) | Collect(_, For(_, Var(used, _), _)) => used == name,
            _ => false,
        })
    };
    let searches = collect!(body, inlined {
        Member(_, xs) | Prefix(Keyword::Exists | Keyword::Empty | Keyword::Any | Keyword::All, xs)
            if !env.binds(name) && is_argument(xs) => (),
    });
    uses(body, name) > searches.len()
}
