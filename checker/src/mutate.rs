//! Small random changes to a world. Values that were just used come up again, because most
//! counterexamples need two things to be equal.

use fastrand::Rng;

use super::domain::{Domain, SMALL, Shape, ShapeId, drop_repeats};
use passmill_interpreter::Value;

const REMEMBERED: usize = 3;

pub struct Mutator<'a> {
    pub rng: Rng,
    domain: &'a Domain,
    /// For each shape, some of the last values.
    recent: Vec<Vec<Value>>,
}

impl<'a> Mutator<'a> {
    /// The seed is fixed, so that a spec always gets the same verdict.
    pub fn new(domain: &'a Domain) -> Mutator<'a> {
        Mutator { rng: Rng::with_seed(0), domain, recent: vec![Vec::new(); domain.shapes.len()] }
    }

    pub fn one_in(&mut self, n: u32) -> bool {
        self.rng.u32(..n) == 0
    }

    pub fn pick<'b, T>(&mut self, choices: &'b [T]) -> &'b T {
        &choices[self.rng.u32(..choices.len() as u32) as usize]
    }

    /// Changes one thing in a value, or in what its handles hold.
    pub fn mutate(&mut self, value: &mut Value, shape: ShapeId, heap: &mut [Value]) {
        match (&self.domain.shapes[shape], self.rng.u32(..10)) {
            (Shape::Parts(parts), 2..) if !parts.is_empty() => {
                let mut at = self.rng.usize(..parts.len());
                for _ in 0..parts.len() {
                    at = if parts[at].1 { at } else { self.rng.usize(..parts.len()) };
                }
                self.mutate(&mut value.parts_mut()[at], parts[at].0, heap);
            }
            // What a `none` would hold is the default, in which a handle is null.
            (Shape::Handle { val, .. }, 4..) if value.handle() != 0 => {
                let mut changed = heap[value.handle()].clone();
                self.mutate(&mut changed, *val, heap);
                heap[value.handle()] = changed;
            }
            (&Shape::Collection { kind, element, keyed }, 1..) => {
                self.mutate_elements(value.elements_mut(), element, heap);
                drop_repeats(value.elements_mut(), kind, keyed);
            }
            _ => return *value = self.draw(shape),
        }
        self.remember(shape, value);
    }

    fn mutate_elements(&mut self, elements: &mut Vec<Value>, shape: ShapeId, heap: &mut [Value]) {
        let length = elements.len();
        if self.rng.usize(..SMALL + 1) > length || length == 0 {
            let added = if length > 0 && self.one_in(3) {
                let mut copy = self.pick(elements).clone();
                self.mutate(&mut copy, shape, heap);
                copy
            } else {
                self.draw(shape)
            };
            elements.insert(self.rng.usize(..=length), added);
        } else if self.one_in(2) {
            elements.remove(self.rng.usize(..length));
        } else {
            let at = self.rng.usize(..length);
            self.mutate(&mut elements[at], shape, heap);
        }
    }

    pub fn draw(&mut self, shape: ShapeId) -> Value {
        if let Some(again) = self.one_in(3).then(|| self.recall(shape)).flatten() {
            return again;
        }
        let domain = self.domain;
        let value = match &domain.shapes[shape] {
            Shape::Scalar(values) => self.scalar(shape, values),
            Shape::Parts(parts) => Value::tuple(parts.iter().map(|&(part, named)| {
                if named || self.one_in(3) { self.draw(part) } else { domain.nth(part, 0) }
            })),
            &Shape::Collection { kind, element, keyed } => {
                let mut elements = (0..self.rng.u32(..3)).map(|_| self.draw(element)).collect();
                drop_repeats(&mut elements, kind, keyed);
                Value::collection(kind, elements)
            }
            Shape::Handle { .. } => domain.nth(shape, self.rng.usize(..SMALL).min(self.rng.usize(..SMALL))),
        };
        self.remember(shape, &value);
        value
    }

    /// Now and then a sum or difference, to reach a bound that is not written out.
    fn scalar(&mut self, shape: ShapeId, values: &[Value]) -> Value {
        let choices = if self.one_in(3) { &values[..values.len().min(3)] } else { values };
        let first = self.pick(choices).clone();
        if !self.one_in(5) {
            return first;
        }
        let second = self.one_in(2).then(|| self.recall(shape)).flatten();
        let second = second.unwrap_or_else(|| self.pick(values).clone());
        let sign = *self.pick(&[1i8, -1]);
        match (&first, second) {
            (Value::Int(a), Value::Int(b)) => {
                a.checked_add(b.wrapping_mul(sign.into())).map_or(first, Value::Int)
            }
            (Value::Long(a), Value::Long(b)) => {
                a.checked_add(b.wrapping_mul(sign.into())).map_or(first, Value::Long)
            }
            (Value::Float(a), Value::Float(b)) => Value::of_float(a + b * f32::from(sign)),
            (Value::Double(a), Value::Double(b)) => Value::of_double(a + b * f64::from(sign)),
            _ => first,
        }
    }

    fn recall(&mut self, shape: ShapeId) -> Option<Value> {
        self.rng.choice(&self.recent[shape]).cloned()
    }

    fn remember(&mut self, shape: ShapeId, value: &Value) {
        let recent = &mut self.recent[shape];
        match recent.len() {
            ..REMEMBERED => recent.push(value.clone()),
            _ => recent[self.rng.usize(..REMEMBERED)] = value.clone(),
        }
    }
}
