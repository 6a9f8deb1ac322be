//! How a program uses each table. That decides the containers, so it is all that a function needs to
//! know of the others.

use indexmap::{IndexMap, IndexSet};
use passmill_framework::{List, Name, exists, fold, remembered, rewrite};
use passmill_ir::loops::*;
use passmill_ir::{Access, Effect, End, Sign, is_size, type_of};

/// For each table: its item, and a function with one example of each way in which the program uses it.
/// That function's serial number is the first of those which the table's containers may have.
/// Last is the first table that has the same configuration, whose container it shares.
pub fn survey(program: List<Item>) -> IndexMap<Name, [Item; 3]> {
    let mut examples: IndexMap<Name, IndexSet<Stmt>> = IndexMap::new();
    for item in program {
        for &(table, example) in remembered(item, uses).iter() {
            examples.entry(table).or_default().insert(example);
        }
    }
    let (mut serial, mut models) = (1, IndexMap::new());
    let surveyed = program.iter().filter_map(|item| {
        let Table(name, _, keys, spread, columns) = item.view() else { return None };
        let body = block(examples.swap_remove(&name).unwrap_or_default());
        let shape = |column: Column| {
            let blank = Name::new("");
            let unnamed = match column.view() {
                Total(_, ty) => total(blank, ty),
                Flag(_) => flag(blank),
                Group(_, member, spread) => group(blank, member, spread),
                Ordered(_, order, amount) => ordered(blank, order, amount),
                Ranked(_, order, member) => ranked(blank, order, member),
            };
            (unnamed, Needs::of(passmill_ir::column_name(column), body))
        };
        let is_visited = exists!(body, passmill_ir::loops { Perform(_) => this == update_in_visit() });
        let configuration = (keys, spread, Vec::from_iter(columns.iter().map(shape)), is_visited);
        let (model, title) = *models.entry(configuration).or_insert((item, Name::numbered("uses", serial)));
        serial += 2 * columns.len() as u32 + 1;
        Some((
            name,
            [item, function(title, "".into(), Access::Private, Effect::Writes, [], no_output(), body), model],
        ))
    });
    surveyed.collect()
}

/// Each use of a table, with its operands left out.
fn uses(item: Item) -> Vec<(Name, Stmt)> {
    let read = |cell: Cell, example: &dyn Fn(Cell) -> Stmt| {
        let Cell(table, column, key) = cell.view();
        let blanked = |parts: usize| key.iter().take(parts).map(blank);
        let key: List<Expr> = match end_of_group(cell).map(Expr::view) {
            Some(Extreme(_, end, ty)) => {
                let ranked = passmill_ir::loops::cell(table, column, blanked(key.len() - 1));
                blanked(key.len() - 1).chain([extreme(ranked, end, ty)]).collect()
            }
            _ => blanked(key.len()).collect(),
        };
        (table, example(passmill_ir::loops::cell(table, column, key)))
    };
    let visit = |source| for_each("row".into(), source, break_());
    fold!(item, Vec::new(), Vec::push, passmill_ir::loops {
        Update(table, key, changes) => (table, update(table, key.iter().map(blank), changes.iter().map(blank_change))),
        ForEach(_, source, body) if let Members(cell, _) | Walk(cell, ..) = source.view()
            && let Cell(table, ..) = cell.view()
            && exists!(body, passmill_ir::loops { Update(updated, ..) => updated == table }) => (table, update_in_visit()),
        Lookup(cell, ty) => read(cell, &|cell| perform(lookup(cell, ty))),
        Members(cell, ty) => read(cell, &|cell| block([perform(length(members(cell, ty))), visit(members(cell, ty))])),
        Contains(cell, member) => read(cell, &|cell| perform(contains(cell, blank(member)))),
        Extreme(cell, end, ty) => read(cell, &|cell| perform(extreme(cell, end, ty))),
        Nth(cell, at, ty) => read(cell, &|cell| perform(nth(cell, blank(at), ty))),
        Between(cell, low, high, ty) => {
            read(cell, &|cell| perform(between(cell, blank_bound(low), blank_bound(high), ty)))
        }
        Walk(cell, low, high, end, ty) => {
            read(cell, &|cell| visit(passmill_ir::loops::walk(cell, blank_bound(low), blank_bound(high), end, ty)))
        }
    })
}

