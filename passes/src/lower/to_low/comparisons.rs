//! Takes comparisons and hashes of any type, and leaves those of scalars. Bags and Sets are equal, and
//! hash alike, in any order.
//!
//! ```text
//! key == (a, b)   =>   key.0 == a and key.1 == b
//! xs == ys        =>   equalIntBag(xs, ys)
//! ```

use passmill_framework::{Branch, Has, In, Pass, rewrite};
use passmill_ir::BinOp::{self, *};
use passmill_ir::build::*;
use passmill_ir::hashing::{GOLDEN, LONGEST_SCAN, for_unmatched};
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::lowering::tableless;
use passmill_ir::{BitOp, Capabilities, Kind, opened, type_of};

use super::keyed_hashes::keyed_hash;
use crate::lower::helpers::{Helpers, helped};
use crate::lower::type_names::aliases;

pub fn expand_comparisons(target: Capabilities) -> Pass<tableless::Item, Item> {
    let description = "Compares and hashes records, tuples and collections by their parts.";
    Pass::lending_context(
        "expand-comparisons",
        description,
        aliases,
        move |item: tableless::Item, aliases| {
            let (item, helpers) = helped(aliases, |helpers| Expander { helpers, target }.expand(item));
            Ok(helpers.into_iter().chain([item]))
        },
    )
    .sharing()
}

#[derive(Clone, Copy)]
struct Expander<'a> {
    helpers: &'a Helpers<'a, Item>,
    target: Capabilities,
}

impl Expander<'_> {
    fn expand<N: Branch<Lang = tableless::Lang>>(self, code: N) -> In<Lang, N>
    where
        Lang: Has<N::Shape>,
    {
        rewrite!(code, tableless -> scalar_ops {
            Binary(op, a, b) if op.is_comparison() && is_compound(b) => self.compare(op, a, b),
            // A default that was built before its type was known is not yet a literal.
            Zero(ty) => zero(ty),
            HashOf(value) if is_compound(value) => self.hash(value),
            KeyedHash(seed, value) if self.target.keyed_hashes => keyed_hash(seed, value, self.helpers),
            KeyedHash(_, value) => self.hash(value).op(Mul, long(GOLDEN)),
            Entropy if !self.target.keyed_hashes => long(0),
        })
    }

    fn compare(self, op: BinOp, a: Expr, b: Expr) -> Expr {
        match op {
            _ if !is_compound(b) => binary(op, a, b),
            Eq | Ne if self.target.is_plain_key(type_of(b)) && !in_pieces(a, b) => binary(op, a, b),
            _ if self.target.is_native_order(type_of(b)) && !in_pieces(a, b) => binary(op, a, b),
            Eq => self.equal(a, b),
            Ne => not(self.equal(a, b)),
            Lt => self.less(a, b),
            Gt => self.less(b, a),
            Le => not(self.less(b, a)),
            _ => not(self.less(a, b)),
        }
    }

    fn equal(self, a: Expr, b: Expr) -> Expr {
        let by_parts = |a: Expr, b: Expr| match opened(a).zip(opened(b)) {
            Some(((has_a, a), (has_b, b))) => cond(has_a, has_b.op(And, self.compare(Eq, a, b)), not(has_b)),
            None => zip(a, b).fold(bool(true), |all, (a, b)| all.op(And, self.compare(Eq, a, b))),
        };
        match (a.view(), b.view(), type_of(a).view()) {
            _ if let Some((has_a, _)) = opened(a)
                && b == zero(type_of(b)) =>
            {
                not(has_a)
            }
            _ if let Some((has_b, _)) = opened(b)
                && a == zero(type_of(a)) =>
            {
                not(has_b)
            }
            (Zero(_), ..) => length(b).op(Eq, int(0)),
            (_, Zero(_), _) => length(a).op(Eq, int(0)),
            (.., CollectionType(kind, _)) => self.test("equal", a, b, |a, b| {
                let same = match kind {
                    Kind::List => counting("i", int(0), length(a), |i| {
                        differ_if(self.compare(Ne, element(a, i), element(b, i)))
                    }),
                    _ => self.same_in_any_order(a, b),
                };
                block([differ_if(length(a).op(Ne, length(b))), same, answer(bool(true))])
            }),
            _ if in_pieces(a, b) => by_parts(a, b),
            _ => self.test("equal", a, b, |a, b| answer(by_parts(a, b))),
        }
    }

    /// A few elements are paired off without a table: a bit stands for each element of `b` that is spoken for.
    fn same_in_any_order(self, a: Expr, b: Expr) -> Stmt {
        let pair_off = declaring("paired", int(0), |paired| {
            visiting("x", a, |x| {
                declaring("i", int(0), |i| {
                    let bit = bits(BitOp::ShiftLeft, int(1), i);
                    let unfit = bits(BitOp::And, paired, bit)
                        .op(Ne, int(0))
                        .op(Or, self.compare(Ne, element(b, i), x));
                    block([
                        while_(i.op(Lt, length(b)).op(And, unfit), increase(i, 1)),
                        differ_if(i.op(Eq, length(b))),
                        assign(paired, bits(BitOp::Or, paired, bit)),
                    ])
                })
            })
        });
        let differ = tableless::return_(Some(tableless::bool(false)));
        let by_table = for_unmatched(tableless::of(a), tableless::of(b), tableless::block([]), |_| differ);
        if_(length(a).op(Le, int(LONGEST_SCAN)), pair_off, self.expand(by_table))
    }

    fn less(self, a: Expr, b: Expr) -> Expr {
        match type_of(a).view() {
            CollectionType(..) => self.test("less", a, b, |a, b| {
                let shorter = length(a).op(Lt, length(b));
                let common = counting("i", int(0), cond(shorter, length(a), length(b)), |i| {
                    let (a, b) = (element(a, i), element(b, i));
                    provided(self.compare(Ne, a, b), answer(self.compare(Lt, a, b)))
                });
                block([common, answer(shorter)])
            }),
            _ if in_pieces(a, b) => self.first_difference(a, b),
            _ => self.test("less", a, b, |a, b| answer(self.first_difference(a, b))),
        }
    }

    fn first_difference(self, a: Expr, b: Expr) -> Expr {
        if let Some(((has_a, a), (has_b, b))) = opened(a).zip(opened(b)) {
            return has_b.op(And, not(has_a).op(Or, self.compare(Lt, a, b)));
        }
        let mut pairs = zip(a, b);
        let last = pairs.next_back().map_or(bool(false), |(a, b)| self.compare(Lt, a, b));
        pairs.rfold(last, |later, (a, b)| cond(self.compare(Eq, a, b), later, self.compare(Lt, a, b)))
    }

    fn test(self, verb: &str, a: Expr, b: Expr, body: impl FnOnce(Expr, Expr) -> Stmt) -> Expr {
        self.helpers.call((verb, &[type_of(a)]), [("a", a), ("b", b)], bool_type(), |[a, b]| body(a, b))
    }

    fn hash(self, value: Expr) -> Expr {
        let by_parts = |value| {
            if let Some((test, value)) = opened(value) {
                return cond(test, self.hash(value), long(GOLDEN));
            }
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
}

/// Whether a call would make a value only to take it apart, and neither side is costly to repeat.
fn in_pieces(a: Expr, b: Expr) -> bool {
    (is_literal(a) || is_literal(b)) && [a, b].iter().all(|&side| is_literal(side) || side.is_cheap())
}

fn zip(a: Expr, b: Expr) -> impl DoubleEndedIterator<Item = (Expr, Expr)> {
    parts(a).unwrap_or_default().into_iter().zip(parts(b).unwrap_or_default())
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
