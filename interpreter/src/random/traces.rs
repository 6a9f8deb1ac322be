//! Random calls to any spec, with the interpreter's answers.

use std::cmp::Ordering;

use fastrand::Rng;
use indexmap::IndexMap;
use itertools::Itertools;
use passmill_framework::{List, Name, exists};
use passmill_ir::any::*;
use passmill_ir::{
    Keyword, Kind, NumberFunction, element_type, held_type, is_floating, part_types, type_of, typed,
};

use super::strings::STRINGS;
use crate::evaluate::{Machine, Program, Rules, Value};
use crate::trace::{Call, Handle, Init, Interface, Trace};

/// What one call may cost, so that joins of joins do not hold up a test.
const FUEL: u64 = 20_000;

/// A trace of at most `length` calls that depends only on the spec and the seed. Every call meets its
/// assumptions and keeps the invariants.
pub fn trace(spec: List<typed::Item>, seed: u64, length: usize) -> Trace {
    calls_of(spec, seed, length, false)
}

/// Likewise, from a client that is hard on the code: it fills the state and drains it by turns, repeats a Map's
/// keys, and gives Floats that do not multiply exactly. The text of a trace cannot say all that.
pub fn hostile_trace(spec: List<typed::Item>, seed: u64, length: usize) -> Trace {
    calls_of(spec, seed, length, true)
}

fn calls_of(spec: List<typed::Item>, seed: u64, length: usize, is_hostile: bool) -> Trace {
    let (interface, program) = (Interface::of(spec), Program::new(spec, Rules::Checked));
    let mut rng = Rng::with_seed(seed);
    // Few values make for collisions, and many for containers that grow.
    let width = if rng.bool() && !is_hostile { rng.i32(2..6) } else { rng.i32(3..4 + length as i32) };
    let types = interface.handle_types.keys();
    let handles =
        types.flat_map(|name| std::iter::repeat_n(*name, rng.usize(2..4 + width as usize))).collect_vec();
    // The answer to a sum of inexact Floats depends on its order.
    let sums_floats = exists!(spec, typed {
        Prefix(Keyword::Sum, _) => is_floating(type_of(this)),
        OnNumbers(NumberFunction::Average, numbers) => numbers.iter().any(|xs| is_floating(element_type(type_of(xs)))),
    });
    let float_step = if is_hostile && !sums_floats { 19.99 } else { 0.5 };
    let mut client = Client { float_step, ..Client::new(&interface, &program, rng, width, handles) };
    for name in client.handles.clone() {
        let val = client.new_value(interface.handle_types[&name]);
        client.machine.new_handle(val);
    }

    let constructed = client.rng.u32(..4) == 0 && !interface.state.is_empty();
    let init = constructed.then(|| {
        (0..length / 3).for_each(|_| _ = client.call());
        Init { line: client.handles.len() + 1, state: client.machine.state.clone() }
    });
    let handles = (client.handles.iter().zip(&client.machine.heap[1..]).zip(1..))
        .map(|((type_name, val), number)| Handle {
            name: format!("h{number}"),
            type_name: *type_name,
            val: val.clone(),
        })
        .collect_vec();
    let lines = handles.len() + usize::from(constructed) + 1..;
    let mut made = 0;
    let mut next = || {
        client.tide =
            is_hostile.then(|| [Ordering::Greater, Ordering::Greater, Ordering::Less][made * 6 / length % 3]);
        client.call().inspect(|_| made += 1)
    };
    let calls = (0..length * if is_hostile { 6 } else { 2 }).filter_map(|_| next()).take(length).zip(lines);
    let calls = calls.map(|(call, line)| Call { line, ..call }).collect();
    Trace { interface: interface.clone(), handles, init, calls }
}

pub(super) struct Client<'a> {
    interface: &'a Interface,
    pub machine: Machine<'a>,
    pub rng: Rng,
    /// About how many values of a type there are.
    pub width: i32,
    /// The type of each handle.
    handles: Vec<Name>,
    seen: IndexMap<Type, Vec<Value>>,
    /// Floats and Doubles are its multiples.
    float_step: f64,
    /// For a hostile client, whether the state is to grow or to shrink.
    tide: Option<Ordering>,
}

impl<'a> Client<'a> {
    pub fn new(
        interface: &'a Interface,
        program: &'a Program,
        rng: Rng,
        width: i32,
        handles: Vec<Name>,
    ) -> Self {
        let (machine, seen) = (Machine::new(program), IndexMap::new());
        Client { interface, machine, rng, width, handles, seen, float_step: 0.5, tide: None }
    }

