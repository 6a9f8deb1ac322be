//! Takes functions in which a value may be computed many times, and leaves it computed once, outside the
//! loops that it does not depend on. Only scalars get names, so nothing is copied or aliased.
//!
//! ```text
//! for x in xs { total = total + x * (a * b + 1) }   =>   product = a * b + 1; for x in xs { .. x * product }
//! ```

use indexmap::IndexSet;
use passmill_framework::schedule::{self, Control, Placement, Places, Program, StepFacts, ValueFacts};
use passmill_framework::{List, Name, fold, fresh, pass, remembered_each, rewrite};
use passmill_ir::analysis::{callees, root_of};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp, BitOp, Effect, given_parts, is_register_sized, type_of};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::lower::name_for;
use passmill_ir::build::with_body;

/// Every `val` is one lvalue. The state has the other low bits, and variables the high ones.
const HEAP: Places = Places(1);
const STATE_BITS: usize = 48;
const SHARED: Places = Places((1 << STATE_BITS) - 1);

pass! {
    /// Computes each pure value once, outside the loops that it does not depend on.
    pub fn schedule(placement: Placement): low, with callees in with_callees, optional {
        before Function { access, body, .. } if access != Access::Driver => {
            let effects = callees.iter().copied().collect();
            let mut program = Body { effects, ..Body::default() };
            schedule::schedule(&mut program, steps(body), placement).map_or(this, |body| with_body(this, body))
        }
    }
}

fn effect_of(item: Item) -> Option<(Name, Effect)> {
    if let Function(name, _, _, effect, ..) = item.view() { Some((name, effect)) } else { None }
}

/// Each item, with the effects of the functions that it calls.
fn with_callees(items: List<Item>) -> Vec<(Item, Vec<(Name, Effect)>)> {
    let outline = |item: Item| (effect_of(item), IndexSet::<_, FxBuildHasher>::from_iter(callees(item)));
    let outlines = remembered_each(items, outline);
    let effects: FxHashMap<Name, Effect> = outlines.iter().filter_map(|outline| outline.0).collect();
    let callees =
        outlines.iter().map(|outline| outline.1.iter().map(|&name| (name, effects[&name])).collect());
    items.iter().zip(callees).collect()
}

fn steps(body: Stmt) -> Vec<Stmt> {
    if let Block(stmts) = body.view() { stmts.to_vec() } else { vec![body] }
}

#[derive(Default)]
struct Body {
    /// The name of each variable that it has made.
    made: FxHashMap<Expr, Name>,
    effects: FxHashMap<Name, Effect>,
    state: FxHashMap<Name, Places>,
    variables: FxHashMap<Name, Places>,
}

impl Body {
    fn variable_location(&mut self, name: Name) -> Places {
        let next = STATE_BITS + self.variables.len() % (128 - STATE_BITS);
        *self.variables.entry(name).or_insert(Places(1 << next))
    }

    /// The lvalue of which an expression is a part.
    fn root(&mut self, lvalue: Expr) -> Places {
        match root_of(lvalue).map(Expr::view) {
            Some(Var(name, _)) => self.variable_location(name),
            Some(StateVar(name, _) | FieldOf(_, name, _)) => {
                let next = 1 + self.state.len() % (STATE_BITS - 1);
                *self.state.entry(name).or_insert(Places(1 << next))
            }
            Some(_) => HEAP,
            None => Places(u128::MAX),
        }
    }

    fn written_by(&mut self, value: Expr) -> Places {
        fold!(value, Places::default(), |all: &mut Places, more| *all = *all | more, low {
            Take(lvalue) => self.root(lvalue),
            Invoke(name, _, _) if self.effects[&name] == Effect::Writes => SHARED,
        })
    }
}

