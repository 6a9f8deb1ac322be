//! Takes functions in which a value may be computed many times, and leaves it computed once, outside the
//! loops that it does not depend on. Only scalars get names, so nothing is copied or aliased.
//!
//! ```text
//! for x in xs { total = total + x * (a * b + 1) }   =>   product = a * b + 1; for x in xs { .. x * product }
//! ```

use itertools::Itertools;
use passmill_framework::schedule::{self, Control, Locations, Placement, Program, StepFacts, ValueFacts};
use passmill_framework::{List, Map, Name, fold, fresh, pass, rewrite, summarized};
use passmill_ir::analysis::{callees, root_of};
use passmill_ir::low::{self, *};
use passmill_ir::{
    Access, BinOp, BitOp, Effect, given_parts, is_container, is_register_sized, packed_type, type_of,
};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::lower::name_for;
use passmill_ir::build::with_body;

/// Every `val` is one location. The state has the other low bits, and variables the high ones.
const HEAP: Locations = Locations(1);
const EVERYWHERE: Locations = Locations(u128::MAX);
const STATE_BITS: usize = 48;
const SHARED: Locations = Locations((1 << STATE_BITS) - 1);

pass! {
    /// Computes each pure value once, outside the loops that it does not depend on.
    pub fn schedule(placement: Placement): low, with callees in with_callees, optional {
        before Function { access, body, .. } if access != Access::Driver => {
            let mut program = Body { effects: &callees, made: FxHashMap::default(), locations: FxHashMap::default(), counts: [0; 2] };
            schedule::schedule(&mut program, body, placement).map_or(this, |body| with_body(this, body))
        }
    }
}

fn effect_of(item: Item) -> Option<(Name, Effect)> {
    if let Function(name, _, _, effect, ..) = item.view() { Some((name, effect)) } else { None }
}

/// Each item, with the effects of the impure functions that it calls.
fn with_callees(program: List<Item>) -> Vec<(Item, Map<Name, Effect>)> {
    let outline = |item: Item| (effect_of(item), callees(item).into_iter().unique().collect_vec());
    let contexts = summarized(program, outline, |items| {
        let effects: FxHashMap<Name, Effect> = items.iter().filter_map(|item| item.0).collect();
        let impure = |callees: &[Name]| {
            let all = callees.iter().map(|&name| (name, effects[&name]));
            Map::from_iter(all.filter(|&(_, effect)| effect != Effect::Pure))
        };
        items.iter().map(|item| impure(&item.1)).collect_vec()
    });
    program.iter().zip(contexts.iter().cloned()).collect()
}

struct Body<'a> {
    /// Those of its callees that are not pure.
    effects: &'a Map<Name, Effect>,
    /// The name of each variable that it has made.
    made: FxHashMap<Expr, Name>,
    /// The bit of each name, which is state or else a variable, and how many variables and state have one.
    locations: FxHashMap<(bool, Name), u8>,
    counts: [usize; 2],
}

impl Body<'_> {
    fn location(&mut self, is_state: bool, name: Name) -> Locations {
        let bit = self.locations.entry((is_state, name)).or_insert_with(|| {
            let (bits, count) = (
                if is_state { 1..STATE_BITS } else { STATE_BITS..128 },
                &mut self.counts[usize::from(is_state)],
            );
            *count += 1;
            (bits.start + (*count - 1) % bits.len()) as u8
        });
        Locations(1 << *bit)
    }

    /// Where an lvalue lies.
    fn location_of(&mut self, lvalue: Expr) -> Locations {
        match root_of(lvalue).map(Expr::view) {
            Some(Var(name, _)) => self.location(false, name),
            Some(StateVar(name, _)) => self.location(true, name),
            Some(FieldOf(container, name, _)) => {
                self.location(true, name) | self.holder(container).unwrap_or_default()
            }
            Some(_) => HEAP,
            None => EVERYWHERE,
        }
    }

    /// The state variable that a container is, or is a part of.
    fn holder(&mut self, container: Expr) -> Option<Locations> {
        match container.view() {
            _ if !is_container(container) => None,
            StateVar(name, _) => Some(self.location(true, name)),
            FieldOf(whole, ..) => self.holder(whole),
            _ => None,
        }
    }

    /// The state that a call may touch. A container's method keeps to its container.
    fn reached_by(&mut self, arguments: List<Expr>) -> Option<Locations> {
        self.holder(arguments.get(0)?)
    }

    fn effect(&self, callee: Name) -> Effect {
        self.effects.get(&callee).copied().unwrap_or(Effect::Pure)
    }

    fn written_by(&mut self, value: Expr) -> Locations {
        fold!(value, Locations::default(), |all: &mut Locations, more| *all = *all | more, low {
            Take(lvalue) => self.location_of(lvalue),
            Invoke(name, arguments, _) if self.effect(name) == Effect::Writes => self.reached_by(arguments).unwrap_or(SHARED),
        })
    }
}

