//! A throwaway hash table over a collection, which keeps `distinct`, `-` and `==` from being quadratic.
//! A slot holds a position in the collection, plus one, or 0.
//!
//! The work is first tried with the fast hash and a budget of probes. Elements that were chosen to collide
//! exhaust that, and it starts again with a keyed hash.

use crate::BinOp::*;
use crate::any::{self, *};
use crate::{BitOp, given_parts};
use passmill_framework::Name;

use super::build::*;

/// Up to this many elements, a scan is quicker than making a table.
pub const FEW: i32 = 8;

/// 2^64 over the golden ratio: its multiples spread any run of keys over the high bits.
pub const GOLDEN: i64 = 0x9e37_79b9_7f4a_7c15_u64.cast_signed();

/// Elements that spread well take fewer than two probes each, beyond the first.
const PROBES_PER_ELEMENT: i32 = 8;

/// What a `HashOf` asks for. Until `expand-comparisons` knows the target, a request for more than the fast hash
/// is the hash of a record that no spec can write. That is a right answer too, though not a secret one.
pub enum Request {
    Fast(Expr),
    /// A hash under a seed, of a value.
    Keyed(Expr, Expr),
    /// A seed to use in place of this one. It is the whole value of a `Bind`.
    Seed(Expr),
}

fn request_field(name: &str) -> Name {
    Name::numbered(name, 1)
}

impl Request {
    pub fn of(hashed: Expr) -> Request {
        let is_seed = |field: FieldValue| matches!(field.view(), FieldValue(name, _) if name == request_field("hash_seed"));
        match (hashed.view(), given_parts(hashed).as_deref()) {
            (MakeRecord(fields), Some(&[seed])) if fields.iter().any(is_seed) => Request::Seed(seed),
            (MakeRecord(fields), Some(&[seed, value])) if fields.iter().any(is_seed) => {
                Request::Keyed(seed, value)
            }
            _ => Request::Fast(hashed),
        }
    }
}

fn request(operands: &[Expr]) -> Expr {
    let fields = ["hash_seed", "value"].into_iter().zip(operands);
    hash_of(make_record(fields.map(|(name, &operand)| field_value(request_field(name), operand))))
}

/// A Long that is equal for equal values, and that cannot be foreseen without the seed.
pub fn keyed_hash<E: Operand>(seed: E, value: E) -> E {
    narrow(request(&[any::of(seed), any::of(value)]))
}

/// Returns SipHash-1-3 of the eight bytes of a word, under a key of which the first half is the seed and the rest is 0.
pub fn sip_hash(seed: Expr, word: Expr) -> Stmt {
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

fn counters(length: Expr) -> Expr {
    new_array(length, array_type(int_type()))
}

/// The variables of one attempt.
#[derive(Clone, Copy)]
pub struct Table {
    pub slots: Expr,
    seed: Expr,
    probes_left: Expr,
}

/// Gives `attempt` a table for the elements of `xs`, and for `searches` searches in all. It may be cut short and
/// run again, so it must first undo what it does.
pub fn with_table(xs: Expr, searches: Expr, attempt: impl FnOnce(Table) -> Stmt) -> Stmt {
    let attempts = |size, seed| {
        let once = declaring("slots", counters(size), |slots| {
            declaring("probes_left", searches.op(Mul, int(PROBES_PER_ELEMENT)).plus(64), |probes_left| {
                let table = Table { slots, seed, probes_left };
                block([attempt(table), provided(not(table.is_flooded()), break_())])
            })
        });
        let reseed =
            binding("secret", request(&[seed]), |secret| assign(seed, bits(BitOp::Or, secret, long(1))));
        while_(bool(true), block([once, reseed]))
    };
    declaring("size", int(2), |size| {
        let grow = while_(size.op(Lt, length(xs).op(Mul, int(2))), assign(size, size.op(Mul, int(2))));
        block([grow, declaring("seed", long(0), |seed| attempts(size, seed))])
    })
}

impl Table {
    fn is_flooded(self) -> Expr {
        self.probes_left.op(Lt, int(0)).op(And, self.seed.op(Eq, long(0)))
    }

    /// Gives `body` the slot of an element of `xs` that equals `x`, or else a free one. It stands in a loop, which
    /// it leaves if the attempt has failed.
    pub fn with_slot(self, xs: Expr, x: Expr, body: impl FnOnce(Expr) -> Stmt) -> Stmt {
        let Table { slots, seed, probes_left } = self;
        let hash = cond(seed.op(Eq, long(0)), fast_hash(x), keyed_hash(seed, x));
        let search = probe(slots, xs, x, hash, increase(probes_left, -1), body);
        block([provided(self.is_flooded(), break_()), search])
    }
}

/// Like [`Table::with_slot`], for values whose hashes nobody chooses.
pub fn with_slot(slots: Expr, xs: Expr, x: Expr, body: impl FnOnce(Expr) -> Stmt) -> Stmt {
    probe(slots, xs, x, fast_hash(x), block([]), body)
}

fn fast_hash(x: Expr) -> Expr {
    hash_of(x).op(Mul, long(GOLDEN))
}

fn probe(slots: Expr, xs: Expr, x: Expr, hash: Expr, on_step: Stmt, body: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let wrapped = |at| bits(BitOp::And, at, length(slots).plus(-1));
    declaring("slot", wrapped(convert(bits(BitOp::ShiftRight, hash, int(32)), int_type())), |slot| {
        let held = element(slots, slot);
        let taken = held.op(Ne, int(0)).op(And, element(xs, held.plus(-1)).op(Ne, x));
        block([while_(taken, block([assign(slot, wrapped(slot.plus(1))), on_step])), body(slot)])
    })
}

/// Matches each element of `xs` with its own equal in `ys`, and runs `unmatched` on those that have none.
/// `restart` undoes those runs.
pub fn for_unmatched(xs: Expr, ys: Expr, restart: Stmt, unmatched: impl FnOnce(Expr) -> Stmt) -> Stmt {
    with_table(ys, length(xs).op(Add, length(ys)), |table| {
        declaring("counts", counters(length(table.slots)), |counts| {
            let count = counting("i", int(0), length(ys), |i| {
                table.with_slot(ys, element(ys, i), |slot| {
                    block([assign(element(table.slots, slot), i.plus(1)), increase(element(counts, slot), 1)])
                })
            });
            let spend = visiting("x", xs, |x| {
                table.with_slot(ys, x, |slot| {
                    let left = element(counts, slot);
                    if_(left.op(Eq, int(0)), unmatched(x), increase(left, -1))
                })
            });
            block([restart, count, spend])
        })
    })
}
