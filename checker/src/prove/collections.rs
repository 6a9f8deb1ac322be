//! What the language does with collections, on slots that may or may not be filled.

use passmill_ir::{BinOp, End, Kind};

use super::script::{FALSE, Script, TRUE, Term};
use super::symbolic::{Slot, Symbolic};

pub fn filled(element: Symbolic) -> Slot {
    Slot { present: TRUE, element }
}

pub fn presence(slots: &[Slot]) -> impl Iterator<Item = Term> {
    slots.iter().map(|slot| slot.present)
}

pub fn keys_of(pairs: &[Slot]) -> Vec<Slot> {
    pairs.iter().map(|pair| Slot { element: pair.element.parts()[0].clone(), ..*pair }).collect()
}

impl Script {
    pub fn count(&self, tests: impl IntoIterator<Item = Term>) -> Term {
        let ones = tests.into_iter().map(|test| self.ite(test, self.int(1), self.int(0)));
        ones.reduce(|total, one| self.arithmetic(BinOp::Add, total, one)).unwrap_or(self.int(0))
    }

    /// For each slot, whether it holds `wanted`.
    pub fn matches(&self, slots: &[Slot], wanted: &Symbolic) -> Vec<Term> {
        slots.iter().map(|slot| self.and([slot.present, self.equal(&slot.element, wanted)])).collect()
    }

    /// For each slot of a Map, whether it has that key.
    pub fn has_key(&self, slots: &[Slot], key: &Symbolic) -> Vec<Term> {
        slots.iter().map(|slot| self.and([slot.present, self.equal(&slot.element.parts()[0], key)])).collect()
    }

    /// For each slot of a List, whether it is the element at that index.
    pub fn is_at(&self, slots: &[Slot], index: Term) -> Vec<Term> {
        let at = slots.iter().zip(self.indexes(slots));
        at.map(|(slot, its)| self.and([slot.present, self.same(its, index)])).collect()
    }

    /// For each slot, how many are filled before it.
    pub fn indexes(&self, slots: &[Slot]) -> Vec<Term> {
        let mut before = self.int(0);
        let next = |present| {
            let after = self.arithmetic(BinOp::Add, before, self.count([present]));
            std::mem::replace(&mut before, after)
        };
        presence(slots).map(next).collect()
    }

    /// The element of the first chosen slot.
    pub fn select(&self, slots: &[Slot], chosen: &[Term], otherwise: Symbolic) -> Symbolic {
        slots
            .iter()
            .zip(chosen)
            .rfold(otherwise, |rest, (slot, chosen)| self.choose(*chosen, &slot.element, &rest))
    }

    /// Empties the slots for which the test holds.
    pub fn vacate(&self, slots: &[Slot], tests: impl IntoIterator<Item = Term>) -> Vec<Slot> {
        slots.iter().zip(tests).map(|(slot, test)| self.only_if(self.not(test), slot)).collect()
    }

    /// Keeps only the first test that holds.
    pub fn first_of(&self, tests: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let mut earlier = FALSE;
        let first = |test| {
            let is_first = self.and([test, self.not(earlier)]);
            earlier = self.or([earlier, test]);
            is_first
        };
        tests.into_iter().map(first).collect()
    }

    /// For each slot, whether it repeats an earlier one.
    pub fn repeats(&self, slots: &[Slot]) -> Vec<Term> {
        let repeats = |(at, slot): (usize, &Slot)| match self.is_full() {
            true => FALSE,
            false => self.and([slot.present, self.or(self.matches(&slots[..at], &slot.element))]),
        };
        slots.iter().enumerate().map(repeats).collect()
    }

    /// The slots as a collection; a Set keeps the first of each element.
    pub fn gather(&self, kind: Kind, slots: Vec<Slot>) -> Symbolic {
        Symbolic::Collection(
            kind,
            if kind == Kind::Set { self.vacate(&slots, self.repeats(&slots)) } else { slots },
        )
    }

    pub fn join(&self, left: &Symbolic, right: &[Slot]) -> Symbolic {
        self.gather(left.kind(), [left.slots(), right].concat())
    }

    pub fn without(&self, left: &Symbolic, right: &[Slot]) -> Symbolic {
        let remove = |slots: Vec<Slot>, gone: &Slot| {
            let found =
                self.matches(&slots, &gone.element).into_iter().map(|found| self.and([gone.present, found]));
            self.vacate(&slots, self.first_of(found))
        };
        Symbolic::Collection(
            left.kind(),
            right.iter().take_while(|_| !self.is_full()).fold(left.slots().to_vec(), remove),
        )
    }

    /// The same elements, with the empty slots last.
    pub fn packed(&self, slots: &[Slot]) -> Vec<Slot> {
        self.arrange(slots, &self.indexes(slots))
    }

    /// In the order of their keys. Ties keep theirs.
    pub fn sorted(&self, slots: &[Slot], keys: &[Symbolic], ascending: Term) -> Vec<Slot> {
        let rank = |at: usize| {
            self.count(slots.iter().enumerate().map(|(other, rival)| {
                let (a, b) = (&keys[other], &keys[at]);
                let ahead = self.ite(ascending, self.less(a, b), self.less(b, a));
                self.and([rival.present, if other < at { self.or([ahead, self.equal(a, b)]) } else { ahead }])
            }))
        };
        let ranks: Vec<Term> = (0..slots.len()).take_while(|_| !self.is_full()).map(rank).collect();
        self.arrange(slots, &ranks)
    }

    fn arrange(&self, slots: &[Slot], positions: &[Term]) -> Vec<Slot> {
        let at = |position: usize| {
            let lands = |(slot, its): (&Slot, &Term)| {
                self.and([slot.present, self.same(*its, self.int(position as i64))])
            };
            let chosen: Vec<Term> = slots.iter().zip(positions).map(lands).collect();
            Slot {
                element: self.select(slots, &chosen, slots[position].element.clone()),
                present: self.or(chosen),
            }
        };
        (0..slots.len()).take_while(|_| !self.is_full()).map(at).collect()
    }

    /// An element with the best key. Of two that tie it is the earlier, unless `tie_breaks` holds for the later.
    pub fn best(
        &self,
        end: End,
        slots: &[Slot],
        keys: &[Symbolic],
        tie_breaks: &[Term],
        default: Symbolic,
    ) -> Symbolic {
        let Some(first) = keys.first() else { return default };
        let (mut found, mut best_key, mut best) = (FALSE, first.clone(), default);
        for ((slot, key), tie_break) in slots.iter().zip(keys).zip(tie_breaks) {
            let better =
                if end == End::Least { self.less(key, &best_key) } else { self.less(&best_key, key) };
            let better = self.or([better, self.and([*tie_break, self.equal(key, &best_key)])]);
            let wins = self.and([slot.present, self.implies(found, better)]);
            (best_key, best) = (self.choose(wins, key, &best_key), self.choose(wins, &slot.element, &best));
            found = self.or([found, slot.present]);
        }
        best
    }
}
