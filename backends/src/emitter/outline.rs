//! All that the names in a file depend on, so that an edit to a body leaves them alone.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::{Outlined, Text, collect};
use passmill_ir::build::declaration;
use passmill_ir::low::{self, *};

/// That of an item, or of a program.
#[derive(PartialEq, Eq)]
pub(super) struct Outline {
    /// The items without their bodies.
    pub declarations: Vec<Item>,
    pub natives: Vec<Text>,
    /// Each `NamedConstant`.
    pub constants: Vec<Expr>,
}

impl Outline {
    pub fn of(item: Item) -> Outline {
        Outline {
            declarations: vec![declaration(item)],
            natives: collect!(item, low { NativeType(text) => text }),
            constants: collect!(item, low { NamedConstant(..) => this }),
        }
    }

    pub fn of_all(items: &[Outlined<Item, Outline>]) -> Arc<Outline> {
        Arc::new(Outline {
            declarations: items.iter().flat_map(|item| &item.declarations).copied().collect(),
            natives: items.iter().flat_map(|item| &item.natives).copied().unique().collect(),
            constants: items.iter().flat_map(|item| &item.constants).copied().unique().collect(),
        })
    }
}
