//! Optionals, keys, and the functions of numbers and Strings, as terms.

use itertools::Itertools;
use passmill_framework::Name;
use passmill_ir::typed::*;
use passmill_ir::{
    BinOp, End, Kind, NumberFunction, Primitive, element_type, has_none, held_type, is_floating, type_of,
};

use super::collections::{filled, presence};
use super::evaluate::{Evaluator, field_position, is_list};
use super::script::{FALSE, Script, Sort, TRUE, Term};
use super::symbolic::Slot;
use super::symbolic::Symbolic::{self, Collection, Descending as Opposite, Parts, Scalar};

impl Evaluator<'_> {
    pub fn function(&mut self, expr: Expr, path: Term) -> Symbolic {
        let (s, ty) = (self.script, type_of(expr));
        let optional =
            |found, value, held: Type| if has_none(held) { value } else { Parts(vec![Scalar(found), value]) };
        match expr.view() {
            ListOf(elements) => {
                Collection(Kind::List, self.values(elements, path).into_iter().map(filled).collect())
            }
            Updated(record, fields) => {
                let mut parts = self.value(record, path).parts().to_vec();
                for FieldValue(name, value) in fields.iter().map(FieldValue::view) {
                    parts[field_position(record, name)] = self.value(value, path);
                }
                Parts(parts)
            }
            OrElse(found, otherwise) => {
                let (own, found) = (type_of(found), self.value(found, path));
                let is_there = if held_type(own).is_some() {
                    found.parts()[0].term()
                } else {
                    s.not(s.same(found.term(), s.int(0)))
                };
                let otherwise = self.value(otherwise, s.and([path, s.not(is_there)]));
                s.choose(is_there, if own == ty { &found } else { &found.parts()[1] }, &otherwise)
            }
            TryPrefix(keyword, xs) => {
                let (held, xs) = (element_type(type_of(xs)), self.value(xs, path));
                optional(s.or(presence(xs.slots())), self.keyword(keyword, &xs, held, FALSE), held)
            }
            TryArgBest(end, name, xs, key) => {
                let (found, best) = self.arg_best(end, name, xs, key, path);
                optional(found, best, element_type(type_of(xs)))
            }
            TryIndex(map, key) => {
                let held = type_of(index(map, key));
                let (value, chosen) = s.index(true, &self.value(map, path), &self.value(key, path), held);
                optional(s.or(chosen), value, held)
            }
            Descending(key) => Opposite(self.value(key, path).into()),
            SortedBy(name, xs, key) => {
                let slots = self.slots_for(xs, ty, path);
                Collection(Kind::List, s.sorted(&slots, &self.each(&slots, name, key, path), TRUE))
            }
            GroupBy(name, xs, key) => {
                let slots = self.value(xs, path).slots().to_vec();
                let keys = self.each(&slots, name, key, path);
                let keyed =
                    slots.iter().zip(keys).map(|(slot, element)| Slot { element, ..*slot }).collect_vec();
                let pair = |key: &Slot| {
                    let others = s.matches(&keyed, &key.element).into_iter().map(|same| s.not(same));
                    Slot {
                        element: Parts(vec![
                            key.element.clone(),
                            Collection(Kind::Bag, s.vacate(&slots, others)),
                        ]),
                        ..*key
                    }
                };
                Collection(Kind::Set, s.gather(Kind::Set, keyed.clone()).slots().iter().map(pair).collect())
            }
            // It may be any Set within the bound that holds its start.
            Reach(name, starts, next) => {
                self.choices += 1;
                let (starts, any) = (
                    self.value(starts, path),
                    self.unknowns.result(s, &format!("reach {}", self.choices), &[], ty),
                );
                let reached = s.join(&any, starts.slots());
                self.each(reached.slots(), name, next, path);
                reached
            }
            OnNumbers(function, operands) => match (function, &self.values(operands, path)[..]) {
                (NumberFunction::Abs, [x]) => {
                    let negated = Scalar(s.negate(x.term()));
                    s.choose(s.less(x, &negated), &negated, x)
                }
                (NumberFunction::Min, [a, b]) => s.choose(s.less(b, a), b, a),
                (_, [a, b]) => s.choose(s.less(a, b), b, a),
                (_, xs) => self
                    .average(xs[0].slots(), operands.iter().any(|xs| is_floating(element_type(type_of(xs))))),
            },
            Builtin(primitive, operands) => {
                let operands = Parts(self.values(operands, path)).leaves();
                match s.convert(primitive, operands[0]) {
                    Some(number) => Scalar(number),
                    None => self.unknowns.result(s, &format!("{primitive:?}"), &operands, ty),
                }
            }
            _ => self.value(expr, path),
        }
    }

    /// Whether there is an element, and one with the best key.
    pub fn arg_best(&mut self, end: End, name: Name, xs: Expr, key: Expr, path: Term) -> (Term, Symbolic) {
        let (s, ty, slots) = (self.script, type_of(xs), self.value(xs, path).slots().to_vec());
        let (keys, tie_breaks) = (self.each(&slots, name, key, path), self.tie_breaks(&slots, is_list(ty)));
        (s.or(presence(&slots)), s.best(end, &slots, &keys, &tie_breaks, s.default_of(element_type(ty))))
    }

    fn each(&mut self, slots: &[Slot], name: Name, body: Expr, path: Term) -> Vec<Symbolic> {
        let s = self.script;
        let value = |slot: &Slot| {
            self.with(name, slot.element.clone(), |inner| inner.value(body, s.and([path, slot.present])))
        };
        slots.iter().map(value).collect()
    }

    fn average(&mut self, slots: &[Slot], is_floating: bool) -> Symbolic {
        let s = self.script;
        let wide = |number: Term| match s.sort(number) {
            Sort::Bits(32) => s.apply(Sort::Bits(64), "(_ sign_extend 32)", &[number]),
            Sort::Float(32) => s.rounded(64, number),
            _ => number,
        };
        let numbers = slots
            .iter()
            .map(|slot| Slot { element: Scalar(wide(slot.element.term())), ..*slot })
            .collect_vec();
        let total = self.sum(&numbers, s.zero(if is_floating { Sort::Float(64) } else { Sort::Bits(64) }));
        let mean = s.arithmetic(BinOp::Div, s.rounded(64, total), s.rounded(64, s.count(presence(slots))));
        Parts(vec![Scalar(s.or(presence(slots))), Scalar(mean)])
    }
}

