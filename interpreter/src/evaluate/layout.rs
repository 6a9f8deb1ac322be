//! Where each state variable lies. A container's fields follow one another, and it stands for the position of its first.

use passmill_framework::{List, Name};
use passmill_ir::any::*;
use passmill_ir::{Cursor, container_name};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Layout {
    /// The type at each position.
    pub types: Vec<Type>,
    pub variables: FxHashMap<Name, usize>,
    /// How far each field is from its container's start.
    pub offsets: FxHashMap<Name, usize>,
}

impl Layout {
    pub fn of(items: List<Item>) -> Layout {
        let mut layout = Layout::default();
        for item in items {
            let (name, ty) = match item.view() {
                State(name, ty) => (name, ty),
                // The driver walks one at a time.
                Container(name, _) if Cursor::is_container(name) => (name, container_type(name)),
                _ => continue,
            };
            layout.variables.insert(name, layout.types.len());
            layout.add(ty, items);
        }
        layout
    }

    fn add(&mut self, ty: Type, items: List<Item>) {
        let Some(container) = container_name(ty) else { return self.types.push(ty) };
        let start = self.types.len();
        for item in items {
            if let ContainerField(name, owner, _, ty) = item.view()
                && owner == container
            {
                self.offsets.insert(name, self.types.len() - start);
                self.add(ty, items);
            }
        }
    }
}
