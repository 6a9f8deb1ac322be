//! Why no index serves a condition that the optimizer left in a loop.

use passmill_framework::origin::Origin;
use passmill_framework::{collect, exists};
use passmill_ir::indexed::{self, *};
use passmill_ir::{BinOp, Primitive};

use super::meter::{Gap, Meter, Reads};
use super::scan::Cause;

impl Meter<'_> {
    pub(super) fn gap(&self, test: Expr) -> Gap {
        Gap { cause: self.cause(test), origin: Origin::of(test), rows: self.reads(test).rows }
    }

    fn cause(&self, test: Expr) -> Cause {
        let Reads { arguments, states, rows } = self.reads(test);
        let is_mixed =
            |reads: Reads| !reads.rows.is_empty() && reads.arguments.len() + reads.states.len() > 0;
        let searches = collect!(test, indexed { Cell(_, _, keys) => self.reads(keys), });
        let is_in_order =
            |row: &_| self.variable(*row).and_then(|row| row.source).is_some_and(|it| self.is_walked(it));
        match test.view() {
            _ if exists!(test, indexed { CallExtern(..) => true }) => Cause::Extern,
            _ if searches.iter().any(|keys| !keys.rows.is_empty())
                || exists!(test, indexed { For(..) => true }) =>
            {
                if arguments.is_empty() {
                    Cause::Untracked
                } else {
                    Cause::Correlated(arguments)
                }
            }
            _ if rows.is_empty() => Cause::Untracked,
            Builtin(Primitive::StartsWith | Primitive::EndsWith | Primitive::Contains, _) => Cause::Text,
            Binary(op, left, right)
                if op.is_comparison() && ![left, right].iter().any(|side| is_mixed(self.reads(*side))) =>
            {
                match op {
                    BinOp::Ne => Cause::Unequal,
                    _ if op != BinOp::Eq && rows.iter().any(is_in_order) => Cause::SecondRange,
                    _ => Cause::Untracked,
                }
            }
            Binary(op, left, right) if op.is_comparison() => {
                self.cause(if is_mixed(self.reads(left)) { left } else { right })
            }
            Binary(BinOp::And | BinOp::Or, left, right) => {
                self.cause(if self.reads(left).rows.is_empty() { right } else { left })
            }
            Not(inner) => self.cause(inner),
            _ if !arguments.is_empty() => Cause::Mixed(arguments),
            _ if !states.is_empty() => Cause::Mixed(states),
            _ => Cause::Untracked,
        }
    }

    /// Whether a loop over the source follows an ordered index.
    fn is_walked(&self, source: Expr) -> bool {
        match source.view() {
            Members(cell, _) => self.entry_of(cell).is_some(),
            other => matches!(other, Walk(..)),
        }
    }
}