/// The example that stands for a loop over one column of a table, whose body updates another.
pub fn update_in_visit() -> Stmt {
    perform(var("update_in_visit".into(), bool_type()))
}

/// The order of a `Ranked` column's group, if it is written as an end of that same column and key.
pub fn end_of_group(group: Cell) -> Option<Expr> {
    let Cell(table, column, key) = group.view();
    let order = key.iter().next_back()?;
    let Extreme(ranked, ..) = order.view() else { return None };
    (ranked == cell(table, column, key.iter().take(key.len() - 1))).then_some(order)
}

fn blank(operand: Expr) -> Expr {
    if operand == int(1) { operand } else { var("operand".into(), type_of(operand)) }
}

fn blank_bound(bound: Bound) -> Bound {
    rewrite!(bound, passmill_ir::loops { before Expr(operand) => blank(operand) })
}

fn blank_change(change: Change) -> Change {
    rewrite!(change, passmill_ir::loops { before Expr(operand) => blank(operand) })
}

/// What a program asks of one column.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Needs {
    /// A cell can go back to zero, or lose a member or an order.
    pub shrinks: bool,
    /// Some amount is not 1.
    pub weighted: bool,
    pub searched: bool,
    /// Some group is listed that is not at an end of its order.
    pub listed: bool,
    /// The sum of all its integers is read.
    pub sized: bool,
    pub sums: bool,
    pub walks: bool,
    pub least: bool,
    pub greatest: bool,
}

impl Needs {
    pub fn of(column: Name, examples: Stmt) -> Needs {
        let column_of = |cell: Cell| {
            let Cell(_, column, _) = cell.view();
            column
        };
        let none = Needs::default();
        let merge = |all: &mut Needs, (of, one): (Name, Needs)| {
            if of == column {
                all.shrinks |= one.shrinks;
                all.weighted |= one.weighted;
                all.searched |= one.searched;
                all.listed |= one.listed;
                all.sized |= one.sized;
                all.sums |= one.sums;
                all.walks |= one.walks;
                all.least |= one.least;
                all.greatest |= one.greatest;
            }
        };
        fold!(examples, none, merge, passmill_ir::loops {
            Adjust(of, _, amount) | Shift(of, _, _, amount) => {
                (of, Needs { shrinks: can_empty(this), weighted: amount != int(1), ..none })
            }
            Leave(of, _) => (of, Needs { shrinks: true, ..none }),
            Between(cell, ..) if is_size(this) => (column_of(cell), Needs { sized: true, ..none }),
            Between(cell, ..) | Nth(cell, ..) => (column_of(cell), Needs { sums: true, ..none }),
            Contains(cell, _) => (column_of(cell), Needs { searched: true, ..none }),
            Members(cell, _) => (column_of(cell), Needs { listed: end_of_group(cell).is_none(), ..none }),
            Walk(cell, ..) => (column_of(cell), Needs { walks: true, ..none }),
            Extreme(cell, end, _) => {
                (column_of(cell), Needs { least: end == End::Least, greatest: end == End::Greatest, ..none })
            }
        })
    }
}

/// Whether a change can leave its cell at zero. Floats that cancel as they are added are not looked for.
pub fn can_empty(change: Change) -> bool {
    match change.view() {
        Adjust(_, sign, amount) | Shift(_, _, sign, amount) => {
            sign == Sign::Minus || amount != int(1) && matches!(type_of(amount).view(), IntType | LongType)
        }
        Enter(..) => false,
        Leave(..) => true,
        OnlyIf(_, inner) => can_empty(inner),
    }
}
