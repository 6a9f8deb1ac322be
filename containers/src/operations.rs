//! Writes each read and update of a table as calls to its containers.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use passmill_framework::{List, Name, collect, exists, forall, free_names, fresh, rewrite, uses};
use passmill_ir::loops::{self, *};
use passmill_ir::{BinOp, End, Sign, assemble, element_type, is_size, parts, type_of};

use super::columns::Container;
use super::layout::Layout;
use super::reader::Value;
use super::usage::{can_empty, end_of_group};

pub struct Operations(pub IndexMap<Name, Rc<Layout>>);

impl Operations {
    pub fn lower(&self, body: Stmt) -> Stmt {
        let updated = collect!(body, loops { Update(table, ..) => table });
        rewrite!(body, loops {
            before Return(Some(value)) if let Lookup(cell, ty) = value.view() => self.return_number(walk.go(cell), ty),
            // The order of a group stays as it is, for `entry_of`.
            before Cell(table, column, key) if let Some(end) = end_of_group(this) => {
                cell(table, column, key.iter().take(key.len() - 1).map(|part| walk.go(part)).chain([end]))
            }
            before ForEach(row, source, body) if let Some((member, each)) = self.members_walked(row, source, body) => {
                let each = walk.go(each);
                let visit = Value::host(move |visited| bind(row, visited[0].expr(), bind(member, visited[1].expr(), each)));
                self.walk(walk.go(source), "walk_members", visit)
            }
            before Binary(op @ (BinOp::Eq | BinOp::Ne), size, none) if none == int(0) && let Some(cell) = self.sole_size(size) => {
                let Cell(table, _, key) = walk.go(cell).view();
                let slot = self.0[&table].table.call("find", &[self.0[&table].key(key)]).expr();
                binary(if op == BinOp::Eq { BinOp::Lt } else { BinOp::Ge }, slot, none)
            }
            Update(table, key, changes) => self.update(&self.0[&table], key, changes),
            Lookup(cell, _) => match cell.view() {
                Cell(table, _, key) if self.0[&table].bare => {
                    let layout = &self.0[&table];
                    // An update would search again, and the two can share a `find`.
                    let test = if updated.contains(&table) { "finds" } else { "has" };
                    cond(layout.table.call(test, &[layout.key(key)]).expr(), int(1), int(0))
                }
                _ => self.read(cell, "lookup", &[]).expr(),
            },
            Length(bag) => {
                let Members(cell, _) = bag.view() else { return None };
                Some(self.read_group(cell, "size", &[]).expr())
            }
            Extreme(cell, end, _) => self.read(cell, if end == End::Least { "first" } else { "last" }, &[]).expr(),
            Contains(cell, member) => self.read_group(cell, "contains", &[member.into()]).expr(),
            Nth(cell, position, _) => self.read(cell, "nth", &[position.into()]).expr(),
            Between(cell, ..) if is_size(this) => self.read(cell, "sum_all", &[]).expr(),
            Between(cell, low, high, _) => self.read(cell, "between", &self.cuts(cell, low, high).concat()).expr(),
            ForEach(row, source, body) => self.for_each(row, source, body),
        })
    }

    fn column(&self, cell: Cell) -> &Container {
        let Cell(table, column, _) = cell.view();
        &self.0[&table].columns[&column]
    }

    /// The cell of which this is the size, if its key has a slot just when that is not 0.
    fn sole_size(&self, size: Expr) -> Option<Cell> {
        let Between(cell, ..) = size.view() else { return None };
        let Cell(table, ..) = cell.view();
        (is_size(size) && self.0[&table].is_one_count).then_some(cell)
    }

    /// Finds a cell's slot, and passes it to its column.
    fn read(&self, cell: Cell, name: &'static str, arguments: &[Value]) -> Value {
        let Cell(table, _, key) = cell.view();
        let layout = &self.0[&table];
        let slot = layout.table.call("find", &[layout.key(key)]);
        self.column(cell).instance.call(name, &[&[slot], arguments].concat())
    }

