//! `fn x -> x + n` becomes a closure that captures `n`.

use indexmap::IndexSet;
use passmill_framework::{collect, pass};

use crate::languages::all::type_of;
use crate::languages::{closed, typed};

pass! {
    /// Lists the variables that each function captures.
    pub fn convert_closures: typed -> closed {
        Function(param, ty, body) => {
            let free = collect!(body, closed { Local(name, _) if name != param && !env.binds(name) => this });
            closure(param, arrow(ty, type_of(body)), IndexSet::<_>::from_iter(free), body)
        }
    }
}
