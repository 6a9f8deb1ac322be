//! Which lookups are sure to find a row, and which tests skip only rows that were already given. Neither wastes work.

use passmill_framework::{Name, cases, collect, free_names};
use passmill_ir::indexed::{self, *};
use passmill_ir::{BinOp, element_type, parts};

use super::meter::Meter;

impl Meter<'_> {
    /// The variable of the walk whose present entry counts the rows of a cell.
    pub(super) fn entry_of(&self, cell: Cell) -> Option<Name> {
        let Cell(_, column, keys) = cell.view();
        let states = |column| self.declarations.states(column);
        free_names(keys).into_iter().find(|name| {
            self.variable(*name).and_then(|it| it.source).is_some_and(|source| {
                cases!(source, indexed {
                    Walk(Cell(_, own, outer), ..) => {
                        // Any other key would leave out some of the entry's rows.
                        let is_known = |key: Expr| outer.iter().any(|it| it == key) || free_names(key).iter().eq([name]);
                        states(own) == states(column) && keys.iter().all(is_known)
                    }
                    _ => false,
                })
            })
        })
    }

    /// The variable of a loop whose rounds each look up another cell of the column.
    pub(super) fn divider_of(&self, cell: Cell) -> Option<Name> {
        let Cell(_, _, keys) = cell.view();
        let is_key = |part: Expr| keys.iter().any(|key| key == part);
        let divides = |name: &Name| {
            self.variable(*name).and_then(|it| it.source).is_some_and(|source| {
                cases!(source, indexed {
                    Members(Cell(_, own, _), ty) if self.declarations.is_distinct(own) => {
                        let whole = var(*name, element_type(ty));
                        is_key(whole) || parts(whole).into_iter().all(is_key)
                    }
                    _ => false,
                })
            })
        };
        self.entry_of(cell).or_else(|| free_names(keys).into_iter().find(divides))
    }

    /// Whether the cell is looked up by a row of an index that holds only the rows with a partner there.
    pub(super) fn has_partner(&self, cell: Cell) -> bool {
        let Cell(_, column, keys) = cell.view();
        let reads = self.reads(keys);
        let ([row], []) = (&reads.rows[..], &reads.arguments[..]) else { return false };
        self.variable(*row).and_then(|row| row.source).is_some_and(|source| {
            cases!(source, indexed {
                Members(Cell(_, own, _), _) => self.declarations.is_partner(column, own),
                _ => false,
            })
        })
    }

    /// Whether a test turns away no row, or none but those that an earlier part of a disjunction gave.
    pub(super) fn wastes_nothing(&self, test: Expr) -> bool {
        cases!(test, indexed {
            Binary(BinOp::Ne, Lookup(cell, _), Int(0)) if self.has_partner(cell) => true,
            _ => !self.given.is_empty() && self.skips_given(test),
        })
    }

    /// Whether the test is the opposite of what the earlier parts looked up.
    fn skips_given(&self, test: Expr) -> bool {
        let earlier = || self.given.iter().copied();
        let keys = earlier().flat_map(|rows| collect!(rows, indexed { Cell(_, _, keys) => keys })).flatten();
        let limits =
            earlier().flat_map(|rows| collect!(rows, indexed { Inclusive(it) | Exclusive(it) => it }));
        let is_key = |side: Expr| keys.clone().any(|key| key == side);
        match test.view() {
            Binary(BinOp::And | BinOp::Or, left, right) => self.skips_given(left) && self.skips_given(right),
            Binary(BinOp::Ne, left, right) => is_key(left) || is_key(right),
            Binary(BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge, left, right) => {
                limits.clone().any(|limit| limit == left || limit == right)
            }
            _ => false,
        }
    }
}
