//! Running a trace in the interpreter, and judging answers wherever they came from.

use indexmap::IndexMap;
use itertools::Itertools;
use passmill_framework::{List, Name, exists};
use passmill_ir::any::{CollectionType, Item, MapType, Type};
use passmill_ir::{Kind, typed};

use super::json::{abridged, write};
use super::{Call, Trace, TraceError};
use crate::evaluate::{Cause, Fault, Machine, Program, Rules, Value};

/// The answer to each query, up to the call that failed, if one did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replay {
    pub answers: Vec<Value>,
    pub error: Option<TraceError>,
}

/// The line of the call that failed, and why.
type Stopped = (usize, Box<Fault>);

impl Trace {
    /// Runs the trace on a program of any typed language.
    pub fn replay(&self, items: List<Item>, rules: Rules) -> Replay {
        self.replay_on(&mut Machine::new(&Program::new(items, rules)))
    }

    /// The same, on a new machine that the caller has set up.
    pub fn replay_on(&self, machine: &mut Machine) -> Replay {
        let mut answers = Vec::new();
        let stopped = self.drive(machine, |machine, call, arguments| {
            let answer = machine.call(call.method, arguments)?;
            answers.extend(self.interface.methods[&call.method].result.map(|ty| with_kind_of(ty, answer)));
            Ok(())
        });
        Replay { answers, error: stopped.err().map(|(line, fault)| TraceError::on_line(line, fault.cause)) }
    }

    /// The first call that breaks its assumption, which compiled code might not notice. Nothing can be
    /// told past an opaque extern.
    pub fn broken_assumption(&self, spec: List<typed::Item>) -> Option<TraceError> {
        // The interpreter scans where compiled code does not, so a long trace can take it minutes.
        exists!(spec, typed { Assume(..) => true }).then_some(())?;
        let program = Program::new(spec, Rules::Total);
        let stopped = self.drive(&mut Machine::new(&program), |machine, call, arguments| {
            match self.interface.methods[&call.method].is_op {
                false => machine.check_assumptions(call.method, arguments),
                true => machine.call(call.method, arguments).map(drop),
            }
        });
        let (line, fault) = stopped.err()?;
        (!matches!(fault.cause, Cause::OpaqueExtern(_))).then(|| TraceError::on_line(line, fault.cause))
    }

    /// The answers as lines of JSON, up to and including the first wrong one, and what went wrong.
    pub fn judge(&self, replay: Replay) -> (String, Option<TraceError>) {
        let mut printed = String::new();
        for ((call, ty), answer) in self.queries().zip(&replay.answers) {
            let json = write(answer, ty, &self.handles);
            printed += &format!("{json}\n");
            if !call.expected.is_empty() && !call.expected.contains(answer) {
                let expected =
                    call.expected.iter().map(|right| abridged(&write(right, ty, &self.handles))).join(" or ");
                let message =
                    format!("`{}` answered {}, but {expected} was expected", call.method, abridged(&json));
                return (printed, Some(TraceError::on_line(call.line, message)));
            }
        }
        (printed, replay.error)
    }

    /// The calls that have answers, with the types of those.
    pub fn queries(&self) -> impl Iterator<Item = (&Call, Type)> {
        self.calls.iter().filter_map(|call| Some((call, self.interface.methods[&call.method].result?)))
    }

    /// Makes the handles, and the initial state.
    pub(crate) fn start(&self, machine: &mut Machine) -> Result<(), Stopped> {
        machine.heap.extend(self.handles.iter().map(|handle| handle.val.clone()));
        let Some(init) = &self.init else { return Ok(()) };
        let constructed = machine.construct(&passed(&init.state, &self.interface.state));
        constructed.and_then(|()| machine.check_invariants()).map_err(|fault| (init.line, fault))
    }

    /// A call's arguments as the spec sees them.
    pub(crate) fn arguments(&self, call: &Call) -> Vec<Value> {
        passed(&call.arguments, &self.interface.methods[&call.method].parameters)
    }

    fn drive(
        &self,
        machine: &mut Machine,
        mut step: impl FnMut(&mut Machine, &Call, &[Value]) -> Result<(), Box<Fault>>,
    ) -> Result<(), Stopped> {
        self.start(machine)?;
        let run = |call| step(machine, call, &self.arguments(call)).map_err(|fault| (call.line, fault));
        self.calls.iter().try_for_each(run)
    }
}

fn passed(values: &[Value], types: &IndexMap<Name, Type>) -> Vec<Value> {
    values.iter().zip(types.values()).map(|(value, ty)| with_kind_of(*ty, value.clone())).collect()
}

/// Makes an argument a Set, or what a query yielded a collection of its type. An answer that should be
/// a Set but has repeats keeps them, so that it is seen to be wrong.
fn with_kind_of(ty: Type, value: Value) -> Value {
    match (ty.view(), value) {
        (CollectionType(Kind::Set, _), bag @ Value::Collection(Kind::Bag, _)) => bag.as_kind(Kind::Set),
        (CollectionType(kind, _), Value::Collection(_, elements)) => Value::Collection(kind, elements),
        (MapType(..), pairs @ Value::Collection(Kind::Bag, _)) => pairs.last_by_key(),
        (MapType(..), Value::Collection(_, pairs)) => Value::Collection(Kind::Set, pairs),
        (_, value) => value,
    }
}
