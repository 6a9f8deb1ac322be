//! A large random state and calls on it, to see how the work of a call grows.

use fastrand::Rng;
use itertools::Itertools;
use passmill_framework::List;
use passmill_ir::any::*;
use passmill_ir::{Kind, element_type, held_type, part_types, typed};

use super::traces::Client;
use crate::evaluate::{Program, Rules, Value};
use crate::trace::{Call, Handle, Init, Interface, Trace};

/// A trace that starts with up to `rows` elements in each collection, and then calls each method up to `calls` times.
/// Each call meets its assumptions in that first state. No answer is expected.
pub fn crowded_trace(spec: List<typed::Item>, seed: u64, rows: usize, calls: usize) -> Trace {
    let (interface, program) = (Interface::of(spec), Program::new(spec, Rules::Total));
    let types = interface.handle_types.keys().flat_map(|name| std::iter::repeat_n(*name, rows)).collect_vec();
    let client = Client::new(&interface, &program, Rng::with_seed(seed), 2, types.clone());
    let mut crowd = Crowd { client, rows, interface: &interface };
    let handles = types.into_iter().zip(1..).map(|(type_name, number)| {
        let val = crowd.value(interface.handle_types[&type_name]);
        crowd.client.machine.new_handle(val.clone());
        Handle { name: format!("h{number}"), type_name, val }
    });
    let handles = handles.collect_vec();
    interface.state.values().enumerate().for_each(|(at, ty)| crowd.fill(at, *ty));

    let mut allowed = Vec::new();
    for (&method, signature) in interface.methods.iter().flat_map(|it| std::iter::repeat_n(it, calls)) {
        let arguments = signature.parameters.values().map(|ty| crowd.value(*ty)).collect_vec();
        if crowd.client.machine.check_assumptions(method, &arguments).is_ok() {
            let line = handles.len() + allowed.len() + 2;
            allowed.push(Call { line, method, arguments, expected: Vec::new() });
        }
    }
    let init = Init { line: handles.len() + 1, state: crowd.client.machine.state.clone() };
    Trace { interface: interface.clone(), handles, init: Some(init), calls: allowed }
}

struct Crowd<'a> {
    client: Client<'a>,
    interface: &'a Interface,
    rows: usize,
}

impl Crowd<'_> {
    /// Each field is as often one of a few values as one of many, so there are both large groups and many of them.
    fn value(&mut self, ty: Type) -> Value {
        let (parts, is_common) = (part_types(ty), self.client.rng.bool());
        match ty.view() {
            HandleType(name) => {
                let before = self.interface.handle_types.get_index_of(&name).unwrap_or_default() * self.rows;
                Value::Handle(
                    (1 + before + self.client.rng.usize(..if is_common { 2 } else { self.rows })) as u32,
                )
            }
            _ if !parts.is_empty() && held_type(ty).is_none() => {
                Value::tuple(parts.into_iter().map(|it| self.value(it)))
            }
            _ => {
                self.client.width = if is_common { 2 } else { self.rows as i32 };
                self.client.new_value(ty)
            }
        }
    }

    /// Gives a state variable all the elements that keep the invariants.
    fn fill(&mut self, at: usize, ty: Type) {
        if !matches!(ty.view(), CollectionType(..) | MapType(..)) {
            return;
        }
        let key =
            |row: &Value| if matches!(ty.view(), MapType(..)) { row.parts()[0].clone() } else { row.clone() };
        let mut rows = (0..self.rows).map(|_| self.value(element_type(ty))).collect_vec();
        let machine = &mut self.client.machine;
        if machine.state[at].kind() == Kind::Set {
            rows = rows.into_iter().unique_by(key).collect();
        }
        for row in rows {
            machine.state[at].elements_mut().push(row);
            if machine.check_invariants().is_err() {
                machine.state[at].elements_mut().pop();
            }
        }
    }
}
