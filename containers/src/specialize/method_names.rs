//! The names of the methods that tables are read and updated by: `add`, and for its next variant `add_2`.

use passmill_framework::{Name, rewrite};
use passmill_ir::loops::{self, *};
use rustc_hash::FxHashMap;

/// A method's name with no count, and what else tells it apart.
pub type MethodKey = (Name, Vec<Expr>);

#[derive(Default)]
pub struct MethodNames {
    names: FxHashMap<MethodKey, Name>,
    keys: FxHashMap<Name, MethodKey>,
}

impl MethodNames {
    pub fn of(&mut self, key: &MethodKey) -> Name {
        if let Some(&known) = self.names.get(key) {
            return known;
        }
        let (mut name, mut count) = (key.0, 1);
        while self.keys.contains_key(&name) {
            count += 1;
            name = Name::numbered(&format!("{}_{count}", key.0.as_str()), key.0.serial());
        }
        self.names.insert(key.clone(), name);
        self.keys.insert(name, key.clone());
        name
    }

    /// Threads ask in no order. This gives the names that would be others, had they asked in that of `wanted`.
    pub fn in_order<'a>(&self, wanted: impl IntoIterator<Item = &'a Name>) -> FxHashMap<Name, Name> {
        let mut again = MethodNames::default();
        let pairs = wanted.into_iter().filter_map(|name| Some((*name, again.of(self.keys.get(name)?))));
        pairs.filter(|(old, new)| old != new).collect()
    }
}

/// The item, with other names for some methods.
pub fn renamed(item: Item, names: &FxHashMap<Name, Name>) -> Item {
    rewrite!(item, loops {
        Invoke(name, arguments, ty) => Some(invoke(*names.get(&name)?, arguments, ty)),
        Function(name, doc, access, effect, params, output, body) => {
            Some(function(*names.get(&name)?, doc, access, effect, params, output, body))
        }
    })
}
