//! A throwaway hash table over a collection, which keeps `distinct`, `-` and `==` from being quadratic.
//! A slot holds a position in the collection, plus one, or 0.
//!
//! The work is first tried with the fast hash and a budget of probes. Elements that were chosen to collide
//! exhaust that, and it starts again with a keyed hash. No outsider chooses handles, so those get one try.

use passmill_framework::{forall, fresh};

use crate::BinOp::*;
use crate::any::generic::*;
use crate::build::*;
use crate::{BitOp, any, element_type, type_of};

/// Up to this many elements, a scan is quicker than making a table.
pub const LONGEST_SCAN: i32 = 8;

/// 2^64 over the golden ratio: its multiples spread any run of keys over the high bits.
pub const GOLDEN: i64 = 0x9e37_79b9_7f4a_7c15_u64.cast_signed();

/// Elements that spread well take fewer than two probes each, beyond the first.
const PROBES_PER_ELEMENT: i32 = 8;

fn counters<E: Operand>(length: E) -> E {
    new_array(length, array_type::<E::Type>(int_type()))
}

/// The variables of one attempt.
#[derive(Clone, Copy)]
pub struct Table<E> {
    pub slots: E,
    /// The seed, and how many probes are left, if the elements could be chosen to collide.
    defence: Option<(E, E)>,
}

/// Gives `attempt` a table for the elements of `xs`, and for `searches` searches in all. It may be cut short and
/// run again, so it must first undo what it does.
pub fn with_table<E: Operand>(xs: E, searches: E, attempt: impl FnOnce(Table<E>) -> E::Stmt) -> E::Stmt {
    if is_made_of_handles(element_type(type_of(any::of(xs)))) {
        let once = |slots| attempt(Table { slots, defence: None });
        return with_size(xs, |size| declaring("slots", counters(size), once));
    }
    let attempts = |size: E, seed: E| {
        let once = declaring("slots", counters(size), |slots| {
            declaring("probes_left", searches.op(Mul, int(PROBES_PER_ELEMENT)).plus(64), |probes_left| {
                let table = Table { slots, defence: Some((seed, probes_left)) };
                block([attempt(table), provided(not(is_flooded(seed, probes_left)), break_())])
            })
        });
        let reseed = binding("secret", entropy(), |secret: E| assign(seed, bits(BitOp::Or, secret, long(1))));
        while_(bool::<E>(true), block([once, reseed]))
    };
    with_size(xs, |size| declaring("seed", long::<E>(0), |seed| attempts(size, seed)))
}

/// Gives `scope` a way to add a value to `xs`, which starts empty, unless it has that value. Here a flood, like a full
/// table, makes a new table from the elements so far.
pub fn with_growing_set<E: Operand>(xs: E, scope: impl FnOnce(&dyn Fn(E) -> E::Stmt) -> E::Stmt) -> E::Stmt {
    declaring(fresh("slots"), counters::<E>(int(16)), |slots| {
        declaring(fresh("seed"), long::<E>(0), |seed| {
            declaring(fresh("probes_left"), int::<E>(64), |probes_left| {
                let search = |x: E, body: &dyn Fn(E) -> E::Stmt| {
                    let hash = match is_made_of_handles(type_of(any::of(x))) {
                        true => hash_of(x).op(Mul, long(GOLDEN)),
                        false => cond(seed.op(Eq, long(0)), fast_hash(x), keyed_hash(seed, x)),
                    };
                    binding(fresh("hash"), hash, |hash: E| {
                        let folded = bits(BitOp::Xor, hash, bits(BitOp::ShiftRight, hash, int(32)));
                        probe(slots, xs, x, folded.op(Mul, long(GOLDEN)), increase(probes_left, -1), |slot| {
                            body(element(slots, slot))
                        })
                    })
                };
                let reseed = binding(fresh("secret"), entropy(), |secret: E| {
                    assign(seed, bits(BitOp::Or, secret, long(1)))
                });
                let rebuild = block([
                    provided(is_flooded(seed, probes_left), reseed),
                    binding(fresh("size"), length(slots).op(Mul, int(2)), |size| {
                        assign(slots, counters(size))
                    }),
                    counting(fresh("i"), int(0), length(xs), |i| {
                        search(element(xs, i), &|held| assign(held, i.plus(1)))
                    }),
                ]);
                let is_due =
                    length(xs).op(Mul, int(2)).op(Ge, length(slots)).op(Or, is_flooded(seed, probes_left));
                scope(&|x| {
                    let earn =
                        provided(probes_left.op(Lt, int(1 << 30)), increase(probes_left, PROBES_PER_ELEMENT));
                    let add = search(x, &|held| {
                        provided(held.op(Eq, int(0)), block([insert(xs, x), assign(held, length(xs))]))
                    });
                    block([provided(is_due, rebuild), earn, add])
                })
            })
        })
    })
}

