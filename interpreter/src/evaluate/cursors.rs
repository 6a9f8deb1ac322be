//! Walks a query's cursor, as a back end's iterator does.

use passmill_framework::List;
use passmill_ir::any::*;
use passmill_ir::{Cursor, Kind};

use super::Value;
use super::scope::{Code, Scope, code, declared};

impl Scope<'_> {
    /// All the items, as a List.
    pub(super) fn walk(&mut self, cursor: Cursor, arguments: List<Expr>) -> Code {
        let [start, advance] =
            [cursor.start(), cursor.advance()].map(|name| declared(self.program.callee(name), name));
        let (layout, first) = (&self.program.state, self.state_slot(cursor.container()));
        let item = first + declared(layout.offsets.get(&cursor.item()).copied(), cursor.item());
        let (receiver, arguments) = ([Value::Int(first as i32)], self.expressions(arguments));
        code(move |m| {
            // The item is the last field.
            (first..=item).for_each(|at| m.state[at] = Value::zero(m.program.state.types[at]));
            let arguments = [&receiver[..], &arguments(m)?].concat();
            m.invoke(start, &arguments, false)?;
            let mut items = Vec::new();
            while m.invoke(advance, &receiver, false)?.is_true() {
                items.push(m.state[item].clone());
            }
            Ok(Value::collection(Kind::List, items))
        })
    }
}