/// Adds the values that are computed to find an lvalue.
fn add_subscripts(lvalue: Expr, values: &mut SmallVec<[Expr; 2]>) {
    match lvalue.view() {
        GetField(whole, _) | GetPart(whole, _) => add_subscripts(whole, values),
        Element(whole, index) => {
            add_subscripts(whole, values);
            values.push(index);
        }
        Deref(handle, _) => values.push(handle),
        _ => {}
    }
}

fn renamed(value: Expr, names: &[[Expr; 2]]) -> Expr {
    if names.is_empty() {
        return value;
    }
    let variables: FxHashMap<Expr, Expr> =
        names.iter().rev().map(|&[value, variable]| (value, variable)).collect();
    rewrite!(value, low {
        before Take(_) => this,
        before Expr(part) => variables.get(&part).copied(),
    })
}

fn renamed_lvalue(lvalue: Expr, names: &[[Expr; 2]]) -> Expr {
    match lvalue.view() {
        GetField(whole, field) => get_field(renamed_lvalue(whole, names), field),
        GetPart(whole, at) => get_part(renamed_lvalue(whole, names), at),
        Element(whole, index) => element(renamed_lvalue(whole, names), renamed(index, names)),
        Deref(handle, ty) => deref(renamed(handle, names), ty),
        _ => lvalue,
    }
}