/// The values that a write to an lvalue computes.
fn subscripts(lvalue: Expr) -> Vec<Expr> {
    match lvalue.view() {
        GetField(whole, _) | GetPart(whole, _) => subscripts(whole),
        Element(whole, index) => [subscripts(whole), vec![index]].concat(),
        Deref(handle, _) => vec![handle],
        _ => Vec::new(),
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

impl Program for Body {
    type Step = Stmt;
    type Value = Expr;

    fn step(&mut self, stmt: Stmt) -> StepFacts<Self> {
        let (declared, control, bodies) = match stmt.view() {
            Bind(name, _, body) | Declare(name, _, body) => (Some(name), Control::Always, vec![steps(body)]),
            ForEach(name, _, body) | ForRange(name, .., body) => {
                (Some(name), Control::Loop, vec![steps(body)])
            }
            While(_, body) => (None, Control::TestedLoop, vec![steps(body)]),
            If(_, yes, no) => (None, Control::Branch, vec![steps(yes), steps(no)]),
            Block(_) => (None, Control::Always, vec![steps(stmt)]),
            _ => (None, Control::Always, Vec::new()),
        };
        let (lvalue, mut values) = match stmt.view() {
            Assign(lvalue, a) | Insert(lvalue, a) | DictDelete(lvalue, a) | DeleteAt(lvalue, a) => {
                (Some(lvalue), vec![a])
            }
            DictSet(lvalue, a, b) | InsertAt(lvalue, a, b) => (Some(lvalue), vec![a, b]),
            DeleteBack(lvalue) => (Some(lvalue), vec![]),
            Prefetch(lvalue) => (None, subscripts(lvalue)),
            ForRange(_, a, b, _) => (None, vec![a, b]),
            Bind(_, a, _) | Declare(_, a, _) | ForEach(_, a, _) | While(a, _) | If(a, ..) => (None, vec![a]),
            Return(Some(a)) | Yield(a) | Perform(a) | Print(a) | Hold(a) => (None, vec![a]),
            Block(_) | Break | Return(None) | Fail(_) | Refuse(_) | Receive(..) => (None, vec![]),
            // What is inside stays as it is, and nothing crosses it.
            Label(..) | Jump(..) => {
                let writes = Places(u128::MAX);
                return StepFacts { values: Default::default(), writes, exits: true, bodies, control };
            }
        };
        values.extend(lvalue.into_iter().flat_map(subscripts));
        let mut writes = lvalue.map(|lvalue| self.root(lvalue)).unwrap_or_default();
        writes = writes | declared.map(|name| self.variable_location(name)).unwrap_or_default();
        writes = writes | if let Hold(_) = stmt.view() { HEAP } else { Places::default() };
        writes = values.iter().fold(writes, |writes, value| writes | self.written_by(*value));
        let exits = matches!(stmt.view(), Break | Return(_) | Fail(_) | Refuse(_));
        StepFacts { values: values.into(), writes, exits, bodies, control }
    }

    fn value(&mut self, value: Expr) -> ValueFacts<Self> {
        let mut facts = ValueFacts::<Self> {
            operands: Default::default(),
            strict: usize::MAX,
            reads: Places(0),
            cost: 0,
            can_fail: false,
            pinned: false,
        };
        match value.view() {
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
            | UnitCount(a) | Duplicate(a) | Admitted(a) | IsHeld(a) => facts.operands.push(a),
            GetPart(a, _) | GetField(a, _) | Deref(a, _) | NewArray(a, _) | Convert(a, _) => {
                facts.operands.push(a)
            }
            MakeTuple(parts) | OnArray(_, parts) | Invoke(_, parts, _) | CallExtern(_, parts, _) => {
                facts.operands.extend(parts)
            }
            MakeRecord(_) => facts.operands.extend(given_parts(value).into_iter().flatten()),
            Take(_) | NewHandle(..) | Construct(_) | CallMethod(..) | ReadLong | Entropy => {
                facts.pinned = true
            }
            Var(..) | StateVar(..) | FieldOf(..) => facts.reads = self.root(value),
            Bool(_) | Int(_) | Long(_) | Float(_) | Str(_) | EnumCase(..) | Zero(_) | NamedConstant(..) => {}
        }
        match value.view() {
            Cond(..) | Binary(BinOp::And | BinOp::Or, ..) => (facts.strict, facts.cost) = (1, 1),
            Deref(..) | IsHeld(_) => (facts.reads, facts.can_fail) = (HEAP, true),
            CallExtern(..) => (facts.reads, facts.can_fail, facts.cost) = (HEAP, true, 4),
            Invoke(name, ..) => {
                let effect = self.effects[&name];
                (facts.can_fail, facts.cost, facts.pinned) = (true, 4, effect == Effect::Writes);
                facts.reads = if effect == Effect::Pure { HEAP } else { SHARED };
            }
            DictGet(..) | Matches(..) | CountBelow(..) | Duplicate(_) | NewArray(..) | Extended(..)
            | Pushed(..) | Popped(_) | Replaced(..) | OnArray(..) => (facts.can_fail, facts.cost) = (true, 4),
            Element(..)
            | UnitAt(..)
            | TrailingZeros(_)
            | Unwrapped(..)
            | Binary(BinOp::Div | BinOp::Rem, ..)
            | Bits(BitOp::ShiftLeft | BitOp::ShiftRight, ..) => {
                (facts.can_fail, facts.cost) = (true, 1);
            }
            Binary(..) | Bits(..) | Length(_) | UnitCount(_) | HashOf(_) | Admitted(_) => facts.cost = 1,
            _ => {}
        }
        facts
    }

    fn can_name(&self, value: Expr) -> bool {
        is_register_sized(type_of(value))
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
