//! Takes comparisons and hashes of any type, and leaves those of scalars. Bags and Sets are equal, and
//! hash alike, in any order. A keyed hash takes in a value's scalars one by one, through SipHash.
//!
//! ```text
//! key == (a, b)   =>   key.0 == a and key.1 == b
//! xs == ys        =>   equalIntBag(xs, ys)
//! ```

use passmill_framework::{pass, rewrite};
use passmill_ir::BinOp::{self, *};
use passmill_ir::any::{self, *};
use passmill_ir::{BitOp, Capabilities, Kind, loops, type_of};

use crate::lower::helpers::{Helpers, with_helpers};
use crate::lower::type_names::aliases;
use passmill_ir::build::*;
use passmill_ir::hashing::{FEW, GOLDEN, Request, for_unmatched, sip_hash};

pass! {
    /// Compares and hashes records, tuples and collections by their parts.
    pub fn expand_comparisons(target: Capabilities): loops, with aliases = aliases, sharing {
        before Function { body, .. } => with_helpers(this, &aliases, |helpers| {
            Expander { helpers, has_secrets: target.keyed_hashes }.expand(of(body))
        }),
    }
}

#[derive(Clone, Copy)]
struct Expander<'a> {
    helpers: &'a Helpers<'a>,
    has_secrets: bool,
}

impl Expander<'_> {
    fn expand(self, body: Stmt) -> Stmt {
        rewrite!(body, any {
            Binary(op, a, b) if op.is_comparison() && is_compound(b) => self.compare(op, a, b),
            HashOf(value) => match Request::of(value) {
                Request::Keyed(seed, value) if self.has_secrets => self.keyed_hash(seed, value),
                Request::Seed(_) if self.has_secrets => entropy(),
                Request::Keyed(_, value) => self.hash(value).op(Mul, long(GOLDEN)),
                Request::Seed(old) => old,
                Request::Fast(value) => self.hash(value),
            }
        })
    }

    fn compare(self, op: BinOp, a: Expr, b: Expr) -> Expr {
        match op {
            _ if !is_compound(b) => binary(op, a, b),
            Eq => self.equal(a, b),
            Ne => not(self.equal(a, b)),
            Lt => self.less(a, b),
            Gt => self.less(b, a),
            Le => not(self.less(b, a)),
            _ => not(self.less(a, b)),
        }
    }

    fn equal(self, a: Expr, b: Expr) -> Expr {
        let by_parts = |a, b| zip(a, b).fold(bool(true), |all, (a, b)| all.op(And, self.compare(Eq, a, b)));
        match (a.view(), b.view(), type_of(a).view()) {
            (Zero(_), ..) => length(b).op(Eq, int(0)),
            (_, Zero(_), _) => length(a).op(Eq, int(0)),
            (.., CollectionType(kind, _)) => self.test("equal", a, b, |a, b| {
                let same = if kind == Kind::List { same_in_order(a, b) } else { same_in_any_order(a, b) };
                block([differ_if(length(a).op(Ne, length(b))), same, answer(bool(true))])
            }),
            _ if in_pieces(a, b) => by_parts(a, b),
            _ => self.helpers.call(("equal", &[type_of(a)]), [("a", a), ("b", b)], bool_type(), |[a, b]| {
                answer(by_parts(a, b))
            }),
        }
    }

    fn less(self, a: Expr, b: Expr) -> Expr {
        match type_of(a).view() {
            CollectionType(..) => self.test("less", a, b, |a, b| {
                let shorter = length(a).op(Lt, length(b));
                let common = counting("i", int(0), cond(shorter, length(a), length(b)), |i| {
                    let (a, b) = (element(a, i), element(b, i));
                    provided(a.op(Ne, b), answer(a.op(Lt, b)))
                });
                block([common, answer(shorter)])
            }),
            _ if in_pieces(a, b) => first_difference(a, b, |op, a, b| self.compare(op, a, b)),
            _ => self.test("less", a, b, |a, b| answer(first_difference(a, b, binary))),
        }
    }

    fn test(self, verb: &str, a: Expr, b: Expr, body: impl FnOnce(Expr, Expr) -> Stmt) -> Expr {
        self.helpers
            .call((verb, &[type_of(a)]), [("a", a), ("b", b)], bool_type(), |[a, b]| self.expand(body(a, b)))
    }

    fn hash(self, value: Expr) -> Expr {
        let by_parts = |value| {
            let hashes = parts(value).into_iter().flatten().map(|part| self.hash(part));
            hashes.reduce(followed_by).unwrap_or(long(0))
        };
        let body = |[value]: [Expr; 1]| match type_of(value).view() {
            CollectionType(kind, _) => self.hash_elements(kind, value),
            _ => answer(by_parts(value)),
        };
        match value {
            _ if !is_compound(value) => hash_of(value),
            _ if is_literal(value) => by_parts(value),
            _ => self.helpers.call(("hash", &[type_of(value)]), [("value", value)], long_type(), body),
        }
    }

    fn hash_elements(self, kind: Kind, xs: Expr) -> Stmt {
        declaring("hash", widen(length(xs)), |hash| {
            let each = visiting("x", xs, |x| match kind {
                Kind::List => assign(hash, followed_by(hash, self.hash(x))),
                // A plain sum would give {1, 4} the hash of {2, 3}.
                _ => binding("mixed", self.hash(x).op(Mul, long(GOLDEN)), |mixed| {
                    let folded = bits(BitOp::Xor, mixed, bits(BitOp::ShiftRight, mixed, int(32)));
                    assign(hash, hash.op(Add, folded.op(Mul, mixed)))
                }),
            });
            block([each, answer(hash)])
        })
    }

    /// Each part's hash is the seed of the next.
    fn keyed_hash(self, seed: Expr, value: Expr) -> Expr {
        let by_parts = |seed, value| {
            parts(value).into_iter().flatten().fold(seed, |seed, part| self.keyed_hash(seed, part))
        };
        let body = |[seed, value]: [Expr; 2]| match type_of(value).view() {
            StringType => self.keyed_hash_of_units(seed, value),
            CollectionType(kind, _) => self.keyed_hash_of_elements(seed, kind, value),
            _ => answer(by_parts(seed, value)),
        };
        let arguments = [("seed", seed), ("value", value)];
        match type_of(value) {
            _ if is_literal(value) => by_parts(seed, value),
            ty if is_compound(value) || ty == string_type() => {
                self.helpers.call(("keyedHash", &[ty]), arguments, long_type(), body)
            }
            // The fast hash of any other scalar is all of it, or for a Native all that can be seen.
            _ => {
                let arguments = [("seed", seed), ("word", hash_of(value))];
                self.helpers.call(("sipHash", &[long_type()]), arguments, long_type(), |[seed, word]| {
                    sip_hash(seed, word)
                })
            }
        }
    }

    /// The length comes first, and then the code units, three to a word.
    fn keyed_hash_of_units(self, seed: Expr, text: Expr) -> Stmt {
        declaring("hash", self.keyed_hash(seed, unit_count(text)), |hash| {
            declaring("word", long(0), |word| {
                let each = counting("i", int(0), unit_count(text), |i| {
                    let longer = bits(BitOp::ShiftLeft, word, int(21)).op(Add, widen(unit_at(text, i)));
                    let take_in = block([assign(hash, self.keyed_hash(hash, word)), assign(word, long(0))]);
                    block([assign(word, longer), provided(i.op(Rem, int(3)).op(Eq, int(2)), take_in)])
                });
                block([each, answer(self.keyed_hash(hash, word))])
            })
        })
    }

    fn keyed_hash_of_elements(self, seed: Expr, kind: Kind, xs: Expr) -> Stmt {
        declaring("hash", self.keyed_hash(seed, length(xs)), |hash| match kind {
            Kind::List => {
                block([visiting("x", xs, |x| assign(hash, self.keyed_hash(hash, x))), answer(hash)])
            }
            _ => declaring("sum", long(0), |sum| {
                let each = visiting("x", xs, |x| assign(sum, sum.op(Add, self.keyed_hash(hash, x))));
                block([each, answer(self.keyed_hash(seed, sum))])
            }),
        })
    }
}

