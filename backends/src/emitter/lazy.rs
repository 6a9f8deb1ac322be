//! The lazy form of each query that yields, for a target with `cursors`.

use passmill_framework::Name;
use passmill_ir::Cursor;
use passmill_ir::low::*;

use super::program::CursorNames;
use super::{Declarations, Definition, Role, Target};

/// What a back end wraps as its own iterator: make a cursor, call `start` once, and then `advance` until it is false.
#[derive(Clone, Copy)]
pub struct Lazy<'a> {
    /// The query, with its callback.
    pub query: Definition,
    /// The target's name for the public method that gives the iterator.
    pub name: &'a str,
    /// The cursor's type.
    pub ty: Type,
    /// Its container.
    pub container: Name,
    /// The function that takes the cursor and the query's arguments.
    pub start: Name,
    /// The function that takes the cursor, and says whether it put another item there.
    pub advance: Name,
    /// The field for that item.
    pub item: Name,
    /// The type of the items.
    pub element: Type,
}

impl Declarations {
    /// That of each query, in order.
    pub fn cursors(&self) -> impl Iterator<Item = Lazy<'_>> {
        self.items
            .iter()
            .filter_map(|item| if let Container(name, _) = item.view() { self.lazy(name) } else { None })
    }

    /// That of a query, of its cursor's container, or of the function that starts or advances that.
    pub fn lazy(&self, name: Name) -> Option<Lazy<'_>> {
        let CursorNames { query, container, start, advance, item } = *self.cursors.get(&name)?;
        let query = self.function(query);
        let Yields(element) = query.output.view() else { return None };
        let own_name = self.names.get(&(Role::Method, container));
        let name = own_name.map_or_else(|| self.function_name(query.name), String::as_str);
        Some(Lazy { query, name, ty: container_type(container), container, start, advance, item, element })
    }

    pub(super) fn add_cursor(&mut self, cursor: Cursor) {
        let (query, container, start, advance) =
            (cursor.query, cursor.container(), cursor.start(), cursor.advance());
        let names = CursorNames { query, container, start, advance, item: cursor.item() };
        self.cursors.extend([query, container, start, advance].map(|name| (name, names)));
    }

    /// That which a `Receive` of the driver walks, as a client's loop would, in place of passing a callback.
    pub fn walked(&self, stmt: Stmt) -> Option<Lazy<'_>> {
        let Receive(_, method, ..) = stmt.view() else { return None };
        Cursor::named(method).and_then(|_| self.lazy(method))
    }
}

/// The name that is wanted for the lazy form, if a container is a cursor and the target does not overload the query's.
pub(super) fn wanted_name(target: &dyn Target, container: Name) -> Option<String> {
    let query = Cursor::named(container)?.query;
    Some(format!("{}_{}", query.as_str(), target.lazy_suffix()?))
}
