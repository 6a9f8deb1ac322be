//! A keyed hash takes in a value's scalars one by one, through SipHash.

use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::lowering::scalar_ops::*;
use passmill_ir::{BitOp, Kind, type_of};

use crate::lower::helpers::Helpers;

/// Each part's hash is the seed of the next.
pub fn keyed_hash(seed: Expr, value: Expr, helpers: &Helpers<Item>) -> Expr {
    let by_parts = |seed, value| {
        parts(value).into_iter().flatten().fold(seed, |seed, part| keyed_hash(seed, part, helpers))
    };
    let body = |[seed, value]: [Expr; 2]| match type_of(value).view() {
        StringType => of_units(seed, value, helpers),
        CollectionType(kind, _) => of_elements(seed, kind, value, helpers),
        _ => return_(Some(by_parts(seed, value))),
    };
    let arguments = [("seed", seed), ("value", value)];
    match type_of(value) {
        _ if is_literal(value) => by_parts(seed, value),
        ty if is_compound(value) || ty == string_type() => {
            helpers.call(("keyedHash", &[ty]), arguments, long_type(), body)
        }
        // The fast hash of any other scalar is all of it, or for a Native all that can be seen.
        _ => {
            let arguments = [("seed", seed), ("word", hash_of(value))];
            helpers.call(("sipHash", &[long_type()]), arguments, long_type(), |[seed, word]| {
                sip_hash(seed, word)
            })
        }
    }
}

/// The length comes first, and then the code units, three to a word.
fn of_units(seed: Expr, text: Expr, helpers: &Helpers<Item>) -> Stmt {
    declaring("hash", keyed_hash(seed, unit_count(text), helpers), |hash| {
        declaring("word", long(0), |word| {
            let each = counting("i", int(0), unit_count(text), |i| {
                let longer = bits(BitOp::ShiftLeft, word, int(21)).op(Add, widen(unit_at(text, i)));
                let take_in = block([assign(hash, keyed_hash(hash, word, helpers)), assign(word, long(0))]);
                block([assign(word, longer), provided(i.op(Rem, int(3)).op(Eq, int(2)), take_in)])
            });
            block([each, return_(Some(keyed_hash(hash, word, helpers)))])
        })
    })
}

fn of_elements(seed: Expr, kind: Kind, xs: Expr, helpers: &Helpers<Item>) -> Stmt {
    declaring("hash", keyed_hash(seed, length(xs), helpers), |hash| match kind {
        Kind::List => {
            block([visiting("x", xs, |x| assign(hash, keyed_hash(hash, x, helpers))), return_(Some(hash))])
        }
        _ => declaring("sum", long(0), |sum| {
            let each = visiting("x", xs, |x| assign(sum, sum.op(Add, keyed_hash(hash, x, helpers))));
            block([each, return_(Some(keyed_hash(seed, sum, helpers)))])
        }),
    })
}

/// Returns SipHash-1-3 of the eight bytes of a word, under a key of which the first half is the seed and the rest is 0.
fn sip_hash(seed: Expr, word: Expr) -> Stmt {
    let xor = |a, b| bits(BitOp::Xor, a, b);
    let rotated =
        |v, by| bits(BitOp::Or, bits(BitOp::ShiftLeft, v, int(by)), bits(BitOp::ShiftRight, v, int(64 - by)));
    let mix = |a: Expr, b, by| block([assign(a, a.op(Add, b)), assign(b, xor(rotated(b, by), a))]);
    let starts = [
        ("v0", xor(seed, long(0x736f_6d65_7073_6575))),
        ("v1", long(0x646f_7261_6e64_6f6d)),
        ("v2", xor(seed, long(0x6c79_6765_6e65_7261))),
        ("v3", long(0x7465_6462_7974_6573)),
        ("message", word),
    ];
    let [v0, v1, v2, v3, message] = starts.map(|(name, _)| var(name.into(), long_type()));
    // One round takes in the word, and one its length. Three more finish.
    let rounds = counting("round", int(0), int(5), |round: Expr| {
        block([
            assign(v3, xor(v3, message)),
            mix(v0, v1, 13),
            assign(v0, rotated(v0, 32)),
            mix(v2, v3, 16),
            mix(v0, v3, 21),
            mix(v2, v1, 17),
            assign(v2, xor(rotated(v2, 32), cond(round.op(Eq, int(1)), long(0xff), long(0)))),
            assign(v0, xor(v0, message)),
            assign(message, cond(round.op(Eq, int(0)), long(8 << 56), long(0))),
        ])
    });
    let body = block([rounds, return_(Some(xor(xor(v0, v1), xor(v2, v3))))]);
    starts.into_iter().rfold(body, |scope, (name, start)| declare(name.into(), start, scope))
}
