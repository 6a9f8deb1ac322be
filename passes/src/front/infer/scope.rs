//! The declarations that an item can see, by name.

use std::rc::Rc;

use indexmap::IndexMap;
use passmill_framework::{List, Name, remembered};
use passmill_ir::surface::*;
use rustc_hash::FxBuildHasher;

type ByName<T> = IndexMap<Name, T, FxBuildHasher>;

/// The spec's types, which all of its items share.
#[derive(Default)]
pub struct Types {
    pub aliases: Vec<(Name, Type)>,
    /// The type of each handle type's `val`.
    pub handles: ByName<Type>,
    /// The enums that have each case.
    pub cases: ByName<Vec<Type>>,
}

#[derive(Default)]
pub struct Scope {
    pub types: Rc<Types>,
    pub states: ByName<Type>,
    /// Queries and externs.
    pub functions: ByName<Item>,
    pub constants: ByName<Item>,
    pub ops: ByName<Item>,
}

impl Types {
    fn of(items: List<Item>) -> Types {
        let mut types = Types::default();
        for item in items {
            match item.view() {
                Alias(name, ty) => {
                    types.aliases.push((name, ty));
                    if let EnumType(cases) = ty.view() {
                        cases.iter().for_each(|case| types.cases.entry(case).or_default().push(ty));
                    }
                }
                HandleDef(name, ty) => types.handles.extend([(name, ty)]),
                _ => {}
            }
        }
        types
    }
}

impl Scope {
    /// The types among the first items, and the rest among the second.
    pub fn of(types: List<Item>, others: List<Item>) -> Scope {
        let mut scope = Scope { types: remembered(types, Types::of), ..Scope::default() };
        for item in others {
            match item.view() {
                State(name, ty) => scope.states.extend([(name, ty)]),
                Query(name, ..) | Extern(name, ..) => scope.functions.extend([(name, item)]),
                Const(name, _) => scope.constants.extend([(name, item)]),
                Op(name, ..) => scope.ops.extend([(name, item)]),
                Class(..) | Alias(..) | HandleDef(..) | Invariant(..) | CostLimit(..) => {}
            }
        }
        scope
    }
}