    fn return_number(&self, cell: Cell, ty: Type) -> Option<Stmt> {
        let Cell(table, _, key) = cell.view();
        let layout = Some(&self.0[&table]).filter(|layout| layout.branchless && ty != float_type())?;
        Some(
            layout
                .table
                .call("return_number", &[layout.key(key), self.column(cell).instance.get("total")])
                .stmt(),
        )
    }

    /// Reads a group, which may be in an entry of a `Ranked` column.
    fn read_group(&self, cell: Cell, name: &'static str, arguments: &[Value]) -> Value {
        let Container { instance: tree, is_ranked: true, .. } = self.column(cell) else {
            return self.read(cell, name, arguments);
        };
        let Cell(table, column, key) = cell.view();
        let mut key = key.to_vec();
        let order = key.pop().expect("an order follows the key");
        tree.call(
            name,
            &[&[self.entry_of(loops::cell(table, column, key), order).into()], arguments].concat(),
        )
    }

    fn entry_of(&self, cell: Cell, order: Expr) -> Expr {
        match order.view() {
            Extreme(_, End::Least, _) => self.read(cell, "least_entry", &[]),
            Extreme(_, End::Greatest, _) => self.read(cell, "greatest_entry", &[]),
            _ => self.read(cell, "entry_of", &[assemble(order, &mut parts(order).into_iter()).into()]),
        }
        .expr()
    }

    /// The order and the side of the cut at each bound.
    fn cuts(&self, cell: Cell, low: Bound, high: Bound) -> [[Value; 2]; 2] {
        let column = &self.column(cell).instance;
        let cut = |bound: Bound, [unbounded, inclusive, exclusive]: [&'static str; 3]| match bound.view() {
            Unbounded => [zero(column.get("Order").ty()).into(), column.get(unbounded)],
            Inclusive(order) => [order.into(), column.get(inclusive)],
            Exclusive(order) => [order.into(), column.get(exclusive)],
        };
        [cut(low, ["BEFORE_ALL", "BEFORE", "AFTER"]), cut(high, ["AFTER_ALL", "AFTER", "BEFORE"])]
    }

    fn for_each(&self, row: Name, source: Expr, body: Stmt) -> Option<Stmt> {
        let cell = match source.view() {
            Members(cell, _) => {
                let visit = Value::host(move |member| bind(row, member[0].expr(), body));
                return Some(self.read_group(cell, "each", &[visit]).stmt());
            }
            Walk(cell, ..) => cell,
            _ => return None,
        };
        let search = self.column(cell).is_ranked.then(|| self.entry_of(cell, order_of(row, source)));
        let visit = Value::host(move |visited| {
            let body = search.map_or(body, |search| known_in(body, search, visited[1].expr()));
            bind(row, visited[0].expr(), body)
        });
        Some(self.walk(source, "walk", visit))
    }

    fn walk(&self, source: Expr, name: &'static str, visit: Value) -> Stmt {
        let Walk(cell, low, high, end, _) = source.view() else { unreachable!("it is given a `Walk`") };
        let mut cuts = self.cuts(cell, low, high);
        if end == End::Greatest {
            cuts.reverse();
        }
        self.read(cell, name, &[vec![(end == End::Least).into()], cuts.concat(), vec![visit]].concat()).stmt()
    }

    /// The inner loop's variable and body, if all that a walk does with each order is to visit its members.
    fn members_walked(&self, row: Name, source: Expr, body: Stmt) -> Option<(Name, Stmt)> {
        let (Walk(ranked, ..), ForEach(member, group, each)) = (source.view(), body.view()) else {
            return None;
        };
        let (Members(group, _), Cell(table, column, key)) = (group.view(), ranked.view()) else {
            return None;
        };
        let Cell(own_table, own_column, own_key) = group.view();
        let order = order_of(row, source);
        let only_reads_order =
            collect!(each, loops { GetPart(..) if this == order => () }).len() == uses(each, row);
        (self.column(ranked).walks_members
            && (table, column) == (own_table, own_column)
            && own_key.iter().flat_map(parts).eq(key.iter().chain([order]).flat_map(parts))
            && uses(key, row) == 0
            && only_reads_order
            && !exists!(each, loops { Break => true }))
        .then_some((member, each))
    }

