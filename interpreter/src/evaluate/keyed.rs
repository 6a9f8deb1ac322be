//! Expressions that apply a function to each element of a collection: to find the best, sort, group or go on from it.

use indexmap::{IndexMap, IndexSet};
use passmill_framework::Name;
use passmill_ir::any::*;
use passmill_ir::{End, Kind, element_type, type_of};

use super::collections::{BestSoFar, check_length, or_default};
use super::scope::{Code, Scope, code};
use super::{Outcome, Rules, Value};

/// Each element, after its key.
type Keyed = Vec<(Value, Value)>;

impl Scope<'_> {
    pub(super) fn arg_best(&mut self, end: End, name: Name, xs: Expr, key: Expr, is_optional: bool) -> Code {
        let (element, checked) = (element_type(type_of(xs)), self.program.rules == Rules::Checked);
        let default = Value::zero(element);
        self.keyed(name, xs, key, move |keyed| {
            let mut best = BestSoFar::new(end);
            keyed.into_iter().for_each(|(key, x)| best.meet(key, &x));
            match is_optional {
                true => Ok(Value::optional(best.value(), element)),
                false => or_default(best.value(), &default, checked),
            }
        })
    }

    pub(super) fn sorted_by(&mut self, name: Name, xs: Expr, key: Expr) -> Code {
        self.keyed(name, xs, key, |keyed| Ok(in_order(keyed, End::Least)))
    }

    pub(super) fn group_by(&mut self, name: Name, xs: Expr, key: Expr) -> Code {
        self.keyed(name, xs, key, |keyed| {
            let mut groups = IndexMap::<Value, Vec<Value>>::new();
            keyed.into_iter().for_each(|(key, x)| groups.entry(key).or_default().push(x));
            let pairs =
                groups.into_iter().map(|(key, xs)| Value::tuple([key, Value::collection(Kind::Bag, xs)]));
            Ok(Value::collection(Kind::Set, pairs.collect()))
        })
    }

    pub(super) fn reach(&mut self, name: Name, starts: Expr, next: Expr) -> Code {
        let (starts, next) = (self.expression(starts), self.with(name, |scope| scope.expression(next)));
        let checked = self.program.rules == Rules::Checked;
        code(move |m| {
            let (mut reached, mut visited) =
                (IndexSet::<Value>::from_iter(starts(m)?.elements().to_vec()), 0);
            while let Some(x) = reached.get_index(visited).cloned() {
                m.tick()?;
                reached.extend(m.with(x, &next)?.elements().iter().cloned());
                visited += 1;
                check_length(reached.len(), checked)?;
            }
            Ok(Value::collection(Kind::Set, reached.into_iter().collect()))
        })
    }

    fn keyed(
        &mut self,
        name: Name,
        xs: Expr,
        key: Expr,
        finish: impl Fn(Keyed) -> Outcome<Value> + 'static,
    ) -> Code {
        let (xs, key) = (self.expression(xs), self.with(name, |scope| scope.expression(key)));
        code(move |m| {
            let xs = xs(m)?;
            let keyed = xs.elements().iter().map(|x| Ok((m.with(x.clone(), &key)?, x.clone())));
            finish(keyed.collect::<Outcome<_>>()?)
        })
    }
}

/// The List of the elements, from one end of their keys. Ties keep their order.
pub(super) fn in_order(mut keyed: Keyed, from: End) -> Value {
    keyed.sort_by(|(a, _), (b, _)| if from == End::Least { a.cmp(b) } else { b.cmp(a) });
    Value::collection(Kind::List, keyed.into_iter().map(|(_, x)| x).collect())
}