impl Program for Body<'_> {
    type Step = Stmt;
    type Value = Expr;

    fn steps(body: Stmt) -> SmallVec<[Stmt; 8]> {
        if let Block(stmts) = body.view() { stmts.iter().collect() } else { smallvec![body] }
    }

    fn step(&mut self, stmt: Stmt) -> StepFacts<Self> {
        let (form, nowhere) = (stmt.view(), Locations::default());
        let (mut writes, control, bodies) = match form {
            Bind(name, _, body) | Declare(name, _, body) => {
                (self.location(false, name), Control::Always, smallvec![body])
            }
            ForEach(name, _, body) | ForRange(name, .., body) => {
                (self.location(false, name), Control::Loop, smallvec![body])
            }
            While(_, body) => (nowhere, Control::TestedLoop, smallvec![body]),
            If(_, yes, no) => (nowhere, Control::Branch, smallvec![yes, no]),
            Block(_) => (nowhere, Control::Always, smallvec![stmt]),
            Hold(_) => (HEAP, Control::Always, smallvec![]),
            // What is inside stays as it is, and nothing crosses it.
            Label(..) | Jump(..) => (EVERYWHERE, Control::Always, smallvec![]),
            _ => (nowhere, Control::Always, smallvec![]),
        };
        let (lvalue, mut values): (_, SmallVec<[Expr; 2]>) = match form {
            Assign(lvalue, a) | Insert(lvalue, a) | DictDelete(lvalue, a) | DeleteAt(lvalue, a) => {
                (Some(lvalue), smallvec![a])
            }
            DictSet(lvalue, a, b) | InsertAt(lvalue, a, b) => (Some(lvalue), smallvec![a, b]),
            DeleteBack(lvalue) | Prefetch(lvalue) => (Some(lvalue), smallvec![]),
            ForRange(_, a, b, _) => (None, smallvec![a, b]),
            Bind(_, a, _) | Declare(_, a, _) | ForEach(_, a, _) | While(a, _) | If(a, ..) => {
                (None, smallvec![a])
            }
            Return(Some(a)) | Yield(a) | Perform(a) | Print(a) | Hold(a) => (None, smallvec![a]),
            Block(_) | Break | Return(None) | Fail(_) | Refuse(_) | Receive(..) | Label(..) | Jump(..) => {
                (None, smallvec![])
            }
        };
        if let Some(lvalue) = lvalue {
            add_subscripts(lvalue, &mut values);
            writes = if let Prefetch(_) = form { nowhere } else { self.location_of(lvalue) };
        }
        writes = values.iter().fold(writes, |writes, value| writes | self.written_by(*value));
        let exits = matches!(form, Break | Return(_) | Fail(_) | Refuse(_) | Label(..) | Jump(..));
        StepFacts { values, writes, exits, bodies, control }
    }

    fn value(&mut self, value: Expr) -> ValueFacts<Self> {
        let mut facts = ValueFacts::<Self> {
            operands: Default::default(),
            strict: usize::MAX,
            reads: Locations(0),
            cost: 0,
            can_fail: false,
            pinned: false,
        };
        let form = value.view();
        match form {
            Cond(a, b, c) | Replaced(a, b, c) | DictGet(a, b, c) | Matches(a, b, c) | CountBelow(a, b, c) => {
                facts.operands.extend([a, b, c])
            }
            Binary(_, a, b)
            | Unwrapped(_, a, b)
            | Bits(_, a, b)
            | Element(a, b)
            | UnitAt(a, b)
            | Pushed(a, b)
            | Extended(a, b) => facts.operands.extend([a, b]),
            Not(a) | Popped(a) | Negate(a) | Widen(a) | Length(a) | TrailingZeros(a) | HashOf(a)
            | UnitCount(a) | Duplicate(a) | Admitted(a) | IsAdmitted(a) | IsHeld(a) | Filled(a)
            | IsPresent(a) | Contents(a) => facts.operands.push(a),
            GetPart(a, _) | GetField(a, _) | Deref(a, _) | NewArray(a, _) | Convert(a, _) => {
                facts.operands.push(a)
            }
            MakeTuple(parts)
            | OnArray(_, parts)
            | OnDict(_, parts)
            | Builtin(_, parts)
            | Invoke(_, parts, _)
            | CallExtern(_, parts, _) => facts.operands.extend(parts),
            MakeRecord(_) => facts.operands.extend(given_parts(value).into_iter().flatten()),
            Take(_) | NewHandle(..) | Construct(_) | CallMethod(..) | ReadLong | Entropy => {
                facts.pinned = true
            }
            Var(name, _) => facts.reads = self.location(false, name),
            StateVar(..) | FieldOf(..) => facts.reads = self.location_of(value),
            Bool(_) | Int(_) | Long(_) | Float(_) | Double(_) | Str(_) | EnumCase(..) | Zero(_)
            | NamedConstant(..) => {}
        }
        match form {
            Cond(..) | Binary(BinOp::And | BinOp::Or, ..) => (facts.strict, facts.cost) = (1, 1),
            Deref(..) | IsHeld(_) => (facts.reads, facts.can_fail) = (HEAP, true),
            CallExtern(..) => (facts.reads, facts.can_fail, facts.cost) = (HEAP, true, 4),
            Invoke(name, arguments, _) => {
                let effect = self.effect(name);
                (facts.can_fail, facts.cost, facts.pinned) = (true, 4, effect == Effect::Writes);
                facts.reads = if effect == Effect::Pure {
                    HEAP
                } else {
                    HEAP | self.reached_by(arguments).unwrap_or(SHARED)
                };
            }
            DictGet(..) | Matches(..) | CountBelow(..) | Duplicate(_) | NewArray(..) | Extended(..)
            | Pushed(..) | Popped(_) | Replaced(..) | OnArray(..) | OnDict(..) | Builtin(..) => {
                (facts.can_fail, facts.cost) = (true, 4)
            }
            Element(..)
            | UnitAt(..)
            | Contents(_)
            | TrailingZeros(_)
            | Unwrapped(..)
            | Binary(BinOp::Div | BinOp::Rem, ..)
            | Bits(BitOp::ShiftLeft | BitOp::ShiftRight, ..) => {
                (facts.can_fail, facts.cost) = (true, 1);
            }
            Binary(..) | Bits(..) | Length(_) | UnitCount(_) | HashOf(_) | Admitted(_) => facts.cost = 1,
            Convert(_, ty) if ty == packed_type() => facts.cost = 4,
            _ => {}
        }
        facts
    }

    fn can_name(&self, value: Expr) -> bool {
        // A test for null says more than a name for it would.
        let is_null_test = matches!(value.view(), Binary(_, _, null) if matches!(null.view(), Zero(ty) if is_register_sized(ty)));
        is_register_sized(type_of(value)) && !is_null_test
    }

    fn variable(&mut self, value: Expr) -> Expr {
        let name = fresh(&name_for(value));
        let variable = var(name, type_of(value));
        self.made.insert(variable, name);
        variable
    }

    fn sequence(&mut self, steps: Vec<Stmt>) -> Stmt {
        block(steps)
    }

    fn rebuild(&mut self, stmt: Stmt, names: &[[Expr; 2]], bodies: Vec<Stmt>) -> Stmt {
        let (value, lvalue) = (|value| renamed(value, names), |lvalue| renamed_lvalue(lvalue, names));
        match stmt.view() {
            Bind(name, a, _) => bind(name, value(a), bodies[0]),
            Declare(name, a, _) => declare(name, value(a), bodies[0]),
            ForEach(name, a, _) => for_each(name, value(a), bodies[0]),
            ForRange(name, a, b, _) => for_range(name, value(a), value(b), bodies[0]),
            While(a, _) => while_(value(a), bodies[0]),
            If(a, ..) => if_(value(a), bodies[0], bodies[1]),
            Block(_) => bodies[0],
            Assign(a, b) => assign(lvalue(a), value(b)),
            Prefetch(a) => prefetch(lvalue(a)),
            _ if names.is_empty() => stmt,
            _ => rewrite!(stmt, low { before Expr(a) => value(a) }),
        }
    }

    fn bind(&mut self, [value, variable]: [Expr; 2], names: &[[Expr; 2]], rest: Stmt) -> Stmt {
        bind(self.made[&variable], renamed(value, names), rest)
    }
}
