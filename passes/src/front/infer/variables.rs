//! Type variables, as keys of a union-find table.

use ena::unify::{EqUnifyValue, UnifyKey};
use passmill_ir::inferring::Type;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variable(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution(pub Type);

impl EqUnifyValue for Solution {}

impl UnifyKey for Variable {
    type Value = Option<Solution>;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Self {
        Variable(index)
    }

    fn tag() -> &'static str {
        "type"
    }
}
