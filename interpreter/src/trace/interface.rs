//! What a client sees of a spec.

use indexmap::IndexMap;
use passmill_framework::{List, Name, Text, collect};
use passmill_ir::any::{self, *};
use passmill_ir::{Access, op_result, type_of, typed};

/// The public names of a spec, and their types.
#[derive(Clone, Default)]
pub struct Interface {
    /// The type of each handle type's `val`.
    pub handle_types: IndexMap<Name, Type>,
    pub state: IndexMap<Name, Type>,
    pub methods: IndexMap<Name, Signature>,
    /// The strings that the spec can give without being given them.
    pub(super) literals: Vec<Text>,
}

#[derive(Clone)]
pub struct Signature {
    pub parameters: IndexMap<Name, Type>,
    pub result: Option<Type>,
    pub is_op: bool,
}

impl Interface {
    pub fn of(items: List<typed::Item>) -> Interface {
        let items = any::of(items);
        let mut interface =
            Interface { literals: collect!(items, any { Str(text) => text }), ..Interface::default() };
        let signature = |parameters: List<Param>, result, is_op| Signature {
            is_op,
            parameters: parameters.iter().map(Param::view).map(|Param(name, ty)| (name, ty)).collect(),
            result,
        };
        for item in items {
            match item.view() {
                HandleDef(name, val) => _ = interface.handle_types.insert(name, val),
                State(name, ty) => _ = interface.state.insert(name, ty),
                Query(name, _, Access::Public, parameters, _, body) => {
                    interface.methods.insert(name, signature(parameters, Some(type_of(body)), false));
                }
                Op(name, _, Access::Public, parameters, _, body) => {
                    interface.methods.insert(name, signature(parameters, op_result(body), true));
                }
                _ => {}
            }
        }
        interface
    }
}
