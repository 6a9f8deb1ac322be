//! What an ordered view must carry beside each key, to give the value that has the best one.
//!
//! For `argmin {j -> j.due} [j | j <- jobs, j.queue == q]` the order is `(j.due, j.id)`, and not `(j.due, j)`. Rows that
//! tie agree on what is left out, so the same one wins.

use std::iter::zip;

use itertools::Itertools;
use passmill_ir::viewed::*;
use passmill_ir::{is_floating, type_of};

use super::comparison::Comparison;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::terms::*;

pub struct Carried {
    key: Expr,
    value: Expr,
    /// The parts of the value that the conditions fix, and what they equal.
    fixed: Vec<(Expr, Expr)>,
    /// The parts that neither those nor the key give.
    others: Vec<Expr>,
}

impl Carried {
    pub fn of(nest: &LoopNest, key: Expr, value: Expr) -> Carried {
        let (names, mut others) = (nest.names(), leaves(value));
        let equalities = nest.conditions.iter().filter_map(|test| Comparison::equality(*test, &names));
        let fixed = equalities.filter(|it| is_plain(it.outer) && others.contains(&it.inner));
        let fixed = fixed.map(|it| (it.inner, it.outer)).collect_vec();
        let in_key = leaves(key).into_iter().map(|part| ascending(part, part).0).collect_vec();
        // A Float that equals 0 may be either zero.
        let is_given = |part: &Expr| in_key.contains(part) || fixed.iter().any(|(own, _)| own == part);
        others.retain(|part| is_floating(type_of(*part)) || !is_given(part));
        Carried { key, value, fixed, others }
    }

    pub fn order(&self) -> Expr {
        if self.others.is_empty() { self.key } else { make_tuple([self.key, self.carried()]) }
    }

    /// A whole value needs no taking apart.
    fn carried(&self) -> Expr {
        if self.others == leaves(self.value) { self.value } else { pack(&self.others) }
    }

    /// The value that has the `best` order, or the default unless there is `any`.
    pub fn value_at(&self, best: Expr, any: impl FnOnce() -> Expr) -> Expr {
        if !self.others.is_empty() && self.carried() == self.value {
            return get_part(best, 1);
        }
        let [(name, order), (any_name, has_any)] =
            [variable("best", type_of(best)), variable("any", bool_type())];
        let (key, others) = match self.others.len() {
            0 => (order, Vec::new()),
            count => (get_part(order, 0), unpack(get_part(order, 1), count)),
        };
        let held = [leaves(key), others.clone()].concat();
        let from_key = zip(leaves(self.key), leaves(key)).map(|(part, held)| ascending(part, held));
        let given = zip(self.others.clone(), others).chain(from_key).chain(self.fixed.clone()).collect_vec();
        // The best of no orders is all defaults, so only the parts that it does not hold need a test.
        let mut parts = leaves(self.value).into_iter().map(|part| match replace(part, &given) {
            part if held.contains(&part) => part,
            part => cond(has_any, part, zero(type_of(part))),
        });
        let value = assemble(self.value, &mut parts);
        let_(name, best, if mentions(value, &[any_name]) { let_(any_name, any(), value) } else { value })
    }
}
