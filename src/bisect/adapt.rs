//! Fits a trace to a spec that has lost some methods, parameters, state or fields.

use indexmap::{IndexMap, IndexSet};
use passmill_framework::Name;
use passmill_ir::any::*;
use passmill_ir::{element_type, part_types};

use passmill_interpreter::Value;
use passmill_interpreter::trace::{Call, Handle, Init, Interface, Trace};

/// What is left of the trace, with only the handles that it uses.
pub(super) fn adapt(trace: &Trace, interface: Interface) -> Option<Trace> {
    let (old, mut fitter) = (&trace.interface, Fitter::default());
    let init = match &trace.init {
        Some(init) => {
            Some(Init { state: fitter.by_name(&init.state, &old.state, &interface.state)?, ..*init })
        }
        None => None,
    };
    let calls = trace.calls.iter().filter_map(|call| {
        let (old, new) = (&old.methods[&call.method], interface.methods.get(&call.method)?);
        let arguments = fitter.by_name(&call.arguments, &old.parameters, &new.parameters)?;
        let expected =
            call.expected.iter().filter_map(|answer| fitter.value(answer, old.result?, new.result?));
        Some(Call { arguments, expected: expected.collect(), ..*call })
    });
    let calls = calls.collect();
    let mut handles = Vec::new();
    while let Some(used) = fitter.used.get_index(handles.len()) {
        let Handle { name, type_name, val } = &trace.handles[*used as usize - 1];
        let val = fitter.value(val, old.handle_types[type_name], *interface.handle_types.get(type_name)?)?;
        handles.push(Handle { name: name.clone(), type_name: *type_name, val });
    }
    Some(Trace { interface, handles, init, calls })
}

#[derive(Default)]
struct Fitter {
    /// The old number of each handle that is kept.
    used: IndexSet<u32>,
}

type Named = IndexMap<Name, Type>;

impl Fitter {
    fn by_name(&mut self, values: &[Value], old: &Named, new: &Named) -> Option<Vec<Value>> {
        let fitted = new.iter().map(|(name, new)| {
            let (at, _, old) = old.get_full(name)?;
            self.value(&values[at], *old, *new)
        });
        fitted.collect()
    }

    fn value(&mut self, value: &Value, old: Type, new: Type) -> Option<Value> {
        match (value, old.view(), new.view()) {
            (Value::Handle(number @ 1..), ..) if old == new => {
                Some(Value::Handle(self.used.insert_full(*number).0 as u32 + 1))
            }
            (Value::Parts(parts), RecordType(old), RecordType(new)) => {
                let [old, new] = [old, new].map(|fields| {
                    fields.iter().map(FieldType::view).map(|FieldType(name, ty)| (name, ty)).collect()
                });
                self.by_name(parts, &old, &new).map(Value::tuple)
            }
            (Value::Parts(parts), TupleType(old), TupleType(_)) if old.len() == part_types(new).len() => {
                let parts = parts.iter().zip(old).zip(part_types(new));
                parts
                    .map(|((part, old), new)| self.value(part, old, new))
                    .collect::<Option<_>>()
                    .map(Value::Parts)
            }
            (Value::Collection(kind, elements), CollectionType(..), CollectionType(..))
            | (Value::Collection(kind, elements), MapType(..), MapType(..)) => {
                let elements =
                    elements.iter().map(|element| self.value(element, element_type(old), element_type(new)));
                Some(Value::collection(*kind, elements.collect::<Option<_>>()?).as_kind(*kind))
            }
            _ => (old == new).then(|| value.clone()),
        }
    }
}
