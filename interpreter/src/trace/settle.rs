//! Gives a trace the answers that the spec itself gives.

use passmill_framework::List;
use passmill_ir::{Kind, typed};

use crate::evaluate::{Machine, Program, Rules, Value};
use crate::trace::Trace;

/// The steps of one call. One that takes more may never end, and is left out.
const FUEL: u64 = 10_000_000;

/// The calls that the spec allows, each expecting the spec's answer, or nothing if its `init` is not allowed.
///
/// Where the spec leaves a choice, as among ties in a Bag, a pass may choose otherwise. A choice shows
/// when every Bag and Set is reversed. Such a query keeps only an expectation that still looks right,
/// and such an op ends the trace.
pub fn settle(spec: List<typed::Item>, trace: &Trace) -> Option<Trace> {
    let program = Program::new(spec, Rules::Checked);
    let (mut machine, mut mirror) = (Machine::new(&program), Machine::new(&program));
    trace.start(&mut machine).ok()?;
    let mut calls = Vec::new();
    for call in &trace.calls {
        let arguments = trace.arguments(call);
        (mirror.state, mirror.heap) = (mirrored(&machine.state), mirrored(&machine.heap));
        (machine.fuel, mirror.fuel) = (FUEL, FUEL);
        let Some(answer) = machine.attempt(call.method, &arguments) else { continue };
        let is_definite = mirror.attempt(call.method, &mirrored(&arguments)).as_ref() == Some(&answer);
        if mirror.state != machine.state || mirror.heap != machine.heap {
            break;
        }
        let mut call = call.clone();
        match answer {
            Value::Nothing => {}
            _ if is_definite => call.expected = vec![answer],
            _ if call.expected.contains(&answer) => {}
            _ => call.expected.clear(),
        }
        calls.push(call);
    }
    Some(Trace { calls, ..trace.clone() })
}

fn mirrored(values: &[Value]) -> Vec<Value> {
    let mirror = |value: &Value| match value {
        Value::Parts(parts) => Value::tuple(mirrored(parts)),
        Value::Collection(Kind::List, elements) => Value::collection(Kind::List, mirrored(elements)),
        Value::Collection(kind, elements) => {
            Value::collection(*kind, mirrored(elements).into_iter().rev().collect())
        }
        _ => value.clone(),
    };
    values.iter().map(mirror).collect()
}
