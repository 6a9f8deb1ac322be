//! Where the triggers of a row that is added or removed go: they see the collection without it.

use passmill_framework::cases;
use passmill_ir::viewed::{self, *};
use passmill_ir::{Kind, Sign, element_type, type_of};

use crate::analysis::terms::{kind_of, last_index, membership, variable};

/// The write with the `triggers` for its collection, its row and its sign, if there are any.
pub fn around_row_write(
    write: Stmt,
    triggers: impl FnOnce(Expr, Expr, Sign) -> Option<Stmt>,
) -> Option<Stmt> {
    cases!(write, viewed {
        Insert(lvalue, row) | InsertFront(lvalue, row) => Some(block([triggers(lvalue, row, Sign::Plus)?, write])),
        Delete(lvalue, row) => {
            let removal = block([write, triggers(lvalue, row, Sign::Minus)?]);
            Some(if kind_of(lvalue) == Some(Kind::List) { if_(membership(row, lvalue), removal, block([])) } else { removal })
        }
        DeleteFront(list) | DeleteBack(list) => {
            let (name, row) = variable("removed", element_type(type_of(list)));
            let position = if write == delete_front(list) { int(0) } else { last_index(list) };
            Some(bind(name, index(list, position), block([write, triggers(list, row, Sign::Minus)?])))
        }
        _ => None,
    })
}