fn is_compound(value: Expr) -> bool {
    matches!(type_of(value).view(), TupleType(_) | RecordType(_) | CollectionType(..))
}

/// Whether a call would make a value only to take it apart, and neither side is costly to repeat.
fn in_pieces(a: Expr, b: Expr) -> bool {
    (is_literal(a) || is_literal(b)) && [a, b].iter().all(|&side| is_literal(side) || side.is_cheap())
}

fn zip(a: Expr, b: Expr) -> impl DoubleEndedIterator<Item = (Expr, Expr)> {
    parts(a).unwrap_or_default().into_iter().zip(parts(b).unwrap_or_default())
}

fn first_difference(a: Expr, b: Expr, compare: impl Fn(BinOp, Expr, Expr) -> Expr) -> Expr {
    let mut pairs = zip(a, b);
    let last = pairs.next_back().map_or(bool(false), |(a, b)| compare(Lt, a, b));
    pairs.rfold(last, |later, (a, b)| cond(compare(Eq, a, b), later, compare(Lt, a, b)))
}

fn followed_by(hash: Expr, next: Expr) -> Expr {
    hash.op(Mul, long(GOLDEN)).op(Add, next)
}

fn answer(value: Expr) -> Stmt {
    return_(Some(value))
}

fn differ_if(test: Expr) -> Stmt {
    provided(test, answer(bool(false)))
}

fn same_in_order(a: Expr, b: Expr) -> Stmt {
    counting("i", int(0), length(a), |i| differ_if(element(a, i).op(Ne, element(b, i))))
}

/// A few elements are paired off without a table: a bit stands for each element of `b` that is spoken for.
fn same_in_any_order(a: Expr, b: Expr) -> Stmt {
    let pair_off = declaring("paired", int(0), |paired| {
        visiting("x", a, |x| {
            declaring("i", int(0), |i| {
                let bit = bits(BitOp::ShiftLeft, int(1), i);
                let unfit = bits(BitOp::And, paired, bit).op(Ne, int(0)).op(Or, element(b, i).op(Ne, x));
                block([
                    while_(i.op(Lt, length(b)).op(And, unfit), increase(i, 1)),
                    differ_if(i.op(Eq, length(b))),
                    assign(paired, bits(BitOp::Or, paired, bit)),
                ])
            })
        })
    });
    if_(length(a).op(Le, int(FEW)), pair_off, for_unmatched(a, b, block([]), |_| answer(bool(false))))
}