fn with_size<E: Operand>(xs: E, scope: impl FnOnce(E) -> E::Stmt) -> E::Stmt {
    declaring("size", int(2), |size: E| {
        let grow = while_(size.op(Lt, length(xs).op(Mul, int(2))), assign(size, size.op(Mul, int(2))));
        block([grow, scope(size)])
    })
}

fn is_made_of_handles(ty: any::Type) -> bool {
    forall!(ty, any { IntType | LongType | FloatType | DoubleType | StringType | NativeType(_) | CollectionType(..) => false })
}

fn is_flooded<E: Operand>(seed: E, probes_left: E) -> E {
    probes_left.op(Lt, int(0)).op(And, seed.op(Eq, long(0)))
}

impl<E: Operand> Table<E> {
    /// What undoes an earlier attempt, if there can be one.
    pub fn restart(self, undo: E::Stmt) -> E::Stmt {
        block(self.defence.map(|_| undo))
    }

    /// Gives `body` the slot of an element of `xs` that equals `x`, or else a free one. It stands in a loop, which
    /// it leaves if the attempt has failed.
    pub fn with_slot(self, xs: E, x: E, body: impl FnOnce(E) -> E::Stmt) -> E::Stmt {
        let slots = self.slots;
        let Some((seed, probes_left)) = self.defence else {
            // One multiplication would crowd the addresses of some strides.
            return binding("hash", fast_hash(x), |hash: E| {
                let folded = bits(BitOp::Xor, hash, bits(BitOp::ShiftRight, hash, int(32)));
                probe(slots, xs, x, folded.op(Mul, long(GOLDEN)), block([]), body)
            });
        };
        let hash = cond(seed.op(Eq, long(0)), fast_hash(x), keyed_hash(seed, x));
        let search = probe(slots, xs, x, hash, increase(probes_left, -1), body);
        block([provided(is_flooded(seed, probes_left), break_()), search])
    }
}

/// Like [`Table::with_slot`], for values whose hashes nobody chooses.
pub fn with_slot<E: Operand>(slots: E, xs: E, x: E, body: impl FnOnce(E) -> E::Stmt) -> E::Stmt {
    probe(slots, xs, x, fast_hash(x), block([]), body)
}

fn fast_hash<E: Operand>(x: E) -> E {
    hash_of(x).op(Mul, long(GOLDEN))
}

fn probe<E: Operand>(
    slots: E,
    xs: E,
    x: E,
    hash: E,
    on_step: E::Stmt,
    body: impl FnOnce(E) -> E::Stmt,
) -> E::Stmt {
    let wrapped = |at: E| bits(BitOp::And, at, length(slots).plus(-1));
    declaring("slot", wrapped(convert(bits(BitOp::ShiftRight, hash, int(32)), int_type())), |slot| {
        let held = element(slots, slot);
        let taken = held.op(Ne, int(0)).op(And, element(xs, held.plus(-1)).op(Ne, x));
        block([while_(taken, block([assign(slot, wrapped(slot.plus(1))), on_step])), body(slot)])
    })
}

/// Matches each element of `xs` with its own equal in `ys`, and runs `unmatched` on those that have none.
/// `restart` undoes those runs.
pub fn for_unmatched<E: Operand>(
    xs: E,
    ys: E,
    restart: E::Stmt,
    unmatched: impl FnOnce(E) -> E::Stmt,
) -> E::Stmt {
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
            block([table.restart(restart), count, spend])
        })
    })
}
