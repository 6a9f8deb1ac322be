//! Lvalues: what a statement can write to.

use passmill_ir::any::*;
use passmill_ir::type_of;

use super::collections::position_of_key;
use super::fault::undefined;
use super::scope::{Code, Scope, Values, field_position};
use super::{Machine, Outcome, Value};
use passmill_ir::is_map;

/// A variable or a `val`, and the way from it to a part.
pub(super) struct Path {
    root: Root,
    steps: Vec<Step>,
    /// The index or key of each step that has one.
    operands: Vec<Code>,
}

enum Root {
    Local(usize),
    State(usize),
    Field(Code<usize>),
    Val(Code),
}

enum Step {
    Part(usize),
    /// Out of range, there is no lvalue.
    Index,
    /// Out of range, there is a fault.
    Element,
    /// A key that is absent is added, with this value.
    Key(Value),
}

impl Scope<'_> {
    pub(super) fn lvalue(&mut self, lvalue: Expr) -> Path {
        let start = |root| Path { root, steps: Vec::new(), operands: Vec::new() };
        let (whole, step, operand) = match lvalue.view() {
            At(_, same) => return self.lvalue(same),
            Var(name, _) => return start(Root::Local(self.slot(name))),
            StateVar(name, _) => return start(Root::State(self.state_slot(name))),
            FieldOf(container, name, _) => return start(Root::Field(self.field_slot(container, name))),
            Deref(handle, _) => return start(Root::Val(self.expression(handle))),
            GetPart(whole, at) => (whole, Step::Part(at as usize), None),
            Contents(whole) => (whole, Step::Part(1), None),
            GetField(whole, name) => (whole, Step::Part(field_position(whole, name)), None),
            Index(map, key) if is_map(map) => (map, Step::Key(Value::zero(type_of(lvalue))), Some(key)),
            Index(whole, at) => (whole, Step::Index, Some(at)),
            Element(whole, at) => (whole, Step::Element, Some(at)),
            _ => panic!("ill-formed IR: {lvalue:?} is not an lvalue"),
        };
        let mut path = self.lvalue(whole);
        path.steps.push(step);
        path.operands.extend(operand.map(|operand| self.expression(operand)));
        path
    }
}

impl Path {
    /// The lvalue, unless it is behind null or out of range.
    pub fn find<'m>(&self, m: &'m mut Machine) -> Outcome<Option<&'m mut Value>> {
        let operands: Values = self.operands.iter().map(|operand| operand(m)).collect::<Outcome<_>>()?;
        let mut operands = operands.into_iter();
        let mut operand = || operands.next().expect("an operand for each step that takes one");
        let mut lvalue = match &self.root {
            Root::Local(slot) => m.local(*slot),
            Root::State(slot) => &mut m.state[*slot],
            Root::Field(slot) => slot(m).map(|slot| &mut m.state[slot])?,
            Root::Val(handle) => match handle(m)?.handle() {
                0 if m.program.rules.is_target() => return undefined("writes through null"),
                0 => return Ok(None),
                at => &mut m.heap[at],
            },
        };
        for step in &self.steps {
            lvalue = match step {
                Step::Part(at) => &mut lvalue.parts_mut()[*at],
                Step::Index | Step::Element => {
                    match lvalue.elements_mut().get_mut(operand().int() as usize) {
                        Some(element) => element,
                        None if matches!(step, Step::Index) => return Ok(None),
                        None => return undefined("writes out of range"),
                    }
                }
                Step::Key(default) => entry(lvalue, operand(), default),
            };
        }
        Ok(Some(lvalue))
    }
}

/// A Map's value at a key, which is added if it is absent.
fn entry<'a>(map: &'a mut Value, key: Value, default: &Value) -> &'a mut Value {
    let at = position_of_key(map, &key).unwrap_or_else(|| {
        map.elements_mut().push(Value::tuple([key, default.clone()]));
        map.elements().len() - 1
    });
    &mut map.elements_mut()[at].parts_mut()[1]
}