impl Script {
    /// None, for a function of Strings, which are only ranks here.
    fn convert(&self, primitive: Primitive, number: Term) -> Option<Term> {
        let cut = |width: u32| {
            let (least, limit) = (i64::MIN >> (64 - width), 2_f64.powi(width as i32 - 1));
            let whole = self.apply(Sort::Bits(width), &format!("(_ fp.to_sbv {width}) RTZ"), &[number]);
            let whole = self.ite(
                self.test("fp.geq", &[number, self.float(64, limit)]),
                self.number(width, !least),
                whole,
            );
            let whole = self.ite(
                self.test("fp.leq", &[number, self.float(64, -limit)]),
                self.number(width, least),
                whole,
            );
            self.ite(self.test("fp.isNaN", &[number]), self.number(width, 0), whole)
        };
        Some(match primitive {
            Primitive::DoubleOfLong | Primitive::DoubleOfFloat => self.rounded(64, number),
            Primitive::FloatOfDouble | Primitive::FloatOfLong => self.rounded(32, number),
            Primitive::LongOfDouble => cut(64),
            Primitive::IntOfDouble => cut(32),
            Primitive::IntOfLong => self.apply(Sort::Bits(32), "(_ extract 31 0)", &[number]),
            _ => return None,
        })
    }
}
