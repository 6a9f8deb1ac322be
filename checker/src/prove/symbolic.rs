//! Values made of terms, with the language's equality, order and arithmetic.

use itertools::{EitherOrBoth, Itertools};
use passmill_ir::typed::*;
use passmill_ir::{BinOp, Kind, part_types};

use super::script::{FALSE, Script, Sort, TRUE, Term};

#[derive(Clone)]
pub enum Symbolic {
    Scalar(Term),
    Parts(Vec<Symbolic>),
    /// A Map is a Set of pairs.
    Collection(Kind, Vec<Slot>),
    /// A key that has the opposite order.
    Descending(Box<Symbolic>),
}

/// A position in a collection, which has its element only if `present`.
#[derive(Clone)]
pub struct Slot {
    pub present: Term,
    pub element: Symbolic,
}

use Symbolic::{Collection, Parts, Scalar};

impl Symbolic {
    pub fn term(&self) -> Term {
        let Scalar(term) = self else { unreachable!("typed code wants a scalar only of a scalar") };
        *term
    }

    pub fn parts(&self) -> &[Symbolic] {
        if let Parts(parts) = self { parts } else { &[] }
    }

    pub fn slots(&self) -> &[Slot] {
        if let Collection(_, slots) = self { slots } else { &[] }
    }

    pub fn kind(&self) -> Kind {
        if let Collection(kind, _) = self { *kind } else { Kind::Bag }
    }

    pub fn leaves(&self) -> Vec<Term> {
        match self {
            Scalar(term) => vec![*term],
            Symbolic::Descending(key) => key.leaves(),
            Parts(parts) => parts.iter().flat_map(Symbolic::leaves).collect(),
            Collection(_, slots) => {
                slots.iter().flat_map(|slot| [vec![slot.present], slot.element.leaves()].concat()).collect()
            }
        }
    }
}

impl Script {
    pub fn default_of(&self, ty: Type) -> Symbolic {
        match ty.view() {
            BoolType => Scalar(FALSE),
            LongType | NativeType(_) | StringType => Scalar(self.number(64, 0)),
            FloatType => Scalar(self.float(32, 0.0)),
            DoubleType => Scalar(self.float(64, 0.0)),
            IntType | EnumType(_) | HandleType(_) => Scalar(self.int(0)),
            TupleType(_) | RecordType(_) => {
                Parts(part_types(ty).into_iter().map(|part| self.default_of(part)).collect())
            }
            CollectionType(kind, _) => Collection(kind, Vec::new()),
            MapType(..) => Collection(Kind::Set, Vec::new()),
        }
    }

    pub fn choose(&self, test: Term, yes: &Symbolic, no: &Symbolic) -> Symbolic {
        match (yes, no) {
            (Scalar(a), Scalar(b)) => Scalar(self.ite(test, *a, *b)),
            (Symbolic::Descending(a), Symbolic::Descending(b)) => {
                Symbolic::Descending(self.choose(test, a, b).into())
            }
            (Parts(a), Parts(b)) => Parts(a.iter().zip(b).map(|(a, b)| self.choose(test, a, b)).collect()),
            _ => {
                let slots = yes.slots().iter().zip_longest(no.slots()).map(|pair| match pair {
                    EitherOrBoth::Both(a, b) => Slot {
                        present: self.ite(test, a.present, b.present),
                        element: self.choose(test, &a.element, &b.element),
                    },
                    EitherOrBoth::Left(a) => self.only_if(test, a),
                    EitherOrBoth::Right(b) => self.only_if(self.not(test), b),
                });
                Collection(yes.kind(), slots.collect())
            }
        }
    }

    pub fn only_if(&self, test: Term, slot: &Slot) -> Slot {
        Slot { present: self.and([slot.present, test]), element: slot.element.clone() }
    }

    pub fn same(&self, a: Term, b: Term) -> Term {
        match self.sort(a) {
            _ if a == b => TRUE,
            Sort::Float(_) => self.or([self.test("=", &[a, b]), self.test("fp.eq", &[a, b])]),
            _ => self.test("=", &[a, b]),
        }
    }

