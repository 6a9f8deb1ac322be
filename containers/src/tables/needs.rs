//! What a program asks of each column, which decides its container.

use std::rc::Rc;

use passmill_framework::{List, Name, collect, exists, summarized};
use passmill_ir::loops::{self, *};
use passmill_ir::{BinOp, End, Sign, is_size, type_of};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Need {
    /// A cell can go back to zero, or lose a member or an order.
    Shrinks,
    /// Some amount is not 1.
    Weighted,
    Searched,
    /// It is walked, or a group is listed that is not at an end of its order.
    Listed,
    /// The sum of all its integers is read.
    Sized,
    Sums,
    Least,
    Greatest,
    /// The least or the greatest second part of its orders, in any run of them.
    Lows,
    Highs,
    /// A position among Longs.
    LongPositions,
    /// A loop over it updates another column of its table, and holds positions in its pools meanwhile.
    Pinned,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Needs(u16);

impl Needs {
    pub fn has(self, need: Need) -> bool {
        self.0 >> need as u16 & 1 != 0
    }
}

/// A program's tables, and its needs by table and column.
#[derive(PartialEq, Eq)]
pub struct Survey {
    pub tables: Vec<Item>,
    pub needs: FxHashMap<(Name, Name), Needs>,
}

pub fn survey(program: List<Item>) -> Rc<Survey> {
    let outline = |item: Item| (matches!(item.view(), Table(..)).then_some(item), needs_of(item));
    summarized(program, outline, |items| {
        let mut needs = FxHashMap::<_, Needs>::default();
        for &(column, need) in items.iter().flat_map(|item| &item.1) {
            needs.entry(column).or_default().0 |= 1 << need as u16;
        }
        Survey { tables: items.iter().filter_map(|item| item.0).collect(), needs }
    })
}

fn needs_of(item: Item) -> Vec<((Name, Name), Need)> {
    let read = |cell: Cell, need| {
        let Cell(table, column, _) = cell.view();
        vec![((table, column), need)]
    };
    let peaks = |cell, is_low| {
        [Need::Listed, if is_low { Need::Lows } else { Need::Highs }].map(|need| read(cell, need)).concat()
    };
    let found = collect!(item, loops {
        Update(table, _, changes) => changes.iter().flat_map(|change| {
            let Edit { column, change, .. } = Edit::of(change);
            let is_weighted = matches!(change.view(), Adjust(.., amount) | Shift(.., amount) if amount != int(1));
            let needs = [can_empty(change).then_some(Need::Shrinks), is_weighted.then_some(Need::Weighted)];
            needs.into_iter().flatten().map(move |need| ((table, column), need))
        }).collect::<Vec<_>>(),
        ForEach(_, source, body) if let Members(cell, _) | Walk(cell, ..) = source.view()
            && let Cell(table, ..) = cell.view()
            && exists!(body, loops { Update(updated, ..) => updated == table }) => read(cell, Need::Pinned),
        Between(cell, ..) => read(cell, if is_size(this) { Need::Sized } else { Need::Sums }),
        Nth(cell, position, _) if type_of(position) == long_type() => [Need::Sums, Need::LongPositions].map(|need| read(cell, need)).concat(),
        Nth(cell, ..) => read(cell, Need::Sums),
        Peak(cell, .., end, _) => peaks(cell, end == End::Least),
        Walk(cell, Sifted(_, op, _), ..) => peaks(cell, matches!(op, BinOp::Lt | BinOp::Le)),
        Contains(cell, _) => read(cell, Need::Searched),
        Members(cell, _) if end_of_group(cell).is_none() => read(cell, Need::Listed),
        Walk(cell, ..) => read(cell, Need::Listed),
        Extreme(cell, end, _) => read(cell, if end == End::Least { Need::Least } else { Need::Greatest }),
    });
    found.concat()
}

/// The order of a `Ranked` column's group, if it is written as an end of that same column and key.
pub fn end_of_group(group: Cell) -> Option<Expr> {
    let Cell(table, column, key) = group.view();
    let order = key.iter().next_back()?;
    let Extreme(ranked, ..) = order.view() else { return None };
    (ranked == cell(table, column, key.iter().take(key.len() - 1))).then_some(order)
}

/// A change, apart from its guards.
#[derive(Clone, Copy)]
pub struct Edit {
    pub column: Name,
    pub sign: Sign,
    pub guard: Expr,
    pub change: Change,
}

impl Edit {
    pub fn of(change: Change) -> Edit {
        let (column, sign) = match change.view() {
            Adjust(column, sign, _) | Shift(column, _, sign, _) => (column, sign),
            Enter(column, _) => (column, Sign::Plus),
            Leave(column, _) => (column, Sign::Minus),
            OnlyIf(outer, inner) => {
                let inner = Edit::of(inner);
                return Edit { guard: binary(BinOp::And, outer, inner.guard), ..inner };
            }
        };
        Edit { column, sign, guard: bool(true), change }
    }
}

/// Whether a change can leave its cell at zero. Floats that cancel as they are added are not looked for.
pub fn can_empty(change: Change) -> bool {
    let Edit { sign, change, .. } = Edit::of(change);
    let may_cancel = |amount: Expr| amount != int(1) && matches!(type_of(amount).view(), IntType | LongType);
    sign == Sign::Minus
        || matches!(change.view(), Adjust(.., amount) | Shift(.., amount) if may_cancel(amount))
}