    /// Makes a call, unless it is not allowed.
    fn call(&mut self) -> Option<Call> {
        let wants_op = self.rng.bool() || self.tide.is_some() && self.rng.bool();
        let mut methods = self.interface.methods.iter().collect_vec();
        self.rng.shuffle(&mut methods);
        let (method, signature) =
            methods.into_iter().min_by_key(|(_, signature)| signature.is_op != wants_op)?;
        // A default is what a query gives when nothing matches, which shows little.
        let tries = if signature.is_op { 1 } else { self.rng.usize(1..8) };
        let before = (self.machine.state.clone(), self.machine.heap.clone());
        let mut allowed = None;
        for _ in 0..tries {
            let arguments = signature.parameters.values().map(|ty| self.value(*ty)).collect_vec();
            self.machine.fuel = FUEL;
            allowed = self.machine.attempt(*method, &arguments).map(|answer| (arguments, answer)).or(allowed);
            if allowed
                .as_ref()
                .is_some_and(|(_, answer)| Some(answer) != signature.result.map(Value::zero).as_ref())
            {
                break;
            }
        }
        let (arguments, answer) = allowed?;
        if self.tide.is_some_and(|tide| size(&before.0).cmp(&size(&self.machine.state)) == tide) {
            (self.machine.state, self.machine.heap) = before;
            return None;
        }
        let expected = signature.result.map(|_| answer).into_iter().collect();
        let given = arguments.into_iter().zip(signature.parameters.values());
        let arguments = given.map(|(argument, ty)| self.with_repeats(argument, *ty)).collect();
        Some(Call { line: 0, method: *method, arguments, expected })
    }

    /// A client may give a Set with repeats, and a Map with earlier pairs for its keys.
    fn with_repeats(&mut self, argument: Value, ty: Type) -> Value {
        let Value::Collection(Kind::Set, elements) = &argument else { return argument };
        let repeat = self.rng.choice(&elements[..]).and_then(|element| match ty.view() {
            MapType(_, value) => {
                self.tide.map(|_| Value::tuple([element.parts()[0].clone(), Value::zero(value)]))
            }
            _ => Some(element.clone()),
        });
        Value::collection(Kind::Bag, repeat.into_iter().chain(elements.iter().cloned()).collect())
    }

    /// Often one that was used before, so that lookups and removals find something.
    fn value(&mut self, ty: Type) -> Value {
        let is_whole = !part_types(ty).is_empty() || matches!(ty.view(), CollectionType(..));
        let seen = self.seen.entry(ty).or_default();
        let reuse = match self.tide {
            Some(Ordering::Less) => 9,
            _ if is_whole => 4,
            _ => 2,
        };
        match self.rng.choice(&seen[..]) {
            Some(old) if self.rng.u32(..10) < reuse => old.clone(),
            _ => {
                let new = self.new_value(ty);
                self.seen[&ty].push(new.clone());
                new
            }
        }
    }

    pub fn new_value(&mut self, ty: Type) -> Value {
        let (small, rare) = (self.rng.i32(-1..self.width), self.rng.u32(..25) == 0);
        let extreme = self.rng.usize(..4);
        match ty.view() {
            BoolType => Value::Bool(self.rng.bool()),
            IntType if rare => Value::Int([i32::MIN, i32::MAX, i32::MAX - 1, 1 << 16][extreme]),
            IntType => Value::Int(small),
            LongType if rare => Value::Long([i64::MIN, i64::MAX, (1 << 53) + 1, 1 << 32][extreme]),
            LongType | NativeType(_) => Value::Long(small.into()),
            FloatType if rare => Value::Float([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0][extreme]),
            FloatType => Value::Float((small % 8) as f32 * self.float_step as f32),
            DoubleType if rare => Value::Double([f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0][extreme]),
            DoubleType => Value::Double(f64::from(small % 8) * self.float_step),
            _ if let Some(held) = held_type(ty) => {
                Value::optional((extreme > 0).then(|| self.value(held)), held)
            }
            StringType => {
                let known = STRINGS.get((small + 1) as usize);
                Value::Str(known.map_or(format!("text {small}"), |text| text.to_string()).into())
            }
            EnumType(cases) => Value::Enum(self.rng.u32(..cases.len() as u32)),
            HandleType(_) if rare => Value::NULL,
            HandleType(name) => {
                let own = self.handles.iter().positions(|found| *found == name).collect_vec();
                self.rng.choice(own).map_or(Value::NULL, |at| Value::Handle(at as u32 + 1))
            }
            CollectionType(kind, _) => Value::collection(kind, self.some(ty)).as_kind(kind),
            MapType(..) => Value::collection(
                Kind::Set,
                self.some(ty).into_iter().unique_by(|pair| pair.parts()[0].clone()).collect(),
            ),
            _ => Value::tuple(part_types(ty).into_iter().map(|part| self.value(part))),
        }
    }

    fn some(&mut self, collection: Type) -> Vec<Value> {
        (0..self.rng.u32(..4)).map(|_| self.value(element_type(collection))).collect()
    }
}

/// How many elements the values hold.
fn size(values: &[Value]) -> usize {
    let own = |value: &Value| match value {
        Value::Parts(parts) => size(parts),
        Value::Collection(_, elements) => elements.len(),
        _ => 0,
    };
    values.iter().map(own).sum()
}