    /// One probe serves all the changes, and there is none unless one of them applies.
    fn update(&self, layout: &Layout, key: List<Expr>, changes: List<Change>) -> Stmt {
        let mut runs: Vec<(Expr, Change)> = changes.iter().map(unguarded).collect();
        let guards: IndexSet<Expr> = runs.iter().map(|(guard, _)| *guard).collect();
        let any = guards.iter().fold(bool(false), |any, guard| binary(BinOp::Or, any, *guard));
        if guards.len() == 1 {
            runs.iter_mut().for_each(|(guard, _)| *guard = bool(true));
        }
        if layout.bare && runs.len() > 1 {
            return block(changes.iter().map(|change| self.update(layout, key, [change].into())));
        }

        let only_takes = runs.iter().all(|(_, change)| match change.view() {
            Adjust(_, sign, _) => layout.bare && sign == Sign::Minus,
            change => matches!(change, Leave(..)),
        });
        let probe = layout.table.call(if only_takes { "find" } else { "claim" }, &[layout.key(key)]);
        let name = fresh("slot");
        let slot = if probe.is_unit() { Value::unit() } else { var(name, int_type()).into() };
        let stored = runs.iter().filter(|_| !layout.bare);
        let mut body: Vec<Stmt> =
            stored.map(|&(guard, change)| if_(guard, apply(layout, &slot, change), block([]))).collect();
        if layout.releases() && changes.iter().any(can_empty) {
            body.push(
                layout.table.call("release", &[slot.clone(), layout.is_vacant(slot.expr()).into()]).stmt(),
            );
        }
        let body = match block(body) {
            body if probe.is_unit() => body,
            body if body == block([]) => probe.stmt(),
            body if only_takes => {
                bind(name, probe.expr(), if_(binary(BinOp::Ge, slot.expr(), int(0)), body, block([])))
            }
            body => bind(name, probe.expr(), body),
        };
        if_(any, body, block([]))
    }
}

/// The order of the entry that a walk is at.
fn order_of(row: Name, walk: Expr) -> Expr {
    get_part(var(row, element_type(type_of(walk))), 0)
}

fn unguarded(change: Change) -> (Expr, Change) {
    let OnlyIf(outer, inner) = change.view() else { return (bool(true), change) };
    let (guard, change) = unguarded(inner);
    (binary(BinOp::And, outer, guard), change)
}

/// Puts a value for an expression that had it at the start of `body`, if nothing there can change that.
fn known_in(body: Stmt, known: Expr, value: Expr) -> Stmt {
    let names = free_names(known);
    let is_own = |place: Expr| matches!(place.view(), Var(name, _) if !names.contains(&name));
    if !forall!(body, loops { Assign(place, _) | Insert(place, _) | DeleteBack(place) => is_own(place), Perform(_) => false })
    {
        return body;
    }
    rewrite!(body, loops { before Invoke(..) if this == known && !names.iter().any(|name| env.binds(*name)) => value })
}

fn apply(layout: &Layout, slot: &Value, change: Change) -> Stmt {
    let factor = |sign| Value::from(if sign == Sign::Plus { 1 } else { -1 });
    let (column, name, arguments) = match change.view() {
        Adjust(column, sign, amount) => (column, "adjust", vec![amount.into(), factor(sign)]),
        Enter(column, member) => (column, "enter", vec![member.into()]),
        Leave(column, member) => (column, "leave", vec![member.into()]),
        Shift(column, order, sign, member) if layout.columns[&column].is_ranked => {
            (column, "shift", vec![order.into(), factor(sign), member.into()])
        }
        Shift(column, order, sign, amount) => {
            let number = layout.columns[&column].instance.call("number", &[amount.into(), factor(sign)]);
            (column, "shift", vec![order.into(), number])
        }
        OnlyIf(..) => unreachable!("guards are taken off first"),
    };
    let container = &layout.columns[&column].instance;
    let changed = container.call(name, &[vec![slot.clone()], arguments].concat()).stmt();
    // A group trims itself. A tree cannot, since it is compacted by `shift`.
    let trims = matches!(change.view(), Shift(..)) && can_empty(change);
    if trims { block([changed, container.call("trim", &[]).stmt()]) } else { changed }
}
