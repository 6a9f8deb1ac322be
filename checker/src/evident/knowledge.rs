//! What follows from some conditions, by a few rounds of instantiation and unit propagation.

use passmill_framework::{Name, exists, free_names, rewrite, substitute};
use passmill_ir::BinOp;
use passmill_ir::any::{self, *};

use super::formulas::{Formula, equal, literal, witness};

const ROUNDS: usize = 3;
/// With these limits, giving up costs less than the search that follows.
const MOST_CASES: usize = 32;
const MOST_ATOMS: usize = 64;
const MOST_EQUALITIES: usize = 8;

#[derive(Clone, Default)]
pub struct Knowledge {
    /// What has been learned, and not yet taken apart.
    unread: Vec<Expr>,
    atoms: Vec<(Expr, bool)>,
    /// The first of each pair is written as the second.
    equalities: Vec<(Expr, Expr)>,
    equated: usize,
    disjunctions: Vec<(Expr, Expr)>,
    universals: Vec<Universal>,
    is_contradictory: bool,
}

/// Each element of a collection meets a test.
#[derive(Clone)]
struct Universal {
    name: Name,
    source: Expr,
    test: Expr,
    applied_to: Vec<Expr>,
}

impl Knowledge {
    pub fn learn(&mut self, condition: Expr) {
        match condition.view() {
            Binary(BinOp::And, a, b) => [a, b].into_iter().for_each(|side| self.learn(side)),
            _ => self.unread.push(condition),
        }
    }

    pub fn with(&self, condition: Expr) -> Knowledge {
        let mut more = self.clone();
        more.learn(condition);
        more
    }

    /// The conditions, as they were learned.
    pub fn conditions(&self) -> &[Expr] {
        &self.unread
    }

    pub fn implies(&self, condition: Expr) -> bool {
        self.unread.contains(&condition) || self.refutes(not(condition))
    }

    /// Whether the condition cannot hold. Only its own disjunctions are split into cases.
    pub fn refutes(&self, condition: Expr) -> bool {
        let mut known = self.clone();
        known.propagate();
        known.refutes_all(vec![condition], &mut { MOST_CASES })
    }

    fn refutes_all(mut self, mut conditions: Vec<Expr>, cases: &mut usize) -> bool {
        while let Some(condition) = conditions.pop().filter(|_| !self.is_contradictory) {
            match Formula::of(condition) {
                Formula::And(a, b) => conditions.extend([a, b]),
                Formula::Exists(name, source, test) => conditions.push(witness(name, source, test)),
                Formula::Or(a, b) if *cases > 0 => {
                    *cases -= 1;
                    let with = |side| [&conditions[..], &[side]].concat();
                    return self.clone().refutes_all(with(a), cases) && self.refutes_all(with(b), cases);
                }
                formula => self.note(formula),
            }
        }
        (0..=ROUNDS).any(|round| {
            if round > 0 && self.atoms.len() < MOST_ATOMS {
                self.instantiate();
            }
            self.propagate();
            self.is_contradictory
        })
    }

    /// Unit propagation: takes apart what is unread, and settles the disjunctions that have one side left.
    pub fn propagate(&mut self) {
        while !self.unread.is_empty() && !self.is_contradictory {
            while let Some(condition) = self.unread.pop() {
                self.note(Formula::of(condition));
            }
            for (a, b) in std::mem::take(&mut self.disjunctions) {
                match (self.is_false(a), self.is_false(b)) {
                    (true, _) => self.unread.push(b),
                    (_, true) => self.unread.push(a),
                    _ => self.disjunctions.push((a, b)),
                }
            }
        }
    }

    fn note(&mut self, formula: Formula) {
        match formula {
            Formula::Known(holds) => self.is_contradictory |= !holds,
            Formula::And(a, b) => self.unread.extend([a, b]),
            Formula::Or(a, b) => self.disjunctions.push((a, b)),
            Formula::Exists(name, source, test) => self.unread.push(witness(name, source, test)),
            Formula::ForAll(name, source, test) => {
                self.universals.push(Universal { name, source, test, applied_to: Vec::new() })
            }
            Formula::Atom(atom, holds) => {
                let atom = self.rewritten(atom);
                match (self.value(atom), atom.view()) {
                    (Some(known), _) => self.is_contradictory |= known != holds,
                    (None, Binary(BinOp::Eq, a, b)) if holds && self.equated < MOST_EQUALITIES => {
                        self.equate(a, b)
                    }
                    (None, _) => self.atoms.push((atom, holds)),
                }
            }
        }
    }

    /// From now on one side stands for both: if possible, the one that has parts to look at.
    fn equate(&mut self, a: Expr, b: Expr) {
        let holds = |whole: Expr, part| exists!(whole, any { Expr(inner) => inner == part });
        let keeps_first = holds(b, a) || !holds(a, b) && matches!(a.view(), MakeTuple(_) | EnumCase(..));
        self.equalities.push(if keeps_first { (b, a) } else { (a, b) });
        self.equated += 1;
        let (old, _) = self.equalities[self.equalities.len() - 1];
        let stale = self.atoms.extract_if(.., |(atom, _)| holds(*atom, old));
        self.unread.extend(stale.map(|(atom, holds)| literal(atom, holds)));
        let earlier = self.equalities.len() - 1;
        let stale = self.equalities.extract_if(..earlier, |(other, _)| *other != old && holds(*other, old));
        self.unread.extend(stale.map(|(a, b)| equal(a, b)));
    }

    fn rewritten(&self, atom: Expr) -> Expr {
        // Either of two equalities can make room for the other.
        self.equalities.iter().rev().chain(self.equalities.iter().skip(1)).fold(atom, |atom, &(old, new)| {
            let is_hidden = |env: &passmill_framework::Env<()>| {
                [old, new].into_iter().flat_map(free_names).any(|name| env.binds(name))
            };
            rewrite!(atom, any { before Expr(part) if part == old && !is_hidden(env) => new })
        })
    }

    /// Of an atom that is `rewritten`.
    fn value(&self, atom: Expr) -> Option<bool> {
        let mirrored = match atom.view() {
            Bool(value) => return Some(value),
            Binary(op, a, b) if op.is_comparison() => binary(op.mirrored(), b, a),
            _ => atom,
        };
        self.atoms.iter().find(|(known, _)| *known == atom || *known == mirrored).map(|(_, holds)| *holds)
    }

    fn is_false(&self, condition: Expr) -> bool {
        match Formula::of(condition) {
            Formula::Known(holds) => !holds,
            Formula::And(a, b) => self.is_false(a) || self.is_false(b),
            Formula::Or(a, b) => self.is_false(a) && self.is_false(b),
            Formula::Atom(atom, holds) => self.value(self.rewritten(atom)) == Some(!holds),
            Formula::Exists(..) | Formula::ForAll(..) => false,
        }
    }

    fn instantiate(&mut self) {
        for (atom, _) in self.atoms.iter().filter(|(_, holds)| *holds) {
            let Member(element, collection) = atom.view() else { continue };
            for rule in &mut self.universals {
                if rule.source == collection && !rule.applied_to.contains(&element) {
                    rule.applied_to.push(element);
                    self.unread.push(substitute(rule.test, rule.name, element));
                }
            }
        }
    }
}
