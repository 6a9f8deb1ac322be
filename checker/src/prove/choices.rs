//! What the language leaves open, and so the solver may choose anew at each evaluation.
//!
//! No choice is constrained by an assertion: one that is not allowed stands for the interpreter's.

use passmill_ir::BinOp;

use super::collections::presence;
use super::evaluate::{Chooser, Evaluator};
use super::script::{FALSE, Sort, Term};
use super::symbolic::{Slot, Symbolic};

impl Evaluator<'_> {
    pub fn choice(&mut self, sort: Sort) -> Term {
        self.choices += 1;
        self.script.unknown(sort, &format!("choice {}", self.choices), &[])
    }

    /// For each slot, whether it is taken in place of an earlier one that is as good.
    pub fn tie_breaks(&mut self, slots: &[Slot], is_list: bool) -> Vec<Term> {
        let is_fixed = is_list || self.chooser == Chooser::Interpreter;
        slots.iter().map(|_| if is_fixed { FALSE } else { self.choice(Sort::Bool) }).collect()
    }

    /// The elements of a Bag or Set, in any order.
    pub fn shuffled(&mut self, slots: &[Slot]) -> Vec<Slot> {
        let (s, mut slots) = (self.script, slots.to_vec());
        if self.chooser == Chooser::Interpreter {
            return slots;
        }
        // The swaps of a bubble sort can make every permutation.
        for at in (1..slots.len()).flat_map(|end| (0..end).rev()).take_while(|_| !s.is_full()) {
            let swaps = self.choice(Sort::Bool);
            let either = |a: &Slot, b: &Slot| Slot {
                present: s.ite(swaps, a.present, b.present),
                element: s.choose(swaps, &a.element, &b.element),
            };
            (slots[at], slots[at + 1]) =
                (either(&slots[at + 1], &slots[at]), either(&slots[at], &slots[at + 1]));
        }
        slots
    }

    pub fn sum(&mut self, slots: &[Slot], zero: Term) -> Term {
        let s = self.script;
        let total = |term: &dyn Fn(Term) -> Term| {
            slots.iter().fold(zero, |total, slot| {
                s.ite(slot.present, s.arithmetic(BinOp::Add, total, term(slot.element.term())), total)
            })
        };
        let in_order = total(&|element| element);
        let sort @ Sort::Float(width) = s.sort(zero) else { return in_order };
        if self.chooser == Chooser::Interpreter || slots.len() <= 2 {
            return in_order;
        }
        // A sum of Floats is as exact as adding them in some order. Each order errs by under n / 2^24 of the sum
        // of their magnitudes, unless that overflows. It keeps a sign that all have, and two have only one sum.
        let float = |value: f64| s.float(width, value);
        let (digits, greatest) = if width == 32 { (22, f32::MAX.into()) } else { (51, f64::MAX) };
        let apply = |function, operands: &[Term]| s.apply(sort, function, operands);
        let (chosen, magnitude) = (self.choice(sort), total(&|element| apply("fp.abs", &[element])));
        let error = apply(
            "fp.mul RTP",
            &[magnitude, float(slots.len().next_power_of_two() as f64 / 2_f64.powi(digits))],
        );
        let is_near =
            s.test("fp.leq", &[apply("fp.abs", &[apply("fp.sub RTZ", &[chosen, in_order])]), error]);
        let is_close = s.implies(s.test("fp.lt", &[magnitude, float(greatest / 2.0)]), is_near);
        let keeps_sign = [BinOp::Ge, BinOp::Le].map(|order| {
            let has_sign = |number: &Symbolic| s.operate(order, number, &Symbolic::Scalar(zero));
            let each = slots.iter().map(|slot| s.implies(slot.present, has_sign(&slot.element)));
            s.implies(s.and(each), has_sign(&Symbolic::Scalar(chosen)))
        });
        let is_open = s.test("bvsgt", &[s.count(presence(slots)), s.int(2)]);
        s.ite(s.and([is_open, is_close, keeps_sign[0], keeps_sign[1]]), chosen, in_order)
    }
}
