//! Makes a counterexample as plain as it can be while it still fails.

use super::domain::World;
use super::domain::{Domain, Shape, ShapeId, drop_repeats};
use super::trial::{Trial, Verdict};
use passmill_interpreter::Value;

const MOST_TRIALS: usize = 4_000;
const EFFORT: u64 = 1_000_000;
/// A longer collection is only cut at its ends.
const LONG: usize = 16;

pub fn shrink(mut world: World, domain: &Domain, trial: &mut Trial<'_>) -> World {
    fn slot(world: &mut World, at: usize) -> &mut Value {
        world.inputs.iter_mut().chain(&mut world.heap[1..]).nth(at).expect("each shape has its value")
    }
    let (mut trials, mut shrunk) = (0, true);
    while std::mem::take(&mut shrunk) {
        let vals = world.vals.clone();
        for (at, &shape) in domain.inputs.iter().chain(&*vals).enumerate() {
            let is_spent = trials > MOST_TRIALS || trial.effort > EFFORT;
            if is_spent || simpler(slot(&mut world, at), shape, domain).is_empty() {
                continue;
            }
            let mut next = world.clone();
            while simpler(slot(&mut world, at), shape, domain).into_iter().any(|candidate| {
                *slot(&mut next, at) = candidate;
                trials += 1;
                trials <= MOST_TRIALS
                    && trial.effort <= EFFORT
                    && matches!(trial.judge(&next), Verdict::Fails(_))
            }) {
                (world, shrunk) = (next.clone(), true);
            }
        }
    }
    world
}

/// The values that are one step plainer.
fn simpler(value: &Value, shape: ShapeId, domain: &Domain) -> Vec<Value> {
    match &domain.shapes[shape] {
        Shape::Scalar(values) => {
            values.iter().take_while(|plainer| *plainer != value).take(5).cloned().collect()
        }
        Shape::Handle { .. } => Vec::new(),
        Shape::Parts(parts) => {
            one_simpler(value.parts(), |at| parts[at].0, domain).into_iter().map(Value::tuple).collect()
        }
        &Shape::Collection { kind, .. } if value.elements().len() > LONG => {
            let (elements, length) = (value.elements(), value.elements().len());
            let cuts = std::iter::successors(Some(length / 2), |cut| Some(cut / 2).filter(|cut| *cut > 0));
            let rests = cuts.flat_map(|cut| [&elements[..length - cut], &elements[cut..]]);
            rests.map(|rest| Value::collection(kind, rest.to_vec())).collect()
        }
        &Shape::Collection { kind, element, keyed } => {
            let elements = value.elements();
            let shorter = (0..elements.len()).map(|at| [&elements[..at], &elements[at + 1..]].concat());
            let plainer =
                if elements.len() > 8 { Vec::new() } else { one_simpler(elements, |_| element, domain) };
            let plainer = plainer.into_iter().map(|mut elements| {
                drop_repeats(&mut elements, kind, keyed);
                elements
            });
            shorter.chain(plainer).map(|elements| Value::collection(kind, elements)).collect()
        }
    }
}

fn one_simpler(values: &[Value], shape: impl Fn(usize) -> ShapeId, domain: &Domain) -> Vec<Vec<Value>> {
    let replaced = |at: usize, value| [&values[..at], &[value], &values[at + 1..]].concat();
    let at_each =
        |at| simpler(&values[at], shape(at), domain).into_iter().map(move |value| replaced(at, value));
    (0..values.len()).flat_map(at_each).collect()
}
