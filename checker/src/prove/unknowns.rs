//! What the solver is free to choose: the state, the arguments, what handles hold, and what externs give.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use passmill_framework::{Text, collect};
use passmill_ir::typed::{self, *};
use passmill_ir::{Kind, element_type, part_types};

use super::script::{Script, Sort, Term};
use super::symbolic::{Slot, Symbolic};
use crate::problem::Problem;

/// Strings are only compared, so a string is its rank. This many ranks lie between two of the spec's own.
pub const STRING_GAP: i64 = 1_000_000;

pub struct Unknowns {
    /// One for each of [`Problem::inputs`].
    pub inputs: Vec<Symbolic>,
    /// The `val` at the start of each handle that was looked into, by its type and term.
    pub vals: IndexMap<(Type, Term), Symbolic>,
    /// The terms whose values make up a counterexample.
    pub asked: IndexSet<Term>,
    pub handles: IndexSet<Term>,
    /// For each Float, its bits.
    pub bits: IndexMap<Term, Term>,
    /// The spec's strings and the empty one, in order.
    pub strings: Vec<&'static str>,
    size: usize,
    /// Whether an element or a `val` may hold a null handle.
    stores_null: bool,
}

/// What an unknown value depends on, and whether a handle in it may be null.
#[derive(Clone, Copy)]
struct Origin<'a> {
    operands: &'a [Term],
    may_be_null: bool,
}

impl Unknowns {
    pub fn new(problem: &Problem, script: &Script, size: usize, stores_null: bool) -> Unknowns {
        let written = collect!(problem.code(), typed { Str(text) => text.as_str() });
        let strings = written.into_iter().chain([""]).sorted().dedup().collect();
        let (inputs, vals, asked, handles, bits) = Default::default();
        let mut unknowns = Unknowns { inputs, vals, asked, handles, bits, strings, size, stores_null };
        for (at, (name, ty)) in problem.inputs().enumerate() {
            let origin = Origin { operands: &[], may_be_null: at < problem.state.len() };
            let value = unknowns.any(script, &format!("{at} {name}"), ty, origin);
            unknowns.inputs.push(value);
        }
        unknowns
    }

    pub fn rank(&self, text: Text) -> i64 {
        self.strings.partition_point(|earlier| *earlier < text.as_str()) as i64 * STRING_GAP
    }

    /// What a handle held at the start.
    pub fn val(&mut self, script: &Script, (handle_type, handle): (Type, Term), ty: Type) -> Symbolic {
        let HandleType(name) = handle_type.view() else { unreachable!("only handles have a `val`") };
        if !self.vals.contains_key(&(handle_type, handle)) {
            let origin = Origin { operands: &[handle], may_be_null: self.stores_null };
            let val = self.any(script, &format!("{name}.val"), ty, origin);
            self.asked.insert(handle);
            self.handles.insert(handle);
            self.vals.insert((handle_type, handle), val);
        }
        self.vals[&(handle_type, handle)].clone()
    }

    /// A value that depends only on the function's name and the operands.
    pub fn result(&mut self, script: &Script, function: &str, operands: &[Term], ty: Type) -> Symbolic {
        self.any(script, function, ty, Origin { operands, may_be_null: true })
    }

    fn any(&mut self, script: &Script, name: &str, ty: Type, origin: Origin<'_>) -> Symbolic {
        let mut unknown = |name: &str, sort| {
            let term = script.unknown(sort, name, origin.operands);
            self.asked.insert(term);
            term
        };
        let below =
            |term, width, bound| script.assert(script.test("bvult", &[term, script.number(width, bound)]));
        Symbolic::Scalar(match ty.view() {
            BoolType => unknown(name, Sort::Bool),
            IntType => unknown(name, Sort::Bits(32)),
            LongType | NativeType(_) => unknown(name, Sort::Bits(64)),
            FloatType | DoubleType => {
                let bits = unknown(name, Sort::Bits(if ty == float_type() { 32 } else { 64 }));
                self.bits.insert(script.float_of_bits(bits), bits);
                script.float_of_bits(bits)
            }
            StringType => {
                let rank = unknown(name, Sort::Bits(64));
                below(rank, 64, self.strings.len() as i64 * STRING_GAP);
                rank
            }
            EnumType(cases) => {
                let case = unknown(name, Sort::Bits(32));
                below(case, 32, cases.len() as i64);
                case
            }
            HandleType(_) => {
                let handle = unknown(name, Sort::Bits(32));
                if !origin.may_be_null {
                    script.assert(script.not(script.same(handle, script.int(0))));
                }
                self.handles.insert(handle);
                handle
            }
            TupleType(_) | RecordType(_) => {
                // The handles in an absent optional are null.
                let origin = Origin {
                    may_be_null: origin.may_be_null || passmill_ir::held_type(ty).is_some(),
                    ..origin
                };
                let part = |(at, part)| self.any(script, &format!("{name}.{at}"), part, origin);
                let whole = Symbolic::Parts(part_types(ty).into_iter().enumerate().map(part).collect());
                if passmill_ir::held_type(ty).is_some() {
                    let is_default = script.equal(&whole, &script.default_of(ty));
                    script.assert(script.or([whole.parts()[0].term(), is_default]));
                }
                return whole;
            }
            CollectionType(..) | MapType(..) => return self.collection(script, name, ty, origin),
        })
    }

    fn collection(&mut self, script: &Script, name: &str, ty: Type, origin: Origin<'_>) -> Symbolic {
        let (kind, origin) =
            (script.default_of(ty).kind(), Origin { may_be_null: self.stores_null, ..origin });
        let mut slots: Vec<Slot> = Vec::new();
        for at in (0..self.size).take_while(|_| !script.is_full()) {
            let present = self.any(script, &format!("{name} has {at}"), bool_type(), origin).term();
            let element = self.any(script, &format!("{name}[{at}]"), element_type(ty), origin);
            let clashes = match ty.view() {
                MapType(..) => script.has_key(&slots, &element.parts()[0]),
                _ if kind == Kind::Set => script.matches(&slots, &element),
                _ => Vec::new(),
            };
            // Filling the slots from the front spares the solver from trying each way to leave gaps.
            let follows = slots.last().map(|previous| previous.present);
            script.assert(
                script.implies(
                    present,
                    script.and(follows.into_iter().chain([script.not(script.or(clashes))])),
                ),
            );
            slots.push(Slot { present, element });
        }
        Symbolic::Collection(kind, slots)
    }
}