    pub fn equal(&self, a: &Symbolic, b: &Symbolic) -> Term {
        match (a, b) {
            _ if self.is_full() => TRUE,
            (Scalar(a), Scalar(b)) => self.same(*a, *b),
            (Symbolic::Descending(a), Symbolic::Descending(b)) => self.equal(a, b),
            (Parts(a), Parts(b)) => self.and(a.iter().zip(b).map(|(a, b)| self.equal(a, b))),
            (Collection(Kind::List, _), Collection(Kind::List, _)) => self.compare_lists(a, b).1,
            _ => {
                let as_often = |slot: &Slot| {
                    let [in_a, in_b] = [a, b].map(|xs| self.count(self.matches(xs.slots(), &slot.element)));
                    self.implies(slot.present, self.same(in_a, in_b))
                };
                self.and(a.slots().iter().chain(b.slots()).map(as_often))
            }
        }
    }

    pub fn less(&self, a: &Symbolic, b: &Symbolic) -> Term {
        match (a, b) {
            (&Scalar(a), &Scalar(b)) => match self.sort(a) {
                Sort::Bool => self.and([self.not(a), b]),
                Sort::Bits(_) => self.test("bvslt", &[a, b]),
                Sort::Float(_) => {
                    self.and([self.not(self.test("fp.isNaN", &[a])), self.not(self.test("fp.geq", &[a, b]))])
                }
            },
            (Symbolic::Descending(a), Symbolic::Descending(b)) => self.less(b, a),
            (Parts(a), Parts(b)) => (a.iter().zip(b))
                .rfold(FALSE, |rest, (a, b)| self.ite(self.equal(a, b), rest, self.less(a, b))),
            _ => self.compare_lists(a, b).0,
        }
    }

    /// Whether `a` is less, and whether they are equal.
    fn compare_lists(&self, a: &Symbolic, b: &Symbolic) -> (Term, Term) {
        let (a, b) = (self.packed(a.slots()), self.packed(b.slots()));
        a.iter().zip_longest(&b).rfold((FALSE, TRUE), |(rest_less, rest_equal), pair| {
            let (in_a, in_b) = pair.clone().map_any(|a| a.present, |b| b.present).or(FALSE, FALSE);
            let (less, equal) = (pair.both()).map_or((FALSE, TRUE), |(a, b)| {
                (self.less(&a.element, &b.element), self.equal(&a.element, &b.element))
            });
            let less = self.and([in_b, self.implies(in_a, self.ite(equal, rest_less, less))]);
            (less, self.ite(in_a, self.and([in_b, equal, rest_equal]), self.not(in_b)))
        })
    }

    /// Any operator but the lazy ones.
    pub fn operate(&self, op: BinOp, a: &Symbolic, b: &Symbolic) -> Term {
        match op {
            BinOp::Eq => self.equal(a, b),
            BinOp::Ne => self.not(self.equal(a, b)),
            BinOp::Lt => self.less(a, b),
            BinOp::Gt => self.less(b, a),
            BinOp::Le => self.not(self.less(b, a)),
            BinOp::Ge => self.not(self.less(a, b)),
            _ => self.arithmetic(op, a.term(), b.term()),
        }
    }

    pub fn arithmetic(&self, op: BinOp, a: Term, b: Term) -> Term {
        let (on_bits, on_floats) = match op {
            BinOp::Add => ("bvadd", "fp.add RNE"),
            BinOp::Sub => ("bvsub", "fp.sub RNE"),
            BinOp::Mul => ("bvmul", "fp.mul RNE"),
            BinOp::Div => ("bvsdiv", "fp.div RNE"),
            _ => ("bvsrem", "fp.rem"),
        };
        let (function, zero) = match self.sort(a) {
            Sort::Bits(width) => (on_bits, self.number(width, 0)),
            sort => (on_floats, self.zero(sort)),
        };
        let result = self.apply(self.sort(a), function, &[a, b]);
        if op == BinOp::Div { self.ite(self.same(b, zero), zero, result) } else { result }
    }
}
