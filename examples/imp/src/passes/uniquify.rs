//! Takes a program where one variable may hide another. Leaves each with a name of its own.

use passmill_framework::{Pass, freshen};

use crate::languages::kernel::Item;

pub fn uniquify() -> Pass<Item, Item> {
    Pass::each_item("uniquify", "Gives each variable a name of its own.", freshen)
}
