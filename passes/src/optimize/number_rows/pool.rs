//! Rows by number. A removed row's number is used again, and when three quarters of the numbers are free, the
//! rows that are left get new ones.

use passmill_framework::{Name, fresh};
use passmill_ir::build::{Operand, binding, increase, provided};
use passmill_ir::viewed::*;
use passmill_ir::{BinOp, Kind, element_type, type_of};

use crate::analysis::terms::{equal, last_index, length, variable};

/// The state that stands for one collection.
#[derive(Clone, Copy)]
pub struct Pool {
    pub numbers: Expr,
    pub rows: Expr,
    /// For a row that is in use, its number. For a free one, one less than the next `first_free`.
    links: Expr,
    /// -1 less the number of a free row, or 0.
    first_free: Expr,
    count: Expr,
}

impl Pool {
    /// The variables for a collection of such rows. One that no row leaves needs only the first two.
    pub fn states(name: Name, row: Type) -> [(Name, Type); 5] {
        let companion =
            |suffix: &str| Name::numbered(&format!("{}_{suffix}", name.as_str()), name.serial() + 1);
        [
            (name, collection_type(Kind::Set, int_type())),
            (companion("rows"), collection_type(Kind::List, row)),
            (companion("links"), collection_type(Kind::List, int_type())),
            (companion("first_free"), int_type()),
            (companion("row_count"), int_type()),
        ]
    }

    pub fn new(name: Name, row: Type) -> Pool {
        let [numbers, rows, links, first_free, count] =
            Pool::states(name, row).map(|(name, ty)| state_var(name, ty));
        Pool { numbers, rows, links, first_free, count }
    }

    /// Adds a row to a pool that none leaves.
    pub fn append(self, value: Expr) -> Stmt {
        let enter = binding(fresh("row"), last_index(self.rows), |row| insert(self.numbers, row));
        block([insert(self.rows, value), enter])
    }

    fn put(self, row: Expr, value: Expr) -> Stmt {
        let store = [assign(element(self.rows, row), value), assign(element(self.links, row), row)];
        block([block(store), insert(self.numbers, row)])
    }

    pub fn add(self, value: Expr) -> Stmt {
        let Pool { rows, links, first_free, count, .. } = self;
        let grow = [
            insert(rows, zero(element_type(type_of(rows)))),
            insert(links, int(-1)),
            assign(first_free, binary(BinOp::Sub, int(0), length(links))),
        ];
        let take_free = binding(fresh("row"), binary(BinOp::Sub, int(-1), first_free), |row| {
            block([assign(first_free, element(links, row).plus(1)), self.put(row, value)])
        });
        block([provided(first_free.op(BinOp::Eq, int(0)), block(grow)), increase(count, 1), take_free])
    }

    pub fn remove(self, value: Expr) -> Stmt {
        let Pool { numbers, rows, links, first_free, count } = self;
        let (candidate, number) = variable("row", int_type());
        // One more than the number, so that the default stands for none.
        let search = when(equal(element(rows, number), value), one(number.plus(1)));
        let free = |row| {
            block([
                delete(numbers, row),
                assign(element(rows, row), zero(element_type(type_of(rows)))),
                assign(element(links, row), first_free.plus(-1)),
                assign(first_free, binary(BinOp::Sub, int(-1), row)),
                increase(count, -1),
                provided(
                    count.plus(8).op(BinOp::Lt, binary(BinOp::Div, length(links), int(4))),
                    self.compact(),
                ),
            ])
        };
        let (found, after) = variable("found", int_type());
        let remove = provided(after.op(BinOp::Gt, int(0)), binding(fresh("row"), after.plus(-1), free));
        bind(found, first(for_(candidate, numbers, search)), remove)
    }

    /// Numbers the rows again from 0, and drops the free ones.
    fn compact(self) -> Stmt {
        let Pool { numbers, rows, links, first_free, count } = self;
        let (name, from) = variable("row", int_type());
        let moved = binding(fresh("row"), count, |to| {
            block([delete(numbers, from), self.put(to, element(rows, from))])
        });
        let keep = block([provided(from.op(BinOp::Ne, count), moved), increase(count, 1)]);
        let shorten = |list| assign(list, slice(list, None, Some(count)));
        block([
            assign(count, int(0)),
            for_each(name, links, provided(from.op(BinOp::Ge, int(0)), keep)),
            shorten(rows),
            shorten(links),
            assign(first_free, int(0)),
        ])
    }
}
